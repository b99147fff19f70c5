#include "table/maps.h"

#include <math.h>
#include <stdio.h>

#include "base/phrase.h"
#include "base/value.h"
#include "table/lookup.h"

/* A column holds the other ends of pairs if it names this share of as many variables as the best
 * column does. The labels of sets name next to none. */
static const double OTHER_ENDS = 0.1;

const char PRC_NAMESAKES[] = "same name";

enum { NUMBER_SIZE = 32 };

typedef struct reader {
    prc_pool pool;
    prc_map_names names;
    prc_lookup full, bare;
    int *namesake; /* the next variable with the same bare name, or -1 */
    /* Two columns: a set and one of its members in each row. */
    precisio_value *links, *sets, *members;
    int set_count;
} reader;

static bool start(reader *r, prc_map_names names)
{
    *r = (reader){.names = names, .links = precisio_value_new(PRECISIO_TABLE)};
    r->sets = prc_table_column(r->links, "set", PRECISIO_INTEGERS);
    r->members = prc_table_column(r->links, "member", PRECISIO_INTEGERS);
    r->full = prc_lookup_make(&r->pool, names.full, names.p);
    r->bare = prc_lookup_make(&r->pool, names.bare, names.bare ? names.p : 0);
    r->namesake = PRC_NEW(&r->pool, int, names.p);
    for (int k = 0; r->namesake && k < r->bare.count; k++) {
        const prc_lookup_entry *entry = &r->bare.entries[k];
        const bool more =
            k + 1 < r->bare.count && prc_label_compare(entry->text, entry[1].text) == 0;
        r->namesake[entry->index] = more ? entry[1].index : -1;
    }
    return r->members && r->sets && !r->pool.failed;
}

static void add_link(reader *r, int set, int variable)
{
    prc_value_append_number(r->sets, set);
    prc_value_append_number(r->members, variable);
    r->set_count = set < r->set_count ? r->set_count : set + 1;
}

static bool is_known(const reader *r, const char *name)
{
    return name && (prc_lookup_find(&r->full, name) >= 0 || prc_lookup_find(&r->bare, name) >= 0);
}

static void add_member(reader *r, int set, const char *name)
{
    const int j = name ? prc_lookup_find(&r->full, name) : -1;
    if (j >= 0) {
        add_link(r, set, j);
    }
    for (int k = name && j < 0 ? prc_lookup_find(&r->bare, name) : -1; k >= 0; k = r->namesake[k]) {
        add_link(r, set, k);
    }
}

/* Element k as a name, or NULL. Before the first stands the vector's own name, since a list may
 * come without a header. */
static const char *name_at(const precisio_value *vector, ptrdiff_t k, char number[NUMBER_SIZE])
{
    const char *text = k < 0 ? vector->name : vector->texts ? vector->texts[k] : NULL;
    if (k >= 0 && vector->numbers && !isnan(vector->numbers[k])) {
        snprintf(number, NUMBER_SIZE, "%.15g", vector->numbers[k]);
        text = number;
    }
    return text && *text ? text : NULL;
}

static void read_vectors(reader *r, const precisio_value *list)
{
    char number[NUMBER_SIZE];
    for (size_t s = 0; s < list->count; s++) {
        for (size_t k = 0; k < list->items[s]->count; k++) {
            add_member(r, (int)s, name_at(list->items[s], (ptrdiff_t)k, number));
        }
    }
}

/* The variables that a row names in this column join the set of that row, or of its label. */
static void read_column(reader *r, const precisio_value *column, const int *sets)
{
    char number[NUMBER_SIZE];
    for (size_t row = 0; row <= column->count; row++) {
        const int set = sets ? sets[row] : (int)row;
        add_member(r, set, set < 0 ? NULL : name_at(column, (ptrdiff_t)row - 1, number));
    }
}

static void read_labelled(reader *r, const precisio_value *names, const precisio_value *column)
{
    const int rows = (int)column->count + 1;
    const char **labels = PRC_NEW(&r->pool, const char *, rows);
    int *sets = PRC_NEW(&r->pool, int, rows);
    char(*numbers)[NUMBER_SIZE] = prc_pool_take(&r->pool, column->numbers ? rows : 1, NUMBER_SIZE);
    for (int row = 0; numbers && row < rows; row++) {
        labels[row] = name_at(column, row - 1, numbers[column->numbers ? row : 0]);
    }
    const prc_lookup sorted = prc_lookup_make(&r->pool, labels, numbers ? rows : 0);
    for (int row = 0; !r->pool.failed && row < rows; row++) {
        sets[row] = -1;
    }
    for (int k = 0, first = 0; k < sorted.count; k++) {
        first = prc_label_compare(sorted.entries[k].text, sorted.entries[first].text) ? k : first;
        sets[sorted.entries[k].index] = first;
    }
    if (!r->pool.failed) {
        read_column(r, names, sets);
    }
}

static const precisio_value *find_column(const precisio_value *table, const char *name)
{
    for (size_t c = 0; c < table->count; c++) {
        if (table->items[c]->name && prc_label_compare(table->items[c]->name, name) == 0) {
            return table->items[c];
        }
    }
    return NULL;
}

static double count_known(const reader *r, const precisio_value *column)
{
    char number[NUMBER_SIZE];
    double count = 0;
    for (size_t row = 0; row <= column->count; row++) {
        count += is_known(r, name_at(column, (ptrdiff_t)row - 1, number));
    }
    return count;
}

/* Beside a column of variables: the only other one, or the only one with a name. */
static const precisio_value *find_labels(const precisio_value *table, const precisio_value *names)
{
    const precisio_value *labels = NULL;
    int count = 0;
    for (precisio_value *const *c = table->items; c < table->items + table->count; c++) {
        if (*c != names && (table->count == 2 || ((*c)->name && *(*c)->name))) {
            labels = *c;
            count++;
        }
    }
    return count == 1 ? labels : NULL;
}

/* Returns false if it cannot tell which column labels the sets. */
static bool read_list(reader *r, const precisio_value *table)
{
    const precisio_value *source = find_column(table, "source"),
                         *target = find_column(table, "target"), *set = find_column(table, "set");
    if (source && target) {
        read_column(r, source, NULL);
        read_column(r, target, NULL);
        return true;
    }
    double *known = PRC_NEW(&r->pool, double, table->count + 1);
    size_t best = 0, naming = 0;
    for (size_t c = 0; known && c < table->count; c++) {
        known[c] = table->items[c] == set ? 0 : count_known(r, table->items[c]);
        best = known[c] > known[best] ? c : best;
    }
    if (!known || known[best] == 0) {
        return true;
    }
    for (size_t c = 0; c < table->count; c++) {
        naming += known[c] >= OTHER_ENDS * known[best];
    }
    const precisio_value *labels = set          ? set
                                   : naming > 1 ? NULL
                                                : find_labels(table, table->items[best]);
    if (labels) {
        read_labelled(r, table->items[best], labels);
    }
    for (size_t c = 0; !labels && c < table->count; c++) {
        if (known[c] >= OTHER_ENDS * known[best]) {
            read_column(r, table->items[c], NULL);
        }
    }
    return labels || naming > 1;
}

/* Reads an adjacency matrix, or returns false. Its rows are named by a column of texts, or else as
 * its columns are; with no names at all, it has the variables in their order. */
static bool read_matrix(reader *r, const precisio_value *matrix)
{
    precisio_value *const *items = matrix->items;
    const size_t width = items ? matrix->count : matrix->shape[1];
    const size_t rows = items ? items[0]->count : matrix->shape[0];
    const char **names = PRC_NEW(&r->pool, const char *, width);
    const double **columns = PRC_NEW(&r->pool, const double *, width);
    const char *const *sides = NULL;
    size_t count = 0, known = 0, named = 0;
    for (size_t c = 0; columns && c < width; c++) {
        sides = !sides && items ? (const char *const *)items[c]->texts : sides;
        names[count] = items ? items[c]->name : matrix->labels ? matrix->labels->texts[c] : NULL;
        columns[count] = items ? items[c]->numbers : matrix->numbers + c;
        known += columns[count] && is_known(r, names[count]);
        named += columns[count] && names[count] && *names[count];
        count += columns[count] != NULL;
    }
    const bool in_order = named == 0 && count == rows && rows == (size_t)r->names.p;
    if (!in_order && (known < 2 || count + 2 < width || (!sides && count != rows))) {
        return false;
    }
    const char *const *tops = in_order ? r->names.full : names;
    for (size_t c = 0; c < count; c++) {
        for (size_t row = 0; row < rows; row++) {
            const int set = r->set_count;
            if (fabs(columns[c][items ? row : row * width]) > 0) {
                add_member(r, set, tops[c]);
                add_member(r, set, (sides && !in_order ? sides : tops)[row]);
            }
        }
    }
    return true;
}

/* Sorts the values into a list for each key. */
static prc_lists sort_links(prc_pool *pool, const precisio_value *keys, int count,
                            const precisio_value *values)
{
    const prc_lists lists = {PRC_NEW(pool, size_t, count + 2), PRC_NEW(pool, int, keys->count)};
    for (size_t k = 0; !pool->failed && k < keys->count; k++) {
        lists.first[(size_t)keys->numbers[k] + 2]++;
    }
    for (int key = 0; !pool->failed && key < count; key++) {
        lists.first[key + 2] += lists.first[key + 1];
    }
    for (size_t k = 0; !pool->failed && k < keys->count; k++) {
        lists.items[lists.first[(size_t)keys->numbers[k] + 1]++] = (int)values->numbers[k];
    }
    return lists;
}

/* Frees the reader. Returns whether the map has a pair; without memory, the pool has failed. */
static bool finish(reader *r, prc_pool *pool, prc_map *map)
{
    bool paired = false;
    pool->failed |= !r->links || r->links->failed || r->pool.failed;
    if (!pool->failed) {
        map->members = sort_links(pool, r->sets, r->set_count, r->members);
        map->sets = sort_links(pool, r->members, r->names.p, r->sets);
    }
    for (int set = 0; !pool->failed && set < r->set_count; set++) {
        const prc_lists *lists = &map->members;
        for (size_t k = lists->first[set] + 1; k < lists->first[set + 1]; k++) {
            paired |= lists->items[k] != lists->items[k - 1];
        }
    }
    precisio_value_free(r->links);
    prc_pool_free(&r->pool);
    return paired;
}

static bool is_vector(const precisio_value *value)
{
    return value->kind <= PRECISIO_TEXTS && value->rank <= 1;
}

bool prc_maps_are_several(const precisio_value *reference)
{
    bool sets = true;
    for (size_t k = 0; reference->items && k < reference->count; k++) {
        sets &= is_vector(reference->items[k]);
    }
    return !sets && reference->kind != PRECISIO_TABLE;
}

static bool is_table(const precisio_value *value)
{
    bool even = value->kind == PRECISIO_TABLE
                    ? value->count >= 2
                    : value->kind == PRECISIO_RECORD && find_column(value, "source") &&
                          find_column(value, "target");
    for (size_t c = 0; even && c < value->count; c++) {
        even = is_vector(value->items[c]) && value->items[c]->count == value->items[0]->count;
    }
    return even;
}

precisio_status prc_map_read(prc_context *context, prc_pool *pool, const precisio_value *source,
                             const char *name, prc_map_names names, prc_map *map)
{
    reader r;
    bool understood = start(&r, names);
    const bool table = is_table(source);
    if (understood && (table || (source->numbers && source->rank == 2))) {
        understood = read_matrix(&r, source) || (table && read_list(&r, source));
    } else if (understood) {
        understood = (source->kind == PRECISIO_LIST || source->kind == PRECISIO_RECORD) &&
                     !prc_maps_are_several(source);
        if (understood) {
            read_vectors(&r, source);
        }
    }
    map->name = name;
    if (finish(&r, pool, map) && understood) {
        return PRECISIO_OK;
    }
    const char *which = prc_phrase_quote(pool, name),
               *examples = prc_phrase_names(pool, names.full, 2, 2);
    return pool->failed ? PRC_NO_MEMORY(context)
           : understood
               ? PRC_REFUSE(context,
                            "--reference: the map %s joins no two variables of the table, whose "
                            "names are like %s: spell them alike",
                            which, examples)
               : PRC_REFUSE(context,
                            "--reference: the map %s must have two columns of variables, or one "
                            "of variables and one of their sets (called 'set' if there are more "
                            "columns), or be a matrix with the variables' names",
                            which);
}

bool prc_map_of_namesakes(prc_pool *pool, prc_map_names names, prc_map *map)
{
    reader r;
    const bool started = start(&r, names);
    for (int j = 0; started && j < names.p; j++) {
        for (int k = r.namesake[j]; k >= 0; k = r.namesake[k]) {
            const int set = r.set_count;
            add_link(&r, set, j);
            add_link(&r, set, k);
        }
    }
    map->name = PRC_NAMESAKES;
    return finish(&r, pool, map);
}
