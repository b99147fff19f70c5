#include "support/latent.h"

#include "base/matrix.h"

prc_group *latent_group(int rows, int p)
{
    prc_group *group = NEW(prc_group, 1);
    prc_arena arena = {0};
    *group = (prc_group){.p = p,
                         .rows = rows,
                         .freedom = rows,
                         .n = rows,
                         .latent = {.rows = rows,
                                    .cells.count = (size_t)rows * p,
                                    .predictors.terms = 1,
                                    .totals.count = 1}};
    prc_group_bind(group, NULL, &arena);
    assert_true(prc_arena_allocate(&arena, &pool));
    prc_group_bind(group, NULL, &arena);
    prc_latent *latent = &group->latent;
    latent->cells.count = latent->predictors.terms = latent->totals.count = 0;
    for (int i = 0; i < rows; i++) {
        latent->roots[i] = 1;
    }
    for (int j = 0; j < p; j++) {
        latent->cells.intervals[j * PRC_LEVELS + PRC_MISSING] = (prc_interval){-INFINITY, INFINITY};
    }
    return group;
}

void latent_list_cells(prc_group *group, const uint8_t *levels, const double *values)
{
    prc_cells *cells = &group->latent.cells;
    cells->count = cells->counted = 0;
    for (int cell = 0; cell < group->rows * group->p; cell++) {
        if (levels[cell] != PRC_KNOWN) {
            cells->counted += levels[cell] >= PRC_COUNTED;
            cells->row[cells->count] = cell % group->rows;
            cells->level[cells->count] = levels[cell];
            cells->value[cells->count++] = values[cell];
        }
        cells->first[cell / group->rows + 1] = cells->count;
    }
}

prc_observation latent_observation(prc_group *group, const double *precision, uint64_t seed)
{
    prc_sparse_matrix *sparse = NEW(prc_sparse_matrix, 1);
    prc_random *random = NEW(prc_random, 1);
    prc_random_seed(random, seed);
    assert_true(prc_sparse_matrix_new(&pool, group->p, prc_square(group->p), sparse));
    prc_sparse_matrix_load(sparse, &(prc_layout){.p = group->p}, precision);
    return (prc_observation){group, sparse, random, NEW(double, prc_latent_work_size(group)),
                             false, false};
}
