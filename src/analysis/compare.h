/* The comparison of groups, as a step of `compare` and `analyze`. */
#ifndef PRC_ANALYSIS_COMPARE_H
#define PRC_ANALYSIS_COMPARE_H

#include "analysis/verbs.h"
#include "compare/comparison.h"

/* In the order of --method. */
typedef enum prc_method { PRC_METHOD_JOINT, PRC_METHOD_FUSED, PRC_METHOD_TIED } prc_method;

/* Fills `posteriors`, adds the differences to the result, and fills one graph for each group. */
precisio_status prc_analysis_compare(prc_analysis *analysis, prc_graph *graphs);

/* What a method has found. The last three arrays are NULL unless it is the joint one. */
typedef struct prc_verdict {
    prc_comparison comparison;
    double p_value;
    double *probabilities, *q_values; /* for each contrast */
    double *pair_probabilities;       /* that any groups differ */
} prc_verdict;

/* Adds `differences`, their counts and their findings, and fills the graphs. */
precisio_status prc_analysis_add_verdict(prc_analysis *analysis, const prc_verdict *verdict,
                                         prc_graph *graphs);

#endif
