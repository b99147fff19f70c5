/* For exact conversions between decimal and binary numbers. */
#ifndef PRC_FIVES_H
#define PRC_FIVES_H

#include <stdint.h>

/* The highest power of five that 64 bits hold. */
enum { PRC_MOST_FIVES = 27 };

static inline uint64_t prc_power_of_five(unsigned k)
{
    static const uint64_t LOW[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
    static const uint64_t HIGH[] = {1, 390625, 152587890625, 59604644775390625};
    return LOW[k % 8] * HIGH[k / 8];
}

#endif
