/* The default network on each kind of data that is not independent Gaussian rows. All tables start
 * as chains of four, or as noise. */
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>

#include "base/matrix.h"
#include "base/phrase.h"
#include "base/value.h"
#include "support/tables.h"

static prc_random stream;

static double normal(void)
{
    return prc_random_normal(&stream);
}

static precisio_value *chains(int rows, int p)
{
    prc_random_seed(&stream, 11);
    return table_of_chains(rows, p, 2);
}

static precisio_value *noise(int rows, int p)
{
    precisio_value *table = chains(rows, p);
    for (int cell = 0; cell < rows * p; cell++) {
        table_column(table, cell / rows)[cell % rows] = normal();
    }
    return table;
}

static double number(const precisio_value *result, const char *path)
{
    return test_at(result, path)->numbers[0];
}

static const precisio_value *network(const precisio_value *table, const char *options)
{
    return test_run("network", table, prc_phrase(&pool, "draws=150 warmup=100 %s", options));
}

static bool says(const precisio_value *result, const char *words)
{
    const precisio_value *notes = test_at(result, "summary/notes");
    bool found = false;
    for (size_t k = 0; k < notes->count; k++) {
        found |= strstr(notes->texts[k], words) != NULL;
    }
    return found;
}

/* Every link of the chains is found, with few other edges and, on average, its true size. */
static void assert_chains(const precisio_value *result, int p)
{
    const double *pcor = test_at(result, "network")->numbers, inner = 1 + 0.6 * 0.6;
    const int links = p / 4 * 3;
    double bias = 0;
    for (int j = 1; j < p; j++) {
        if (j % 4 > 0) {
            assert_between(pcor[j * p + j - 1], 0.2, 0.8);
            bias += (pcor[j * p + j - 1] - 0.6 / (j % 4 == 2 ? inner : sqrt(inner))) / links;
        }
    }
    assert_near(bias, 0, 0.04);
    assert_between(number(result, "summary/edges"), links, 1 + 1.1 * links);
}

static void cut(precisio_value *table, int p, int count, const double *thresholds)
{
    const int rows = (int)table->items[0]->count;
    for (int cell = 0; cell < rows * p; cell++) {
        double *x = table_column(table, cell / rows) + cell % rows;
        int category = 0;
        while (category<count && * x> thresholds[category]) {
            category++;
        }
        *x = category;
    }
}

TEST(skewed_items_give_the_network_under_them)
{
    for (int count = 1; count <= 4; count += 3) {
        precisio_value *table = chains(1200, 8);
        cut(table, 8, count, (const double[]){0.4, 0.9, 1.3, 1.8});
        assert_chains(network(table, ""), 8);
        assert_false(says(network(table, "transform=none"), "hidden normal"));
    }
}

TEST(values_below_a_limit_are_censored_however_they_are_written)
{
    static const char *const cases[][2] = {
        {"<LOD", "transform=auto"}, {"0", "transform=log"}, {"0.4", "transform=rank"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const precisio_value *source = chains(600, 8);
        precisio_value *table = test_keep(precisio_value_new(PRECISIO_TABLE));
        for (int j = 0; j < 8; j++) {
            precisio_value *texts =
                prc_value_add_texts(table, prc_phrase(&pool, "m%d", j), 600, NULL);
            for (size_t i = 0; i < 600; i++) {
                const double x = exp(table_column(source, j)[i]);
                precisio_value_set_text(texts, i,
                                        x < 0.8 ? cases[k][0] : prc_phrase(&pool, "%.9g", x));
            }
        }
        const precisio_value *result = network(table, cases[k][1]);
        assert_true(says(result, "censored"));
        assert_chains(result, 8);
    }
}

TEST(independent_taxa_at_uneven_depth_have_no_edge)
{
    enum { ROWS = 150, P = 16 };
    precisio_value *table = noise(ROWS, P);
    const gsl_rng rng = prc_random_gsl(&stream);
    for (int i = 0; i < ROWS; i++) {
        const double depth = normal();
        for (int j = 0; j < P; j++) {
            double *x = table_column(table, j) + i;
            *x = gsl_ran_poisson(&rng, exp(depth + *x + 0.3 * j));
        }
    }
    const precisio_value *result = network(table, "");
    assert_true(says(result, "raw counts"));
    assert_int_equal(number(result, "summary/edges"), 0);
}

TEST(two_compositions_keep_their_chains_and_gain_none)
{
    enum { ROWS = 500, PARTS = 12 };
    precisio_value *table = chains(ROWS, 2 * PARTS);
    for (int set = 0; set < 2 * ROWS; set++) {
        double sum = 0;
        for (int j = set % 2 * PARTS; j < (set % 2 + 1) * PARTS; j++) {
            sum += exp(table_column(table, j)[set / 2]);
        }
        for (int j = set % 2 * PARTS; j < (set % 2 + 1) * PARTS; j++) {
            table_column(table, j)[set / 2] = exp(table_column(table, j)[set / 2]) / sum;
        }
    }
    assert_chains(network(table, ""), 2 * PARTS);
}

TEST(batches_become_factors_that_follow_their_label)
{
    enum { ROWS = 800, P = 32, BATCHES = 4 };
    precisio_value *table = chains(ROWS, P);
    assert_int_equal(number(network(table, ""), "summary/hidden"), 0);
    for (int k = 0; k < P * BATCHES; k++) {
        const double shift = normal();
        for (int i = k % BATCHES; i < ROWS; i += BATCHES) {
            table_column(table, k / BATCHES)[i] += shift;
        }
    }
    table_add_cycle(table, "plate", "a|b|c|d");
    const precisio_value *result = network(table, "transform=none");
    assert_int_equal(number(result, "summary/hidden"), BATCHES - 1);
    assert_string_equal(test_at(test_at(result, "summary/factors")->items[0], "follows")->texts[0],
                        "plate");
    assert_chains(result, P);
    assert_int_equal(number(network(table, "prior=horseshoe"), "summary/hidden"), 0);
}

TEST(blocks_that_a_dilution_ties_together_are_found_given_it)
{
    enum { ROWS = 300, P = 32 };
    precisio_value *table = chains(ROWS, P);
    for (int i = 0; i < ROWS; i++) {
        const double dilution = normal();
        for (int j = 0; j < P; j++) {
            table_column(table, j)[i] += dilution;
        }
    }
    const precisio_value *result = test_run("blocks", table, "draws=100 warmup=50");
    assert_true(number(result, "summary/blocks_given_hidden"));
    assert_int_equal(number(result, "summary/blocks"), P / 4);
    const double *block = test_at(result, "nodes/block")->numbers;
    for (int j = 0; j < P; j++) {
        assert_int_equal(block[j], block[j - j % 4]);
    }
}

TEST(blocks_that_factors_hold_together_stay_whole)
{
    enum { ROWS = 200, P = 40 };
    precisio_value *table = noise(ROWS, P);
    for (int i = 0; i < ROWS; i++) {
        const double scores[] = {normal(), normal()};
        for (int j = 0; j < P; j++) {
            table_column(table, j)[i] += scores[j % 2];
        }
    }
    const precisio_value *result = test_run("blocks", table, "draws=100 warmup=50");
    assert_int_equal(number(result, "summary/hidden"), 2);
    assert_false(number(result, "summary/blocks_given_hidden"));
    assert_int_equal(number(result, "summary/blocks"), 2);
}

/* The chains' own principal components are as large as these factors'. */
TEST(weak_factors_are_found_beside_a_strong_network)
{
    enum { ROWS = 1200, P = 40, FACTORS = 3 };
    precisio_value *table = chains(ROWS, P);
    for (int f = 0; f < FACTORS; f++) {
        double loadings[P];
        prc_random_normals(&stream, P, loadings);
        for (int i = 0; i < ROWS; i++) {
            const double score = 0.22 * normal();
            for (int j = 0; j < P; j++) {
                table_column(table, j)[i] += score * loadings[j];
            }
        }
    }
    const precisio_value *result = network(table, "");
    assert_int_equal(number(result, "summary/hidden"), FACTORS);
    assert_chains(result, P);
}

/* Overlapping peaks of random heights, with a trace of independent noise. */
static precisio_value *spectra(int rows, int p, int peaks)
{
    precisio_value *table = noise(rows, p);
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < p; j++) {
            table_column(table, j)[i] *= 0.01;
        }
        for (int peak = 0; peak < peaks; peak++) {
            const double height = normal();
            for (int j = 0; j < p; j++) {
                const double distance = (double)j / p * peaks - peak - 0.5;
                table_column(table, j)[i] += height * exp(-distance * distance);
            }
        }
    }
    return table;
}

/* Neighbouring wavelengths have a plainly large partial correlation, and no others do. */
TEST(spectra_converge_on_their_peaks_and_join_only_neighbours)
{
    enum { P = 24 };
    const precisio_value *result = test_run("network", spectra(90, P, 4), "no-checks=true");
    assert_true(number(result, "summary/converged"));
    assert_between(number(result, "summary/hidden"), 4, 5);
    int distant = 0;
    for (int e = 0; e < P * P; e++) {
        distant += test_at(result, "network")->numbers[e] != 0 && e / P - e % P > 2;
    }
    assert_between(distant, 0, ceil(0.1 * number(result, "summary/edges"))); /* as --fdr allows */
}

/* The long warm-up makes this a test of the posterior, and not of where the chains start. */
TEST(a_hub_is_no_hidden_factor)
{
    enum { ROWS = 240, P = 40 };
    precisio_value *table = noise(ROWS, P);
    for (int cell = ROWS; cell < ROWS * P; cell++) {
        table_column(table, cell / ROWS)[cell % ROWS] += 0.45 * table_column(table, 0)[cell % ROWS];
    }
    const precisio_value *result = test_run("network", table, "draws=150 warmup=800");
    assert_int_equal(number(result, "summary/hidden"), 0);
    assert_between(number(result, "nodes/degree"), 0.9 * P, P);
}

TEST(a_dilution_is_found_where_a_chain_mimics_it)
{
    enum { ROWS = 120, P = 50 };
    precisio_value *table = noise(ROWS, P);
    for (int i = 0; i < ROWS; i++) {
        const double dilution = normal();
        for (int j = 1; j < P; j++) {
            table_column(table, j)[i] += 0.55 * table_column(table, j - 1)[i];
        }
        for (int j = 0; j < P; j++) {
            table_column(table, j)[i] += dilution;
        }
    }
    const precisio_value *result = network(table, "");
    assert_int_equal(number(result, "summary/hidden"), 1);
    assert_between(number(result, "summary/edges"), P - 1, P + 3);
}

TEST(noise_with_heavy_tails_has_no_edge)
{
    enum { ROWS = 200, P = 30 };
    precisio_value *table = noise(ROWS, P);
    for (int i = 0; i < ROWS; i++) {
        const double scale = 1 / sqrt(prc_random_gamma(&stream, 1.5));
        for (int j = 0; j < P; j++) {
            table_column(table, j)[i] *= scale;
        }
    }
    const precisio_value *result = network(table, "");
    assert_true(says(result, "heavy tails"));
    assert_between(number(result, "summary/edges"), 0, 1);
    assert_false(says(network(noise(ROWS, P), ""), "heavy tails"));
}

/* Each set of `size` rows in turn gets a number, and a mean of its own. */
static void add_clusters(precisio_value *table, int p, const char *name, int size)
{
    double *codes = table_add_numbers(table, name);
    for (int j = 0; j < p; j++) {
        double mean = 0;
        for (int i = 0, code = 0; i < (int)table->items[0]->count; i++) {
            mean = i % size ? mean : normal();
            codes[i] = code += i % size == 0;
            table_column(table, j)[i] += mean;
        }
    }
}

TEST(subjects_are_found_and_their_means_removed)
{
    precisio_value *table = chains(600, 12);
    add_clusters(table, 12, "subject", 4);
    assert_chains(network(table, "subject=subject"), 12);
    assert_chains(network(table, ""), 12);
    table = noise(600, 12);
    add_clusters(table, 12, "subject", 4);
    assert_int_equal(number(network(table, "subject=subject level=between"), "summary/edges"), 0);
}

/* Many subjects give the lowest answer both times. A long run shows whether their means drift. */
TEST(items_asked_twice_give_the_network_within_subjects)
{
    precisio_value *table = chains(800, 4);
    add_clusters(table, 4, "subject", 2);
    cut(table, 4, 3, (const double[]){0, 1, 2});
    assert_chains(test_run("network", table, "chains=2 warmup=1500 draws=300"), 4);
}

static precisio_value *series_of_chains(double lag)
{
    precisio_value *table = chains(500, 12);
    for (int j = 0; j < 12; j++) {
        for (double *x = table_column(table, j) + 1; x < table_column(table, j) + 500; x++) {
            *x += lag * x[-1];
        }
    }
    return table;
}

TEST(a_series_is_handled_with_or_without_its_flag)
{
    assert_chains(network(series_of_chains(1), ""), 12);
    assert_chains(network(series_of_chains(0.6), "series"), 12);
    assert_chains(network(series_of_chains(0.6), ""), 12);
}

static void sort_rows(precisio_value *table, const double *keys)
{
    const size_t rows = table->items[0]->count;
    size_t *order = NEW(size_t, rows);
    gsl_sort_index(order, keys, 1, rows);
    for (int j = 0; j < (int)table->count; j++) {
        const double *before =
            memcpy(NEW(double, rows), table_column(table, j), rows * sizeof(double));
        for (size_t i = 0; i < rows; i++) {
            table_column(table, j)[i] = before[order[i]];
        }
    }
}

/* By one measurement, and by the whole pattern of answers. */
TEST(sorted_rows_are_no_series)
{
    enum { ROWS = 1500 };
    for (int trial = 0; trial < 4; trial++) {
        const int p = trial % 2 ? 12 : 4;
        precisio_value *table = chains(ROWS, p);
        double *keys = NEW(double, ROWS);
        if (trial >= 2) {
            cut(table, p, 1, (const double[]){0});
        }
        for (int cell = 0; cell < ROWS * (trial >= 2 ? p : 1); cell++) {
            keys[cell % ROWS] =
                2 * keys[cell % ROWS] + table_column(table, p - 1 - cell / ROWS)[cell % ROWS];
        }
        sort_rows(table, keys);
        const precisio_value *result = network(table, "");
        assert_false(says(result, "series"));
        assert_chains(result, p);
    }
}

TEST(a_skewed_covariate_and_cluster_codes_leave_no_edge)
{
    enum { ROWS = 300, P = 15 };
    precisio_value *table = noise(ROWS, P);
    double *dilution = table_add_numbers(table, "dilution");
    for (int i = 0; i < ROWS; i++) {
        dilution[i] = exp(normal());
        for (int j = 0; j < P; j++) {
            table_column(table, j)[i] = dilution[i] * exp(table_column(table, j)[i] / 2);
        }
    }
    assert_int_equal(number(network(table, "adjust=dilution"), "summary/edges"), 0);
    table = noise(ROWS, P);
    add_clusters(table, P, "ward", 15);
    assert_int_equal(number(network(table, "adjust=ward"), "summary/edges"), 0);
}

/* In some wards every answer is the lowest. A long run shows whether their effects drift. */
TEST(items_in_clusters_keep_their_network)
{
    precisio_value *table = chains(1200, 8);
    add_clusters(table, 8, "ward", 20);
    cut(table, 8, 2, (const double[]){1, 2});
    assert_chains(
        test_run("network", table, "adjust=ward categorical=ward chains=3 warmup=1500 draws=600"),
        8);
}

TEST(sets_that_share_no_row_are_neither_joined_nor_called_independent)
{
    precisio_value *table = chains(800, 8);
    for (int cell = 0; cell < 400 * 8; cell++) {
        table_column(table, cell / 400)[cell % 400 * 2 + (cell / 400 < 4)] = NAN;
    }
    const precisio_value *result = test_run("analyze", table, "draws=300");
    assert_chains(result, 8);
    assert_true(says(result, "Undecided"));
    assert_int_equal(number(result, "summary/blocks"), 2);
    assert_int_equal(number(result, "summary/blocks_independent"), 0);
}

TEST(missing_cells_among_near_copies_leave_their_chain)
{
    enum { ROWS = 200, P = 8 };
    precisio_value *table = noise(ROWS, P);
    for (int cell = ROWS; cell < ROWS * P; cell++) {
        double *x = table_column(table, cell / ROWS) + cell % ROWS;
        *x = table_column(table, cell / ROWS - 1)[cell % ROWS] + 0.015 * *x;
    }
    for (int cell = 0; cell < ROWS * P; cell++) {
        table_column(table, cell / ROWS)[cell % ROWS] +=
            prc_random_uniform(&stream) < 0.1 ? NAN : 0;
    }
    const precisio_value *result = network(table, "fdr=0.005");
    assert_int_equal(number(result, "summary/edges"), P - 1);
    for (int j = 1; j < P; j++) {
        assert_between(test_at(result, "network")->numbers[j * P + j - 1], 0.3, 0.9);
    }
}

RUN_TESTS(CASE(skewed_items_give_the_network_under_them),
          CASE(values_below_a_limit_are_censored_however_they_are_written),
          CASE(independent_taxa_at_uneven_depth_have_no_edge),
          CASE(two_compositions_keep_their_chains_and_gain_none),
          CASE(batches_become_factors_that_follow_their_label), CASE(a_hub_is_no_hidden_factor),
          CASE(blocks_that_a_dilution_ties_together_are_found_given_it),
          CASE(blocks_that_factors_hold_together_stay_whole),
          CASE(weak_factors_are_found_beside_a_strong_network),
          CASE(spectra_converge_on_their_peaks_and_join_only_neighbours),
          CASE(a_dilution_is_found_where_a_chain_mimics_it),
          CASE(noise_with_heavy_tails_has_no_edge),
          CASE(subjects_are_found_and_their_means_removed),
          CASE(items_asked_twice_give_the_network_within_subjects),
          CASE(a_series_is_handled_with_or_without_its_flag), CASE(sorted_rows_are_no_series),
          CASE(a_skewed_covariate_and_cluster_codes_leave_no_edge),
          CASE(items_in_clusters_keep_their_network),
          CASE(sets_that_share_no_row_are_neither_joined_nor_called_independent),
          CASE(missing_cells_among_near_copies_leave_their_chain))
