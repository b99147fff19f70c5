/* Choosing the variables, and saying why each other column is none. */
#include <float.h>
#include <string.h>

#include "base/phrase.h"
#include "table/checks.h"

/* A wider or narrower spread has a precision that no double can hold. */
static const double WIDEST = 1e153, NARROWEST = 1e-152;

static const unsigned OTHER_USES =
    PRC_DROPPED | PRC_GROUPS | PRC_ADJUSTS | PRC_SUBJECTS | PRC_TIMES;
static const unsigned ASKED_FOR = PRC_KEPT | PRC_AS_ORDINAL | PRC_AS_CONTINUOUS;

/* --keep lists the only variables; but when it lists just labels, it adds them to the usual. */
static bool keeps_only(const prc_sheet *sheet)
{
    for (int j = 0; j < sheet->width; j++) {
        if ((sheet->columns[j].uses & PRC_KEPT) && sheet->columns[j].content == PRC_MEASURES &&
            !sheet->columns[j].aside) {
            return true;
        }
    }
    return false;
}

/* Notes the columns of each content that are left out, and returns the same for a message. */
static const char *note_labels(const prc_sheet *sheet, const char **names)
{
    static const char *const KINDS[] = {
        [PRC_NOTHING] = "empty",        [PRC_UNDETECTED] = "never detected",
        [PRC_WORDS] = "text",           [PRC_IDENTIFIERS] = "identifiers",
        [PRC_COUNTER] = "row counters", [PRC_TWO_VALUES] = "two-valued codes",
        [PRC_CODES] = "group codes"};
    const char *all = "";
    for (prc_content content = PRC_NOTHING; content <= PRC_CODES; content++) {
        size_t count = 0;
        for (int j = 0; j < sheet->width; j++) {
            const prc_sheet_column *column = &sheet->columns[j];
            const bool padding = column->unnamed && (content == PRC_NOTHING || column->categorical);
            const bool header = sheet->transposed && j == 0;
            if (column->content == content && !column->uses && !padding && !header &&
                !column->aside) {
                names[count++] = column->unnamed && j == 0 ? "(row names)" : column->name;
            }
        }
        if (count > 0) {
            prc_note(sheet->context, "Left out as %s: %s%s.", KINDS[content],
                     prc_phrase_names(sheet->pool, names, count, PRC_NAMES_IN_NOTE),
                     content > PRC_WORDS ? "  (--keep overrides this)" : "");
            all = prc_phrase(sheet->pool, "%s; left out as %s%s: %s", all, KINDS[content],
                             content > PRC_WORDS ? ", unless --keep names them" : "",
                             prc_phrase_names(sheet->pool, names, count, 4));
        }
    }
    return all;
}

static void note_asides(const prc_sheet *sheet, const char **names)
{
    size_t count = 0;
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        names[count] = c->name;
        count += c->aside && !c->uses;
    }
    if (count > 0) {
        prc_note(sheet->context,
                 "Left out as descriptions of the samples: %s  (--keep overrides this).",
                 prc_phrase_names(sheet->pool, names, count, PRC_NAMES_IN_NOTE));
    }
}

static bool has_no_measurement(const prc_sheet *sheet, const void *unused, int row)
{
    (void)unused;
    for (int j = 0; j < sheet->p; j++) {
        if (!isnan(sheet->variables[j]->numbers[row])) {
            return false;
        }
    }
    return true;
}

static precisio_status check_rows(const prc_sheet *sheet)
{
    /* Fewer rows leave a correlation anywhere between -1 and 1. */
    const int fewest = sheet->options->no_center || sheet->options->no_checks ? 2 : 5;
    int rows[PRECISIO_MAX_GROUPS] = {0};
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0) {
            rows[sheet->member[i]]++;
        }
    }
    const char *small = NULL, *large[PRECISIO_MAX_GROUPS];
    int count = 0;
    for (int g = 0; g < sheet->group_count; g++) {
        if (rows[g] < fewest) {
            small = prc_phrase(sheet->pool, "%s%s%d row%s%s", small ? small : "", small ? ", " : "",
                               rows[g], prc_plural((size_t)rows[g]), prc_sheet_in_group(sheet, g));
        } else if (sheet->labels) {
            large[count] =
                count ? sheet->labels[g]
                      : prc_phrase(sheet->pool, "%s=%s", sheet->options->group, sheet->labels[g]);
            count++;
        }
    }
    return !small ? PRECISIO_OK
                  : PRC_REFUSE(sheet->context, "too few rows: %s, and at least %d are needed%s%s",
                               small, fewest, count ? "; correct the labels, or give --where " : "",
                               count ? prc_sheet_argument(sheet, large, count) : "");
}

typedef struct spread {
    int count;
    double low, high;
} spread;

static void find_spreads(const prc_sheet *sheet, const double *x, spread *spreads)
{
    for (int g = 0; g < sheet->group_count; g++) {
        spreads[g] = (spread){0, INFINITY, -INFINITY};
    }
    for (int i = 0; i < sheet->rows; i++) {
        if (sheet->member[i] >= 0 && !isnan(x[i])) {
            spread *s = &spreads[sheet->member[i]];
            s->count++;
            s->low = x[i] < s->low ? x[i] : s->low;
            s->high = x[i] > s->high ? x[i] : s->high;
        }
    }
}

void prc_sheet_close_gaps(prc_sheet *sheet)
{
    int kept = 0;
    for (int j = 0; j < sheet->p; j++) {
        sheet->variables[kept] = sheet->variables[j];
        kept += sheet->variables[j] != NULL;
    }
    sheet->p = kept;
}

/* Leaves out the variables that vary, beyond rounding, within no group. */
static precisio_status drop_constants(prc_sheet *sheet, const char **names, const char **reasons)
{
    size_t count = 0;
    for (int j = 0; j < sheet->p; j++) {
        prc_sheet_column *column = sheet->variables[j];
        spread spreads[PRECISIO_MAX_GROUPS];
        bool varies = false;
        find_spreads(sheet, column->numbers, spreads);
        for (int g = 0; g < sheet->group_count; g++) {
            const double width = spreads[g].high - spreads[g].low;
            const bool here =
                spreads[g].count > 1 && width > 2 * DBL_EPSILON * fabs(spreads[g].high);
            varies |= here;
            if (here && (width > WIDEST || width < NARROWEST)) {
                return PRC_REFUSE(sheet->context,
                                  "column %s runs from %g to %g, a spread whose precision no "
                                  "number can hold: change its units",
                                  prc_phrase_quote(sheet->pool, column->name), spreads[g].low,
                                  spreads[g].high);
            }
        }
        if (!varies) {
            sheet->variables[j] = NULL;
            names[count++] = column->name;
        }
    }
    prc_sheet_close_gaps(sheet);
    if (count > 0) {
        const char *kind = sheet->labels ? "constant in every group" : "constant";
        prc_note(sheet->context, "Left out as %s: %s.", kind,
                 prc_phrase_names(sheet->pool, names, count, PRC_NAMES_IN_NOTE));
        *reasons = prc_phrase(sheet->pool, "%s; left out as %s: %s", *reasons, kind,
                              prc_phrase_names(sheet->pool, names, count, 4));
    }
    return PRECISIO_OK;
}

static precisio_status check_count(const prc_sheet *sheet, const char *reasons)
{
    if (sheet->p < 2) {
        return PRC_REFUSE(sheet->context,
                          "the table has %d variable%s, and at least 2 are needed%s", sheet->p,
                          prc_plural((size_t)sheet->p), reasons);
    }
    return PRECISIO_OK;
}

precisio_status prc_sheet_choose_variables(prc_sheet *sheet)
{
    precisio_status status;
    const char **names = PRC_NEW(sheet->pool, const char *, sheet->width);
    const bool only = keeps_only(sheet);
    sheet->variables = PRC_NEW(sheet->pool, prc_sheet_column *, sheet->width);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int j = 0; j < sheet->width; j++) {
        prc_sheet_column *column = &sheet->columns[j];
        const bool measures = column->content == PRC_MEASURES;
        const bool wanted = (column->uses & ASKED_FOR) || (!only && measures && !column->aside);
        if (wanted && !(column->uses & OTHER_USES)) {
            sheet->variables[sheet->p++] = column;
        }
    }
    PRC_TRY(prc_sheet_number_labels(sheet));
    PRC_TRY(prc_sheet_fill_limits(sheet));
    PRC_TRY(prc_check_words(sheet));
    const char *reasons = only ? "" : note_labels(sheet, names);
    note_asides(sheet, names);
    PRC_TRY(check_rows(sheet));
    PRC_TRY(drop_constants(sheet, names, &reasons));
    PRC_TRY(check_count(sheet, reasons));
    PRC_TRY(prc_sheet_leave_out(sheet, has_no_measurement, NULL, "with no measurement"));
    status = check_rows(sheet);
done:
    return status;
}
