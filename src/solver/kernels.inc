/* The sums stay in registers, so each row costs one load for each vector. */
SIMD_INLINE void SIMD(combine_span)(const prc_terms *terms, const double *matrix, int stride,
                                    int vectors, double *out)
{
    vec sums[8] = {{0}};
    for (int t = 0; t < terms->count; t++) {
        const double *row = matrix + terms->index[t] * stride;
        UNROLL
        for (int k = 0; k < vectors; k++) {
            sums[k] += terms->value[t] * vload(row + k * WIDTH);
        }
    }
    UNROLL
    for (int k = 0; k < vectors; k++) {
        vstore(out + k * WIDTH, sums[k]);
    }
}

static void SIMD(combine)(const prc_terms *terms, const double *matrix, int stride, int length,
                          double *out)
{
    int i = 0;
    for (; i + 8 * WIDTH <= length; i += 8 * WIDTH) {
        SIMD(combine_span)(terms, matrix + i, stride, 8, out + i);
    }
    UNROLL
    for (int vectors = 7; vectors > 0; vectors--) {
        if (i + vectors * WIDTH <= length) {
            SIMD(combine_span)(terms, matrix + i, stride, vectors, out + i);
            i += vectors * WIDTH;
        }
    }
    if (i < length && length >= WIDTH) { /* the last vector overlaps the one before */
        SIMD(combine_span)(terms, matrix + length - WIDTH, stride, 1, out + length - WIDTH);
        return;
    }
    for (; i < length; i++) {
        double sum = 0;
        for (int t = 0; t < terms->count; t++) {
            sum += terms->value[t] * matrix[terms->index[t] * stride + i];
        }
        out[i] = sum;
    }
}

static void SIMD(compress)(int length, const double *row, prc_terms *terms)
{
    int count = 0, i = 0;
    for (; i + WIDTH <= length; i += WIDTH) {
        for (unsigned set = vlanes(vload(row + i) != 0); set; set &= set - 1) {
            terms->index[count++] = i + __builtin_ctz(set);
        }
    }
    for (; i < length; i++) {
        if (row[i] != 0) {
            terms->index[count++] = i;
        }
    }
    for (int t = 0; t < count; t++) {
        terms->value[t] = row[terms->index[t]];
    }
    terms->count = count;
}

static int SIMD(exceeding)(int length, const double *x, const double *y, double factor,
                           const double *limit, int *index)
{
    int count = 0, i = 0;
    for (; i + WIDTH <= length; i += WIDTH) {
        const mask beyond = vabs(vload(x + i) - vload(y + i)) > factor * vload(limit + i);
        for (unsigned set = vlanes(beyond); set; set &= set - 1) {
            index[count++] = i + __builtin_ctz(set);
        }
    }
    for (; i < length; i++) {
        if (fabs(x[i] - y[i]) > factor * limit[i]) {
            index[count++] = i;
        }
    }
    return count;
}

static double SIMD(relax)(int length, const double *target, double factor, const double *weight,
                          double *row)
{
    vec sums = {0};
    int i = 0;
    for (; i + WIDTH <= length; i += WIDTH) {
        const vec step = vload(target + i) - vload(row + i);
        sums += step * vload(weight + i) * step;
        vstore(row + i, vload(row + i) + factor * step);
    }
    double sum = vsum(sums);
    for (; i < length; i++) {
        const double step = target[i] - row[i];
        sum += step * weight[i] * step;
        row[i] += factor * step;
    }
    return sum;
}

/* Subtracts the rows above from a span of row k, each times its factor. */
SIMD_INLINE void SIMD(eliminate_span)(double *span, int stride, int k, const double *factors,
                                      int vectors)
{
    vec sums[4];
    UNROLL
    for (int v = 0; v < vectors; v++) {
        sums[v] = vload(span + k * stride + v * WIDTH);
    }
    for (int l = 0; l < k; l++) {
        UNROLL
        for (int v = 0; v < vectors; v++) {
            sums[v] -= factors[l] * vload(span + l * stride + v * WIDTH);
        }
    }
    UNROLL
    for (int v = 0; v < vectors; v++) {
        vstore(span + k * stride + v * WIDTH, sums[v]);
    }
}

/* Gaussian elimination on the upper triangle, with b as one more column. LAPACK is slower at
 * these sizes. */
static int SIMD(solve)(const double *matrix, int stride, prc_terms *x, double *work)
{
    const int count = x->count, width = prc_padded(count + 1), *index = x->index;
    double *factors = work + count * width, *reciprocal = x->value;
    for (int k = 0; k < count; k++) {
        const double *from = matrix + index[k] * stride;
        double *row = work + k * width;
        vstore(row + k / WIDTH * WIDTH, vsplat(0));
        for (int l = count / WIDTH * WIDTH; l < width; l += WIDTH) {
            vstore(row + l, vsplat(0));
        }
        for (int l = k; l < count; l++) {
            row[l] = from[index[l]];
        }
        row[count] = x->value[k];
    }
    for (int k = 0; k < count; k++) {
        const double before = work[k * width + k];
        for (int l = 0; l < k; l++) {
            factors[l] = work[l * width + k] * reciprocal[l];
        }
        int at = k / WIDTH * WIDTH;
        for (; at + 3 * WIDTH <= count; at += 4 * WIDTH) {
            SIMD(eliminate_span)(work + at, width, k, factors, 4);
        }
        if (at + 2 * WIDTH <= count) {
            SIMD(eliminate_span)(work + at, width, k, factors, 3);
        } else if (at + WIDTH <= count) {
            SIMD(eliminate_span)(work + at, width, k, factors, 2);
        } else if (at <= count) {
            SIMD(eliminate_span)(work + at, width, k, factors, 1);
        }
        if (!(work[k * width + k] > 1e-13 * before)) {
            return 0;
        }
        reciprocal[k] = 1 / work[k * width + k];
    }
    for (int k = 0; k < count; k++) {
        factors[k] = work[k * width + count];
    }
    for (int k = count - 1; k >= 0; k--) {
        const double value = x->value[k] = factors[k] * reciprocal[k];
        for (int l = 0; l < k; l++) {
            factors[l] -= work[l * width + k] * value;
        }
    }
    return 1;
}

static const prc_solver_kernels SIMD(kernels) = {SIMD(combine), SIMD(compress), SIMD(exceeding),
                                                 SIMD(relax), SIMD(solve)};
