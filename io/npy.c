/* NumPy's array format, version 1.0. */
#include <stdint.h>
#include <string.h>

#include "io/formats.h"

enum { HEADER_SIZE = 192, PREAMBLE_SIZE = 10, CHUNK = 1 << 20 };

precisio_status prc_write_npy(prc_context *context, FILE *file, const precisio_value *array)
{
    const uint16_t one = 1;
    char text[HEADER_SIZE];
    int length = snprintf(text, sizeof text, "{'descr': '%cf8', 'fortran_order': False, 'shape': (",
                          *(const char *)&one ? '<' : '>');
    for (int d = 0; d < array->rank; d++) {
        length += snprintf(text + length, sizeof text - (size_t)length, "%zu, ", array->shape[d]);
    }
    snprintf(text + length, sizeof text - (size_t)length, ")}");
    fprintf(file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER_SIZE - PREAMBLE_SIZE, 0,
            HEADER_SIZE - PREAMBLE_SIZE - 1, text);

    precisio_status status = PRECISIO_OK;
    for (size_t i = 0; i < array->count && status == PRECISIO_OK && !ferror(file); i += CHUNK) {
        const size_t left = array->count - i;
        fwrite(array->numbers + i, sizeof(double), left < CHUNK ? left : CHUNK, file);
        status = prc_progress(context, (double)i / (double)array->count);
    }
    return status;
}
