/* Any bytes give a message, or an array of square matrices that the bytes could have held. */
#include "input.h"
#include "precisio.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    precisio_error error;
    precisio_value *draws;
    const precisio_status status = precisio_read_draws(input_path(bytes, size), &draws, &error);
    REQUIRE(status == (draws ? PRECISIO_OK : PRECISIO_BAD_INPUT));
    if (draws) {
        REQUIRE(draws->rank >= 3 && draws->count > 0 && draws->count * sizeof(float) < size);
        REQUIRE(draws->shape[draws->rank - 1] == draws->shape[draws->rank - 2]);
    }
    precisio_value_free(draws);
    return 0;
}
