/* The options that name columns and rows. */
#include <string.h>

#include "base/phrase.h"
#include "table/cell.h"
#include "table/declared.h"

static precisio_status no_such_columns(const prc_sheet *sheet, const char *option,
                                       const char *const *unknown, size_t count)
{
    const char *names[PRC_NAMES_IN_MESSAGE];
    for (int j = 0; j < sheet->width && j < PRC_NAMES_IN_MESSAGE; j++) {
        names[j] = sheet->columns[j].name;
    }
    return PRC_REFUSE(
        sheet->context, "--%s names %s, which %s; the columns are %s", option,
        prc_phrase_names(sheet->pool, unknown, count, PRC_NAMES_IN_MESSAGE),
        count == 1 ? "is not a column" : "are not columns",
        prc_phrase_names(sheet->pool, names, (size_t)sheet->width, PRC_NAMES_IN_MESSAGE));
}

static precisio_status no_such_column(const prc_sheet *sheet, const char *option, const char *name)
{
    return no_such_columns(sheet, option, &name, 1);
}

/* Its index, or -1. */
static int find_column(const prc_sheet *sheet, const char *name, size_t size)
{
    size_t length;
    const char *start = prc_cell_trim(prc_phrase(sheet->pool, "%.*s", (int)size, name), &length);
    return prc_lookup_find(&sheet->names, prc_phrase(sheet->pool, "%.*s", (int)length, start));
}

static bool has_title(const prc_sheet *sheet, const void *titles, int row)
{
    const char *title = prc_sheet_title(sheet, row);
    return title && prc_lookup_find(titles, title) >= 0;
}

static prc_lookup list_titles(const prc_sheet *sheet)
{
    const char **titles = PRC_NEW(sheet->pool, const char *, sheet->rows);
    for (int i = 0; titles && i < sheet->rows; i++) {
        titles[i] = prc_sheet_title(sheet, i);
    }
    return prc_lookup_make(sheet->pool, titles, titles ? sheet->rows : 0);
}

/* --drop also takes the names of rows. */
static precisio_status mark_columns(prc_sheet *sheet, const char *option,
                                    const precisio_value *lists, unsigned use)
{
    prc_lookup titles = {0};
    const char *unknown[PRC_NAMES_IN_MESSAGE];
    const char **rows = PRC_NEW(sheet->pool, const char *, lists ? sheet->rows : 0);
    size_t count = 0;
    for (size_t k = 0; lists && rows && k < lists->count; k++) {
        for (const char *list = lists->texts[k], *name; *list;) {
            const char *start = list;
            const int j = prc_lookup_next(sheet->pool, &sheet->names, &list, &name);
            if (j >= 0) {
                sheet->columns[j].uses |= use;
                continue;
            }
            list = start;
            titles = use == PRC_DROPPED && !titles.entries ? list_titles(sheet) : titles;
            const int i = prc_lookup_next(sheet->pool, &titles, &list, &name);
            if (i >= 0) {
                rows[i] = name;
            } else if (count++ < PRC_NAMES_IN_MESSAGE) {
                unknown[count - 1] = name;
            }
        }
    }
    if (count > 0) {
        return no_such_columns(sheet, option, unknown, count);
    }
    titles = prc_lookup_make(sheet->pool, rows, titles.entries ? sheet->rows : 0);
    return titles.count > 0 ? prc_sheet_leave_out(sheet, has_title, &titles, "named in --drop")
                            : PRC_CHECK(sheet->context, sheet->pool);
}

static precisio_status mark_column(prc_sheet *sheet, const char *option, const char *name,
                                   unsigned use)
{
    const int j = name ? find_column(sheet, name, strlen(name)) : -1;
    if (j >= 0) {
        sheet->columns[j].uses |= use;
    }
    return name && j < 0 ? no_such_column(sheet, option, name) : PRECISIO_OK;
}

static precisio_status check_one_kind(const prc_sheet *sheet)
{
    for (int j = 0; j < sheet->width; j++) {
        const unsigned kinds = sheet->columns[j].uses & PRC_KIND_GIVEN;
        if (kinds & (kinds - 1)) {
            return PRC_REFUSE(
                sheet->context,
                "name %s in only one of --ordinal, --nominal, --continuous and --categorical",
                prc_phrase_quote(sheet->pool, sheet->columns[j].name));
        }
    }
    return PRECISIO_OK;
}

precisio_status prc_sheet_read_uses(prc_sheet *sheet)
{
    const prc_table_options *options = sheet->options;
    precisio_status status;
    PRC_TRY(mark_columns(sheet, "drop", options->drop, PRC_DROPPED));
    PRC_TRY(mark_columns(sheet, "keep", options->keep, PRC_KEPT));
    PRC_TRY(mark_columns(sheet, "adjust", options->adjust, PRC_ADJUSTS));
    PRC_TRY(mark_columns(sheet, "ordinal", options->ordinal, PRC_AS_ORDINAL));
    PRC_TRY(mark_columns(sheet, "nominal", options->nominal, PRC_AS_NOMINAL));
    PRC_TRY(mark_columns(sheet, "continuous", options->continuous, PRC_AS_CONTINUOUS));
    PRC_TRY(mark_columns(sheet, "categorical", options->categorical, PRC_AS_CATEGORIES));
    PRC_TRY(mark_column(sheet, "group", options->group, PRC_GROUPS));
    PRC_TRY(mark_column(sheet, "moderator", options->moderator,
                        PRC_MODERATES | PRC_ADJUSTS | PRC_AS_CONTINUOUS));
    PRC_TRY(mark_column(sheet, "weights", options->weights, PRC_WEIGHS));
    PRC_TRY(mark_column(sheet, "subject", options->subject, PRC_SUBJECTS));
    PRC_TRY(mark_columns(sheet, "time", options->time, PRC_TIMES));
    if (options->time && options->time->count > 0) {
        const char *list = options->time->texts[0], *name;
        const int first = prc_lookup_next(sheet->pool, &sheet->names, &list, &name);
        if (first >= 0) {
            sheet->columns[first].uses |= PRC_DAYS;
        }
    }
    PRC_TRY(check_one_kind(sheet));
    for (int j = 0; j < sheet->width; j++) {
        sheet->columns[j].transform = options->transform;
    }
    status = sheet->declared ? prc_sheet_apply_declared(sheet) : PRECISIO_OK;
done:
    return status;
}

/* The column before an equals sign, which its name may also hold, or -1. `*values` is what follows
 * the sign. */
static int split_filter(const prc_sheet *sheet, const char *filter, const char **values)
{
    int j = -1;
    for (const char *equals = strchr(filter, '='); equals && j < 0;
         equals = strchr(equals + 1, '=')) {
        j = find_column(sheet, filter, (size_t)(equals - filter));
        *values = equals + 1;
    }
    return j;
}

static precisio_status apply_filter(prc_sheet *sheet, const char *filter)
{
    precisio_status status;
    const char *values = "", *value;
    prc_levels levels;
    const int j = split_filter(sheet, filter, &values);
    if (!*values) {
        return PRC_REFUSE(sheet->context, "--where takes COLUMN=VALUE,VALUE, not %s",
                          prc_phrase_quote(sheet->pool, filter));
    }
    if (j < 0) {
        return no_such_column(sheet, "where",
                              prc_phrase(sheet->pool, "%.*s", (int)strcspn(filter, "="), filter));
    }
    prc_sheet_column *column = &sheet->columns[j];
    PRC_TRY(prc_sheet_levels(sheet, column, &levels));
    const prc_lookup lookup = prc_lookup_make(sheet->pool, levels.labels, levels.count);
    bool *wanted = PRC_NEW(sheet->pool, bool, levels.count);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    while (*values) {
        int level = prc_lookup_next(sheet->pool, &lookup, &values, &value);
        double number;
        prc_cell_number(value, '.', &number);
        for (int i = 0; i < sheet->rows && level < 0; i++) { /* the code behind a label */
            const char *text = column->texts ? column->texts[i] : NULL;
            const bool same =
                column->numbers[i] == number || (text && prc_label_compare(text, value) == 0);
            level = same ? levels.of_row[i] : -1;
        }
        if (level < 0) {
            return PRC_REFUSE(
                sheet->context, "--where asks for %s, but column %s holds %s",
                prc_phrase_quote(sheet->pool, value), prc_phrase_quote(sheet->pool, column->name),
                levels.count ? prc_phrase_names(sheet->pool, levels.labels, (size_t)levels.count,
                                                PRC_NAMES_IN_MESSAGE)
                             : "nothing");
        }
        wanted[level] = true;
    }
    const char *reason = prc_phrase(sheet->pool, "not where %s", filter);
    int before = 0, after = 0;
    for (int i = 0; i < sheet->rows; i++) {
        before += sheet->member[i] >= 0;
        sheet->reasons[i] = sheet->member[i] >= 0 ? reason : sheet->reasons[i];
        sheet->member[i] = levels.of_row[i] >= 0 && wanted[levels.of_row[i]] ? 0 : -1;
        after += sheet->member[i] >= 0;
    }
    column->uses |= PRC_FILTERS;
    prc_note(sheet->context, "Used the %d of %d rows where %s.", after, before, filter);
done:
    return status;
}

static bool lacks_label(const prc_sheet *sheet, const void *column, int row)
{
    const prc_sheet_column *labels = column;
    return isnan(labels->numbers[row]) && !prc_sheet_label(sheet, labels, row);
}

static precisio_status assign_groups(prc_sheet *sheet, const prc_sheet_column *column)
{
    precisio_status status;
    prc_levels levels;
    const char *name = prc_phrase_quote(sheet->pool, column->name);
    PRC_TRY(prc_sheet_levels(sheet, column, &levels));
    if (levels.count == 0 || levels.count > PRECISIO_MAX_GROUPS) {
        return PRC_REFUSE(sheet->context,
                          "column %s has %d different values, and --group takes from 1 to %d", name,
                          levels.count, PRECISIO_MAX_GROUPS);
    }
    if (levels.respelled) {
        prc_note(sheet->context,
                 "Labels in %s that differ only in letter case, spaces or Unicode form, such as %s "
                 "and %s, are "
                 "one group.",
                 name, prc_phrase_quote(sheet->pool, levels.spelled_as),
                 prc_phrase_quote(sheet->pool, levels.respelled));
    }
    sheet->member = levels.of_row;
    sheet->group_count = levels.count;
    sheet->labels = levels.labels;
done:
    return status;
}

precisio_status prc_sheet_choose_rows(prc_sheet *sheet)
{
    precisio_status status = PRECISIO_OK;
    const precisio_value *filters = sheet->options->where;
    const prc_sheet_column *groups = NULL;
    for (size_t k = 0; filters && k < filters->count; k++) {
        PRC_TRY(apply_filter(sheet, filters->texts[k]));
    }
    for (int j = 0; j < sheet->width; j++) {
        const prc_sheet_column *column = &sheet->columns[j];
        groups = column->uses & PRC_GROUPS ? column : groups;
        if (column->uses & (PRC_GROUPS | PRC_ADJUSTS | PRC_SUBJECTS | PRC_TIMES)) {
            const char *reason =
                prc_phrase(sheet->pool, "with no %s in %s", column == groups ? "group" : "value",
                           prc_phrase_quote(sheet->pool, column->name));
            PRC_TRY(prc_sheet_leave_out(sheet, lacks_label, column, reason));
        }
    }
    status = groups ? assign_groups(sheet, groups) : PRECISIO_OK;
done:
    return status;
}
