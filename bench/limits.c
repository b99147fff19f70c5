/* How close the column kernel is to this core's arithmetic and cache limits.
 * cmake --build build --target limits && build/limits */
#include <stdio.h>

#include "base/context.h"
#include "base/matrix.h"
#include "sampler/column.h"

#define PRC_SIMD_SOURCE "bench/limits.inc"
#include "base/simd_each.h"

enum { REPEATS = 5 };

typedef enum task { MULTIPLY_ADDS, READ_AND_WRITE, DENSE_SCAN, DELAYED_UPDATE } task;

/* Every task stands for one column of a sweep. */
static void run(task which, prc_column *column, double *zeros)
{
    const size_t half = prc_square(column->p) / 2;
    switch (which) {
    case MULTIPLY_ADDS:
        zeros[0] = PRC_SIMD_PICK(multiply_add)(4 * half, zeros[0]);
        break;
    case READ_AND_WRITE:
        PRC_SIMD_PICK(read_and_write)(half, zeros[0], column->tiles);
        break;
    case DENSE_SCAN:
        column->pending = 2;
        column->kernels->relax(column, zeros, zeros + column->stride);
        break;
    default:
        column->pending += 2;
        if (column->pending == prc_column_most_pending(column)) {
            column->kernels->flush(column);
        }
    }
}

static double milliseconds_a_sweep(task which, prc_column *column, double *zeros)
{
    const int columns = PRC_COLUMN_PENDING * (int)(2e7 / (double)prc_square(column->p));
    double least = INFINITY;
    for (int r = 0; r < REPEATS; r++) {
        const double start = prc_seconds();
        column->pending = 0;
        for (int j = 0; j < columns; j++) {
            run(which, column, zeros);
        }
        least = fmin(least, prc_seconds() - start);
    }
    return 1e3 * least * column->p / columns;
}

int main(void)
{
    const int sizes[] = {174, 400, 1000, 2000};
    printf("Milliseconds a sweep, with %s\n\n", prc_simd_name());
    puts("| p | 2p^3 multiply-adds | p passes over half of Sigma | dense scan | delayed updates |");
    puts("| --- | --- | --- | --- | --- |");
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        prc_pool pool = {0};
        prc_arena arena = {0};
        prc_column column;
        prc_column_bind(&column, sizes[s], &arena);
        double *zeros = PRC_NEW(&pool, double, 2 * column.stride);
        if (!zeros || !prc_arena_allocate(&arena, &pool)) {
            return 1;
        }
        prc_column_bind(&column, sizes[s], &arena);
        printf("| %d |", sizes[s]);
        for (task which = MULTIPLY_ADDS; which <= DELAYED_UPDATE; which++) {
            printf(" %.3g |", milliseconds_a_sweep(which, &column, zeros));
        }
        puts("");
        prc_pool_free(&pool);
    }
    return 0;
}
