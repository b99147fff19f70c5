/* Draws of the network, from which R and Python give the posterior of any function of it.
 *
 * `network_draws` among the details has the partial correlations that are not zero, each at its
 * `cell`, i p + j. `draw_sizes` says how many each draw has, for one group after another. */
#include <math.h>

#include "analysis/statistics.h"
#include "network/traced.h"

/* 400 draws leave a probability an error of 0.025. Large networks get fewer, to stay near 8 MB
 * and within 256. */
enum { MOST_DRAWS = 400, FEWEST_DRAWS = 100, USUAL_ENTRIES = 500000, MOST_ENTRIES = 16000000 };

static int affordable_draws(const prc_posterior *posteriors, int groups)
{
    double entries = 1, kept = MOST_DRAWS;
    for (const prc_posterior *own = posteriors; own < posteriors + groups; own++) {
        const prc_traced traced = prc_traced_pairs(own);
        for (int t = 0; t < traced.count; t++) {
            entries += own->positive[traced.pairs[t]] + own->negative[traced.pairs[t]];
        }
        kept = fmin(kept, prc_posterior_kept(own));
    }
    return (int)fmin(fmin(kept, ceil(MOST_ENTRIES / entries)),
                     fmax(USUAL_ENTRIES / entries, FEWEST_DRAWS));
}

static int add_draw(const prc_posterior *posterior, int draw, precisio_value *cells,
                    precisio_value *pcors)
{
    const prc_traced traced = prc_traced_pairs(posterior);
    const float *values = prc_traced_draw(posterior, draw);
    int size = 0;
    for (int t = 0; t < traced.count; t++) {
        if (values[t] != 0) {
            const prc_pair ends = posterior->pairs[traced.pairs[t]];
            prc_value_append_number(cells, (double)ends.i * posterior->p + ends.j);
            prc_value_append_number(pcors, values[t]);
            size++;
        }
    }
    return size;
}

precisio_status prc_analysis_add_network_draws(prc_analysis *analysis)
{
    const prc_posterior *posteriors = prc_analysis_posteriors(analysis);
    if (!posteriors) {
        return PRECISIO_OK;
    }
    const int groups = analysis->dataset.group_count, count = affordable_draws(posteriors, groups);
    precisio_value *details = prc_result_details(analysis->result);
    precisio_value *sizes = prc_value_add_vector(details, "draw_sizes", PRECISIO_INTEGERS, 0, NULL);
    precisio_value *table = prc_value_branch(details, "network_draws", PRECISIO_TABLE);
    precisio_value *cells = prc_table_column(table, "cell", PRECISIO_NUMBERS);
    precisio_value *pcors = prc_table_column(table, "pcor", PRECISIO_NUMBERS);
    for (const prc_posterior *own = posteriors; own < posteriors + groups; own++) {
        for (int k = 0; k < count; k++) {
            const int draw = prc_thinned_draw(k, count, prc_posterior_kept(own));
            prc_value_append_number(sizes, add_draw(own, draw, cells, pcors));
        }
    }
    return PRC_CHECK(analysis->context, analysis->result);
}
