#include "network/worth.h"

#include <math.h>

#include "base/vector.h"

enum { WORD_BITS = 64, LEVELS = PRC_COUNTED + PRC_LARGEST_COUNTED + 1 };

/* What is lost of a cell is the spread of the values that were drawn at its level. */
static double survey_cells(const prc_group *group, int j, uint64_t *missing)
{
    const prc_cells *cells = &group->latent.cells;
    const double *residuals = prc_group_residuals(group, j);
    const double variance = prc_vector()->dot(group->rows, residuals, residuals) / group->rows;
    double sizes[LEVELS] = {0}, sums[LEVELS] = {0}, squares[LEVELS] = {0}, lost = 0;
    for (size_t c = cells->first[j]; c < cells->first[j + 1]; c++) {
        const int level = cells->level[c], row = cells->row[c];
        missing[row / WORD_BITS] |= (uint64_t)(level == PRC_MISSING) << (row % WORD_BITS);
        sizes[level]++;
        sums[level] += cells->value[c];
        squares[level] += cells->value[c] * cells->value[c];
    }
    for (int level = PRC_MISSING + 1; level < LEVELS; level++) {
        const double spread = squares[level] - sums[level] * sums[level] / fmax(sizes[level], 1);
        lost += fmin(spread / variance, sizes[level]);
    }
    return 1 - lost / fmax(group->rows - sizes[PRC_MISSING], 1);
}

bool prc_worth_new(prc_pool *pool, const prc_group *group, prc_worth *worth)
{
    const size_t words =
        group->latent.cells.count > 0 ? ((size_t)group->rows + WORD_BITS - 1) / WORD_BITS : 0;
    *worth = (prc_worth){group, PRC_NEW(pool, double, group->p), words,
                         PRC_NEW(pool, uint64_t, words * group->p)};
    for (int j = 0; !pool->failed && j < group->p; j++) {
        worth->shares[j] = words ? survey_cells(group, j, worth->missing + j * words) : 1;
        worth->shares[j] =
            group->signal ? fmin(worth->shares[j], group->signal[j]) : worth->shares[j];
    }
    return !pool->failed;
}

double prc_worth_rows(const prc_worth *worth, int i, int j)
{
    const prc_group *group = worth->group;
    const size_t words = worth->words;
    const uint64_t *one = worth->missing + i * words, *two = worth->missing + j * words;
    int incomplete = 0;
    for (size_t w = 0; w < words; w++) {
        const uint64_t either = one[w] | two[w];
        incomplete += either ? __builtin_popcountll(either) : 0;
    }
    const double together = incomplete ? 1 - (double)incomplete / group->rows : 1;
    return group->freedom * together * worth->shares[i] * worth->shares[j];
}
