#include "io/formats.h"
#include "io/json.h"
#include <string.h>
#include <sys/stat.h>

static void write_item(prc_context *context, const char *folder, const char *name, size_t number,
                       const precisio_value *value)
{
    char path[4096], suffix[32] = "";
    if (number) {
        snprintf(suffix, sizeof suffix, "-%zu", number);
    }
    const prc_writer writer = value->kind == PRECISIO_TABLE ? prc_write_table
                              : value->rank == 2            ? prc_write_matrix
                              : value->rank > 2             ? prc_write_npy
                                                            : NULL;
    snprintf(path, sizeof path, "%s/%s%s.%s", folder, name, suffix,
             value->rank > 2 ? "npy" : "csv");
    for (char *c = strrchr(path, '/'); *c; c++) {
        *c = *c == '_' ? '-' : *c;
    }
    FILE *file = writer ? fopen(path, "w") : NULL;
    if (file) {
        writer(context, file, value);
        fclose(file);
    }
    for (size_t i = 0; value->kind == PRECISIO_LIST && i < value->count; i++) {
        write_item(context, folder, name, i + 1, value->items[i]);
    }
}

precisio_status precisio_result_write(const precisio_value *result, const char *folder,
                                      precisio_error *error)
{
    prc_context context = {.error = error};
    char path[4096];
    mkdir(folder, 0777);
    for (size_t i = 0; i < result->count; i++) {
        write_item(&context, folder, result->items[i]->name, 0, result->items[i]);
    }
    snprintf(path, sizeof path, "%s/summary.json", folder);
    json_t *summary = prc_json_from_value(precisio_value_get(result, "summary"));
    const int failed = json_dump_file(summary, path, JSON_INDENT(2));
    json_decref(summary);
    return failed ? PRC_FAIL(&context, "cannot write %s", path) : PRECISIO_OK;
}
