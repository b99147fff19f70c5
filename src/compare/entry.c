/* With each likelihood replaced by the normal curve at its mode, values integrate out and labels
 * can be drawn directly. Such a draw is the proposal, and the true likelihood's excess over the
 * curve decides whether it stands. */
#include "compare/entry.h"

#include <math.h>

enum { MAX_CHOICES = PRECISIO_MAX_GROUPS + 2 };

/* Far out in a tail the excess is so large that an exact chain would never leave. The posterior has
 * no mass there, but a starting point can be there. */
static const double GREEDY_GAIN = 8;

/* A value that stays in its cluster is mostly over-relaxed (Adler 1981), so that entries of
 * collinear variables drift instead of diffusing. The other steps are those of a plain random walk,
 * which are the only ones still accepted out in a tail. */
static const double RELAXATION = -0.75, WALK_SHARE = 0.125;

/* What stands in for a log likelihood, counted from its mode. */
typedef struct curve {
    double mode, weight; /* -weight (r - mode)^2 / 2 */
    double at_zero;      /* but for a zero, the true value */
} curve;

typedef struct update {
    prc_entry *entry;
    const prc_entry_prior *prior;
    prc_random *random;
    bool greedy;
    curve curves[PRECISIO_MAX_GROUPS];
} update;

/* The normal posterior of the value that some groups share, under their curves. */
typedef struct cluster {
    int size;
    double precision, pull; /* the mean is pull / precision */
} cluster;

/* factor * exp(exponent), which spares a logarithm and cannot overflow. */
typedef struct mass {
    double factor, exponent;
} mass;

static int count_zeros(int groups, const uint8_t *labels)
{
    int zeros = 0;
    for (int c = 0; c < groups; c++) {
        zeros += labels[c] == 0;
    }
    return zeros;
}

prc_entry_kind prc_entry_kind_of(int groups, const uint8_t *labels)
{
    const int zeros = count_zeros(groups, labels);
    if (zeros > 0) {
        return zeros == groups ? PRC_ENTRY_ZERO : PRC_ENTRY_PARTIAL;
    }
    for (int c = 1; c < groups; c++) {
        if (labels[c] != labels[0]) {
            return PRC_ENTRY_VARIED;
        }
    }
    return PRC_ENTRY_SHARED;
}

static double standardize(const prc_likelihood *likelihood, double value)
{
    return (value - likelihood->centre) / likelihood->radius;
}

/* The rise in log likelihood from one x to another. */
static double rise(const prc_likelihood *likelihood, double from, double to)
{
    if (!(fabs(to) < 1)) {
        return -INFINITY;
    }
    return 0.5 * likelihood->n * log((1 - to * to) / (1 - from * from)) -
           likelihood->slope * (to - from);
}

static curve fit_curve(const prc_likelihood *likelihood)
{
    const double n = likelihood->n, slope = likelihood->slope;
    const double peak = -2 * slope / (n + sqrt(n * n + 4 * slope * slope));
    const double width = likelihood->radius * (1 - peak * peak);
    return (curve){.mode = likelihood->centre + likelihood->radius * peak,
                   .weight = n * (1 + peak * peak) / (width * width),
                   .at_zero = rise(likelihood, peak, standardize(likelihood, 0))};
}

static double height(const curve *c, double value)
{
    return value == 0 ? c->at_zero : -0.5 * c->weight * (value - c->mode) * (value - c->mode);
}

static cluster empty_cluster(const update *u)
{
    const prc_entry_slab *slab = &u->entry->slab;
    return (cluster){.precision = slab->precision, .pull = slab->precision * slab->mean};
}

static void join(cluster *to, const curve *c)
{
    to->size++;
    to->precision += c->weight;
    to->pull += c->weight * c->mode;
}

/* The curve's average over the cluster's value. */
static mass predict(const cluster *from, const curve *c)
{
    const double share = from->precision / (from->precision + c->weight);
    const double gap = c->mode - from->pull / from->precision;
    return (mass){sqrt(share), -0.5 * gap * gap * c->weight * share};
}

static double draw_value(const cluster *from, prc_random *random)
{
    return (from->pull + sqrt(from->precision) * prc_random_normal(random)) / from->precision;
}

/* A walk does not lean towards the cluster's mean, and `log_ratio` makes up for that. */
static double step_value(const cluster *from, double value, prc_random *random, double *log_ratio)
{
    const double mean = from->pull / from->precision, gap = value - mean;
    const double noise = prc_random_normal(random) / sqrt(from->precision);
    if (prc_random_uniform(random) < WALK_SHARE) {
        *log_ratio = -from->precision * noise * (2 * gap + 2 * noise);
        return value + 2 * noise;
    }
    return mean + RELAXATION * gap + sqrt(1 - RELAXATION * RELAXATION) * noise;
}

/* Writes weights in proportion to the masses, and returns their sum. */
static mass weigh(int count, const mass *masses, double *weights)
{
    mass total = {0, -INFINITY};
    for (int k = 0; k < count; k++) {
        if (masses[k].factor > 0 && masses[k].exponent > total.exponent) {
            total.exponent = masses[k].exponent;
        }
    }
    for (int k = 0; k < count; k++) {
        const double below = masses[k].exponent - total.exponent;
        weights[k] = masses[k].factor * (below < 0 && masses[k].factor > 0 ? exp(below) : 1);
        total.factor += weights[k];
    }
    return total;
}

/* Takes the proposed labels and values, or leaves the entry alone. `log_ratio` is the part of the
 * acceptance ratio that is not excess. */
static void decide(update *u, const uint8_t *labels, const double *values, double log_ratio)
{
    prc_entry *entry = u->entry;
    double gain = 0, expected_gain = 0;
    for (int c = 0; c < entry->groups; c++) {
        if (values[c] != entry->values[c]) {
            const prc_likelihood *own = &entry->likelihoods[c];
            gain += rise(own, standardize(own, entry->values[c]), standardize(own, values[c]));
            expected_gain +=
                height(&u->curves[c], values[c]) - height(&u->curves[c], entry->values[c]);
        }
    }
    log_ratio += gain - expected_gain; /* NaN, and so refused, for a zero that is not definite */
    if (log_ratio > -prc_random_exponential(u->random) || (u->greedy && gain > GREEDY_GAIN)) {
        for (int c = 0; c < entry->groups; c++) {
            entry->labels[c] = labels[c];
            entry->values[c] = values[c];
        }
    }
}

/* An entry is born with a value in one group (choices 0 to groups - 1), one for all (choice
 * `groups`) or one for each (the last). Weighs these choices, and returns the log of their total
 * odds against zero over the proposal's. */
static double weigh_births(const update *u, double proposal_odds, double *weights)
{
    const int groups = u->entry->groups;
    const prc_entry_prior *prior = u->prior;
    const prc_entry_shape shape = u->entry->slab.shape;
    const double single =
        prior->births.single * prc_entry_shape_ratio(prior, shape, PRC_ENTRY_PARTIAL, 1);
    const cluster nobody = empty_cluster(u);
    cluster all = nobody;
    mass masses[MAX_CHOICES], shared = {prior->births.shared, 0};
    mass separate = {
        prior->births.separate * prc_entry_shape_ratio(prior, shape, PRC_ENTRY_VARIED, groups), 0};
    for (int c = 0; c < groups; c++) {
        const curve *own = &u->curves[c];
        const mass alone = predict(&nobody, own), together = predict(&all, own);
        masses[c] = (mass){single * alone.factor, alone.exponent - own->at_zero};
        separate.factor *= alone.factor;
        separate.exponent += masses[c].exponent;
        shared.factor *= together.factor;
        shared.exponent += together.exponent - own->at_zero;
        join(&all, own);
    }
    masses[groups] = shared;
    masses[groups + 1] = separate;
    const mass total = weigh(groups + 2, masses, weights);
    return log(total.factor / proposal_odds) + total.exponent;
}

static void try_birth(update *u, double proposal_odds)
{
    const int groups = u->entry->groups;
    double weights[MAX_CHOICES], values[PRECISIO_MAX_GROUPS];
    uint8_t labels[PRECISIO_MAX_GROUPS];
    const double log_ratio = weigh_births(u, proposal_odds, weights);
    const int choice = prc_random_choice(u->random, groups + 2, weights);
    cluster all = empty_cluster(u);
    for (int c = 0; c < groups && choice == groups; c++) {
        join(&all, &u->curves[c]);
    }
    const double shared = choice == groups ? draw_value(&all, u->random) : 0;
    for (int c = 0; c < groups; c++) {
        labels[c] = choice == groups;
        values[c] = shared;
        if (choice == c || choice > groups) {
            cluster alone = empty_cluster(u);
            join(&alone, &u->curves[c]);
            labels[c] = (uint8_t)(c + 1);
            values[c] = draw_value(&alone, u->random);
        }
    }
    decide(u, labels, values, log_ratio);
}

/* Only what a birth could have made can die. `count` is the number of distinct values. */
static void try_death(update *u, int count, double proposal_odds)
{
    static const uint8_t NO_LABELS[PRECISIO_MAX_GROUPS];
    static const double NO_VALUES[PRECISIO_MAX_GROUPS];
    const int groups = u->entry->groups, zeros = count_zeros(groups, u->entry->labels);
    if (count == groups || zeros == groups - 1 || (count == 1 && zeros == 0)) {
        double weights[MAX_CHOICES];
        decide(u, NO_LABELS, NO_VALUES, -weigh_births(u, proposal_odds, weights));
    }
}

/* A kind's probability over the one that the restaurant process gives it, up to a constant. */
static double kind_factor(const update *u, int zeros, int values)
{
    const double groups = u->entry->groups;
    const prc_entry_kind kind = zeros > 0     ? PRC_ENTRY_PARTIAL
                                : values == 1 ? PRC_ENTRY_SHARED
                                              : PRC_ENTRY_VARIED;
    return u->prior->kinds[kind] * (zeros > 0 ? 1 : groups) /
           (kind == PRC_ENTRY_SHARED ? 1 : groups - 1) *
           prc_entry_shape_ratio(u->prior, u->entry->slab.shape, kind, values);
}

/* Draws a group's label given the clusters of the others, which are indexed by label. */
static int choose_label(const update *u, const cluster *clusters, int mover)
{
    const curve *own = &u->curves[mover];
    const int groups = u->entry->groups, zeros = clusters[0].size;
    int labels[MAX_CHOICES], count = 0, unused = 0;
    for (int label = 1; label <= groups; label++) {
        if (clusters[label].size > 0) {
            labels[count++] = label;
        } else if (unused == 0 || label == u->entry->labels[mover]) {
            unused = label;
        }
    }
    const int values = count;
    labels[count++] = unused;
    mass masses[MAX_CHOICES];
    for (int k = 0; k < count; k++) {
        const cluster *to = &clusters[labels[k]];
        masses[k] = predict(to, own);
        masses[k].factor *= to->size > 0 ? to->size * kind_factor(u, zeros, values)
                                         : kind_factor(u, zeros, values + 1);
    }
    if (values > 0) { /* the last value goes only by a death */
        labels[count] = 0;
        masses[count++] = (mass){(zeros + 1) * kind_factor(u, zeros + 1, values), own->at_zero};
    }
    double weights[MAX_CHOICES];
    weigh(count, masses, weights);
    return labels[prc_random_choice(u->random, count, weights)];
}

/* Gives one group a label afresh, and new values to the clusters that it leaves and joins. */
static void try_regrouping(update *u, int mover)
{
    const prc_entry *entry = u->entry;
    const int groups = entry->groups;
    cluster clusters[MAX_CHOICES];
    clusters[0] = empty_cluster(u);
    for (int label = 1; label <= groups; label++) {
        clusters[label] = clusters[0];
    }
    for (int c = 0; c < groups; c++) {
        if (c != mover) {
            join(&clusters[entry->labels[c]], &u->curves[c]);
        }
    }
    const int left = entry->labels[mover];
    const int joined =
        entry->slab.shape == PRC_SHAPE_FAINT ? left : choose_label(u, clusters, mover);
    join(&clusters[joined], &u->curves[mover]);
    double joined_value = 0, log_ratio = 0;
    if (joined != 0) {
        joined_value = joined == left ? step_value(&clusters[joined], entry->values[mover],
                                                   u->random, &log_ratio)
                                      : draw_value(&clusters[joined], u->random);
    }
    const double left_value = left && left != joined ? draw_value(&clusters[left], u->random) : 0;

    uint8_t labels[PRECISIO_MAX_GROUPS];
    double values[PRECISIO_MAX_GROUPS];
    for (int c = 0; c < groups; c++) {
        labels[c] = c == mover ? (uint8_t)joined : entry->labels[c];
        values[c] = labels[c] == joined ? joined_value
                    : labels[c] == left ? left_value
                                        : entry->values[c];
    }
    decide(u, labels, values, log_ratio);
}

int prc_entry_distinct(const prc_entry *entry, double *values)
{
    int count = 0;
    uint64_t seen = 0;
    values[0] = 0;
    for (int c = 0; c < entry->groups; c++) {
        const uint64_t bit = entry->labels[c] ? UINT64_C(1) << (entry->labels[c] - 1) : 0;
        if (bit & ~seen) {
            seen |= bit;
            values[count++] = entry->values[c];
        }
    }
    return count;
}

void prc_entry_update(prc_entry *entry, const prc_entry_prior *prior,
                      const prc_entry_proposal *proposal, prc_random *random)
{
    const int groups = entry->groups;
    update u; /* not zeroed, as most of it is never used */
    u.entry = entry;
    u.prior = prior;
    u.random = random;
    u.greedy = proposal->greedy;
    double distinct[PRECISIO_MAX_GROUPS];
    const int count = prc_entry_distinct(entry, distinct);
    entry->slab = prc_entry_slab_draw(prior, prc_entry_kind_of(groups, entry->labels), count,
                                      distinct, random);
    for (int c = 0; c < groups; c++) {
        u.curves[c] = fit_curve(&entry->likelihoods[c]);
    }
    if (count == 0 && proposal->nonzero) {
        try_birth(&u, proposal->odds);
    } else if (count > 0 && !proposal->nonzero) {
        try_death(&u, count, proposal->odds);
    }
    /* A sweep comes to each entry twice, so this moves each group about once. */
    if (count_zeros(groups, entry->labels) < groups) {
        for (int step = 0; step < groups / 2; step++) {
            try_regrouping(&u, prc_random_index(random, groups));
        }
    }
}
