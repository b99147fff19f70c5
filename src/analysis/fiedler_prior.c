#include "analysis/fiedler_prior.h"

#include <math.h>

#include "base/matrix.h"
#include "fiedler/mode.h"
#include "partition/choice.h"

/* At delta* only the mode has its blocks apart. Draws still stray across, and so shrink the entries
 * within blocks, by an amount that falls as 1 / delta. */
#define MARGIN 10

enum { SUPPORT_DEFINITE, SUPPORT_CUBE };

static bool has_vector(const prc_settings *settings)
{
    return settings->delta && settings->delta->count > 1;
}

/* A vector asks for as many blocks as there are deltas up to the last that exceeds the final one. A
 * constant is a lasso, which in the end leaves every variable alone. */
static int blocks_of_vector(int p, const double *delta)
{
    int last = p - 1;
    while (last > 0 && delta[last] <= delta[p - 1]) {
        last--;
    }
    return last == 0 && delta[1] > 0 ? p : last + 1;
}

precisio_status prc_fiedler_check(prc_context *context, const prc_settings *settings, int p,
                                  int *blocks)
{
    *blocks = settings->blocks > 0 ? (int)settings->blocks : 0;
    if (*blocks > p) {
        return PRC_REFUSE(context,
                          "--blocks is %d, but there are only %d variables: give at most %d",
                          *blocks, p, p);
    }
    if (!settings->delta || settings->delta->count == 1) {
        return PRECISIO_OK;
    }
    if (settings->delta->count != (size_t)p) {
        return PRC_REFUSE(context,
                          "--delta has %zu values: give one, or one for each of the %d variables",
                          settings->delta->count, p);
    }
    int implied = blocks_of_vector(p, settings->delta->numbers);
    if (*blocks > 0 && *blocks != implied) {
        return PRC_REFUSE(context,
                          "--blocks is %d, but the values of --delta ask for %d: leave out "
                          "--blocks, or give one --delta",
                          *blocks, implied);
    }
    *blocks = implied;
    return PRECISIO_OK;
}

double prc_round_up(double x, int digits)
{
    double shift = x > 0 ? digits - 1 - floor(log10(x)) : 0, power = pow(10, fabs(shift));
    return shift > 0 ? ceil(x * power) / power : ceil(x / power) * power;
}

double prc_fiedler_level(const prc_settings *settings, double delta_star)
{
    if (!settings->delta) {
        return prc_round_up(delta_star, 2);
    }
    double largest = 0;
    for (size_t l = has_vector(settings); l < settings->delta->count; l++) {
        largest = fmax(largest, settings->delta->numbers[l]);
    }
    return largest;
}

void prc_fiedler_deltas(const prc_settings *settings, int p, int blocks, double level,
                        double *delta)
{
    double largest = has_vector(settings) ? prc_fiedler_level(settings, 0) : 0;
    delta[0] = 0; /* the first eigenvalue is always zero */
    for (int l = 1; l < p; l++) {
        double share = largest > 0 ? settings->delta->numbers[l] / largest : l < blocks;
        delta[l] = share * level + settings->within;
    }
}

static precisio_status check_without_data(prc_context *context, const prc_settings *settings,
                                          int blocks)
{
    if (blocks == 0 || (blocks > 1 && !settings->delta)) {
        return PRC_REFUSE(context, "--prior-only has no data to choose from: give --blocks K and "
                                   "--delta D, or one --delta for each variable");
    }
    if (settings->eta == 0) {
        return PRC_REFUSE(context, "--eta 0 makes the prior improper: give a positive --eta");
    }
    return PRECISIO_OK;
}

/* Fits the best partition into `blocks`, which is chosen if it is 0, and gives its delta*. */
static precisio_status fit_partition(prc_context *context, const prc_settings *settings,
                                     const prc_group *group, int *blocks, int *block,
                                     double *precision, double *delta_star)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    int p = group->p;
    prc_choice choice;
    prc_mode_problem problem = {p, group->n, group->scatter, settings->eta, settings->within};
    PRC_TRY(prc_choice_make(context, &pool, p, group->n, problem.scatter, &choice));
    *blocks = *blocks > 0 ? *blocks : choice.count;
    PRC_TRY(prc_choice_cut(context, &choice, *blocks, block));
    PRC_TRY(prc_mode_of_blocks(context, &problem, block, 1e-4, &(prc_mode){precision, false}));
    *delta_star = prc_delta_star(&problem, precision, block, choice.work);
done:
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_fiedler_prior_make(prc_context *context, prc_pool *pool,
                                       const prc_settings *settings, const prc_group *group,
                                       const void **parameters)
{
    precisio_status status = PRECISIO_OK;
    int p = group->p, asked = 0;
    prc_fiedler_prior *prior = PRC_NEW(pool, prc_fiedler_prior, 1);
    double *delta = PRC_NEW(pool, double, p), *start = PRC_NEW(pool, double, prc_square(p));
    int *block = PRC_NEW(pool, int, p);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(prc_fiedler_check(context, settings, p, &asked));
    int blocks = asked;
    double delta_star = 0;
    bool cube = settings->support == SUPPORT_CUBE;
    if (group->n == 0) {
        PRC_TRY(check_without_data(context, settings, asked));
    } else {
        PRC_TRY(fit_partition(context, settings, group, &blocks, block, start, &delta_star));
    }
    double level = prc_fiedler_level(settings, MARGIN * delta_star);
    prc_fiedler_deltas(settings, p, blocks, level, delta);
    if (asked == 0 && blocks == 1) {
        prc_note(context, "The data show one block, so the Fiedler prior penalises no eigenvalue; "
                          "--blocks sets another number.");
    } else if (blocks > 1 && (asked == 0 || !settings->delta)) {
        prc_note(context,
                 "The Fiedler prior has %d blocks%s and delta %g%s. Its chains start at the best "
                 "partition of that size.",
                 blocks, asked == 0 ? " (chosen from the data)" : "", level,
                 settings->delta ? "" : " (ten times the least that separates them)");
    }
    *prior = (prc_fiedler_prior){delta, settings->eta, cube, group->n > 0 ? start : NULL, block};
    *parameters = prior;
done:
    return status;
}
