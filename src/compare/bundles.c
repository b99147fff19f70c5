#include "compare/bundles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* So many bundles of the smallest group give enough distinct shuffles. A large group beside it
 * gives nearly all that it can with so many times the number that is wanted of all groups. */
enum { FEWEST_IN_GROUP = 6, MOST_TIMES_WANTED = 2 };

bool prc_units_new(prc_pool *pool, const prc_dataset *dataset, prc_units *units)
{
    const bool subjects = dataset->subjects > 0;
    int total = 0;
    for (int g = 0; g < dataset->group_count; g++) {
        total += dataset->rows[g].count;
    }
    *units = (prc_units){.subjects = subjects ? dataset->subjects : total,
                         .items = PRC_NEW(pool, prc_unit, total)};
    for (int g = 0, row = 0; units->items && g < dataset->group_count; g++) {
        const prc_rows *rows = &dataset->rows[g];
        for (int i = 0; i < rows->count; i++, row++) {
            if (!subjects || i == 0 || rows->subject[i] != rows->subject[i - 1]) {
                units->items[units->count++] =
                    (prc_unit){row, 0, g, subjects ? rows->subject[i] : row};
            }
            units->items[units->count - 1].rows++;
        }
        units->first[g + 1] = units->count;
    }
    return units->items != NULL;
}

/* A unit, sorted so that subjects who are in the same groups follow each other, in random order. */
typedef struct listed_unit {
    uint64_t groups; /* of its subject, as bits */
    int rank;        /* of its subject */
    int unit;
} listed_unit;

static int by_groups_and_rank(const void *left, const void *right)
{
    const listed_unit *a = left, *b = right;
    return a->groups != b->groups ? (a->groups < b->groups ? -1 : 1)
           : a->rank != b->rank   ? a->rank - b->rank
                                  : a->unit - b->unit;
}

/* Returns NULL without memory. */
static listed_unit *list_units(prc_pool *pool, const prc_units *units, prc_random *random)
{
    listed_unit *list = PRC_NEW(pool, listed_unit, units->count);
    uint64_t *groups = PRC_NEW(pool, uint64_t, units->subjects);
    int *ranks = PRC_NEW(pool, int, units->subjects);
    if (pool->failed) {
        return NULL;
    }
    for (int s = 0; s < units->subjects; s++) {
        ranks[s] = s;
    }
    if (random) {
        prc_random_shuffle(random, units->subjects, ranks);
    }
    for (const prc_unit *unit = units->items; unit < units->items + units->count; unit++) {
        groups[unit->subject] |= UINT64_C(1) << unit->group;
    }
    for (int u = 0; u < units->count; u++) {
        const int subject = units->items[u].subject;
        list[u] = (listed_unit){groups[subject], ranks[subject], u};
    }
    qsort(list, (size_t)units->count, sizeof *list, by_groups_and_rank);
    return list;
}

static int choose_size(const prc_units *units, const listed_unit *list, int wanted)
{
    double subjects = 0, smallest = units->count;
    for (int k = 0; k < units->count; k++) {
        subjects += k == 0 || list[k].rank != list[k - 1].rank;
    }
    for (int g = 0; units->first[g] < units->count; g++) {
        smallest = fmin(smallest, units->first[g + 1] - units->first[g]);
    }
    return (int)fmax(1, fmin(subjects / wanted, smallest / FEWEST_IN_GROUP));
}

typedef struct bundler {
    const prc_units *units;
    const listed_unit *list;
    int size, most; /* the subjects in a set, and the unpaired sets of a group */
    int *members;
    /* The unpaired bundles fill `items` from its start, and the others from its end. */
    prc_bundle *items;
    int unpaired, others;
} bundler;

/* Bundles a part of the list whose subjects are in the same groups. */
static void cut_sets(bundler *b, int first, int end)
{
    const int width = __builtin_popcountll(b->list[first].groups);
    for (int set = 0; first < end; set++) {
        const int left = (end - first) / width;
        const bool full = left >= b->size && (width > 1 || set < b->most);
        const bool unpaired = full && width == 1;
        const int size = full ? b->size : left;
        for (int k = 0; k < width; k++) {
            int *own = b->members + first + k * size;
            for (int i = 0; i < size; i++) {
                own[i] = b->list[first + i * width + k].unit;
            }
            b->items[unpaired ? b->unpaired++ : b->units->count - ++b->others] = (prc_bundle){
                own, size, b->units->items[*own].group, unpaired ? PRC_UNPAIRED : first};
        }
        first += size * width;
    }
}

precisio_status prc_bundles_new(prc_context *context, prc_pool *pool, const prc_units *units,
                                int wanted, prc_random *random, prc_bundles *bundles)
{
    precisio_status status;
    prc_pool scratch = {0};
    const int count = units->count;
    bundler b = {units, list_units(&scratch, units, random), .members = PRC_NEW(pool, int, count),
                 .items = PRC_NEW(pool, prc_bundle, count)};
    PRC_TRY(PRC_CHECK(context, &scratch));
    PRC_TRY(PRC_CHECK(context, pool));
    b.size = random ? choose_size(units, b.list, wanted) : 1;
    b.most = random ? MOST_TIMES_WANTED * wanted : count;
    for (int first = 0, end = 1; end <= count; end++) {
        if (end == count || b.list[end].groups != b.list[first].groups) {
            cut_sets(&b, first, end);
            first = end;
        }
    }
    memmove(b.items + b.unpaired, b.items + count - b.others, b.others * sizeof *b.items);
    *bundles = (prc_bundles){b.unpaired + b.others, b.items};
done:
    prc_pool_free(&scratch);
    return status;
}

void prc_bundles_shuffle(const prc_bundles *bundles, prc_random *random, int *takers)
{
    for (int k = 0, first = 0; k < bundles->count; k++) {
        first = bundles->items[k].stratum == bundles->items[first].stratum ? first : k;
        const int other = random ? first + prc_random_index(random, k - first + 1) : k;
        takers[k] = takers[other];
        takers[other] = k;
    }
}

void prc_bundles_open(const prc_bundles *bundles, const int *takers, int *order)
{
    for (int k = 0; k < bundles->count; k++) {
        const prc_bundle *place = &bundles->items[k], *taker = &bundles->items[takers[k]];
        for (int i = 0; i < place->size; i++) {
            order[place->units[i]] = taker->units[i];
        }
    }
}
