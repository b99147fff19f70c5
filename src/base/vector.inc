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

/* WIDTH columns at a time, which share the loads of x and the summing of lanes. */
static void SIMD(dots)(size_t length, const double *x, const double *table, int count,
                       const int *columns, double *out)
{
    if (length < WIDTH) {
        for (int k = 0; k < count; k++) {
            out[k] = SIMD(dot)(length, x, table + columns[k] * length);
        }
        return;
    }
    const size_t last =
        length - WIDTH; /* this vector overlaps the one before it, where x is masked */
    const vec end = vselect(vindex() + (double)last >= (double)(length - 1 - (length - 1) % WIDTH),
                            vload(x + last), vsplat(0));
    for (int first = 0; first < count; first += WIDTH) {
        const double *y[WIDTH];
        vec sums[WIDTH];
        UNROLL
        for (int k = 0; k < WIDTH; k++) {
            y[k] = table + columns[first + k < count ? first + k : first] * length;
            sums[k] = end * vload(y[k] + last);
        }
        for (size_t i = 0; i < last; i += WIDTH) {
            const vec part = vload(x + i);
            UNROLL
            for (int k = 0; k < WIDTH; k++) {
                sums[k] += part * vload(y[k] + i);
            }
        }
        const vec products = vsums(sums);
        for (int k = 0; k < WIDTH && first + k < count; k++) {
            out[first + k] = products[k];
        }
    }
}

SIMD_INLINE void SIMD(combine_span)(int span, const prc_weighted *x, size_t first, double factor,
                                    double *y)
{
    vec sums[4];
    UNROLL
    for (int v = 0; v < span; v++) {
        sums[v] = vload(y + first + v * WIDTH);
    }
    for (int k = 0; k < x->count; k++) {
        const double *own = x->vectors + (x->chosen ? x->chosen[k] : k) * x->stride + first;
        UNROLL
        for (int v = 0; v < span; v++) {
            sums[v] += x->weights[k] * vload(own + v * WIDTH);
        }
    }
    UNROLL
    for (int v = 0; v < span; v++) {
        vstore(y + first + v * WIDTH, factor * sums[v]);
    }
}

static void SIMD(combine)(size_t length, prc_weighted x, double factor, double *y)
{
    size_t i = 0;
    for (; i + 4 * WIDTH <= length; i += 4 * WIDTH) {
        SIMD(combine_span)(4, &x, i, factor, y);
    }
    for (; i + WIDTH <= length; i += WIDTH) {
        SIMD(combine_span)(1, &x, i, factor, y);
    }
    for (; i < length; i++) {
        double sum = y[i];
        for (int k = 0; k < x.count; k++) {
            sum += x.weights[k] * x.vectors[(x.chosen ? x.chosen[k] : k) * x.stride + i];
        }
        y[i] = factor * sum;
    }
}

static void SIMD(spread)(size_t length, const double *x, int count, const double *weights,
                         double *table)
{
    for (int k = 0; k < count; k++) {
        SIMD(axpy)(length, weights[k], x, table + k * length);
    }
}

static void SIMD(lessen)(size_t count, const double *x, double *y)
{
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH) {
        vstore(y + i, vload(y + i) - vload(x + i) * vload(x + i));
    }
    for (; i < count; i++) {
        y[i] -= x[i] * x[i];
    }
}

static const prc_vector_kernels SIMD(kernels) = {SIMD(dot),     SIMD(axpy),   SIMD(dots),
                                                 SIMD(combine), SIMD(spread), SIMD(lessen)};
