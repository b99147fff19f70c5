/* Products of vectors of bytes, which some processors take four times as fast as those of floats.
 */
#ifndef PRC_BYTES_H
#define PRC_BYTES_H

#include <stddef.h>
#include <stdint.h>

/* A panel holds so many vectors, interleaved by runs of so many entries. A vector's depth is a
 * multiple of the run. */
enum { PRC_PANEL = 64, PRC_RUN = 4 };

/* Rounds a vector to bytes, and returns what one of them counts for in a vector of length 1. */
float prc_bytes_round(int length, const double *x, int8_t *bytes);

/* The same, into a place of a panel. */
float prc_bytes_round_into(int length, const double *x, int place, int8_t *panel);

/* Vectors that are multiplied with many panels: a multiple of PRC_RUN of them, one after another.
 */
typedef struct prc_byte_vectors {
    int count, depth;
    const int8_t *bytes;
    float *work; /* (count + PRC_PANEL) depth */
} prc_byte_vectors;

void prc_bytes_prepare(const prc_byte_vectors *vectors);

/* Writes PRC_PANEL products for each vector. */
void prc_bytes_multiply(const prc_byte_vectors *vectors, const int8_t *panel, float *products);

#endif
