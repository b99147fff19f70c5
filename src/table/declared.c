#include "table/declared.h"

#include <string.h>
#include <strings.h>

#include "base/phrase.h"
#include "table/cell.h"

const char *const PRC_ROLE_WORDS[] = {"",      "variable",  "group",     "subject",
                                      "time",  "covariate", "moderator", "weight",
                                      "label", "ignored",   NULL};
const char *const PRC_KIND_WORDS[] = {"",        "continuous",  "censored", "binary",
                                      "ordinal", "count",       "relative", "log-ratio",
                                      "nominal", "categorical", NULL};
const char *const PRC_TRANSFORM_WORDS[] = {"", "none", "log", "rank", NULL};

enum { MOST_SETS = 1000 };

static const precisio_value *find_field(const precisio_value *table, const char *name)
{
    for (size_t k = 0; table->kind == PRECISIO_TABLE && k < table->count; k++) {
        const precisio_value *field = table->items[k];
        if (field->name && field->kind <= PRECISIO_TEXTS && strcasecmp(field->name, name) == 0) {
            return field;
        }
    }
    return NULL;
}

/* The cell's text, without the apostrophe that keeps a spreadsheet from running it. */
static const char *text_at(prc_pool *pool, const precisio_value *field, size_t row)
{
    if (!field || row >= field->count || (field->numbers && isnan(field->numbers[row]))) {
        return "";
    }
    if (field->numbers) {
        return prc_phrase(pool, "%.15g", field->numbers[row]);
    }
    size_t length;
    const char *text = prc_cell_trim(field->texts[row] ? field->texts[row] : "", &length);
    const char guarded = text[strspn(text, "'")];
    const bool guard = *text == '\'' && guarded && strchr("=+-@", guarded);
    return prc_phrase(pool, "%.*s", (int)length - guard, text + guard);
}

static precisio_status read_word(prc_context *context, prc_pool *pool, const precisio_value *table,
                                 const char *field, size_t row, const char *const *words, int *word)
{
    const char *text = text_at(pool, find_field(table, field), row);
    text = prc_cell_is_missing(text) ? "" : text;
    for (*word = 0; words[*word]; ++*word) {
        if (strcasecmp(words[*word], text) == 0) {
            return PRECISIO_OK;
        }
    }
    return PRC_REFUSE(context, "--columns gives %s the %s %s; it knows %s",
                      prc_phrase_quote(pool, text_at(pool, find_field(table, "name"), row)), field,
                      prc_phrase_quote(pool, text),
                      prc_phrase_names(pool, words + 1, (size_t)*word - 1, PRC_NAMES_IN_MESSAGE));
}

precisio_status prc_declarations_read(prc_context *context, prc_pool *pool,
                                      const precisio_value *table, prc_declarations *declared)
{
    precisio_status status;
    const precisio_value *names = find_field(table, "name");
    if (!names || names->count > PRC_MAX_COLUMNS ||
        !(find_field(table, "role") || find_field(table, "kind") ||
          find_field(table, "transform"))) {
        return PRC_REFUSE(context, "--columns takes a table such as a result's columns.csv, with "
                                   "the column 'name' and any of 'role', 'kind' and 'transform'");
    }
    *declared = (prc_declarations){(int)names->count, PRC_NEW(pool, prc_declaration, names->count)};
    PRC_TRY(PRC_CHECK(context, pool));
    for (size_t k = 0; k < names->count; k++) {
        const char *name = text_at(pool, names, k),
                   *set = text_at(pool, find_field(table, "set"), k);
        int role, kind, transform;
        double number = 0;
        PRC_TRY(read_word(context, pool, table, "role", k, PRC_ROLE_WORDS, &role));
        PRC_TRY(read_word(context, pool, table, "kind", k, PRC_KIND_WORDS, &kind));
        PRC_TRY(read_word(context, pool, table, "transform", k, PRC_TRANSFORM_WORDS, &transform));
        if (!prc_cell_is_missing(set) && !(prc_cell_number(set, '.', &number) && number >= 1 &&
                                           number <= MOST_SETS && number == floor(number))) {
            return PRC_REFUSE(context, "--columns gives %s the set %s; it takes 1 to %d",
                              prc_phrase_quote(pool, name), prc_phrase_quote(pool, set), MOST_SETS);
        }
        declared->items[k] = (prc_declaration){*name ? name : "NA", (prc_role)role,
                                               (prc_kind_word)kind, transform, .set = (int)number};
    }
    status = PRC_CHECK(context, pool);
done:
    return status;
}

/* Names that are numbers, such as 400.10, may have been read as numbers on the way. */
prc_declaration **prc_declarations_match(const prc_sheet *sheet, const char *const *names,
                                         int count)
{
    prc_declaration **matches = PRC_NEW(sheet->pool, prc_declaration *, count);
    const char **numbers = PRC_NEW(sheet->pool, const char *, count);
    if (!numbers || !sheet->declared) {
        return numbers ? matches : NULL;
    }
    for (int j = 0; j < count; j++) {
        double x;
        const bool number = names[j] && prc_cell_number(names[j], '.', &x);
        numbers[j] = number ? prc_phrase(sheet->pool, "%.15g", x) : NULL;
    }
    const prc_lookup as_given = prc_lookup_make(sheet->pool, names, count),
                     as_numbers = prc_lookup_make(sheet->pool, numbers, count);
    for (int k = 0; k < sheet->declared->count; k++) {
        prc_declaration *item = &sheet->declared->items[k];
        int j = prc_lookup_find(&as_given, item->name);
        j = j < 0 ? prc_lookup_find(&as_numbers, item->name) : j;
        if (j >= 0 && !matches[j]) {
            matches[j] = item;
            item->found = true;
        }
    }
    return matches;
}

static void declare_variable(const prc_declaration *item, prc_sheet_column *column)
{
    if (item->kind == PRC_SAID_NOMINAL) {
        column->uses |= PRC_AS_NOMINAL;
    } else if (item->kind >= PRC_SAID_COUNT) {
        column->uses |= PRC_AS_PART;
        column->kind = (prc_kind)(PRC_COUNTS + (item->kind - PRC_SAID_COUNT));
        column->composition = item->set ? item->set : MOST_SETS + (int)column->kind;
    } else if (item->kind >= PRC_SAID_BINARY) {
        column->uses |= PRC_AS_ORDINAL;
    } else if (item->kind != PRC_SAID_NOTHING) {
        column->uses |= PRC_AS_CONTINUOUS | PRC_FLOOR_GIVEN;
        column->floored = item->kind == PRC_SAID_CENSORED;
    }
}

/* `taken` has the uses that flags have given to any column. */
static precisio_status declare(const prc_sheet *sheet, const prc_declaration *item, unsigned taken,
                               prc_sheet_column *column)
{
    static const unsigned USES[] = {
        0,           PRC_AS_VARIABLE, PRC_GROUPS, PRC_SUBJECTS, PRC_TIMES,
        PRC_ADJUSTS, PRC_ADJUSTS,     PRC_WEIGHS, PRC_AS_LABEL, PRC_DROPPED};
    const unsigned kinds = PRC_KIND_GIVEN;
    const unsigned use = USES[item->role],
                   single = PRC_GROUPS | PRC_SUBJECTS | PRC_TIMES | PRC_WEIGHS;
    const bool has_kind = column->uses & kinds;
    if (!(column->uses & ~(kinds | PRC_JOINS)) && !(has_kind && item->role >= PRC_LABEL)) {
        column->uses |= use & single & taken ? PRC_AS_LABEL : use;
    }
    column->transform = column->transform ? column->transform : item->transform;
    if (has_kind || (column->uses & (single | PRC_AS_LABEL | PRC_DROPPED))) {
        return PRECISIO_OK;
    }
    if (column->uses & PRC_ADJUSTS) {
        const bool categories = item->role == PRC_COVARIATE && item->kind == PRC_SAID_CATEGORICAL;
        const bool number = item->role == PRC_COVARIATE && item->kind == PRC_SAID_CONTINUOUS;
        column->uses |= (categories ? PRC_AS_CATEGORIES : 0) | (number ? PRC_AS_CONTINUOUS : 0);
    } else if (item->kind == PRC_SAID_CATEGORICAL) {
        return PRC_REFUSE(
            sheet->context,
            "--columns calls %s categorical, which only a covariate can be; a variable is nominal",
            prc_phrase_quote(sheet->pool, column->name));
    } else {
        declare_variable(item, column);
    }
    return PRECISIO_OK;
}

/* A column that was not to be used may as well be absent. */
static precisio_status check_found(const prc_sheet *sheet, const char **names)
{
    size_t count = 0;
    for (int k = 0; k < sheet->declared->count; k++) {
        const prc_declaration *item = &sheet->declared->items[k];
        if (!item->found && item->role < PRC_LABEL && count++ < PRC_NAMES_IN_MESSAGE) {
            names[count - 1] = item->name;
        }
    }
    return count == 0
               ? PRECISIO_OK
               : PRC_REFUSE(sheet->context,
                            "--columns has %s twice, or the table has no such column",
                            prc_phrase_names(sheet->pool, names, count, PRC_NAMES_IN_MESSAGE));
}

precisio_status prc_sheet_read_declared(prc_sheet *sheet)
{
    if (!sheet->options->columns) {
        return PRECISIO_OK;
    }
    sheet->declared = PRC_NEW(sheet->pool, prc_declarations, 1);
    return sheet->declared ? prc_declarations_read(sheet->context, sheet->pool,
                                                   sheet->options->columns, sheet->declared)
                           : PRC_NO_MEMORY(sheet->context);
}

precisio_status prc_sheet_apply_declared(prc_sheet *sheet)
{
    precisio_status status;
    const char **names = PRC_NEW(sheet->pool, const char *, sheet->width + PRC_NAMES_IN_MESSAGE);
    unsigned taken = 0;
    int holders[PRC_IGNORED + 1] = {0};
    for (int j = 0; names && j < sheet->width; j++) {
        names[j] = sheet->columns[j].name;
        taken |= sheet->columns[j].uses;
    }
    prc_declaration **items = prc_declarations_match(sheet, names, sheet->width);
    PRC_TRY(PRC_CHECK(sheet->context, sheet->pool));
    for (int j = 0; j < sheet->width; j++) {
        const prc_role role = items[j] ? items[j]->role : PRC_NO_ROLE;
        if (++holders[role] > 1 && ((role >= PRC_GROUP && role < PRC_TIME) || role == PRC_WEIGHT)) {
            return PRC_REFUSE(sheet->context, "--columns gives two columns the role '%s'",
                              PRC_ROLE_WORDS[role]);
        }
        PRC_TRY(items[j] ? declare(sheet, items[j], taken, &sheet->columns[j]) : PRECISIO_OK);
    }
    status = check_found(sheet, names);
done:
    return status;
}
