/* What the fit learned of the maps and layers, and which edges the maps hold. */
#include <math.h>

#include "analysis/statistics.h"
#include "base/phrase.h"
#include "prior/priors.h"

/* Namesakes are a map under every prior, but only the default one learns from maps. */
static bool has_learned(const prc_analysis *analysis)
{
    return analysis->request.model == &prc_mixture_model &&
           !prc_settings_want_mode(analysis->settings);
}

/* Groups that are fitted together share their prior. */
static int count_fits(const prc_analysis *analysis)
{
    return analysis->request.joint ? 1 : analysis->dataset.group_count;
}

/* The posterior of a map's log ratio is taken to be normal. */
static prc_estimate map_ratio(const prc_analysis *analysis, int fit, int map)
{
    const prc_posterior *posterior = &analysis->fit.posteriors[fit];
    double sum = 0, squares = 0, count = 0;
    for (int c = 0; c < posterior->chains; c++) {
        sum += posterior->tallies[c]->ratios[map][0];
        squares += posterior->tallies[c]->ratios[map][1];
        count += (double)posterior->tallies[c]->count;
    }
    const double mean = sum / count, margin = 1.96 * sqrt(fmax(squares / count - mean * mean, 0));
    return (prc_estimate){exp(mean), exp(mean - margin), exp(mean + margin)};
}

static const char *spell(prc_pool *pool, double x)
{
    const double unit = x > 0 ? pow(10, floor(log10(x)) - 1) : 1;
    return prc_phrase(pool, "%.10g", round(x / unit) * unit);
}

/* `fit` is -1 for a row that is of all groups. */
static void add_row(const prc_analysis *analysis, int feature, const char *name, const char *kind,
                    int fit, prc_estimate ratio)
{
    const prc_dataset *dataset = &analysis->dataset;
    precisio_value *table = prc_value_branch(analysis->result, "knowledge", PRECISIO_TABLE);
    prc_table_text(table, "name", name);
    prc_table_text(table, "kind", kind);
    prc_table_number(table, "pairs", PRECISIO_INTEGERS,
                     prc_classes_pairs(&dataset->known.classes, feature));
    prc_table_number(table, "ratio", PRECISIO_NUMBERS, ratio.value);
    prc_table_number(table, "lower", PRECISIO_NUMBERS, ratio.lower);
    prc_table_number(table, "upper", PRECISIO_NUMBERS, ratio.upper);
    if (count_fits(analysis) > 1) {
        prc_table_text(table, "group", fit < 0 ? NULL : dataset->labels[fit]);
    }
}

static void describe_map(const prc_analysis *analysis, int m)
{
    prc_pool *pool = analysis->pool;
    const prc_known *known = &analysis->dataset.known;
    const char *name = known->maps[m].name;
    const int fits = count_fits(analysis);
    prc_estimate ratio = {0};
    double least = INFINITY, most = 0;
    bool clear = false;
    for (int fit = 0; fit < fits; fit++) {
        ratio = map_ratio(analysis, fit, m);
        add_row(analysis, m, name, "map", fit, ratio);
        least = fmin(least, ratio.value);
        most = fmax(most, ratio.value);
        clear |= ratio.lower > 1 || ratio.upper < 1;
    }
    const char *pairs = name == PRC_NAMESAKES
                            ? "with one name in two layers"
                            : prc_phrase(pool, "in the map %s", prc_phrase_quote(pool, name));
    const char *given = known->classes.maps > 1 ? ", given the other maps" : "";
    const char *times = fits > 1
                            ? prc_phrase(pool, "%s to %s", spell(pool, least), spell(pool, most))
                            : spell(pool, most);
    const char *doubt = fits > 1 ? "by group"
                                 : prc_phrase(pool, "95%% interval %s to %s",
                                              spell(pool, ratio.lower), spell(pool, ratio.upper));
    if (clear) {
        prc_claim(analysis->context,
                  "Pairs %s are %s times as likely to be edges as others%s (%s).", pairs, times,
                  given, doubt);
    } else {
        prc_claim(analysis->context,
                  "The table cannot tell whether pairs %s are likelier to be edges than others%s "
                  "(%s times; %s).",
                  pairs, given, times, doubt);
    }
}

precisio_status prc_analysis_add_trust(prc_analysis *analysis)
{
    for (int m = 0; has_learned(analysis) && m < analysis->dataset.known.classes.maps; m++) {
        describe_map(analysis, m);
    }
    return PRC_CHECK(analysis->context, analysis->pool);
}

double prc_analysis_trust(const prc_analysis *analysis, int group, prc_pair pair)
{
    double trust = 1;
    for (int bits = has_learned(analysis) ? prc_known_maps(&analysis->dataset.known, pair) : 0;
         bits; bits &= bits - 1) {
        trust *= map_ratio(analysis, group % count_fits(analysis), __builtin_ctz(bits)).value;
    }
    return trust;
}

static void mark_edges(const prc_analysis *analysis)
{
    const prc_known *known = &analysis->dataset.known;
    precisio_value *table = precisio_value_get(analysis->result, "edges");
    const char *lists[2 << PRC_MOST_MAPS] = {NULL};
    for (int bits = 1; bits < 1 << known->classes.maps; bits++) {
        const char *name = known->maps[__builtin_ctz(bits)].name, *rest = lists[bits & (bits - 1)];
        lists[bits] = rest ? prc_phrase(analysis->pool, "%s; %s", name, rest) : name;
    }
    precisio_value *flags = prc_table_column(table, "known", PRECISIO_FLAGS);
    precisio_value *names = prc_table_column(table, "maps", PRECISIO_TEXTS);
    for (int g = 0; g < analysis->dataset.group_count; g++) {
        const prc_graph *graph = &analysis->fit.graphs[g];
        for (int k = 0; k < graph->count; k++) {
            const int bits = prc_known_maps(known, graph->edges[k].ends);
            prc_value_append_number(flags, bits > 0);
            prc_value_append_text(names, lists[bits]);
        }
    }
}

/* A sentence has room for the pairs of this many layers. */
enum { LAYERS_TOLD = 3 };

/* The rates are those of the edges that are listed. In a small table the factors carry many ties
 * between layers, so the sparse network's own odds would disagree with them. */
static void describe_layers(const prc_analysis *analysis, const prc_graph *all)
{
    prc_pool *pool = analysis->pool;
    const prc_known *known = &analysis->dataset.known;
    const prc_layering *layers = &known->layers;
    const char *list = "";
    int edges[PRC_MOST_FEATURES] = {0}, between = 0;
    for (const prc_edge *e = all->edges; e < all->edges + all->count; e++) {
        const int a = layers->of_variable[e->ends.i], b = layers->of_variable[e->ends.j];
        edges[prc_layer_pair(a, b)]++;
        between += a != b;
    }
    for (int gap = 0; gap < layers->count; gap++) {
        for (int a = 0, b = gap; b < layers->count; a++, b++) {
            const int feature = known->classes.maps + prc_layer_pair(a, b);
            const double rate =
                edges[prc_layer_pair(a, b)] / prc_classes_pairs(&known->classes, feature);
            const char *name =
                gap ? prc_phrase(pool, "%s and %s", layers->names[a], layers->names[b])
                    : layers->names[a];
            const char *kind = gap ? "between" : "within";
            if (!isnan(rate)) { /* a layer of one variable has no pair within it */
                add_row(
                    analysis, feature, name, kind, -1,
                    (prc_estimate){rate * (double)prc_pair_count(known->p) / all->count, NAN, NAN});
                list =
                    prc_phrase(pool, "%s%s %s%%%s %s %s", list, *list ? "," : " Edges are",
                               spell(pool, 100 * rate), *list ? "" : " of the pairs", kind, name);
            }
        }
    }
    const bool told = layers->count <= LAYERS_TOLD;
    if (all->count > 0) {
        prc_claim(analysis->context, "%d of the edges join%s two layers.%s%s", between,
                  between == 1 ? "s" : "", told ? list : "", told ? "." : "");
    }
}

precisio_status prc_analysis_mark_known(prc_analysis *analysis, const prc_graph *all)
{
    const prc_known *known = &analysis->dataset.known;
    int fresh = 0;
    for (int k = 0; k < all->count; k++) {
        fresh += !prc_known_maps(known, all->edges[k].ends);
    }
    if (known->classes.maps > 0) {
        mark_edges(analysis);
    }
    if (all->count > 0 && known->classes.maps > 0 && known->maps->name != PRC_NAMESAKES) {
        prc_claim(analysis->context, "%d of the edges %s in no map.", fresh,
                  fresh == 1 ? "is" : "are");
    }
    if (known->layers.count > 0) {
        describe_layers(analysis, all);
    }
    for (int j = 0; known->layers.count > 0 && j < known->p; j++) {
        prc_table_text(precisio_value_get(analysis->result, "nodes"), "layer",
                       known->layers.names[known->layers.of_variable[j]]);
    }
    return PRC_CHECK(analysis->context, analysis->pool);
}
