#include "compare/margins.h"

#include <math.h>
#include <string.h>

#include "base/vector.h"

enum { PERMUTATIONS = 199 };

/* Two features of each variable: its normal score among all rows, and the size of that. Each is
 * centred and of unit length, with zeros for missing cells. `features` is rows by 2p. */
static void fill_features(const prc_sample *all, double *features)
{
    const int width = 2 * all->p;
    for (int f = 0; f < width; f++) {
        double *x = prc_sample_column(all, f / 2);
        prc_center(all->rows, x);
        const double norm = prc_norm(all->rows, x);
        for (int i = 0; i < all->rows; i++) {
            features[(size_t)i * width + f] = isnan(x[i]) || norm == 0 ? 0 : x[i] / norm;
            x[i] = fabs(x[i]);
        }
    }
}

/* The features' sums of squares between groups. The total sees many small shifts, and the largest
 * a few plain ones. */
typedef struct spread {
    double total, largest;
} spread;

static spread between_groups(const prc_sample *samples, int groups, const double *features,
                             const int *order, double *work)
{
    const size_t width = 2 * (size_t)samples->p;
    double *squares = memset(work, 0, width * sizeof(double)), *sums = work + width;
    for (int g = 0; g < groups; g++) {
        memset(sums, 0, width * sizeof(double));
        for (int i = 0; i < samples[g].rows; i++) {
            prc_vector()->axpy(width, 1, features + *order++ * width, sums);
        }
        for (size_t f = 0; f < width; f++) {
            squares[f] += sums[f] * sums[f] / samples[g].rows;
        }
    }
    spread s = {0, 0};
    for (size_t f = 0; f < width; f++) {
        s = (spread){s.total + squares[f], fmax(s.largest, squares[f])};
    }
    return s;
}

precisio_status prc_margins_alike(prc_context *context, const prc_sample *samples, int groups,
                                  bool *alike)
{
    precisio_status status;
    prc_pool pool = {0};
    const int p = samples->p;
    prc_sample all = {.p = p};
    for (int g = 0; g < groups; g++) {
        all.rows += samples[g].rows;
    }
    double *next = all.cells = PRC_NEW(&pool, double, (size_t)all.rows *p);
    double *features = PRC_NEW(&pool, double, 2 * (size_t)all.rows * p);
    double *work = PRC_NEW(&pool, double, 4 * p);
    int *order = PRC_NEW(&pool, int, all.rows);
    bool *every = PRC_NEW(&pool, bool, p);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int j = 0; j < p; j++) {
        every[j] = true;
        for (int g = 0; g < groups; next += samples[g++].rows) {
            memcpy(next, prc_sample_column(&samples[g], j), samples[g].rows * sizeof(double));
        }
    }
    PRC_TRY(prc_take_scores(context, &all, every));
    fill_features(&all, features);
    for (int i = 0; i < all.rows; i++) {
        order[i] = i;
    }
    prc_random random;
    prc_random_seed(&random, 1); /* so that the verdict belongs to the table, not to --seed */
    const spread real = between_groups(samples, groups, features, order, work);
    bool total_reached = false, largest_reached = false;
    *alike = false;
    for (int k = 0; k < PERMUTATIONS && !*alike; k++) {
        prc_random_shuffle(&random, all.rows, order);
        const spread chance = between_groups(samples, groups, features, order, work);
        total_reached |= chance.total >= real.total;
        largest_reached |= chance.largest >= real.largest;
        *alike = total_reached && largest_reached;
        PRC_TRY(prc_progress(context, 0));
    }
done:
    prc_pool_free(&pool);
    return status;
}
