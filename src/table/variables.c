/* Each column's role, and the notes on those that are no variables. */
#include <float.h>
#include <string.h>

#include "base/phrase.h"
#include "table/doubts.h"

/* A wider or narrower spread has a precision that no double can hold. */
static const double WIDEST = 1e153, NARROWEST = 1e-152;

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

/* Returns false unless the options settle the role. */
static bool cast_as_asked(prc_sheet_column *column, bool only)
{
    static const struct {
        unsigned uses;
        prc_role role;
    } ROLES[] = {{PRC_GROUPS, PRC_GROUP},      {PRC_SUBJECTS, PRC_SUBJECT},
                 {PRC_TIMES, PRC_TIME},        {PRC_MODERATES, PRC_MODERATOR},
                 {PRC_ADJUSTS, PRC_COVARIATE}, {PRC_WEIGHS, PRC_WEIGHT},
                 {PRC_DROPPED, PRC_IGNORED},   {PRC_AS_LABEL, PRC_LABEL},
                 {PRC_ASKED_FOR, PRC_VARIABLE}};
    const bool unlisted = only && (column->uses & (PRC_KEPT | PRC_AS_VARIABLE)) == PRC_AS_VARIABLE;
    for (size_t k = 0; k < sizeof ROLES / sizeof *ROLES; k++) {
        if ((column->uses & ROLES[k].uses) && !(unlisted && ROLES[k].role == PRC_VARIABLE)) {
            column->role = ROLES[k].role;
            column->reason = "declared";
            return true;
        }
    }
    return false;
}

static void cast(const prc_sheet *sheet, prc_sheet_column *column, bool only)
{
    static const char *const REASONS[] = {
        [PRC_MEASURES] = "numbers",          [PRC_NOTHING] = "empty",
        [PRC_UNDETECTED] = "never detected", [PRC_WORDS] = "text",
        [PRC_IDENTIFIERS] = "identifiers",   [PRC_COUNTER] = "row counters",
        [PRC_OCCASIONS] = "occasions",       [PRC_TWO_VALUES] = "two-valued codes",
        [PRC_CODES] = "group codes"};
    const prc_content content = column->content;
    if (cast_as_asked(column, only)) {
        return;
    }
    if (column->uses == PRC_AS_CATEGORIES) {
        prc_sheet_cast(column, PRC_LABEL, "--categorical, but in neither --adjust nor --nominal");
        return;
    }
    if (column->aside) {
        prc_sheet_cast(column, PRC_LABEL, "descriptions of the samples");
    } else if (column->numeric && prc_names_survey_weights(column->name)) {
        prc_sheet_cast(column, PRC_LABEL, "survey weights, which --weights would apply");
    } else if (content == PRC_MEASURES) {
        prc_sheet_cast(column, only ? PRC_IGNORED : PRC_VARIABLE,
                       only ? "not in --keep" : REASONS[content]);
    } else {
        prc_sheet_cast(column, content < PRC_WORDS ? PRC_IGNORED : PRC_LABEL, REASONS[content]);
    }
    const bool padding = column->unnamed && (content == PRC_NOTHING || column->categorical);
    const bool header = sheet->transposed && column == sheet->columns;
    column->noted &= !only && !column->uses && !padding && !header;
}

precisio_status prc_sheet_choose_variables(prc_sheet *sheet)
{
    const bool only = keeps_only(sheet);
    sheet->variables = PRC_NEW(sheet->pool, prc_sheet_column *, sheet->width);
    for (int j = 0; sheet->variables && j < sheet->width; j++) {
        cast(sheet, &sheet->columns[j], only);
        sheet->variables[sheet->p++] = &sheet->columns[j];
    }
    prc_sheet_close_gaps(sheet);
    return PRC_CHECK(sheet->context, sheet->pool);
}

void prc_sheet_close_gaps(prc_sheet *sheet)
{
    int kept = 0;
    for (int j = 0; j < sheet->p; j++) {
        sheet->variables[kept] = sheet->variables[j];
        kept += sheet->variables[j]->role == PRC_VARIABLE;
    }
    sheet->p = kept;
}

const char *prc_sheet_note_unused(const prc_sheet *sheet)
{
    prc_pool *pool = sheet->pool;
    const char **names = PRC_NEW(pool, const char *, sheet->width), *all = "";
    bool *done = PRC_NEW(pool, bool, sheet->width);
    for (int first = 0; done && first < sheet->width; first++) {
        const prc_sheet_column *c = &sheet->columns[first];
        size_t count = 0;
        for (int j = first; c->noted && !done[first] && j < sheet->width; j++) {
            const prc_sheet_column *other = &sheet->columns[j];
            if (other->noted && strcmp(other->reason, c->reason) == 0) {
                names[count++] = other->unnamed && j == 0 ? "(row names)" : other->name;
                done[j] = j > first;
            }
        }
        const bool overruled = c->role == PRC_LABEL && !(c->uses & PRC_AS_CATEGORIES) &&
                               (c->content > PRC_WORDS || c->aside);
        if (count > 0) {
            prc_note(sheet->context, "Left out as %s: %s%s%s%s.", c->reason,
                     prc_phrase_columns(pool, names, count),
                     !c->detail  ? ""
                     : count > 1 ? "; the first is "
                                 : ", which is ",
                     c->detail ? c->detail : "", overruled ? "  (--keep overrides this)" : "");
            all = prc_phrase(pool, "%s; left out as %s%s: %s", all, c->reason,
                             overruled ? ", unless --keep names them" : "",
                             prc_phrase_names(pool, names, count, 4));
        }
    }
    return all;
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
    if (!small) {
        return PRECISIO_OK;
    }
    const char *message =
        prc_phrase(sheet->pool, "too few rows: %s, and at least %d are needed%s%s", small, fewest,
                   count ? "; correct the labels, or give --where " : "",
                   count ? prc_argument(sheet->pool, large, count) : "");
    const prc_remedy where = {"where", prc_list(sheet->pool, large, count)};
    return prc_sheet_doubt(
        sheet, (prc_doubt){message, sheet->options->group, {count ? where : (prc_remedy){0}}});
}

precisio_status prc_sheet_drop_constants(prc_sheet *sheet, const int *sets, int count,
                                         const char *reason)
{
    double *lows = PRC_NEW(sheet->pool, double, count),
           *highs = PRC_NEW(sheet->pool, double, count);
    for (int j = 0; highs && j < sheet->p; j++) {
        prc_sheet_column *column = sheet->variables[j];
        bool varies = false;
        for (int k = 0; k < count; k++) {
            lows[k] = INFINITY, highs[k] = -INFINITY;
        }
        for (int i = 0; i < sheet->rows; i++) {
            const double x = column->numbers[i];
            if (sheet->member[i] >= 0) {
                lows[sets[i]] = x < lows[sets[i]] ? x : lows[sets[i]];
                highs[sets[i]] = x > highs[sets[i]] ? x : highs[sets[i]];
            }
        }
        for (int k = 0; k < count; k++) {
            const double width = highs[k] - lows[k];
            const bool here = width > 2 * DBL_EPSILON * fabs(highs[k]);
            varies |= here;
            if (here && (width > WIDEST || width < NARROWEST)) {
                return PRC_REFUSE(sheet->context,
                                  "column %s runs from %g to %g, a spread whose precision no "
                                  "number can hold: change its units",
                                  prc_phrase_quote(sheet->pool, column->name), lows[k], highs[k]);
            }
        }
        if (!varies) {
            prc_sheet_cast(column, PRC_IGNORED, reason);
        }
    }
    prc_sheet_close_gaps(sheet);
    return PRC_CHECK(sheet->context, sheet->pool);
}

/* Occasions and two-valued codes have an order, and so could stand in. */
static precisio_status refuse_few_variables(const prc_sheet *sheet)
{
    const char *names[PRC_NAMES_IN_MESSAGE];
    int count = 0;
    for (int j = 0; j < sheet->width && count < PRC_NAMES_IN_MESSAGE; j++) {
        const prc_sheet_column *c = &sheet->columns[j];
        names[count] = c->name;
        count += c->noted && c->role == PRC_LABEL && c->content >= PRC_OCCASIONS &&
                 c->content <= PRC_TWO_VALUES;
    }
    const char *message =
        prc_phrase(sheet->pool, "the table has %d variable%s, and at least 2 are needed%s",
                   sheet->p, prc_plural((size_t)sheet->p), prc_sheet_note_unused(sheet));
    const prc_remedy keep = {"keep", prc_list(sheet->pool, names, count)};
    return prc_sheet_doubt(sheet, sheet->p + count >= 2 ? (prc_doubt){message, keep.value, {keep}}
                                                        : (prc_doubt){.message = message});
}

precisio_status prc_sheet_check_size(prc_sheet *sheet)
{
    precisio_status status;
    PRC_TRY(check_rows(sheet));
    PRC_TRY(prc_sheet_drop_constants(sheet, sheet->member, sheet->group_count,
                                     sheet->labels ? "constant in every group" : "constant"));
    if (sheet->p < 2) {
        return refuse_few_variables(sheet);
    }
    PRC_TRY(prc_sheet_leave_out(sheet, has_no_measurement, NULL, "with no measurement"));
    status = check_rows(sheet);
done:
    return status;
}
