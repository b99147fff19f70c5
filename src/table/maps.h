/* Known networks, read from what --reference gives: see docs/knowledge.md. */
#ifndef PRC_MAPS_H
#define PRC_MAPS_H

#include "base/context.h"

/* List k has the items from first[k] to first[k + 1]. */
typedef struct prc_lists {
    size_t *first;
    int *items;
} prc_lists;

/* Any two variables of one set are a pair of the map. A listed pair is a set of two. */
typedef struct prc_map {
    const char *name;
    prc_lists members; /* of each set */
    prc_lists sets;    /* of each variable */
} prc_map;

/* A bare name lacks what tells the layers apart, and stands for every variable that has it. */
typedef struct prc_map_names {
    int p;
    const char *const *full, *const *bare;
} prc_map_names;

/* Whether the value is a list of maps. A list of vectors is one map, of those sets. */
bool prc_maps_are_several(const precisio_value *reference);
/* Passes over the names that are no variables, and refuses a map that is left with no pair. */
precisio_status prc_map_read(prc_context *context, prc_pool *pool, const precisio_value *source,
                             const char *name, prc_map_names names, prc_map *map);
/* The variables that share a bare name, under this name. Returns false if none do, or without
 * memory. */
extern const char PRC_NAMESAKES[];
bool prc_map_of_namesakes(prc_pool *pool, prc_map_names names, prc_map *map);

#endif
