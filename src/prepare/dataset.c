#include "prepare/dataset.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/matrix.h"

/* Centres and scales the group's cells, and forms their scatter matrix. */
static precisio_status finish(prc_context *context, prc_pool *pool, bool center, bool standardize,
                              prc_group *group)
{
    const size_t p = (size_t)group->p;
    group->n = group->rows - center;
    group->scatter = PRC_NEW(pool, double, p * p);
    group->scale = PRC_NEW(pool, double, p);
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    for (size_t j = 0; j < p; j++) {
        double *x = group->cells + j, mean = 0, squares = 0;
        for (int i = 0; center && i < group->rows; i++) {
            mean += x[i * p] / group->rows;
        }
        for (int i = 0; i < group->rows; i++) {
            x[i * p] -= mean;
            squares += x[i * p] * x[i * p];
        }
        if (!(squares > 0)) {
            return PRC_REFUSE(context, "variable %zu is constant or has missing cells", j + 1);
        }
        group->scale[j] = standardize ? sqrt(squares / group->n) : 1;
        for (int i = 0; i < group->rows; i++) {
            x[i * p] /= group->scale[j];
        }
    }
    prc_matrix_scatter(group->rows, group->p, group->cells, group->scatter);
    return PRECISIO_OK;
}

static const char *spell(prc_pool *pool, const char *prefix, double number)
{
    char text[64];
    snprintf(text, sizeof text, "%s%.15g", prefix, number);
    return prc_pool_copy(pool, text, strlen(text) + 1, 1);
}

precisio_status prc_dataset_prepare(prc_context *context, prc_pool *pool,
                                    const precisio_value *input, const prc_settings *settings,
                                    prc_dataset *dataset)
{
    const bool table = input && input->kind == PRECISIO_TABLE && input->count > 0;
    if (!table && !(input && input->numbers && input->rank == 2)) {
        return PRC_REFUSE(context, "the input must be a table or a matrix");
    }
    const size_t rows = table ? input->items[0]->count : input->shape[0];
    const size_t columns = table ? input->count : input->shape[1], step = table ? 1 : columns;
    const double **numbers = PRC_NEW(pool, const double *, columns);
    int *member = PRC_NEW(pool, int, rows);
    *dataset = (prc_dataset){.names = PRC_NEW(pool, const char *, columns),
                             .groups = PRC_NEW(pool, prc_group, PRECISIO_MAX_GROUPS)};
    const char **labels = PRC_NEW(pool, const char *, PRECISIO_MAX_GROUPS);
    const precisio_value *by = NULL;
    for (size_t j = 0; j < columns && !pool->failed; j++) {
        const char *name = table           ? input->items[j]->name
                           : input->labels ? input->labels->texts[j]
                                           : spell(pool, "V", (double)j + 1);
        if (table && settings->group && strcmp(name, settings->group) == 0) {
            by = input->items[j];
        } else if (!table || input->items[j]->numbers) {
            numbers[dataset->p] = table ? input->items[j]->numbers : input->numbers + j;
            dataset->names[dataset->p++] = name;
        }
    }
    if (settings->group && !by) {
        return PRC_REFUSE(context, "no column is named '%s'", settings->group);
    }
    for (size_t i = 0; i < rows && !pool->failed; i++) {
        const char *label = !by ? "" : by->texts ? by->texts[i] : spell(pool, "", by->numbers[i]);
        int g = 0;
        while (label && g < dataset->group_count && strcmp(labels[g], label) != 0) {
            g++;
        }
        if (!label || g == PRECISIO_MAX_GROUPS) {
            return PRC_REFUSE(context, "row %zu has no group, or there are too many", i + 1);
        }
        dataset->group_count += g == dataset->group_count;
        labels[g] = label;
        member[i] = g;
        dataset->groups[g].rows++;
    }
    dataset->labels = by ? labels : NULL;
    precisio_status status = PRC_CHECK(context, pool);
    for (int g = 0; g < dataset->group_count && status == PRECISIO_OK; g++) {
        prc_group *group = &dataset->groups[g];
        group->p = dataset->p;
        double *cell = group->cells = PRC_NEW(pool, double, (size_t)group->rows * group->p);
        for (size_t i = 0; cell && i < rows; i++) {
            for (int j = 0; member[i] == g && j < group->p; j++) {
                *cell++ = numbers[j][i * step];
            }
        }
        status = finish(context, pool, !settings->no_center, !settings->no_standardize, group);
    }
    return status;
}

precisio_status prc_dataset_pool(prc_context *context, prc_pool *pool, const prc_dataset *dataset,
                                 prc_group *pooled)
{
    *pooled = (prc_group){.p = dataset->p};
    for (int g = 0; g < dataset->group_count; g++) {
        pooled->rows += dataset->groups[g].rows;
    }
    double *cell = pooled->cells = PRC_NEW(pool, double, (size_t)pooled->rows * pooled->p);
    for (int g = 0; cell && g < dataset->group_count; g++) {
        const size_t count = (size_t)dataset->groups[g].rows * dataset->p;
        memcpy(cell, dataset->groups[g].cells, count * sizeof(double));
        cell += count;
    }
    const precisio_status status = finish(context, pool, true, true, pooled);
    pooled->n = pooled->rows - dataset->group_count;
    return status;
}

precisio_status prc_dataset_shuffle(prc_context *context, prc_pool *pool,
                                    const prc_dataset *dataset, prc_random *random,
                                    prc_group *groups)
{
    prc_group all;
    const size_t p = (size_t)dataset->p;
    precisio_status status = prc_dataset_pool(context, pool, dataset, &all);
    int *order = PRC_NEW(pool, int, all.rows);
    if (status != PRECISIO_OK || !order) {
        return status != PRECISIO_OK ? status : PRC_NO_MEMORY(context);
    }
    for (int i = 0; i < all.rows; i++) {
        order[i] = i;
    }
    prc_random_shuffle(random, all.rows, order);
    for (int g = 0; g < dataset->group_count && status == PRECISIO_OK; g++) {
        groups[g] = (prc_group){.p = dataset->p, .rows = dataset->groups[g].rows};
        groups[g].cells = PRC_NEW(pool, double, groups[g].rows * p);
        for (int i = 0; groups[g].cells && i < groups[g].rows; i++) {
            memcpy(groups[g].cells + i * p, all.cells + *order++ * p, p * sizeof(double));
        }
        status = finish(context, pool, true, true, &groups[g]);
    }
    return status;
}

void prc_group_bind(prc_group *group, prc_arena *arena)
{
    group->scatter = PRC_TAKE(arena, double, prc_square(group->p));
    group->scale = PRC_TAKE(arena, double, group->p);
}

void prc_group_copy(const prc_group *from, prc_group *to)
{
    memcpy(to->scatter, from->scatter, prc_square(from->p) * sizeof(double));
    memcpy(to->scale, from->scale, (size_t)from->p * sizeof(double));
}

bool prc_group_has_latent(const prc_group *group)
{
    (void)group;
    return false;
}

void prc_group_draw_latent(prc_group *group, const double *precision, int64_t sweep,
                           prc_random *random)
{
    (void)group, (void)precision, (void)sweep, (void)random;
}
