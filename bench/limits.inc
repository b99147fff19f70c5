/* Independent chains in registers, enough to keep every unit busy. */
static double SIMD(multiply_add)(size_t count, double zero)
{
    enum { CHAINS = 12 };
    vec sums[CHAINS], total = {0};
    UNROLL
    for (int c = 0; c < CHAINS; c++) {
        sums[c] = vindex() + c;
    }
    for (size_t k = 0; k < count; k += CHAINS * WIDTH) {
        UNROLL
        for (int c = 0; c < CHAINS; c++) {
            sums[c] = sums[c] * zero + zero;
        }
    }
    UNROLL
    for (int c = 0; c < CHAINS; c++) {
        total += sums[c];
    }
    return vsum(total);
}

static void SIMD(read_and_write)(size_t count, double zero, double *x)
{
    UNROLL
    for (size_t k = 0; k < count; k += WIDTH) {
        vstore(x + k, vload(x + k) + zero);
    }
}
