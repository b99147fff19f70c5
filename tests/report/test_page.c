/* What the page is sent. report/test checks what a browser makes of it. */
#include <jansson.h>
#include <stdio.h>

#include "base/value.h"
#include "support/check.h"

static const char DATA_START[] = "<script id=\"data\" type=\"application/json\">";

static precisio_value *result_with_nodes(int p)
{
    precisio_value *result = test_keep(precisio_value_new(PRECISIO_RECORD));
    prc_value_branch(result, "summary", PRECISIO_RECORD);
    precisio_value *nodes = prc_value_branch(result, "nodes", PRECISIO_TABLE);
    for (int i = 0; i < p; i++) {
        char name[64];
        snprintf(name, sizeof name, "a compound with a long name, number %d", i);
        prc_table_text(nodes, "name", name);
    }
    return result;
}

static void add_pair(precisio_value *table, int i, int j)
{
    char *const *names = test_at(table->parent, "nodes/name")->texts;
    prc_table_text(table, "source", names[i]);
    prc_table_text(table, "target", names[j]);
}

static const char *page_of(const precisio_value *result)
{
    precisio_value *page;
    assert_ok(precisio_result_report(result, &page, context.error));
    return test_keep(page)->texts[0];
}

/* The data as a browser reads it: up to the first end tag. */
static json_t *data_of(const char *page)
{
    const char *start = strstr(page, DATA_START) + strlen(DATA_START);
    const size_t size = (size_t)(strstr(start, "</script") - start);
    assert_null(memchr(start, '<', size));
    json_t *data = json_loadb(start, size, 0, NULL);
    assert_non_null(data);
    return data;
}

static const json_t *column_of(const json_t *data, const char *table, const char *column)
{
    const json_t *packed = json_object_get(json_object_get(data, "tables"), table);
    const json_t *cells = json_object_get(json_object_get(packed, "columns"), column);
    assert_non_null(cells);
    return json_is_object(cells) ? json_object_get(cells, "codes") : cells;
}

static double cell(const json_t *column, size_t row)
{
    return json_number_value(json_array_get(column, row));
}

TEST(any_name_arrives_unchanged)
{
    static const char *const PIECES[] = {"</script>", "<!--", "-->", "<script>", "\"",        "\\",
                                         "&amp;",     "\n",   "δ",   "\x01",     "</ScRiPt ", "x"};
    enum { PIECE_COUNT = sizeof PIECES / sizeof *PIECES, NAME_COUNT = PIECE_COUNT * PIECE_COUNT };
    precisio_value *result = result_with_nodes(NAME_COUNT);
    precisio_value *names = test_at(result, "nodes/name");
    for (size_t i = 0; i < NAME_COUNT; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s%s", PIECES[i / PIECE_COUNT], PIECES[i % PIECE_COUNT]);
        precisio_value_set_text(names, i, name);
    }
    json_t *data = data_of(page_of(result));
    for (size_t i = 0; i < NAME_COUNT; i++) {
        const size_t code = (size_t)cell(column_of(data, "nodes", "name"), i);
        const json_t *text = json_array_get(json_object_get(data, "texts"), code);
        assert_string_equal(json_string_value(text), names->texts[i]);
    }
    json_decref(data);
}

TEST(complete_graphs_of_174_variables_stay_under_2_mb_and_keep_the_strongest_edges)
{
    static const char *const EDGE[] = {"posterior_pcor", "pcor", "lower", "upper", "probability"};
    static const char *const DIFFERENCE[] = {"pcor_a", "lower", "upper", "probability", "q_value"};
    enum { P = 174, PAIRS = P * (P - 1) / 2 };
    precisio_value *result = result_with_nodes(P);
    precisio_value *edges = prc_value_branch(result, "edges", PRECISIO_TABLE);
    precisio_value *differences = prc_value_branch(result, "differences", PRECISIO_TABLE);
    precisio_value *details = prc_value_branch(result, "details", PRECISIO_RECORD);
    precisio_value *ranking = prc_value_branch(details, "ranking", PRECISIO_TABLE);
    prc_value_add_matrix(result, "comembership", P, NULL,
                         (const char *const *)test_at(result, "nodes/name")->texts);
    for (int row = 0; row < 2 * PAIRS; row++) {
        const double size = (row % 2 ? -1.0 : 1.0) * (row * 7919 % (2 * PAIRS)) / (2 * PAIRS);
        const char *group = row < PAIRS ? "cases" : "controls";
        add_pair(edges, row % P, row / P);
        add_pair(differences, row % P, row / P);
        for (int c = 0; c < 5; c++) {
            prc_table_number(edges, EDGE[c], PRECISIO_NUMBERS, size);
            prc_table_number(differences, DIFFERENCE[c], PRECISIO_NUMBERS, size);
        }
        prc_table_number(differences, "pcor_b", PRECISIO_NUMBERS, -size);
        prc_table_text(edges, "group", group);
        prc_table_text(edges, "status", "undecided");
        prc_table_text(ranking, "group", group);
        prc_table_text(ranking, "rule", "credible");
        prc_table_number(ranking, "source", PRECISIO_INTEGERS, row % P);
        prc_table_number(ranking, "target", PRECISIO_INTEGERS, P - 1);
        prc_table_number(ranking, "pcor", PRECISIO_NUMBERS, size);
    }
    const char *page = page_of(result);
    assert_in_range(strlen(page), 1000000, 2000000);

    json_t *data = data_of(page);
    const json_t *pcor = column_of(data, "edges", "pcor");
    const double share_dropped = 1 - (double)json_array_size(pcor) / (2 * PAIRS);
    assert_between(share_dropped, 0.1, 0.5);
    for (size_t row = 0; row < json_array_size(pcor); row++) {
        assert_between(fabs(cell(pcor, row)), share_dropped - 1e-3, 1);
    }
    /* Each group keeps the start of its ranking. */
    const json_t *sources = column_of(data, "ranking", "source");
    const size_t half = json_array_size(sources) / 2;
    for (size_t row = 0; row < half; row++) {
        assert_int_equal(cell(sources, row), row % P);
        assert_int_equal(cell(sources, half + row), (PAIRS + row) % P);
    }
    json_decref(data);
}

TEST(a_long_path_over_delta_keeps_whole_curves_and_prefers_those_that_shrink)
{
    enum { P = 40, STEPS = 20 };
    precisio_value *result = result_with_nodes(P);
    precisio_value *path = prc_value_branch(result, "path", PRECISIO_TABLE);
    for (int step = 0; step < STEPS; step++) {
        for (int pair = 0; pair < P * P; pair++) {
            const double start = 0.2 + 0.1 * pair / (P * P);
            const bool shrinks = pair / P == 0;
            prc_table_number(path, "delta", PRECISIO_NUMBERS, step);
            add_pair(path, pair / P, pair % P);
            prc_table_number(path, "pcor", PRECISIO_NUMBERS, shrinks && step > 5 ? 0 : start);
        }
    }
    json_t *data = data_of(page_of(result));
    const json_t *sources = column_of(data, "delta_path", "source");
    const json_t *targets = column_of(data, "delta_path", "target");
    assert_in_range(json_array_size(sources), 1000, P * P * STEPS / 2);
    int *counts = NEW(int, (P * P));
    for (size_t row = 0; row < json_array_size(sources); row++) {
        counts[(int)(P * cell(sources, row) + cell(targets, row))]++;
    }
    for (int pair = 0; pair < P * P; pair++) {
        assert_true(counts[pair] == STEPS || (counts[pair] == 0 && pair >= P));
    }
    json_decref(data);
}

TEST(a_page_of_20000_variables_stays_small_and_has_all_figures_of_the_strongest)
{
    static const char *const NODE[] = {"strength",       "strength_lower",     "strength_upper",
                                       "predictability", "expected_influence", "bridge_strength"};
    static const char *const EDGE[] = {"posterior_pcor", "pcor", "lower", "upper", "probability"};
    enum { P = 20000 };
    precisio_value *result = result_with_nodes(P), *nodes = test_at(result, "nodes");
    precisio_value *edges = prc_value_branch(result, "edges", PRECISIO_TABLE);
    for (int row = 0; row < 3 * P; row++) {
        const double size = (row * 7919 % P + 0.5) / P;
        add_pair(edges, row % P, (row + 1 + row / P) % P);
        for (int c = 0; c < 5; c++) {
            prc_table_number(edges, EDGE[c], PRECISIO_NUMBERS, size);
        }
        for (int c = 0; row < P && c < 6; c++) {
            prc_table_number(nodes, NODE[c], PRECISIO_NUMBERS, size);
        }
    }
    const char *page = page_of(result);
    assert_in_range(strlen(page), 1000000, 3000000);
    json_t *data = data_of(page);
    assert_int_equal(json_array_size(column_of(data, "nodes", "strength")), P);
    const json_t *central = column_of(data, "central", "predictability");
    assert_int_equal(json_array_size(central), 1000);
    for (size_t row = 0; row < 1000; row++) {
        assert_between(cell(central, row), 0.9495, 1);
    }
    json_decref(data);
}

TEST(every_factor_keeps_its_closest_variables_in_all_groups)
{
    enum { P = 1000, FACTORS = 3, KEPT = 500 };
    precisio_value *result = result_with_nodes(P);
    precisio_value *hidden = prc_value_branch(result, "hidden", PRECISIO_TABLE);
    for (int row = 0; row < FACTORS * 2 * P; row++) {
        const int factor = row / (2 * P), second = row / P % 2, j = row % P;
        prc_table_number(hidden, "factor", PRECISIO_INTEGERS, factor + 1);
        prc_table_number(hidden, "place", PRECISIO_INTEGERS, j);
        prc_table_number(hidden, "tie", PRECISIO_NUMBERS, second ? -j / pow(10, 3 + factor) : 0);
        prc_table_text(hidden, "group", second ? "b" : "a");
    }
    json_t *data = data_of(page_of(result));
    const json_t *places = column_of(data, "hidden", "place");
    assert_int_equal(json_array_size(places), FACTORS * 2 * KEPT);
    for (size_t row = 0; row < json_array_size(places); row++) {
        assert_int_equal(cell(places, row), P - KEPT + row % KEPT);
    }
    json_decref(data);
}

TEST(comparisons_are_kept_among_the_first_members_of_each_group)
{
    enum { P = 100, KEPT = 32 }; /* twice their 496 pairs is the most under 1,000 */
    precisio_value *result = result_with_nodes(P);
    precisio_value *table = prc_value_branch(result, "more_central", PRECISIO_TABLE);
    for (int cell_number = 0; cell_number < 2 * P * P; cell_number++) {
        const int a = cell_number / P % P, b = cell_number % P;
        if (a < b) {
            prc_table_text(table, "variable", test_at(result, "nodes/name")->texts[a]);
            prc_table_number(table, "place", PRECISIO_INTEGERS, b);
            prc_table_text(table, "group", cell_number < P * P ? "a" : "b");
        }
    }
    json_t *data = data_of(page_of(result));
    const json_t *places = column_of(data, "more_central", "place");
    assert_int_equal(json_array_size(places), KEPT * (KEPT - 1));
    for (size_t row = 0; row < json_array_size(places); row++) {
        assert_in_range(cell(places, row), 1, KEPT - 1);
    }
    json_decref(data);
}

TEST(comembership_goes_as_a_letter_for_each_pair)
{
    precisio_value *result = result_with_nodes(3);
    const double matrix[] = {1, 0.99, 0.01, 0.99, 1, 0.5, 0.01, 0.5, 1};
    prc_value_add_matrix(result, "comembership", 3, matrix, (const char *[]){"a", "b", "c"});
    json_t *data = data_of(page_of(result));
    assert_string_equal(json_string_value(json_object_get(data, "comembership")), "uak");
    json_decref(data);
}

TEST(a_result_with_no_network_is_refused)
{
    precisio_value *result = test_keep(precisio_value_new(PRECISIO_RECORD));
    precisio_value *page;
    assert_refused(precisio_result_report(result, &page, context.error), "no network");
    assert_null(page);
}

RUN_TESTS(CASE(any_name_arrives_unchanged),
          CASE(complete_graphs_of_174_variables_stay_under_2_mb_and_keep_the_strongest_edges),
          CASE(a_long_path_over_delta_keeps_whole_curves_and_prefers_those_that_shrink),
          CASE(a_page_of_20000_variables_stays_small_and_has_all_figures_of_the_strongest),
          CASE(every_factor_keeps_its_closest_variables_in_all_groups),
          CASE(comparisons_are_kept_among_the_first_members_of_each_group),
          CASE(comembership_goes_as_a_letter_for_each_pair),
          CASE(a_result_with_no_network_is_refused))
