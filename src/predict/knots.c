/* A column's distribution function in each group, as a few knots. All groups have the same atoms,
 * so that a probability in one is never set against a density in another. */
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "observe/steps.h"
#include "predict/model.h"

/* Knots are this far apart in normal scores, over the fourth root of the rows: slopes between
 * closer ones are mostly noise. The least step bounds their number, at any count of rows. */
static const double STEP = 2.5, LEAST_STEP = 0.25;
enum { MOST_ATOMS = 64, MOST_KNOTS = 2 * MOST_ATOMS + 64 };
/* These place a knot to about 0.01 in normal scores; sorting more would slow a fit for nothing. */
enum { MOST_VALUES = 20000 };
/* Jeffreys's prior count for each atom, which a group may not have shown. */
static const double PRIOR_COUNT = 0.5;
/* With this floor, a zero counts as a quarter of the least positive value, as it starts in a fit.
 */
static const double FLOOR_SHARE = M_E / 4;

typedef struct column_census {
    const prc_sheet *sheet;
    double *values; /* of each row; a cell below a limit has the column's least */
    int atom_count;
    double atoms[MOST_ATOMS];
    prc_ranker ranker;
    double *own; /* one group's values */
    int *origin; /* their rows */
} column_census;

double prc_log_floor(const prc_sheet *sheet, const prc_sheet_column *column)
{
    double least = INFINITY;
    for (int i = 0; i < sheet->rows; i++) {
        const double x = column->numbers[i];
        least = sheet->member[i] >= 0 && x > 0 && x < least ? x : least;
    }
    return FLOOR_SHARE * (isinf(least) ? 1 : least);
}

static void add_atom(column_census *c, double value)
{
    int at = 0;
    while (at < c->atom_count && c->atoms[at] < value) {
        at++;
    }
    if ((at == c->atom_count || c->atoms[at] != value) && c->atom_count < MOST_ATOMS) {
        memmove(c->atoms + at + 1, c->atoms + at, (size_t)(c->atom_count++ - at) * sizeof value);
        c->atoms[at] = value;
    }
}

/* Rounding moves the logarithm of a larger count by under 0.05. */
enum { SMALL_COUNT = 10 };

/* The atoms are small counts, and what the fit took for intervals. Returns the least value. */
static double take_census(column_census *c, const prc_sheet_column *column,
                          const prc_dataset *dataset, int variable)
{
    const prc_sheet *sheet = c->sheet;
    double least = NAN;
    for (int i = 0; i < sheet->rows; i++) {
        least = sheet->member[i] >= 0 ? fmin(least, column->numbers[i]) : least;
    }
    for (int i = 0; i < sheet->rows; i++) {
        c->values[i] = sheet->member[i] < 0            ? NAN
                       : prc_sheet_is_below(column, i) ? least
                                                       : column->numbers[i];
    }
    for (int g = 0; variable >= 0 && g < dataset->group_count; g++) {
        const prc_rows *rows = &dataset->rows[g];
        for (int i = 0; i < rows->count; i++) {
            const double x = c->values[rows->origin[i]];
            const int level = prc_rows_level(rows, (size_t)variable * rows->count + i);
            const bool rough = level > PRC_MISSING && level <= PRC_COUNTED + SMALL_COUNT;
            if (!isnan(x) && (rough || column->kind == PRC_ORDINAL)) {
                add_atom(c, x);
            }
        }
    }
    return least;
}

/* Keeps a knot that is no atom if it is a step from the last, or is an end. */
static void add_knot(prc_scale *scale, prc_knot knot, double step, bool last)
{
    const prc_knot *before = scale->count > 0 ? &scale->knots[scale->count - 1] : NULL;
    if (before && !prc_knot_is_atom(&knot)) {
        const double gap =
            gsl_cdf_ugaussian_Pinv(knot.below) - gsl_cdf_ugaussian_Pinv(before->through);
        if (gap < step && !last) {
            return;
        }
        scale->count -= gap < step / 2 && scale->count > 1 && !prc_knot_is_atom(before);
    }
    scale->knots[scale->count++] = knot;
}

/* Fills `own`. Of many values it takes a share, by multiples of the golden ratio, which no period
 * in the table's order keeps step with. */
static int gather(column_census *c, int group)
{
    int count = 0, kept = 0;
    for (int i = 0; i < c->sheet->rows; i++) {
        c->own[count] = c->values[i];
        c->origin[count] = i;
        count += (group < 0 || c->sheet->member[i] == group) && !isnan(c->values[i]);
    }
    const double limit = 0x1p32 * MOST_VALUES / fmax(count, 1);
    for (int i = 0; i < count; i++) {
        c->own[kept] = c->own[i];
        c->origin[kept] = c->origin[i];
        kept += (uint32_t)i * 0x9E3779B9U < limit;
    }
    return kept;
}

/* Of one group, or for -1 of all. `scale` has room for MOST_KNOTS. A new value is below the r-th of
 * n with probability r / (n + 1). */
static void place_knots(column_census *c, int group, prc_scale *scale)
{
    const int count = prc_ranker_sort(&c->ranker, gather(c, group), c->own);
    const double total = count + PRIOR_COUNT * c->atom_count;
    const double step = fmax(STEP / pow(count, 0.25), LEAST_STEP);
    scale->count = 0;
    for (int first = 0, atom = 0; count > 0 && (first < count || atom < c->atom_count);) {
        const double next = first < count ? c->own[c->ranker.order[first]] : INFINITY;
        const bool is_atom = atom < c->atom_count && c->atoms[atom] <= next;
        const double value = is_atom ? c->atoms[atom] : next;
        const int end = value == next ? prc_ranker_tie_end(&c->ranker, count, first) : first;
        const double below = c->ranker.below[first] + PRIOR_COUNT * atom;
        atom += is_atom;
        const double through = c->ranker.below[end] + PRIOR_COUNT * atom,
                     middle = (below + through + 1) / 2 / (total + 1);
        add_knot(scale,
                 (prc_knot){value, .below = is_atom ? below / total : middle,
                            .through = is_atom ? through / total : middle},
                 step, end == count && atom == c->atom_count);
        first = end;
    }
}

/* How straight the knots lie. */
static double straightness(prc_scale *scale, double log_floor)
{
    double places[MOST_KNOTS], scores[MOST_KNOTS];
    scale->log_floor = log_floor;
    if (scale->count < 2 || !prc_scale_finish(scale)) {
        return -1;
    }
    for (int k = 0; k < scale->count; k++) {
        places[k] = scale->knots[k].place;
        scores[k] = scale->knots[k].score;
    }
    return gsl_stats_correlation(places, 1, scores, 1, (size_t)scale->count);
}

precisio_status prc_scales_measure(const prc_sheet *sheet, const prc_sheet_column *column,
                                   const prc_dataset *dataset, int variable, prc_pool *pool,
                                   prc_scale *scales)
{
    precisio_status status;
    prc_pool scratch = {0};
    column_census c = {sheet, PRC_NEW(&scratch, double, sheet->rows),
                       .own = PRC_NEW(&scratch, double, sheet->rows + 1),
                       .origin = PRC_NEW(&scratch, int, sheet->rows + 1)};
    prc_scale made = {.knots = PRC_NEW(&scratch, prc_knot, MOST_KNOTS)};
    prc_ranker_new(&scratch, sheet->rows, &c.ranker);
    c.ranker.weights = sheet->weights;
    c.ranker.origin = c.origin;
    PRC_TRY(PRC_CHECK(sheet->context, &scratch));
    const bool amounts = take_census(&c, column, dataset, variable) >= 0;
    const double floor = prc_log_floor(sheet, column);
    place_knots(&c, -1, &made);
    const double plain = straightness(&made, 0);
    const bool logs = amounts && !made.discrete && straightness(&made, floor) > plain;
    for (int g = 0; g < dataset->group_count; g++) {
        if (dataset->group_count > 1) {
            place_knots(&c, g, &made);
        }
        if (made.count < 2) { /* it does not vary in this group */
            place_knots(&c, -1, &made);
        }
        scales[g] =
            (prc_scale){logs ? floor : 0, made.count,
                        .knots = prc_pool_copy(pool, made.knots, made.count, sizeof(prc_knot))};
        PRC_TRY(PRC_CHECK(sheet->context, pool));
        if (!prc_scale_finish(&scales[g])) { /* a single value, or ones that rounding joins */
            scales[g] = (prc_scale){.reliability = 1};
        }
    }
done:
    prc_pool_free(&scratch);
    return status;
}
