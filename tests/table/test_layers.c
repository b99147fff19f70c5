/* Several tables, joined on their samples. */
#include "support/check.h"

#include "base/phrase.h"
#include "base/value.h"
#include "support/tables.h"

enum { ROWS = 60, P = 8, HALF = P / 2 };

static const char *sample_name(int row)
{
    return prc_phrase(&pool, "s%d", row);
}

static precisio_value *new_layers(void)
{
    return test_keep(precisio_value_new(PRECISIO_RECORD));
}

/* Half of the columns, from `first` on, in `count` rows that are `step` apart around the table. */
static precisio_value *add_layer(precisio_value *layers, const char *name,
                                 const precisio_value *whole, int first, int count, int step,
                                 const char *key)
{
    precisio_value *layer = precisio_value_add(layers, name, PRECISIO_TABLE, 0, NULL);
    for (int i = 0; i < count; i++) {
        const int row = i * step % ROWS;
        if (key) {
            prc_table_text(layer, key, sample_name(row));
        }
        for (int j = first; j < first + HALF; j++) {
            prc_table_number(layer, whole->items[j]->name, PRECISIO_NUMBERS,
                             table_column(whole, j)[row]);
        }
    }
    return layer;
}

static void rename_column(precisio_value *table, int j, const char *name)
{
    free(table->items[j]->name);
    table->items[j]->name = strdup(name);
}

TEST(layers_in_any_order_and_either_way_round_are_the_whole_table)
{
    const precisio_value *whole = table_of_chains(ROWS, P, 1);
    prc_dataset expected, joined;
    assert_ok(table_prepare(whole, "", &expected));
    for (int form = 0; form < 3; form++) {
        precisio_value *layers = new_layers();
        add_layer(layers, "a", whole, 0, ROWS, 1, form ? "id" : NULL);
        if (form < 2) {
            add_layer(layers, "b", whole, HALF, ROWS, form ? 7 : 1, form ? "specimen" : NULL);
        }
        for (size_t c = 0; c < layers->items[0]->count; c++) { /* a row of totals is no sample */
            precisio_value *column = layers->items[0]->items[c];
            double sum = 0;
            for (int i = 0; column->numbers && i < ROWS; i++) {
                sum += column->numbers[i];
            }
            column->texts ? prc_value_append_text(column, "Total")
                          : prc_value_append_number(column, sum);
        }
        precisio_value *turned =
            form == 2 ? precisio_value_add(layers, "b", PRECISIO_TABLE, 0, NULL) : NULL;
        for (int j = HALF; turned && j < P; j++) {
            prc_table_text(turned, "", whole->items[j]->name);
            for (int row = ROWS - 1; row >= 0; row--) {
                prc_table_number(turned, sample_name(row), PRECISIO_NUMBERS,
                                 table_column(whole, j)[row]);
            }
        }
        assert_ok(table_prepare(layers, "", &joined));
        assert_string_equal(table_names(&joined), table_names(&expected));
        assert_near(table_distance(joined.groups, expected.groups), 0, 1e-12);
        assert_int_equal(joined.known.layers.count, 2);
        assert_int_equal(joined.known.layers.of_variable[HALF], 1);
        assert_int_equal(prc_classes_pairs(&joined.known.classes, prc_layer_pair(0, 1)),
                         HALF * HALF);
    }
}

TEST(a_sample_that_a_layer_lacks_stays_and_each_layer_has_its_own_total)
{
    precisio_value *whole = table_of_chains(ROWS, P, 2), *layers = new_layers();
    for (int i = 0; i < ROWS; i++) {
        double sum = 0;
        for (int j = HALF; j < P; j++) {
            sum += table_column(whole, j)[i] = exp(table_column(whole, j)[i]);
        }
        for (int j = HALF; j < P; j++) {
            table_column(whole, j)[i] /= sum;
        }
    }
    add_layer(layers, "levels", whole, 0, 50, 1, "id");
    add_layer(layers, "shares", whole, HALF, 45, 59, "id");
    prc_dataset dataset;
    assert_ok(table_prepare(layers, "", &dataset));
    assert_int_equal(dataset.table_rows, ROWS);
    assert_int_equal(dataset.missing, (10 + 15) * HALF);
    assert_true(table_noted("'levels' has 50, 'shares' has 45, and 35 are in all"));
    assert_true(table_noted("Layer 'shares': Every row sums to 1"));
    for (int j = 0; j < P; j++) {
        assert_int_equal(dataset.margins[j],
                         j < HALF ? PRC_MARGIN_CONTINUOUS : PRC_MARGIN_RELATIVE);
    }
    assert_ok(table_prepare(layers, "top=3", &dataset));
    assert_int_equal(dataset.p, 6);
}

/* The second layer's variables have the names of the first's, and both have the same `age`. */
static precisio_value *twin_layers(const char *first, const char *second)
{
    const precisio_value *whole = table_of_chains(ROWS, P + 1, 3);
    precisio_value *layers = new_layers();
    for (int k = 0; k < 2; k++) {
        precisio_value *layer =
            add_layer(layers, k ? second : first, whole, k * HALF, ROWS, 1, "id");
        for (int j = 0; j < HALF; j++) {
            rename_column(layer, j + 1, (const char *[]){"ala", "gly", "ser", "val"}[j]);
        }
        prc_value_add_vector(layer, "age", PRECISIO_NUMBERS, ROWS, table_column(whole, P));
    }
    table_add_cycle(layers->items[1], "smokes", "no|yes|no");
    return layers;
}

TEST(names_in_two_layers_are_told_apart_and_are_a_map)
{
    prc_dataset dataset;
    assert_ok(table_prepare(twin_layers("blood", "urine"), "adjust=age", &dataset));
    assert_string_equal(
        table_names(&dataset),
        "ala_blood,gly_blood,ser_blood,val_blood,ala_urine,gly_urine,ser_urine,val_urine");
    assert_int_equal(prc_classes_pairs(&dataset.known.classes, 0), HALF);
    assert_int_equal(prc_known_maps(&dataset.known, (prc_pair){1, HALF + 1}), 1);

    precisio_value *map = test_keep(precisio_value_new(PRECISIO_LIST));
    prc_value_add_texts(map, NULL, 2, (const char *[]){"ala", "gly_urine"});
    prc_known known = {.layers = dataset.known.layers};
    assert_ok(prc_known_read(&context, &pool, map, P, dataset.names, &known));
    assert_int_equal(prc_classes_pairs(&known.classes, 0), 3);
}

TEST(a_fit_of_layers_names_them_and_predicts_from_them)
{
    const precisio_value *fit =
        test_run("network", twin_layers("blood", "urine"), "keep=smokes draws=100");
    assert_string_equal(test_at(fit, "nodes/layer")->texts[HALF], "urine");
    assert_string_equal(test_at(fit, "knowledge/name")->texts[3], "blood and urine");
    assert_true(test_at(fit, "knowledge/ratio")->numbers[1] > 1.5); /* each layer is a chain */
    assert_true(test_at(fit, "knowledge/ratio")->numbers[3] < 0.5);
    precisio_value *input = test_keep(precisio_value_new(PRECISIO_LIST));
    precisio_value_add_copy(input, NULL, fit);
    precisio_value_add_copy(input, NULL, twin_layers("new_blood", "new_urine"));
    assert_int_equal(test_at(test_run("predict", input, ""), "scores")->items[0]->count, ROWS);
}

TEST(layers_that_cannot_be_matched_are_refused)
{
    const precisio_value *whole = table_of_chains(ROWS, P, 4);
    const struct {
        const char *first_key, *key;
        int column, rows, step;
        const char *words;
    } cases[] = {{"id", NULL, HALF, ROWS, 1, "layer 'b', no column names the samples"},
                 {NULL, NULL, HALF, ROWS - 1, 1, "layer 'a', no column names the samples"},
                 {"id", "id", HALF, ROWS, 2, "more than one row is called 's0'"},
                 {NULL, NULL, 0, ROWS, 7, "if they are groups"}};
    prc_dataset dataset;
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        precisio_value *layers = new_layers();
        add_layer(layers, "a", whole, 0, ROWS, 1, cases[k].first_key);
        add_layer(layers, "b", whole, cases[k].column, cases[k].rows, cases[k].step, cases[k].key);
        assert_refused(table_prepare(layers, "", &dataset), cases[k].words);
    }
    precisio_value *layers = twin_layers("a", "b");
    for (int i = 0; i < ROWS; i++) {
        precisio_value_set_text(layers->items[1]->items[0], (size_t)i, sample_name(ROWS + i));
    }
    assert_refused(table_prepare(layers, "", &dataset), "shares no sample with another");
}

RUN_TESTS(CASE(layers_in_any_order_and_either_way_round_are_the_whole_table),
          CASE(a_sample_that_a_layer_lacks_stays_and_each_layer_has_its_own_total),
          CASE(names_in_two_layers_are_told_apart_and_are_a_map),
          CASE(a_fit_of_layers_names_them_and_predicts_from_them),
          CASE(layers_that_cannot_be_matched_are_refused))
