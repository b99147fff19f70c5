/* What is known of the pairs beforehand: the maps that hold each, and the layers of its ends. Each
 * map and each pair of layers is a feature, and pairs with the same features are a class. */
#ifndef PRC_KNOWN_H
#define PRC_KNOWN_H

#include <stdint.h>

#include "base/matrix.h"
#include "observe/group.h"
#include "table/layers.h"
#include "table/maps.h"

enum {
    PRC_MOST_MAPS = 8, /* and the namesakes */
    PRC_MOST_LAYERS = PRC_MOST_TABLES + 1,
    PRC_MOST_FEATURES = PRC_MOST_MAPS + 1 + PRC_MOST_LAYERS * (PRC_MOST_LAYERS + 1) / 2,
    PRC_MOST_CLASSES = UINT8_MAX + 1
};

/* The features are the maps, and then the pairs of layers. It holds no pointer. */
typedef struct prc_classes {
    int count, maps, features;
    uint64_t has[PRC_MOST_CLASSES]; /* a bit for each feature */
    double pairs[PRC_MOST_CLASSES];
} prc_classes;

/* All zeros where nothing is known. */
typedef struct prc_known {
    int p;
    prc_map maps[PRC_MOST_MAPS + 1];
    prc_layering layers;
    prc_classes classes;
    uint8_t *class_of; /* by pair of layers, and then by the bits of the maps */
} prc_known;

static inline int prc_layer_pair(int a, int b)
{
    return a > b ? a * (a + 1) / 2 + b : b * (b + 1) / 2 + a;
}

/* Given the layers, reads the maps and counts the classes, in time that grows with the maps' pairs.
 * `reference` may be NULL. */
precisio_status prc_known_read(prc_context *context, prc_pool *pool,
                               const precisio_value *reference, int p, const char *const *names,
                               prc_known *known);

/* A bit for each map that holds the pair. */
int prc_known_maps(const prc_known *known, prc_pair pair);
/* Writes the class of each slot, and adds up each variable's partners in each class, listed or not.
 * Returns false without memory. */
bool prc_known_classify(const prc_known *known, const prc_layout *layout, uint8_t *classes,
                        double *partners);
/* The pairs that have a feature. */
double prc_classes_pairs(const prc_classes *classes, int feature);

/* The maps' pairs that a wide table takes as candidates: all those of a variable that has few, and
 * else the most correlated. Returns how many they are; without memory, the pool has failed. */
size_t prc_known_candidates(prc_pool *pool, const prc_known *known, int count,
                            const prc_group *groups, const prc_pair **pairs);

#endif
