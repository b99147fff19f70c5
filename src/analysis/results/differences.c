/* A comparison as the user sees it: the tables of contrasts, each edge's status, and findings. */
#include <math.h>
#include <stdlib.h>

#include "analysis/compare.h"
#include "base/phrase.h"

enum { LEADS = 3 };

static const char *const DIFFERS = "differs", *const SAME = "same", *const UNDECIDED = "undecided";

typedef struct counts {
    int declared;                   /* contrasts */
    int differing, same, undecided; /* pairs of variables */
} counts;

/* An edge is the same only if every two groups were compared, and found equivalent. */
static counts set_statuses(const prc_contrasts *contrasts, const char **statuses)
{
    counts found = {0};
    const prc_contrast *last = contrasts->items + contrasts->count;
    for (const prc_contrast *first = contrasts->items, *end = first; first < last; first = end) {
        int declared = 0, equivalent = 0;
        for (; end < last && end->pair == first->pair; end++) {
            declared += end->declared;
            equivalent += end->equivalent;
        }
        const bool same = !declared && (size_t)equivalent == prc_pair_count(contrasts->sides);
        statuses[first->pair] = declared ? DIFFERS : same ? SAME : UNDECIDED;
        found.declared += declared;
        found.differing += declared > 0;
        found.same += same;
    }
    return found;
}

/* The declared first, then the surest. */
static int by_clarity(const void *left, const void *right)
{
    const prc_contrast *x = left, *y = right;
    const double keys[] = {y->declared - x->declared,
                           isnan(x->q_value) ? 0 : x->q_value - y->q_value,
                           isnan(x->q_value) ? 0 : x->p_value - y->p_value,
                           fabs(y->errors) - fabs(x->errors),
                           (double)x->pair - (double)y->pair,
                           x->a - y->a,
                           x->b - y->b};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        if (keys[k] != 0) {
            return keys[k] > 0 ? 1 : -1;
        }
    }
    return 0;
}

static void add_table(const prc_analysis *analysis, const char *name, int count,
                      const prc_contrasts *contrasts)
{
    static const char *const TEXTS[] = {"source", "target", "group_a", "group_b"};
    static const char *const NUMBERS[] = {"pcor_a",      "pcor_b",  "lower",     "upper",
                                          "probability", "q_value", "difference"};
    const prc_dataset *dataset = &analysis->dataset;
    const prc_contrast *rows = contrasts->items;
    precisio_value *table = prc_value_branch(analysis->result, name, PRECISIO_TABLE);
    for (size_t k = 0; k < sizeof TEXTS / sizeof *TEXTS; k++) {
        precisio_value *column = prc_table_column(table, TEXTS[k], PRECISIO_TEXTS);
        for (const prc_contrast *c = rows; c < rows + count; c++) {
            const char *texts[] = {dataset->names[c->ends.i], dataset->names[c->ends.j],
                                   contrasts->labels[c->a], contrasts->labels[c->b]};
            prc_value_append_text(column, texts[k]);
        }
    }
    for (size_t k = 0; k < sizeof NUMBERS / sizeof *NUMBERS; k++) {
        precisio_value *column = prc_table_column(table, NUMBERS[k], PRECISIO_NUMBERS);
        for (const prc_contrast *c = rows; c < rows + count; c++) {
            const double numbers[] = {c->pcor_a,           c->pcor_b,      c->difference.lower,
                                      c->difference.upper, c->probability, c->q_value,
                                      c->difference.value};
            prc_value_append_number(column, numbers[k]);
        }
    }
}

/* Names the pairs of the first contrasts, each once. */
static void state_leads(const prc_analysis *analysis, const prc_contrasts *contrasts)
{
    const char *const *names = analysis->dataset.names;
    const char *list = "";
    size_t pairs[LEADS];
    int count = 0;
    for (int k = 0; k < contrasts->count && count < LEADS; k++) {
        const prc_contrast *c = &contrasts->items[k];
        bool known = false;
        for (int m = 0; m < count; m++) {
            known |= pairs[m] == c->pair;
        }
        if (!known) {
            list = prc_phrase(analysis->pool, "%s%s%s with %s", list, count ? "; " : "",
                              names[c->ends.i], names[c->ends.j]);
            pairs[count++] = c->pair;
        }
    }
    if (count > 0) {
        prc_finding(analysis->context, "As leads only, the first in contrasts.csv: %s.", list);
    }
}

static void add_findings(const prc_analysis *analysis, const prc_contrasts *contrasts, counts found,
                         double p_value)
{
    const prc_contrast *clearest = contrasts->items;
    prc_context *context = analysis->context;
    const prc_dataset *dataset = &analysis->dataset;
    const double fdr = analysis->settings->fdr, limit = analysis->settings->equivalence;
    const char *moderator = analysis->settings->table.moderator;
    const char *where =
        moderator ? prc_phrase(analysis->pool, "along %s", moderator) : "between groups";
    const char *at = moderator ? "at" : "in";
    const char *differ = found.differing == 1 ? "edge differs" : "edges differ";
    if (found.differing > 0 && !isnan(clearest->q_value)) {
        prc_claim(context, "%d %s %s, at a false discovery rate of %g%%.", found.differing, differ,
                  where, 100 * fdr);
    } else if (found.differing > 0) {
        prc_claim(context, "%d %s between the groups' estimates.", found.differing, differ);
    } else if (p_value <= analysis->settings->alpha) {
        prc_claim(context, "No single edge differs at a false discovery rate of %g%%.", 100 * fdr);
    }
    if (found.differing > 0) {
        prc_claim(context,
                  "The clearest difference is between %s and %s: their partial correlation is "
                  "%.2f %s %s and %.2f %s %s.",
                  dataset->names[clearest->ends.i], dataset->names[clearest->ends.j],
                  clearest->pcor_a, at, contrasts->labels[clearest->a], clearest->pcor_b, at,
                  contrasts->labels[clearest->b]);
    } else if (!isnan(p_value)) {
        state_leads(analysis, contrasts);
    }
    if (found.same == 0 && found.undecided > 0) {
        prc_finding(context,
                    "%d %s undecided: the data cannot tell whether %s there by more "
                    "than %g.",
                    found.undecided, found.undecided == 1 ? "edge is" : "edges are",
                    moderator ? "the network changes" : "the groups differ", limit);
    } else if (found.same > 0) {
        prc_claim(context, "%d %s the same %s, to within %g, and %d %s undecided.", found.same,
                  found.same == 1 ? "edge is" : "edges are", moderator ? where : "in all groups",
                  limit, found.undecided, found.undecided == 1 ? "is" : "are");
    }
}

precisio_status prc_analysis_add_contrasts(prc_analysis *analysis, prc_contrasts *contrasts,
                                           double p_value)
{
    precisio_status status;
    const int groups = analysis->dataset.group_count;
    const char **statuses = analysis->statuses =
        PRC_NEW(analysis->pool, const char *, analysis->fit.posteriors->pair_count);
    prc_graph all;
    PRC_TRY(prc_graph_union(analysis->context, analysis->pool, groups, analysis->fit.graphs, &all));
    counts found = set_statuses(contrasts, statuses);
    for (const prc_edge *edge = all.edges; edge < all.edges + all.count; edge++) {
        statuses[edge->pair] = statuses[edge->pair] ? statuses[edge->pair] : UNDECIDED;
        found.undecided += statuses[edge->pair] == UNDECIDED;
    }
    qsort(contrasts->items, (size_t)contrasts->count, sizeof *contrasts->items, by_clarity);
    add_table(analysis, "differences", found.declared, contrasts);
    add_table(analysis, "contrasts", contrasts->count, contrasts);
    add_findings(analysis, contrasts, found, p_value);
    precisio_value *summary = prc_result_summary(analysis->result);
    precisio_value_add_number(summary, "differences", PRECISIO_INTEGERS, found.declared);
    precisio_value_add_number(summary, "differing_edges", PRECISIO_INTEGERS, found.differing);
    precisio_value_add_number(summary, "p_value", PRECISIO_NUMBERS, p_value);
done:
    return status;
}
