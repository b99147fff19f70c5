#include "analysis/effects.h"

#include <string.h>

#include "sampler/chain.h"

bool prc_settings_compare(const prc_settings *settings)
{
    return !settings->table.moderator && (settings->verb == PRC_COMPARE ||
                                          (settings->verb == PRC_ANALYZE && settings->table.group));
}

bool prc_settings_test(const prc_settings *settings)
{
    return settings->table.moderator ||
           (prc_settings_compare(settings) && settings->method == PRC_METHOD_JOINT &&
            settings->shuffles != 0);
}

bool prc_settings_want_mode(const prc_settings *settings)
{
    return settings->verb == PRC_BLOCKS &&
           (settings->delta || settings->within > 0 || settings->prior == PRC_MODEL_FIEDLER);
}

bool prc_settings_want_estimate(const prc_settings *settings)
{
    return settings->verb == PRC_SOLVE || settings->rule >= 0 || settings->select >= 0 ||
           prc_settings_want_mode(settings) ||
           (prc_settings_compare(settings) && settings->method != PRC_METHOD_JOINT);
}

const precisio_value *prc_settings_maps(const prc_settings *settings)
{
    return settings->prior == PRC_MODEL_MIXTURE ? settings->reference : NULL;
}

/* Options that only one part of a run reads. */
typedef struct part {
    bool runs;
    const char *options; /* each followed by a space */
    const char *unless;  /* ends the sentence "would have no effect ..." */
} part;

static precisio_status check_part(prc_context *context, const prc_settings *settings, const part *p)
{
    char name[32];
    for (const char *next = p->options; !p->runs && *next; next += strlen(name) + 1) {
        const size_t length = strcspn(next, " ");
        memcpy(name, next, length);
        name[length] = '\0';
        if (prc_settings_given(settings, name)) {
            return PRC_REFUSE(context, "%s%s would have no effect %s", length > 1 ? "--" : "-",
                              name, p->unless);
        }
    }
    return PRECISIO_OK;
}

#define PRC_OPTION(field, name, ...) name " "
static const char TABLE_OPTIONS[] =
#include "table/options.def"
    ;
#undef PRC_OPTION

precisio_status prc_settings_check_effects(prc_context *context, const prc_settings *settings)
{
    const prc_settings *s = settings;
    const bool table = !s->from_draws && !s->prior_only, rows = table && !s->table.covariance;
    const bool fiedler = s->prior == PRC_MODEL_FIEDLER, mode = prc_settings_want_mode(s);
    const bool compares = prc_settings_compare(s),
               joint = compares && s->method == PRC_METHOD_JOINT;
    const bool no_factors = s->hidden && strcmp(s->hidden, "0") == 0;
    const part parts[] = {
        {table, TABLE_OPTIONS,
         s->from_draws ? "with --from-draws, which takes no table"
                       : "with --prior-only, which takes no table"},
        {rows, "tails exact ", "without a table of rows"},
        {rows || no_factors || (table && s->prior == PRC_MODEL_MIXTURE), "hidden ",
         "without a table of rows, but for a covariance matrix under the default prior"},
        {!s->from_draws, "prior reference diagonal-rate chains warmup draws save-draws ",
         "with --from-draws, which samples nothing"},
        {s->from_draws != NULL, "names ", "without --from-draws"},
        {s->prior_only, "p ", "without --prior-only"},
        {s->prior_only && fiedler, "support ", "without --prior-only and --prior fiedler"},
        {!joint || s->prior == PRC_MODEL_MIXTURE, "prior ",
         "on --method joint, which needs the default prior: add --method fused or tied"},
        {!mode || fiedler || s->prior == PRC_MODEL_MIXTURE, "prior ",
         "with --delta or --within, which give the Fiedler prior's mode"},
        {s->prior == PRC_MODEL_LASSO, "lambda ", "on this prior: add --prior lasso"},
        {s->prior == PRC_MODEL_MIXTURE || s->prior == PRC_MODEL_ADAPTIVE, "reference ",
         "on this prior: use the default one, or --prior adaptive"},
        {!mode, "reference ", "with --delta or --within, which give the Fiedler prior's mode"},
        {!fiedler && !mode, "diagonal-rate ",
         "on the Fiedler prior, whose scales have the rate --eta"},
        {fiedler || (s->verb & (PRC_ANALYZE | PRC_BLOCKS)), "blocks delta within eta ",
         "on this prior: add --prior fiedler"},
        {!mode, "communities rank ", "on the Fiedler prior's mode, which has no posterior"},
        {!s->table.moderator, "group method covariance ", "with --moderator"},
        {compares || s->table.moderator, "method shuffles equivalence alpha ", "without --group"},
        {s->shuffles != 0, "moderator ", "with --shuffles 0: its test needs shuffles"},
        {prc_settings_test(s), "alpha ",
         "with --shuffles 0 or --method fused or tied: no test is run"},
        {joint || s->table.moderator || !prc_settings_want_estimate(s), "fdr ",
         "on a paper's graph (--rule, --select, --method, --delta, --within), which has no false "
         "discovery rate"},
    };
    precisio_status status = PRECISIO_OK;
    for (size_t k = 0;
         (s->verb & PRC_TABLE_VERBS) && k < sizeof parts / sizeof *parts && status == PRECISIO_OK;
         k++) {
        status = check_part(context, settings, &parts[k]);
    }
    return status;
}
