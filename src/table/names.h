/* What a column's name says of its content. */
#ifndef PRC_NAMES_H
#define PRC_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* Whether a column of whole numbers with this name holds identifiers, if they are `distinct`. */
bool prc_names_identifiers(const char *name, bool distinct);
bool prc_names_subjects(const char *name);
bool prc_names_codes(const char *name);
bool prc_names_days(const char *name);
bool prc_names_survey_weights(const char *name);
bool prc_names_dates(const char *name);
/* Such as "wave" and "day_no". */
bool prc_names_occasions(const char *name);
/* Whether it heads a list of variables, as "Gene symbol" and "#OTU ID" do. */
bool prc_names_variables(const char *name);
/* Whether it is that of a variable's property, such as "m/z" or "Retention time (min)". */
bool prc_names_properties(const char *name);
/* Whether it is one in a numbered list of samples, such as GSM12, or of variables, such as OTU_3.
 */
bool prc_names_a_sample(const char *name);
bool prc_names_a_variable(const char *name);
/* Whether it holds the barcode of a single cell. */
bool prc_names_a_cell(const char *name);
/* The length of the part that a family of names shares: "PHQ" of PHQ3, and "sym" of sym_sleep. */
size_t prc_name_stem(const char *name);
bool prc_names_share_stem(const char *a, const char *b);

#endif
