/* Chains run to convergence, and what they say about each precision matrix. */
#ifndef PRC_POSTERIOR_H
#define PRC_POSTERIOR_H

#include "sampler/chain.h"
#include "sampler/diagnostics.h"

/* Matrices are p by p, in standardised units. */
typedef struct prc_posterior {
    int p;
    double n;                       /* degrees of freedom; NaN for another sampler's draws */
    double *precision, *covariance; /* means of K and of its inverse */
    double *pcor, *pcor_sd;         /* mean and spread of the partial correlations */
    double *positive, *negative;    /* probabilities that K_ij is above and below zero */
    double *scatter;                /* the expected X'X; NULL for another sampler's draws */
    bool latent;                    /* the data have latent cells, so that X'X varies */
    double best_fit;                /* F of the inverse of `covariance` */
    int chains, kept;               /* prc_posterior_pair gives `kept` draws of each chain */
    int fit_length;                 /* for each chain */
    double *fit;                    /* the actual fit f_k, one chain after another */
    int64_t warmup, draws;          /* sweeps of each chain */
    prc_mixing fit_mixing;
    prc_mixing edge_mixing; /* the worst among the reported edges */
    int slow_edges;         /* those that miss the limits */
    double agreement;       /* the share of those edges that both halves of the chains give */
    bool converged;
    bool capped;                /* the chains ran to their cap without converging */
    struct prc_tally **tallies; /* one for each chain */
} prc_posterior;

/* Samples under --chains, --warmup, --draws, --save-draws and --future-n, and fills one posterior
 * for each of the target's groups. `chains` may be NULL; else it gets the finished chains, whose
 * model states the caller may read. */
precisio_status prc_posterior_sample(prc_context *context, prc_pool *pool, const prc_target *target,
                                     const prc_settings *settings, prc_posterior *posteriors,
                                     prc_chain ***chains);

/* The posterior of another sampler's draws, shaped (draws, p, p) or (chains, draws, p, p). They are
 * standardised by `scale`, which is written here. */
precisio_status prc_posterior_from_draws(prc_context *context, prc_pool *pool,
                                         const prc_settings *settings, prc_posterior *posterior,
                                         double **scale);

/* Writes `chains * kept` draws of one partial correlation. The groups of one target are thinned
 * alike, so their draws pair up. Above p = 181 only the pairs with the most evidence are traced:
 * the others get normal draws of the right mean and spread, and the result is false. */
bool prc_posterior_pair(const prc_posterior *posterior, int i, int j, double *draws);

/* Whether the data support an edge: its sign is likely enough to report. */
bool prc_posterior_supports(const prc_posterior *posterior, int i, int j);

/* How strongly the data speak for an edge: it rises with the probability of the likelier sign. */
double prc_posterior_evidence(const prc_posterior *posterior, int i, int j);

/* A quantile (R's default kind), and the 2.5% and 97.5% ones. Both reorder `draws`. */
double prc_quantile(int count, double *draws, double probability);
void prc_interval(int count, double *draws, double *lower, double *upper);

#endif
