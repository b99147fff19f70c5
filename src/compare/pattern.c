#include "compare/pattern.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"
#include "solver/solver.h"

enum { MAX_GROUP_PAIRS = PRECISIO_MAX_GROUPS * (PRECISIO_MAX_GROUPS - 1) / 2 };
enum { MAX_ROUNDS = 30, SCALE_PASSES = 5 };

/* The gain in log likelihood, for each variable, below which the scales count as settled. */
static const double SETTLED = 1e-3;

/* A variable that is all but a copy in one group would take the solver past rounding. Its variance
 * is raised until it is at most so many times what the others leave of it. */
static const double MOST_INFLATION = 1e4;

/* Complete linkage, until only infinite distances are left. Writes the first member of each group's
 * cluster, and spoils `distance`. O(groups^3). */
static void link_groups(int groups, double *distance, int *first)
{
    for (int c = 0; c < groups; c++) {
        first[c] = c;
    }
    for (;;) {
        int kept = 0, merged = 0;
        double nearest = INFINITY;
        for (int b = 1; b < groups; b++) {
            for (int a = 0; a < b; a++) {
                if (first[a] == a && first[b] == b && distance[prc_pair_index(a, b)] < nearest) {
                    nearest = distance[prc_pair_index(a, b)];
                    kept = a;
                    merged = b;
                }
            }
        }
        if (nearest == INFINITY) {
            return;
        }
        for (int c = 0; c < groups; c++) {
            first[c] = first[c] == merged ? kept : first[c];
            if (c != kept && c != merged) {
                double *to_kept = &distance[prc_pair_index(c, kept)];
                *to_kept = fmax(*to_kept, distance[prc_pair_index(c, merged)]);
            }
        }
    }
}

static void cluster_groups(const prc_pattern_request *request, size_t pair, int *first)
{
    const size_t count = prc_pair_count(request->groups);
    double distance[MAX_GROUP_PAIRS];
    bool any_apart = false;
    for (size_t k = 0; k < count; k++) {
        const bool apart = request->apart[pair * count + k];
        distance[k] = apart ? INFINITY : request->distance[pair * count + k];
        any_apart |= apart;
    }
    if (any_apart) {
        link_groups(request->groups, distance, first);
    } else {
        memset(first, 0, (size_t)request->groups * sizeof *first);
    }
}

static void label_pair(const prc_pattern_request *request, int i, int j, uint8_t *labels)
{
    const int groups = request->groups, at = i * request->posteriors->p + j;
    const size_t pair = prc_pair_index(i, j);
    int first[PRECISIO_MAX_GROUPS], sizes[PRECISIO_MAX_GROUPS] = {0},
                                    votes[PRECISIO_MAX_GROUPS] = {0};
    bool kept[PRECISIO_MAX_GROUPS];
    cluster_groups(request, pair, first);
    for (int c = 0; c < groups; c++) {
        sizes[first[c]]++;
        votes[first[c]] += request->graphs[c][at] != 0;
    }
    for (int c = 0; c < groups; c++) {
        kept[c] = votes[c] * request->quorum >= sizes[c];
    }
    /* Two zeros would be a tie, so of two groups that must stay apart the stronger keeps its edge.
     */
    for (int b = 1; b < groups; b++) {
        for (int a = 0; a < b; a++) {
            if (request->apart[prc_contrast_index(pair, groups, a, b)] && !kept[first[a]] &&
                !kept[first[b]]) {
                const double lead = fabs(request->posteriors[a].pcor[pair]) -
                                    fabs(request->posteriors[b].pcor[pair]);
                kept[first[lead > 0 ? a : b]] = true;
            }
        }
    }
    for (int c = 0; c < groups; c++) {
        labels[c] = kept[first[c]] ? (uint8_t)(first[c] + 1) : 0;
    }
}

void prc_pattern_make(const prc_pattern_request *request, uint8_t *labels)
{
    for (int i = 1; i < request->posteriors->p; i++) {
        for (int j = 0; j < i; j++) {
            label_pair(request, i, j, labels + prc_pair_index(i, j) * (size_t)request->groups);
        }
    }
}

/* A tied entry also ties its two diagonals, which makes it a tie of partial correlations. Each
 * group is tied to the first of its cluster alone, and the rest follows. */
static void constrain(int p, int groups, const uint8_t *labels, double *lasso, double *fuse)
{
    for (int i = 1; i < p; i++) {
        for (int j = 0; j < i; j++) {
            const uint8_t *own = labels + prc_pair_index(i, j) * (size_t)groups;
            for (int c = 0; c < groups; c++) {
                const int first = (int)((const uint8_t *)memchr(own, own[c], (size_t)groups) - own);
                if (own[c] == 0) {
                    double *zeros = lasso + (size_t)c * prc_square(p);
                    zeros[i * p + j] = zeros[j * p + i] = INFINITY;
                } else if (first != c) {
                    double *ties = fuse + prc_pair_index(first, c) * prc_square(p);
                    ties[i * p + j] = ties[j * p + i] = ties[i * p + i] = ties[j * p + j] =
                        INFINITY;
                }
            }
        }
    }
}

/* Improves the scales of a precision matrix one at a time, with its partial correlations held.
 * Returns the gain in fit. */
static double refit_scales(int p, const double *covariance, double *precision)
{
    double gain = 0;
    for (int step = 0; step < SCALE_PASSES * p; step++) {
        const int j = step % p;
        const double a = covariance[j * p + j] * precision[j * p + j];
        const double b = prc_vector()->dot((size_t)p, covariance + j * p, precision + j * p) - a;
        const double factor = (sqrt(b * b + 4 * a) - b) / (2 * a);
        gain += 2 * log(factor) - a * (factor * factor - 1) - 2 * b * (factor - 1);
        for (int i = 0; i < p; i++) {
            precision[j * p + i] *= factor;
            precision[i * p + j] *= factor;
        }
    }
    return gain;
}

typedef struct fitter {
    const prc_posterior *posteriors;
    prc_problem problem;
    prc_solution solution;
    double *bounded;    /* the posteriors' covariances, within MOST_INFLATION */
    double *covariance; /* the problem's */
    double *scales;     /* p for each group */
} fitter;

/* Of the precision only the diagonal is written, which gives the first scales. */
static void start_group(const prc_posterior *posterior, double *covariance, double *precision)
{
    const size_t size = prc_square(posterior->p);
    memcpy(covariance, posterior->covariance, size * sizeof(double));
    for (size_t e = 0; e < size; e += (size_t)posterior->p + 1) {
        precision[e] = fmin(posterior->precision[e], MOST_INFLATION / covariance[e]);
        covariance[e] += 1 / precision[e] - 1 / posterior->precision[e];
    }
}

/* Solves on the scales at which `precision` has a unit diagonal, then refits those scales. */
static precisio_status fit_round(prc_context *context, fitter *f, double *precision, double *fit)
{
    precisio_status status;
    const int p = f->problem.p, groups = f->problem.conditions;
    double log_scales = 0;
    for (int c = 0; c < groups; c++) {
        const size_t at = (size_t)c * prc_square(p);
        double *scales = f->scales + c * p;
        for (int i = 0; i < p; i++) {
            scales[i] = sqrt(precision[at + (size_t)(i * p + i)]);
            log_scales += f->posteriors[c].n * log(scales[i]);
        }
        prc_matrix_rescale(p, f->bounded + at, scales, 1, f->covariance + at);
    }
    PRC_TRY(prc_solve(context, &f->problem, &f->solution));
    *fit = f->solution.fit + 2 * log_scales;
    for (int c = 0; c < groups; c++) {
        const size_t at = (size_t)c * prc_square(p);
        prc_matrix_rescale(p, f->solution.precision + at, f->scales + c * p, 1, precision + at);
        *fit += f->posteriors[c].n * refit_scales(p, f->bounded + at, precision + at);
    }
done:
    return status;
}

/* Ties of partial correlations are not convex, but at fixed scales they are. So the convex solver
 * and the scales take turns, and neither lowers the fit. */
precisio_status prc_pattern_fit(prc_context *context, int groups, const prc_posterior *posteriors,
                                const uint8_t *labels, prc_comparison *estimate, double *fit)
{
    precisio_status status;
    prc_pool pool = {0};
    const int p = posteriors->p;
    const size_t size = (size_t)groups * prc_square(p);
    double weights[PRECISIO_MAX_GROUPS], *precision = estimate->precision;
    double *lasso = PRC_NEW(&pool, double, size);
    double *fuse = PRC_NEW(&pool, double, prc_pair_count(groups) * prc_square(p));
    fitter f = {.posteriors = posteriors};
    f.bounded = PRC_NEW(&pool, double, size);
    f.covariance = PRC_NEW(&pool, double, size);
    f.scales = PRC_NEW(&pool, double, groups *p);
    f.solution.precision = PRC_NEW(&pool, double, size);
    f.solution.covariance = PRC_NEW(&pool, double, size);
    PRC_TRY(PRC_CHECK(context, &pool));
    f.problem = (prc_problem){.p = p,
                              .conditions = groups,
                              .covariance = f.covariance,
                              .weights = weights,
                              .lasso = lasso,
                              .fuse = fuse,
                              .fuse_by_pair = true,
                              .tolerance = PRC_COMPARE_TOLERANCE};
    constrain(p, groups, labels, lasso, fuse);
    for (int c = 0; c < groups; c++) {
        weights[c] = posteriors[c].n;
        start_group(&posteriors[c], f.bounded + c * prc_square(p), precision + c * prc_square(p));
    }
    *fit = -INFINITY;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        const double before = *fit;
        PRC_TRY(fit_round(context, &f, precision, fit));
        estimate->converged = f.solution.converged;
        if (*fit - before < 2 * SETTLED * p) {
            break;
        }
    }
done:
    prc_pool_free(&pool);
    return status;
}
