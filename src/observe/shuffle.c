/* Putting the groups' prepared rows together: to pool them, or to deal them out again. */
#include <stdlib.h>
#include <string.h>

#include "observe/sample.h"

typedef struct origin {
    int group, row;
} origin;

/* Where each row of all the groups is, in their order; or NULL. */
static origin *list_rows(prc_pool *pool, const prc_dataset *dataset, int *count)
{
    *count = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        *count += dataset->samples[g].rows;
    }
    origin *origins = PRC_NEW(pool, origin, *count), *next = origins;
    for (int g = 0; origins && g < dataset->group_count; g++) {
        for (int i = 0; i < dataset->samples[g].rows; i++) {
            *next++ = (origin){g, i};
        }
    }
    return origins;
}

/* Fills a sample, which has its sizes, with these rows. Relative data get the groups' mean
 * direction, which is each group's own unless their scales differ. */
static void collect(prc_pool *pool, const prc_dataset *dataset, const origin *origins,
                    prc_sample *sample)
{
    const size_t cells = (size_t)sample->rows * (size_t)sample->p;
    bool censored = false;
    for (int g = 0; g < dataset->group_count; g++) {
        censored |= dataset->samples[g].censored != NULL;
    }
    sample->cells = PRC_NEW(pool, double, cells);
    sample->censored = censored ? PRC_NEW(pool, unsigned char, cells) : NULL;
    sample->direction = dataset->samples->direction ? PRC_NEW(pool, double, sample->p) : NULL;
    for (size_t j = 0, to = 0; j < (size_t)sample->p && !pool->failed; j++) {
        for (int i = 0; i < sample->rows; i++, to++) {
            const prc_sample *source = &dataset->samples[origins[i].group];
            const size_t from = j * (size_t)source->rows + (size_t)origins[i].row;
            sample->cells[to] = source->cells[from];
            if (sample->censored && source->censored) {
                sample->censored[to] = source->censored[from];
            }
        }
        for (int g = 0; sample->direction && g < dataset->group_count; g++) {
            sample->direction[j] += dataset->samples[g].direction[j] / dataset->group_count;
        }
    }
}

/* Groups of one size have the very same normal scores. Dealt together these would tie, as no
 * values in the real groups do, so each group's are moved by a hair. */
static void break_ties(const prc_dataset *dataset, const origin *origins, prc_random *random,
                       prc_sample *sample)
{
    double hairs[PRECISIO_MAX_GROUPS];
    for (int j = 0; j < sample->p; j++) {
        for (int g = 0; dataset->ranked[j] && g < dataset->group_count; g++) {
            hairs[g] = 1e-10 * prc_random_uniform(random);
        }
        double *x = prc_sample_column(sample, j);
        for (int i = 0; dataset->ranked[j] && i < sample->rows; i++) {
            x[i] += hairs[origins[i].group];
        }
    }
}

static int in_stored_order(const void *a, const void *b)
{
    const origin *x = a, *y = b;
    return x->group != y->group ? x->group - y->group : x->row - y->row;
}

/* The rows are residuals, and each group keeps its own covariates (Freedman and Lane 1983), so a
 * shuffled group has the degrees of freedom of the real one. */
precisio_status prc_dataset_shuffle(prc_context *context, prc_pool *pool,
                                    const prc_dataset *dataset, prc_random *random,
                                    prc_group *groups)
{
    if (!dataset->samples) {
        return PRC_REFUSE(context, "a covariance matrix has no rows to shuffle");
    }
    precisio_status status;
    prc_pool scratch = {0};
    context = &(prc_context){.error = context->error}; /* progress is the caller's to report */
    int count, explained;
    origin *origins = list_rows(&scratch, dataset, &count);
    double *scale = PRC_NEW(&scratch, double, dataset->p);
    PRC_TRY(PRC_CHECK(context, &scratch));
    for (int i = count - 1; i > 0; i--) {
        const int other = prc_random_index(random, i + 1);
        const origin swapped = origins[i];
        origins[i] = origins[other];
        origins[other] = swapped;
    }
    for (int g = 0; g < dataset->group_count; g++) {
        prc_sample sample = dataset->samples[g];
        if (sample.terms <= sample.centred) { /* no covariate fixes the order, so spare the cache */
            qsort(origins, (size_t)sample.rows, sizeof *origins, in_stored_order);
        }
        collect(&scratch, dataset, origins, &sample);
        PRC_TRY(PRC_CHECK(context, &scratch));
        if (dataset->samples != dataset->raw) {
            break_ties(dataset, origins, random, &sample);
        } else if (sample.direction) {
            PRC_TRY(prc_remove_totals(context, &sample));
        }
        PRC_TRY(prc_take_scores(context, &sample, dataset->ranked));
        PRC_TRY(prc_sample_standardize(context, &sample, dataset->standardized, scale, &explained));
        PRC_TRY(prc_sample_reduce(context, pool, &sample, scale, &groups[g]));
        origins += sample.rows;
    }
done:
    prc_pool_free(&scratch);
    return status;
}

/* The groups' bases side by side, each on its own rows. */
static void stack_bases(prc_pool *pool, const prc_dataset *dataset, prc_sample *all)
{
    for (int g = 0; g < dataset->group_count; g++) {
        all->terms += dataset->samples[g].terms;
    }
    double *basis = prc_pool_take(pool, (size_t)all->terms * (size_t)all->rows, sizeof(double));
    all->basis = basis;
    for (int g = 0; all->basis && g < dataset->group_count; g++) {
        const prc_sample *sample = &dataset->samples[g];
        const size_t rows = (size_t)sample->rows;
        for (int a = 0; a < sample->terms; a++) {
            memcpy(basis + (size_t)a * (size_t)all->rows, sample->basis + a * rows,
                   rows * sizeof(double));
        }
        basis += (size_t)sample->terms * (size_t)all->rows + rows;
    }
}

/* The root mean square of the groups' scales, by their degrees of freedom. */
static void pool_scales(const prc_dataset *dataset, double *scale)
{
    double n = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        n += dataset->groups[g].n;
    }
    for (int j = 0; j < dataset->p; j++) {
        for (int g = 0; g < dataset->group_count; g++) {
            const prc_group *group = &dataset->groups[g];
            scale[j] = hypot(scale[j], group->scale[j] * sqrt(group->n / n));
        }
    }
}

precisio_status prc_dataset_pool(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                                 prc_group *pooled)
{
    if (dataset->group_count == 1) {
        *pooled = dataset->groups[0];
        return PRECISIO_OK;
    }
    precisio_status status;
    prc_pool scratch = {0};
    prc_sample all = {.p = dataset->p};
    const origin *origins = list_rows(&scratch, dataset, &all.rows);
    double *scale = PRC_NEW(&scratch, double, dataset->p);
    collect(&scratch, dataset, origins, &all);
    stack_bases(&scratch, dataset, &all);
    PRC_TRY(PRC_CHECK(context, &scratch));
    pool_scales(dataset, scale);
    status = prc_sample_reduce(context, pool, &all, scale, pooled);
done:
    prc_pool_free(&scratch);
    return status;
}
