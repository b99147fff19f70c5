/* The graph and its labels: their prior, their start and their census. */
#include <math.h>
#include <string.h>

#include "sampler/sparse.h"

prc_labelling prc_labelling_bind(const prc_chain *chain, prc_arena *arena)
{
    prc_labelling labelling = {&chain->layout, chain->groups,
                               .slots = prc_layout_slots(&chain->layout)};
    labelling.patterns = PRC_TAKE(arena, uint8_t, labelling.slots);
    labelling.labels = PRC_TAKE(arena, uint8_t, labelling.slots * chain->groups);
    labelling.degree = PRC_TAKE(arena, int, chain->p);
    return labelling;
}

int prc_labelling_set(const prc_labelling *labelling, const prc_row *row, int k,
                      const uint8_t *labels)
{
    const size_t own = row->first + k, twin = prc_layout_twin(labelling->layout, row, k);
    uint8_t pattern = labels[0];
    for (size_t g = 0; g < (size_t)labelling->groups; g++) {
        labelling->labels[g * labelling->slots + own] =
            labelling->labels[g * labelling->slots + twin] = labels[g];
        pattern = labels[g] == labels[0] ? pattern : PRC_MIXED;
    }
    const int gained = (pattern > 0) - (labelling->patterns[own] > 0);
    labelling->patterns[own] = labelling->patterns[twin] = pattern;
    labelling->degree[prc_row_other(row, k)] += gained;
    labelling->degree[row->j] += gained;
    return gained;
}

double prc_slab_weigh(const prc_slab *slab, int groups, const uint8_t *labels, double *separately)
{
    double all_lacking = 1;
    bool equal = true;
    *separately = slab->separate;
    for (int g = 0; g < groups; g++) {
        *separately *= labels[g] ? (1 - PRC_LACKING) * slab->weight[labels[g] - 1] : PRC_LACKING;
        all_lacking *= PRC_LACKING;
        equal &= labels[g] == labels[0];
    }
    *separately /= 1 - all_lacking;
    return *separately + (equal ? (1 - slab->separate) * slab->weight[labels[0] - 1] : 0);
}

void prc_sparse_start(prc_chain *chain, const prc_sparse *prior, bool complete)
{
    const int p = chain->p;
    uint8_t labels[PRECISIO_MAX_GROUPS];
    memset(labels, prior->slab->count, sizeof labels);
    for (int j = 0; complete && j < p; j++) {
        const prc_row row = prc_layout_row(&chain->layout, j);
        for (int i = 0; i < j; i++) {
            if (chain->lanes->precision[row.first + i] != 0) {
                prc_labelling_set(&prior->labelling, &row, i, labels);
            }
        }
    }
    for (int g = 0; !complete && g < chain->groups; g++) {
        const prc_group *data = &chain->lanes[g].data;
        const double *rates = prior->diagonal_rate + g * prc_padded(p);
        double *precision =
            memset(chain->lanes[g].precision, 0, prior->labelling.slots * sizeof(double));
        for (int j = 0; j < p; j++) {
            precision[prc_layout_diagonal(&chain->layout, j)] =
                (data->n + 2) / (prc_group_squares(data, j) + rates[j]);
        }
    }
}

static void count_edge(prc_chain *chain, const prc_sparse *prior, const prc_row *row, int k,
                       prc_slab_census *census)
{
    const size_t e = row->first + k;
    uint8_t labels[PRECISIO_MAX_GROUPS] = {0};
    double separately;
    for (int g = 0; g < chain->groups; g++) {
        labels[g] = prior->labelling.labels[g * prior->labelling.slots + e];
    }
    const double weight = prc_slab_weigh(prior->slab, chain->groups, labels, &separately);
    const bool separate =
        separately > 0 && weight * prc_random_uniform(&chain->random) <= separately;
    census->edges++;
    census->separate += separate;
    for (int g = 0; g < chain->groups; g++) {
        if (labels[g]) {
            prc_slab_sums *own = &census->components[labels[g] - 1];
            const double *unit = prior->unit + g * prc_padded(chain->p);
            const double x =
                chain->lanes[g].precision[e] / unit[prc_row_other(row, k)] / unit[row->j];
            own->draws += separate || g == 0;
            own->count += x != 0; /* a pair that the group does not see has no value */
            own->sum += x;
            own->squares += x * x;
        }
    }
}

prc_slab_census prc_sparse_census(prc_chain *chain, const prc_sparse *prior)
{
    prc_slab_census census = {0};
    for (int j = 0; j < chain->p; j++) {
        const prc_row row = prc_layout_row(&chain->layout, j);
        const uint8_t *patterns = prior->labelling.patterns + row.first;
        for (int k = 0; k < row.count && prc_row_other(&row, k) <= j; k++) {
            if (patterns[k]) {
                count_edge(chain, prior, &row, k, &census);
            }
        }
    }
    return census;
}
