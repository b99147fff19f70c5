/* GraphML. Nodes have ids of our own, since an id cannot be any text, and every column of `nodes`
 * and `edges` becomes an attribute. Two nodes have one edge at most, since Gephi adds up the
 * weights of parallel edges: with groups, it has a numbered set of attributes for each. */
#include <math.h>
#include <string.h>

#include "base/sort.h"
#include "io/decimal.h"
#include "io/formats.h"
#include "io/numbering.h"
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

/* An attribute's key: a column of its owner's table, and a group from 1, or 0 for none. */
typedef struct key {
    const char *owner;
    size_t column;
    int group;
} key;

static void put_key(FILE *file, key id, const precisio_value *column)
{
    static const char *const TYPES[] = {[PRECISIO_FLAGS] = "boolean",
                                        [PRECISIO_INTEGERS] = "int",
                                        [PRECISIO_NUMBERS] = "double",
                                        [PRECISIO_TEXTS] = "string"};
    const char *bar = id.group ? "_" : "";
    fprintf(file, "  <key id=\"%s%zu%s%.0d\" for=\"%s\" attr.name=\"", id.owner, id.column, bar,
            id.group, id.owner);
    put_text(file, column->name);
    fprintf(file, "%s%.0d\" attr.type=\"%s\"/>\n", bar, id.group, TYPES[column->kind]);
}

static void start_data(FILE *file, key id)
{
    fprintf(file, "<data key=\"%s%zu%s%.0d\">", id.owner, id.column, id.group ? "_" : "", id.group);
}

static void put_number(FILE *file, double number)
{
    char text[PRC_DECIMAL_SIZE];
    fwrite(text, 1, (size_t)(prc_decimal(text, number) - text), file);
}

/* A missing cell is left out. */
static void put_cell(FILE *file, key id, const precisio_value *column, size_t row)
{
    if (column->texts ? !column->texts[row] : !isfinite(column->numbers[row])) {
        return;
    }
    start_data(file, id);
    if (column->texts) {
        put_text(file, column->texts[row]);
    } else if (column->kind == PRECISIO_FLAGS) {
        fputs(column->numbers[row] != 0 ? "true" : "false", file);
    } else {
        put_number(file, column->numbers[row]);
    }
    fputs("</data>", file);
}

typedef struct graph {
    const precisio_value *nodes, *names, *edges, *source, *target;
    const precisio_value *group; /* a column of `edges`, or NULL */
    prc_numbering node_numbers, group_numbers;
    double *pairs; /* for each row of `edges`, a number for its two nodes */
    int *order;    /* those rows, with each pair's together */
} graph;

static int number_of(const prc_numbering *numbers, const char *name)
{
    return prc_numbering_find(numbers, name ? name : "");
}

static prc_numbering number_names(prc_pool *pool, const precisio_value *names)
{
    prc_numbering numbers = {.pool = pool};
    for (size_t i = 0; names && names->texts && i < names->count; i++) {
        prc_numbering_add(&numbers, names->texts[i] ? names->texts[i] : "");
    }
    return numbers;
}

static bool is_attribute(const graph *g, const precisio_value *column)
{
    return column != g->source && column != g->target && column != g->group;
}

/* With groups these also stand without a number, as means, so that a tool has them to draw. */
static bool is_averaged(const precisio_value *column)
{
    return column->numbers && column->name &&
           (strcmp(column->name, "weight") == 0 || strcmp(column->name, "pcor") == 0);
}

static void put_keys(FILE *file, const graph *g)
{
    fputs("  <key id=\"label\" for=\"node\" attr.name=\"label\" attr.type=\"string\"/>\n", file);
    for (size_t j = 0; j < g->nodes->count; j++) {
        put_key(file, (key){"node", j, 0}, g->nodes->items[j]);
    }
    const int groups = g->group ? g->group_numbers.count : 0;
    for (int group = 0; group <= groups; group++) {
        for (size_t j = 0; j < g->edges->count; j++) {
            const precisio_value *column = g->edges->items[j];
            if (g->group && group == 0 ? column == g->group || is_averaged(column)
                                       : is_attribute(g, column)) {
                put_key(file, (key){"edge", j, group}, column);
            }
        }
    }
}

static void put_nodes(FILE *file, const graph *g)
{
    for (size_t i = 0; i < g->names->count; i++) {
        fprintf(file, "    <node id=\"n%zu\"><data key=\"label\">", i);
        put_text(file, g->names->texts[i]);
        fputs("</data>", file);
        for (size_t j = 0; j < g->nodes->count; j++) {
            put_cell(file, (key){"node", j, 0}, g->nodes->items[j], i);
        }
        fputs("</node>\n", file);
    }
}

/* The labels of the groups that have an edge, and its means over all groups. */
static void put_overview(FILE *file, const graph *g, const int *rows, size_t count)
{
    for (size_t j = 0; j < g->edges->count; j++) {
        const precisio_value *column = g->edges->items[j];
        if (column == g->group) {
            start_data(file, (key){"edge", j, 0});
            for (size_t k = 0; k < count; k++) {
                fputs(k ? ", " : "", file);
                put_text(file, column->texts[rows[k]]);
            }
            fputs("</data>", file);
        } else if (is_averaged(column)) {
            double sum = 0;
            for (size_t k = 0; k < count; k++) {
                sum += column->numbers[rows[k]];
            }
            start_data(file, (key){"edge", j, 0});
            put_number(file, sum / (double)g->group_numbers.count);
            fputs("</data>", file);
        }
    }
}

static void put_edge(FILE *file, const graph *g, const int *rows, size_t count)
{
    fprintf(file, "    <edge id=\"e%d\" source=\"n%d\" target=\"n%d\">", rows[0],
            number_of(&g->node_numbers, g->source->texts[rows[0]]),
            number_of(&g->node_numbers, g->target->texts[rows[0]]));
    if (g->group) {
        put_overview(file, g, rows, count);
    }
    for (size_t k = 0; k < count; k++) {
        const int group = g->group ? 1 + number_of(&g->group_numbers, g->group->texts[rows[k]]) : 0;
        for (size_t j = 0; j < g->edges->count; j++) {
            if (is_attribute(g, g->edges->items[j])) {
                put_cell(file, (key){"edge", j, group}, g->edges->items[j], (size_t)rows[k]);
            }
        }
    }
    fputs("</edge>\n", file);
}

static precisio_status put_edges(prc_context *context, FILE *file, const graph *g)
{
    precisio_status status = PRECISIO_OK;
    const size_t count = g->source->count;
    for (size_t first = 0, end = 0; first < count && status == PRECISIO_OK; first = end) {
        while (end < count && g->pairs[g->order[end]] == g->pairs[g->order[first]]) {
            end++;
        }
        put_edge(file, g, g->order + first, end - first);
        status = prc_progress(context, (double)first / (double)count);
    }
    return status;
}

/* Without groups every row is a pair of its own, and the rows keep their order. */
static precisio_status gather_pairs(prc_context *context, prc_pool *pool, graph *g)
{
    const size_t count = g->source->count;
    g->pairs = PRC_NEW(pool, double, count);
    g->order = PRC_NEW(pool, int, 2 * count);
    if (pool->failed) {
        return PRC_NO_MEMORY(context);
    }
    for (size_t i = 0; i < count; i++) {
        const double from = number_of(&g->node_numbers, g->source->texts[i]);
        const double to = number_of(&g->node_numbers, g->target->texts[i]);
        if (from < 0 || to < 0) {
            return PRC_REFUSE(context, "edge %zu joins a name that is not among the nodes", i + 1);
        }
        if (g->group && number_of(&g->group_numbers, g->group->texts[i]) < 0) {
            return PRC_REFUSE(context, "edge %zu has a group that is not in the summary", i + 1);
        }
        g->pairs[i] =
            g->group ? fmin(from, to) * (double)g->names->count + fmax(from, to) : (double)i;
    }
    prc_sort_order(count, g->pairs, g->order, g->order + count);
    return PRECISIO_OK;
}

static const precisio_value *text_column(const precisio_value *table, const char *name)
{
    const precisio_value *column = precisio_value_get(table, name);
    return column && table->kind == PRECISIO_TABLE && column->texts ? column : NULL;
}

precisio_status prc_write_graphml(prc_context *context, FILE *file, const precisio_value *result)
{
    graph g = {.nodes = precisio_get(result, "nodes"), .edges = precisio_get(result, "edges")};
    g.names = text_column(g.nodes, "name");
    g.source = text_column(g.edges, "source");
    g.target = text_column(g.edges, "target");
    g.group = text_column(g.edges, "group");
    if (!g.names || !g.source || !g.target) {
        return PRC_REFUSE(context, "nodes need a name, and edges a source and a target, as text");
    }
    precisio_status status;
    prc_pool pool = {0};
    g.node_numbers = number_names(&pool, g.names);
    g.group_numbers = number_names(&pool, precisio_get(result, "summary/groups"));
    PRC_TRY(PRC_CHECK(context, &pool));
    PRC_TRY((size_t)g.node_numbers.count == g.names->count
                ? PRECISIO_OK
                : PRC_REFUSE(context, "two nodes have the same name"));
    PRC_TRY(gather_pairs(context, &pool, &g));
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
          file);
    put_keys(file, &g);
    fputs("  <graph id=\"network\" edgedefault=\"undirected\">\n", file);
    put_nodes(file, &g);
    status = put_edges(context, file, &g);
    fputs("  </graph>\n</graphml>\n", file);
done:
    prc_pool_free(&pool);
    return status;
}
