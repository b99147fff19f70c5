/* Which files a result becomes. docs/files.md describes them. */
#include "io/write.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/methods.h"
#include "io/folder.h"
#include "io/formats.h"
#include "io/json.h"
#include "table/cell.h"

enum { NAME_SIZE = 256 };

static bool is_among(const char *word, const char *const *words)
{
    while (word && *words && strcmp(word, *words) != 0) {
        words++;
    }
    return word && *words;
}

/* A table's other columns may have missing cells, such as intervals where there is no posterior. */
static bool estimates_are_finite(const precisio_value *value)
{
    static const char *const ESTIMATES[] = {"pcor",      "pcor_a",   "pcor_b", "weight",
                                            "precision", "strength", NULL};
    for (size_t i = 0; value->numbers && i < value->count; i++) {
        if (!isfinite(value->numbers[i])) {
            return false;
        }
    }
    for (size_t i = 0; value->items && i < value->count; i++) {
        if (is_among(value->items[i]->name, ESTIMATES) && !estimates_are_finite(value->items[i])) {
            return false;
        }
    }
    return true;
}

static bool is_rectangular(const precisio_value *table)
{
    for (size_t j = 0; j < table->count; j++) {
        const precisio_value *column = table->items[j];
        if (column->kind > PRECISIO_TEXTS || column->count != table->items[0]->count) {
            return false;
        }
    }
    return true;
}

static precisio_status write_file(prc_context *context, prc_folder *folder, const char *name,
                                  prc_writer writer, const precisio_value *value)
{
    FILE *file;
    const precisio_status status = prc_folder_start(context, folder, name, &file);
    return status != PRECISIO_OK
               ? status
               : prc_folder_finish(context, folder, name, file, writer(context, file, value));
}

/* Writes a table or an array, and passes over anything else. A `number` of 0 is left out. */
static precisio_status write_item(prc_context *context, prc_folder *folder, const char *stem,
                                  size_t number, const precisio_value *value)
{
    const bool table = value->kind == PRECISIO_TABLE, npy = value->numbers && value->rank > 2;
    if (!table && !npy && !(value->kind <= PRECISIO_TEXTS && value->rank == 2)) {
        return PRECISIO_OK;
    }
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.200s%s%.0zu.%s", stem, number ? "-" : "", number,
             npy ? "npy" : "csv");
    for (char *bar = strchr(name, '_'); bar; bar = strchr(bar, '_')) {
        *bar = '-';
    }
    if (table && !is_rectangular(value)) {
        return PRC_FAIL(context, "the columns of %s differ in length, so nothing was written",
                        name);
    }
    if (!estimates_are_finite(value)) {
        return PRC_FAIL(context, "an estimate in %s is infinite or NaN, so nothing was written",
                        name);
    }
    return write_file(context, folder, name,
                      table ? prc_write_table
                      : npy ? prc_write_npy
                            : prc_write_matrix,
                      value);
}

static precisio_status write_items(prc_context *context, prc_folder *folder,
                                   const precisio_value *result)
{
    precisio_status status = PRECISIO_OK;
    for (size_t i = 0; i < result->count; i++) {
        const precisio_value *item = result->items[i];
        const char *stem = item->name ? item->name : "";
        PRC_TRY(write_item(context, folder, stem, 0, item));
        for (size_t k = 0; item->kind == PRECISIO_LIST && k < item->count; k++) {
            PRC_TRY(write_item(context, folder, stem, k + 1, item->items[k]));
        }
    }
done:
    return status;
}

static precisio_status write_report(prc_context *context, FILE *file, const precisio_value *result)
{
    precisio_value *page = NULL;
    const precisio_status status = precisio_result_report(result, &page, context->error);
    if (status == PRECISIO_OK) {
        fputs(page->texts[0], file);
    }
    precisio_value_free(page);
    return status;
}

static precisio_status write_methods(prc_context *context, FILE *file, const precisio_value *result)
{
    precisio_value *holder = precisio_value_new(PRECISIO_RECORD);
    prc_methods_add(holder, result, NULL);
    const char *text = precisio_get_text(holder, "methods");
    fputs(text ? text : "", file);
    const precisio_status status = text ? PRECISIO_OK : PRC_NO_MEMORY(context);
    precisio_value_free(holder);
    return status;
}

bool prc_result_has_report(const precisio_value *result)
{
    static const char *const VERBS[] = {"analyze", "network",   "blocks",
                                        "compare", "stability", NULL};
    const precisio_value *command =
        precisio_value_get(precisio_value_get(result, "summary"), "command");
    return command && command->texts && is_among(command->texts[0], VERBS);
}

static precisio_status write_summary(prc_context *context, prc_folder *folder,
                                     const precisio_value *summary)
{
    FILE *file;
    precisio_status status = prc_folder_start(context, folder, PRC_SUMMARY_FILE, &file);
    if (status != PRECISIO_OK) {
        return status;
    }
    precisio_value *whole = precisio_value_new(PRECISIO_RECORD);
    for (size_t k = 0; summary && summary->items && k < summary->count; k++) {
        const precisio_value *item = summary->items[k];
        if (!item->name || !prc_cell_is_one_of(item->name, "program|files")) {
            precisio_value_add_copy(whole, item->name, item);
        }
    }
    precisio_value_add_text(whole, "program", "precisio");
    precisio_value_add_copy(whole, "files", folder->files);
    char *json = whole && !whole->failed ? prc_json_text(whole, PRC_JSON_INDENTED) : NULL;
    status = json ? PRECISIO_OK : PRC_NO_MEMORY(context);
    fprintf(file, "%s\n", json ? json : "");
    free(json);
    precisio_value_free(whole);
    return prc_folder_finish(context, folder, PRC_SUMMARY_FILE, file, status);
}

precisio_status prc_result_write(prc_context *context, const precisio_value *result,
                                 const char *path, const precisio_value *inputs)
{
    const precisio_value *summary = precisio_value_get(result, "summary");
    if (!path || !summary || summary->kind != PRECISIO_RECORD) {
        return PRC_REFUSE(context, "writing takes a result, with its summary, and a folder");
    }
    prc_locale locale;
    if (result->failed || !prc_locale_enter(&locale)) {
        return PRC_NO_MEMORY(context);
    }
    precisio_status status;
    prc_folder folder;
    prc_stage(context, "writing");
    PRC_TRY(prc_folder_open(context, path, inputs, &folder));
    PRC_TRY(write_items(context, &folder, result));
    if (precisio_value_get(result, "nodes") && precisio_value_get(result, "edges")) {
        PRC_TRY(write_file(context, &folder, "network.graphml", prc_write_graphml, result));
    }
    if (precisio_value_get(summary, "version")) {
        PRC_TRY(write_file(context, &folder, "methods.md", write_methods, result));
    }
    if (prc_result_has_report(result)) {
        PRC_TRY(write_file(context, &folder, "report.html", write_report, result));
    }
    PRC_TRY(write_summary(context, &folder, summary));
    context->last_report = 0; /* so that the host is asked, at the last moment to cancel */
    PRC_TRY(prc_progress(context, 1));
    status = prc_folder_commit(context, &folder);
done:
    prc_folder_close(&folder);
    prc_locale_leave(&locale);
    return status;
}

precisio_status precisio_result_write(const precisio_value *result, const char *folder,
                                      precisio_error *error)
{
    return prc_result_write(&(prc_context){.error = error}, result, folder, NULL);
}
