/* The prior of the joint model's entries, and how it is learned.
 *
 * An entry is of one of four kinds. Within a kind, the groups' labels follow a Chinese restaurant
 * process in which one more customer sits at the table of zeros.
 *
 * Its values have one of four shapes:
 * - `broad`, a Student distribution, which is the only shape for several values;
 * - `up` or `down`, near the network's typical size. That is what tells an edge that one group
 * lacks from an edge of half the size in all;
 * - `faint`, a narrow Student distribution for the many weak dependences of real data. Only a
 * shared value can be faint, since no data could tell whether faint values differ. */
#ifndef PRC_JOINT_PRIOR_H
#define PRC_JOINT_PRIOR_H

#include "base/random.h"

typedef enum prc_entry_kind {
    PRC_ENTRY_ZERO,    /* in all groups */
    PRC_ENTRY_SHARED,  /* one value in all groups */
    PRC_ENTRY_PARTIAL, /* zero in some groups only */
    PRC_ENTRY_VARIED,  /* nowhere zero, with two or more values */
    PRC_ENTRY_KINDS
} prc_entry_kind;

typedef enum prc_entry_shape {
    PRC_SHAPE_BROAD,
    PRC_SHAPE_UP,
    PRC_SHAPE_DOWN,
    PRC_SHAPE_FAINT,
    PRC_SHAPES
} prc_entry_shape;

/* Prior odds against zero of the ways in which an entry can be born. */
typedef struct prc_birth_odds {
    double shared;
    double single;   /* a value in one given group alone */
    double separate; /* a value of its own in every group */
} prc_birth_odds;

typedef struct prc_entry_prior {
    double kinds[PRC_ENTRY_KINDS]; /* probabilities */
    double shapes[PRC_SHAPES];     /* probabilities, for a shared value */
    double size, variation; /* a typical value has this mean size and coefficient of variation */
    double least_size, faint_scale;
    prc_birth_odds births; /* follow from `kinds` */
} prc_entry_prior;

/* The normal distribution of one entry's values. Student shapes are mixtures of these. */
typedef struct prc_entry_slab {
    prc_entry_shape shape;
    double mean, precision;
} prc_entry_slab;

/* What the prior is learned from: sums over the entries that are not zero. Start from {0}. */
typedef struct prc_census {
    double kinds[PRC_ENTRY_KINDS];
    double shapes[PRC_SHAPES]; /* of the entries with a single value */
    double sizes, squares;     /* of the typical values */
} prc_census;

/* A sparse start for groups of n rows on average. */
prc_entry_prior prc_entry_prior_start(int p, int groups, double n);

/* The mean square of a value, roughly. */
double prc_entry_variance(const prc_entry_prior *prior);

/* The probability of a shape for this kind and number of values, over that for a shared value. */
double prc_entry_shape_ratio(const prc_entry_prior *prior, prc_entry_shape shape,
                             prc_entry_kind kind, int count);

/* Given an entry's distinct values other than zero. With none, as for a shared value to come. */
prc_entry_slab prc_entry_slab_draw(const prc_entry_prior *prior, prc_entry_kind kind, int count,
                                   const double *values, prc_random *random);

void prc_census_add(prc_census *census, prc_entry_kind kind, const prc_entry_slab *slab, int count,
                    const double *values);

void prc_entry_prior_update(prc_entry_prior *prior, const prc_census *census, int p, int groups,
                            prc_random *random);

#endif
