/* The steps from a table to a dataset, in order. */
/* The steps from a table or matrix to a dataset, in order. */
#include "base/matrix.h"
#include "base/phrase.h"
#include "observe/steps.h"
#include "table/checks.h"
#include "table/doubts.h"
#include "table/square.h"

/* Past this many variables the exact sampler takes more than a few seconds. But a sweep over the
 * candidates costs this many multiply-adds for each cell, and one over all pairs p for each pair.
 */
static const double MOST_EXACT = 400, WIDE_WORK = 250;

/* About how much of a long table's preparing is done after each of these steps. */
static const double CHECKED = 0.25, TRANSFORMED = 0.45, REDUCED = 0.6;

bool prc_is_wide(double p, double rows, int groups)
{
    return p > PRECISIO_MAX_VARIABLES || (p > MOST_EXACT && WIDE_WORK * rows < p * p * groups);
}

/* Counts must be drawn in every sweep, so rows of them make the exact fit no cheaper by comparison.
 */
static double uncounted_rows(const prc_sheet *sheet)
{
    double others = 0;
    for (int j = 0; j < sheet->p; j++) {
        others += sheet->variables[j]->kind != PRC_COUNTS;
    }
    return sheet->rows * others / sheet->p;
}

/* Neither a wide table's sampler nor a panel's allows for those. */
static bool has_categories(const prc_sheet *sheet)
{
    bool found = false;
    for (int j = 0; j < sheet->p; j++) {
        found |= sheet->variables[j]->kind == PRC_NOMINAL;
    }
    return found;
}

static precisio_status admit(const prc_observing *observing, prc_extent extent)
{
    return observing->admit ? observing->admit(observing->user, &extent) : PRECISIO_OK;
}

static prc_extent extent_of(const prc_sheet *sheet, bool wide)
{
    prc_extent extent = {.p = sheet->p, .groups = sheet->group_count, .wide = wide};
    for (int j = 0; j < sheet->p; j++) {
        const prc_sheet_column *column = sheet->variables[j];
        extent.counted |= column->kind == PRC_COUNTS;
        for (int i = 0; i < sheet->rows; i++) {
            const bool latent = column->kind == PRC_ORDINAL || column->kind == PRC_COUNTS ||
                                isnan(column->numbers[i]) || prc_sheet_is_below(column, i);
            extent.cells += sheet->member[i] >= 0;
            extent.latent_cells += sheet->member[i] >= 0 && latent;
        }
    }
    if (!wide && (sheet->series || sheet->level == PRC_LEVEL_BETWEEN)) {
        extent.latent_cells += 2 * extent.cells; /* as much as a panel and its work take */
    }
    return extent;
}

static precisio_status reduce(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset)
{
    precisio_status status = PRECISIO_OK;
    for (int g = 0; g < sheet->group_count; g++) {
        int explained;
        PRC_TRY(prc_rows_reduce(sheet->context, pool, &dataset->rows[g],
                                !sheet->options->no_standardize, &dataset->groups[g], &explained));
        if (explained >= 0) {
            const char *name = dataset->names[explained];
            const char *message = prc_phrase(
                sheet->pool, "nothing is left of column %s%s after %s: leave it out with --drop %s",
                prc_phrase_quote(sheet->pool, name), prc_sheet_in_group(sheet, g),
                dataset->rows[g].predictors.terms > 0 && !dataset->series ? "--adjust"
                : dataset->series                                         ? "the row before"
                                                                          : "the transform",
                prc_argument(sheet->pool, &name, 1));
            return prc_sheet_doubt(sheet, (prc_doubt){message, name, {{"drop", name}}});
        }
    }
done:
    return status;
}

static precisio_status prepare_rows(prc_sheet *sheet, prc_pool *pool, const precisio_value *input,
                                    const prc_observing *observing, prc_dataset *dataset)
{
    precisio_status status;
    PRC_TRY(prc_sheet_prepare(sheet, input));
    if (observing->compared && !sheet->options->no_checks) {
        PRC_TRY(prc_check_not_cut(sheet));
    }
    if (observing->thinning.dropped > 0) {
        PRC_TRY(prc_sheet_thin(sheet, observing->thinning.dropped, observing->thinning.seed));
    }
    const int p = dataset->p = sheet->p, groups = dataset->group_count = sheet->group_count;
    dataset->wide = !observing->exact && !sheet->weights && !has_categories(sheet) &&
                    prc_is_wide(p, uncounted_rows(sheet), groups);
    PRC_TRY(prc_moderator_check(sheet, dataset->wide));
    PRC_TRY(admit(observing, extent_of(sheet, dataset->wide)));
    dataset->names = PRC_NEW(pool, const char *, p);
    dataset->margins = PRC_NEW(pool, prc_margin, p);
    dataset->ranked = PRC_NEW(pool, bool, p);
    dataset->groups = PRC_NEW(pool, prc_group, groups);
    dataset->rows = PRC_NEW(pool, prc_rows, groups);
    if (sheet->labels) {
        dataset->labels = prc_pool_copy(pool, sheet->labels, groups, sizeof(char *));
    }
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    for (int j = 0; j < p; j++) {
        dataset->names[j] = sheet->variables[j]->name;
    }
    dataset->known.layers = prc_sheet_layering(sheet, pool);
    PRC_TRY(
        prc_known_read(sheet->context, pool, observing->maps, p, dataset->names, &dataset->known));
    PRC_TRY(prc_progress(sheet->context, CHECKED));
    PRC_TRY(prc_rows_gather(sheet, pool, dataset));
    PRC_TRY(prc_margins_transform(sheet, pool, dataset));
    PRC_TRY(prc_progress(sheet->context, TRANSFORMED));
    const bool held = dataset->wide || (observing->held && observing->hidden != 0);
    PRC_TRY(prc_rows_decouple(sheet, pool, !held && !has_categories(sheet), dataset));
    PRC_TRY(prc_nominals_place(sheet, pool, dataset));
    PRC_TRY(reduce(sheet, pool, dataset));
    PRC_TRY(prc_groups_weigh(sheet, pool, dataset));
    if (observing->only_reads) {
        return status;
    }
    if (observing->tested) {
        PRC_TRY(prc_moderator_take(sheet, pool, dataset));
        PRC_TRY(prc_pooled_prepare(sheet, pool, dataset));
    }
    PRC_TRY(prc_progress(sheet->context, REDUCED));
    PRC_TRY(prc_groups_start(sheet, pool, observing, dataset));
    if (observing->inspect) {
        status = observing->inspect(observing->user, sheet, dataset);
    }
done:
    return status;
}

static precisio_status prepare_covariance(prc_sheet *sheet, prc_pool *pool,
                                          const precisio_value *input,
                                          const prc_observing *observing, prc_dataset *dataset)
{
    precisio_status status;
    prc_covariance matrix;
    PRC_TRY(prc_sheet_open(sheet, input));
    PRC_TRY(prc_sheet_read_uses(sheet));
    PRC_TRY(prc_covariance_read(sheet, &matrix));
    PRC_TRY(admit(observing, (prc_extent){.p = matrix.p, .groups = 1}));
    const int p = dataset->p = matrix.p, rows = (int)sheet->options->n;
    const prc_group group = {.p = p,
                             .rows = rows,
                             .freedom = rows - !sheet->options->no_center,
                             .n = rows - !sheet->options->no_center,
                             .scatter = PRC_NEW(pool, double, prc_square(p)),
                             .scale = PRC_NEW(pool, double, p)};
    dataset->names = prc_pool_copy(pool, matrix.names, p, sizeof *matrix.names);
    dataset->table_rows = dataset->table_sizes[0] = rows;
    dataset->groups = prc_pool_copy(pool, &group, 1, sizeof group);
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    for (int j = 0; j < p; j++) {
        group.scale[j] = sheet->options->no_standardize ? 1 : matrix.scale[j];
        matrix.scale[j] *= sqrt(group.n) / group.scale[j];
    }
    prc_matrix_rescale(p, matrix.correlation, matrix.scale, 1, group.scatter);
    PRC_TRY(
        prc_known_read(sheet->context, pool, observing->maps, p, dataset->names, &dataset->known));
    status = prc_hidden_allow(sheet->context, observing->hidden, 0, 1, dataset->groups);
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
                                    const prc_observing *observing, prc_dataset *dataset)
{
    precisio_status status;
    prc_pool scratch = {0};
    prc_sheet sheet = {
        .context = context, .pool = &scratch, .options = options, .doubts = observing->doubts};
    *dataset = (prc_dataset){.group_count = 1};
    prc_stage(context, "preparing the table");
    PRC_TRY(options->covariance ? prepare_covariance(&sheet, pool, input, observing, dataset)
                                : prepare_rows(&sheet, pool, input, observing, dataset));
    copy_texts(pool, dataset->names, dataset->p);
    copy_texts(pool, dataset->labels, dataset->group_count);
done:
    if (status == PRECISIO_OK || status == PRECISIO_BAD_INPUT) {
        prc_describe(&sheet, dataset, observing);
    }
    dataset->p = status == PRECISIO_OK ? dataset->p : 0;
    /* A step that lacked memory may have gone on with an empty name, and refused that. */
    if (scratch.failed || pool->failed) {
        status = PRC_NO_MEMORY(context);
    }
    prc_pool_free(&scratch);
    return status;
}
