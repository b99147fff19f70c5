#include "base/sort.h"

#include <stdint.h>
#include <string.h>

enum { DIGITS = 8, RADIX = 256 };

/* An integer that sorts as the number does. */
static uint64_t ordinal(double key)
{
    uint64_t bits;
    key += 0.0; /* minus zero becomes zero */
    memcpy(&bits, &key, sizeof bits);
    return bits >> 63 ? 0 - (bits << 1 >> 1) + (UINT64_C(1) << 63) : bits | UINT64_C(1) << 63;
}

static unsigned digit(uint64_t bits, int place)
{
    return (bits >> (8 * place)) % RADIX;
}

void prc_sort_order(size_t count, const double *keys, int *order, int *spare)
{
    unsigned starts[DIGITS][RADIX] = {{0}};
    int *from = order, *to = spare;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = ordinal(keys[i]);
        order[i] = (int)i;
        for (int place = 0; place < DIGITS; place++) {
            starts[place][digit(bits, place)]++;
        }
    }
    for (int place = 0; place < DIGITS && count > 0; place++) {
        unsigned *start = starts[place];
        if (start[digit(ordinal(keys[0]), place)] == count) {
            continue;
        }
        for (unsigned d = 0, sum = 0; d < RADIX; d++) {
            const unsigned here = start[d];
            start[d] = sum;
            sum += here;
        }
        for (size_t i = 0; i < count; i++) {
            to[start[digit(ordinal(keys[from[i]]), place)]++] = from[i];
        }
        int *const emptied = from;
        from = to;
        to = emptied;
    }
    if (from != order) {
        memcpy(order, from, count * sizeof *order);
    }
}
