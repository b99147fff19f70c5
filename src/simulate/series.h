/* Rows that follow each other in time, within subjects, with a known answer. */
#ifndef PRC_SIMULATE_SERIES_H
#define PRC_SIMULATE_SERIES_H

#include "simulate/simulate.h"

/* What turns a design's independent rows into series. Each has a matrix for each group. */
typedef struct prc_course {
    int subjects;
    double *effects;    /* NULL, or a row for each target */
    double *stationary; /* the precision of the departures */
    prc_design between; /* of the subjects' means, unless its `precision` is NULL */
} prc_course;

static inline bool prc_recipe_has_lags(const prc_recipe *recipe)
{
    return recipe->lags > 0 || !__builtin_isnan(recipe->autoregression);
}

/* The course that a recipe describes, for rows of this design. */
precisio_status prc_course_make(prc_context *context, prc_pool *pool, const prc_recipe *recipe,
                                const prc_design *design, prc_random *random, prc_course *course);
/* Sets `stationary`, or refuses effects under which the series would grow without end. */
precisio_status prc_course_settle(prc_context *context, prc_pool *pool, const prc_design *design,
                                  prc_course *course);
/* Writes a group's standardised effects, with a row for each source. */
void prc_course_standardize(const prc_course *course, int p, int group, double *lagged);

/* Takes the columns, with n rows for each subject of each group, for what is new in them. */
precisio_status prc_course_run(prc_context *context, const prc_course *course,
                               const prc_design *design, int n, prc_random *random,
                               double *const *columns);

#endif
