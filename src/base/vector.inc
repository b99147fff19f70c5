static double SIMD(dot)(size_t count, const double *x, const double *y)
{
    vec sums[4] = {{0}};
    size_t i = 0;
    for (; i + 4 * WIDTH <= count; i += 4 * WIDTH) {
        UNROLL
        for (int k = 0; k < 4; k++) {
            sums[k] += vload(x + i + k * WIDTH) * vload(y + i + k * WIDTH);
        }
    }
    for (; i + WIDTH <= count; i += WIDTH) {
        sums[0] += vload(x + i) * vload(y + i);
    }
    double sum = vsum((sums[0] + sums[1]) + (sums[2] + sums[3]));
    for (; i < count; i++) {
        sum += x[i] * y[i];
    }
    return sum;
}

static void SIMD(axpy)(size_t count, double a, const double *x, double *y)
{
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH) {
        vstore(y + i, vload(y + i) + a * vload(x + i));
    }
    for (; i < count; i++) {
        y[i] += a * x[i];
    }
}

static const prc_vector_kernels SIMD(kernels) = {SIMD(dot), SIMD(axpy)};
