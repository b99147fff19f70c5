/* The lower triangle is held in tiles of WIDTH by WIDTH, one row of tiles after another, so that
 * every pass reads memory in order. The tiles on the diagonal are whole. */

SIMD_INLINE double *SIMD(tile)(const prc_column *column, int first_row, int first_column)
{
    return column->tiles + (size_t)first_row * (first_row + WIDTH) / 2 + first_column * WIDTH;
}

static void SIMD(pack)(prc_column *column, const double *covariance)
{
    const int p = column->p;
    for (int i = 0; i < p; i++) {
        const int top = i - i % WIDTH;
        double *row = SIMD(tile)(column, top, 0) + (i - top) * WIDTH;
        for (int l = 0; l < top + WIDTH && l < p; l++) {
            row[(l - l % WIDTH) * WIDTH + l % WIDTH] = covariance[i * p + l];
        }
    }
}

static void SIMD(unpack)(const prc_column *column, double *covariance)
{
    const int p = column->p;
    for (int i = 0; i < p; i++) {
        const int top = i - i % WIDTH;
        const double *row = SIMD(tile)(column, top, 0) + (i - top) * WIDTH;
        for (int l = 0; l < top; l += WIDTH) {
            vstore(covariance + i * p + l, vload(row + l * WIDTH));
        }
        for (int l = top; l <= i; l++) {
            covariance[i * p + l] = row[top * WIDTH + l - top];
        }
    }
}

static double SIMD(entry)(const prc_column *column, int i, int j)
{
    double sum = SIMD(tile)(column, i - i % WIDTH, j - j % WIDTH)[i % WIDTH * WIDTH + j % WIDTH];
    for (int k = 0; k < column->pending; k++) {
        const double *vector = column->vectors + k * column->stride;
        sum += column->weights[k] * vector[i] * vector[j];
    }
    return sum;
}

/* One column of a tile. */
SIMD_INLINE vec SIMD(down)(const double *x)
{
#if WIDTH == 8
    return (vec){x[0], x[8], x[16], x[24], x[32], x[40], x[48], x[56]};
#elif WIDTH == 4
    return (vec){x[0], x[4], x[8], x[12]};
#else
    return (vec){x[0], x[2]};
#endif
}

static void SIMD(row)(const prc_column *column, int i, double *restrict row)
{
    const int stride = column->stride, top = i - i % WIDTH, pending = column->pending;
    const double *across = SIMD(tile)(column, top, 0) + (i - top) * WIDTH;
    double factors[PRC_COLUMN_PENDING];
    for (int k = 0; k < pending; k++) {
        factors[k] = column->weights[k] * column->vectors[k * stride + i];
    }
    for (int l = 0; l < stride; l += WIDTH) {
        vec sum = {0};
        if (l <= top) {
            sum = vload(across + l * WIDTH);
        } else {
            sum = SIMD(down)(SIMD(tile)(column, l, top) + (i - top));
        }
        for (int k = 0; k < pending; k++) {
            sum += factors[k] * vload(column->vectors + k * stride + l);
        }
        vstore(row + l, sum);
    }
}

static void SIMD(push)(prc_column *column, double weight)
{
    const double *vector = column->vectors + column->pending * column->stride;
    for (int l = 0; l < column->stride; l += WIDTH) {
        const vec x = vload(vector + l);
        vstore(column->diagonal + l, vload(column->diagonal + l) + weight * x * x);
    }
    column->weights[column->pending++] = weight;
}

static void SIMD(flush)(prc_column *column)
{
    const int stride = column->stride, pending = column->pending;
    const double *vectors = column->vectors;
    double *tile = column->tiles;
    for (int top = 0; pending > 0 && top < column->p; top += WIDTH) {
        double factors[PRC_COLUMN_PENDING][WIDTH];
        for (int k = 0; k < pending; k++) {
            vstore(factors[k], column->weights[k] * vload(vectors + k * stride + top));
        }
        for (int l = 0; l <= top; l += WIDTH, tile += WIDTH * WIDTH) {
            vec rows[WIDTH];
            UNROLL
            for (int r = 0; r < WIDTH; r++) {
                rows[r] = vload(tile + r * WIDTH);
            }
            for (int k = 0; k < pending; k++) {
                const vec x = vload(vectors + k * stride + l);
                UNROLL
                for (int r = 0; r < WIDTH; r++) {
                    rows[r] += factors[k][r] * x;
                }
            }
            UNROLL
            for (int r = 0; r < WIDTH; r++) {
                vstore(tile + r * WIDTH, rows[r]);
            }
        }
    }
    column->pending = 0;
}

/* The transpose of a tile times `x`, added to `sum`. */
SIMD_INLINE vec SIMD(add_rows)(vec sum, const double *tile, const vec *x)
{
    vec other = x[1] * vload(tile + WIDTH);
    UNROLL
    for (int r = 0; r < WIDTH; r += 2) {
        sum += x[r] * vload(tile + r * WIDTH);
        if (r > 0) {
            other += x[r + 1] * vload(tile + (r + 1) * WIDTH);
        }
    }
    return sum + other;
}

/* One pass applies the two changes that wait (the last column closed and this one opened) and runs
 * the scan: four multiply-adds for each element of half the matrix. */
static void SIMD(relax)(prc_column *column, const double *restrict gain, double *restrict step)
{
    if (column->pending != 2) {
        SIMD(flush)(column);
        column->weights[0] = column->weights[1] = 0;
    }
    column->pending = 0;
    const double *first = column->vectors, *second = first + column->stride;
    double *restrict z = column->z;
    for (int top = 0; top < column->p; top += WIDTH) {
        double *restrict tiles = SIMD(tile)(column, top, 0);
        vec a[WIDTH], b[WIDTH], dots[WIDTH], steps[WIDTH];
        UNROLL
        for (int r = 0; r < WIDTH; r++) {
            a[r] = vsplat(column->weights[0] * first[top + r]);
            b[r] = vsplat(column->weights[1] * second[top + r]);
            dots[r] = vsplat(0);
        }
        vec mine = vload(step + top);
        vstore(step + top, vsplat(0));
        for (int l = 0; l <= top; l += WIDTH) {
            const vec x = vload(first + l), y = vload(second + l), taken = vload(step + l);
            UNROLL
            for (int r = 0; r < WIDTH; r++) {
                double *row = tiles + (l + r) * WIDTH;
                const vec updated = (vload(row) + a[r] * x) + b[r] * y;
                vstore(row, updated);
                dots[r] += updated * taken;
            }
        }
        const vec own_gain = vload(gain + top), own_z = vload(z + top) + vsums(dots);
        mine -= own_gain * own_z;
        UNROLL
        for (int r = 0; r < WIDTH; r++) {
            const vec later = vselect(vindex() > r, own_gain, vsplat(0));
            steps[r] = vsplat(mine[r]);
            mine -= later * vload(tiles + (top + r) * WIDTH) * steps[r];
        }
        vstore(step + top, mine);
        vstore(z + top, own_z);
        for (int l = 0; l <= top; l += WIDTH) {
            vstore(z + l, SIMD(add_rows)(vload(z + l), tiles + l * WIDTH, steps));
        }
    }
}

static const prc_column_kernels SIMD(kernels) = {SIMD(pack), SIMD(unpack), SIMD(entry), SIMD(row),
                                                 SIMD(push), SIMD(flush),  SIMD(relax)};
