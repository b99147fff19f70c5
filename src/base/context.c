#include "base/context.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/blas.h"
#include "base/value.h"

static const double REPORT_INTERVAL = 0.1;
/* The bytes of what no estimate counts. */
static const double SMALL_ALLOCATIONS = 1e7;

void prc_explain(prc_context *context, const char *format, ...)
{
    if (!context->error) {
        return;
    }
    char *message = context->error->message;
    const size_t room = sizeof context->error->message;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(message, room, format, arguments);
    va_end(arguments);
    if (length >= (int)room) {
        size_t end = room - sizeof "...";
        while ((message[end] & 0xC0) == 0x80) { /* never cut inside a UTF-8 character */
            end--;
        }
        memcpy(message + end, "...", sizeof "...");
    }
}

/* The bound that leaves the least room. */
static prc_allowance tightest_allowance(void)
{
    const prc_allowance memory = prc_memory_allowance();
    const prc_allowance addresses = prc_addresses_beside_blas();
    return addresses.total - addresses.taken < memory.total - memory.taken ? addresses : memory;
}

void prc_explain_no_memory(prc_context *context)
{
    const prc_allowance allowance = tightest_allowance();
    prc_explain(context, "out of memory, of which %s allows %.2f GB: use fewer variables or rows",
                allowance.source, allowance.total / 1e9);
}

static precisio_status check_memory(prc_context *context, double bytes, const char *bound,
                                    const char *remedy)
{
    const prc_allowance allowance = tightest_allowance();
    const double needed = bytes + allowance.taken + SMALL_ALLOCATIONS;
    if (needed > allowance.total) {
        return PRC_REFUSE(context,
                          "this needs %s %.2f GB of memory and %s allows %.2f GB: run it with "
                          "more, or %s",
                          bound, ceil(needed / 1e7) / 100, allowance.source, allowance.total / 1e9,
                          remedy);
    }
    return PRECISIO_OK;
}

precisio_status prc_check_memory(prc_context *context, double bytes, const char *remedy)
{
    return check_memory(context, bytes, "about", remedy);
}

precisio_status prc_check_first_memory(prc_context *context, double bytes, const char *remedy)
{
    return check_memory(context, bytes, "at least", remedy);
}

void prc_note(prc_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    prc_value_append_format(context->notes, format, arguments);
    va_end(arguments);
}

void prc_finding(prc_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    prc_value_append_format(context->findings, format, arguments);
    va_end(arguments);
}

void prc_claim(prc_context *context, const char *format, ...)
{
    precisio_value *const lists[] = {context->findings, context->claims};
    for (size_t k = 0; k < sizeof lists / sizeof(precisio_value *); k++) {
        va_list arguments;
        va_start(arguments, format);
        prc_value_append_format(lists[k], format, arguments);
        va_end(arguments);
    }
}

void prc_findings_lead_with(prc_context *context, size_t first)
{
    char **texts = context->findings->texts;
    for (size_t next = first; next < context->findings->count; next++) {
        char *text = texts[next], **place = texts + (next - first);
        memmove(place + 1, place, first * sizeof *place);
        *place = text;
    }
}

void prc_stage(prc_context *context, const char *stage)
{
    context->stage = stage;
    context->fraction = 0;
    if (context->turn == 0) {
        context->first_share = 0;
    }
}

void prc_turn(prc_context *context, int turn, int turns)
{
    context->turn = turn;
    context->later_turns = turns - turn - 1;
}

/* The pace is taken from the first work done, since setting up says nothing of it. */
static bool report(prc_context *context, double now)
{
    const double share =
        (context->turn + context->fraction) / (context->turn + 1 + context->later_turns);
    if (context->first_share == 0) {
        context->first_share = share;
        context->first_time = now;
    }
    if (now - context->last_report < REPORT_INTERVAL) {
        return true;
    }
    const double gain = share - context->first_share;
    const double left = gain > 0 ? (now - context->first_time) * (1 - share) / gain : NAN;
    context->last_report = now;
    return context->host->progress(context->host->user, context->stage ? context->stage : "working",
                                   share, left);
}

precisio_status prc_progress(prc_context *context, double fraction)
{
    bool proceed = true;
    fraction = context->fraction = fraction > 0 ? fraction : context->fraction;
    if (context->worker) {
        proceed = context->heed(context->worker, fraction);
    } else if (context->host && context->host->progress) {
        proceed = report(context, prc_seconds());
    }
    if (!proceed) {
        prc_explain(context, "interrupted");
        return PRECISIO_CANCELLED;
    }
    return PRECISIO_OK;
}
