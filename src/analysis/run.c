/* precisio_run: what every verb does first and last. */
#include <string.h>

#include "analysis/effects.h"
#include "analysis/levels.h"
#include "analysis/methods.h"
#include "analysis/model.h"
#include "base/call.h"

/* The version of the files that a result is written to. */
enum { FORMAT = 1 };

static const struct verb {
    precisio_verb verb;
    prc_verb id;
    precisio_status (*run)(prc_analysis *analysis);
} VERBS[] = {
    {{"analyze", "Network, blocks and, with groups, differences"}, PRC_ANALYZE, prc_verb_analyze},
    {{"inspect", "How a table would be read, with no fit"}, PRC_INSPECT, prc_verb_inspect},
    {{"network", "Which variables depend on each other directly"}, PRC_NETWORK, prc_verb_network},
    {{"blocks", "Which variables fall into independent groups"}, PRC_BLOCKS, prc_verb_blocks},
    {{"compare", "What differs between conditions"}, PRC_COMPARE, prc_verb_compare},
    {{"stability", "How far the network holds when cases are dropped"},
     PRC_STABILITY,
     prc_verb_stability},
    {{"sample", "The posterior of the precision matrix"}, PRC_SAMPLE, prc_verb_sample},
    {{"solve", "The graphical lasso and its fused and constrained forms"},
     PRC_SOLVE,
     prc_verb_solve},
    {{"simulate", "A table with a known answer"}, PRC_SIMULATE, prc_verb_simulate},
    {{"predict", "Score, classify and fill in new rows"}, PRC_PREDICT, prc_verb_predict},
    {{"plan", "How many rows a study needs"}, PRC_PLAN, prc_verb_plan},
};

enum { VERB_COUNT = sizeof VERBS / sizeof *VERBS };

static const struct verb *find_verb(const char *name)
{
    for (size_t v = 0; name && v < VERB_COUNT; v++) {
        if (strcmp(VERBS[v].verb.name, name) == 0) {
            return &VERBS[v];
        }
    }
    return NULL;
}

const precisio_verb *precisio_verb_at(size_t index)
{
    return index < VERB_COUNT ? &VERBS[index].verb : NULL;
}

const precisio_option *precisio_option_at(const char *verb, size_t index)
{
    const struct verb *found = find_verb(verb);
    return found ? prc_option_at(found->id, index) : NULL;
}

static precisio_status run_verb(prc_context *context, const struct verb *verb,
                                const precisio_value *input, const precisio_value *options,
                                double start, precisio_value *result)
{
    precisio_status status;
    prc_pool pool = {0};
    prc_settings settings;
    precisio_value *summary = prc_value_branch(result, "summary", PRECISIO_RECORD);
    precisio_value_add_number(summary, "format", PRECISIO_INTEGERS, FORMAT);
    precisio_value_add_text(summary, "version", PRECISIO_VERSION);
    precisio_value_add_text(summary, "command", verb->verb.name);
    precisio_value *record = prc_value_branch(summary, "settings", PRECISIO_RECORD);
    precisio_value_add_number(summary, "converged", PRECISIO_FLAGS, true);
    context->findings = prc_value_add_texts(summary, "findings", 0, NULL);
    context->notes = prc_value_add_texts(summary, "notes", 0, NULL);
    context->claims = prc_value_new_array(PRECISIO_TEXTS, 1, &(size_t){0});
    PRC_TRY(context->claims ? PRC_CHECK(context, result) : PRC_NO_MEMORY(context));
    PRC_TRY(prc_settings_read(context, verb->id, options, record, &settings));
    PRC_TRY(prc_settings_check_effects(context, &settings));
    context->threads = settings.threads > 0 ? (int)settings.threads : prc_processor_count();

    prc_analysis analysis = {
        .context = context, .pool = &pool, .settings = &settings, .input = input, .result = result};
    PRC_TRY(verb->run(&analysis));
    PRC_TRY(prc_analysis_add_levels(&analysis));
    PRC_TRY(prc_analysis_keep_model(&analysis));
    PRC_TRY(PRC_CHECK(context, context->claims));
    prc_methods_add(result, result, context->claims);

    precisio_value *seconds = prc_value_branch(summary, "seconds", PRECISIO_RECORD);
    precisio_value_add_number(seconds, "total", PRECISIO_NUMBERS, prc_seconds() - start);
    precisio_value_add_number(seconds, "sampling", PRECISIO_NUMBERS, context->sampling_seconds);
    precisio_value_add_number(seconds, "solving", PRECISIO_NUMBERS, context->solving_seconds);
    status = PRC_CHECK(context, result);
done:
    precisio_value_free(context->claims);
    prc_pool_free(&pool);
    return status;
}

precisio_status precisio_run(const char *verb, const precisio_value *input,
                             const precisio_value *options, const precisio_host *host,
                             precisio_value **result, precisio_error *error)
{
    const double start = prc_seconds();
    prc_context context = {.error = error, .host = host, .last_report = start};
    const struct verb *found = find_verb(verb);
    *result = NULL;
    if (!found) {
        return PRC_REFUSE(&context, "'%s' is not a command", verb ? verb : "");
    }
    precisio_value *made = precisio_value_new(PRECISIO_RECORD);
    prc_call call;
    const bool ready = prc_call_begin(&call, &context) && made && !(input && input->failed) &&
                       !(options && options->failed);
    const precisio_status status =
        ready ? run_verb(&context, found, input, options, start, made) : PRC_NO_MEMORY(&context);
    prc_call_end(&call);
    if (status == PRECISIO_OK) {
        *result = made;
    } else {
        precisio_value_free(made);
    }
    return status;
}
