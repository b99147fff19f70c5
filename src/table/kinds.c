/* What each variable's numbers are: measurements, ordered categories, counts or shares. */
#include "table/kinds.h"

#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "base/random.h"
#include "base/sort.h"

static int by_name(const void *left, const void *right)
{
    const char *a = (*(prc_sheet_column *const *)left)->name,
               *b = (*(prc_sheet_column *const *)right)->name;
    const size_t stem = prc_name_stem(a), other = prc_name_stem(b);
    const int order = stem != other ? (int)stem - (int)other : strncmp(a, b, stem);
    return order ? order : strlen(a) != strlen(b) ? (int)strlen(a) - (int)strlen(b) : strcmp(a, b);
}

prc_span prc_span_by_name(prc_pool *pool, prc_sheet_column *const *columns, int count)
{
    prc_sheet_column **sorted =
        prc_pool_copy(pool, columns, (size_t)count, sizeof(prc_sheet_column *));
    if (sorted) {
        qsort(sorted, (size_t)count, sizeof(prc_sheet_column *), by_name);
    }
    return (prc_span){sorted, sorted ? count : 0};
}

int prc_family_end(const prc_span *span, int first)
{
    int end = first + 1;
    while (end < span->count &&
           prc_names_share_stem(span->columns[first]->name, span->columns[end]->name)) {
        end++;
    }
    return end;
}

const int *prc_sheet_scramble(const prc_sheet *sheet, const prc_span *span, prc_pool *pool)
{
    enum { ENOUGH = 16 };
    double *keys = PRC_NEW(pool, double, sheet->rows);
    int *order = PRC_NEW(pool, int, 2 * (size_t)sheet->rows);
    for (int i = 0; order && i < sheet->rows; i++) {
        uint64_t key = 0, bits;
        for (int j = 0; j < span->count; j += 1 + span->count / ENOUGH) {
            memcpy(&bits, &span->columns[j]->numbers[i], sizeof bits);
            key = prc_seed_branch(key, isnan(span->columns[j]->numbers[i]) ? 0 : bits);
        }
        keys[i] = (double)(key >> 12);
    }
    if (order) {
        prc_sort_order((size_t)sheet->rows, keys, order, order + sheet->rows);
    }
    return order;
}

void prc_take_ranks(const double *x, const int *rows, int count, int *order, double *ranks)
{
    for (int k = 0; k < count; k++) {
        ranks[k] = isnan(x[rows[k]]) ? INFINITY : x[rows[k]];
    }
    prc_sort_order((size_t)count, ranks, order, order + count);
    for (int start = 0, end = 0; start < count; start = end) {
        const double value = ranks[order[start]];
        while (end < count && ranks[order[end]] == value) {
            end++;
        }
        for (int k = start; k < end; k++) {
            ranks[order[k]] = isinf(value) ? NAN : (double)(start + end);
        }
    }
}

/* Measurements in a few rows, or mostly at a floor, also have few values. Categories are the
 * steps of a scale, or else recur and are not mostly zeros. */
static bool is_ordinal(const prc_sheet *sheet, const prc_sheet_column *column)
{
    const prc_census t = prc_sheet_census(sheet, column);
    const bool scale = t.whole && t.high - t.low < PRC_MOST_CATEGORIES && t.filled >= 2 * t.count;
    const bool recur =
        t.filled - t.commonest >= 3 * (t.count - 1) && !(t.low == 0 && 2 * t.lowest > t.filled);
    return prc_sheet_is_coded(sheet, column) || (!column->below && t.count <= PRC_MOST_CATEGORIES &&
                                                 t.filled > t.count + 1 && (scale || recur));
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
    enum { SHOWN = 4 };
    const char *names[SHOWN];
    for (int j = 0; j < parts->count && j < SHOWN; j++) {
        names[j] = parts->columns[j]->name;
    }
    const bool all = parts->count == sheet->p;
    const char *which =
        all ? "the table"
            : prc_phrase(pool, "the %d variables %s", parts->count,
                         prc_phrase_names(pool, names, (size_t)parts->count, SHOWN));
    const char *how = "as relative data: on a log scale, with each row's total unknown";
    if (kind == PRC_COUNTS) {
        prc_note(sheet->context,
                 "Treated %s as raw counts: relative data, at a depth that varies with the row  "
                 "(--continuous overrides this).",
                 which);
    } else if (kind == PRC_LOG_RATIOS) {
        prc_note(sheet->context,
                 "Treated %s as centred log-ratios: relative data, with each row's total unknown.",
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

/* Numbers the sets that --columns declares, from 1. */
static precisio_status add_declared(prc_sheet *sheet, const prc_span *all, prc_span *parts)
{
    int *sets = PRC_NEW(sheet->pool, int, all->count);
    for (int j = 0; sets && j < all->count; j++) {
        sets[j] = all->columns[j]->composition;
    }
    for (int first = 0; sets && first < all->count; first++) {
        const prc_kind kind = all->columns[first]->kind;
        const int set = sets[first];
        parts->count = 0;
        for (int j = first; set > 0 && j < all->count; j++) {
            if (sets[j] == set && all->columns[j]->kind == kind) {
                parts->columns[parts->count++] = all->columns[j];
                sets[j] = 0;
            }
        }
        if (set > 0 && parts->count < 2) {
            return PRC_REFUSE(
                sheet->context,
                "--columns leaves %s alone in its set, with nothing to be relative to",
                prc_phrase_quote(sheet->pool, all->columns[first]->name));
        }
        if (set > 0) {
            prc_add_composition(sheet, parts, kind, 0);
        }
    }
    return PRC_CHECK(sheet->context, sheet->pool);
}

/* Lists the variables that are in no composition yet, and whose kind was not given. */
static const prc_span *list_free(const prc_span *all, prc_span *span)
{
    span->count = 0;
    for (int j = 0; j < all->count; j++) {
        prc_sheet_column *column = all->columns[j];
        if (column->role == PRC_VARIABLE && !column->composition &&
            column->content == PRC_MEASURES && !column->aside &&
            !(column->uses & (PRC_AS_ORDINAL | PRC_AS_CONTINUOUS))) {
            span->columns[span->count++] = column;
        }
    }
    return span;
}

precisio_status prc_sheet_find_kinds(prc_sheet *sheet)
{
    precisio_status status;
    const prc_span all = prc_span_by_name(sheet->pool, sheet->variables, sheet->p);
    prc_span rest = {PRC_NEW(sheet->pool, prc_sheet_column *, sheet->p), 0};
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int j = 0; j < sheet->p; j++) {
        prc_sheet_column *column = sheet->variables[j];
        const bool as_is = (column->uses & (PRC_AS_CONTINUOUS | PRC_AS_PART)) ||
                           column->kind == PRC_NOMINAL || column->transform == PRC_TRANSFORM_NONE;
        if ((column->uses & PRC_AS_ORDINAL) || (!as_is && is_ordinal(sheet, column))) {
            column->kind = PRC_ORDINAL;
        }
    }
    PRC_TRY(add_declared(sheet, &all, &rest));
    if (!sheet->options->no_checks) {
        PRC_TRY(prc_find_shares(sheet, list_free(&all, &rest), PRC_SHARES));
        PRC_TRY(sheet->options->relative ? PRECISIO_OK : prc_find_row_floors(sheet));
        PRC_TRY(prc_find_shares(sheet, list_free(&all, &rest), PRC_LOG_RATIOS));
        PRC_TRY(prc_find_counts(sheet, list_free(&all, &rest)));
    }
    if (sheet->options->relative && list_free(&all, &rest)->count >= PRC_FEWEST_PARTS) {
        prc_add_composition(sheet, &rest, PRC_SHARES, 0);
    } else if (sheet->options->relative && sheet->compositions == 0) {
        return PRC_REFUSE(sheet->context, "--relative needs at least %d variables",
                          PRC_FEWEST_PARTS);
    }
    if (!sheet->options->no_checks) {
        prc_find_column_floors(sheet);
    }
done:
    return status;
}
