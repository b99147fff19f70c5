/* Writes the partial correlations of variable i with those before it, adds them and their squares
 * to the sums, and returns the sum of their sizes. */
static double SIMD(add_pcors)(int i, const double *precision, const double *roots, double *pcor,
                              double *sums, double *squares)
{
    const double factor = -roots[i];
    vec sizes = {0};
    int j = 0;
    for (; j + WIDTH <= i; j += WIDTH) {
        const vec x = factor * vload(roots + j) * vload(precision + j);
        vstore(pcor + j, x);
        vstore(sums + j, vload(sums + j) + x);
        vstore(squares + j, vload(squares + j) + x * x);
        sizes += vabs(x);
    }
    double size = vsum(sizes);
    for (; j < i; j++) {
        pcor[j] = factor * roots[j] * precision[j];
        sums[j] += pcor[j];
        squares[j] += pcor[j] * pcor[j];
        size += fabs(pcor[j]);
    }
    return size;
}
