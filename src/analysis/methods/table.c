/* The account of the table, and of what the model put between it and the network. */
#include <string.h>

#include "analysis/methods/steps.h"

/* More groups or covariates than this are only counted. */
enum { MOST_NAMED = 12 };

static const char *phrase_groups(prc_account *a)
{
    size_t count, sized;
    const char *const *labels = precisio_get_texts(a->summary, "groups", &count);
    const double *sizes = precisio_get_numbers(a->summary, "group_sizes", &sized);
    const char *list = "";
    if (count == 0 || count != sized) {
        return "";
    }
    for (size_t g = 0; g < count && count <= MOST_NAMED; g++) {
        list = prc_phrase(a->pool, "%s%s%s, n = %.0f%s", list, g ? "; " : " (",
                          labels[g] ? labels[g] : "", sizes[g], g + 1 < count ? "" : ")");
    }
    return prc_phrase(a->pool, " The samples formed %s by %s%s.",
                      prc_counted(a, (double)count, "group"), prc_word(a, "settings/group"), list);
}

void prc_tell_study(prc_account *a)
{
    const char *variables = prc_counted(a, prc_figure(a, "p"), "variable");
    if (prc_has(a, "settings/prior-only")) {
        prc_say(a, "We sampled the prior of a Gaussian graphical model of %s with Precisio %s.",
                variables, prc_word(a, "version"));
        return;
    }
    prc_say(a, "We fitted a Gaussian graphical model to %s%s%s%s with Precisio %s.%s",
            prc_has(a, "settings/covariance") ? "the covariance or correlation matrix of " : "",
            variables, prc_has(a, "n") ? " in " : "",
            prc_has(a, "n") ? prc_counted(a, prc_figure(a, "n"), "sample") : "",
            prc_word(a, "version"), phrase_groups(a));
}

/* "sex=f,x" is "sex was f or x". */
static const char *phrase_filter(prc_account *a, const char *filter)
{
    const char *text = "", *joint = "";
    for (const char *ends = "="; *filter; ends = ",") {
        const size_t length = strcspn(filter, ends);
        text = prc_phrase(a->pool, "%s%s%.*s", text, joint, (int)length, filter);
        joint = *ends == '=' ? " was " : " or ";
        filter += length + (filter[length] != '\0');
    }
    return text;
}

static void tell_layers(prc_account *a)
{
    size_t count;
    const char *const *layers = precisio_get_texts(a->summary, "layers", &count);
    if (count > 1) {
        prc_say(a,
                "The variables came from %zu tables of the same samples, which were the layers of "
                "one network: %s.",
                count, prc_listed(a, layers, count));
    }
}

void prc_tell_selection(prc_account *a)
{
    tell_layers(a);
    size_t filters, rows;
    const char *const *where = precisio_get_texts(a->summary, "settings/where", &filters);
    for (size_t k = 0; k < filters && where[k]; k++) {
        prc_say(a, "Only samples whose %s were used.", phrase_filter(a, where[k]));
    }
    precisio_get_numbers(a->result, "rows/row", &rows);
    if (rows > 0) {
        prc_say(a, "Of the table's rows, %zu %s left out.", rows, rows == 1 ? "was" : "were");
    }
    const size_t ignored = prc_rows_with(a, "columns/role", "ignored");
    if (ignored > 0) {
        prc_say(a, "Of its columns, %zu %s left out%s.", ignored, ignored == 1 ? "was" : "were",
                prc_figure(a, "settings/top") == prc_figure(a, "p")
                    ? ", so as to keep the variables that varied most"
                    : "");
    }
}

static bool is_among(const char *cell, const char *words)
{
    const char *found = cell && *cell ? strstr(words, cell) : NULL;
    return found && (found == words || found[-1] == '|') && strchr("|", found[strlen(cell)]);
}

/* The variables of one of these kinds, between bars, that have the transform, or any if it is NULL.
 */
static double count_variables(const prc_account *a, const char *kinds, const char *transform)
{
    size_t rows, found = 0;
    const char *const *role = precisio_get_texts(a->result, "columns/role", &rows);
    const char *const *kind = precisio_get_texts(a->result, "columns/kind", NULL);
    const char *const *shape = precisio_get_texts(a->result, "columns/transform", NULL);
    for (size_t k = 0; kind && shape && k < rows; k++) {
        found += is_among(role[k], "variable") && is_among(kind[k], kinds) &&
                 (!transform || is_among(shape[k], transform));
    }
    return (double)found;
}

/* The subject of a sentence on some of the variables, with its verb. */
static const char *phrase_some(prc_account *a, double count)
{
    return count == prc_figure(a, "p") ? "All variables were"
                                       : prc_phrase(a->pool, "Of the variables, %.0f %s", count,
                                                    count == 1 ? "was" : "were");
}

static void tell_cells(prc_account *a, bool drawn)
{
    const double censored = prc_figure(a, "censored"),
                 missing = prc_figure(a, "missing") - censored;
    if (missing > 0) {
        prc_say(a, "The model treated %s as unknown and missing at random.",
                prc_counted(a, missing, "missing cell"));
    }
    if (censored > 0) {
        prc_say(a, "At a floor or a limit of detection, %s taken as censored%s.",
                censored == 1 ? "1 value was" : prc_phrase(a->pool, "%.0f values were", censored),
                drawn ? " and sampled below it" : "");
    }
}

void prc_tell_margins(prc_account *a)
{
    static const char MEASURED[] = "continuous|censored|count|relative|log-ratio";
    const bool scored = prc_has(a, "wide") && count_variables(a, "count", NULL) > 0;
    const bool drawn = !scored && (prc_has(a, "panel") ||
                                   (!prc_has(a, "series") && !prc_is(a, "level", "between")));
    const double items = count_variables(a, "binary|ordinal", NULL),
                 counts = count_variables(a, "count", NULL),
                 parts = count_variables(a, "relative|log-ratio", NULL),
                 logs = count_variables(a, "continuous|censored", "log"),
                 ranks = count_variables(a, MEASURED, "rank");
    if (items > 0) {
        prc_say(a,
                "%s %s, each modelled as a latent normal variable cut at thresholds%s; the partial "
                "correlations are those of the latent variables.",
                phrase_some(a, items),
                count_variables(a, "binary", NULL) == 0    ? "ordinal"
                : count_variables(a, "ordinal", NULL) == 0 ? "binary"
                                                           : "binary or ordinal",
                drawn ? "" : ", with each answer fixed at its normal score");
    }
    if (count_variables(a, "nominal", NULL) > 0) {
        prc_say(
            a,
            "%s nominal. An edge of such a variable was weighed on all of its categories' "
            "contrasts together, and its size is their canonical partial correlation, which has "
            "no sign.",
            phrase_some(a, count_variables(a, "nominal", NULL)));
    }
    if (counts > 0) {
        prc_say(a,
                "%s raw counts, taken as Poisson given latent logarithms, with each sample's depth "
                "unknown.%s",
                phrase_some(a, counts),
                scored ? " They entered as scores on a log scale, and each regression was "
                         "corrected to first order for the noise of counting."
                       : "");
    }
    if (parts > 0) {
        prc_say(a, "%s taken as relative: on a log scale, with each sample's total unknown.",
                phrase_some(a, parts));
    }
    if (logs > 0) {
        prc_say(a, "%s log-transformed.", phrase_some(a, logs));
    }
    if (ranks > 0) {
        prc_say(a, "%s replaced by normal scores%s.", phrase_some(a, ranks),
                prc_is(a, "settings/transform", "auto") && !prc_has(a, "settings/columns")
                    ? ", because of skew, heavy tails, outliers or censoring"
                    : "");
    }
    tell_cells(a, drawn);
    if (prc_has(a, "settings/no-center")) {
        prc_say(a, "The means were taken to be zero.");
    }
    if (count_variables(a, MEASURED, NULL) > 0 && !prc_has(a, "settings/no-standardize")) {
        prc_say(a, "%s were standardised%s.", items > 0 ? "The measured variables" : "Variables",
                prc_has(a, "groups") ? " within each group" : "");
    }
}

static void tell_covariates(prc_account *a)
{
    size_t rows, count = 0;
    const char *const *role = precisio_get_texts(a->result, "columns/role", &rows);
    const char *const *name = precisio_get_texts(a->result, "columns/name", NULL);
    const char *names[MOST_NAMED];
    for (size_t k = 0; name && k < rows; k++) {
        if (is_among(role[k], "covariate|moderator") && name[k]) {
            names[count++ % MOST_NAMED] = name[k];
        }
    }
    if (count > 0) {
        prc_say(a, "Each variable was adjusted for %s by a regression within the model.",
                count > MOST_NAMED ? prc_counted(a, (double)count, "covariate")
                                   : prc_listed(a, names, count));
    }
}

void prc_tell_rows(prc_account *a)
{
    size_t groups;
    const double *effective = precisio_get_numbers(a->summary, "effective_n", &groups);
    double rows = 0;
    for (size_t g = 0; g < groups; g++) {
        rows += effective[g];
    }
    if (groups > 0) {
        prc_say(a,
                "Each sample's likelihood was raised to its survey weight, with the weights scaled "
                "to an effective sample size of %.0f. Strata and clusters were not used.",
                rows);
    }
    tell_covariates(a);
    if (prc_figure(a, "subjects") > 0) {
        prc_say(a, "The samples came from %s%s.",
                prc_counted(a, prc_figure(a, "subjects"), "subject"),
                prc_is(a, "level", "within")
                    ? ", each with a mean of their own, and the network is that of changes within "
                      "subjects"
                : prc_is(a, "level", "between") ? ", and the network is that of the subjects' means"
                                                : "");
    }
    prc_tell_levels(a);
    if (prc_has(a, "row_weights")) {
        prc_say(a, "Heavy tails were allowed for by a multivariate Student distribution, whose "
                   "degrees of freedom were learned.");
    }
}
