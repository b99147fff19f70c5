#include "analysis/methods.h"

#include <string.h>

#include "analysis/methods/references.h"
#include "analysis/methods/steps.h"

typedef void step(prc_account *a);

static void end_paragraph(prc_account *a)
{
    a->within = false;
}

static step *const OF_A_FIT[] = {
    prc_tell_study, prc_tell_selection,  prc_tell_margins, prc_tell_rows,
    end_paragraph,  prc_tell_prior,      prc_tell_hidden,  prc_tell_chains,
    end_paragraph,  prc_tell_edges,      prc_tell_blocks,  prc_tell_statistics,
    end_paragraph,  prc_tell_comparison, prc_tell_search,  NULL};
static step *const OF_A_READING[] = {prc_tell_tool, prc_tell_selection, NULL};
static step *const OF_AN_EARLIER_FIT[] = {prc_tell_study,  prc_tell_rows,   prc_tell_earlier,
                                          prc_tell_search, prc_tell_chains, NULL};

static step *const *choose_steps(const prc_account *a)
{
    if (!prc_has(a, "settings/prior") || prc_is(a, "command", "inspect")) {
        return OF_A_READING;
    }
    return prc_has(a, "hidden_model") ? OF_A_FIT : OF_AN_EARLIER_FIT;
}

static void add_heading(prc_account *a, const char *title)
{
    a->text = prc_phrase(a->pool, "%s\n\n## %s", a->text, title);
    end_paragraph(a);
}

static bool is_claimed(const precisio_value *claims, const char *finding)
{
    bool found = !claims;
    for (size_t k = 0; !found && k < claims->count; k++) {
        found = strcmp(claims->texts[k], finding) == 0;
    }
    return found;
}

static void tell_results(prc_account *a, const precisio_value *claims)
{
    size_t count, told = 0;
    const char *const *findings = precisio_get_texts(a->summary, "findings", &count);
    for (size_t k = 0; k < count; k++) {
        if (findings[k] && is_claimed(claims, findings[k])) {
            if (told++ == 0) {
                add_heading(a, "Results");
            }
            prc_say(a, "%s", findings[k]);
        }
    }
}

static void tell_references(prc_account *a)
{
    for (size_t k = 0, told = 0; k < PRC_WORK_COUNT; k++) {
        if (a->cited[k]) {
            if (told++ == 0) {
                add_heading(a, "References");
            }
            prc_say(a, "%s", PRC_WORKS[k].entry);
            end_paragraph(a);
        }
    }
}

void prc_methods_add(precisio_value *root, const precisio_value *result,
                     const precisio_value *claims)
{
    const char *text = precisio_get_text(result, "methods");
    prc_pool pool = {0};
    prc_locale locale;
    prc_account a = {&pool, result, precisio_get(result, "summary"), "## Methods",
                     .cited = PRC_NEW(&pool, bool, PRC_WORK_COUNT)};
    if (prc_locale_enter(&locale) && a.cited && !text) {
        for (step *const *next = choose_steps(&a); *next; next++) {
            (*next)(&a);
        }
        tell_results(&a, claims);
        tell_references(&a);
        text = prc_phrase(&pool, "%s\n", a.text);
    }
    prc_locale_leave(&locale);
    if (text && !pool.failed) {
        precisio_value_add_text(root, "methods", text);
    } else if (root) {
        root->failed = true;
    }
    prc_pool_free(&pool);
}
