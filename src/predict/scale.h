/* A variable's way from its own units to a normal scale and back, for values that the fit never
 * saw. docs/predict.md gives the method. */
#ifndef PRC_SCALE_H
#define PRC_SCALE_H

#include <stdbool.h>

/* A point of a distribution function. Where the function jumps, the value is an atom: a category,
 * a floor, or a common tie. */
typedef struct prc_knot {
    double value;
    const char *label;     /* NULL, or the word that the value stands for */
    double below, through; /* the shares of rows that are less, and no more */
    /* Set by prc_scale_finish. */
    double place;               /* the value, after any logarithm */
    double lower, upper, score; /* normal quantiles of the shares, and the mean between them */
    double slope, log_slope;    /* of the quantile against the place, up to the next knot */
} prc_knot;

typedef struct prc_scale {
    double log_floor; /* 0, or logarithms are taken, and go on below this value as their tangent */
    int count;        /* without knots, a score is the value or its logarithm */
    prc_knot *knots;
    bool positive; /* all of the fitted values were */
    /* Set by prc_scale_finish. */
    bool discrete;      /* every knot is an atom */
    double reliability; /* the share of the normal variable's variance that the value shows */
    double tail_slopes[2], log_tail_slopes[2];
} prc_scale;

static inline bool prc_knot_is_atom(const prc_knot *knot)
{
    return knot->through > knot->below;
}

/* Returns false unless the knots are none, or at least two of a distribution function. */
bool prc_scale_finish(prc_scale *scale);

/* The value as the normal variable plus uncorrelated noise. Adds to `*log_jacobian` what turns the
 * density of that score into the value's density or, at an atom, its probability. */
double prc_scale_score(const prc_scale *scale, double value, double *log_jacobian);

static inline double prc_scale_noise(const prc_scale *scale)
{
    return 1 / scale->reliability - 1;
}

/* The highest point of the normal variable that gives no more than this value, and the reverse. */
double prc_scale_cut(const prc_scale *scale, double value);
double prc_scale_value(const prc_scale *scale, double normal);

/* The last knot whose value is no more than this, or NULL. */
const prc_knot *prc_scale_knot(const prc_scale *scale, double value);

#endif
