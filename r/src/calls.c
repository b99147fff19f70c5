/* The calls of precisio.h on R objects. R leaves a function by longjmp on any error or interrupt,
 * so each call frees its values in a cleanup, and no jump may cross the core's frames. */
#include <setjmp.h>

#include "values.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Utils.h>
#include <R_ext/Visibility.h>

static const char *const OPTION_KINDS[] = {
    [PRECISIO_OPTION_FLAG] = "flag",       [PRECISIO_OPTION_INTEGER] = "integer",
    [PRECISIO_OPTION_NUMBER] = "number",   [PRECISIO_OPTION_CHOICE] = "choice",
    [PRECISIO_OPTION_TEXT] = "text",       [PRECISIO_OPTION_TEXTS] = "texts",
    [PRECISIO_OPTION_NUMBERS] = "numbers", [PRECISIO_OPTION_MATRIX] = "matrix",
    [PRECISIO_OPTION_TABLE] = "table",     [PRECISIO_OPTION_DRAWS] = "draws",
    [PRECISIO_OPTION_NAMES] = "names",     [PRECISIO_OPTION_MAPS] = "maps"};

typedef struct call {
    SEXP word; /* the verb or the folder */
    SEXP input, options, progress;
    precisio_status (*render)(const precisio_value *, precisio_value **, precisio_error *);
    precisio_value *given, *made;
    precisio_error error;
    SEXP held_jump; /* out of a progress report, to be finished once the core has returned */
    bool jumped;
} call;

static void free_values(void *data)
{
    call *self = data;
    precisio_value_free(self->given);
    precisio_value_free(self->made);
}

static precisio_value *give(call *self, SEXP x)
{
    if (!self->given) {
        self->given = precisio_value_new(PRECISIO_LIST);
    }
    precisio_value *value = value_add_sexp(self->given, NULL, x);
    if (!self->given || self->given->failed) {
        Rf_error("out of memory while copying the input: use fewer variables or rows");
    }
    return value;
}

/* What the call made, or a failure for R code to raise as a condition. */
static SEXP outcome(const call *self, precisio_status status)
{
    const char *names[] = {"value", "message", "bad_input", ""};
    SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
    if (status != PRECISIO_OK) {
        SET_VECTOR_ELT(list, 1, Rf_ScalarString(Rf_mkCharCE(self->error.message, CE_UTF8)));
        SET_VECTOR_ELT(list, 2, Rf_ScalarLogical(status == PRECISIO_BAD_INPUT));
    } else if (self->made) {
        SET_VECTOR_ELT(list, 0, value_to_sexp(self->made));
    }
    UNPROTECT(1);
    return list;
}

typedef struct report {
    SEXP function;
    const char *stage;
    double fraction, seconds_left;
} report;

static SEXP show_report(void *data)
{
    const report *now = data;
    R_CheckUserInterrupt();
    if (!Rf_isNull(now->function)) {
        SEXP stage = PROTECT(Rf_mkString(now->stage));
        SEXP fraction = PROTECT(Rf_ScalarReal(now->fraction));
        SEXP left = PROTECT(Rf_ScalarReal(now->seconds_left));
        Rf_eval(PROTECT(Rf_lang4(now->function, stage, fraction, left)), R_BaseEnv);
        UNPROTECT(4);
    }
    return R_NilValue;
}

static void hold_jump(void *target, Rboolean jump)
{
    if (jump) {
        longjmp(*(jmp_buf *)target, 1);
    }
}

static bool on_progress(void *user, const char *stage, double fraction, double seconds_left)
{
    call *self = user;
    if (self->jumped) {
        return false;
    }
    report now = {self->progress, stage, fraction, seconds_left};
    jmp_buf target;
    if (setjmp(target) == 0) {
        R_UnwindProtect(show_report, &now, hold_jump, &target, self->held_jump);
    } else {
        self->jumped = true;
    }
    return !self->jumped;
}

static SEXP run_body(void *data)
{
    call *self = data;
    const precisio_value *input = give(self, self->input);
    const precisio_value *options = give(self, self->options);
    const char *verb = CHAR(Rf_asChar(self->word));
    const precisio_host host = {.progress = on_progress, .user = self};
    self->held_jump = PROTECT(R_MakeUnwindCont());
    precisio_status status = precisio_run(verb, input, options, &host, &self->made, &self->error);
    if (self->jumped) {
        R_ContinueUnwind(self->held_jump);
    }
    UNPROTECT(1);
    status = status ? status : precisio_respell(self->made, PRECISIO_R, &self->error);
    return outcome(self, status);
}

static SEXP write_body(void *data)
{
    call *self = data;
    const precisio_value *result = give(self, self->input);
    const char *folder = Rf_translateChar(Rf_asChar(self->word));
    return outcome(self, precisio_result_write(result, folder, &self->error));
}

static SEXP render_body(void *data)
{
    call *self = data;
    return outcome(self, self->render(give(self, self->input), &self->made, &self->error));
}

static SEXP respell_body(void *data)
{
    call *self = data;
    precisio_value *texts = give(self, self->input);
    if (precisio_respell(texts, PRECISIO_R, &self->error) != PRECISIO_OK) {
        Rf_error("%s", self->error.message);
    }
    return value_to_sexp(texts);
}

static SEXP options_body(void *data)
{
    call *self = data;
    const char *verb = CHAR(Rf_asChar(self->word));
    size_t count = 0;
    while (precisio_option_at(verb, count)) {
        count++;
    }
    self->made = precisio_value_new(PRECISIO_TABLE);
    const char *const columns[] = {"name", "kind", "default", "choices", "help"};
    for (size_t c = 0; c < sizeof columns / sizeof *columns; c++) {
        precisio_value *column =
            precisio_value_add(self->made, columns[c], PRECISIO_TEXTS, 1, &count);
        for (size_t i = 0; i < count; i++) {
            const precisio_option *option = precisio_option_at(verb, i);
            const char *const cells[] = {
                option->name, OPTION_KINDS[option->kind], option->fallback,
                option->kind == PRECISIO_OPTION_CHOICE ? option->argument : NULL, option->help};
            precisio_value_set_text(column, i, cells[c]);
        }
    }
    if (!self->made || self->made->failed) {
        Rf_error("out of memory");
    }
    return value_to_sexp(self->made);
}

static SEXP with_cleanup(SEXP (*body)(void *), call self)
{
    return R_ExecWithCleanup(body, &self, free_values, &self);
}

static SEXP run(SEXP verb, SEXP input, SEXP options, SEXP progress)
{
    return with_cleanup(
        run_body, (call){.word = verb, .input = input, .options = options, .progress = progress});
}

static SEXP write_files(SEXP result, SEXP folder)
{
    return with_cleanup(write_body, (call){.word = folder, .input = result});
}

static SEXP describe(SEXP result)
{
    return with_cleanup(render_body, (call){.input = result, .render = precisio_result_describe});
}

static SEXP make_report(SEXP result)
{
    return with_cleanup(render_body, (call){.input = result, .render = precisio_result_report});
}

static SEXP respell(SEXP texts)
{
    return with_cleanup(respell_body, (call){.input = texts});
}

static SEXP options_of(SEXP verb)
{
    return with_cleanup(options_body, (call){.word = verb});
}

static SEXP verbs(void)
{
    R_xlen_t count = 0;
    while (precisio_verb_at((size_t)count)) {
        count++;
    }
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    for (R_xlen_t v = 0; v < count; v++) {
        SET_STRING_ELT(names, v, Rf_mkChar(precisio_verb_at((size_t)v)->name));
    }
    UNPROTECT(1);
    return names;
}

attribute_visible void R_init_precisio(DllInfo *library)
{
    static const R_CallMethodDef calls[] = {
        {"run", (DL_FUNC)run, 4},           {"write", (DL_FUNC)write_files, 2},
        {"describe", (DL_FUNC)describe, 1}, {"report", (DL_FUNC)make_report, 1},
        {"respell", (DL_FUNC)respell, 1},   {"options", (DL_FUNC)options_of, 1},
        {"verbs", (DL_FUNC)verbs, 0},       {0}};
    R_registerRoutines(library, NULL, calls, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
    R_forceSymbols(library, TRUE);
}
