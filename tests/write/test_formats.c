#include "base/value.h"
#include "io/json.h"
#include "support/scratch.h"

static const char *const NAMES[] = {"=1+1",  "+x",      "-x",         "@x",       "'=x", "'x",
                                    "a,b;c", "a \"b\"", "two\nlines", "<b>&amp;", "µ α"};
enum { NAME_COUNT = sizeof NAMES / sizeof *NAMES };

static precisio_value *new_result(void)
{
    scratch_enter();
    precisio_value *result = test_keep(precisio_value_new(PRECISIO_RECORD));
    prc_value_branch(result, "summary", PRECISIO_RECORD);
    return result;
}

static precisio_status write_out(const precisio_value *result)
{
    return precisio_result_write(result, "out", context.error);
}

static void add_edge(precisio_value *result, const char *source, const char *target, double pcor)
{
    precisio_value *edges = prc_value_branch(result, "edges", PRECISIO_TABLE);
    prc_table_text(edges, "source", source);
    prc_table_text(edges, "target", target);
    prc_table_number(edges, "pcor", PRECISIO_NUMBERS, pcor);
}

static const char *describe(const precisio_value *result)
{
    precisio_value *text = NULL;
    assert_ok(precisio_result_describe(result, &text, context.error));
    return test_keep(text)->texts[0];
}

TEST(each_item_becomes_its_file)
{
    precisio_value *result = new_result();
    precisio_value *table = prc_value_branch(result, "some_table", PRECISIO_TABLE);
    prc_value_add_texts(table, "a_text", 3, (const char *[]){"x", NULL, "\t=y"});
    prc_value_add_vector(table, "flag", PRECISIO_FLAGS, 3, (double[]){1, 0, NAN});
    prc_value_add_vector(table, "lower", PRECISIO_NUMBERS, 3, (double[]){NAN, -0.25, 3});
    precisio_value *list = prc_value_branch(result, "pcor", PRECISIO_LIST);
    prc_value_add_matrix(list, NULL, 2, NULL, NULL);
    prc_value_add_matrix(list, NULL, 2, (double[]){1, 0, 0.5, 1}, (const char *[]){"a", "-b"});
    prc_value_branch(prc_value_branch(result, "details", PRECISIO_RECORD), "t", PRECISIO_TABLE);
    assert_ok(write_out(result));
    assert_string_equal(scratch_list("out"), "pcor-1.csv pcor-2.csv some-table.csv summary.json ");
    assert_string_equal(scratch_get("out/some-table.csv", NULL),
                        "a_text,flag,lower\nx,true,\n,false,-0.25\n\"'\t=y\",,3\n");
    assert_string_equal(scratch_get("out/pcor-2.csv", NULL), ",a,'-b\na,1,0\n'-b,0.5,1\n");
}

TEST(a_matrix_reads_back_with_its_names)
{
    precisio_value *result = new_result(), *back = NULL;
    double numbers[NAME_COUNT * NAME_COUNT];
    for (int at = 0; at < NAME_COUNT * NAME_COUNT; at++) {
        const int row = at / NAME_COUNT, column = at % NAME_COUNT;
        numbers[at] = sin(row * column) * pow(10, -row - column);
    }
    prc_value_add_matrix(result, "precision", NAME_COUNT, numbers, NAMES);
    assert_ok(write_out(result));
    assert_ok(precisio_read_matrix("out/precision.csv", &back, context.error));
    test_keep(back);
    for (int i = 0; i < NAME_COUNT; i++) {
        assert_string_equal(back->labels->texts[i], NAMES[i]);
    }
    assert_memory_equal(back->numbers, numbers, sizeof numbers);
}

TEST(draws_follow_the_npy_format)
{
    precisio_value *result = new_result();
    const double numbers[] = {2, 0.1, 0.1, 3, 4, -1, -1, 5};
    precisio_value_add_view(result, "draws", 4, (size_t[]){1, 2, 2, 2}, numbers);
    assert_ok(write_out(result));
    size_t size;
    const char *bytes = scratch_get("out/draws.npy", &size);
    const size_t start = 10 + (unsigned char)bytes[8] + 256 * (size_t)(unsigned char)bytes[9];
    assert_memory_equal(bytes, "\x93NUMPY\1\0", 8);
    assert_non_null(strstr(bytes + 10, "'fortran_order': False, 'shape': (1, 2, 2, 2, )}"));
    assert_true(start % 64 == 0 && bytes[start - 1] == '\n' && size == start + sizeof numbers);
    assert_memory_equal(bytes + start, numbers, sizeof numbers);
}

TEST(json_is_valid_for_any_value)
{
    precisio_value *record = test_keep(precisio_value_new(PRECISIO_RECORD));
    precisio_value_add_text(record, "text", "a\xFF\xED\xA0\x80\"\x1B\xC3");
    precisio_value_add_number(record, "seed", PRECISIO_INTEGERS, 9007199254740991);
    precisio_value_add_number(record, "flag", PRECISIO_FLAGS, 1);
    prc_value_add_matrix(record, "matrix", 2, (double[]){0.5, NAN, INFINITY, 2}, NULL);
    prc_table_text(prc_value_branch(record, "table", PRECISIO_TABLE), "name", NULL);
    char *text = prc_json_text(record, PRC_JSON_COMPACT);
    assert_string_equal(text, "{\"text\":\"a\uFFFD\uFFFD\uFFFD\uFFFD\\\"\\u001B\uFFFD\","
                              "\"seed\":9007199254740991,\"flag\":true,"
                              "\"matrix\":[[0.5,null],[null,2.0]],\"table\":{\"name\":[null]}}");
    free(text);
}

TEST(graphml_holds_only_what_xml_allows)
{
    precisio_value *result = new_result();
    const char *const names[] = {"<a>&\r", "b\x01\xFF\xEF\xBF\xBF"};
    prc_value_add_texts(prc_value_branch(result, "nodes", PRECISIO_TABLE), "name", 2, names);
    add_edge(result, names[1], names[0], -0.5);
    assert_ok(write_out(result));
    const char *text = scratch_get("out/network.graphml", NULL);
    assert_non_null(strstr(text, ">&#60;a&#62;&#38;&#13;<"));
    assert_non_null(strstr(text, ">b\uFFFD\uFFFD\uFFFD<"));
    assert_non_null(strstr(text, "source=\"n1\" target=\"n0\"><data key=\"edge2\">-0.5</data>"));
}

TEST(a_broken_estimate_is_not_written)
{
    const double broken[] = {NAN, INFINITY};
    for (int i = 0; i < 4; i++) {
        precisio_value *result = new_result();
        add_edge(result, "a", "b", i < 2 ? broken[i] : 0.5);
        prc_value_add_matrix(result, "precision", 1, i < 2 ? NULL : &broken[i - 2], NULL);
        assert_int_equal(write_out(result), PRECISIO_FAILED);
        assert_non_null(strstr(context.error->message, i < 2 ? "edges.csv" : "precision.csv"));
        assert_string_equal(scratch_list("."), "");
    }
}

TEST(the_description_ranks_edges_and_disarms_names)
{
    precisio_value *result = new_result(), *summary = test_at(result, "summary");
    prc_value_add_texts(summary, "findings", 1, (const char *[]){"Found."});
    prc_value_add_texts(summary, "notes", 1, (const char *[]){"'\033[2J\xC2\x9B\r' is left out."});
    add_edge(result, "é", "b\a", 0.25);
    add_edge(result, "a long one", "c", -0.5);
    assert_string_equal(describe(result), "Found.\n\n"
                                          "The edges, by partial correlation (pcor):\n"
                                          "  source      target   pcor\n"
                                          "  a long one  c       -0.50\n"
                                          "  é           b\uFFFD       0.25\n\n"
                                          "Notes:\n"
                                          "  - '\uFFFD[2J\uFFFD ' is left out.\n");
    for (int i = 0; i < 30; i++) {
        add_edge(result, "x", "y", 0.01 * (i * 7 % 30));
    }
    const char *text = describe(result);
    assert_true(strstr(text, "strongest") && strstr(text, "0.22") && !strstr(text, "0.21"));
}

RUN_TESTS(CASE(each_item_becomes_its_file), CASE(a_matrix_reads_back_with_its_names),
          CASE(draws_follow_the_npy_format), CASE(json_is_valid_for_any_value),
          CASE(graphml_holds_only_what_xml_allows), CASE(a_broken_estimate_is_not_written),
          CASE(the_description_ranks_edges_and_disarms_names))
