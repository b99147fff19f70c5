#include "analysis/levels.h"

#include "analysis/lags.h"
#include "analysis/statistics.h"
#include "base/phrase.h"

static const char *const LEVELS[] = {
    [PRC_LEVEL_WITHIN] = "within", [PRC_LEVEL_BETWEEN] = "between"};

static void add_level(prc_analysis *analysis, const prc_analysis *fitted)
{
    const prc_dataset *dataset = &fitted->dataset;
    const char *level = LEVELS[dataset->level];
    const int edges = prc_analysis_list_edges(fitted, analysis->result, level);
    precisio_value_add_number(prc_result_summary(analysis->result),
                              prc_phrase(analysis->pool, "edges_%s", level), PRECISIO_INTEGERS,
                              edges);
    if (fitted != analysis) {
        prc_claim(analysis->context, "The network %s subjects has %s%s.", level,
                  edges ? prc_phrase(analysis->pool, "%d edge%s", edges, prc_plural(edges))
                        : "no edge that stands out",
                  edges && dataset->group_count > 1 ? ", counted over the groups" : "");
    }
    if (fitted != analysis && precisio_get_number(fitted->result, "summary/converged") == 0) {
        prc_finding(analysis->context, "The chains of the network %s subjects did not converge.",
                    level);
        prc_result_set_flag(analysis->result, "converged", false);
    }
}

/* What it says of the table has been said, so its sentences are dropped. */
static precisio_status fit_quietly(prc_analysis *other)
{
    precisio_status status;
    prc_context *context = other->context, outer = *context;
    context->notes = prc_value_add_texts(other->result, "notes", 0, NULL);
    context->findings = prc_value_add_texts(other->result, "findings", 0, NULL);
    context->claims = prc_value_add_texts(other->result, "claims", 0, NULL);
    PRC_TRY(context->claims ? PRC_CHECK(context, other->result) : PRC_NO_MEMORY(context));
    PRC_TRY(prc_analysis_prepare(other));
    PRC_TRY(prc_analysis_fit(other));
    status = prc_analysis_find_structure(other);
done:
    context->notes = outer.notes;
    context->findings = outer.findings;
    context->claims = outer.claims;
    return status;
}

static precisio_status add_other_level(prc_analysis *analysis)
{
    prc_context *context = analysis->context;
    prc_pool pool = {0};
    prc_settings settings = *analysis->settings;
    settings.table.level =
        analysis->dataset.level == PRC_LEVEL_WITHIN ? PRC_LEVEL_BETWEEN : PRC_LEVEL_WITHIN;
    settings.save_draws = false;
    settings.communities = NULL;
    settings.rank = NULL;
    prc_analysis other = {context, &pool, &settings, analysis->input,
                          .result = precisio_value_new(PRECISIO_RECORD)};
    precisio_status status = other.result ? fit_quietly(&other) : PRC_NO_MEMORY(context);
    if (status == PRECISIO_OK) {
        add_level(analysis, &other);
        status = prc_analysis_add_lags(analysis, &other);
    } else if (status == PRECISIO_BAD_INPUT) {
        prc_note(context, "The table gives no network %s subjects; --level %s says why.",
                 LEVELS[settings.table.level], LEVELS[settings.table.level]);
        status = PRECISIO_OK;
    }
    precisio_value_free(other.result);
    prc_pool_free(&pool);
    return status;
}

precisio_status prc_analysis_add_levels(prc_analysis *analysis)
{
    precisio_status status;
    const prc_settings *settings = analysis->settings;
    const prc_dataset *dataset = &analysis->dataset;
    if (!(settings->verb & (PRC_ANALYZE | PRC_NETWORK | PRC_COMPARE)) || !dataset->rows ||
        !prc_analysis_posteriors(analysis)) {
        return PRECISIO_OK;
    }
    PRC_TRY(prc_analysis_add_lags(analysis, analysis));
    if (dataset->level == PRC_LEVEL_BETWEEN) {
        add_level(analysis, analysis);
    }
    if (dataset->level != PRC_LEVEL_ROWS && settings->table.level < 0 && !dataset->wide &&
        !prc_settings_want_estimate(settings)) {
        status = add_other_level(analysis);
    }
done:
    return status;
}
