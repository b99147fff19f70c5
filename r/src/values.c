#include "values.h"

#include <limits.h>
#include <math.h>

/* Follows an array in the core's order, last index fastest, and gives the positions in R's. */
typedef struct cursor {
    const precisio_value *array;
    size_t index[PRECISIO_MAX_RANK];
} cursor;

static R_xlen_t next_position(cursor *at)
{
    const precisio_value *array = at->array;
    size_t position = 0;
    for (int d = array->rank - 1; d >= 0; d--) {
        position = position * array->shape[d] + at->index[d];
    }
    for (int d = array->rank - 1; d >= 0 && ++at->index[d] == array->shape[d]; d--) {
        at->index[d] = 0;
    }
    return (R_xlen_t)position;
}

static const char *text_at(SEXP texts, R_xlen_t i)
{
    SEXP text = STRING_ELT(texts, i);
    return text == NA_STRING ? NULL : Rf_translateCharUTF8(text);
}

static precisio_value *add_branch(precisio_value *parent, const char *name, SEXP x)
{
    SEXP names = PROTECT(Rf_getAttrib(x, R_NamesSymbol));
    const precisio_kind kind = Rf_inherits(x, "data.frame") ? PRECISIO_TABLE
                               : Rf_isNull(names)           ? PRECISIO_LIST
                                                            : PRECISIO_RECORD;
    precisio_value *branch = precisio_value_add(parent, name, kind, 0, NULL);
    for (R_xlen_t i = 0; branch && i < XLENGTH(x); i++) {
        const char *item = Rf_isNull(names) ? NULL : Rf_translateCharUTF8(STRING_ELT(names, i));
        value_add_sexp(branch, item, VECTOR_ELT(x, i));
    }
    UNPROTECT(1);
    return branch;
}

static precisio_kind array_kind(SEXP x)
{
    switch (TYPEOF(x)) {
    case LGLSXP:
        return PRECISIO_FLAGS;
    case INTSXP:
        return PRECISIO_INTEGERS;
    case REALSXP:
        return PRECISIO_NUMBERS;
    case STRSXP:
        return PRECISIO_TEXTS;
    default:
        Rf_error("a value of type '%s' cannot be used", Rf_type2char(TYPEOF(x)));
    }
}

static void fill_array(precisio_value *array, SEXP x)
{
    cursor at = {.array = array};
    const double *reals = TYPEOF(x) == REALSXP ? REAL_RO(x) : NULL;
    for (size_t i = 0; i < array->count; i++) {
        const R_xlen_t position = next_position(&at);
        if (array->kind == PRECISIO_TEXTS) {
            precisio_value_set_text(array, i, text_at(x, position));
        } else if (reals) {
            array->numbers[i] = reals[position];
        } else {
            const int whole = INTEGER(x)[position];
            array->numbers[i] = whole == NA_INTEGER ? (double)NAN : whole;
        }
    }
}

static void set_labels(precisio_value *array, SEXP x)
{
    SEXP dimnames = Rf_getAttrib(x, R_DimNamesSymbol);
    SEXP names = Rf_isNull(dimnames) ? R_NilValue : VECTOR_ELT(dimnames, array->rank - 1);
    if (Rf_isString(names)) {
        const char **labels = (const char **)R_alloc(XLENGTH(names), sizeof(char *));
        for (R_xlen_t i = 0; i < XLENGTH(names); i++) {
            labels[i] = Rf_translateCharUTF8(STRING_ELT(names, i));
        }
        precisio_value_set_labels(array, labels);
    }
}

static precisio_value *add_array(precisio_value *parent, const char *name, SEXP x)
{
    const precisio_kind kind = array_kind(x);
    SEXP dim = Rf_getAttrib(x, R_DimSymbol);
    size_t shape[PRECISIO_MAX_RANK] = {(size_t)XLENGTH(x)};
    int rank = Rf_length(dim);
    if (rank > PRECISIO_MAX_RANK) {
        Rf_error("an array may have at most %d dimensions", PRECISIO_MAX_RANK);
    }
    for (int d = 0; d < rank; d++) {
        shape[d] = (size_t)INTEGER(dim)[d];
    }
    if (rank == 0 && (shape[0] != 1 || parent->kind == PRECISIO_TABLE)) {
        rank = 1;
    }
    const bool same_layout = kind == PRECISIO_NUMBERS && rank <= 1;
    precisio_value *array = same_layout
                                ? precisio_value_add_view(parent, name, rank, shape, REAL_RO(x))
                                : precisio_value_add(parent, name, kind, rank, shape);
    if (array && !same_layout) {
        fill_array(array, x);
    }
    if (array) {
        array->categorical = !Rf_isNull(Rf_getAttrib(x, Rf_install("categorical")));
        array->aside = !Rf_isNull(Rf_getAttrib(x, Rf_install("aside")));
        set_labels(array, x);
    }
    return array;
}

precisio_value *value_add_sexp(precisio_value *parent, const char *name, SEXP x)
{
    if (!parent || Rf_isNull(x)) {
        return NULL;
    }
    return TYPEOF(x) == VECSXP ? add_branch(parent, name, x) : add_array(parent, name, x);
}

static SEXP text_to_sexp(const char *text)
{
    return text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING;
}

static void make_data_frame(SEXP x, size_t rows)
{
    SEXP compact = PROTECT(Rf_allocVector(INTSXP, rows ? 2 : 0));
    if (rows) {
        INTEGER(compact)[0] = NA_INTEGER;
        INTEGER(compact)[1] = -(int)rows;
    }
    Rf_setAttrib(x, R_RowNamesSymbol, compact);
    Rf_setAttrib(x, R_ClassSymbol, PROTECT(Rf_mkString("data.frame")));
    UNPROTECT(2);
}

static SEXP branch_to_sexp(const precisio_value *branch)
{
    SEXP x = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)branch->count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)branch->count));
    for (size_t i = 0; i < branch->count; i++) {
        SET_VECTOR_ELT(x, (R_xlen_t)i, value_to_sexp(branch->items[i]));
        SET_STRING_ELT(names, (R_xlen_t)i, text_to_sexp(branch->items[i]->name));
    }
    if (branch->kind != PRECISIO_LIST) {
        Rf_setAttrib(x, R_NamesSymbol, names);
    }
    if (branch->kind == PRECISIO_TABLE) {
        make_data_frame(x, branch->count ? branch->items[0]->count : 0);
    }
    UNPROTECT(2);
    return x;
}

static SEXPTYPE array_type(const precisio_value *array)
{
    switch (array->kind) {
    case PRECISIO_FLAGS:
        return LGLSXP;
    case PRECISIO_TEXTS:
        return STRSXP;
    case PRECISIO_INTEGERS:
        for (size_t i = 0; i < array->count; i++) {
            if (fabs(array->numbers[i]) > INT_MAX) {
                return REALSXP;
            }
        }
        return INTSXP;
    default:
        return REALSXP;
    }
}

/* Labels name the last dimension, and the one before it where the two make a square. */
static void set_dimensions(SEXP x, const precisio_value *array)
{
    const int rank = array->rank;
    SEXP dim = PROTECT(Rf_allocVector(INTSXP, rank));
    for (int d = 0; d < rank; d++) {
        INTEGER(dim)[d] = (int)array->shape[d];
    }
    Rf_setAttrib(x, R_DimSymbol, dim);
    if (array->labels) {
        SEXP dimnames = PROTECT(Rf_allocVector(VECSXP, rank));
        SET_VECTOR_ELT(dimnames, rank - 1, value_to_sexp(array->labels));
        if (rank > 1 && array->shape[rank - 2] == array->shape[rank - 1]) {
            SET_VECTOR_ELT(dimnames, rank - 2, VECTOR_ELT(dimnames, rank - 1));
        }
        Rf_setAttrib(x, R_DimNamesSymbol, dimnames);
        UNPROTECT(1);
    }
    UNPROTECT(1);
}

static SEXP array_to_sexp(const precisio_value *array)
{
    const SEXPTYPE type = array_type(array);
    SEXP x = PROTECT(Rf_allocVector(type, (R_xlen_t)array->count));
    double *reals = type == REALSXP ? REAL(x) : NULL;
    cursor at = {.array = array};
    for (size_t i = 0; i < array->count; i++) {
        const R_xlen_t position = next_position(&at);
        if (type == STRSXP) {
            SET_STRING_ELT(x, position, text_to_sexp(array->texts[i]));
        } else if (reals) {
            reals[position] = isnan(array->numbers[i]) ? NA_REAL : array->numbers[i];
        } else {
            INTEGER(x)[position] = isnan(array->numbers[i]) ? NA_INTEGER : (int)array->numbers[i];
        }
    }
    const bool in_record = array->parent && array->parent->kind == PRECISIO_RECORD;
    if (array->rank > 1 || array->labels || (array->rank == 1 && array->count == 1 && in_record)) {
        set_dimensions(x, array);
    }
    UNPROTECT(1);
    return x;
}

SEXP value_to_sexp(const precisio_value *value)
{
    return value->kind >= PRECISIO_LIST ? branch_to_sexp(value) : array_to_sexp(value);
}
