#include "partition/modules.h"

#include <math.h>
#include <string.h>

#include "base/sort.h"
#include "fiedler/labels.h"
#include "fiedler/spectrum.h"

/* The part of a squared correlation that is put down to chance, times the number of rows. */
#define CHANCE 4.0

typedef struct division {
    const prc_pairs *pairs;
    const int *block; /* where the division started */
    int *label;
    double *cost;  /* of each module's best cut */
    bool *leaving; /* each variable's side of that cut */
    int *members, *order;
    double *degree, *position;
    prc_spectrum spectrum;
} division;

static double weight(const prc_pairs *pairs, int i, int j)
{
    double r = pairs->correlation[i * pairs->p + j];
    double excess = r * r - CHANCE / pairs->n;
    return i == j ? 0 : (excess > 0 ? excess * excess : 0) + 1e-12;
}

/* Orders the members by the Fiedler vector of their normalised Laplacian. */
static bool order_members(division *d, int count)
{
    for (int a = 0; a < count; a++) {
        d->degree[a] = 0;
        for (int b = 0; b < count; b++) {
            d->degree[a] += weight(d->pairs, d->members[a], d->members[b]);
        }
    }
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            d->spectrum.matrix[a * count + b] =
                (a == b) -
                weight(d->pairs, d->members[a], d->members[b]) / sqrt(d->degree[a] * d->degree[b]);
        }
    }
    if (!prc_spectrum_solve(&d->spectrum, count, 2, true)) {
        return false;
    }
    for (int a = 0; a < count; a++) {
        d->position[a] = d->spectrum.vectors[count + a] / sqrt(d->degree[a]);
    }
    prc_sort_order(count, d->position, d->order, d->order + count);
    return true;
}

/* Finds a module's best cut along that order. */
static precisio_status plan_cut(prc_context *context, division *d, int module)
{
    int count = prc_labels_members(d->pairs->p, d->label, module, d->members), best = 0;
    d->cost[module] = INFINITY;
    if (count < 2) {
        return PRECISIO_OK;
    }
    if (!order_members(d, count)) {
        return PRC_FAIL(context, "the eigenvalues of a block's Laplacian did not converge");
    }
    double total = 0, volume = 0, cut = 0;
    for (int a = 0; a < count; a++) {
        total += d->degree[a];
    }
    for (int place = 0; place < count - 1; place++) {
        int a = d->order[place];
        volume += d->degree[a];
        cut += d->degree[a];
        for (int before = 0; before < place; before++) {
            cut -= 2 * weight(d->pairs, d->members[a], d->members[d->order[before]]);
        }
        double cost = cut / volume + cut / (total - volume);
        if (cost < d->cost[module]) {
            d->cost[module] = cost;
            best = place;
        }
    }
    for (int place = 0; place < count; place++) {
        d->leaving[d->members[d->order[place]]] = place <= best;
    }
    return prc_progress(context, 0.9);
}

typedef struct tallies {
    double *inner, *volume, *ties; /* of each module */
    int *size;
} tallies;

/* Fills the variable's ties to each module of its block, and gives their sum. */
static double find_ties(const division *d, int modules, int i, double *ties)
{
    double degree = 0;
    memset(ties, 0, (size_t)modules * sizeof *ties);
    for (int j = 0; j < d->pairs->p; j++) {
        double tie = d->block[i] == d->block[j] ? weight(d->pairs, i, j) : 0;
        ties[d->label[j]] += tie;
        degree += tie;
    }
    return degree;
}

/* What a module's inner share of weight gains if the variable joins it (`sign` 1) or leaves it. */
static double share_gain(const tallies *t, int module, double degree, int sign)
{
    return (t->inner[module] + 2 * sign * t->ties[module]) / (t->volume[module] + sign * degree) -
           t->inner[module] / t->volume[module];
}

static void shift(tallies *t, int module, double degree, int sign)
{
    t->inner[module] += 2 * sign * t->ties[module];
    t->volume[module] += sign * degree;
    t->size[module] += sign;
}

/* Moves single variables while that lowers the normalised cut, which mends early cuts. */
static void mend(division *d, int modules, tallies *t)
{
    int p = d->pairs->p;
    for (int i = 0; i < p; i++) {
        t->volume[d->label[i]] += find_ties(d, modules, i, t->ties);
        t->inner[d->label[i]] += t->ties[d->label[i]];
        t->size[d->label[i]]++;
    }
    bool moved = true;
    for (int pass = 0; pass < 20 && moved; pass++) {
        moved = false;
        for (int i = 0; i < p; i++) {
            int from = d->label[i];
            if (t->size[from] == 1) {
                continue;
            }
            double degree = find_ties(d, modules, i, t->ties);
            double best = 1e-9 - share_gain(t, from, degree, -1);
            for (int to = 0; to < modules; to++) {
                if (to != from && t->ties[to] > 0 && share_gain(t, to, degree, 1) > best) {
                    best = share_gain(t, to, degree, 1);
                    d->label[i] = to;
                }
            }
            if (d->label[i] != from) {
                shift(t, from, degree, -1);
                shift(t, d->label[i], degree, 1);
                moved = true;
            }
        }
    }
}

precisio_status prc_modules_divide(prc_context *context, const prc_pairs *pairs, int count,
                                   int wanted, int *label)
{
    precisio_status status = PRECISIO_OK;
    prc_pool pool = {0};
    int p = pairs->p;
    division d = {.pairs = pairs,
                  .block = prc_pool_copy(&pool, label, (size_t)p, sizeof *label),
                  .label = label,
                  .cost = PRC_NEW(&pool, double, p),
                  .leaving = PRC_NEW(&pool, bool, p),
                  .members = PRC_NEW(&pool, int, p),
                  .order = PRC_NEW(&pool, int, 2 * p),
                  .degree = PRC_NEW(&pool, double, p),
                  .position = PRC_NEW(&pool, double, p)};
    tallies t = {PRC_NEW(&pool, double, p), PRC_NEW(&pool, double, p), PRC_NEW(&pool, double, p),
                 PRC_NEW(&pool, int, p)};
    prc_spectrum_init(&pool, p, &d.spectrum);
    PRC_TRY(PRC_CHECK(context, &pool));
    for (int module = 0; module < count; module++) {
        PRC_TRY(plan_cut(context, &d, module));
    }
    for (; count < wanted; count++) {
        int cheapest = 0;
        for (int module = 1; module < count; module++) {
            cheapest = d.cost[module] < d.cost[cheapest] ? module : cheapest;
        }
        for (int i = 0; i < p; i++) {
            label[i] = label[i] == cheapest && d.leaving[i] ? count : label[i];
        }
        PRC_TRY(plan_cut(context, &d, cheapest));
        PRC_TRY(plan_cut(context, &d, count));
    }
    mend(&d, wanted, &t);
done:
    prc_pool_free(&pool);
    return status;
}

double prc_modularity(const prc_pairs *pairs, const int *label, double *work)
{
    int p = pairs->p;
    double *volume = work, total = 0, inner = 0, expected = 0;
    memset(volume, 0, (size_t)p * sizeof *volume);
    for (int i = 0; i < p; i++) {
        for (int j = 0; j < p; j++) {
            double tie = weight(pairs, i, j);
            volume[label[i]] += tie;
            total += tie;
            inner += label[i] == label[j] ? tie : 0;
        }
    }
    for (int module = 0; module < p; module++) {
        expected += volume[module] * volume[module] / total;
    }
    return (inner - expected) / total;
}
