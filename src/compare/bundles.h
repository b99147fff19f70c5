/* What a shuffle moves as one. A test stays exact if only bundles of rows change groups, as long as
 * they are made at random, and those that trade places are of one size. */
#ifndef PRC_BUNDLES_H
#define PRC_BUNDLES_H

#include "base/random.h"
#include "observe/dataset.h"

/* A subject's rows in one group, or a single row. */
typedef struct prc_unit {
    int first, rows; /* among the rows of all groups */
    int group, subject;
} prc_unit;

typedef struct prc_units {
    int count, subjects;
    int first[PRECISIO_MAX_GROUPS + 1]; /* of each group */
    prc_unit *items;
} prc_units;

/* The stratum of the full bundles whose subjects are in one group each. */
enum { PRC_UNPAIRED = -1 };

/* Units of one group. It trades places with the other bundles of its stratum, which for paired
 * subjects are their units in the other groups. */
typedef struct prc_bundle {
    const int *units;
    int size, group, stratum;
} prc_bundle;

typedef struct prc_bundles {
    int count;
    prc_bundle *items; /* stratum by stratum, the unpaired first */
} prc_bundles;

/* Returns false without memory. */
bool prc_units_new(prc_pool *pool, const prc_dataset *dataset, prc_units *units);

/* Divides the subjects into about `wanted` sets, or more if a group is small. Those that are left
 * over keep their groups. With no `random`, each unit is a bundle. */
precisio_status prc_bundles_new(prc_context *context, prc_pool *pool, const prc_units *units,
                                int wanted, prc_random *random, prc_bundles *bundles);

/* Writes the bundle that takes each one's place: with no `random`, itself. */
void prc_bundles_shuffle(const prc_bundles *bundles, prc_random *random, int *takers);

/* Writes the unit that takes each one's place, from the bundles that do. */
void prc_bundles_open(const prc_bundles *bundles, const int *takers, int *order);

#endif
