/* The choice of blocks, called on scatter matrices. */
#include "support/check.h"

#include "partition/choice.h"
#include "partition/coupling.h"

/* The exact scatter of blocks of equal size and equal correlation. */
static double *equal_blocks(int p, int size, double n, double r)
{
    double *scatter = NEW(double, (p * p));
    for (int e = 0; e < p * p; e++) {
        scatter[e] = n * (e / p == e % p ? 1 : e / p / size == e % p / size ? r : 0);
    }
    return scatter;
}

TEST(pairs_join_their_blocks_and_no_others)
{
    enum { P = 20, SIZE = 4 };
    static const int ENDS[] = {19, 5, 0, 1, 6, 12}, JOINED[] = {1, 0, 2, 0, 0};
    prc_choice choice;
    assert_ok(prc_choice_make(&context, &pool, P, 200, equal_blocks(P, SIZE, 200, 0.5), &choice));
    assert_int_equal(choice.count, 5);
    prc_choice_join(&choice, 3, ENDS);
    assert_int_equal(choice.count, 3);
    assert_int_equal(choice.partition.count, 3);
    for (int e = 0; e < P * P; e++) {
        assert_int_equal(choice.block[e / P], JOINED[e / P / SIZE]);
        assert_near(choice.together[e], choice.block[e / P] == choice.block[e % P], 0.05);
    }
}

/* With less between the blocks than chance gives, they seem to hold more than the whole does. */
TEST(no_union_of_independent_blocks_is_coupled)
{
    enum { P = 20, SIZE = 4 };
    for (int n = 30; n <= 200; n += 170) {
        prc_choice choice;
        prc_dependence dependence;
        assert_ok(prc_choice_make(&context, &pool, P, n, equal_blocks(P, SIZE, n, 0.8), &choice));
        assert_ok(prc_dependence_init(&context, &pool, &choice, &dependence));
        int label[P];
        for (int size = P; size >= SIZE / 2; size -= SIZE / 2) {
            for (int i = 0; i < P; i++) {
                label[i] = i / size;
            }
            assert_int_equal(prc_coupling_of(&dependence, label).bits > 1e-9, size % SIZE != 0);
        }
    }
}

RUN_TESTS(CASE(pairs_join_their_blocks_and_no_others),
          CASE(no_union_of_independent_blocks_is_coupled))
