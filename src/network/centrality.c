#include "network/centrality.h"

#include <math.h>

/* Variables that nothing predicts must tie. */
static const double ROUNDING = 1e-9;

static void measure(const prc_network_draw *draw, float *values)
{
    const prc_sparse_matrix *k = draw->network;
    const size_t p = (size_t)k->p;
    for (size_t j = 0; j < p; j++) {
        double strength = 0, influence = 0;
        for (size_t e = k->first[j]; e < k->first[j + 1]; e++) {
            const int i = k->column[e];
            const double pcor = -k->value[e] / sqrt(k->diagonal[i] * k->diagonal[j]);
            strength += fabs(pcor);
            influence += pcor;
        }
        values[PRC_STRENGTH * p + j] = (float)strength;
        values[PRC_EXPECTED_INFLUENCE * p + j] = (float)influence;
        const double explained = 1 - 1 / draw->inflations[j];
        values[PRC_PREDICTABILITY * p + j] = explained > ROUNDING ? (float)explained : 0;
    }
}

const prc_statistic prc_centrality = {PRC_CENTRALITIES, measure};
