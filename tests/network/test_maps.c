/* Known networks: their forms, and what they add to a fit. */
#include "support/check.h"

#include "base/phrase.h"
#include "base/value.h"
#include "io/read/map.h"
#include "observe/known.h"
#include "support/tables.h"

enum { FEW = 5 };
static const char *const NAMES[FEW] = {"a", "b", "c", "d", "17"};

/* The pairs of the first map, each as two places. */
static precisio_status read_pairs(const precisio_value *map, const char **pairs)
{
    prc_known known = {0};
    const precisio_status status = prc_known_read(&context, &pool, map, FEW, NAMES, &known);
    *pairs = "";
    for (int e = 0; status == PRECISIO_OK && e < FEW * FEW; e++) {
        if (e / FEW < e % FEW && prc_known_maps(&known, (prc_pair){e / FEW, e % FEW})) {
            *pairs = prc_phrase(&pool, "%s%d%d ", *pairs, e / FEW, e % FEW);
        }
    }
    return status;
}

static precisio_status read_text(const char *text, const char **pairs)
{
    precisio_value *map;
    assert_ok(prc_map_file_read(&context, table_file(text, strlen(text)), NULL, &map));
    return read_pairs(test_keep(map), pairs);
}

TEST(every_form_of_a_map_gives_the_same_pairs)
{
    static const char *const FORMS[] = {
        "source,target\na,b\nb,c\nc,a\nd,17\nd,stranger\n",
        "a,b\nb,c\nc,a\nd,17\nb,a\nd,d\n",
        "My map\n\nfrom;to;score\nA;B;0,5\n\nB;C;0,5\nC;A;0,9\nD;17;0,1\n",
        "a\tbinds\tb\nb\tbinds\tc\na\tbinds\tc\n17\tbinds\td\n",
        "gene,pathway\na,P\nb,P\nc,p\nd,Q\n17,Q\nstranger,Q\na,alone\nd,\nb,\n",
        "a,1\nb,1\nc,1\nd,2\n17,2\n",
        "\"\",\"pathway\",\"gene\"\n1,P,a\n2,P,b\n3,P,c\n4,Q,d\n5,Q,17\n",
        "set,gene,remark\nd,a,x\nd,b,x\nd,c,y\na,d,y\na,17,y\n",
        "P\tabout\ta\tb\tc\nQ\tabout\td\t17\n",
        ",b,a,c,17,d\nb,1,1,1,0,0\na,0,1,-2,0,0\nc,0,0,1,0,\n17,0,0,0,1,1\nd,0,0,0,0,1\n",
        "0,1,1,0,0\n1,0,1,0,0\n1,1,0,0,0\n0,0,0,0,1\n0,0,0,1,0\n"};
    const char *pairs;
    for (size_t k = 0; k < sizeof FORMS / sizeof *FORMS; k++) {
        assert_ok(read_text(FORMS[k], &pairs));
        assert_string_equal(pairs, "01 02 12 34 ");
    }
    precisio_value *sets = test_keep(precisio_value_new(PRECISIO_LIST));
    prc_value_add_texts(sets, NULL, 3, NAMES);
    prc_value_add_texts(sets, NULL, 2, NAMES + 3);
    assert_ok(read_pairs(sets, &pairs));
    assert_string_equal(pairs, "01 02 12 34 ");
}

TEST(a_map_that_cannot_be_used_is_refused)
{
    const char *pairs;
    assert_refused(read_text("source,target\nx,y\na,z\n", &pairs), "joins no two variables");
    assert_refused(read_text("gene,family,pathway\na,x,P\nb,y,P\n", &pairs), "called 'set'");
    assert_refused(read_text("gene\na\nb\n", &pairs), "must have two columns");
    precisio_value *many = test_keep(precisio_value_new(PRECISIO_LIST));
    for (int m = 0; m <= PRC_MOST_MAPS; m++) {
        prc_value_add_texts(precisio_value_add(many, NULL, PRECISIO_LIST, 0, NULL), NULL, 2, NAMES);
    }
    assert_refused(read_pairs(many, &pairs), "the limit is 8");
}

static int place_of(const precisio_value *table, const char *column, size_t row)
{
    return (int)strtol(test_at(table, column)->texts[row] + 1, NULL, 10) - 1;
}

/* The variables that are `gap` apart, from each place that `every` divides. */
static void add_map(precisio_value *maps, const char *name, int p, int gap, int every)
{
    precisio_value *map = precisio_value_add(maps, name, PRECISIO_TABLE, 0, NULL);
    for (int j = 0; j + gap < p; j += every) {
        prc_table_text(map, "source", prc_phrase(&pool, "V%d", j + 1));
        prc_table_text(map, "target", prc_phrase(&pool, "V%d", j + gap + 1));
    }
}

static precisio_value *run_with(const char *verb, const precisio_value *table, const char *words,
                                const precisio_value *maps)
{
    precisio_value *options = test_options(words), *result;
    precisio_value_add_copy(options, "reference", maps);
    assert_ok(precisio_run(verb, table, options, NULL, &result, context.error));
    return test_keep(result);
}

static int count_neighbours(const precisio_value *result)
{
    const precisio_value *edges = test_at(result, "edges");
    int count = 0;
    for (size_t k = 0; k < edges->items[0]->count; k++) {
        count += place_of(edges, "target", k) == place_of(edges, "source", k) + 1;
    }
    return count;
}

TEST(a_good_map_is_trusted_and_a_useless_one_is_not)
{
    enum { P = 60 };
    const precisio_value *table =
        test_at(test_run("simulate", NULL, "model=chain p=60 n=60 strength=0.33"), "data");
    precisio_value *maps = test_keep(precisio_value_new(PRECISIO_RECORD));
    add_map(maps, "useless", P, 7, 1);
    const int plain = count_neighbours(test_run("network", table, "draws=200"));
    assert_between(count_neighbours(run_with("network", table, "draws=200", maps)), plain - 6,
                   plain + 6);
    add_map(maps, "good", P, 1, 2);
    const precisio_value *result = run_with("network", table, "draws=200", maps),
                         *edges = test_at(result, "edges");
    assert_true(count_neighbours(result) >= P / 2 + 4); /* the map's, and some that it lacks */
    assert_true(test_at(result, "knowledge/lower")->numbers[0] < 1);
    assert_true(test_at(result, "knowledge/lower")->numbers[1] > 5);
    assert_int_equal(test_at(result, "knowledge/pairs")->numbers[1], P / 2);
    for (size_t k = 0; k < edges->items[0]->count; k++) {
        const int i = place_of(edges, "source", k), gap = place_of(edges, "target", k) - i;
        const char *name = gap == 7 ? "useless" : gap == 1 && i % 2 == 0 ? "good" : NULL;
        const char *marked = test_at(edges, "maps")->texts[k];
        assert_int_equal(test_at(edges, "known")->numbers[k], name != NULL);
        assert_string_equal(marked ? marked : "", name ? name : "");
    }
}

TEST(groups_share_their_trust_only_where_they_are_fitted_together)
{
    const precisio_value *table =
        test_at(test_run("simulate", NULL, "model=chain p=12 n=60 groups=2"), "data");
    precisio_value *maps = test_keep(precisio_value_new(PRECISIO_RECORD));
    add_map(maps, "chain", 12, 1, 1);
    const struct {
        const char *verb, *words;
        size_t fits;
    } runs[] = {
        {"network", "", 2}, {"sample", "", 2}, {"blocks", "", 1}, {"analyze", "shuffles=0", 1}};
    for (size_t k = 0; k < sizeof runs / sizeof *runs; k++) {
        const char *words = prc_phrase(&pool, "group=group warmup=100 draws=200 %s", runs[k].words);
        const precisio_value *lower =
            test_at(run_with(runs[k].verb, table, words, maps), "knowledge/lower");
        assert_int_equal(lower->count, runs[k].fits);
        assert_true(lower->numbers[lower->count - 1] > 2);
    }
}

TEST(a_wide_table_takes_the_pairs_of_a_map_as_candidates)
{
    enum { P = 420, GAP = 101 };
    const precisio_value *table =
        test_at(test_run("simulate", NULL, "model=noise p=420 n=20"), "data");
    precisio_value *maps = test_keep(precisio_value_new(PRECISIO_RECORD));
    add_map(maps, "far", P, GAP, 1);
    const precisio_value *result = run_with("network", table, "chains=1 warmup=20 draws=40", maps),
                         *pairs = test_at(result, "pairs");
    int listed = 0;
    for (size_t k = 0; k < pairs->items[0]->count; k++) {
        listed += place_of(pairs, "target", k) - place_of(pairs, "source", k) == GAP;
    }
    assert_true(precisio_get_flag(result, "summary/wide"));
    assert_int_equal(listed, P - GAP);
}

RUN_TESTS(CASE(every_form_of_a_map_gives_the_same_pairs),
          CASE(a_map_that_cannot_be_used_is_refused),
          CASE(a_good_map_is_trusted_and_a_useless_one_is_not),
          CASE(groups_share_their_trust_only_where_they_are_fitted_together),
          CASE(a_wide_table_takes_the_pairs_of_a_map_as_candidates))
