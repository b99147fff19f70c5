/* What --columns declares. */
#ifndef PRC_DECLARED_H
#define PRC_DECLARED_H

#include "table/sheet.h"

/* The words of columns.csv. A role is the place of its word; kinds are beside it. */
extern const char *const PRC_ROLE_WORDS[], *const PRC_KIND_WORDS[], *const PRC_TRANSFORM_WORDS[];
typedef enum prc_kind_word {
    PRC_SAID_NOTHING,
    PRC_SAID_CONTINUOUS,
    PRC_SAID_CENSORED,
    PRC_SAID_BINARY,
    PRC_SAID_ORDINAL,
    PRC_SAID_COUNT,
    PRC_SAID_RELATIVE,
    PRC_SAID_LOG_RATIO,
    PRC_SAID_NOMINAL,
    PRC_SAID_CATEGORICAL
} prc_kind_word;

/* A field that is 0 is left to be guessed. */
typedef struct prc_declaration {
    const char *name;
    prc_role role;
    prc_kind_word kind;
    int transform, set;
    bool found;
} prc_declaration;

typedef struct prc_declarations {
    int count;
    prc_declaration *items;
} prc_declarations;

precisio_status prc_declarations_read(prc_context *context, prc_pool *pool,
                                      const precisio_value *table, prc_declarations *declared);
/* For each of these names, which may be NULL, its declaration or NULL. */
prc_declaration **prc_declarations_match(const prc_sheet *sheet, const char *const *names,
                                         int count);
/* Gives the declarations to the columns that no flag names. */
precisio_status prc_sheet_apply_declared(prc_sheet *sheet);

#endif
