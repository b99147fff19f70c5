/* What a fitted table says of its variables' scales and its covariates. */
#include "base/phrase.h"
#include "observe/covariates.h"
#include "predict/model.h"

/* Enough to place the 95th percentile of the rows' distances within a fifth of its tail. */
enum { MOST_SAMPLED = 1000 };

static bool is_scored(const prc_dataset *dataset, int j)
{
    return dataset->margins[j] != PRC_MARGIN_CONTINUOUS || dataset->ranked[j];
}

static void label_knots(const prc_sheet *sheet, int j, prc_pool *pool, prc_kept_model *model)
{
    const prc_sheet_column *column = sheet->variables[j];
    const prc_scale *scale = &model->groups->scales[j];
    for (int k = 0; scale->discrete && k < scale->count; k++) {
        int row = 0;
        while (sheet->member[row] < 0 || column->numbers[row] != scale->knots[k].value) {
            row++;
        }
        const char *meaning = column->meanings ? column->meanings[row] : NULL;
        const char *word = meaning && *meaning ? prc_phrase(pool, "%s", meaning) : NULL;
        for (prc_population *g = model->groups; g < model->groups + model->group_count; g++) {
            if (g->scales[j].discrete) {
                g->scales[j].knots[k].label = word;
            }
        }
    }
}

/* The parts of a composition get logarithms alone, so that a row's total moves them all alike. */
static precisio_status measure_variable(const prc_sheet *sheet, const prc_dataset *dataset, int j,
                                        prc_pool *pool, prc_kept_model *model)
{
    const prc_sheet_column *column = sheet->variables[j];
    const bool logs = prc_takes_logs(column);
    const bool scored = column->composition == 0 && is_scored(dataset, j);
    prc_scale scales[PRECISIO_MAX_GROUPS] = {
        {.log_floor = logs && !scored ? prc_log_floor(sheet, column) : 0, .reliability = 1}};
    const precisio_status status =
        scored ? prc_scales_measure(sheet, column, dataset, j, pool, scales) : PRECISIO_OK;
    bool positive = true;
    for (int i = 0; i < sheet->rows; i++) {
        positive &= sheet->member[i] < 0 || !(column->numbers[i] <= 0);
    }
    model->composition[j] = column->composition;
    for (int g = 0; g < model->group_count; g++) {
        model->groups[g].scales[j] = scales[scored ? g : 0];
        model->groups[g].scales[j].positive = positive;
    }
    return status;
}

static void add_term(prc_kept_model *model, prc_pool *pool, prc_term term, const prc_scale *scales)
{
    for (int g = 0; g < model->group_count; g++) {
        term.scale = scales ? scales[g] : (prc_scale){term.scale.log_floor, .reliability = 1};
        term.slopes = PRC_NEW(pool, double, model->p);
        model->groups[g].terms[model->term_count] = term;
    }
    model->term_count++;
}

static precisio_status measure_covariate(const prc_sheet *sheet, const prc_dataset *dataset,
                                         const prc_sheet_column *column, prc_pool *pool,
                                         prc_kept_model *model)
{
    precisio_status status;
    const char *name = prc_phrase(pool, "%s", column->name);
    prc_scale scales[PRECISIO_MAX_GROUPS];
    prc_levels levels = {0};
    int forms = 0;
    PRC_TRY(prc_sheet_is_numeric_covariate(sheet, column)
                ? prc_covariate_count_forms(sheet, column, &forms)
                : prc_sheet_levels(sheet, column, &levels));
    for (int k = 0; k < levels.count; k++) {
        add_term(model, pool, (prc_term){name, .level = prc_phrase(pool, "%s", levels.labels[k])},
                 NULL);
    }
    for (int form = 0; form < forms; form++) {
        if (form == PRC_AS_SCORES) {
            PRC_TRY(prc_scales_measure(sheet, column, dataset, -1, pool, scales));
        }
        const double floor = form == PRC_AS_LOGARITHMS ? prc_log_floor(sheet, column) : 0;
        add_term(model, pool, (prc_term){name, .scale.log_floor = floor},
                 form == PRC_AS_SCORES ? scales : NULL);
    }
done:
    return status;
}

precisio_status prc_model_measure(const prc_sheet *sheet, const prc_dataset *dataset,
                                  prc_pool *pool, prc_kept_model *model)
{
    precisio_status status = PRECISIO_OK;
    const int p = dataset->p, groups = dataset->group_count;
    bool adjusted = false;
    for (int j = 0; j < sheet->width; j++) {
        adjusted |= (sheet->columns[j].uses & PRC_ADJUSTS) != 0;
    }
    *model = (prc_kept_model){.p = p,
                              .group_count = groups,
                              .names = dataset->names,
                              .labels = dataset->labels,
                              .composition = PRC_NEW(pool, int, p),
                              .compositions = sheet->compositions,
                              .groups = PRC_NEW(pool, prc_population, groups)};
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    for (int g = 0; g < groups; g++) {
        const int rows = dataset->rows[g].count,
                  sampled = rows < MOST_SAMPLED ? rows : MOST_SAMPLED;
        model->groups[g] =
            (prc_population){.rows = rows,
                             .sampled = sampled,
                             .sample = PRC_NEW(pool, double, (size_t)sampled *p),
                             .scales = PRC_NEW(pool, prc_scale, p),
                             .means = PRC_NEW(pool, double, p),
                             .spreads = PRC_NEW(pool, double, p),
                             .terms = PRC_NEW(pool, prc_term, adjusted ? PRC_MOST_TERMS : 1)};
    }
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    for (int j = 0; j < p; j++) {
        PRC_TRY(measure_variable(sheet, dataset, j, pool, model));
        label_knots(sheet, j, pool, model);
        PRC_TRY(prc_progress(sheet->context, 0));
    }
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if (c->uses & PRC_ADJUSTS) {
            PRC_TRY(measure_covariate(sheet, dataset, c, pool, model));
        }
    }
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    for (int g = 0; g < groups; g++) {
        PRC_TRY(prc_means_measure(sheet, dataset, g, model));
    }
done:
    return status;
}
