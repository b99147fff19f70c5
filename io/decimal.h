/* Doubles as decimal text, many times faster than printf. */
#ifndef PRC_DECIMAL_H
#define PRC_DECIMAL_H

enum { PRC_DECIMAL_SIZE = 48 };

/* Spells a finite number with 15, 16 or 17 digits, the fewest that read back exactly, less any
 * trailing zeros. Needs the C locale and PRC_DECIMAL_SIZE bytes. Returns the end, and puts no
 * terminator there. */
char *prc_decimal(char *text, double number);

#endif
