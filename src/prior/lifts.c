#include "prior/lifts.h"

#include <math.h>

#include "base/walk.h"

/* An amount is normal about 0. Within two of these, a feature may multiply the odds by 150. */
static const double AMOUNT_SD = 2.5;

enum { ROUNDS = 2 };

prc_lifts prc_lifts_bind(const prc_layout *layout, const prc_known *known, prc_arena *arena)
{
    prc_lifts lifts = {.layout = layout, .class_count = PRC_TAKE(arena, int, 1)};
    const int count = known ? known->classes.count : lifts.class_count ? *lifts.class_count : 0;
    if (count > 0) {
        lifts.classes = PRC_TAKE(arena, prc_classes, 1);
        lifts.amounts = PRC_TAKE(arena, double, PRC_MOST_FEATURES);
        lifts.partners = PRC_TAKE(arena, double, (size_t)layout->p *count);
        lifts.scales = PRC_TAKE(arena, double, layout->p);
        lifts.class_of = PRC_TAKE(arena, uint8_t, prc_layout_slots(layout));
        lifts.of_slot = PRC_TAKE(arena, float, prc_layout_slots(layout));
    }
    return lifts;
}

/* Writes each class's pull, and makes each variable's scale its mean pull to the power -1/2. The
 * mean has one more partner, picked by its pull. Without that, pairs whose ends have no other
 * partner in a map gain more than their share of the prior, and the map crowds out all other edges.
 */
static void set_pulls(const prc_lifts *lifts, const double *amounts, double *pulls)
{
    const int p = lifts->layout->p, count = lifts->classes->count;
    for (int c = 0; c < count; c++) {
        double sum = 0;
        for (uint64_t has = lifts->classes->has[c]; has; has &= has - 1) {
            sum += amounts[__builtin_ctzll(has)];
        }
        pulls[c] = exp(sum);
    }
    for (int j = 0; j < p; j++) {
        double sum = 0, squares = 0;
        for (int c = 0; c < count; c++) {
            const double pull = lifts->partners[(size_t)j * count + c] * pulls[c];
            sum += pull;
            squares += pull * pulls[c];
        }
        lifts->scales[j] = sqrt(p / (sum + squares / sum));
    }
}

static void set_lifts(const prc_lifts *lifts)
{
    double pulls[PRC_MOST_CLASSES];
    set_pulls(lifts, lifts->amounts, pulls);
    for (int j = 0; j < lifts->layout->p; j++) {
        const prc_row row = prc_layout_row(lifts->layout, j);
        for (int k = 0; k < row.count; k++) {
            const double ends = lifts->scales[j] * lifts->scales[prc_row_other(&row, k)];
            lifts->of_slot[row.first + k] = (float)(pulls[lifts->class_of[row.first + k]] * ends);
        }
    }
}

bool prc_lifts_start(const prc_lifts *lifts, const prc_known *known)
{
    if (!lifts->of_slot) {
        return true;
    }
    *lifts->class_count = known->classes.count;
    *lifts->classes = known->classes;
    const bool done = prc_known_classify(known, lifts->layout, lifts->class_of, lifts->partners);
    set_lifts(lifts);
    return done;
}

typedef struct evidence {
    const prc_lifts *lifts;
    const int *degree;
    double edges, having[PRC_MOST_FEATURES];
} evidence;

static double log_density(const double *amounts, void *user)
{
    const evidence *e = user;
    double pulls[PRC_MOST_CLASSES], sum = 0;
    set_pulls(e->lifts, amounts, pulls);
    for (int j = 0; j < e->lifts->layout->p; j++) {
        sum += e->degree[j] ? e->degree[j] * log(e->lifts->scales[j]) : 0;
    }
    for (int f = 0; f < e->lifts->classes->features; f++) {
        sum += amounts[f] * (e->having[f] - amounts[f] / (2 * AMOUNT_SD * AMOUNT_SD));
    }
    return sum;
}

void prc_lifts_update(const prc_lifts *lifts, const prc_labelling *graph, prc_random *random,
                      double (*sums)[2])
{
    const prc_classes *classes = lifts->classes;
    evidence e = {.lifts = lifts, .degree = graph->degree};
    double steps[PRC_MOST_FEATURES];
    for (size_t slot = 0; slot < graph->slots; slot++) {
        if (graph->patterns[slot]) { /* an edge has two slots */
            e.edges += 0.5;
            for (uint64_t has = classes->has[lifts->class_of[slot]]; has; has &= has - 1) {
                e.having[__builtin_ctzll(has)] += 0.5;
            }
        }
    }
    for (int f = 0; f < classes->features; f++) {
        const double information = e.having[f] * (1 - e.having[f] / fmax(e.edges, 1));
        steps[f] = 2.4 / sqrt(information + 1 / (AMOUNT_SD * AMOUNT_SD));
    }
    for (int round = 0; round < ROUNDS; round++) {
        prc_walk(random, classes->features, lifts->amounts, steps, log_density, &e);
    }
    set_lifts(lifts);
    for (int m = 0; sums && m < classes->maps; m++) {
        sums[m][0] += lifts->amounts[m];
        sums[m][1] += lifts->amounts[m] * lifts->amounts[m];
    }
}
