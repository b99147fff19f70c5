/* Chains run to convergence, and what they say about each precision matrix. docs/sampling.md gives
 * the schedule and the tests. */
#ifndef PRC_POSTERIOR_H
#define PRC_POSTERIOR_H

#include "base/matrix.h"
#include "sampler/chain.h"
#include "sampler/diagnostics.h"

/* How far the chains can be trusted. */
typedef struct prc_convergence {
    /* Root mean squares over the likely edges, from the spread between chains: the Monte Carlo
     * error of their probabilities, and that of their means in posterior standard deviations. */
    double probability_error, mean_error;
    double agreement; /* the share of those edges that both halves of the chains give */
    prc_mixing fit;
    prc_mixing edges;   /* the worst among them */
    int slow_edges;     /* on which the chains plainly disagree */
    double shortfall;   /* how many times the draws those two errors ask for */
    const char *failed; /* the first test that failed, in words; NULL if the chains converged */
    bool capped;        /* they ran to their cap without converging */
} prc_convergence;

/* In standardised units. */
typedef struct prc_posterior {
    int p;
    double n; /* degrees of freedom; NaN for another sampler's draws */
    /* For each pair, in the order of prc_pair_index; of a wide table, only its candidates. */
    size_t pair_count;
    /* Of a series, p by p. Its standardised lagged effects then follow the pairs in `pairs` (source
     * and target), `pcor`, `pcor_sd`, `positive` and `negative`. */
    size_t lag_count;
    prc_pair *pairs;
    size_t *slots;               /* of a wide table: where each is in the row of its later end */
    double *pcor, *pcor_sd;      /* mean and spread of the partial correlation */
    double *positive, *negative; /* probabilities that it is above and below zero */
    double *observed; /* the mean of its partial correlation given the observed variables alone */
    double *correlation;      /* in the table */
    bool *unsigned_variables; /* NULL, or which are nominal: their pairs have sizes for `pcor` */
    double bound;             /* the mean size above which a pair stands out, or 0 */
    double *diagonal;         /* of `precision` */
    /* Means, p by p, which a wide table lacks. They are of the observed variables; the last is
     * their precision given the factors that were drawn. */
    double *precision, *covariance, *given;
    double *scatter; /* X'X of n rows; NULL for another sampler's draws */
    /* The data as the first chain left them; NULL for another sampler's draws. */
    const prc_group *data;
    double best_fit;       /* F of the inverse of `covariance` */
    int chains, kept;      /* the traces have `kept` draws of each chain */
    int fit_length;        /* for each chain */
    double *fit;           /* the actual fit f_k, one chain after another */
    int64_t warmup, draws; /* sweeps of each chain */
    int starts;            /* of each chain */
    prc_convergence convergence;
    struct prc_tally **tallies; /* one for each chain */
} prc_posterior;

/* How long to run, and what to keep. */
typedef struct prc_schedule {
    int chains;
    int64_t warmup, draws; /* negative to choose them as the chains run */
    bool save_draws;
    bool strict;     /* more than the network is reported, so the fit and every edge must mix too */
    double future_n; /* rows of the future sample in the actual fit; 0 for infinitely many */
} prc_schedule;

/* Fills one posterior for each of the target's groups. */
precisio_status prc_posterior_sample(prc_context *context, prc_pool *pool, const prc_target *target,
                                     const prc_schedule *schedule, prc_posterior *posteriors);

/* Another sampler's precision matrices, one chain after another. */
typedef struct prc_given_draws {
    int p, chains;
    size_t length;
    const double *matrices;
} prc_given_draws;

/* Their posterior, standardised by `scale` (p), which is written here. Of the target it uses the
 * statistic and the seed. */
precisio_status prc_posterior_from_draws(prc_context *context, prc_pool *pool,
                                         const prc_given_draws *draws, const prc_target *target,
                                         double future_n, prc_posterior *posterior, double *scale);

static inline int prc_posterior_kept(const prc_posterior *posterior)
{
    return posterior->chains * posterior->kept;
}

/* Writes the kept draws of a pair's partial correlation. The groups of one target are thinned
 * alike, so their draws pair up. Among many pairs only those with the most evidence are traced: the
 * others get normal draws of the right mean and spread, and the result is false. */
bool prc_posterior_pair(const prc_posterior *posterior, size_t pair, double *draws);

/* Writes, for each variable in turn, the kept draws of the summed sizes of its partial correlations
 * in the traced pairs that are `counted`, which has a flag for each pair. */
void prc_posterior_strengths(const prc_posterior *posterior, const bool *counted, double *draws);

/* Writes the kept draws of one of the statistic's figures for variable j. */
void prc_posterior_figure(const prc_posterior *posterior, int figure, int j, double *draws);

/* The probability of a pair's likelier sign. */
static inline double prc_posterior_probability(const prc_posterior *posterior, size_t pair)
{
    const double positive = posterior->positive[pair], negative = posterior->negative[pair];
    return positive > negative ? positive : negative;
}

/* Whether an edge of that sign is likelier than not, and nine times as likely as the other sign. */
bool prc_posterior_supports(const prc_posterior *posterior, size_t pair);

/* How strongly the data speak for an edge: it rises with the probability of the likelier sign. */
double prc_posterior_evidence(const prc_posterior *posterior, size_t pair);

#endif
