/* R-hat and the effective sample size agree with R's `posterior` on the same draws. */
#include <stdio.h>

#include "sampler/diagnostics.h"
#include "support/check.h"

enum { CASES = 12 };

static double next_number(FILE *file)
{
    char word[32] = "";
    assert_int_equal(fscanf(file, "%31s", word), 1);
    return strtod(word, NULL);
}

TEST(diagnostics_agree_with_posterior)
{
    FILE *cases = popen("Rscript '" TEST_SOURCE_DIR "/peers/posterior.R'", "r");
    assert_non_null(cases);
    for (int c = 0; c < CASES; c++) {
        const int chains = (int)next_number(cases);
        const int length = (int)next_number(cases);
        const double rhat = next_number(cases);
        const double ess = next_number(cases);
        double *draws = NEW(double, chains *length);
        for (int i = 0; i < chains * length; i++) {
            draws[i] = next_number(cases);
        }
        prc_mixing mixing;
        assert_ok(prc_diagnose(&context, chains, length, draws, &mixing));
        assert_near(mixing.rhat, rhat, 1e-8);
        assert_near(mixing.ess, ess, 1e-8 * ess);
    }
    assert_int_equal(fscanf(cases, " %*c"), EOF); /* closing any sooner would break R's pipe */
    assert_int_equal(pclose(cases), 0);
}

RUN_TESTS(CASE(diagnostics_agree_with_posterior))
