/* The command's flags as the arguments of R and Python. */
#include "support/tables.h"

static const char *respelled(const char *text, precisio_language language)
{
    precisio_value *value =
        precisio_value_add_text(test_keep(precisio_value_new(PRECISIO_LIST)), NULL, text);
    assert_ok(precisio_respell(value, language, context.error));
    return value->texts[0];
}

TEST(flags_and_their_values_become_arguments)
{
    static const char *const CASES[][2] = {
        {"give --no-checks, or --transform rank.",
         "give `no_checks = TRUE`, or `transform = \"rank\"`."},
        {"--exact needs more", "`exact` needs more"},
        {"(--keep overrides this)", "(`keep` overrides this)"},
        {"--hidden 0 leaves it; at --alpha 0.05.", "`hidden = 0` leaves it; at `alpha = 0.05`."},
        {"give --covariance -n N, where", "give `covariance = TRUE` `n = N`, where"},
        {"--na=-99 or --na=-99,999 or --na=lost",
         "`na = -99` or `na = \"-99,999\"` or `na = \"lost\"`"},
        {"with --drop 'a b,it'\\''s \"c\"'.", "with `drop = \"a b,it's \\\"c\\\"\"`."},
        {"use --top or --keep --where 'a=b'", "use `top` or `keep` `where = \"a=b\"`"},
        {"column 'x --top -n' and the rows' --seed", "column 'x --top -n' and the rows' `seed`"},
        {"log-p, -0.5, --to-tsv, -p53 - and --", "log-p, -0.5, --to-tsv, -p53 - and --"}};
    for (size_t k = 0; k < sizeof CASES / sizeof *CASES; k++) {
        assert_string_equal(respelled(CASES[k][0], PRECISIO_R), CASES[k][1]);
        assert_string_equal(respelled(CASES[k][1], PRECISIO_R), CASES[k][1]);
    }
    assert_string_equal(respelled("raise --lambda, or add --exact or --rule pcor", PRECISIO_PYTHON),
                        "raise `lambda_`, or add `exact=True` or `rule=\"pcor\"`");
}

TEST(in_a_result_only_the_sentences_change)
{
    precisio_value *table = table_of_chains(40, 4, 1);
    table_add_cycle(table, "--top", "a|b|c");
    precisio_value *result = test_run("inspect", table, "keep=v1,v2,v3");
    assert_ok(precisio_respell(result, PRECISIO_R, context.error));
    assert_string_equal(test_at(result, "columns/reason")->texts[3], "not in `keep`");
    assert_string_equal(test_at(result, "columns/name")->texts[4], "--top");
    result = test_run("network", table, "draws=20 warmup=10");
    assert_ok(precisio_respell(result, PRECISIO_R, context.error));
    assert_non_null(strstr(precisio_get_text(result, "summary/convergence"), "`draws`"));
}

RUN_TESTS(CASE(flags_and_their_values_become_arguments),
          CASE(in_a_result_only_the_sentences_change))
