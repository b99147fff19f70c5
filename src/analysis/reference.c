#include "analysis/reference.h"

#include <math.h>

#include "base/matrix.h"
#include "prior/priors.h"
#include "table/lookup.h"
#include "table/maps.h"

/* A pair at distance d in the reference network has this rate divided by d. */
static const double ADJACENT_RATE = 0.01;

/* Breadth-first from one variable. `queue` holds p. */
static void spread_rates(int p, const bool *adjacent, int source, int *queue, double *rates)
{
    int end = 0;
    queue[end++] = source;
    rates[source] = INFINITY;
    for (int next = 0; next < end; next++) {
        const int i = queue[next];
        for (int j = 0; j < p; j++) {
            if (adjacent[i * p + j] && rates[j] == 0) {
                rates[j] = ADJACENT_RATE / (ADJACENT_RATE / rates[i] + 1);
                queue[end++] = j;
            }
        }
    }
    rates[source] = 0;
}

static precisio_status rates_from_edges(prc_context *context, prc_pool *pool,
                                        const precisio_value *table, int p,
                                        const char *const *names, double *rates)
{
    const precisio_value *sources = table->items[0], *targets = table->items[1];
    bool *adjacent = PRC_NEW(pool, bool, prc_square(p));
    int *queue = PRC_NEW(pool, int, p);
    const prc_lookup variables = prc_lookup_make(pool, names, p);
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    for (size_t row = 0; row <= sources->count; row++) { /* a list may come without a header */
        const char *source = row ? sources->texts[row - 1] : sources->name;
        const char *target = row ? targets->texts[row - 1] : targets->name;
        const int i = source ? prc_lookup_find(&variables, source) : -1;
        const int j = target ? prc_lookup_find(&variables, target) : -1;
        const char *unknown = i < 0 ? source : target;
        if (i >= 0 && j >= 0) {
            adjacent[i * p + j] = adjacent[j * p + i] = true;
        } else if (row > 0) {
            return PRC_REFUSE(context,
                              "edge %zu of --reference names '%s', which is not a variable", row,
                              unknown ? unknown : "");
        }
    }
    for (int i = 0; i < p; i++) {
        spread_rates(p, adjacent, i, queue, rates + i * p);
    }
    return PRECISIO_OK;
}

/* The matrix's own column for each variable: by name if all the names are there, else in order. */
static precisio_status match_columns(prc_context *context, int p, const char *const *names,
                                     const prc_lookup *labels, int *columns)
{
    int found = 0, missing = 0;
    for (int j = 0; j < p; j++) {
        columns[j] = prc_lookup_find(labels, names[j]);
        found += columns[j] >= 0;
        missing = columns[j] < 0 ? j : missing;
    }
    if (found > 0 && found < p) {
        return PRC_REFUSE(context, "--reference has no column '%s'", names[missing]);
    }
    for (int j = 0; found == 0 && j < p; j++) {
        columns[j] = j;
    }
    return PRECISIO_OK;
}

static precisio_status rates_from_matrix(prc_context *context, prc_pool *pool,
                                         const precisio_value *matrix, int p,
                                         const char *const *names, double *rates)
{
    precisio_value *const *items = matrix->items; /* a table may begin with the rows' names */
    const size_t skipped = items && matrix->count > 0 && items[0]->texts;
    const char **labels = PRC_NEW(pool, const char *, p);
    int *columns = PRC_NEW(pool, int, p);
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    bool square = items ? matrix->count - skipped == (size_t)p
                        : matrix->numbers && matrix->rank == 2 && matrix->shape[0] == (size_t)p &&
                              matrix->shape[1] == (size_t)p;
    for (int j = 0; square && j < p; j++) {
        const precisio_value *column = items ? items[skipped + j] : NULL;
        const char *label = column           ? column->name
                            : matrix->labels ? matrix->labels->texts[j]
                                             : NULL;
        square = !column || (column->numbers && column->count == (size_t)p);
        labels[j] = label ? label : "";
    }
    if (!square) {
        return PRC_REFUSE(context,
                          "--reference must be a list of edges in two columns of names, or "
                          "a matrix of rates for the %d variables",
                          p);
    }
    const prc_lookup lookup = prc_lookup_make(pool, labels, p);
    const precisio_status status =
        pool->failed ? PRC_NO_MEMORY(context) : match_columns(context, p, names, &lookup, columns);
    for (int i = 0; status == PRECISIO_OK && i < p; i++) {
        for (int j = 0; j < p; j++) {
            const double rate = items ? items[skipped + columns[j]]->numbers[columns[i]]
                                      : matrix->numbers[columns[i] * p + columns[j]];
            rates[i * p + j] = i == j ? 0 : rate;
            if (i != j && (!(rate >= 0 && rate <= 1e12) || (j < i && rate != rates[j * p + i]))) {
                return PRC_REFUSE(context,
                                  "--reference has the rate %g for '%s' and '%s': rates must "
                                  "be symmetric, and from 0 to 1e12",
                                  rate, names[i], names[j]);
            }
        }
    }
    return status;
}

precisio_status prc_reference_rates(prc_context *context, prc_pool *pool,
                                    const precisio_value *reference, int p,
                                    const char *const *names, const double **rates)
{
    if (prc_maps_are_several(reference) && reference->count > 1) {
        return PRC_REFUSE(context,
                          "--prior adaptive takes one --reference, and the default prior several");
    }
    reference = prc_maps_are_several(reference) ? reference->items[0] : reference;
    double *made = PRC_NEW(pool, double, prc_square(p));
    const bool edges = reference->kind == PRECISIO_TABLE && reference->count >= 2 &&
                       reference->items[0]->texts && reference->items[1]->texts;
    const precisio_status status =
        edges ? rates_from_edges(context, pool, reference, p, names, made)
              : rates_from_matrix(context, pool, reference, p, names, made);
    for (size_t e = 0; status == PRECISIO_OK && e < prc_square(p); e++) {
        made[e] = made[e] > 0 ? made[e] : PRC_ADAPTIVE_RATE;
    }
    *rates = made;
    return status;
}
