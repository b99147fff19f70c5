#include "partition/trees.h"

#include <math.h>

#include "base/blas.h"
#include "base/vector.h"

/* Nodes that are eliminated before the rest are brought up to date, by one matrix product. */
enum { PANEL = 24 };

double prc_log_tree_count(int count)
{
    return (count - 2) * log(count);
}

/* Weights span hundreds of orders of magnitude, so nodes are eliminated without subtraction, as by
 * Grassmann, Taksar and Heyman (1985): each pair of a node's neighbours gains the product of their
 * weights over its degree. */
double prc_log_tree_mean(int count, double *weights)
{
    const prc_vector_kernels *vector = prc_vector();
    double total = 0;
    for (int end = count; end > 0; end -= PANEL) {
        const int rest = end > PANEL ? end - PANEL : 0;
        for (int last = end - 1; last >= rest && last > 0; last--) {
            double *row = weights + last * count, degree = 0;
            for (int a = 0; a < last; a++) {
                degree += row[a];
            }
            total += log(degree);
            for (int a = rest; a < last; a++) {
                vector->axpy((size_t)a, row[a] / degree, row, weights + a * count);
            }
            const double scale = 1 / sqrt(degree);
            for (int a = 0; a < rest; a++) {
                row[a] *= scale;
            }
        }
        if (rest > 1) {
            dsyrk_("U", "N", &rest, &(int){PANEL}, &(double){1}, weights + rest * count, &count,
                   &(double){1}, weights, &count, 1, 1);
        }
    }
    return total - prc_log_tree_count(count);
}
