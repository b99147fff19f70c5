/* GraphML. Nodes have ids of our own, since an id cannot be any text, and every column of `nodes`
 * and `edges` becomes an attribute. With groups, two nodes have one edge for each group. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "io/decimal.h"
#include "io/formats.h"
#include "io/text.h"

/* XML 1.0 has no way to spell the other characters. */
static bool is_xml(int32_t code)
{
    return code == '\t' || code == '\n' || code == '\r' ||
           (code >= ' ' && code != 0xFFFE && code != 0xFFFF);
}

static void put_text(FILE *file, const char *text)
{
    while (text && *text) {
        const char *start = text;
        const int32_t code = prc_text_next(&text);
        if (!is_xml(code)) {
            fputs(PRC_REPLACEMENT, file);
        } else if (strchr("<>&\"\t\n\r", *start)) {
            fprintf(file, "&#%d;", (int)code);
        } else {
            fwrite(start, 1, (size_t)(text - start), file);
        }
    }
}

static void put_keys(FILE *file, const char *owner, const precisio_value *table,
                     const precisio_value *source, const precisio_value *target)
{
    static const char *const TYPES[] = {[PRECISIO_FLAGS] = "boolean",
                                        [PRECISIO_INTEGERS] = "int",
                                        [PRECISIO_NUMBERS] = "double",
                                        [PRECISIO_TEXTS] = "string"};
    for (size_t j = 0; j < table->count; j++) {
        const precisio_value *column = table->items[j];
        if (column != source && column != target) {
            fprintf(file, "  <key id=\"%s%zu\" for=\"%s\" attr.name=\"", owner, j, owner);
            put_text(file, column->name);
            fprintf(file, "\" attr.type=\"%s\"/>\n", TYPES[column->kind]);
        }
    }
}

/* A missing cell is left out. */
static void put_cell(FILE *file, const char *owner, size_t j, const precisio_value *column,
                     size_t row)
{
    if (column->texts ? !column->texts[row] : !isfinite(column->numbers[row])) {
        return;
    }
    fprintf(file, "<data key=\"%s%zu\">", owner, j);
    if (column->texts) {
        put_text(file, column->texts[row]);
    } else if (column->kind == PRECISIO_FLAGS) {
        fputs(column->numbers[row] != 0 ? "true" : "false", file);
    } else {
        char text[PRC_DECIMAL_SIZE];
        fwrite(text, 1, (size_t)(prc_decimal(text, column->numbers[row]) - text), file);
    }
    fputs("</data>", file);
}

static void put_nodes(FILE *file, const precisio_value *nodes, const precisio_value *names)
{
    for (size_t i = 0; i < names->count; i++) {
        fprintf(file, "    <node id=\"n%zu\"><data key=\"label\">", i);
        put_text(file, names->texts[i]);
        fputs("</data>", file);
        for (size_t j = 0; j < nodes->count; j++) {
            put_cell(file, "node", j, nodes->items[j], i);
        }
        fputs("</node>\n", file);
    }
}

static precisio_status put_edges(prc_context *context, FILE *file, const precisio_value *edges,
                                 const precisio_value *source, const precisio_value *target,
                                 const json_t *index)
{
    precisio_status status = PRECISIO_OK;
    for (size_t i = 0; i < source->count && status == PRECISIO_OK; i++) {
        const json_t *from = json_object_get(index, source->texts[i]);
        const json_t *to = json_object_get(index, target->texts[i]);
        if (!from || !to) {
            return PRC_REFUSE(context, "edge %zu joins a name that is not among the nodes", i + 1);
        }
        fprintf(file, "    <edge id=\"e%zu\" source=\"n%ld\" target=\"n%ld\">", i,
                (long)json_integer_value(from), (long)json_integer_value(to));
        for (size_t j = 0; j < edges->count; j++) {
            if (edges->items[j] != source && edges->items[j] != target) {
                put_cell(file, "edge", j, edges->items[j], i);
            }
        }
        fputs("</edge>\n", file);
        status = prc_progress(context, (double)i / (double)source->count);
    }
    return status;
}

/* A hash table from each name to its row, or NULL. */
static json_t *index_names(const precisio_value *names)
{
    json_t *index = json_object();
    for (size_t i = 0; index && i < names->count; i++) {
        const char *name = names->texts[i] ? names->texts[i] : "";
        if (json_object_set_new_nocheck(index, name, json_integer((json_int_t)i)) != 0) {
            json_decref(index);
            return NULL;
        }
    }
    return index;
}

static const precisio_value *text_column(const precisio_value *table, const char *name)
{
    const precisio_value *column = precisio_value_get(table, name);
    return column && table->kind == PRECISIO_TABLE && column->texts ? column : NULL;
}

precisio_status prc_write_graphml(prc_context *context, FILE *file, const precisio_value *result)
{
    const precisio_value *nodes = precisio_value_get(result, "nodes");
    const precisio_value *edges = precisio_value_get(result, "edges");
    const precisio_value *names = text_column(nodes, "name");
    const precisio_value *source = text_column(edges, "source");
    const precisio_value *target = text_column(edges, "target");
    if (!names || !source || !target) {
        return PRC_REFUSE(context, "nodes need a name, and edges a source and a target, as text");
    }
    json_t *index = index_names(names);
    if (!index) {
        return PRC_NO_MEMORY(context);
    }
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
          "  <key id=\"label\" for=\"node\" attr.name=\"label\" attr.type=\"string\"/>\n",
          file);
    put_keys(file, "node", nodes, NULL, NULL);
    put_keys(file, "edge", edges, source, target);
    fputs("  <graph id=\"network\" edgedefault=\"undirected\">\n", file);
    put_nodes(file, nodes, names);
    const precisio_status status = put_edges(context, file, edges, source, target, index);
    fputs("  </graph>\n</graphml>\n", file);
    json_decref(index);
    return status;
}
