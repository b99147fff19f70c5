/* The steps from a checked sheet to a dataset, for the files of this folder. Each takes the rows of
 * all groups, and notes what it does. */
#ifndef PRC_OBSERVE_STEPS_H
#define PRC_OBSERVE_STEPS_H

#include "observe/dataset.h"
#include "table/sheet.h"

/* Gathers the rows with their predictors: a subject's rows together, and in the order of time. */
precisio_status prc_rows_gather(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset);

/* Sets the covariates' basis. */
precisio_status prc_covariates_make(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset);

/* Takes logarithms and normal scores, and turns censored cells and ties into intervals. */
precisio_status prc_margins_transform(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset);

typedef struct prc_cell_counts {
    size_t missing, censored;
    const bool *absent; /* for each variable: it does not vary in some group */
} prc_cell_counts;

/* Says how each variable was modelled, and leaves the counts in the dataset. */
precisio_status prc_margins_describe(const prc_sheet *sheet, prc_dataset *dataset,
                                     const prc_cell_counts *counts);

/* Adds the tables `columns` and `rows` to the `description`, as far as the reading has come, and if
 * no fit follows, each column's cells in `first_rows`. */
void prc_describe(const prc_sheet *sheet, const prc_dataset *dataset,
                  const prc_observing *observing);

/* Marks the variables that are plainly not normal, by the residuals of all groups. */
precisio_status prc_find_non_normal(prc_context *context, const prc_rows *rows, int groups,
                                    bool *found);

/* Ranks one column after another. */
typedef struct prc_ranker {
    int *order;
    double *keys, *scores;
    int scored;
    const double *weights; /* NULL, or survey weights, at each row's `origin` */
    const int *origin;
    double *below; /* for each place and the end: the rows before it, counted by their weights */
} prc_ranker;

bool prc_ranker_new(prc_pool *pool, int rows, prc_ranker *ranker);
/* Fills `order` with the rows from the least value up, and returns how many have a value. */
int prc_ranker_sort(prc_ranker *ranker, int rows, const double *x);
/* The place in that order after the last value that ties with the one at `first`. */
static inline int prc_ranker_tie_end(const prc_ranker *ranker, int count, int first)
{
    int end = first + 1;
    while (end < count && ranker->keys[ranker->order[end]] == ranker->keys[ranker->order[first]]) {
        end++;
    }
    return end;
}
/* Then replaces those values by Blom's (1958) normal scores. Ties share the mean of theirs. */
void prc_ranker_score(prc_ranker *ranker, int count, double *x);

/* The slope of a column of a series on its value in the row before. */
double prc_own_lag(const prc_rows *rows, const double *x);

/* Adds the trends and cycles of a group's series to its covariates. */
precisio_status prc_trends_add(const prc_sheet *sheet, prc_pool *pool, int group, prc_rows *rows);

/* Leaves independent rows: what is new in each row of a series, or the subjects' means. If they are
 * to be `drawn` these are first estimates, and each group gets its panel. */
precisio_status prc_rows_decouple(const prc_sheet *sheet, prc_pool *pool, bool drawn,
                                  prc_dataset *dataset);

/* Gives each nominal variable its leading contrast, and makes covariates of the others. */
precisio_status prc_nominals_place(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset);

/* Gives the groups their survey weights, if there are any. */
precisio_status prc_groups_weigh(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset);

/* Refuses a moderator that is no number, or does not vary. */
precisio_status prc_moderator_check(const prc_sheet *sheet, bool wide);
/* Sets `moderator`, if there is one. */
precisio_status prc_moderator_take(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset);

/* Sets `pooled`: those steps again, blind to the groups or the moderator, and without notes. */
precisio_status prc_pooled_prepare(const prc_sheet *sheet, prc_pool *pool, prc_dataset *dataset);

/* Chooses row weights, makes room for hidden factors, and brings the groups to a likely state. */
precisio_status prc_groups_start(const prc_sheet *sheet, prc_pool *pool,
                                 const prc_observing *observing, prc_dataset *dataset);

/* Makes a wide group's residuals the scores of its counts, given its held factors, and sets its
 * `signal`. */
precisio_status prc_scores_take(const prc_sheet *sheet, prc_pool *pool, prc_rows *rows,
                                prc_group *group);

#endif
