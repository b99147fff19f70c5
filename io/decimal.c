/* A double is m 2^e, so m 5^k 2^(e + k) is the number times 10^k. From 1e-11 to 1e15, where almost
 * all of our numbers lie, that product is exact in 128 bits. The rest is left to the C library. */
#include "io/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fives.h"

enum { DIGITS = 17 };

static char *spell_with_printf(char *text, double number)
{
    int length = 0;
    for (int digits = DIGITS - 2; digits <= DIGITS; digits++) {
        length = snprintf(text, PRC_DECIMAL_SIZE, "%.*g", digits, number);
        if (strtod(text, NULL) == number) {
            break;
        }
    }
    return text + length;
}

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 wide;

static const uint64_t TEN_TO_17 = 100000000000000000;

/* The 17 digits of a positive number, with zeros in the last two places where that is exact enough,
 * and the power of ten of the first. */
static uint64_t find_digits(double number, int *exponent)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    const uint64_t leading = (uint64_t)1 << 52, m = leading | (bits & (leading - 1));
    const int e = (int)(bits >> 52) - 1075;
    int k = DIGITS - 1 - (((e + 52) * 78913) >> 18); /* 78913 / 2^18 is log10(2) */
    k -= (m * (wide)prc_power_of_five(k)) >> -(e + k) >= TEN_TO_17;

    const int shift = -(e + k);
    const uint64_t gap = prc_power_of_five(k); /* to the next double, in the units of `exact` */
    const wide exact = m * (wide)gap;
    const uint64_t whole = (uint64_t)(exact >> shift);
    uint64_t digits = (uint64_t)((exact + ((wide)1 << shift >> 1)) >> shift);
    const uint64_t shorter[] = {(whole + 5) / 10 * 10, (whole + 50) / 100 * 100};
    /* What reads back as this number. Below a power of two the gap is half as wide. */
    const uint64_t above = gap / 2, below = above >> (m == leading);
    for (int i = 0; i < 2; i++) {
        const wide scaled = (wide)shorter[i] << shift;
        const bool near = scaled - (exact - below) <= below + above;
        digits ^= (digits ^ shorter[i]) & -(uint64_t)near;
    }
    const bool carried = digits == TEN_TO_17;
    *exponent = DIGITS - 1 - k + carried;
    return carried ? digits / 10 : digits;
}

/* Halves the digits three times, each time in all parts of one word at once. The multiplications
 * divide by 100 and by 10. Returns the number of zeros at the end. */
static int spell_eight(char *text, uint32_t digits)
{
    const uint64_t fours = digits / 10000 | (uint64_t)(digits % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    const uint64_t ones = tens | (twos - 10 * tens) << 8;
    uint64_t letters = ones + 0x3030303030303030;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    letters = __builtin_bswap64(letters);
#endif
    memcpy(text, &letters, sizeof letters);
    return __builtin_clzll(ones | 1) / 8 + (ones == 0);
}

/* Lays the digits out as %g does, without a branch on what differs from one number to the next. */
static char *spell_with_integers(char *text, double number)
{
    enum { MOST_ZEROS = 4, COPIED = DIGITS + MOST_ZEROS }; /* copies of one length are quicker */
    int exponent;
    char padded[2 * COPIED] = "0000", *digits = padded + MOST_ZEROS;
    const uint64_t all = find_digits(fabs(number), &exponent), high = all / 100000000;
    digits[0] = (char)('0' + high / 100000000);
    const int inner = spell_eight(digits + 1, (uint32_t)(high % 100000000));
    const int outer = spell_eight(digits + 9, (uint32_t)(all % 100000000));
    const int zeros = -exponent * ((exponent < 0) & (exponent >= -MOST_ZEROS));
    const int count = zeros + DIGITS - outer - inner * (outer == 8);
    const int before = 1 + exponent * (exponent > 0);
    *text = '-';
    text += number < 0;
    memcpy(text, digits - zeros, DIGITS);
    text[before] = '.';
    memcpy(text + before + 1, digits - zeros + before, COPIED);
    text += count > before ? count + 1 : before;
    if (exponent < -MOST_ZEROS) {
        const char tail[] = {'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)};
        memcpy(text, tail, sizeof tail);
        text += sizeof tail;
    }
    return text;
}
#endif

char *prc_decimal(char *text, double number)
{
    if (number == 0) {
        *text = '0';
        return text + 1;
    }
#ifdef __SIZEOF_INT128__
    if (fabs(number) >= 0x1p-36 && fabs(number) < 1e15) {
        return spell_with_integers(text, number);
    }
#endif
    return spell_with_printf(text, number);
}
