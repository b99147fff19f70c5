/* The table as it is prepared when nobody knows its groups. */
#include <limits.h>

#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "base/vector.h"
#include "observe/steps.h"
#include "table/likeness.h"

/* Without their totals a composition's residuals add up to zero, and any one would follow from the
 * others. Noise takes the totals' place, and that of a variable with no reads left. */
static void fill_with_noise(const prc_rows *rows, double *noise, double *residuals)
{
    const size_t count = (size_t)rows->count;
    prc_random random;
    prc_random_seed(&random, 1);
    for (double *x = residuals; x < residuals + count * rows->p; x += count) {
        if (prc_vector()->dot(count, x, x) == 0) {
            prc_random_normals(&random, count, noise);
            prc_vector()->axpy(count, 1, noise, x);
        }
    }
    for (size_t t = 0; t < (size_t)rows->totals.count; t++) {
        const double *direction = rows->totals.directions + t * rows->p;
        const double length = sqrt(prc_vector()->dot((size_t)rows->p, direction, direction));
        prc_random_normals(&random, count, noise);
        for (size_t j = 0; length > 0 && j < (size_t)rows->p; j++) {
            prc_vector()->axpy(count, direction[j] / length, noise, residuals + j * count);
        }
    }
}

/* A thinned Poisson count is one at a lower rate. So rows are exchangeable again once each group
 * keeps only as many of a variable's reads as the group with the fewest has. */
static void thin_counts(const prc_sheet *sheet, const prc_rows *rows, int j, prc_random *random)
{
    const gsl_rng generator = prc_random_gsl(random);
    double *counts = prc_rows_column(rows, j);
    double reads[PRECISIO_MAX_GROUPS] = {0}, seen[PRECISIO_MAX_GROUPS] = {0}, least = INFINITY;
    for (int i = 0; i < rows->count; i++) {
        reads[sheet->member[rows->origin[i]]] += isnan(counts[i]) ? 0 : counts[i];
        seen[sheet->member[rows->origin[i]]] += !isnan(counts[i]);
    }
    for (int g = 0; g < sheet->group_count; g++) {
        reads[g] /= seen[g];
        least = fmin(least, reads[g]);
    }
    for (int i = 0; i < rows->count; i++) {
        const double share = least == 0 ? 0 : least / reads[sheet->member[rows->origin[i]]];
        counts[i] = counts[i] <= INT_MAX ? gsl_ran_binomial(&generator, share, (unsigned)counts[i])
                                         : share * counts[i];
    }
}

/* The groups become sets of rows like a subject's, which keeps the rows in their order. */
precisio_status prc_pooled_prepare(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status;
    prc_pool scratch = {0};
    precisio_value *notes = sheet->context->notes;
    prc_sheet blind = *sheet;
    prc_rows rows;
    prc_group group;
    prc_dataset one = {.p = sheet->p,
                       .names = dataset->names,
                       .group_count = 1,
                       .groups = &group,
                       .rows = &rows,
                       .margins = PRC_NEW(&scratch, prc_margin, sheet->p),
                       .ranked = PRC_NEW(&scratch, bool, sheet->p)};
    prc_arrangement arrangement;
    prc_random random;
    int explained;
    blind.group_count = 1;
    blind.labels = NULL;
    blind.columns = prc_pool_copy(&scratch, sheet->columns, sheet->width, sizeof *sheet->columns);
    blind.member = PRC_NEW(&scratch, int, sheet->rows);
    sheet->context->notes = NULL;
    PRC_TRY(PRC_CHECK(sheet->context, &scratch));
    PRC_TRY(prc_sheet_arrange(sheet, sheet->subject, sheet->time, &arrangement));
    blind.subject = arrangement.set;
    for (int i = 0; i < sheet->rows; i++) {
        blind.member[i] = sheet->member[i] < 0 ? -1 : 0;
    }
    for (prc_sheet_column *c = blind.columns; c < blind.columns + blind.width; c++) {
        c->uses = c->uses & PRC_MODERATES ? 0 : c->uses;
    }
    PRC_TRY(prc_rows_gather(&blind, &scratch, &one));
    prc_random_seed(&random, 2);
    for (int j = 0; dataset->wide && j < sheet->p; j++) {
        if (sheet->variables[j]->kind == PRC_COUNTS) {
            thin_counts(sheet, &rows, j, &random);
        }
    }
    PRC_TRY(prc_margins_transform(&blind, &scratch, &one));
    PRC_TRY(prc_rows_decouple(&blind, &scratch, false, &one));
    PRC_TRY(prc_nominals_place(&blind, &scratch, &one));
    PRC_TRY(prc_rows_reduce(sheet->context, &scratch, &rows, true, &group, &explained));
    double *noise = PRC_NEW(&scratch, double, rows.count + PRC_LANES);
    PRC_TRY(PRC_CHECK(sheet->context, &scratch));
    fill_with_noise(&rows, noise, group.latent.residuals);
    dataset->pooled =
        prc_pool_copy(pool, group.latent.residuals, (size_t)rows.count * rows.p, sizeof(double));
    status = PRC_CHECK(sheet->context, pool);
done:
    sheet->context->notes = notes;
    prc_pool_free(&scratch);
    return status;
}
