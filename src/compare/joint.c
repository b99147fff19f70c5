/* A sweep opens each column in all groups at once. It updates the entries with the diagonal held,
 * then each group's scale T_jj with R held. Most entries are zeros that stay so, and vector code
 * passes over those. O(groups p^3) a sweep. */
#include "compare/joint.h"

#include "base/vector.h"
#include "compare/entry.h"
#include "compare/scales.h"

/* The odds of a proposal come from the likelihood near zero, which can overstate them vastly for a
 * strong edge. Its birth would then be proposed always and accepted never. */
#define MAX_ODDS 20.0

/* One group's side of the open column. Arrays are padded. */
typedef struct view {
    prc_column *column;
    double *scales; /* the diagonal of T */
    /* Factors that the scales have been given but K has yet to take, as each column closes. That
     * spares inverting K again. */
    double *owed;
    double *scatter; /* the open column's row, times the factors owed */
    double n, rate;
    double gamma; /* K_jj - beta' Q beta, kept current */
} view;

typedef struct scan {
    int p, groups, j;
    view views[PRECISIO_MAX_GROUPS];
    double *uniforms;
    prc_birth_odds births;
    double variance; /* of the values */
} scan;

#define PRC_SIMD_SOURCE "compare/joint.inc"
#include "base/simd_each.h"

/* Variables whose squared correlation is above this trade their edges. */
static const double LEAST_SQUARE = 0.5;

typedef struct header {
    prc_entry_prior prior;
    double diagonal_rate;
    int64_t counted; /* sweeps behind the counts */
} header;

/* Pointers into a chain's state. */
typedef struct state {
    header *header;
    uint8_t *labels;       /* of each pair of variables, one for each group */
    uint32_t *by_contrast; /* sweeps in which it differed */
    uint32_t *by_pair;
} state;

typedef struct sweeper {
    prc_chain *chain;
    state state;
    scan scan;
    prc_census census;
    bool greedy, counting;
} sweeper;

static state bind_state(int p, int groups, prc_arena *arena)
{
    state s;
    s.header = PRC_TAKE(arena, header, 1);
    s.labels = PRC_TAKE(arena, uint8_t, prc_pair_count(p) * (size_t)groups);
    s.by_contrast = PRC_TAKE(arena, uint32_t, prc_contrast_count(p, groups));
    s.by_pair = PRC_TAKE(arena, uint32_t, prc_pair_count(p));
    return s;
}

static state state_of(const prc_chain *chain)
{
    return bind_state(chain->p, chain->groups, &(prc_arena){.base = chain->state});
}

static size_t state_size(int p, int groups)
{
    prc_arena arena = {0};
    bind_state(p, groups, &arena);
    return arena.used;
}

static size_t work_size(int p, int groups)
{
    return (size_t)(3 * groups + 1) * prc_padded(p) * sizeof(double) + (3 * p + 1) * sizeof(int);
}

static double mean_size(const prc_chain *chain)
{
    double total = 0;
    for (int c = 0; c < chain->groups; c++) {
        total += chain->lanes[c].data.n;
    }
    return total / chain->groups;
}

/* Keeps the entries that stand out in the groups' average R. */
static void average_lanes(const prc_chain *chain, double *shared)
{
    const int p = chain->p;
    double total = 0;
    for (int c = 0; c < chain->groups; c++) {
        const double *k = chain->lanes[c].precision, n = chain->lanes[c].data.n;
        total += n;
        for (int i = 0; i < p; i++) {
            for (int j = 0; j < p; j++) {
                shared[i * p + j] += n * k[i * p + j] / sqrt(k[i * p + i] * k[j * p + j]);
            }
        }
    }
    for (size_t e = 0; e < prc_square(p); e++) {
        shared[e] = fabs(shared[e]) > sqrt(total) ? shared[e] / total : 0;
    }
}

/* Makes R a correlation matrix by shrinking what is off its diagonal. */
static void make_definite(int p, double *shared, double *scratch)
{
    for (double factor = 1;; factor = 0.8) {
        for (size_t e = 0; e < prc_square(p); e++) {
            shared[e] = e % (size_t)(p + 1) == 0 ? 1 : factor * shared[e];
            scratch[e] = shared[e];
        }
        if (prc_matrix_cholesky(p, scratch, NULL)) {
            return;
        }
    }
}

/* All groups start from one R, since a start full of differences would be slow to lose them. */
static precisio_status start(prc_context *context, prc_chain *chain, const void *parameters)
{
    const int p = chain->p, groups = chain->groups;
    const state s = state_of(chain);
    s.header->diagonal_rate = ((const prc_joint_prior *)parameters)->diagonal_rate;
    s.header->prior = prc_entry_prior_start(p, groups, mean_size(chain));

    precisio_status status;
    prc_pool pool = {0};
    double *shared = PRC_NEW(&pool, double, prc_square(p));
    double *scratch = PRC_NEW(&pool, double, prc_square(p));
    PRC_TRY(PRC_CHECK(context, &pool));
    average_lanes(chain, shared);
    make_definite(p, shared, scratch);
    for (int c = 0; c < groups; c++) {
        double *k = chain->lanes[c].precision;
        for (int i = 0; i < p; i++) {
            scratch[i] = sqrt(k[i * p + i]);
            for (int j = 0; j < i; j++) {
                s.labels[prc_pair_index(i, j) * groups + c] = shared[i * p + j] != 0;
            }
        }
        prc_matrix_rescale(p, shared, scratch, 1, k);
    }
done:
    prc_pool_free(&pool);
    return status;
}

static void count_entry(sweeper *w, size_t pair, const prc_entry *entry)
{
    const prc_entry_kind kind = prc_entry_kind_of(entry->groups, entry->labels);
    if (kind == PRC_ENTRY_ZERO) {
        return;
    }
    double values[PRECISIO_MAX_GROUPS];
    const int count = prc_entry_distinct(entry, values);
    prc_census_add(&w->census, kind, &entry->slab, count, values);
    if (w->counting && kind != PRC_ENTRY_SHARED) {
        w->state.by_pair[pair]++;
        for (int b = 1; b < entry->groups; b++) {
            for (int a = 0; a < b; a++) {
                w->state.by_contrast[prc_contrast_index(pair, entry->groups, a, b)] +=
                    entry->labels[a] != entry->labels[b];
            }
        }
    }
}

/* Of entry i of the open column. */
static uint8_t *labels_at(const sweeper *w, int i)
{
    return w->state.labels + prc_pair_index(i, w->scan.j) * (size_t)w->scan.groups;
}

static void move_entry(view *v, int i, double step)
{
    if (step != 0) {
        v->gamma -= step * (2 * v->column->z[i] + step * v->column->diagonal[i]);
        prc_column_move(v->column, i, step);
    }
}

static void update_entry(sweeper *w, int i, double odds)
{
    scan *s = &w->scan;
    double before[PRECISIO_MAX_GROUPS];
    prc_entry entry;
    entry.groups = s->groups;
    entry.labels = labels_at(w, i);
    for (int c = 0; c < s->groups; c++) {
        /* As a function of beta_i, gamma is a parabola; this finds its top and its roots. */
        const view *v = &s->views[c];
        const double per_unit = 1 / (v->scales[i] * v->scales[s->j]), beta = v->column->beta[i];
        const double inverse = 1 / v->column->diagonal[i], offset = v->column->z[i] * inverse;
        const double radius = sqrt(v->gamma * inverse + offset * offset);
        entry.values[c] = before[c] = beta * per_unit;
        entry.likelihoods[c] = (prc_likelihood){v->n, (beta - offset) * per_unit, radius * per_unit,
                                                v->scatter[i] * radius};
    }
    const prc_entry_proposal proposal = {odds, s->uniforms[i] * (1 + odds) < odds, w->greedy};
    prc_entry_update(&entry, &w->state.header->prior, &proposal, &w->chain->random);
    for (int c = 0; c < s->groups; c++) {
        if (entry.values[c] != before[c]) {
            view *v = &s->views[c];
            const double beta = entry.values[c] * v->scales[i] * v->scales[s->j];
            move_entry(v, i, beta - v->column->beta[i]);
        }
    }
    if (i < s->j) { /* the pair's last visit in this sweep */
        count_entry(w, prc_pair_index(i, s->j), &entry);
    }
}

/* Proposes that entries i and k of the open column trade places in all groups, which leaves the
 * prior as it is. */
static void try_exchange(sweeper *w, int i, int k)
{
    scan *s = &w->scan;
    double steps[PRECISIO_MAX_GROUPS][2], gain = 0;
    for (int c = 0; c < s->groups; c++) {
        const view *v = &s->views[c];
        const double *beta = v->column->beta, *z = v->column->z,
                     ratio = v->scales[i] / v->scales[k];
        const double a = steps[c][0] = beta[k] * ratio - beta[i];
        const double b = steps[c][1] = beta[i] / ratio - beta[k];
        const double loss = a * (2 * z[i] + a * v->column->diagonal[i] +
                                 2 * b * prc_column_entry(v->column, i, k)) +
                            b * (2 * z[k] + b * v->column->diagonal[k]);
        if (!(loss < v->gamma)) {
            return;
        }
        gain += v->n / 2 * log1p(-loss / v->gamma) - a * v->scatter[i] - b * v->scatter[k];
    }
    if (gain > -prc_random_exponential(&w->chain->random)) {
        uint8_t *first = labels_at(w, i), *second = labels_at(w, k);
        for (int c = 0; c < s->groups; c++) {
            const uint8_t label = first[c];
            first[c] = second[c];
            second[c] = label;
            move_entry(&s->views[c], i, steps[c][0]);
            move_entry(&s->views[c], k, steps[c][1]);
        }
    }
}

static bool is_edge(const scan *s, int i)
{
    bool edge = false;
    for (int c = 0; c < s->groups; c++) {
        edge |= s->views[c].column->beta[i] != 0;
    }
    return edge;
}

/* An edge to one of two variables that are much alike could as well go to the other, but the way
 * there by single entries leads through a poor fit. */
static void exchange_partners(sweeper *w)
{
    const prc_lane *lane = w->chain->lanes;
    const int p = w->scan.p, j = w->scan.j;
    for (int i = 0; i < p; i++) {
        const prc_partner *partner = lane->partners + i * PRC_PARTNERS;
        for (int m = 0; m < PRC_PARTNERS; m++) {
            const int k = partner[m].other;
            if (partner[m].square > LEAST_SQUARE && i != j && k != j &&
                (is_edge(&w->scan, i) || is_edge(&w->scan, k)) &&
                lane->data.scatter[i * p + k] > 0) {
                try_exchange(w, i, k);
            }
        }
    }
}

/* Multiplies the open row and column of K by a factor, which leaves R alone, and closes them. */
static void rescale_and_close(view *v, prc_lane *lane, prc_random *random)
{
    prc_column *column = v->column;
    const int p = column->p, j = column->j;
    const double a =
        (v->scatter[j] + v->rate * v->owed[j] * v->owed[j]) * v->scales[j] * v->scales[j];
    const double b = prc_vector()->dot((size_t)p, v->scatter, column->beta);
    const double factor = v->owed[j] * prc_scale_draw(v->n + 1, a, b, random);
    v->owed[j] = 1;
    for (int i = 0; i < p; i++) {
        column->beta[i] *= factor;
        column->z[i] *= factor;
    }
    prc_column_close(column, lane->precision, v->gamma * factor * factor);
    v->scales[j] = sqrt(lane->precision[j * p + j]);
}

static void update_column(sweeper *w, int j)
{
    scan *s = &w->scan;
    prc_chain *chain = w->chain;
    int (*next_entry)(const scan *, int, double *) = PRC_SIMD_PICK(next_entry);
    s->j = j;
    for (int c = 0; c < s->groups; c++) {
        view *v = &s->views[c];
        prc_column_open(v->column, chain->lanes[c].precision, j);
        v->gamma = v->column->gamma;
        const double *row = chain->lanes[c].data.scatter + j * s->p, owed = v->owed[j];
        for (int i = 0; i < s->p; i++) {
            v->scatter[i] = row[i] * v->owed[i] * owed;
        }
    }
    exchange_partners(w);
    prc_random_uniforms(&chain->random, (size_t)s->p, s->uniforms);
    double odds = 0;
    for (int i = next_entry(s, 0, &odds); i < s->p; i = next_entry(s, i + 1, &odds)) {
        if (i != j) {
            update_entry(w, i, odds);
        }
    }
    for (int c = 0; c < s->groups; c++) {
        rescale_and_close(&s->views[c], &chain->lanes[c], &chain->random);
    }
}

static void prepare_scan(scan *s, prc_chain *chain, const header *h, prc_workspace *work)
{
    const int p = chain->p, stride = prc_padded(p);
    int *cluster_work = (int *)((double *)work->own + (3 * chain->groups + 1) * stride);
    const double mean_n = mean_size(chain);
    s->p = p;
    s->groups = chain->groups;
    s->uniforms = work->own;
    s->births = h->prior.births;
    s->variance = prc_entry_variance(&h->prior);
    for (int c = 0; c < chain->groups; c++) {
        const prc_lane *lane = &chain->lanes[c];
        view *v = &s->views[c];
        v->column = &work->columns[c];
        v->scales = s->uniforms + (3 * c + 1) * stride;
        v->owed = v->scales + stride;
        v->scatter = v->owed + stride;
        v->n = lane->data.n;
        v->rate = h->diagonal_rate * v->n / mean_n;
        for (int i = 0; i < p; i++) {
            v->scales[i] = sqrt(lane->precision[i * p + i]);
        }
        prc_scale_clusters(lane, v->rate, &chain->random, cluster_work, v->owed);
    }
}

static void clear_counts(const state *s, int p, int groups)
{
    memset(s->by_contrast, 0, prc_contrast_count(p, groups) * sizeof *s->by_contrast);
    memset(s->by_pair, 0, prc_pair_count(p) * sizeof *s->by_pair);
    s->header->counted = 0;
}

static precisio_status sweep(prc_context *context, prc_chain *chain, prc_workspace *work)
{
    precisio_status status;
    sweeper w = {.chain = chain,
                 .state = state_of(chain),
                 .greedy = chain->sweep < chain->warmup / 2,
                 .counting = chain->sweep >= chain->warmup};
    header *h = w.state.header;
    PRC_TRY(prc_chain_refresh(context, chain, work));
    if (work->tallying && chain->lanes->tally.count == 0) { /* the warm-up was extended */
        clear_counts(&w.state, chain->p, chain->groups);
    }
    prepare_scan(&w.scan, chain, h, work);
    for (int j = 0; j < chain->p; j++) {
        update_column(&w, j);
        if (j % 64 == 63) {
            PRC_TRY(prc_progress(context, work->fraction));
        }
    }
    prc_entry_prior_update(&h->prior, &w.census, chain->p, chain->groups, &chain->random);
    h->counted += w.counting;
done:
    return status;
}

const prc_model prc_joint_model = {.id = PRC_MODEL_JOINT,
                                   .state_size = state_size,
                                   .work_size = work_size,
                                   .start = start,
                                   .sweep = sweep};

static void add_shares(size_t count, const uint32_t *counts, double sweeps, bool first, double *out)
{
    for (size_t k = 0; k < count; k++) {
        out[k] = fmin((first ? 0 : out[k]) + counts[k] / sweeps, 1);
    }
}

void prc_joint_probabilities(int count, prc_chain *const *chains, double *by_contrast,
                             double *by_pair)
{
    const int p = chains[0]->p, groups = chains[0]->groups;
    for (int k = 0; k < count; k++) {
        const state s = state_of(chains[k]);
        const double sweeps = (double)s.header->counted * count;
        add_shares(prc_contrast_count(p, groups), s.by_contrast, sweeps, k == 0, by_contrast);
        if (by_pair) {
            add_shares(prc_pair_count(p), s.by_pair, sweeps, k == 0, by_pair);
        }
    }
}
