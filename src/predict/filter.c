#include "predict/filter.h"

#include <gsl/gsl_cdf.h>

#include "base/phrase.h"
#include "base/value.h"
#include "predict/kalman.h"
#include "table/clock.h"

/* Over a longer gap the departures are forgotten. A mean is taken over so many quantiles. */
enum { LONGEST_GAP = 20, QUANTILES = 64 };
static const double Z = 1.959963984540054;

typedef struct run {
    prc_sheet *sheet;
    const prc_kept_model *model;
    const prc_new_rows *rows;
    const prc_verdicts *verdicts;
    const prc_sheet_column *subjects;
    prc_clock clock;
    prc_kalman filter;
    double *offsets, quantiles[QUANTILES];
    precisio_value *expected, *forecasts;
} run;

static const prc_sheet_column *find_column(const prc_sheet *sheet, const char *name)
{
    const int found = name ? prc_lookup_find(&sheet->names, name) : -1;
    return found < 0 ? NULL : &sheet->columns[found];
}

static precisio_status read_groups(prc_sheet *sheet, const prc_kept_model *model, const char *name)
{
    const prc_sheet_column *column = find_column(sheet, name);
    const prc_lookup labels = prc_lookup_make(sheet->pool, model->labels, model->group_count);
    for (int i = 0; i < sheet->rows && !sheet->pool->failed; i++) {
        const char *label = column ? prc_sheet_label(sheet, column, i) : NULL;
        const int group = label ? prc_lookup_find(&labels, label) : -1;
        if (sheet->member[i] >= 0 && group < 0) {
            return PRC_REFUSE(sheet->context,
                              "%s is in none of the model's groups: a forecast needs one of %s in "
                              "column %s",
                              prc_sheet_place(sheet, i),
                              prc_phrase_names(sheet->pool, model->labels,
                                               (size_t)model->group_count, PRC_NAMES_IN_MESSAGE),
                              prc_phrase_quote(sheet->pool, name ? name : ""));
        }
        sheet->member[i] = sheet->member[i] < 0 ? -1 : group;
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}

/* A table without the column of subjects is of one. */
static precisio_status read_design(run *r, const char *group_column)
{
    precisio_status status = PRECISIO_OK;
    prc_sheet *sheet = r->sheet;
    const prc_kept_model *model = r->model;
    prc_levels levels = {0};
    r->subjects = find_column(sheet, model->subject);
    sheet->clock = find_column(sheet, model->clock);
    sheet->days = find_column(sheet, model->days);
    if ((model->clock && !sheet->clock) || (model->days && !sheet->days)) {
        return PRC_REFUSE(sheet->context, "the table has no column %s, which orders the series",
                          prc_phrase_quote(sheet->pool, sheet->clock ? model->days : model->clock));
    }
    if (model->subject && !r->subjects) {
        prc_note(sheet->context, "Took all rows to be one subject's, since there is no column %s.",
                 prc_phrase_quote(sheet->pool, model->subject));
    }
    PRC_TRY(r->subjects ? prc_sheet_levels(sheet, r->subjects, &levels) : PRECISIO_OK);
    for (int i = 0; r->subjects && i < sheet->rows; i++) { /* a row with no label stands alone */
        levels.of_row[i] = levels.of_row[i] < 0 ? levels.count++ : levels.of_row[i];
    }
    sheet->subject = levels.of_row;
    sheet->subject_count = levels.count;
    PRC_TRY(model->labels ? read_groups(sheet, model, group_column) : PRECISIO_OK);
    status = prc_clock_set(sheet, &r->clock);
done:
    return status;
}

/* What the means, a row's covariates and the cycles at a time add to each score. */
static void find_offsets(const run *r, int row, double time)
{
    const prc_population *group = r->filter.group;
    const prc_dynamics *dynamics = &group->dynamics;
    const size_t p = (size_t)r->model->p;
    prc_model_find_means(r->model, group, r->rows, row, r->offsets);
    for (int c = 0; c < dynamics->cycles; c++) {
        const double angle = 2 * M_PI * time / dynamics->periods[c], *waves = dynamics->waves[c];
        for (size_t j = 0; j < p; j++) {
            r->offsets[j] += waves[2 * j] * cos(angle) + waves[2 * j + 1] * sin(angle);
        }
    }
}

static prc_forecast forecast(const run *r, int j)
{
    prc_forecast f = {&r->filter.group->scales[j], .weight = 1};
    f.spread = prc_kalman_forecast(&r->filter, j, &f.mean);
    f.mean += r->offsets[j];
    return f;
}

static double expect(const run *r, const prc_forecast *f)
{
    double sum = 0;
    for (int k = 0; k < QUANTILES; k++) {
        sum += prc_forecasts_quantile(1, f, r->quantiles[k]);
    }
    return sum / QUANTILES;
}

static void judge_row(const run *r, int row)
{
    const prc_verdicts *out = r->verdicts;
    const int p = r->model->p;
    double log_density = 0, distance = 0, shown = 0;
    find_offsets(r, row, r->clock.times[row]);
    for (int j = 0; j < p; j++) {
        const prc_forecast f = forecast(r, j);
        r->expected->items[j]->numbers[row] = expect(r, &f);
    }
    for (int j = 0; j < p; j++) {
        const double value = r->rows->values[j][row];
        if (!isnan(value)) {
            log_density += prc_kalman_observe(&r->filter, j, r->offsets[j], value, &distance);
            shown++;
        }
    }
    out->log_density[row] = shown > 0 ? log_density : NAN;
    out->p_value[row] = shown == 0           ? NAN
                        : isfinite(distance) ? gsl_cdf_fdist_Q(distance / shown, shown,
                                                               r->filter.group->distance_degrees)
                                             : 0;
    for (size_t j = 0, cell = out->first_missing[row]; j < (size_t)p; j++) {
        if (isnan(r->rows->values[j][row])) {
            const prc_forecast f = forecast(r, (int)j);
            out->median[cell] = prc_forecasts_quantile(1, &f, 0);
            out->lower[cell] = prc_forecasts_quantile(1, &f, -Z);
            out->upper[cell++] = prc_forecasts_quantile(1, &f, Z);
        }
    }
}

/* One step after a subject's last row, with that row's covariates. */
static void add_next(const run *r, int last)
{
    const prc_kept_model *model = r->model;
    prc_kalman_step(&r->filter);
    find_offsets(r, last, r->clock.times[last] + model->step);
    for (int j = 0; j < model->p; j++) {
        const prc_forecast f = forecast(r, j);
        if (r->subjects) {
            prc_table_text(r->forecasts, "subject", prc_sheet_label(r->sheet, r->subjects, last));
        }
        prc_table_number(r->forecasts, "after_row", PRECISIO_INTEGERS, last + 1);
        prc_table_text(r->forecasts, "name", model->names[j]);
        prc_table_number(r->forecasts, "mean", PRECISIO_NUMBERS, expect(r, &f));
        prc_table_number(r->forecasts, "value", PRECISIO_NUMBERS, prc_forecasts_quantile(1, &f, 0));
        prc_table_number(r->forecasts, "lower", PRECISIO_NUMBERS,
                         prc_forecasts_quantile(1, &f, -Z));
        prc_table_number(r->forecasts, "upper", PRECISIO_NUMBERS, prc_forecasts_quantile(1, &f, Z));
    }
}

/* Brings the filter from one of a subject's rows to the next. */
static void advance(const run *r, int before, int row)
{
    const double *times = r->clock.times, *days = r->clock.days;
    const double gap = fmax(round((times[row] - times[before]) / r->model->step), 1);
    if (gap > LONGEST_GAP || (days && days[row] != days[before])) {
        prc_kalman_start(&r->filter, false);
        return;
    }
    for (int step = 0; step < (int)gap; step++) {
        prc_kalman_step(&r->filter);
    }
}

static precisio_status open_run(run *r, precisio_value *result)
{
    prc_pool *pool = r->sheet->pool;
    const size_t count = (size_t)r->rows->count;
    r->clock = (prc_clock){PRC_NEW(pool, double, count), PRC_NEW(pool, double, count)};
    r->offsets = PRC_NEW(pool, double, r->model->p);
    r->forecasts = prc_value_branch(result, "forecasts", PRECISIO_TABLE);
    r->expected = prc_value_branch(result, "expected", PRECISIO_TABLE);
    for (int j = 0; j < r->model->p; j++) {
        precisio_value *column =
            prc_value_add_vector(r->expected, r->model->names[j], PRECISIO_NUMBERS, count, NULL);
        for (size_t i = 0; column && i < count; i++) {
            column->numbers[i] = NAN;
        }
    }
    for (int k = 0; k < QUANTILES; k++) {
        r->quantiles[k] = gsl_cdf_ugaussian_Pinv((k + 0.5) / QUANTILES);
    }
    return pool->failed ? PRC_NO_MEMORY(r->sheet->context) : PRC_CHECK(r->sheet->context, result);
}

precisio_status prc_series_judge(prc_sheet *sheet, const prc_kept_model *model,
                                 const char *group_column, const prc_new_rows *rows,
                                 const prc_verdicts *verdicts, precisio_value *result)
{
    precisio_status status;
    prc_context *context = sheet->context;
    run r = {sheet, model, rows, .verdicts = verdicts};
    prc_arrangement a;
    PRC_TRY(open_run(&r, result));
    PRC_TRY(read_design(&r, group_column));
    PRC_TRY(prc_sheet_arrange(sheet, sheet->subject, sheet->time, &a));
    for (int k = 0; k < a.count; k++) {
        const int row = a.rows[k];
        const prc_population *group = &model->groups[sheet->member[row]];
        if (group != r.filter.group) {
            PRC_TRY(prc_kalman_new(context, sheet->pool, model->p, group, &r.filter));
        }
        if (k == 0 || a.set[row] != a.set[a.rows[k - 1]]) {
            prc_kalman_start(&r.filter, true);
        } else {
            advance(&r, a.rows[k - 1], row);
        }
        judge_row(&r, row);
        if (k + 1 == a.count || a.set[row] != a.set[a.rows[k + 1]]) {
            add_next(&r, row);
        }
        PRC_TRY(prc_progress(context, (k + 1.0) / a.count));
    }
    precisio_value_add_number(precisio_value_get(result, "summary"), "forecasts", PRECISIO_INTEGERS,
                              a.sets);
    prc_finding(context, "Forecast each row from those before it, and the row after the last%s.",
                a.sets > 1 ? prc_phrase(sheet->pool, " of each of %d subjects", a.sets) : "");
done:
    return status;
}
