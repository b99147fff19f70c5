/* The screen of a wide table, against correlations in doubles. */
#include "support/check.h"

#include "base/random.h"
#include "base/vector.h"
#include "observe/screen.h"

enum { P = 1100, PARTS = 2, ROWS = 50 };
static const prc_screen_part SIZES[PARTS] = {{21, 20}, {29, 28}};

/* Each part of each column has length 1. */
static double *noise(void)
{
    double *table = NEW(double, P *ROWS + PRC_LANES), *x = table;
    prc_random random;
    prc_random_seed(&random, 1);
    prc_random_normals(&random, (size_t)P * ROWS, table);
    for (int k = 0; k < P * PARTS; x += SIZES[k++ % PARTS].rows) {
        const double length = sqrt(prc_vector()->dot(SIZES[k % PARTS].rows, x, x));
        for (int i = 0; i < SIZES[k % PARTS].rows; i++) {
            x[i] /= length;
        }
    }
    return table;
}

static prc_screen *screened(const double *table, int parts, bool uneven)
{
    prc_screen *screen = prc_screen_new(&pool, P, parts, SIZES, uneven);
    for (int k = 0; k < P * parts; k++) {
        const double *x = table + k / parts * ROWS + k % parts * SIZES->rows;
        prc_screen_set_source(screen, k % parts, k / parts, x);
        prc_screen_set_target(screen, k % parts, k / parts, x);
    }
    assert_ok(prc_screen_run(&context, screen, 0, 1));
    return screen;
}

static double score(const double *table, int parts, bool uneven, int i, int j)
{
    double squares = 0, sum = 0, freedom = 0;
    for (int g = 0; g < parts; g++) {
        const double *first = table + g * SIZES->rows;
        const double r = prc_vector()->dot(SIZES[g].rows, first + i * ROWS, first + j * ROWS);
        squares += SIZES[g].freedom * r * r;
        sum += SIZES[g].freedom * r;
        freedom += SIZES[g].freedom;
    }
    return uneven ? squares - sum * sum / freedom
                  : fmax(sum * sum / freedom, squares - 2 * (parts - 1));
}

TEST(each_partner_has_the_score_of_its_rank)
{
    const double *table = noise();
    for (int kind = 0; kind < 3; kind++) {
        const int parts = kind ? PARTS : 1;
        const prc_screen *screen = screened(table, parts, kind == 2);
        for (int k = 0; k < P * PRC_MOST_PARTNERS; k += 97) {
            const int j = k / PRC_MOST_PARTNERS, rank = k % PRC_MOST_PARTNERS;
            const double own =
                score(table, parts, kind == 2, prc_screen_partner(screen, j, rank), j);
            int above = 0, near = 0;
            for (int i = 0; i < P; i++) {
                const double other = i == j ? 0 : score(table, parts, kind == 2, i, j);
                above += other > 1.04 * own;
                near += other > own / 1.04;
            }
            assert_between(rank, above, near - 1);
        }
    }
}

/* `user` counts the jobs. */
static precisio_status run_copies(void *user, const precisio_job *jobs, size_t count,
                                  precisio_error *error)
{
    for (const precisio_job *job = jobs; job < jobs + count; job++) {
        const precisio_job moved = {NEW(char, job->size + 1) + 1, job->size};
        memcpy(moved.bytes, job->bytes, job->size);
        assert_int_equal(precisio_job_run(&moved, NULL, error), PRECISIO_OK);
        memcpy(job->bytes, moved.bytes, job->size);
        ++*(int *)user;
    }
    return PRECISIO_OK;
}

TEST(jobs_find_what_threads_do)
{
    const double *table = noise();
    const prc_screen *local = screened(table, PARTS, false);
    int jobs = 0;
    context.host = &(precisio_host){.execute = run_copies, .user = &jobs};
    const prc_screen *sent = screened(table, PARTS, false);
    context.host = NULL;
    assert_true(jobs > 1);
    for (int k = 0; k < P * PRC_MOST_PARTNERS; k++) {
        assert_int_equal(prc_screen_partner(sent, k % P, k / P),
                         prc_screen_partner(local, k % P, k / P));
    }
}

RUN_TESTS(CASE(each_partner_has_the_score_of_its_rank), CASE(jobs_find_what_threads_do))
