/* What a result says of its chains. */
#include <math.h>

#include "analysis/result.h"
#include "base/phrase.h"

/* The points of each chain that the report draws. */
enum { TRACE_LENGTH = 250 };

static void add_trace(precisio_value *result, const prc_dataset *dataset, int group,
                      const prc_posterior *posterior)
{
    precisio_value *table = prc_value_branch(prc_result_details(result), "traces", PRECISIO_TABLE);
    const int length = posterior->fit_length, step = (length + TRACE_LENGTH - 1) / TRACE_LENGTH;
    const double offset = prc_result_fit_offset(&dataset->groups[group]);
    const double interval = (double)posterior->tallies[0]->loss.interval;
    for (int c = 0; c < posterior->chains; c++) {
        for (int r = 0; r < length; r += step) {
            prc_result_group_cell(table, dataset, group);
            prc_table_number(table, "chain", PRECISIO_INTEGERS, c + 1);
            prc_table_number(table, "draw", PRECISIO_INTEGERS, r * interval + 1);
            prc_table_number(table, "fit", PRECISIO_NUMBERS,
                             posterior->fit[c * length + r] + offset);
        }
    }
}

static double finite_or_missing(double x)
{
    return isfinite(x) ? x : NAN;
}

static void take_worse(prc_posterior *worst, const prc_posterior *own)
{
    prc_convergence *c = &worst->convergence;
    c->probability_error = fmax(c->probability_error, own->convergence.probability_error);
    c->mean_error = fmax(c->mean_error, own->convergence.mean_error);
    c->agreement = fmin(c->agreement, own->convergence.agreement);
    c->fit = prc_mixing_worse(c->fit, own->convergence.fit);
    c->edges = prc_mixing_worse(c->edges, own->convergence.edges);
    c->slow_edges = (int)fmax(c->slow_edges, own->convergence.slow_edges);
    c->failed = c->failed ? c->failed : own->convergence.failed;
    c->capped |= own->convergence.capped;
    worst->warmup = own->warmup > worst->warmup ? own->warmup : worst->warmup;
    worst->starts = own->starts > worst->starts ? own->starts : worst->starts;
    worst->draws = own->draws > worst->draws ? own->draws : worst->draws;
}

static void add_record(precisio_value *result, const prc_posterior *worst)
{
    const prc_convergence *c = &worst->convergence;
    const prc_mixing all = prc_mixing_worse(c->fit, c->edges);
    const struct {
        const char *name;
        precisio_kind kind;
        double value;
    } figures[] = {{"chains", PRECISIO_INTEGERS, worst->chains},
                   {"warmup", PRECISIO_INTEGERS, (double)worst->warmup},
                   {"draws", PRECISIO_INTEGERS, (double)worst->draws},
                   {"starts", PRECISIO_INTEGERS, worst->starts},
                   {"probability_error", PRECISIO_NUMBERS, c->probability_error},
                   {"mean_error", PRECISIO_NUMBERS, c->mean_error},
                   {"agreement", PRECISIO_NUMBERS, c->agreement},
                   {"slow_edges", PRECISIO_INTEGERS, c->slow_edges},
                   {"rhat", PRECISIO_NUMBERS, all.rhat},
                   {"ess", PRECISIO_NUMBERS, all.ess},
                   {"fit_rhat", PRECISIO_NUMBERS, c->fit.rhat},
                   {"fit_ess", PRECISIO_NUMBERS, c->fit.ess}};
    precisio_value *record =
        prc_value_branch(prc_result_summary(result), "diagnostics", PRECISIO_RECORD);
    for (size_t f = 0; f < sizeof figures / sizeof *figures; f++) {
        precisio_value_add_number(record, figures[f].name, figures[f].kind,
                                  finite_or_missing(figures[f].value));
    }
    precisio_value_add_text(record, "vectors", prc_simd_name());
    if (c->failed) {
        precisio_value_add_text(record, "failed", c->failed);
    }
}

static const char *phrase_verdict(prc_pool *pool, const prc_posterior *worst)
{
    const prc_convergence *c = &worst->convergence;
    const char *length = prc_phrase(pool, "%d chain%s of %lld draw%s%s", worst->chains,
                                    prc_plural(worst->chains), (long long)worst->draws,
                                    prc_plural(worst->draws), worst->chains > 1 ? " each" : "");
    if (c->failed) {
        return prc_phrase(pool,
                          "The chains %s (%s): %s. So the result may change with the seed; %s.",
                          c->capped ? "reached their cap before converging" : "did not converge",
                          length, c->failed,
                          c->capped ? "a larger --draws runs them longer"
                                    : "without --draws they run until they converge");
    }
    return prc_phrase(
        pool, "The chains converged (%s%s).", length,
        c->probability_error > 0
            ? prc_phrase(pool, "; the edges' probabilities have a Monte Carlo error of %.3f",
                         c->probability_error)
            : "");
}

static void state_verdict(prc_context *context, precisio_value *result, const prc_posterior *worst)
{
    const prc_convergence *c = &worst->convergence;
    prc_pool pool = {0};
    const char *verdict = phrase_verdict(&pool, worst);
    prc_finding(context, "%s", verdict);
    precisio_value_add_text(prc_result_summary(result), "convergence", verdict);
    result->failed |= pool.failed;
    prc_pool_free(&pool);
    if (worst->starts > 1) {
        prc_note(context,
                 "The chains were slow to agree, as where several networks fit alike, so each was "
                 "started %d times, and the result is the average over all starts.",
                 worst->starts);
    }
    if (!c->failed && c->slow_edges > 0) {
        prc_finding(context,
                    "The exception is %d edge%s that mixed slowly, with rougher intervals and "
                    "probabilities; a larger --draws sharpens them.",
                    c->slow_edges, prc_plural(c->slow_edges));
    }
}

precisio_status prc_result_add_diagnostics(prc_context *context, precisio_value *result,
                                           const prc_dataset *dataset,
                                           const prc_posterior *posteriors)
{
    prc_posterior worst = posteriors[0];
    for (int g = 0; g < dataset->group_count; g++) {
        take_worse(&worst, &posteriors[g]);
        if (!isnan(posteriors[g].best_fit)) {
            add_trace(result, dataset, g, &posteriors[g]);
        }
    }
    add_record(result, &worst);
    if (worst.convergence.capped) {
        prc_result_mark_unconverged(result);
    } else if (worst.convergence.failed) {
        prc_result_set_flag(result, "converged", false);
    }
    state_verdict(context, result, &worst);
    return PRC_CHECK(context, result);
}
