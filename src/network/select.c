/* The sparsest graph of a rule that is inside the envelope. Along a ranking the fit only rises, so
 * a walk upward brackets that graph and bisection finds it exactly. */
#include <math.h>
#include <string.h>

#include "base/matrix.h"
#include "network/rules.h"

/* Room for a path whose steps grow by a sixth, and the ranked pairs that a report can draw. */
enum { MOST_POINTS = 160, MOST_RANKED = 6000 };

/* A path takes this many even steps to the supported edges, or to a quarter as many as there are
 * variables; then its steps grow by this share. It goes on to this multiple of the answer. */
static const double EVEN_STEPS = 12, LEAST_EDGES_PER_VARIABLE = 0.25, GROWTH = 1.0 / 6,
                    OVERSHOOT = 1.5;
/* The lasso's steps, for a path and for the answer alone. */
static const double LASSO_PATH_STEPS = 80, LASSO_SEARCH_STEPS = 24;
/* Until the answer is bracketed, progress is shown against this many more edges for each variable.
 */
static const double LIKELY_EDGES = 4;

typedef struct search {
    prc_context *context;
    const prc_envelope_request *request;
    prc_patterns patterns;
    prc_refit refit;
    double floor;
    int supported;
    prc_path *path;
    int outside, inside; /* the steps that bracket the answer; -1 before there is one */
    prc_path_point at_outside, at_inside;
} search;

static precisio_status visit(search *s, int step, prc_path_point *point)
{
    precisio_status status;
    PRC_TRY(prc_patterns_apply(s->context, &s->patterns, step, &s->refit, point));
    PRC_TRY(prc_refit_run(s->context, &s->refit));
    point->fit = s->refit.solution.fit;
    if (s->inside < 0 || step < s->inside) {
        if (point->fit >= s->floor || step == s->patterns.last_step) {
            s->inside = step;
            s->at_inside = *point;
        } else {
            s->outside = step;
            s->at_outside = *point;
        }
    }
done:
    return status;
}

/* Keeps the path in order, with one point for each number of edges: the last one given. */
static void record(prc_path *path, prc_path_point point)
{
    int place = 0;
    while (place < path->length && path->points[place].edges < point.edges) {
        place++;
    }
    if (place == path->length || path->points[place].edges != point.edges) {
        memmove(path->points + place + 1, path->points + place,
                (path->length - place) * sizeof point);
        path->length++;
    }
    path->points[place] = point;
}

/* Steps double when only the answer is wanted. For a path they are even, and then slowly grow. */
static int next_step(const search *s, int step)
{
    const int last = s->patterns.last_step;
    const double even =
        fmax(s->supported, s->patterns.posterior->p * LEAST_EDGES_PER_VARIABLE) / EVEN_STEPS;
    double stride = s->request->path ? fmax(even, step * GROWTH) : fmax(EVEN_STEPS * even, step);
    if (s->patterns.rule == PRC_RULE_LASSO) {
        stride = last / (s->request->path ? LASSO_PATH_STEPS : LASSO_SEARCH_STEPS);
    }
    return (int)fmin(step + ceil(stride), last);
}

static precisio_status walk(search *s)
{
    precisio_status status;
    const int p = s->patterns.posterior->p;
    for (int step = 0;; step = next_step(s, step)) {
        prc_path_point point;
        PRC_TRY(visit(s, step, &point));
        record(s->path, point);
        const double answer = s->inside < 0 ? INFINITY : fmax(s->at_inside.edges, s->supported);
        const double enough =
            s->request->path ? OVERSHOOT * answer + EVEN_STEPS + p * LEAST_EDGES_PER_VARIABLE / 2
                             : answer;
        PRC_TRY(prc_progress(s->context,
                             fmin(point.edges / fmin(enough, LIKELY_EDGES * p + point.edges), 1)));
        if (step == s->patterns.last_step || point.edges >= enough ||
            (s->inside >= 0 && !s->request->path)) {
            break;
        }
    }
done:
    return status;
}

/* The fit is nearly linear within the bracket, so two steps in three interpolate. */
static precisio_status narrow(search *s)
{
    precisio_status status = PRECISIO_OK;
    for (int round = 0; s->outside >= 0 && s->inside - s->outside > 1 &&
                        s->at_inside.edges - s->at_outside.edges > 1;
         round++) {
        const double gain = s->at_inside.fit - s->at_outside.fit;
        const double share =
            round % 3 == 2 || !(gain > 0) ? 0.5 : (s->floor - s->at_outside.fit) / gain;
        const int width = s->inside - s->outside;
        prc_path_point point;
        PRC_TRY(visit(s,
                      s->outside +
                          (int)fmin(fmax(round % 3 ? floor(share * width) : ceil(share * width), 1),
                                    width - 1),
                      &point));
        PRC_TRY(prc_progress(s->context, 1));
    }
    record(s->path, s->at_inside);
done:
    return status;
}

/* Refits the sparsest graph, with the supported edges added if they are wanted. */
static precisio_status settle(search *s, prc_path_point *point)
{
    precisio_status status;
    const prc_posterior *posterior = s->patterns.posterior;
    PRC_TRY(prc_patterns_apply(s->context, &s->patterns, s->inside, &s->refit, point));
    for (int k = 0; s->request->selection == PRC_SELECT_SUPPORTED && k < s->patterns.pair_count;
         k++) {
        const prc_pair pair = s->patterns.pairs[k];
        if (prc_posterior_supports(posterior, prc_pair_index(pair.i, pair.j)) &&
            s->refit.penalty[pair.i * posterior->p + pair.j] != 0) {
            prc_refit_set(&s->refit, pair, 0);
            point->edges++;
            point->threshold = NAN;
        }
    }
    PRC_TRY(prc_refit_run(s->context, &s->refit));
    point->fit = s->refit.solution.fit;
done:
    return status;
}

static precisio_status try_rule(prc_context *context, prc_pool *pool,
                                const prc_posterior *posterior, const prc_envelope_request *request,
                                prc_rule rule, prc_sparse_estimate *estimate)
{
    precisio_status status;
    prc_pool scratch = {0};
    prc_path *path = &estimate->paths[rule];
    search s = {.context = context,
                .request = request,
                .floor = estimate->floor,
                .path = path,
                .outside = -1,
                .inside = -1};
    path->points = PRC_NEW(pool, prc_path_point, MOST_POINTS);
    prc_refit_new(&scratch, posterior, &s.refit);
    PRC_TRY(PRC_CHECK(context, pool));
    PRC_TRY(prc_patterns_new(context, &scratch, rule, posterior, &s.patterns));
    for (size_t pair = 0; pair < posterior->pair_count; pair++) {
        s.supported += prc_posterior_supports(posterior, pair);
    }
    prc_stage(context, "choosing edges");
    PRC_TRY(walk(&s));
    PRC_TRY(narrow(&s));
    prc_path_point point;
    PRC_TRY(settle(&s, &point));
    if (estimate->edges < 0 || point.edges < estimate->edges) {
        memcpy(estimate->precision, s.refit.solution.precision,
               prc_square(posterior->p) * sizeof(double));
        estimate->edges = point.edges;
        estimate->fit = point.fit;
        estimate->threshold = point.threshold;
        estimate->rule = rule;
    }
    path->ranked = (int)fmin(path->points[path->length - 1].edges, MOST_RANKED);
    path->ranking = PRC_NEW(pool, prc_pair, path->ranked);
    PRC_TRY(PRC_CHECK(context, pool));
    status = prc_patterns_ranking(context, &s.patterns, path->ranked, path->ranking);
done:
    prc_pool_free(&scratch);
    return status;
}

precisio_status prc_envelope_select(prc_context *context, prc_pool *pool,
                                    const prc_posterior *posterior,
                                    const prc_envelope_request *request,
                                    prc_sparse_estimate *estimate)
{
    precisio_status status;
    *estimate = (prc_sparse_estimate){.precision = PRC_NEW(pool, double, prc_square(posterior->p)),
                                      .edges = -1};
    PRC_TRY(PRC_CHECK(context, pool));
    if (request->rule == PRC_RULE_RATIO && !posterior->scatter) {
        return PRC_REFUSE(context, "the ratio rule needs the data, which draws alone do not give");
    }
    PRC_TRY(prc_envelope_floor(context, 1, posterior, NULL, request->level, &estimate->floor));
    for (prc_rule rule = PRC_RULE_CREDIBLE; rule < PRC_RULE_ALL; rule++) {
        if (request->rule == PRC_RULE_ALL && rule == PRC_RULE_RATIO && !posterior->scatter) {
            prc_note(context, "The ratio rule was left out, since it needs the data.");
        } else if (request->rule == rule || request->rule == PRC_RULE_ALL) {
            PRC_TRY(try_rule(context, pool, posterior, request, rule, estimate));
        }
    }
done:
    return status;
}
