/* Smooth curves, such as spectra, are nearly singular: each variable is all but determined by
 * several others, in many ways that fit alike, and no chain may pass from one of those to another.
 * Such variables can be treated as if they had been measured with some noise. */
#include "observe/neighbours.h"
#include "observe/steps.h"

/* The noise, as a share of the variance. With a tenth, chains on curves mix in tens of sweeps; with
 * a hundredth, in thousands. */
static const double RIDGE = 0.1;

/* A group is nearly singular if so many variables have a variance inflation above this. */
enum { FEWEST_DETERMINED = 5 };
static const double DETERMINED = 100;

/* All groups get the same noise, so that it makes no difference between them. */
precisio_status prc_ridge_consider(prc_context *context, prc_pool *pool, bool add,
                                   prc_dataset *dataset)
{
    precisio_status status;
    const int p = dataset->p;
    prc_group *const end = dataset->groups + dataset->group_count;
    prc_pool scratch = {0};
    prc_sparse_matrix k;
    int count = 0;
    bool *noisy = PRC_NEW(&scratch, bool, p);
    prc_sparse_matrix_new(&scratch, p, (size_t)p * PRC_MOST_NEIGHBOURS, &k);
    PRC_TRY(PRC_CHECK(context, &scratch));
    for (const prc_group *group = dataset->groups; group < end; group++) {
        PRC_TRY(prc_neighbours_select(context, group, &k));
        int determined = 0;
        for (int j = 0; j < p; j++) {
            const double inflation = k.diagonal[j] * prc_group_squares(group, j) / group->n;
            determined += inflation > DETERMINED;
            count += !noisy[j] && inflation * RIDGE > 1;
            noisy[j] |= inflation * RIDGE > 1;
        }
        dataset->nearly_singular |= !add && determined >= FEWEST_DETERMINED;
    }
    for (prc_group *group = dataset->groups; add && group < end; group++) {
        group->ridge = PRC_NEW(pool, double, p);
        PRC_TRY(PRC_CHECK(context, pool));
        for (int j = 0; j < p; j++) {
            group->ridge[j] = noisy[j] ? RIDGE * prc_group_squares(group, j) : 0;
        }
        prc_group_rescatter(group);
    }
    if (add) {
        prc_note(context,
                 "The table is nearly singular, as smooth curves are, and the chains could not "
                 "settle on one network. "
                 "So the %d variables that the others all but determine are treated as if they had "
                 "%.0f%% "
                 "of noise, which makes their partial correlations smaller. --exact adds none.",
                 count, 100 * RIDGE);
    }
done:
    prc_pool_free(&scratch);
    return status;
}
