/* The models. The first six are those of Wang (2012), Bayesian Analysis 7, 867-886. */
#include <math.h>

#include "simulate/simulate.h"

typedef prc_design_block block;

static double *entry(const block *b, int i, int j)
{
    return i > j ? &b->precision[i * b->stride + j] : &b->precision[j * b->stride + i];
}

static void fill_constant(const block *b, double diagonal, double others)
{
    for (int i = 0; i < b->size; i++) {
        for (int j = 0; j <= i; j++) {
            *entry(b, i, j) = i == j ? diagonal : others;
        }
    }
}

static void fill_lag(const block *b, int lag, double value)
{
    for (int i = lag; i < b->size; i++) {
        *entry(b, i, i - lag) = value;
    }
}

static double random_sign(const block *b)
{
    return prc_random_uniform(b->random) < 0.5 ? -1 : 1;
}

/* Joins two variables so that, on a tree, their correlation is r and all variances stay 1. */
static void join_tree(const block *b, int i, int j, double r)
{
    *entry(b, i, j) = -r / (1 - r * r);
    *entry(b, i, i) += r * r / (1 - r * r);
    *entry(b, j, j) += r * r / (1 - r * r);
}

static void fill_ar1(const block *b)
{
    for (int i = 1; i < b->size; i++) {
        join_tree(b, i, i - 1, b->strength);
    }
}

static void fill_tree(const block *b)
{
    for (int i = 1; i < b->size; i++) {
        join_tree(b, i, prc_random_index(b->random, i), b->strength);
    }
}

static void fill_ar2(const block *b)
{
    fill_lag(b, 1, 0.5);
    fill_lag(b, 2, 0.25);
}

/* The inverse of equal correlations, by the Sherman-Morrison formula. */
static void fill_equal(const block *b)
{
    const double r = b->strength, others = -r / (1 - r) / (1 + (b->size - 1) * r);
    fill_constant(b, 1 / (1 - r) + others, others);
}

static void fill_star(const block *b)
{
    for (int i = 1; i < b->size; i++) {
        *entry(b, i, 0) = b->strength;
    }
}

static void fill_circle(const block *b)
{
    fill_lag(b, 0, 2);
    *entry(b, b->size - 1, 0) = 0.9;
    fill_lag(b, 1, 1);
}

static void fill_full(const block *b)
{
    fill_constant(b, 2, 1);
}

static void fill_fiedler(const block *b)
{
    fill_constant(b, 3, 1.5);
}

static void fill_nothing(const block *b)
{
    (void)b;
}

static void fill_chain(const block *b)
{
    fill_lag(b, 1, -b->strength);
}

/* Entries that fall in a straight line have the Fejer kernel as their spectrum, which is never
 * negative: the band is positive definite at every size. */
static void fill_band(const block *b)
{
    const int width = (int)ceil((isnan(b->degree) ? 6 : b->degree) / 2);
    for (int lag = 1; lag <= width; lag++) {
        fill_lag(b, lag, b->strength * (width + 1 - lag) / width);
    }
}

static void fill_grid(const block *b)
{
    const int width = (int)ceil(sqrt(b->size));
    fill_lag(b, width, -b->strength);
    for (int i = 1; i < b->size; i++) {
        *entry(b, i, i - 1) = i % width ? -b->strength : 0;
    }
}

/* A sum of one positive semidefinite term for each edge, over a small ridge: positive definite
 * whatever the graph, and a hub weakens only its own edges. */
static void fill_random(const block *b)
{
    const double chance = (isnan(b->degree) ? 3 : b->degree) / (b->size - 1);
    fill_lag(b, 0, 0.1);
    for (int i = 1; i < b->size; i++) {
        for (int j = 0; j < i; j++) {
            if (prc_random_uniform(b->random) < chance) {
                const double weight = 0.5 + 0.5 * prc_random_uniform(b->random);
                *entry(b, i, j) = random_sign(b) * weight;
                *entry(b, i, i) += weight;
                *entry(b, j, j) += weight;
            }
        }
    }
}

/* A Wishart matrix with as many degrees of freedom as variables, over a ridge. */
static void fill_dense(const block *b)
{
    fill_lag(b, 0, 0.1);
    for (int k = 0; k < b->size; k++) {
        for (int i = 0; i < b->size; i++) {
            b->work[i] = prc_random_normal(b->random) / sqrt(b->size);
            for (int j = 0; j <= i; j++) {
                *entry(b, i, j) += b->work[i] * b->work[j];
            }
        }
    }
}

/* The inverse of a one-factor correlation matrix, by the Sherman-Morrison formula. */
static void fill_factor(const block *b)
{
    double *ratio = b->work, *unique = b->work + b->size, total = 1;
    for (int i = 0; i < b->size; i++) {
        const double loading = 0.4 + 0.4 * prc_random_uniform(b->random);
        unique[i] = 1 - loading * loading;
        ratio[i] = loading / unique[i];
        total += loading * ratio[i];
    }
    for (int i = 0; i < b->size; i++) {
        for (int j = 0; j <= i; j++) {
            *entry(b, i, j) = (i == j ? 1 / unique[i] : 0) - ratio[i] * ratio[j] / total;
        }
    }
}

static const prc_family MIXTURE[] = {PRC_FAMILY_DENSE,  PRC_FAMILY_AR1,    PRC_FAMILY_BLOCK,
                                     PRC_FAMILY_FACTOR, PRC_FAMILY_RANDOM, PRC_FAMILY_FIEDLER};
enum { MIXTURE_COUNT = sizeof MIXTURE / sizeof *MIXTURE, HUB_SIZE = 10 };

static const struct {
    void (*fill)(const block *b);
    double strength; /* 0 where the model has none */
    int blocks;      /* 0 for one */
} MODELS[] = {
    [PRC_FAMILY_AR1] = {.fill = fill_ar1, .strength = 0.7},
    [PRC_FAMILY_AR2] = {.fill = fill_ar2},
    [PRC_FAMILY_BLOCK] = {.fill = fill_equal, .strength = 0.5, .blocks = 2},
    [PRC_FAMILY_STAR] = {.fill = fill_star, .strength = 0.1},
    [PRC_FAMILY_CIRCLE] = {.fill = fill_circle},
    [PRC_FAMILY_FULL] = {.fill = fill_full},
    [PRC_FAMILY_NOISE] = {.fill = fill_nothing},
    [PRC_FAMILY_RANDOM] = {.fill = fill_random},
    [PRC_FAMILY_CHAIN] = {.fill = fill_chain, .strength = 0.4},
    [PRC_FAMILY_BAND] = {.fill = fill_band, .strength = 0.45},
    [PRC_FAMILY_GRID] = {.fill = fill_grid, .strength = 0.24},
    [PRC_FAMILY_HUB] = {.fill = fill_star, .strength = 0.25},
    [PRC_FAMILY_TREE] = {.fill = fill_tree, .strength = 0.6},
    [PRC_FAMILY_FIEDLER] = {.fill = fill_fiedler, .blocks = 2},
    [PRC_FAMILY_DENSE] = {.fill = fill_dense},
    [PRC_FAMILY_FACTOR] = {.fill = fill_factor},
    [PRC_FAMILY_MIXED] = {.blocks = MIXTURE_COUNT},
};

void prc_family_fill(prc_family model, int index, prc_design_block b)
{
    if (model == PRC_FAMILY_MIXED) {
        model = MIXTURE[index % MIXTURE_COUNT];
    }
    if (isnan(b.strength)) {
        b.strength = MODELS[model].strength;
    }
    if (b.size > 1) {
        MODELS[model].fill(&b);
    }
}

int prc_family_blocks(prc_family model, int p)
{
    const int blocks = model == PRC_FAMILY_HUB ? (p + HUB_SIZE - 1) / HUB_SIZE
                       : MODELS[model].blocks  ? MODELS[model].blocks
                                               : 1;
    return blocks < p ? blocks : p;
}

bool prc_family_has_strength(prc_family model)
{
    return MODELS[model].strength != 0;
}
