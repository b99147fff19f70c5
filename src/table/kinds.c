/* What each variable's numbers are: measurements, ordered categories, counts or shares. */
#include "table/kinds.h"

#include "base/phrase.h"

/* Measurements in a few rows, or mostly at a floor, also have few values. Categories recur. */
static bool is_ordinal(const prc_sheet *sheet, const prc_sheet_column *column)
{
    const prc_census t = prc_sheet_census(sheet, column);
    const bool scale = t.whole && t.high - t.low < PRC_MOST_CATEGORIES && t.filled >= 2 * t.count;
    const bool recur = t.filled - t.commonest >= 3 * (t.count - 1);
    return prc_sheet_is_coded(sheet, column) ||
           (!column->below && t.count <= PRC_MOST_CATEGORIES && t.filled > t.count + 1 &&
            (t.count <= 2 || scale || recur));
}

/* To three significant digits. */
static double rounded(double x)
{
    const double unit = pow(10, floor(log10(x)) - 2);
    return round(x / unit) * unit;
}

static void note_composition(const prc_sheet *sheet, const prc_span *parts, prc_kind kind,
                             double sum)
{
    prc_pool *pool = sheet->pool;
    const bool all = parts->count == sheet->p;
    const char *which =
        all ? "the table"
            : prc_phrase(pool, "the %d variables from %s to %s", parts->count,
                         prc_phrase_quote(pool, parts->columns[0]->name),
                         prc_phrase_quote(pool, parts->columns[parts->count - 1]->name));
    const char *how = "as relative data: on a log scale, with each row's total unknown";
    if (kind == PRC_COUNTS) {
        prc_note(sheet->context,
                 "Treated %s as raw counts: relative data, at a depth that varies with the row  "
                 "(--continuous overrides this).",
                 which);
    } else if (sum == 0) {
        prc_note(sheet->context, "Treated %s %s.", which, how);
    } else {
        prc_note(sheet->context, "%s%s%s, so %s treated %s.",
                 isnan(sum) ? "The rows of each group have one sum"
                            : prc_phrase(pool, "Every row sums to %.9g", rounded(sum)),
                 all ? "" : " in ", all ? "" : which, all ? "the table was" : "they were", how);
    }
}

void prc_add_composition(prc_sheet *sheet, const prc_span *parts, prc_kind kind, double sum)
{
    sheet->compositions++;
    for (int j = 0; j < parts->count; j++) {
        parts->columns[j]->kind = kind;
        parts->columns[j]->composition = sheet->compositions;
    }
    note_composition(sheet, parts, kind, sum);
}

/* Lists the variables that are in no composition yet, and whose kind was not given. */
static void list_free(const prc_sheet *sheet, prc_span *span)
{
    span->count = 0;
    for (int j = 0; j < sheet->p; j++) {
        prc_sheet_column *column = sheet->variables[j];
        if (!column->composition && column->content == PRC_MEASURES && !column->aside &&
            !(column->uses & (PRC_AS_ORDINAL | PRC_AS_CONTINUOUS))) {
            span->columns[span->count++] = column;
        }
    }
}

precisio_status prc_sheet_find_kinds(prc_sheet *sheet)
{
    precisio_status status;
    prc_span rest = {PRC_NEW(sheet->pool, prc_sheet_column *, sheet->p), 0};
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int j = 0; j < sheet->p; j++) {
        prc_sheet_column *column = sheet->variables[j];
        const bool as_is =
            (column->uses & PRC_AS_CONTINUOUS) || sheet->options->transform == PRC_TRANSFORM_NONE;
        const bool ordinal =
            (column->uses & PRC_AS_ORDINAL) || (!as_is && is_ordinal(sheet, column));
        column->kind = ordinal ? PRC_ORDINAL : PRC_CONTINUOUS;
    }
    if (!sheet->options->no_checks) {
        list_free(sheet, &rest);
        PRC_TRY(prc_find_shares(sheet, &rest));
        list_free(sheet, &rest);
        PRC_TRY(prc_find_counts(sheet, &rest));
    }
    list_free(sheet, &rest);
    if (sheet->options->relative && rest.count >= PRC_FEWEST_PARTS) {
        prc_add_composition(sheet, &rest, PRC_SHARES, 0);
    } else if (sheet->options->relative && sheet->compositions == 0) {
        return PRC_REFUSE(sheet->context, "--relative needs at least %d variables",
                          PRC_FEWEST_PARTS);
    }
done:
    return status;
}
