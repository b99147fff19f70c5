/* Counts or shares from several populations that lack each other's species or genes. No factor
 * describes such zeros, so all that is absent together would be joined by edges. */
#include <string.h>

#include "base/phrase.h"
#include "table/checks.h"
#include "table/doubts.h"

/* A variable is bound to a label if it is in none of one level's rows, and in this share of
 * another's. Each level needs so many rows, and this share of the variables must be bound. */
static const double PRESENT = 0.9, FEWEST_ROWS = 10, BOUND = 0.1;

static bool is_abundance(const prc_sheet_column *variable)
{
    return variable->kind == PRC_COUNTS || variable->kind == PRC_SHARES;
}

/* `tallies` holds two for each level. */
static bool is_bound(const prc_sheet *sheet, const double *counts, const prc_levels *levels,
                     int group, int *tallies)
{
    int *seen = memset(tallies, 0, 2 * (size_t)levels->count * sizeof *tallies);
    int *found = seen + levels->count;
    bool absent = false, present = false;
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] == group && levels->of_row[i] >= 0 && !isnan(counts[i])) {
            seen[levels->of_row[i]]++;
            found[levels->of_row[i]] += counts[i] > 0;
        }
    }
    for (int level = 0; level < levels->count; level++) {
        absent |= seen[level] >= FEWEST_ROWS && found[level] == 0;
        present |= seen[level] >= FEWEST_ROWS && found[level] >= PRESENT * seen[level];
    }
    return absent && present;
}

static precisio_status check_label(const prc_sheet *sheet, const prc_sheet_column *label)
{
    precisio_status status;
    prc_levels levels;
    PRC_TRY(prc_sheet_levels(sheet, label, &levels));
    int *tallies = PRC_NEW(sheet->pool, int, 2 * levels.count), bound = 0;
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int j = 0; j < sheet->p && levels.count * FEWEST_ROWS <= sheet->rows; j++) {
        const prc_sheet_column *variable = sheet->variables[j];
        bool anywhere = false;
        for (int g = 0; g < sheet->group_count && is_abundance(variable); g++) {
            anywhere |= is_bound(sheet, variable->numbers, &levels, g, tallies);
        }
        bound += anywhere;
    }
    if (bound >= fmax(2, BOUND * sheet->p)) {
        const char *message = prc_phrase(
            sheet->pool,
            "%d of the %d variables are wholly absent under some values of '%s' and present under "
            "others, which would tie them together: give --adjust %s, or fit one value with "
            "--where",
            bound, sheet->p, label->name, prc_argument(sheet->pool, &label->name, 1));
        status = prc_sheet_doubt(
            sheet,
            (prc_doubt){message, label->name, {{"adjust", label->name}, {"no-checks", NULL}}});
    }
done:
    return status;
}

/* Subjects and categories that are adjusted for may account for the absences already. */
precisio_status prc_check_populations(const prc_sheet *sheet)
{
    precisio_status status = PRECISIO_OK;
    const prc_sheet_column *end = sheet->columns + sheet->width;
    bool open = false;
    for (int j = 0; j < sheet->p; j++) {
        open |= is_abundance(sheet->variables[j]) && !sheet->subject;
    }
    for (const prc_sheet_column *c = sheet->columns; open && c < end; c++) {
        open = c->role != PRC_COVARIATE || prc_sheet_is_numeric_covariate(sheet, c);
    }
    for (const prc_sheet_column *c = sheet->columns; open && c < end && status == PRECISIO_OK;
         c++) {
        status = c->role == PRC_LABEL ? check_label(sheet, c) : status;
    }
    return status;
}
