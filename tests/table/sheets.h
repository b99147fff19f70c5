/* The table's own steps, without the models that follow them. */
#ifndef TEST_SHEETS_H
#define TEST_SHEETS_H

#include "analysis/settings.h"
#include "base/phrase.h"
#include "base/random.h"
#include "base/value.h"
#include "support/tables.h"
#include "table/sheet.h"

static prc_sheet sheet;

static inline precisio_status prepare_with(const precisio_value *table,
                                           const precisio_value *options)
{
    precisio_value *record = test_keep(precisio_value_new(PRECISIO_RECORD));
    prc_settings *settings = NEW(prc_settings, 1);
    context.notes = prc_value_add_texts(record, "notes", 0, NULL);
    assert_ok(prc_settings_read(&context, PRC_NETWORK, options, record, settings));
    sheet = (prc_sheet){.context = &context, .pool = &pool, .options = &settings->table};
    return prc_sheet_prepare(&sheet, table);
}

static inline precisio_status prepare(const precisio_value *table, const char *options)
{
    return prepare_with(table, test_options(options));
}

static inline precisio_status prepare_file(const void *bytes, size_t size,
                                           const precisio_value *options)
{
    precisio_value *table;
    const precisio_status status =
        precisio_read_table(table_file(bytes, size), options, &table, context.error);
    return status ? status : prepare_with(test_keep(table), options);
}

static inline precisio_status prepare_text(const char *text, const char *options)
{
    return prepare_file(text, strlen(text), test_options(options));
}

static inline bool noted(const char *words)
{
    for (size_t k = 0; k < context.notes->count; k++) {
        if (strstr(context.notes->texts[k], words)) {
            return true;
        }
    }
    return false;
}

/* The variables' names, with commas between them. */
static inline const char *sheet_names(void)
{
    const char *list = sheet.variables[0]->name;
    for (int j = 1; j < sheet.p; j++) {
        list = prc_phrase(&pool, "%s,%s", list, sheet.variables[j]->name);
    }
    return list;
}

static inline int rows_in_use(void)
{
    int count = 0;
    for (int i = 0; i < sheet.rows; i++) {
        count += sheet.member[i] >= 0;
    }
    return count;
}

#endif
