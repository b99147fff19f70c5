#include "support/check.h"

#include "analysis/settings.h"

static prc_settings settings;

static precisio_status read_words(prc_verb verb, const char *words)
{
    return prc_settings_read(&context, verb, test_options(words), test_options(""), &settings);
}

TEST(text_and_either_spelling_of_a_name_set_an_option)
{
    assert_ok(read_words(PRC_SAMPLE, "diagonal_rate=2.5 prior=Lasso save-draws delta=0,25,1e1"));
    assert_true(settings.diagonal_rate == 2.5 && settings.prior == 3 && settings.save_draws);
    assert_true(settings.delta->count == 3 && settings.delta->numbers[2] == 10);
    assert_true(settings.seed == 1 && settings.draws == -1 && isnan(settings.lambda));
}

TEST(a_bad_value_is_named_with_what_would_do)
{
    assert_refused(read_words(PRC_SAMPLE, "chains=0"), "--chains must be at least 1, not 0");
    assert_refused(read_words(PRC_SAMPLE, "chains=2.5"), "--chains takes a whole number");
    assert_refused(read_words(PRC_SAMPLE, "chains=two"), "--chains takes a number, not 'two'");
    assert_refused(read_words(PRC_SAMPLE, "chains=1,2"), "--chains takes a number");
    assert_refused(read_words(PRC_SAMPLE, "eta=nan"), "--eta must be");
    assert_refused(read_words(PRC_SAMPLE, "prior=flat"), "mixture|horseshoe");
    assert_refused(read_words(PRC_SAMPLE, "fdr=0.2"), "'fdr' is not an option of this command");
    assert_refused(read_words(PRC_SAMPLE, "colour=red"), "'colour' is not an option");
}

TEST(a_long_message_is_cut_between_characters)
{
    char *text = NEW(char, 3001);
    for (int k = 0; k < 3000; k++) {
        text[k] = "\xe2\x82\xac"[k % 3];
    }
    prc_explain(&context, "x%s", text);
    assert_int_equal((strlen(context.error->message) - strlen("x...")) % 3, 0);
}

RUN_TESTS(CASE(text_and_either_spelling_of_a_name_set_an_option),
          CASE(a_bad_value_is_named_with_what_would_do),
          CASE(a_long_message_is_cut_between_characters))
