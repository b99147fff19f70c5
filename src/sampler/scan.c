#include "sampler/scan.h"

#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"
#include "sampler/pair.h"

typedef prc_scan scan;
typedef prc_scan_side side;

/* In a dense graph a column is cut into ranges with about this many neighbours each, which keeps
 * the sweep at O(p^3). A short column is cheap whole. */
enum { NEIGHBOURS_PER_RANGE = 5, SHORTEST_RANGE = 48 };

/* Weights stop falling here, so that their products stay clear of slow subnormal numbers. */
static const double LEAST_EXPONENT = -200, LEAST_PRODUCT = 1e-150, MOST_PRODUCT = 1e150;

/* Pairs with an r^2 above this also get steps of their own. */
static const double PAIR_SQUARE = 0.4;

static void bind_side(side *own, int p, void *shared, prc_arena *arena)
{
    const size_t stride = (size_t)prc_padded(p);
    double **vectors[] = {&own->open.scatter,    &own->seen,        &own->listed_units,
                          &own->prior_precision, &own->prior_shift, &own->pivots,
                          &own->targets,         &own->positive,    &own->negative,
                          &own->open.beta,       &own->open.z,      &own->open.diagonal,
                          &own->open.spare};
    for (size_t v = 0; v < sizeof vectors / sizeof *vectors; v++) {
        *vectors[v] = PRC_TAKE(arena, double, stride);
    }
    own->open.shared = shared;
    own->active = PRC_TAKE(arena, int, p);
    own->rows = PRC_TAKE(arena, double, p *stride);
    own->swept = PRC_TAKE(arena, double, p *stride);
}

void prc_scan_bind(scan *s, const prc_chain *chain, void *const *shared, prc_arena *arena)
{
    *s = (scan){.likelihood = prc_likelihood_of(chain), .p = chain->p, .groups = chain->groups};
    double **vectors[] = {&s->odds, &s->uniforms, &s->patterns, &s->spare};
    const int longest = prc_layout_longest(&chain->layout);
    for (size_t v = 0; v < sizeof vectors / sizeof *vectors; v++) {
        *vectors[v] = PRC_TAKE(arena, double, prc_padded(longest));
    }
    s->sides = PRC_TAKE(arena, side, s->groups);
    for (int g = 0; g < s->groups; g++) {
        bind_side(s->sides ? &s->sides[g] : &(side){0}, longest, shared[g], arena);
    }
}

static int label_of(const scan *s, int group, int i)
{
    return s->prior->labelling.labels[group * s->prior->labelling.slots + s->row.first + i];
}

/* Puts entry i in the first free slot, with its row of Q. */
static void fetch(const scan *s, side *own, int i)
{
    own->active[own->count] = i;
    s->likelihood->row(&own->open, i, own->rows + own->count * s->stride);
}

static bool sees(const side *own, int i)
{
    return !own->unseen || !own->unseen[i];
}

static void set_prior(const scan *s, side *own, int i, int label)
{
    const double per_unit = 1 / (own->unit[i] * own->unit[s->j]);
    own->prior_precision[i] = s->slab_precision[label - 1] * per_unit * per_unit;
    own->prior_shift[i] = s->slab_shift[label - 1] * per_unit;
}

static void set_own_odds(scan *s)
{
    const prc_sparse *prior = s->prior;
    const int degree = prior->labelling.degree[s->row.j];
    s->odds_to_join = prior->odds[degree] / (prior->base + prior->per_edge * s->edges);
    s->odds_to_stay =
        degree > 0 ? prior->odds[degree - 1] / (prior->base + prior->per_edge * (s->edges - 1)) : 0;
}

static void set_entry(const scan *s, side *own, int slot, double value)
{
    prc_conditional *column = &own->open;
    const int i = own->active[slot];
    prc_vector()->axpy(s->stride, value - column->beta[i], own->rows + slot * s->stride, column->z);
    column->beta[i] = value;
    column->z[s->j] = 0;
}

/* Sets the range's entries to zero, and lists the active ones with their rows of Q. */
static void clear_range(scan *s, int end)
{
    const prc_sparse *prior = s->prior;
    const uint8_t *patterns = prior->labelling.patterns + s->row.first;
    for (side *own = s->sides; own < s->sides + s->groups; own++) {
        own->count = 0;
        own->fetched = -1;
        memset(own->prior_precision + s->first, 0, (s->end - s->first) * sizeof(double));
    }
    for (int i = s->first; i < end; i++) {
        s->patterns[i] = patterns[i];
        s->odds[i] =
            prior->odds[prior->labelling.degree[prc_row_other(&s->row, i)] - (patterns[i] > 0)] *
            prc_sparse_lift(prior, s->row.first + i);
        for (int g = 0; patterns[i] && g < s->groups; g++) {
            side *own = &s->sides[g];
            if (label_of(s, g, i) && sees(own, i)) {
                fetch(s, own, i);
                set_entry(s, own, own->count++, 0);
            }
        }
    }
}

/* Draws the active entries in turn, each given those before it. */
static void draw_active(scan *s, side *own)
{
    for (int k = 0; k < own->count; k++) {
        const int i = own->active[k];
        const double *row = own->swept + k * s->stride, variance = fmax(-row[i], 1e-300);
        const double shift = sqrt(variance) * prc_random_normal(s->random);
        set_entry(s, own, k, own->targets[i] + shift);
        for (int m = k + 1; m < own->count; m++) {
            double *other = own->swept + m * s->stride;
            const double slope = -row[own->active[m]] / variance;
            own->targets[own->active[m]] += slope * shift;
            for (int l = m; l < own->count; l++) {
                other[own->active[l]] -= slope * row[own->active[l]];
            }
        }
    }
}

/* The labels of a pattern. For PRC_MIXED each group draws its own, by its shares in that lane of
 * the entries last weighed, given that not all are 0. */
static void draw_labels(const scan *s, int pattern, int lane, uint8_t *labels)
{
    memset(labels, pattern, (size_t)s->groups);
    if (pattern != PRC_MIXED) {
        return;
    }
    double any_later[PRECISIO_MAX_GROUPS], any = 0, weights[PRC_SLAB_COMPONENTS + 1];
    for (int g = s->groups - 1; g >= 0; g--) {
        any_later[g] = any;
        any *= s->sides[g].shares[0][lane];
        for (int c = 1; c <= PRC_SLAB_COMPONENTS; c++) {
            any += s->sides[g].shares[c][lane];
        }
    }
    bool found = false;
    for (int g = 0; g < s->groups; g++) {
        for (int c = 0; c <= PRC_SLAB_COMPONENTS; c++) {
            weights[c] = s->sides[g].shares[c][lane] * (c > 0 || found ? 1 : any_later[g]);
        }
        labels[g] = (uint8_t)prc_random_choice(s->random, PRC_SLAB_COMPONENTS + 1, weights);
        found |= labels[g] > 0;
    }
}

/* One of the range's edges, each as likely; or -1. */
static int choose_edge(scan *s, int end)
{
    int count = 0, i = s->first;
    for (int l = s->first; l < end; l++) {
        count += s->patterns[l] > 0;
    }
    for (int rest = count > 0 ? prc_random_index(s->random, count) : -1; rest >= 0; i++) {
        rest -= s->patterns[i] > 0;
    }
    return count > 0 ? i - 1 : -1;
}

#define PRC_SIMD_SOURCE "sampler/scan.inc"
#include "base/simd_each.h"

static void open_side(scan *s, prc_lane *lane, int g)
{
    side *own = &s->sides[g];
    const prc_row *row = &s->row;
    own->unseen = lane->data.unseen ? lane->data.unseen + row->first : NULL;
    for (int i = 0; own->unseen && i < row->count; i++) {
        own->seen[i] = !own->unseen[i];
    }
    for (int i = 0; row->others && i < s->stride; i++) {
        own->listed_units[i] = i < row->count ? own->units[row->others[i]] : 0;
    }
    own->unit = row->others ? own->listed_units : own->units;
    own->open.row = *row;
    s->likelihood->open(&own->open);
}

/* The ranges may depend on the rest of the graph, which this step leaves alone. A list of
 * candidates is one range. */
static int range_length(const scan *s)
{
    const int ranges =
        1 + 2 * (s->edges - s->prior->labelling.degree[s->row.j]) / s->p / NEIGHBOURS_PER_RANGE;
    return s->row.others ? s->stride
                         : prc_padded((int)fmax(ceil((double)s->p / ranges), SHORTEST_RANGE));
}

/* Each component's share of the prior density at K_ij = value in the group being stepped, given the
 * others' labels, which are written. Returns their sum over the prior weight of a zero there. */
static double slab_shares(scan *s, int i, int j, double value, uint8_t *labels, double *shares)
{
    const prc_sparse *prior = s->prior;
    const prc_slab *slab = prior->slab;
    s->row = prc_layout_row(prior->labelling.layout, j);
    const int *degree = prior->labelling.degree, other = prc_row_other(&s->row, i),
              own = prior->labelling.patterns[s->row.first + i] > 0;
    const double unit = s->sides[s->group].units[other] * s->sides[s->group].units[j];
    bool elsewhere = false;
    double sum = 0, unused;
    for (int g = 0; g < s->groups; g++) {
        labels[g] = g == s->group ? 0 : (uint8_t)label_of(s, g, i);
        elsewhere |= labels[g] > 0;
    }
    const double zero = elsewhere
                            ? prc_slab_weigh(slab, s->groups, labels, &unused)
                            : (prior->base + prior->per_edge * (s->edges - own)) /
                                  (prior->odds[degree[other] - own] * prior->odds[degree[j] - own] *
                                   prc_sparse_lift(prior, s->row.first + i));
    for (int c = 0; c < slab->count; c++) {
        const double z = (value / unit - slab->mean[c]) / slab->sd[c];
        labels[s->group] = (uint8_t)(c + 1);
        shares[c] = prc_slab_weigh(slab, s->groups, labels, &unused) *
                    exp(fmax(-z * z / 2, LEAST_EXPONENT)) / (slab->sd[c] * unit);
        sum += shares[c];
    }
    return sum / sqrt(2 * M_PI) / zero;
}

static double pair_density(void *user, int i, int j, double value)
{
    uint8_t labels[PRECISIO_MAX_GROUPS];
    double shares[PRC_SLAB_COMPONENTS];
    return log(slab_shares(user, i, j, value, labels, shares));
}

static void pair_changed(void *user, int i, int j, double value)
{
    scan *s = user;
    uint8_t labels[PRECISIO_MAX_GROUPS];
    double shares[PRC_SLAB_COMPONENTS];
    slab_shares(s, i, j, value, labels, shares);
    labels[s->group] =
        value == 0 ? 0 : (uint8_t)(1 + prc_random_choice(s->random, s->prior->slab->count, shares));
    s->edges += prc_labelling_set(&s->prior->labelling, &s->row, i, labels);
}

static prc_pair_prior pair_prior(scan *s)
{
    return (prc_pair_prior){PAIR_SQUARE, s->prior->diagonal_rate + s->group * prc_padded(s->p),
                            pair_density, pair_changed, s};
}

void prc_scan_column(prc_chain *chain, const prc_workspace *work, scan *s, int j)
{
    s->row = prc_layout_row(&chain->layout, j);
    s->j = s->row.diagonal;
    s->stride = prc_padded(s->row.count);
    const int length = range_length(s);
    for (int g = 0; g < s->groups; g++) {
        open_side(s, &chain->lanes[g], g);
    }
    prc_random_uniforms(s->random, s->stride, s->uniforms);
    set_own_odds(s);
    for (s->first = 0; s->first < s->row.count; s->first = s->end) {
        s->end = s->first + length < s->stride ? s->first + length : s->stride;
        PRC_SIMD_PICK(scan_range)(s);
    }
    for (int g = 0; g < s->groups; g++) {
        side *own = &s->sides[g];
        prc_chain_tally_signs(&chain->lanes[g], work, &s->row, own->positive, own->negative);
        s->likelihood->close(&own->open, s->random);
    }
    for (s->group = 0; s->likelihood->pairs && s->group < s->groups; s->group++) {
        const prc_pair_prior prior = pair_prior(s);
        s->likelihood->pairs(&s->sides[s->group].open, &prior, s->random);
    }
}

void prc_scan_start(scan *s, const prc_sparse *prior, prc_random *random)
{
    const prc_slab *slab = prior->slab;
    s->prior = prior;
    s->random = random;
    for (int c = 0; c < slab->count; c++) {
        const double z = slab->mean[c] / slab->sd[c];
        s->slab_precision[c] = 1 / (slab->sd[c] * slab->sd[c]);
        s->slab_shift[c] = z / slab->sd[c];
        s->slab_factor[c] = slab->weight[c] * exp(-z * z / 2) / slab->sd[c];
    }
    s->separate = slab->separate / (1 - pow(PRC_LACKING, s->groups));
    for (int g = 0; g < s->groups; g++) {
        s->sides[g].units = prior->unit + g * prc_padded(s->p);
    }
}

void prc_scan_pairs(scan *s, prc_chain *chain, prc_workspace *work)
{
    for (s->group = 0; !s->likelihood->pairs && s->group < s->groups; s->group++) {
        const prc_pair_prior prior = pair_prior(s);
        prc_pairs_update(chain, s->group, &work->columns[s->group], &prior);
    }
}
