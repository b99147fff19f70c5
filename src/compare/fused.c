/* The paper's procedure. With G the starting graphs, the weights of the joint graphical lasso are
 *
 *     a_cij = lambda1 / sqrt(|G_cij|)      b_ij = lambda2 / sqrt(sum_c |G_cij - mean_c G_cij|)
 *
 * Lambda1 climbs from the least that holds the common zeros; at each, bisection finds the largest
 * lambda2 inside the envelope. */
#include <math.h>
#include <string.h>

#include "compare/search.h"
#include "solver/solver.h"

enum { LAMBDA1_STEPS = 8, LAMBDA2_STEPS = 20 };
_Static_assert(1 + LAMBDA1_STEPS * (LAMBDA2_STEPS + 1) <= PRC_SEARCH_MAX_STEPS,
               "room for the steps");

static const double SMALLEST = 1e-5;   /* the paper's floor under both square roots */
static const double RESOLUTION = 1.02; /* of lambda2, as a ratio */

typedef struct fuser {
    prc_search *search;
    prc_problem problem;
    prc_solution solution;
    double *lasso, *fuse; /* the problem's */
} fuser;

static void set_weights(fuser *f, double lambda1, double lambda2)
{
    const prc_search *search = f->search;
    const size_t size = prc_square(search->p);
    for (size_t e = 0; e < size; e++) {
        const bool diagonal = e % (size_t)(search->p + 1) == 0;
        double mean = 0, spread = 0;
        for (int c = 0; c < search->groups; c++) {
            mean += search->starts[c][e] / search->groups;
        }
        for (int c = 0; c < search->groups; c++) {
            const double start = search->starts[c][e];
            spread += fabs(start - mean);
            f->lasso[c * size + e] = diagonal ? 0 : lambda1 / sqrt(fmax(fabs(start), SMALLEST));
        }
        f->fuse[e] = lambda2 / sqrt(fmax(spread, SMALLEST));
    }
}

static precisio_status try_penalties(prc_context *context, fuser *f, double lambda1, double lambda2,
                                     prc_search_step *step)
{
    precisio_status status;
    set_weights(f, lambda1, lambda2);
    PRC_TRY(prc_solve(context, &f->problem, &f->solution));
    f->solution.warm = true;
    f->search->trial.converged = f->solution.converged;
    prc_search_declare_unequal(f->search);
    *step = prc_search_offer(f->search, (prc_search_step){.lambda1 = lambda1,
                                                          .lambda2 = lambda2,
                                                          .separation = NAN,
                                                          .fit = f->solution.fit});
done:
    return status;
}

/* Tries the consensus graph first. `lambda2` is a guess, and is left at the edge of the envelope,
 * or at 0 if nothing was inside. */
static precisio_status search_lambda2(prc_context *context, fuser *f, double lambda1,
                                      double *lambda2)
{
    precisio_status status;
    prc_search_step step;
    double inside = 0, outside = INFINITY, next = *lambda2;
    PRC_TRY(try_penalties(context, f, lambda1, INFINITY, &step));
    if (step.inside) {
        goto done;
    }
    for (int k = 0; k < LAMBDA2_STEPS && outside > RESOLUTION * inside; k++) {
        PRC_TRY(try_penalties(context, f, lambda1, next, &step));
        *(step.inside ? &inside : &outside) = next;
        next = inside == 0           ? outside / 3
               : outside == INFINITY ? inside * 3
                                     : sqrt(inside * outside);
    }
    *lambda2 = inside;
done:
    return status;
}

/* The lambda1 at which the starting graphs' common zeros are just optimal. */
static double least_lambda1(const prc_search *search, double *inverse)
{
    const int p = search->p;
    double pull = 1;
    for (int c = 0; c < search->groups; c++) {
        const double *covariance = search->posteriors[c].covariance;
        prc_matrix_invert(p, search->starts[c], inverse, NULL);
        for (int i = 1; i < p; i++) {
            for (int j = 0; j < i; j++) {
                if (prc_search_is_common_zero(search, i, j)) {
                    const double gap = fabs(covariance[i * p + j] - inverse[i * p + j]);
                    pull = fmax(pull, search->weights[c] * gap);
                }
            }
        }
    }
    return pull * sqrt(SMALLEST);
}

static precisio_status search_lambda1(prc_context *context, fuser *f)
{
    precisio_status status = PRECISIO_OK;
    const prc_search *search = f->search;
    double lambda1 = least_lambda1(search, f->solution.covariance), lambda2 = 10 * lambda1;
    for (int k = 0; k < LAMBDA1_STEPS && lambda2 > 0; k++) {
        const prc_search_step *before = &search->steps[search->selected];
        PRC_TRY(search_lambda2(context, f, lambda1, &lambda2));
        const prc_search_step *after = &search->steps[search->selected];
        const bool no_gain = before != search->steps && after->differences == before->differences;
        if (no_gain || (after != search->steps && after->differences == 0)) {
            break;
        }
        lambda1 *= 2;
    }
done:
    return status;
}

precisio_status prc_search_fused(prc_context *context, prc_search *search)
{
    precisio_status status;
    prc_pool pool = {0};
    const size_t size = prc_square(search->p);
    double *covariance = PRC_NEW(&pool, double, size * search->groups);
    fuser f = {.search = search, .solution.precision = search->trial.precision};
    f.solution.covariance = PRC_NEW(&pool, double, size * search->groups);
    f.lasso = PRC_NEW(&pool, double, size * search->groups);
    f.fuse = PRC_NEW(&pool, double, size);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int c = 0; c < search->groups; c++) {
        memcpy(covariance + c * size, search->posteriors[c].covariance, size * sizeof(double));
    }
    f.problem = (prc_problem){.p = search->p,
                              .conditions = search->groups,
                              .covariance = covariance,
                              .weights = search->weights,
                              .lasso = f.lasso,
                              .fuse = f.fuse,
                              .tolerance = PRC_COMPARE_TOLERANCE};
    prc_stage(context, "searching the penalties");
    PRC_TRY(search_lambda1(context, &f));
done:
    prc_pool_free(&pool);
    return status;
}
