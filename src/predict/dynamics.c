/* What a result keeps of a series, beyond its rows' scales and means. */
#include "base/moments.h"
#include "base/phrase.h"
#include "predict/model.h"

/* A random walk over n steps varies about its own mean by n / 6 times the variance of a step. */
static const double WALK = 6;

/* The cycles are all but orthogonal, so each is measured alone. */
static void measure_cycle(const prc_sheet *sheet, const prc_rows *rows, const prc_population *group,
                          double period, double *waves)
{
    for (int j = 0; j < rows->p; j++, waves += 2) {
        const double *numbers = sheet->variables[j]->numbers;
        double squares[2] = {1e-9, 1e-9};
        for (int i = 0; i < rows->count; i++) {
            const int row = rows->origin[i];
            if (!isnan(prc_rows_column(rows, j)[i])) {
                const double angle = 2 * M_PI * sheet->time[row] / period;
                const double parts[] = {cos(angle), sin(angle)};
                const double score = prc_scale_score(&group->scales[j], numbers[row], &(double){0});
                for (int k = 0; k < 2; k++) {
                    waves[k] += parts[k] * (score - group->means[j]);
                    squares[k] += parts[k] * parts[k];
                }
            }
        }
        /* A cycle of two steps has only one of the two. */
        waves[0] /= fmax(squares[0], (squares[0] + squares[1]) / 2);
        waves[1] /= fmax(squares[1], (squares[0] + squares[1]) / 2);
    }
}

static const char *name_of(prc_pool *pool, const prc_sheet_column *column)
{
    return column ? prc_phrase(pool, "%s", column->name) : NULL;
}

/* Only one column of times can place new rows in a cycle. */
precisio_status prc_dynamics_measure(const prc_sheet *sheet, const prc_dataset *dataset,
                                     prc_pool *pool, prc_kept_model *model)
{
    model->step = sheet->step;
    model->clock = name_of(pool, sheet->clock);
    model->days = name_of(pool, sheet->days);
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        model->subject = c->role == PRC_SUBJECT ? name_of(pool, c) : model->subject;
    }
    for (int g = 0; g < model->group_count; g++) {
        const prc_rows *rows = &dataset->rows[g];
        prc_dynamics *dynamics = &model->groups[g].dynamics;
        for (int k = 0; k < PRC_SERIES_SPREADS; k++) {
            dynamics->spreads[k] = PRC_NEW(pool, double, model->p);
        }
        dynamics->cycles = sheet->clock && !sheet->days ? rows->trends.cycles : 0;
        for (int c = 0; c < dynamics->cycles; c++) {
            dynamics->periods[c] = rows->trends.periods[c] * sheet->step;
            dynamics->waves[c] = PRC_NEW(pool, double, 2 * model->p);
            if (dynamics->waves[c]) {
                measure_cycle(sheet, rows, &model->groups[g], dynamics->periods[c],
                              dynamics->waves[c]);
            }
        }
    }
    return PRC_CHECK(sheet->context, pool);
}

/* The spread that some of the panel's terms give a variable. */
static double spread_of_terms(const prc_panel *panel, int p, int j, int first, int end)
{
    double squares = 0;
    for (int a = first; a < end; a++) {
        squares += pow(panel->within.slopes[(size_t)a * p + j], 2);
    }
    return sqrt(squares / panel->rows);
}

/* No trend is carried on. It counts as a mean that drifts as far, which new rows then follow. */
void prc_dynamics_finish(const prc_trends *trends, const prc_group *data, const double *covariance,
                         prc_population *group)
{
    const prc_panel *panel = &data->latent.panel;
    const int p = data->p, cycles = trends->first + trends->degree;
    const double length = (double)panel->rows / (panel->subject[panel->rows - 1] + 1);
    double *const *spreads = group->dynamics.spreads;
    for (size_t j = 0; j < (size_t)p; j++) {
        const double whole = group->scales[j].count > 0 ? 1 : data->scale[j] / panel->units[j];
        const double means = prc_norm(panel->subjects, panel->means + j * panel->subjects);
        group->spreads[j] = whole * panel->units[j] * sqrt(covariance[j * p + j]);
        spreads[PRC_WITHIN][j] = whole * panel->lags.spreads[j];
        spreads[PRC_BETWEEN][j] = whole * means / sqrt(fmax(panel->subjects, 1));
        spreads[PRC_TREND][j] = whole * spread_of_terms(panel, p, (int)j, trends->first, cycles);
        spreads[PRC_DRIFT][j] = spreads[PRC_TREND][j] * sqrt(WALK / length);
        spreads[PRC_UNPLACED][j] =
            group->dynamics.cycles > 0
                ? 0
                : whole * spread_of_terms(panel, p, (int)j, cycles, panel->within.terms);
    }
    group->distance_scale = 1;
    group->distance_degrees = group->degrees;
}
