#include "observe/known.h"

#include <math.h>
#include <string.h>

#include "base/phrase.h"
#include "base/sort.h"
#include "base/vector.h"

/* A variable has few edges, however large its sets. */
enum { MOST_PARTNERS = 16 };

int prc_known_maps(const prc_known *known, prc_pair pair)
{
    int bits = 0;
    for (int m = 0; m < known->classes.maps; m++) {
        const prc_lists *sets = &known->maps[m].sets, *members = &known->maps[m].members;
        for (size_t s = sets->first[pair.i]; s < sets->first[pair.i + 1]; s++) {
            const int set = sets->items[s];
            for (size_t k = members->first[set]; k < members->first[set + 1]; k++) {
                bits |= (members->items[k] == pair.j) << m;
            }
        }
    }
    return bits;
}

/* One variable's partners in the maps. */
typedef struct marking {
    const prc_known *known;
    int j, count, *partners;
    uint16_t *marks; /* for each variable, the bits of the maps that pair it with j */
    int layer_sizes[PRC_MOST_LAYERS];
} marking;

static int layer_of(const prc_known *known, int j)
{
    return known->layers.of_variable ? known->layers.of_variable[j] : 0;
}

static marking new_marking(prc_pool *pool, const prc_known *known)
{
    marking m = {known, .partners = PRC_NEW(pool, int, known->p),
                 .marks = PRC_NEW(pool, uint16_t, known->p)};
    for (int j = 0; j < known->p; j++) {
        m.layer_sizes[layer_of(known, j)]++;
    }
    return m;
}

static void mark(marking *m, int j)
{
    while (m->count > 0) {
        m->marks[m->partners[--m->count]] = 0;
    }
    m->j = j;
    for (int map = 0; map < m->known->classes.maps; map++) {
        const prc_lists *sets = &m->known->maps[map].sets, *members = &m->known->maps[map].members;
        for (size_t s = sets->first[j]; s < sets->first[j + 1]; s++) {
            const int set = sets->items[s];
            for (size_t k = members->first[set]; k < members->first[set + 1]; k++) {
                const int i = m->partners[m->count] = members->items[k];
                m->count += i != j && !m->marks[i];
                m->marks[i] |= (i != j) << map;
            }
        }
    }
}

/* The place in `class_of` of a pair of the marked variable. */
static int kind_of(const marking *m, int layer, int bits)
{
    return prc_layer_pair(layer, layer_of(m->known, m->j)) << m->known->classes.maps | bits;
}

/* Adds up the marked variable's pairs: by kind or, given `class_of`, by class. */
static void count_pairs(const marking *m, const uint8_t *class_of, double *counts)
{
    int unmarked[PRC_MOST_LAYERS];
    memcpy(unmarked, m->layer_sizes, sizeof unmarked);
    unmarked[layer_of(m->known, m->j)]--;
    for (const int *i = m->partners; i < m->partners + m->count; i++) {
        const int layer = layer_of(m->known, *i), kind = kind_of(m, layer, m->marks[*i]);
        counts[class_of ? class_of[kind] : kind]++;
        unmarked[layer]--;
    }
    for (int layer = 0; layer < PRC_MOST_LAYERS; layer++) {
        if (unmarked[layer] > 0) {
            const int kind = kind_of(m, layer, 0);
            counts[class_of ? class_of[kind] : kind] += unmarked[layer];
        }
    }
}

static precisio_status count_classes(prc_context *context, prc_pool *pool, prc_known *known)
{
    precisio_status status;
    prc_classes *classes = &known->classes;
    const int maps = classes->maps, layers = prc_layer_pair(known->layers.count, 0);
    const int kinds = (layers > 0 ? layers : 1) << maps;
    marking m = new_marking(pool, known);
    double *pairs = PRC_NEW(pool, double, kinds); /* from both ends */
    known->class_of = PRC_NEW(pool, uint8_t, kinds);
    classes->features = maps + layers;
    PRC_TRY(PRC_CHECK(context, pool));
    for (int j = 0; classes->features > 0 && j < known->p; j++) {
        mark(&m, j);
        count_pairs(&m, NULL, pairs);
        PRC_TRY(prc_progress(context, 0));
    }
    for (int kind = 0; kind < kinds; kind++) {
        if (pairs[kind] > 0 && classes->count == PRC_MOST_CLASSES) {
            return PRC_REFUSE(context,
                              "the maps and layers sort the pairs into more than %d classes: give "
                              "fewer maps to --reference",
                              PRC_MOST_CLASSES);
        }
        if (pairs[kind] > 0) {
            known->class_of[kind] = (uint8_t)classes->count;
            classes->has[classes->count] =
                (uint64_t)(kind % (1 << maps)) | (uint64_t)(layers > 0) << (maps + (kind >> maps));
            classes->pairs[classes->count++] = pairs[kind] / 2;
        }
    }
done:
    return status;
}

double prc_classes_pairs(const prc_classes *classes, int feature)
{
    double pairs = 0;
    for (int c = 0; c < classes->count; c++) {
        pairs += classes->has[c] >> feature & 1 ? classes->pairs[c] : 0;
    }
    return pairs;
}

/* So that a map whose names are spelled otherwise shows at once. */
static void note_map(prc_context *context, prc_pool *pool, const prc_known *known, int m)
{
    const prc_map *map = &known->maps[m];
    const double pairs = prc_classes_pairs(&known->classes, m);
    int named = 0;
    for (int j = 0; j < known->p; j++) {
        named += map->sets.first[j + 1] > map->sets.first[j];
    }
    prc_note(context, "The map %s names %d of the %d variables, and joins them in %.0f pair%s.",
             prc_phrase_quote(pool, map->name), named, known->p, pairs, prc_plural((size_t)pairs));
}

static const char *name_map(prc_pool *pool, const prc_known *known, const char *given, int m)
{
    bool taken = false;
    for (int other = 0; given && other < m; other++) {
        taken |= strcmp(known->maps[other].name, given) == 0;
    }
    return !given || !*given || taken
               ? prc_phrase(pool, "%s_%d", taken ? given : "reference", m + 1)
               : prc_phrase(pool, "%s", given);
}

precisio_status prc_known_read(prc_context *context, prc_pool *pool,
                               const precisio_value *reference, int p, const char *const *full,
                               prc_known *known)
{
    precisio_status status;
    const prc_map_names names = {p, full, known->layers.bare};
    const bool several = reference && prc_maps_are_several(reference);
    const size_t given = several ? reference->count : reference != NULL;
    if (given > PRC_MOST_MAPS) {
        return PRC_REFUSE(context, "--reference has %zu maps, and the limit is %d: merge some",
                          given, PRC_MOST_MAPS);
    }
    known->p = p;
    known->classes.maps = (int)given;
    for (int m = 0; m < (int)given; m++) {
        const precisio_value *source = several ? reference->items[m] : reference;
        PRC_TRY(prc_map_read(context, pool, source, name_map(pool, known, source->name, m), names,
                             &known->maps[m]));
    }
    known->classes.maps += names.bare && prc_map_of_namesakes(pool, names, &known->maps[given]);
    PRC_TRY(count_classes(context, pool, known));
    for (int m = 0; m < (int)given; m++) {
        note_map(context, pool, known, m);
    }
done:
    return status;
}

bool prc_known_classify(const prc_known *known, const prc_layout *layout, uint8_t *classes,
                        double *partners)
{
    prc_pool pool = {0};
    marking m = new_marking(&pool, known);
    const bool done = !pool.failed;
    for (int j = 0; done && j < known->p; j++) {
        const prc_row row = prc_layout_row(layout, j);
        mark(&m, j);
        count_pairs(&m, known->class_of, partners + (size_t)j * known->classes.count);
        for (int k = 0; k < row.count; k++) {
            const int i = prc_row_other(&row, k);
            classes[row.first + k] = known->class_of[kind_of(&m, layer_of(known, i), m.marks[i])];
        }
    }
    prc_pool_free(&pool);
    return done;
}

/* Minus the pair's chi-squared, as an edge of each group. */
static double weakness(int count, const prc_group *groups, const double *squares, int i, int j)
{
    double sum = 0;
    for (const prc_group *g = groups; g < groups + count; squares += g++->p) {
        const double product = prc_vector()->dot((size_t)g->rows, prc_group_residuals(g, i),
                                                 prc_group_residuals(g, j));
        sum -= product != 0 ? g->freedom * product / squares[i] * product / squares[j] : 0;
    }
    return sum;
}

size_t prc_known_candidates(prc_pool *pool, const prc_known *known, int count,
                            const prc_group *groups, const prc_pair **pairs)
{
    const int p = known->classes.maps > 0 ? known->p : 0;
    prc_pair *found = PRC_NEW(pool, prc_pair, (size_t)p * MOST_PARTNERS);
    marking m = new_marking(pool, known);
    int *order = PRC_NEW(pool, int, 2 * p);
    double *keys = PRC_NEW(pool, double, p), *squares = PRC_NEW(pool, double, p *count);
    size_t total = 0;
    for (int k = 0; !pool->failed && k < p * count; k++) {
        squares[k] = prc_group_squares(&groups[k / p], k % p);
    }
    for (int j = 0; !pool->failed && j < p; j++) {
        mark(&m, j);
        for (int k = 0; k < m.count; k++) {
            keys[k] = weakness(count, groups, squares, m.partners[k], j);
        }
        prc_sort_order((size_t)m.count, keys, order, order + m.count);
        for (int k = 0; k < m.count && k < MOST_PARTNERS; k++) {
            found[total++] = (prc_pair){j, m.partners[order[k]]};
        }
    }
    *pairs = found;
    return total;
}
