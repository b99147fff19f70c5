#include "solver/kernels.h"

#define PRC_SIMD_SOURCE "solver/kernels.inc"
#include "base/simd_each.h"

enum { STRIP_ROWS = 8, AHEAD = 24 };

const prc_solver_kernels *prc_solver_kernels_pick(void)
{
    return PRC_SIMD_PICK(kernels);
}

void prc_strip_push(prc_strip *strip, int rows, int last)
{
    double *matrix = strip->matrix;
    const int row = strip->end++, first = strip->first, stride = strip->stride;
    for (int k = first; k < row; k++) {
        matrix[k * stride + row] = matrix[row * stride + k];
    }
    if (strip->end - first == STRIP_ROWS) {
        for (int i = 0; i < rows; i++) {
            __builtin_prefetch(matrix + (i + AHEAD < rows ? i + AHEAD : i) * stride + first, 1);
            UNROLL
            for (int k = 0; k < STRIP_ROWS; k++) {
                matrix[i * stride + first + k] = matrix[(first + k) * stride + i];
            }
        }
        strip->first = strip->end;
    } else if (last) {
        for (int i = 0; i < rows; i++) {
            prc_strip_refresh(strip, i);
        }
        strip->first = strip->end;
    }
}
