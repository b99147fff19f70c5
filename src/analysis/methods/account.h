/* The account of a run. Each step reads the result, so it can state only what the files bear out.
 * It says what happened, in the past tense, and nothing of flags or of steps that changed nothing.
 */
#ifndef PRC_ACCOUNT_H
#define PRC_ACCOUNT_H

#include "base/phrase.h"

typedef struct prc_account {
    prc_pool *pool;
    const precisio_value *result, *summary;
    const char *text;
    bool within; /* a paragraph */
    bool *cited; /* for each of the works */
} prc_account;

/* Adds plain sentences to the paragraph. */
void prc_say(prc_account *a, const char *format, ...) PRC_PRINTF(2, 3);
/* "(Wang 2012)" for "Wang 2012", which must be among the works of references.c. */
const char *prc_cite(prc_account *a, const char *work);

/* These take a path within the summary, such as "settings/fdr". What is absent is NaN or "". */
bool prc_has(const prc_account *a, const char *path);
bool prc_is(const prc_account *a, const char *path, const char *text);
double prc_figure(const prc_account *a, const char *path);
const char *prc_word(const prc_account *a, const char *path);
/* "1 chain" or "4 chains". */
const char *prc_counted(prc_account *a, double count, const char *noun);
/* "a, b and c". */
const char *prc_listed(prc_account *a, const char *const *words, size_t count);
/* The rows of a table that have this text in a column, such as "columns/kind". */
size_t prc_rows_with(const prc_account *a, const char *column, const char *text);

#endif
