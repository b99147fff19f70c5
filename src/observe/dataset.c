/* The steps from a table to a dataset, in order. */
#include "observe/dataset.h"

#include "base/matrix.h"
#include "base/phrase.h"
#include "observe/sample.h"
#include "table/square.h"

static precisio_status gather(const prc_sheet *sheet, prc_pool *pool, bool relative,
                              prc_sample *samples)
{
    int *rows = PRC_NEW(sheet->pool, int, sheet->rows);
    size_t missing = 0, cells = 0;
    for (int g = 0; g < sheet->group_count; g++) {
        prc_sample *sample = &samples[g];
        sample->p = sheet->p;
        sample->rows = rows ? prc_sheet_group_rows(sheet, g, rows) : 0;
        sample->cells = prc_pool_take(pool, (size_t)sample->rows * sheet->p, sizeof(double));
        sample->direction = relative ? PRC_NEW(pool, double, sheet->p) : NULL;
        if (!rows || pool->failed) {
            return PRC_NO_MEMORY(sheet->context);
        }
        for (int j = 0; j < sheet->p; j++) {
            double *x = prc_sample_column(sample, j);
            for (int k = 0; k < sample->rows; k++) {
                x[k] = sheet->variables[j]->numbers[rows[k]];
                missing += isnan(x[k]) != 0;
            }
            cells += (size_t)sample->rows;
            if (relative) {
                sample->direction[j] = 1;
            }
        }
    }
    if (missing > 0) {
        prc_note(sheet->context,
                 "Kept the rows with missing cells, and drew the %zu cell%s (%.2g%%) "
                 "inside the sampler.",
                 missing, prc_plural(missing), 100.0 * missing / cells);
    }
    return PRECISIO_OK;
}

static precisio_status note_scores(const prc_sheet *sheet, const bool *ranked)
{
    const char **names = PRC_NEW(sheet->pool, const char *, sheet->p);
    size_t count = 0, listed = 0;
    for (int j = 0; j < sheet->p; j++) {
        count += ranked[j];
    }
    /* A long list is given by its exceptions, if that is shorter. */
    const bool inverted = count > PRC_NAMES_IN_MESSAGE && 2 * count > (size_t)sheet->p;
    for (int j = 0; names && j < sheet->p; j++) {
        if (ranked[j] != inverted) {
            names[listed++] = sheet->variables[j]->name;
        }
    }
    if (count > 0) {
        prc_note(sheet->context,
                 "Transformed %zu variable%s with skew or outliers to normal scores: %s%s.", count,
                 prc_plural(count),
                 !inverted ? ""
                 : listed  ? "all but "
                           : "all of them",
                 prc_phrase_names(sheet->pool, names, listed, PRC_NAMES_IN_NOTE));
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}

static precisio_status keep_raw(prc_context *context, prc_pool *pool, prc_dataset *dataset)
{
    enum { MOST_ROWS = 4000 };
    int rows = 0;
    bool covariates = false;
    for (int g = 0; g < dataset->group_count; g++) {
        rows += dataset->samples[g].rows;
        covariates |= dataset->samples[g].terms > dataset->samples[g].centred;
    }
    if (dataset->group_count > 1 && rows <= MOST_ROWS && !covariates) {
        dataset->raw = prc_samples_copy(pool, dataset->samples, dataset->group_count);
    }
    return PRC_CHECK(context, pool);
}

static precisio_status transform(const prc_sheet *sheet, prc_pool *pool, bool relative,
                                 prc_dataset *dataset, bool *ranked)
{
    precisio_status status = PRECISIO_OK;
    prc_sample *samples = dataset->samples;
    const int choice = sheet->options->transform;
    if (choice == PRC_TRANSFORM_LOG) {
        prc_note(sheet->context, "Transformed every variable to its logarithm.");
    }
    if (choice == PRC_TRANSFORM_LOG || relative) {
        PRC_TRY(prc_take_logs(sheet, pool, samples));
    }
    PRC_TRY(keep_raw(sheet->context, pool, dataset));
    for (int g = 0; relative && g < sheet->group_count; g++) {
        PRC_TRY(prc_remove_totals(sheet->context, &samples[g]));
    }
    if (choice == PRC_TRANSFORM_AUTO) {
        PRC_TRY(prc_find_non_normal(sheet->context, samples, sheet->group_count, ranked));
        PRC_TRY(note_scores(sheet, ranked));
    } else if (choice == PRC_TRANSFORM_RANK) {
        for (int j = 0; j < sheet->p; j++) {
            ranked[j] = true;
        }
        prc_note(sheet->context, "Transformed every variable to normal scores.");
    }
    for (int g = 0; g < sheet->group_count; g++) {
        PRC_TRY(prc_take_scores(sheet->context, &samples[g], ranked));
    }
done:
    return status;
}

static precisio_status reduce(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status;
    double *scale = PRC_NEW(sheet->pool, double, sheet->p);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int g = 0; g < sheet->group_count; g++) {
        prc_sample *sample = &dataset->samples[g];
        int explained;
        PRC_TRY(prc_sample_standardize(sheet->context, sample, dataset->standardized, scale,
                                       &explained));
        if (explained >= 0) {
            const char *name = prc_phrase_quote(sheet->pool, dataset->names[explained]);
            return PRC_REFUSE(
                sheet->context,
                "nothing is left of column %s%s after %s: leave it out with --drop %s", name,
                prc_sheet_in_group(sheet, g), sheet->options->adjust ? "--adjust" : "the transform",
                name);
        }
        PRC_TRY(prc_sample_reduce(sheet->context, pool, sample, scale, &dataset->groups[g]));
    }
done:
    return status;
}

static precisio_status prepare_rows(prc_sheet *sheet, const precisio_value *input, prc_pool *pool,
                                    prc_dataset *dataset)
{
    precisio_status status;
    PRC_TRY(prc_sheet_prepare(sheet, input));
    PRC_TRY(prc_check_memory(sheet->context,
                             (sheet->group_count + 2.0) * prc_square(sheet->p) * sizeof(double),
                             "use fewer variables or groups"));
    bool relative = true;
    for (int j = 0; j < sheet->p; j++) {
        relative &= sheet->variables[j]->composition == 1;
    }
    bool *ranked = PRC_NEW(pool, bool, sheet->p);
    dataset->p = sheet->p;
    dataset->group_count = sheet->group_count;
    dataset->ranked = ranked;
    dataset->names = PRC_NEW(pool, const char *, sheet->p);
    dataset->groups = PRC_NEW(pool, prc_group, sheet->group_count);
    dataset->samples = PRC_NEW(pool, prc_sample, sheet->group_count);
    if (sheet->labels) {
        dataset->labels = prc_pool_copy(pool, sheet->labels, sheet->group_count, sizeof(char *));
    }
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    for (int j = 0; j < sheet->p; j++) {
        dataset->names[j] = sheet->variables[j]->name;
    }
    PRC_TRY(gather(sheet, pool, relative, dataset->samples));
    PRC_TRY(prc_covariates_make(sheet, pool, dataset->samples));
    PRC_TRY(transform(sheet, pool, relative, dataset, ranked));
    status = reduce(sheet, pool, dataset);
done:
    return status;
}

static precisio_status prepare_covariance(prc_sheet *sheet, const precisio_value *input,
                                          prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status;
    prc_covariance matrix;
    PRC_TRY(prc_sheet_open(sheet, input));
    PRC_TRY(prc_sheet_read_uses(sheet));
    PRC_TRY(prc_covariance_read(sheet, &matrix));
    const int p = dataset->p = matrix.p, rows = (int)sheet->options->n;
    const prc_group group = {.p = p,
                             .rows = rows,
                             .n = rows - !sheet->options->no_center,
                             .scatter = PRC_NEW(pool, double, prc_square(p)),
                             .scale = PRC_NEW(pool, double, p)};
    dataset->names = prc_pool_copy(pool, matrix.names, p, sizeof *matrix.names);
    dataset->groups = prc_pool_copy(pool, &group, 1, sizeof group);
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    for (int j = 0; j < p; j++) {
        group.scale[j] = dataset->standardized ? matrix.scale[j] : 1;
        matrix.scale[j] *= sqrt(group.n) / group.scale[j];
    }
    prc_matrix_rescale(p, matrix.correlation, matrix.scale, 1, group.scatter);
done:
    return status;
}

static void copy_texts(prc_pool *pool, const char **texts, int count)
{
    for (int k = 0; texts && k < count; k++) {
        texts[k] = prc_phrase(pool, "%s", texts[k]);
    }
}

precisio_status prc_dataset_prepare(prc_context *context, prc_pool *pool,
                                    const precisio_value *input, const prc_table_options *options,
                                    prc_dataset *dataset)
{
    precisio_status status;
    prc_pool scratch = {0};
    prc_sheet sheet = {.context = context, .pool = &scratch, .options = options};
    *dataset = (prc_dataset){.group_count = 1, .standardized = !options->no_standardize};
    prc_stage(context, "preparing the table");
    PRC_TRY(options->covariance ? prepare_covariance(&sheet, input, pool, dataset)
                                : prepare_rows(&sheet, input, pool, dataset));
    copy_texts(pool, dataset->names, dataset->p);
    copy_texts(pool, dataset->labels, dataset->group_count);
done:
    /* A step that lacked memory may have gone on with an empty name, and refused that. */
    if (scratch.failed || pool->failed) {
        status = PRC_NO_MEMORY(context);
    }
    prc_pool_free(&scratch);
    return status;
}
