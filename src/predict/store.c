/* A model as the tables of a result, and back. Each table lists one group after another. */
#include <string.h>

#include "base/value.h"
#include "predict/model.h"

static precisio_value *start_row(precisio_value *result, const char *name,
                                 const prc_kept_model *model, int g)
{
    precisio_value *table = prc_value_branch(result, name, PRECISIO_TABLE);
    if (model->labels) {
        prc_table_text(table, "group", model->labels[g]);
    }
    return table;
}

static void store_scale(precisio_value *result, precisio_value *table, const prc_kept_model *model,
                        int g, const char *name, const prc_scale *scale, bool with_knots)
{
    prc_table_number(table, "log_floor", PRECISIO_NUMBERS, scale->log_floor);
    prc_table_number(table, "knots", PRECISIO_INTEGERS, scale->count);
    for (int k = 0; with_knots && k < scale->count; k++) {
        precisio_value *knots = start_row(result, "model_knots", model, g);
        prc_table_text(knots, "name", name);
        prc_table_number(knots, "value", PRECISIO_NUMBERS, scale->knots[k].value);
        prc_table_text(knots, "label", scale->knots[k].label);
        prc_table_number(knots, "below", PRECISIO_NUMBERS, scale->knots[k].below);
        prc_table_number(knots, "through", PRECISIO_NUMBERS, scale->knots[k].through);
    }
}

static void store_term(precisio_value *result, const prc_kept_model *model, int g,
                       const prc_term *term)
{
    for (int j = 0; j < model->p; j++) {
        precisio_value *table = start_row(result, "model_effects", model, g);
        prc_table_text(table, "covariate", term->covariate);
        prc_table_text(table, "level", term->level);
        store_scale(result, table, model, g, term->covariate, &term->scale, j == 0);
        prc_table_number(table, "centre", PRECISIO_NUMBERS, term->centre);
        prc_table_text(table, "name", model->names[j]);
        prc_table_number(table, "slope", PRECISIO_NUMBERS, term->slopes[j]);
    }
}

static const char *const SERIES_SPREADS[] = {"within", "between", "trend", "drift", "unplaced"};

static void store_dynamics(precisio_value *result, const prc_kept_model *model, int g)
{
    const prc_dynamics *dynamics = &model->groups[g].dynamics;
    for (int j = 0; j < model->p; j++) {
        for (int k = 0; k < PRC_SERIES_SPREADS; k++) {
            prc_table_number(precisio_value_get(result, "model"), SERIES_SPREADS[k],
                             PRECISIO_NUMBERS, dynamics->spreads[k][j]);
        }
        prc_table_number(precisio_value_get(result, "model"), "cycles", PRECISIO_INTEGERS,
                         dynamics->cycles);
    }
    for (int c = 0; c < dynamics->cycles; c++) {
        for (int j = 0; j < model->p; j++) {
            precisio_value *table = start_row(result, "model_cycles", model, g);
            prc_table_text(table, "name", model->names[j]);
            prc_table_number(table, "period", PRECISIO_NUMBERS, dynamics->periods[c]);
            prc_table_number(table, "cosine", PRECISIO_NUMBERS, dynamics->waves[c][2 * j]);
            prc_table_number(table, "sine", PRECISIO_NUMBERS, dynamics->waves[c][2 * j + 1]);
        }
    }
}

static void store_clock(precisio_value *summary, const prc_kept_model *model)
{
    static const char *const KEYS[] = {"subject_column", "time_column", "day_column"};
    const char *const names[] = {model->subject, model->clock, model->days};
    precisio_value_add_number(summary, "step", PRECISIO_NUMBERS, model->step);
    for (size_t k = 0; k < sizeof KEYS / sizeof *KEYS; k++) {
        if (names[k]) {
            precisio_value_add_text(summary, KEYS[k], names[k]);
        }
    }
}

void prc_model_store(const prc_kept_model *model, precisio_value *result)
{
    for (int g = 0; g < model->group_count; g++) {
        const prc_population *group = &model->groups[g];
        for (int j = 0; j < model->p; j++) {
            precisio_value *table = start_row(result, "model", model, g);
            prc_table_text(table, "name", model->names[j]);
            store_scale(result, table, model, g, model->names[j], &group->scales[j], true);
            prc_table_number(table, "positive", PRECISIO_INTEGERS, group->scales[j].positive);
            prc_table_number(table, "composition", PRECISIO_INTEGERS, model->composition[j]);
            prc_table_number(table, "mean", PRECISIO_NUMBERS, group->means[j]);
            prc_table_number(table, "spread", PRECISIO_NUMBERS, group->spreads[j]);
            prc_table_number(table, "rows", PRECISIO_INTEGERS, group->rows);
            prc_table_number(table, "degrees", PRECISIO_NUMBERS, group->degrees);
            prc_table_number(table, "distance_scale", PRECISIO_NUMBERS, group->distance_scale);
            prc_table_number(table, "distance_degrees", PRECISIO_NUMBERS, group->distance_degrees);
        }
        for (int a = 0; a < model->term_count; a++) {
            store_term(result, model, g, &group->terms[a]);
        }
        if (model->step > 0) {
            store_dynamics(result, model, g);
        }
    }
    if (model->step > 0) {
        store_clock(precisio_value_get(result, "summary"), model);
    }
}

/* The tables may have been edited, so nothing is taken on trust. */
typedef struct loader {
    prc_pool *pool;
    const precisio_value *variables, *knots, *effects;
    size_t next_knot, next_cycle;
    bool damaged;
} loader;

static size_t rows_of(const precisio_value *table)
{
    const precisio_value *names = precisio_value_get(table, "name");
    return names ? names->count : 0;
}

static double number_at(loader *l, const precisio_value *table, const char *name, size_t row)
{
    const precisio_value *column = precisio_value_get(table, name);
    const bool there =
        column && column->numbers && row < column->count && isfinite(column->numbers[row]);
    l->damaged |= !there;
    return there ? column->numbers[row] : 0;
}

static int count_at(loader *l, const precisio_value *table, const char *name, size_t row,
                    size_t most)
{
    const double count = number_at(l, table, name, row);
    l->damaged |= count < 0 || count > (double)most;
    return l->damaged ? 0 : (int)count;
}

static double degrees_at(loader *l, const char *name, size_t row)
{
    const double degrees = number_at(l, l->variables, name, row);
    l->damaged |= degrees < 1 || degrees > PRC_MOST_DEGREES;
    return degrees;
}

/* NULL for an empty cell. */
static const char *text_at(const precisio_value *table, const char *name, size_t row)
{
    const precisio_value *column = precisio_value_get(table, name);
    const char *text = column && column->texts && row < column->count ? column->texts[row] : NULL;
    return text && *text ? text : NULL;
}

static void expect_name(loader *l, const precisio_value *table, size_t row, const char *name)
{
    const char *found = text_at(table, "name", row);
    l->damaged |= !found || !name || strcmp(found, name) != 0;
}

static prc_scale load_scale(loader *l, const precisio_value *table, size_t row, const char *name)
{
    prc_scale scale = {.log_floor = number_at(l, table, "log_floor", row),
                       .count = count_at(l, table, "knots", row, rows_of(l->knots) - l->next_knot)};
    scale.knots = PRC_NEW(l->pool, prc_knot, scale.count);
    for (int k = 0; scale.knots && k < scale.count; k++) {
        const size_t at = l->next_knot++;
        expect_name(l, l->knots, at, name);
        scale.knots[k] = (prc_knot){.value = number_at(l, l->knots, "value", at),
                                    .label = text_at(l->knots, "label", at),
                                    .below = number_at(l, l->knots, "below", at),
                                    .through = number_at(l, l->knots, "through", at)};
    }
    l->damaged |= l->pool->failed || !prc_scale_finish(&scale);
    return scale;
}

static void load_term(loader *l, const prc_kept_model *model, size_t first, prc_term *term)
{
    const char *covariate = text_at(l->effects, "covariate", first);
    *term = (prc_term){
        covariate, text_at(l->effects, "level", first), load_scale(l, l->effects, first, covariate),
        number_at(l, l->effects, "centre", first), PRC_NEW(l->pool, double, model->p)};
    l->damaged |= !covariate;
    for (int j = 0; term->slopes && j < model->p; j++) {
        expect_name(l, l->effects, first + j, model->names[j]);
        term->slopes[j] = number_at(l, l->effects, "slope", first + j);
    }
}

const precisio_value *prc_stored_matrix(const precisio_value *result, const char *name, int group,
                                        int p)
{
    const precisio_value *matrix = precisio_value_get(result, name);
    if (matrix && matrix->items) {
        matrix = (size_t)group < matrix->count ? matrix->items[group] : NULL;
    } else if (group > 0) {
        return NULL;
    }
    const bool square =
        matrix && matrix->numbers && matrix->rank == 2 && matrix->shape[0] == matrix->shape[1];
    return square && (p < 0 || matrix->shape[0] == (size_t)p) ? matrix : NULL;
}

static void load_dynamics(loader *l, const precisio_value *result, int p, int g,
                          prc_dynamics *dynamics)
{
    const precisio_value *lagged = prc_stored_matrix(result, "lagged", g, p);
    const precisio_value *cycles = precisio_value_get(result, "model_cycles");
    const size_t first = (size_t)g * p;
    l->damaged |= !lagged;
    dynamics->lagged = lagged ? lagged->numbers : NULL;
    dynamics->cycles = count_at(l, l->variables, "cycles", first, PRC_MOST_CYCLES);
    for (int k = 0; k < PRC_SERIES_SPREADS; k++) {
        double *spreads = dynamics->spreads[k] = PRC_NEW(l->pool, double, p);
        for (int j = 0; spreads && j < p; j++) {
            spreads[j] = number_at(l, l->variables, SERIES_SPREADS[k], first + j);
            l->damaged |= k == PRC_WITHIN && spreads[j] <= 0;
        }
    }
    for (int c = 0; c < dynamics->cycles; c++) {
        double *waves = dynamics->waves[c] = PRC_NEW(l->pool, double, 2 * p);
        dynamics->periods[c] = number_at(l, cycles, "period", l->next_cycle);
        l->damaged |= dynamics->periods[c] <= 0;
        for (int j = 0; waves && j < p; j++, l->next_cycle++) {
            waves[2 * j] = number_at(l, cycles, "cosine", l->next_cycle);
            waves[2 * j + 1] = number_at(l, cycles, "sine", l->next_cycle);
        }
    }
}

static void load_group(loader *l, const precisio_value *result, prc_kept_model *model, int g)
{
    const size_t p = (size_t)model->p, first = g * p;
    const precisio_value *matrix = prc_stored_matrix(result, "predictive_precision", g, model->p);
    prc_population *group = &model->groups[g];
    *group = (prc_population){number_at(l, l->variables, "rows", first),
                              degrees_at(l, "degrees", first),
                              PRC_NEW(l->pool, prc_scale, p),
                              PRC_NEW(l->pool, double, p),
                              PRC_NEW(l->pool, double, p),
                              PRC_NEW(l->pool, prc_term, model->term_count),
                              matrix ? matrix->numbers : NULL,
                              number_at(l, l->variables, "distance_scale", first),
                              .distance_degrees = degrees_at(l, "distance_degrees", first)};
    l->damaged |= !matrix || group->rows < 1 || group->distance_scale <= 0 || l->pool->failed;
    for (size_t j = 0; j < p && !l->damaged; j++) {
        const int composition = count_at(l, l->variables, "composition", first + j, p);
        expect_name(l, l->variables, first + j, model->names[j]);
        expect_name(l, l->variables, first + j, matrix->labels ? matrix->labels->texts[j] : NULL);
        group->scales[j] = load_scale(l, l->variables, first + j, model->names[j]);
        group->scales[j].positive = number_at(l, l->variables, "positive", first + j) != 0;
        group->means[j] = number_at(l, l->variables, "mean", first + j);
        group->spreads[j] = number_at(l, l->variables, "spread", first + j);
        model->composition[j] = composition;
        model->compositions = composition > model->compositions ? composition : model->compositions;
        l->damaged |= group->spreads[j] <= 0;
    }
    for (int a = 0; a < model->term_count && !l->damaged; a++) {
        load_term(l, model, ((size_t)g * model->term_count + a) * p, &group->terms[a]);
    }
    if (model->step > 0) {
        load_dynamics(l, result, model->p, g, &group->dynamics);
    }
}

static precisio_status explain_absence(prc_context *context, const precisio_value *result)
{
    const char *command = precisio_get_text(result, "summary/command");
    const char *reason = precisio_get_text(result, "summary/no_model");
    if (!command) {
        return PRC_REFUSE(context, "this is not a result of Precisio: it has no summary");
    }
    if (reason) {
        return PRC_REFUSE(context, "this result has no model of single rows, since %s", reason);
    }
    if (strcmp(command, "analyze") != 0 && strcmp(command, "network") != 0 &&
        strcmp(command, "compare") != 0) {
        return PRC_REFUSE(
            context, "a result of %s keeps no model: fit again with analyze, network or compare",
            command);
    }
    return PRC_REFUSE(context, "this result keeps no model, as those of Precisio 0.1.0 do not: fit "
                               "again with this version");
}

precisio_status prc_model_load(prc_context *context, prc_pool *pool, const precisio_value *result,
                               prc_kept_model *model)
{
    loader l = {pool, precisio_value_get(result, "model"),
                precisio_value_get(result, "model_knots"),
                .effects = precisio_value_get(result, "model_effects")};
    if (!l.variables) {
        return explain_absence(context, result);
    }
    size_t labelled;
    const char *const *labels = precisio_get_texts(result, "summary/groups", &labelled);
    const size_t groups = labelled ? labelled : 1, p = rows_of(l.variables) / groups;
    *model = (prc_kept_model){.p = (int)p,
                              .group_count = (int)groups,
                              .term_count = p ? (int)(rows_of(l.effects) / groups / p) : 0,
                              .names = precisio_get_texts(l.variables, "name", NULL),
                              .labels = labelled ? labels : NULL,
                              .composition = PRC_NEW(pool, int, p),
                              .groups = PRC_NEW(pool, prc_population, groups),
                              .step = fmax(precisio_get_number(result, "summary/step"), 0),
                              .subject = precisio_get_text(result, "summary/subject_column"),
                              .clock = precisio_get_text(result, "summary/time_column"),
                              .days = precisio_get_text(result, "summary/day_column")};
    l.damaged = p == 0 || !model->names || groups > PRECISIO_MAX_GROUPS || pool->failed ||
                rows_of(l.effects) != model->term_count * groups * p;
    for (int g = 0; g < model->group_count && !l.damaged; g++) {
        load_group(&l, result, model, g);
    }
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    return l.damaged ? PRC_REFUSE(context, "this result's model is incomplete or has been changed: "
                                           "fit again")
                     : PRECISIO_OK;
}
