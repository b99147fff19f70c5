/* What the fit learned of the maps and layers, and which edges the maps hold. */
#include <math.h>

#include "analysis/statistics.h"
#include "base/phrase.h"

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

/* This is of the network as it is read, in which factors too can tie two layers. */
static prc_estimate layers_ratio(const prc_analysis *analysis, int fit, int feature)
{
    const prc_known *known = &analysis->dataset.known;
    const int *layer = known->layers.of_variable;
    const int end = analysis->request.joint ? analysis->dataset.group_count : fit + 1;
    double own = 0, all = 0;
    for (const prc_posterior *g = analysis->fit.posteriors + fit;
         g < analysis->fit.posteriors + end; g++) {
        for (size_t k = 0; k < g->pair_count; k++) {
            const double probability = g->positive[k] + g->negative[k];
            const int layers = prc_layer_pair(layer[g->pairs[k].i], layer[g->pairs[k].j]);
            own += known->classes.maps + layers == feature ? probability : 0;
            all += probability;
        }
    }
    const double share =
        prc_classes_pairs(&known->classes, feature) / (double)prc_pair_count(known->p);
    return (prc_estimate){all > 0 ? own / all / share : 1, NAN, NAN};
}

static const char *spell(prc_pool *pool, double x)
{
    const double unit = x > 0 ? pow(10, floor(log10(x)) - 1) : 1;
    return prc_phrase(pool, "%.10g", round(x / unit) * unit);
}

/* Over the fits, of which there is one unless each group has its own. */
typedef struct range {
    int fits;
    double least, most, lower, upper;
    bool clear; /* some interval leaves out 1 */
} range;

static range add_rows(const prc_analysis *analysis, int feature, const char *name, const char *kind)
{
    const prc_dataset *dataset = &analysis->dataset;
    precisio_value *table = prc_value_branch(analysis->result, "knowledge", PRECISIO_TABLE);
    range all = {count_fits(analysis), .least = INFINITY};
    for (int g = 0; g < all.fits; g++) {
        const prc_estimate ratio =
            (feature < dataset->known.classes.maps ? map_ratio : layers_ratio)(analysis, g,
                                                                               feature);
        prc_table_text(table, "name", name);
        prc_table_text(table, "kind", kind);
        prc_table_number(table, "pairs", PRECISIO_INTEGERS,
                         prc_classes_pairs(&dataset->known.classes, feature));
        prc_table_number(table, "ratio", PRECISIO_NUMBERS, ratio.value);
        prc_table_number(table, "lower", PRECISIO_NUMBERS, ratio.lower);
        prc_table_number(table, "upper", PRECISIO_NUMBERS, ratio.upper);
        if (all.fits > 1) {
            prc_result_group_cell(table, dataset, g);
        }
        all = (range){all.fits,
                      fmin(all.least, ratio.value),
                      fmax(all.most, ratio.value),
                      ratio.lower,
                      ratio.upper,
                      all.clear || ratio.lower > 1 || ratio.upper < 1};
    }
    return all;
}

static const char *spell_range(prc_pool *pool, range r)
{
    return r.fits > 1 ? prc_phrase(pool, "%s to %s", spell(pool, r.least), spell(pool, r.most))
                      : spell(pool, r.most);
}

static void describe_map(const prc_analysis *analysis, int m)
{
    prc_pool *pool = analysis->pool;
    const prc_known *known = &analysis->dataset.known;
    const prc_map *map = &known->maps[m];
    const range r = add_rows(analysis, m, map->name, "map");
    const char *pairs = map->name == PRC_NAMESAKES
                            ? "with one name in two layers"
                            : prc_phrase(pool, "in the map %s", prc_phrase_quote(pool, map->name));
    const char *given = known->classes.maps > 1 ? ", given the other maps" : "";
    const char *doubt = r.fits > 1 ? "by group"
                                   : prc_phrase(pool, "95%% interval %s to %s",
                                                spell(pool, r.lower), spell(pool, r.upper));
    if (r.clear) {
        prc_claim(analysis->context,
                  "Pairs %s are %s times as likely to be edges as others%s (%s).", pairs,
                  spell_range(pool, r), given, doubt);
    } else {
        prc_claim(analysis->context,
                  "The table does not show that pairs %s are likelier to be edges than others%s "
                  "(%s times; %s).",
                  pairs, given, spell_range(pool, r), doubt);
    }
}

/* A sentence has room for the pairs of this many layers. */
enum { LAYERS_TOLD = 3 };

static void describe_layers(const prc_analysis *analysis)
{
    prc_pool *pool = analysis->pool;
    const prc_known *known = &analysis->dataset.known;
    const char *const *names = known->layers.names, *list = "";
    for (int gap = 0; gap < known->layers.count; gap++) {
        for (int a = 0, b = gap; b < known->layers.count; a++, b++) {
            const int feature = known->classes.maps + prc_layer_pair(a, b);
            if (prc_classes_pairs(&known->classes, feature) > 0) {
                const char *name =
                    gap ? prc_phrase(pool, "%s and %s", names[a], names[b]) : names[a];
                const char *kind = gap ? "between" : "within";
                list =
                    prc_phrase(pool, "%s%s%s times%s %s %s", list, *list ? ", " : "",
                               spell_range(pool, add_rows(analysis, feature, name, kind)),
                               *list ? "" : " as likely as the average to be an edge", kind, name);
            }
        }
    }
    if (known->layers.count > 0 && known->layers.count <= LAYERS_TOLD) {
        prc_claim(analysis->context, "A pair is %s.", list);
    } else if (known->layers.count > 0) {
        prc_finding(
            analysis->context,
            "knowledge.csv says how likely an edge is within and between each of the %d layers.",
            known->layers.count);
    }
}

precisio_status prc_analysis_add_knowledge(prc_analysis *analysis)
{
    if (analysis->request.model->id == PRC_MODEL_MIXTURE &&
        !prc_settings_want_mode(analysis->settings)) {
        for (int m = 0; m < analysis->dataset.known.classes.maps; m++) {
            describe_map(analysis, m);
        }
        describe_layers(analysis);
    }
    return PRC_CHECK(analysis->context, analysis->pool);
}

double prc_analysis_trust(const prc_analysis *analysis, int group, prc_pair pair)
{
    double trust = 1;
    for (int bits = prc_known_maps(&analysis->dataset.known, pair); bits; bits &= bits - 1) {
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

precisio_status prc_analysis_mark_known(prc_analysis *analysis, const prc_graph *all)
{
    const prc_known *known = &analysis->dataset.known;
    int fresh = 0, between = 0;
    for (const prc_edge *e = all->edges; e < all->edges + all->count; e++) {
        fresh += !prc_known_maps(known, e->ends);
        between += known->layers.of_variable &&
                   known->layers.of_variable[e->ends.i] != known->layers.of_variable[e->ends.j];
    }
    if (known->classes.maps > 0) {
        mark_edges(analysis);
    }
    if (all->count > 0 && known->classes.maps > 0 && known->maps->name != PRC_NAMESAKES) {
        prc_claim(analysis->context, "%d of the edges %s in no map.", fresh,
                  fresh == 1 ? "is" : "are");
    }
    if (all->count > 0 && known->layers.of_variable) {
        prc_claim(analysis->context, "%d of the edges join%s two layers.", between,
                  between == 1 ? "s" : "");
    }
    for (int j = 0; known->layers.of_variable && j < known->p; j++) {
        prc_table_text(precisio_value_get(analysis->result, "nodes"), "layer",
                       known->layers.names[known->layers.of_variable[j]]);
    }
    return PRC_CHECK(analysis->context, analysis->pool);
}
