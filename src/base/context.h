/* What every step of a run shares: its error, its notes, its clock and the way to cancel it. */
#ifndef PRC_CONTEXT_H
#define PRC_CONTEXT_H

#include "base/memory.h"
#include "base/platform.h"
#include "precisio.h"

/* Every field may be zero. Within prc_call_begin, `error` is there to be read back. */
typedef struct prc_context {
    precisio_error *error;
    const precisio_host *host;
    int threads;
    precisio_value *notes, *findings, *claims; /* vectors of texts */
    double sampling_seconds, solving_seconds;
    const char *stage;
    double fraction, last_report;
    double first_share, first_time; /* of the stage's first progress */
    int turn, later_turns;
    /* Inside prc_parallel, what hears of progress. It returns false when the task should stop. */
    struct prc_worker *worker;
    bool (*heed)(struct prc_worker *worker, double fraction);
} prc_context;

/* Leaves a function that keeps `status` and ends in the label `done`, unless the call succeeds. */
#define PRC_TRY(call)                                                                              \
    do {                                                                                           \
        status = (call);                                                                           \
        if (status != PRECISIO_OK) {                                                               \
            goto done;                                                                             \
        }                                                                                          \
    } while (0)

void prc_explain(prc_context *context, const char *format, ...) PRC_PRINTF(2, 3);
void prc_explain_no_memory(prc_context *context);

/* These set the message and give the status. A message names the value and the remedy. */
#define PRC_REFUSE(context, ...) (prc_explain(context, __VA_ARGS__), PRECISIO_BAD_INPUT)
#define PRC_FAIL(context, ...) (prc_explain(context, __VA_ARGS__), PRECISIO_FAILED)
#define PRC_NO_MEMORY(context) (prc_explain_no_memory(context), PRECISIO_NO_MEMORY)
#define PRC_CHECK(context, pool) ((pool)->failed ? PRC_NO_MEMORY(context) : PRECISIO_OK)

/* Refuses a job that would take more bytes than the machine, a container or `ulimit` allows. */
precisio_status prc_check_memory(prc_context *context, double bytes, const char *remedy);
/* The same for a step that comes before the size of the whole job is known. */
precisio_status prc_check_first_memory(prc_context *context, double bytes, const char *remedy);

/* A whole sentence for the user: a note on what was left out or changed, or a finding. */
void prc_note(prc_context *context, const char *format, ...) PRC_PRINTF(2, 3);
void prc_finding(prc_context *context, const char *format, ...) PRC_PRINTF(2, 3);
/* A finding that a paper could quote, with no word of flags or files. `methods` repeats it. */
void prc_claim(prc_context *context, const char *format, ...) PRC_PRINTF(2, 3);

/* Moves the findings from number `first` on to the front, since the headline is often known last.
 */
void prc_findings_lead_with(prc_context *context, size_t first);

/* Names the work that prc_progress reports on. The text must outlive the run. */
void prc_stage(prc_context *context, const char *stage);
/* Makes the stage that follows one of several equal turns at the same work, from 0, which are
 * reported as one. Turn 0 of 1 ends that. */
void prc_turn(prc_context *context, int turn, int turns);
/* Reports the share of the stage that is done (in a parallel task, of that task). A share of 0
 * leaves the last one standing. Returns PRECISIO_CANCELLED when the run should stop. It costs one
 * reading of the clock. */
precisio_status prc_progress(prc_context *context, double fraction);

/* Whether the host runs the jobs, in place of the library's threads. */
static inline bool prc_sends_jobs(const prc_context *context)
{
    return context->host && context->host->execute;
}

#endif
