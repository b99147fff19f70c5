/* Matrices, names and draws. */
#include "base/phrase.h"
#include "support/tables.h"

static precisio_status read_matrix(const char *text, precisio_value **matrix)
{
    return precisio_read_matrix(table_file(text, strlen(text)), matrix, context.error);
}

static void check_matrix(const char *text, const char *last_name)
{
    static const double EXPECTED[] = {3, 2, 1, 2, 4.5, 0.5, 1, 0.5, 6};
    precisio_value *matrix;
    assert_ok(read_matrix(text, &matrix));
    assert_int_equal(test_keep(matrix)->count, 9);
    assert_memory_equal(matrix->numbers, EXPECTED, sizeof EXPECTED);
    assert_string_equal(matrix->labels ? matrix->labels->texts[2] : "", last_name);
}

TEST(a_matrix_may_have_names_above_beside_or_nowhere)
{
    check_matrix(",a,b,c\na,3,2,1\nb,2,4.5,0.5\nc,1,0.5,6\n", "c");
    check_matrix("name,a,b,c\na,3,2,1\nb,2,4.5,0.5\nc,1,0.5,6\n", "c");
    check_matrix("a,b,c\na,3,2,1\nb,2,4.5,0.5\nc,1,0.5,6\n", "c");
    check_matrix("a;b;c\n3;2;1\n2;4,5;0,5\n1;0,5;6\n", "c");
    check_matrix("a,3,2,1\nb,2,4.5,0.5\nc,1,0.5,6\n", "c");
    check_matrix(",0,1,2\n0,3,2,1\n1,2,4.5,0.5\n2,1,0.5,6\n", "2");
    check_matrix("0,1,2\n3,2,1\n2,4.5,0.5\n1,0.5,6\n", "2");
    check_matrix("3 2 1\n2 4.5 0.5\n1 0.5 6\n", "");
}

TEST(a_triangle_is_mirrored)
{
    check_matrix(",a,b,c\na,3,,\nb,2,4.5,\nc,1,0.5,6\n", "c");
    check_matrix(",a,b,c\na,3,2,1\nb,,4.5,0.5\nc,,,6\n", "c");
    check_matrix("3\n2,4.5\n1,0.5,6\n", "");
    check_matrix("3,2,1\n,4.5,0.5\n,,6\n", "");
}

TEST(a_bad_matrix_is_refused)
{
    precisio_value *matrix;
    assert_refused(read_matrix("a,b,c\n1,2,3\n4,5,6\n", &matrix), "2 rows by 3 columns");
    assert_refused(read_matrix(",a,b\nb,1,2\na,2,1\n", &matrix), "same order");
    assert_refused(read_matrix("a,b,c\n1,0,0\n0,l,0\n0,0,1\n", &matrix), "column 'b': 'l'");
    assert_refused(read_matrix("a,b\n1,\n,1\n", &matrix), "an empty cell");
}

static void check_names(const char *text, const char *second)
{
    precisio_value *names;
    assert_ok(precisio_read_names(table_file(text, strlen(text)), &names, context.error));
    assert_int_equal(test_keep(names)->count, 3);
    assert_string_equal(names->texts[1], second);
}

TEST(names_stand_on_one_line_or_each_on_its_own)
{
    check_names("a\r\n1,6-b c\r\nd\r\n\r\n", "1,6-b c");
    check_names("\"a\"\n\"b\"\n\"c\"", "b");
    check_names("a,\"1,6-b\",c\n", "1,6-b");
    check_names("a\tb c\td", "b c");
}

static precisio_status read_draws(const char *type, const char *order, const char *shape,
                                  const void *bytes, size_t size, precisio_value **draws)
{
    enum { START = 128 };
    const char *header = prc_phrase(&pool, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }",
                                    type, order, shape);
    char *file = NEW(char, START + size);
    memcpy(file, prc_phrase(&pool, "\x93NUMPY\1%c%c%c%-117s\n", 0, START - 10, 0, header), START);
    memcpy(file + START, bytes, size);
    return precisio_read_draws(table_file(file, START + size), draws, context.error);
}

TEST(draws_are_read_in_either_order_and_width)
{
    double wide[24];
    precisio_value *draws;
    for (int k = 0; k < 24; k++) {
        wide[k] = k;
    }
    assert_ok(read_draws("<f8", "False", "2, 3, 2, 2", wide, sizeof wide, &draws));
    assert_int_equal(test_keep(draws)->shape[1], 3);
    assert_memory_equal(draws->numbers, wide, sizeof wide);

    assert_ok(read_draws("<f8", "True", "6, 2, 2", wide, sizeof wide, &draws));
    assert_int_equal(test_keep(draws)->rank, 3);
    assert_true(draws->numbers[4 * 5 + 2 * 0 + 1] == 5 + 6 * 0 + 12 * 1);

    assert_ok(read_draws(">f4", "False", "1, 1, 1", "\x3F\xC0\0\0", 4, &draws));
    assert_true(test_keep(draws)->numbers[0] == 1.5);
}

TEST(bad_draws_are_refused)
{
    const double wide[8] = {0};
    precisio_value *draws;
    assert_refused(read_draws("<i8", "False", "2, 2, 2", wide, 64, &draws), "float64");
    assert_refused(read_draws("<f8", "False", "8,", wide, 64, &draws), "shape");
    assert_refused(read_draws("<f8", "False", "2, 1, 4", wide, 64, &draws), "1 and 4");
    assert_refused(read_draws("<f8", "False", "2, 2, 2", wide, 60, &draws), "cut short");
    assert_refused(read_draws("<f8", "False", "4611686018427387904, 2, 2", wide, 64, &draws),
                   "cut short");
    assert_refused(read_draws("<f8", "False", "1, 2, 2", wide, 64, &draws), "more than one");
    assert_refused(read_draws("<f8", "False", "0, 2, 2", wide, 0, &draws), "no draws");
    assert_refused(precisio_read_draws(table_file("a,b\n", 4), &draws, context.error),
                   "not a .npy");
}

RUN_TESTS(CASE(a_matrix_may_have_names_above_beside_or_nowhere), CASE(a_triangle_is_mirrored),
          CASE(a_bad_matrix_is_refused), CASE(names_stand_on_one_line_or_each_on_its_own),
          CASE(draws_are_read_in_either_order_and_width), CASE(bad_draws_are_refused))
