/* Square matrices and lists of names. */
#include <stdlib.h>
#include <string.h>

#include "base/value.h"
#include "io/read/table.h"
#include "table/square.h"

precisio_status precisio_read_matrix(const char *path, precisio_value **matrix,
                                     precisio_error *error)
{
    precisio_status status;
    prc_context context = {.error = error};
    prc_pool pool = {0};
    prc_sheet sheet = {
        .context = &context, .pool = &pool, .options = &(prc_table_options){.no_transpose = true}};
    precisio_value *table, *made = NULL;
    prc_grid grid;
    *matrix = NULL;
    PRC_TRY(
        prc_table_read(&context, path, &(prc_table_format){.header = PRC_HEADER_MATRIX}, &table));
    PRC_TRY(prc_sheet_open(&sheet, table));
    PRC_TRY(prc_grid_read(&sheet, &grid));
    made = prc_value_new_array(PRECISIO_NUMBERS, 2, (size_t[]){(size_t)grid.p, (size_t)grid.p});
    precisio_value_set_labels(made, grid.names);
    PRC_TRY(made ? PRC_CHECK(&context, made) : PRC_NO_MEMORY(&context));
    memcpy(made->numbers, grid.numbers, made->count * sizeof(double));
    *matrix = made;
    made = NULL;
done:
    status = pool.failed && !*matrix ? PRC_NO_MEMORY(&context) : status;
    precisio_value_free(made);
    precisio_value_free(table);
    prc_pool_free(&pool);
    return status;
}

static precisio_status add_names(void *names, const prc_record *record, bool *stop)
{
    for (int j = 0; j < record->extent; j++) {
        prc_value_append_text(names, record->cells[j]);
    }
    *stop = ((precisio_value *)names)->count > PRC_MAX_COLUMNS;
    return PRECISIO_OK;
}

/* Whether anything but spaces follows the first line. */
static bool has_several_lines(const prc_text *text)
{
    bool started = false, ended = false;
    for (size_t k = 0; k < text->size; k++) {
        const unsigned char c = (unsigned char)text->bytes[k];
        if (ended && c > ' ') {
            return true;
        }
        started |= c > ' ';
        ended |= started && (c == '\n' || c == '\r');
    }
    return false;
}

/* One name on each line, commas and all; or a single line of them. */
precisio_status precisio_read_names(const char *path, precisio_value **names, precisio_error *error)
{
    precisio_status status;
    prc_context context = {.error = error};
    prc_pool pool = {0};
    prc_text text = {0};
    prc_format format;
    prc_layout layout = {.delimiter = '\0'};
    precisio_value *made = prc_value_new_array(PRECISIO_TEXTS, 1, &(size_t){0});
    *names = NULL;
    PRC_TRY(prc_file_load(&context, path, &text, &format));
    PRC_TRY(prc_text_decode(&context, NULL, &text));
    if (!has_several_lines(&text)) {
        PRC_TRY(prc_layout_find(&context, &pool, &text, PRC_HEADER_YES, 0, &layout));
    }
    PRC_TRY(made ? prc_text_scan(&context, &text, layout.delimiter, add_names, made)
                 : PRC_NO_MEMORY(&context));
    PRC_TRY(PRC_CHECK(&context, made));
    if (made->count > PRECISIO_MAX_VARIABLES) {
        PRC_TRY(
            PRC_REFUSE(&context, "has more names than the limit of %d", PRECISIO_MAX_VARIABLES));
    }
    *names = made;
    made = NULL;
done:
    precisio_value_free(made);
    free(text.bytes);
    prc_pool_free(&pool);
    return status;
}
