/* Each subject's means. Those of a measured variable have a flat prior. An item's cannot, since
 * nothing would bound them in a subject who always gives the lowest answer. So the items' means are
 * jointly normal, with a flat centre and an inverse Wishart covariance. */
#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/matrix.h"
#include "base/vector.h"
#include "observe/latent.h"

/* For q items the prior counts as q + 1 subjects, in whom this share of each item's variance lies
 * between subjects. */
static const double BETWEEN_SHARE = 0.5;

/* The law of the items' means. */
typedef struct law {
    int items;
    double *means; /* for each item, one for each subject */
    double *centre, *precision, *factor;
} law;

static int count_items(const prc_group *group)
{
    int items = 0;
    for (int j = 0; j < group->p; j++) {
        items += prc_is_item(group, j);
    }
    return items;
}

size_t prc_subjects_work_size(const prc_group *group)
{
    const size_t blocks = (size_t)group->latent.predictors.blocks;
    const size_t items = blocks > 1 ? (size_t)count_items(group) : 0;
    return blocks * group->p + items * (blocks + 1 + 2 * items);
}

/* Writes what the means and covariates add to each of an item's cells. */
static void predict_item(const prc_group *group, int j, double *predicted)
{
    const prc_latent *latent = &group->latent;
    const size_t rows = (size_t)latent->rows;
    const double *values = latent->cells.value + latent->cells.first[j];
    const double *residuals = prc_group_residuals(group, j);
    for (size_t i = 0; i < rows; i++) {
        predicted[i] = values[i] - residuals[i] / latent->roots[i];
    }
}

/* An item's means, about their centre. The covariates have no part in a subject's mean. */
static void find_means(const prc_observation *observation, int j, double *means)
{
    const prc_latent *latent = &observation->group->latent;
    const int blocks = latent->predictors.blocks, *block = latent->predictors.block;
    double *predicted = prc_latent_vector(observation, 1), centre = 0;
    predict_item(observation->group, j, predicted);
    for (int b = 0, i = 0; b < blocks; b++) {
        double sum = 0, size = 0;
        for (; i < latent->rows && block[i] == b; i++, size++) {
            sum += predicted[i];
        }
        centre += (means[b] = sum / fmax(size, 1)) / blocks;
    }
    for (int b = 0; b < blocks; b++) {
        means[b] -= centre;
    }
}

static law draw_law(const prc_observation *observation, double *work)
{
    const prc_group *group = observation->group;
    const int blocks = group->latent.predictors.blocks, q = count_items(group);
    double *matrices = work + (size_t)q * (blocks + 1);
    const law l = {q, work, matrices - q, matrices, matrices + prc_square(q)};
    if (q == 0) {
        return l;
    }
    for (int j = 0, item = 0; j < group->p; j++) {
        if (prc_is_item(group, j)) {
            find_means(observation, j, l.means + (size_t)item++ * blocks);
        }
    }
    prc_matrix_gram(q, blocks, l.means, l.precision);
    for (size_t item = 0; item < (size_t)q; item++) {
        l.precision[item * q + item] += BETWEEN_SHARE * (q + 1);
        l.centre[item] = 0;
    }
    prc_matrix_cholesky(q, l.precision, NULL);
    prc_random_bartlett(observation->random, q, 2 * (q + 1) + blocks - 1, l.factor);
    dtrsm_("R", "U", "T", "N", &q, &q, &(double){1}, l.precision, &q, l.factor, &q, 1, 1, 1, 1);
    prc_matrix_gram(q, q, l.factor, l.precision);
    return l;
}

/* Replaces one subject's sums of residuals by the steps of its means, drawn variable by variable
 * with the law's centre integrated out. `squares` is the sum of its rows' weights. */
static void draw_steps(const prc_observation *observation, const law *l, size_t subject,
                       double squares, double *sums)
{
    const prc_sparse_matrix *k = observation->precision;
    const size_t blocks = (size_t)observation->group->latent.predictors.blocks,
                 q = (size_t)l->items;
    const double own_share = 1 - 1.0 / (double)blocks;
    double *steps = prc_latent_vector(observation, 1), *gaps = prc_latent_vector(observation, 2);
    for (size_t item = 0; item < q; item++) {
        gaps[item] = l->means[item * blocks + subject] - l->centre[item];
    }
    prc_random_normals(observation->random, (size_t)k->p, steps);
    for (int j = 0, item = 0; j < k->p; j++) {
        const double *row = prc_is_item(observation->group, j) ? l->precision + item * q : NULL;
        const double variance = 1 / (squares * k->diagonal[j] + (row ? own_share * row[item] : 0));
        const double pull =
            prc_sparse_matrix_dot(k, j, sums, 1) - (row ? prc_vector()->dot(q, row, gaps) : 0);
        steps[j] = variance * pull + sqrt(variance) * steps[j];
        sums[j] -= squares * steps[j];
        if (row) {
            gaps[item] += own_share * steps[j];
            l->centre[item++] += steps[j] / (double)blocks;
        }
    }
    memcpy(sums, steps, (size_t)k->p * sizeof *steps);
}

/* No two subjects share a row, so one pass over the table serves them all. */
void prc_subjects_draw(const prc_observation *observation)
{
    const prc_group *group = observation->group;
    const prc_latent *latent = &group->latent;
    const size_t p = (size_t)group->p, blocks = (size_t)latent->predictors.blocks;
    const int *block = latent->predictors.block;
    double *squares = prc_latent_vector(observation, 0);
    double *sums = prc_latent_vector(observation, PRC_LATENT_VECTORS);
    const law l = draw_law(observation, sums + blocks * p);
    memset(squares, 0, blocks * sizeof *squares);
    memset(sums, 0, blocks * p * sizeof *sums);
    for (int i = 0; i < latent->rows; i++) {
        squares[block[i]] += latent->roots[i] * latent->roots[i];
    }
    for (size_t j = 0; j < p; j++) {
        const double *residuals = prc_group_residuals(group, (int)j);
        for (int i = 0; i < latent->rows; i++) {
            sums[block[i] * p + j] += latent->roots[i] * residuals[i];
        }
    }
    for (size_t b = 0; b < blocks; b++) {
        draw_steps(observation, &l, b, squares[b], sums + b * p);
    }
    for (size_t j = 0; j < p; j++) {
        double *residuals = prc_group_residuals(group, (int)j);
        for (int i = 0; i < latent->rows; i++) {
            residuals[i] -= latent->roots[i] * sums[block[i] * p + j];
        }
    }
}
