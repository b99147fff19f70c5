/* Plain loops over a panel, which the compiler puts on vectors. */

/* Adds a part's z-scores to their squares and their weighted sums. */
static void SIMD(add_part)(tile *restrict t, const float *restrict sources,
                           const float *restrict targets, float weight)
{
    for (int j = 0; j < BLOCK; j++) {
        for (int k = 0; k < PRC_PANEL; k++) {
            const float z = t->products[j][k] * sources[j] * targets[k];
            t->squares[j][k] += z * z;
            t->sums[j][k] += weight * z;
        }
    }
}

/* The scores of several parts take the place of the products, and the sums are cleared. */
static void SIMD(join_parts)(tile *t, float freedom, float spare, bool uneven)
{
    for (int j = 0; j < BLOCK; j++) {
        for (int k = 0; k < PRC_PANEL; k++) {
            const float together = t->sums[j][k] * t->sums[j][k] / freedom;
            const float squares = t->squares[j][k], apart = squares - spare;
            t->products[j][k] = uneven ? squares - together : together > apart ? together : apart;
            t->sums[j][k] = t->squares[j][k] = 0;
        }
    }
}

/* Offers each source the targets whose scores, times `factors`, pass its last partner's. */
static void SIMD(offer)(tile *restrict t, const float *restrict factors, int first)
{
    for (int j = 0; j < BLOCK; j++) {
        const float least = t->best[j].scores[PRC_MOST_PARTNERS - 1];
        int passing = 0;
        for (int k = 0; k < PRC_PANEL; k++) {
            passing += fabsf(t->products[j][k] * factors[k]) > least;
        }
        for (int k = 0; passing && k < PRC_PANEL; k++) {
            keep(t, j, first + k, fabsf(t->products[j][k] * factors[k]));
        }
    }
}
