/* Linked into a copy of the command, this marks every run as one that reached its cap. No quick
 * input does that on every processor. */
#include "analysis/result.h"

typedef precisio_status runner(const char *verb, const precisio_value *input,
                               const precisio_value *options, const precisio_host *host,
                               precisio_value **result, precisio_error *error);

runner real_run __asm__("__real_precisio_run");
runner wrap_run __asm__("__wrap_precisio_run");

precisio_status wrap_run(const char *verb, const precisio_value *input,
                         const precisio_value *options, const precisio_host *host,
                         precisio_value **result, precisio_error *error)
{
    const precisio_status status = real_run(verb, input, options, host, result, error);
    if (status == PRECISIO_OK) {
        prc_result_mark_unconverged(*result);
    }
    return status;
}
