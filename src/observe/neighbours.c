#include "observe/neighbours.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"

/* With this many more rows than variables, the full regression gives K_jj to within 15%. */
enum { MOST_NEIGHBOURS = 16, SPARE_ROWS = 100 };

/* A residual this small a share of its variable is rounding. */
static const double NEGLIGIBLE = 1e-10;

typedef struct regression {
    double *left;  /* of each variable's sum of squares, after the chosen ones */
    double *cross; /* the same, of its product with the response */
    double *basis; /* each variable's product with the orthonormalised chosen ones */
} regression;

static int best_candidate(const prc_group *group, const regression *r, int j, double *gain)
{
    int best = -1;
    *gain = 0;
    for (int i = 0; i < group->p; i++) {
        if (i != j && r->left[i] > NEGLIGIBLE * group->scatter[i * group->p + i] &&
            r->cross[i] * r->cross[i] > *gain * r->left[i]) {
            *gain = r->cross[i] * r->cross[i] / r->left[i];
            best = i;
        }
    }
    return best;
}

static double regress(const prc_group *group, const regression *r, int j, signed char *signs)
{
    const int p = group->p;
    const double total = group->scatter[j * p + j];
    /* Among p variables of noise, one passes this about once in ten regressions. */
    const double threshold = 2 * log(p) + 2;
    int chosen = 0;
    memcpy(r->cross, group->scatter + j * p, p * sizeof(double));
    for (; chosen < MOST_NEIGHBOURS && chosen < group->n / 4; chosen++) {
        double gain;
        const int i = best_candidate(group, r, j, &gain);
        const double rest = fmax(r->left[j] - gain, NEGLIGIBLE * total);
        if (i < 0 || (group->n - chosen - 2) * log(r->left[j] / rest) < threshold) {
            break;
        }
        if (signs) {
            signs[j * p + i] = signs[i * p + j] = (signed char)(r->cross[i] > 0 ? -1 : 1);
        }
        double *row = memcpy(r->basis + chosen * p, group->scatter + i * p, p * sizeof(double));
        for (int k = 0; k < chosen; k++) {
            prc_vector()->axpy(p, -r->basis[k * p + i], r->basis + k * p, row);
        }
        const double factor = 1 / sqrt(r->left[i]), response = r->cross[i] * factor;
        for (int l = 0; l < p; l++) {
            row[l] *= factor;
            r->left[l] -= row[l] * row[l];
            r->cross[l] -= row[l] * response;
        }
        r->left[j] = rest;
    }
    return total > 0 ? (group->n - chosen) / r->left[j] : 1;
}

static void regress_on_all(const prc_group *group, double *inverse, double *residual_precision)
{
    const int p = group->p;
    if (prc_matrix_invert(p, group->scatter, inverse, NULL)) {
        for (int j = 0; j < p; j++) {
            const double full =
                fmin(inverse[j * p + j], 1 / (NEGLIGIBLE * group->scatter[j * p + j]));
            residual_precision[j] = (group->n - p + 1) * full;
        }
    }
}

precisio_status prc_neighbours_select(prc_context *context, const prc_group *group,
                                      double *residual_precision, signed char *signs)
{
    precisio_status status;
    const int p = group->p;
    prc_pool pool = {0};
    const bool rows_to_spare = group->n - p >= SPARE_ROWS;
    double *diagonal = PRC_NEW(&pool, double, p);
    double *inverse = PRC_NEW(&pool, double, rows_to_spare ? prc_square(p) : 0);
    const regression r = {PRC_NEW(&pool, double, p), PRC_NEW(&pool, double, p),
                          PRC_NEW(&pool, double, MOST_NEIGHBOURS *p)};
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int j = 0; j < p; j++) {
        diagonal[j] = group->scatter[j * p + j];
    }
    for (int j = 0; j < p; j++) {
        memcpy(r.left, diagonal, p * sizeof(double));
        residual_precision[j] = regress(group, &r, j, signs);
    }
    if (rows_to_spare) {
        regress_on_all(group, inverse, residual_precision);
    }
done:
    prc_pool_free(&pool);
    return status;
}
