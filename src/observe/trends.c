/* What time itself does to a series: a trend, and cycles such as the seasons or the hours of a day.
 * Variables that share either would look tied. docs/time.md gives the tests. */
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_fft_real.h>

#include "base/phrase.h"

#include "observe/steps.h"

enum { MOST_DEGREE = 3, ROWS_PER_TERM = 8, MOST_VARIABLES = 50 };
/* A power of time is kept if the variables' mean chi-square exceeds the first. A cycle is, if it
 * has the second times the power of the frequencies beside it. */
static const double CLEAR_TREND = 4, CLEAR_CYCLE = 8;
/* Times are placed on a grid this much finer than a step, and frequencies likewise. Those beside a
 * cycle's lie from NEAR to FAR cycles over the whole series away. */
enum { FINER = 4, NEAR = 2, FAR = 9, LONGEST_GRID = 1 << 20, GRID_PER_ROW = 256 };

typedef struct search {
    const prc_sheet *sheet;
    prc_rows *rows;
    double *times; /* in steps, from 0 */
    double span;
    int variables; /* that are looked at */
    double *x, *work;
} search;

/* Leaves the residuals of one of those variables in `x`. */
static prc_residual regress(const search *s, int k)
{
    const int j = (int)((int64_t)k * s->rows->p / s->variables);
    memcpy(s->x, prc_rows_column(s->rows, j), (size_t)s->rows->count * sizeof *s->x);
    return prc_rows_regress(s->rows, s->x, s->work);
}

static double *term_at(const prc_rows *rows, int term)
{
    return rows->predictors.basis + (size_t)term * rows->count;
}

static bool has_room(const search *s, int terms)
{
    return prc_rows_freedom(s->rows) > ROWS_PER_TERM * terms;
}

/* Each power is tested against what all of them leave, whose memory counts. */
static precisio_status add_trend(const search *s, int *degree)
{
    precisio_status status;
    prc_rows *rows = s->rows;
    const int given = rows->predictors.terms;
    double evidence[MOST_DEGREE] = {0};
    for (int power = 1; power <= MOST_DEGREE && has_room(s, power); power++) {
        double *term = term_at(rows, rows->predictors.terms++);
        for (int i = 0; i < rows->count; i++) {
            term[i] = pow(2 * s->times[i] / s->span - 1, power);
        }
    }
    PRC_TRY(prc_rows_orthonormalize(s->sheet->context, rows));
    const int all = rows->predictors.terms;
    for (int k = 0; k < s->variables; k++) {
        const prc_residual rest = regress(s, k);
        const double lag = fmin(fmax(prc_own_lag(rows, s->x), 0), 1);
        rows->predictors.terms = given;
        regress(s, k);
        rows->predictors.terms = all;
        for (int a = given; a < all && rest.varies; a++) {
            double sum = 0;
            for (int i = 0; i < rows->count; i++) {
                sum += isnan(s->x[i]) ? 0 : term_at(rows, a)[i] * s->x[i] / rest.norm;
            }
            evidence[a - given] += sum * sum * rest.freedom * (1 - lag) / (1 + lag) / s->variables;
        }
    }
    for (*degree = all - given; *degree > 0 && evidence[*degree - 1] <= CLEAR_TREND;) {
        --*degree;
    }
    rows->predictors.terms = given + *degree;
done:
    return status;
}

/* The variables' summed periodograms, with each one's own lag taken out. */
static void find_power(const search *s, size_t length, double *grid, double *power)
{
    const prc_rows *rows = s->rows;
    memset(power, 0, length / 2 * sizeof *power);
    for (int k = 0; k < s->variables; k++) {
        const prc_residual residual = regress(s, k);
        const double lag = prc_own_lag(rows, s->x), *x = s->x;
        memset(grid, 0, length * sizeof *grid);
        for (int i = 1; i < rows->count && residual.varies; i++) {
            const double news = rows->link[i] == PRC_FOLLOWS ? x[i] - lag * x[i - 1] : NAN;
            grid[lround(FINER * s->times[i])] += isnan(news) ? 0 : news / residual.norm;
        }
        gsl_fft_real_radix2_transform(grid, 1, length);
        for (size_t f = 1; f < length / 2; f++) {
            power[f] += grid[f] * grid[f] + grid[length - f] * grid[length - f];
        }
    }
}

/* Returns the frequency of the strongest peak that is clear, in cycles for each step; or 0. */
static double find_peak(const search *s, size_t length, const double *power)
{
    const double one = (double)length / FINER / s->span; /* cycle over the whole series */
    const long last = (long)length / FINER / 2;
    long best = 0;
    for (long f = lround(NEAR * one); f <= last; f++) {
        double beside = 0, count = 0;
        for (int k = -FAR; k <= FAR; k++) {
            const long other = f + lround(k * one);
            if (abs(k) >= NEAR && other > 0 && other <= last) {
                beside += power[other], count++;
            }
        }
        const bool top = power[f] > power[f - 1] && power[f] >= power[f + 1];
        if (top && count > FAR - NEAR && power[f] * count > CLEAR_CYCLE * beside &&
            power[f] > power[best]) {
            best = f;
        }
    }
    const double *y = power + best;
    return best == 0 ? 0
                     : ((double)best + (y[1] - y[-1]) / (2 * (2 * y[0] - y[1] - y[-1]))) * FINER /
                           (double)length;
}

static precisio_status add_cycles(const search *s, double *periods, int *count)
{
    precisio_status status;
    prc_pool pool = {0};
    prc_rows *rows = s->rows;
    const double needed = FINER * FINER * (s->span + 1);
    if (needed > fmin(LONGEST_GRID, (double)GRID_PER_ROW * rows->count)) {
        return PRECISIO_OK;
    }
    const size_t length = (size_t)exp2(ceil(log2(needed)));
    double *grid = PRC_NEW(&pool, double, length), *power = PRC_NEW(&pool, double, length / 2);
    PRC_TRY(PRC_CHECK(s->sheet->context, &pool));
    while (*count < PRC_MOST_CYCLES && has_room(s, 2 * *count + 2)) {
        find_power(s, length, grid, power);
        const double frequency = find_peak(s, length, power);
        if (frequency == 0) {
            break;
        }
        double *cosines = term_at(rows, rows->predictors.terms), *sines = cosines + rows->count;
        for (int i = 0; i < rows->count; i++) {
            cosines[i] = cos(2 * M_PI * frequency * s->times[i]);
            sines[i] = sin(2 * M_PI * frequency * s->times[i]);
        }
        rows->predictors.terms += 2;
        periods[(*count)++] = 1 / frequency;
        PRC_TRY(prc_rows_orthonormalize(s->sheet->context, rows));
    }
done:
    prc_pool_free(&pool);
    return status;
}

static void describe(const prc_sheet *sheet, int group, const prc_trends *trends)
{
    const int degree = trends->degree, cycles = trends->cycles;
    const char *list = "";
    for (int k = 0; k < cycles; k++) {
        list = prc_phrase(sheet->pool, "%s%s%.3g", list,
                          k == 0           ? ""
                          : k + 1 < cycles ? ", "
                                           : " and ",
                          trends->periods[k]);
    }
    if (degree > 0) {
        prc_note(sheet->context, "Removed a %s trend in time%s.",
                 degree == 1 ? "straight" : "curved", prc_sheet_in_group(sheet, group));
    }
    if (cycles > 0) {
        prc_note(sheet->context, "Removed %s of %s steps%s.", cycles == 1 ? "a cycle" : "cycles",
                 list, prc_sheet_in_group(sheet, group));
    }
}

precisio_status prc_trends_add(const prc_sheet *sheet, prc_pool *pool, int group, prc_rows *rows)
{
    precisio_status status;
    const size_t count = (size_t)rows->count, given = (size_t)rows->predictors.terms;
    const size_t most = given + MOST_DEGREE + 2 * (size_t)PRC_MOST_CYCLES;
    double *basis = PRC_NEW(pool, double, most *count), first = INFINITY;
    search s = {sheet,
                rows,
                PRC_NEW(sheet->pool, double, count),
                .variables = rows->p < MOST_VARIABLES ? rows->p : MOST_VARIABLES,
                .x = PRC_NEW(sheet->pool, double, count),
                .work = PRC_NEW(sheet->pool, double, (most + 1) * (most + 1))};
    prc_trends *trends = &rows->trends;
    trends->first = (int)given;
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    rows->predictors.basis = memcpy(basis, rows->predictors.basis, given * count * sizeof *basis);
    for (size_t i = 0; i < count; i++) {
        first = fmin(first, sheet->time[rows->origin[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        s.times[i] = rows->link[i] == PRC_MISSED
                         ? s.times[i - 1] + 1
                         : (sheet->time[rows->origin[i]] - first) / sheet->step;
        s.span = fmax(s.span, s.times[i]);
    }
    if (s.span > 0 && rows->predictors.blocks > 0) {
        PRC_TRY(add_trend(&s, &trends->degree));
        PRC_TRY(add_cycles(&s, trends->periods, &trends->cycles));
    }
    describe(sheet, group, trends);
done:
    return status;
}
