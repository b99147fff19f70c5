#include "partition/coupling.h"

#include <math.h>

#include <gsl/gsl_sf_psi.h>

#include "base/matrix.h"
#include "partition/regression.h"

/* With fewer rows for each variable, determinants say little. */
#define ROWS_FOR_DETERMINANTS 2
/* Keeps a variable that repeats others from carrying infinite information. */
#define LEAST_RESIDUAL 1e-12

/* The total correlation within the parts, in nats for each row, less its expectation under
 * independence. NaN if a part is singular. */
static double by_determinants(const prc_dependence *d, const prc_pairs *pairs, const int *label)
{
    double total = 0;
    for (int b = 0; b < pairs->p; b++) {
        int count = prc_labels_members(pairs->p, label, b, d->members);
        double log_det = 0;
        prc_gather(pairs->p, pairs->correlation, count, d->members, d->matrix);
        if (!prc_matrix_cholesky(count, d->matrix, &log_det)) {
            return NAN;
        }
        for (int a = 1; a < count; a++) {
            log_det -= gsl_sf_psi((pairs->n - a) / 2) - gsl_sf_psi(pairs->n / 2);
        }
        total -= 0.5 * log_det;
    }
    return total;
}

/* The same from sparse regressions, which work with any number of rows. O(p^2). */
static double by_regressions(const prc_dependence *d, const prc_pairs *pairs, const int *label)
{
    double total = 0, r = 0, threshold = log(pairs->p) + PRC_PARENT_EVIDENCE;
    for (int place = 1; place < pairs->p; place++) {
        int i = pairs->order[place], count = 0;
        for (int before = 0; before < place; before++) {
            if (label[pairs->order[before]] == label[i]) {
                d->members[count++] = pairs->order[before];
            }
        }
        prc_regression fit = prc_regression_start(pairs, i, count, d->members);
        while (prc_regression_step(pairs, &fit, threshold, &r) >= 0) {
        }
        total -= 0.5 * log(fmax(fit.forward.residual, LEAST_RESIDUAL));
    }
    return total;
}

static double bits_within(const prc_dependence *d, const int *label)
{
    double total = 0, rows = 0;
    for (const prc_pairs *pairs = d->pairs; pairs < d->pairs + d->count; pairs++) {
        const bool dense = d->dense && pairs->n >= ROWS_FOR_DETERMINANTS * pairs->p;
        const double nats = dense ? by_determinants(d, pairs, label) : NAN;
        total += pairs->n * (isnan(nats) ? by_regressions(d, pairs, label) : nats);
        rows += pairs->n;
    }
    return total / rows / M_LN2;
}

/* Whatever joins independent blocks is chance, and must not make a partition seem to lose less than
 * the blocks themselves do. So the parts count as the blocks cut them, if that shows more. */
static double bits_kept(const prc_dependence *d, const int *label)
{
    for (int i = 0; i < d->pairs->p; i++) {
        d->pieces[i] = 0;
        while (label[d->pieces[i]] != label[i] || d->block[d->pieces[i]] != d->block[i]) {
            d->pieces[i]++;
        }
    }
    return fmax(bits_within(d, label), bits_within(d, d->pieces));
}

/* Each way of measuring can only miss dependence, so the one that shows the most is kept.
 * Regressions miss what is weak. Determinants allow for more noise than drawn cells leave. */
static void consider(int count, const prc_pairs *pairs, const int *whole, prc_dependence *best)
{
    prc_dependence other = *best;
    other.count = count;
    other.pairs = pairs;
    for (int dense = 1; dense >= 0; dense--) {
        other.dense = dense;
        other.bits = bits_within(&other, whole);
        *best = other.bits > best->bits ? other : *best;
    }
}

precisio_status prc_dependence_init(prc_context *context, prc_pool *pool, const prc_choice *choice,
                                    prc_dependence *dependence)
{
    precisio_status status = PRECISIO_OK;
    int p = choice->pairs.p, *whole = PRC_NEW(pool, int, p), groups = choice->groups.count;
    prc_pairs *apart = PRC_NEW(pool, prc_pairs, groups);
    *dependence = (prc_dependence){.bits = -INFINITY,
                                   .members = PRC_NEW(pool, int, p),
                                   .matrix = choice->partition.scorer.matrix,
                                   .block = choice->block,
                                   .pieces = PRC_NEW(pool, int, p)};
    PRC_TRY(PRC_CHECK(context, pool));
    consider(1, &choice->pairs, whole, dependence);
    if (groups > 1) {
        for (int g = 0; g < groups; g++) {
            PRC_TRY(prc_pairs_start(context, pool, &choice->groups, g, &apart[g]));
        }
        consider(groups, apart, whole, dependence);
    }
    dependence->bits = bits_kept(dependence, whole);
done:
    return status;
}

prc_coupling prc_coupling_of(const prc_dependence *dependence, const int *label)
{
    double bits = fmax(dependence->bits - bits_kept(dependence, label), 0);
    return (prc_coupling){bits, dependence->bits > 0 ? fmin(bits / dependence->bits, 1) : 0};
}
