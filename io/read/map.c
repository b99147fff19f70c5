#include "io/read/map.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/value.h"
#include "io/read/table.h"

/* A line of a GMT file has a set's name, its description and its members. */
static precisio_status add_set(void *sets, const prc_record *record, bool *stop)
{
    (void)stop;
    if (record->extent > 2) {
        prc_value_add_texts(sets, NULL, (size_t)record->extent - 2, record->cells + 2);
    }
    return PRECISIO_OK;
}

static precisio_status read_sets(prc_context *context, const char *path, const char *encoding,
                                 precisio_value **sets)
{
    precisio_status status;
    prc_text text = {0};
    prc_format format;
    precisio_value *made = precisio_value_new(PRECISIO_LIST);
    PRC_TRY(made ? prc_file_load(context, path, &text, &format) : PRC_NO_MEMORY(context));
    PRC_TRY(prc_text_decode(context, encoding, &text));
    PRC_TRY(prc_text_scan(context, &text, '\t', add_set, made));
    PRC_TRY(PRC_CHECK(context, made));
    PRC_TRY(made->count > 0 ? PRECISIO_OK
                            : PRC_REFUSE(context, "has no line with a set's name, its description "
                                                  "and its members, with tabs between them"));
    *sets = made;
    made = NULL;
done:
    precisio_value_free(made);
    free(text.bytes);
    return status;
}

static bool ends_in(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcasecmp(text + strlen(text) - strlen(end), end) == 0;
}

precisio_status prc_map_file_read(prc_context *context, const char *path,
                                  const precisio_value *options, precisio_value **map)
{
    size_t count;
    const char *const *given = precisio_get_texts(options, "encoding", &count);
    const char *encoding = count ? given[0] : NULL;
    return ends_in(path, ".gmt") || ends_in(path, ".gmt.gz") || ends_in(path, ".gmt.txt")
               ? read_sets(context, path, encoding, map)
               : prc_table_read(context, path,
                                &(prc_table_format){encoding, .header = PRC_HEADER_MATRIX}, map);
}
