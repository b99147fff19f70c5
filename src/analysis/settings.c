#include "analysis/settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/value.h"
#include "table/cell.h"
#include "table/declared.h"

typedef struct entry {
    precisio_option option;
    unsigned verbs;
    size_t offset;
} entry;

static const entry ENTRIES[] = {
#define PRC_OPTION(field, name, kind, verbs, ...)                                                  \
    {{name, PRECISIO_OPTION_##kind, __VA_ARGS__}, verbs, PLACE(field)},
#define PLACE(field) offsetof(prc_settings, table.field)
#include "table/options.def"
#undef PLACE
#define PLACE(field) offsetof(prc_settings, recipe.field)
#include "simulate/options.def"
#undef PLACE
#define PLACE(field) offsetof(prc_settings, field)
#include "analysis/options/all.def"
#undef PLACE
#undef PRC_OPTION
};

enum { ENTRY_COUNT = sizeof ENTRIES / sizeof *ENTRIES, WORD_SIZE = 32 };

/* `predict` reads its table as a fit does, and `plan` rehearses fits. */
static unsigned verbs_of(const entry *e)
{
    const char *name = e->option.name;
    const bool reads = prc_cell_is_one_of(
        name, "na|transpose|no-transpose|long|samples|sheet|encoding|header|decimal");
    return e->verbs | (reads ? PRC_PREDICT : 0) |
           (prc_cell_is_one_of(name, "seed|fdr") ? PRC_PLAN : 0);
}

const precisio_option *prc_option_at(prc_verb verb, size_t index)
{
    for (size_t e = 0; e < ENTRY_COUNT; e++) {
        if ((verbs_of(&ENTRIES[e]) & verb) && index-- == 0) {
            return &ENTRIES[e].option;
        }
    }
    return NULL;
}

static bool same_name(const char *name, const char *given)
{
    while (given && *name && (*name == *given || (*name == '-' && *given == '_'))) {
        name++, given++;
    }
    return given && *name == *given;
}

bool prc_settings_given(const prc_settings *settings, const char *name)
{
    const entry *found = ENTRIES;
    while (strcmp(found->option.name, name) != 0 || !(verbs_of(found) & settings->verb)) {
        if (++found == ENTRIES + ENTRY_COUNT) {
            return false;
        }
    }
    bool given = false;
    for (size_t i = 0; settings->given && i < settings->given->count; i++) {
        given |= same_name(name, settings->given->items[i]->name);
    }
    return given && (found->option.kind != PRECISIO_OPTION_FLAG ||
                     *(const bool *)((const char *)settings + found->offset));
}

static const char *dashes(const precisio_option *option)
{
    return option->name[1] ? "--" : "-";
}

static precisio_status wrong_form(prc_context *context, const precisio_option *option,
                                  const char *wanted, const precisio_value *given)
{
    const char *text = given->texts && given->count == 1 ? given->texts[0] : NULL;
    return PRC_REFUSE(context, "%s%s takes %s%s%s%s", dashes(option), option->name, wanted,
                      text ? ", not '" : "", text ? text : "", text ? "'" : "");
}

static precisio_status check_range(prc_context *context, const precisio_option *option, double x)
{
    if (!(x >= option->minimum && x <= option->maximum)) {
        const bool low = !(x > option->maximum);
        return PRC_REFUSE(context, "%s%s must be at %s %.15g, not %.15g", dashes(option),
                          option->name, low ? "least" : "most",
                          low ? option->minimum : option->maximum, x);
    }
    if (option->kind == PRECISIO_OPTION_INTEGER && x != floor(x)) {
        return PRC_REFUSE(context, "%s%s takes a whole number, not %.15g", dashes(option),
                          option->name, x);
    }
    return PRECISIO_OK;
}

/* Appends the numbers of a vector, or of texts that have commas between them. */
static bool gather_numbers(const precisio_value *given, precisio_value *numbers)
{
    for (size_t i = 0; i < given->count; i++) {
        if (given->numbers) {
            prc_value_append_number(numbers, given->numbers[i]);
            continue;
        }
        const char *text = given->texts ? given->texts[i] : NULL;
        char *end = NULL;
        do {
            const double number = text ? strtod(text, &end) : 0;
            if (end == text || (*end != ',' && *end != '\0')) {
                return false;
            }
            prc_value_append_number(numbers, number);
            text = end + 1;
        } while (*end == ',');
    }
    return given->count > 0;
}

/* Records a number, or for the kind NUMBERS several. */
static precisio_status record_numbers(prc_context *context, const precisio_option *option,
                                      const precisio_value *given, precisio_value *kept)
{
    const bool several = option->kind == PRECISIO_OPTION_NUMBERS;
    const bool valid = gather_numbers(given, kept);
    if (kept->failed) {
        return PRC_NO_MEMORY(context);
    }
    if (!valid || (!several && kept->count != 1)) {
        return wrong_form(context, option, several ? "numbers between commas" : "a number", given);
    }
    kept->rank = several;
    precisio_status status = PRECISIO_OK;
    for (size_t i = 0; i < kept->count && status == PRECISIO_OK; i++) {
        status = check_range(context, option, kept->numbers[i]);
    }
    return status;
}

/* The index of `text` among the words between bars, which is copied to `word`; or -1. */
static int find_choice(const char *choices, const char *text, char word[WORD_SIZE])
{
    for (int index = 0; text && *choices; index++) {
        const size_t length = strcspn(choices, "|");
        snprintf(word, WORD_SIZE, "%.*s", (int)length, choices);
        if (strcasecmp(word, text) == 0 || same_name(word, text)) {
            return index;
        }
        choices += length + (choices[length] == '|');
    }
    return -1;
}

/* Records texts. Numbers stand for their spelling, as in a missing-value code of -99. */
static void record_texts(const precisio_value *given, precisio_value *kept)
{
    for (size_t i = 0; i < given->count; i++) {
        char spelled[WORD_SIZE] = "";
        if (given->numbers) {
            snprintf(spelled, sizeof spelled, "%.15g", given->numbers[i]);
        }
        prc_value_append_text(kept, given->texts && given->texts[i] ? given->texts[i] : spelled);
    }
}

static precisio_status apply(prc_context *context, const precisio_option *option,
                             const precisio_value *given, precisio_value *record, void *field)
{
    const char *text = given->texts && given->count == 1 ? given->texts[0] : NULL;
    const precisio_option_kind kind = option->kind;
    char word[WORD_SIZE];
    if (kind == PRECISIO_OPTION_FLAG) {
        const int index = find_choice("false|true|0|1", text, word);
        if (index < 0 && !(given->numbers && given->count == 1 && !isnan(given->numbers[0]))) {
            return wrong_form(context, option, "true or false", given);
        }
        *(bool *)field = index < 0 ? given->numbers[0] != 0 : index % 2;
        precisio_value_add_number(record, option->name, PRECISIO_FLAGS, *(bool *)field);
    } else if (kind == PRECISIO_OPTION_CHOICE) {
        *(int *)field = find_choice(option->argument, text, word);
        if (*(int *)field < 0) {
            return wrong_form(context, option, option->argument, given);
        }
        precisio_value_add_text(record, option->name, word);
    } else if (kind == PRECISIO_OPTION_TEXT || kind == PRECISIO_OPTION_TEXTS ||
               kind == PRECISIO_OPTION_NAMES) {
        if (given->kind > PRECISIO_TEXTS || (kind == PRECISIO_OPTION_TEXT && given->count != 1)) {
            return wrong_form(context, option, "text", given);
        }
        precisio_value *kept = prc_value_add_texts(record, option->name, 0, NULL);
        record_texts(given, kept);
        if (!kept || kept->failed) {
            return PRC_NO_MEMORY(context);
        }
        if (kind == PRECISIO_OPTION_TEXT) {
            kept->rank = 0;
            *(const char **)field = kept->texts[0];
        } else {
            *(const precisio_value **)field = kept;
        }
    } else if (kind == PRECISIO_OPTION_TABLE || kind == PRECISIO_OPTION_DRAWS ||
               kind == PRECISIO_OPTION_MAPS ||
               (kind == PRECISIO_OPTION_MATRIX && (given->rank > 1 || given->items))) {
        *(const precisio_value **)field = given; /* its user knows the shape that it needs */
        precisio_value_add_text(record, option->name, "given");
    } else {
        const bool whole = kind == PRECISIO_OPTION_INTEGER;
        precisio_value *kept = prc_value_add_vector(
            record, option->name, whole ? PRECISIO_INTEGERS : PRECISIO_NUMBERS, 0, NULL);
        const precisio_status status =
            kept ? record_numbers(context, option, given, kept) : PRC_NO_MEMORY(context);
        if (status != PRECISIO_OK) {
            return status;
        }
        if (whole) {
            *(int64_t *)field = (int64_t)kept->numbers[0];
        } else if (kind == PRECISIO_OPTION_NUMBER) {
            *(double *)field = kept->numbers[0];
        } else {
            *(const precisio_value **)field = kept;
        }
    }
    return record->failed ? PRC_NO_MEMORY(context) : PRECISIO_OK;
}

static precisio_status check_names(prc_context *context, prc_verb verb,
                                   const precisio_value *options)
{
    if (options->kind != PRECISIO_RECORD) {
        return PRC_REFUSE(context, "the options must be a record of named values");
    }
    for (size_t i = 0; i < options->count; i++) {
        const char *name = options->items[i]->name;
        unsigned verbs = 0;
        for (size_t e = 0; e < ENTRY_COUNT; e++) {
            verbs |= same_name(ENTRIES[e].option.name, name) ? verbs_of(&ENTRIES[e]) : 0;
        }
        if (!(verbs & verb)) {
            return PRC_REFUSE(context, "'%s' is not an option%s", name ? name : "",
                              verbs ? " of this command" : "");
        }
    }
    return PRECISIO_OK;
}

/* The verbs themselves ask whether there are groups or a moderator, so those roles of --columns are
 * also settings. */
static precisio_status take_design(prc_context *context, prc_verb verb, prc_table_options *options,
                                   precisio_value *record)
{
    prc_pool pool = {0};
    prc_declarations declared = {0};
    const precisio_status status =
        prc_declarations_read(context, &pool, options->columns, &declared);
    for (int k = 0;
         status == PRECISIO_OK && k < declared.count && !options->group && !options->moderator;
         k++) {
        const prc_declaration *item = &declared.items[k];
        if (item->role == PRC_GROUP) {
            precisio_value_add_text(record, "group", item->name);
            options->group = precisio_get_text(record, "group");
        } else if (item->role == PRC_MODERATOR &&
                   (verb & (PRC_ANALYZE | PRC_COMPARE | PRC_INSPECT))) {
            precisio_value_add_text(record, "moderator", item->name);
            options->moderator = precisio_get_text(record, "moderator");
        }
    }
    prc_pool_free(&pool);
    return status ? status : PRC_CHECK(context, record);
}

precisio_status prc_settings_read(prc_context *context, prc_verb verb,
                                  const precisio_value *options, precisio_value *record,
                                  prc_settings *settings)
{
    precisio_status status = options ? check_names(context, verb, options) : PRECISIO_OK;
    precisio_value *others = precisio_value_new(PRECISIO_RECORD);
    if (!record || !others) {
        status = PRC_NO_MEMORY(context);
    }
    *settings = (prc_settings){.verb = verb, .given = options};
    for (size_t e = 0; e < ENTRY_COUNT && status == PRECISIO_OK; e++) {
        const precisio_option *option = &ENTRIES[e].option;
        const bool applies = verbs_of(&ENTRIES[e]) & verb;
        void *field = (char *)settings + ENTRIES[e].offset;
        char *spelled = (char *)option->fallback;
        const precisio_value fallback = {.kind = PRECISIO_TEXTS, .count = 1, .texts = &spelled};
        const precisio_value *given = spelled ? &fallback : NULL;
        for (size_t i = 0; applies && options && i < options->count; i++) {
            given = same_name(option->name, options->items[i]->name) ? options->items[i] : given;
        }
        /* One verb may run another's step, so the others' scalar defaults are set as well. */
        if (given && (applies || option->kind <= PRECISIO_OPTION_CHOICE)) {
            status = apply(context, option, given, applies ? record : others, field);
        } else if (option->kind == PRECISIO_OPTION_INTEGER) {
            *(int64_t *)field = -1;
        } else if (option->kind == PRECISIO_OPTION_CHOICE) {
            *(int *)field = -1;
        } else if (option->kind == PRECISIO_OPTION_NUMBER) {
            *(double *)field = NAN;
        }
    }
    precisio_value_free(others);
    if (status == PRECISIO_OK && settings->table.columns) {
        status = take_design(context, verb, &settings->table, record);
    }
    return status;
}
