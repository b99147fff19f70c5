/* --communities: a table with a column of variables and a column of their communities. */
#include <math.h>

#include "analysis/statistics.h"
#include "base/phrase.h"
#include "table/lookup.h"

typedef struct reader {
    prc_context *context;
    prc_pool *pool;
    const prc_dataset *dataset;
    prc_lookup variables;
} reader;

/* Row 0 is the header, since a file may come without one. An empty cell is NULL. */
static const char *cell_at(const reader *r, const precisio_value *column, size_t row)
{
    const char *text = row == 0        ? column->name
                       : column->texts ? column->texts[row - 1]
                       : column->numbers && !isnan(column->numbers[row - 1])
                           ? prc_phrase(r->pool, "%.15g", column->numbers[row - 1])
                           : NULL;
    return text && *text ? text : NULL;
}

static int variable_at(const reader *r, const precisio_value *column, size_t row)
{
    const char *name = cell_at(r, column, row);
    return name ? prc_lookup_find(&r->variables, name) : -1;
}

/* The first of the columns that name the most variables, or NULL. */
static const precisio_value *find_names(const reader *r, const precisio_value *table)
{
    const precisio_value *best = NULL;
    for (size_t c = 0, most = 0; table->kind == PRECISIO_TABLE && c < table->count; c++) {
        size_t found = 0;
        for (size_t row = 1; row <= table->items[c]->count; row++) {
            found += variable_at(r, table->items[c], row) >= 0;
        }
        if (found > most) {
            most = found;
            best = table->items[c];
        }
    }
    return best;
}

/* The column called "community", or else the only other one with a name, or NULL. */
static const precisio_value *find_labels(const precisio_value *table, const precisio_value *names)
{
    const precisio_value *last = NULL;
    int others = 0;
    for (size_t c = 0; c < table->count; c++) {
        const precisio_value *column = table->items[c];
        if (column == names || column->count != names->count || !column->name || !*column->name) {
            continue;
        }
        if (prc_label_compare(column->name, "community") == 0) {
            return column;
        }
        last = column;
        others++;
    }
    return others == 1 ? last : NULL;
}

/* Rows for other columns of the study, such as those that were left out, do no harm. */
static precisio_status assign(const reader *r, const precisio_value *names,
                              const precisio_value *given, const char **labels)
{
    for (size_t k = 1; k <= names->count + 1; k++) {
        const size_t row = k % (names->count + 1); /* the header last, and only to fill a gap */
        const int j = variable_at(r, names, row);
        const char *label = j >= 0 ? cell_at(r, given, row) : NULL;
        if (label && !labels[j]) {
            labels[j] = label;
        } else if (label && row > 0 && prc_label_compare(label, labels[j]) != 0) {
            return PRC_REFUSE(r->context, "--communities puts '%s' in both '%s' and '%s'",
                              r->dataset->names[j], labels[j], label);
        }
    }
    return PRC_CHECK(r->context, r->pool);
}

static precisio_status check_complete(const reader *r, const char *const *labels)
{
    const char **lacking = PRC_NEW(r->pool, const char *, r->dataset->p);
    size_t count = 0;
    for (int j = 0; lacking && j < r->dataset->p; j++) {
        if (!labels[j]) {
            lacking[count++] = r->dataset->names[j];
        }
    }
    return count == 0 ? PRC_CHECK(r->context, r->pool)
                      : PRC_REFUSE(r->context, "--communities has no community for %s",
                                   prc_phrase_names(r->pool, lacking, count, PRC_NAMES_IN_MESSAGE));
}

/* Labels that differ only in letter case are one community, spelled as it first is. */
static void number_labels(const reader *r, const prc_communities *communities)
{
    const prc_lookup sorted = prc_lookup_make(r->pool, communities->labels, r->dataset->p);
    for (int k = 0, first = 0; k < sorted.count; k++) {
        const prc_lookup_entry entry = sorted.entries[k];
        first = prc_label_compare(entry.text, sorted.entries[first].text) == 0 ? first : k;
        communities->numbers[entry.index] = first;
        communities->labels[entry.index] = sorted.entries[first].text;
    }
}

precisio_status prc_communities_read(const prc_analysis *analysis, prc_pool *pool,
                                     prc_communities *communities)
{
    precisio_status status;
    const prc_dataset *dataset = &analysis->dataset;
    const precisio_value *table = analysis->settings->communities;
    const reader r = {analysis->context, pool, dataset,
                      prc_lookup_make(pool, dataset->names, dataset->p)};
    *communities =
        (prc_communities){PRC_NEW(pool, const char *, dataset->p), PRC_NEW(pool, int, dataset->p)};
    const precisio_value *names = find_names(&r, table);
    const precisio_value *labels = names ? find_labels(table, names) : NULL;
    PRC_TRY(PRC_CHECK(r.context, pool));
    if (!labels) {
        return PRC_REFUSE(r.context, "--communities needs %s",
                          names ? "one column beside the variables' names, or one that is called "
                                  "'community'"
                                : "a column with the variables' names");
    }
    PRC_TRY(assign(&r, names, labels, communities->labels));
    PRC_TRY(check_complete(&r, communities->labels));
    number_labels(&r, communities);
    status = PRC_CHECK(r.context, pool);
done:
    return status;
}
