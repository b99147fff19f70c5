/* What a column's name says of its content. */
#ifndef PRC_NAMES_H
#define PRC_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* Whether a column of whole numbers with this name holds identifiers, if they are `distinct`. */
bool prc_names_identifiers(const char *name, bool distinct);
bool prc_names_codes(const char *name);
bool prc_names_dates(const char *name);
/* The length of the part that a family of names shares: "PHQ" of PHQ3, and "sym" of sym_sleep. */
size_t prc_name_stem(const char *name);
bool prc_names_share_stem(const char *a, const char *b);

#endif
