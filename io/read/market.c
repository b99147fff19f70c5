/* Matrix Market files, with the names that 10x Genomics' programs write beside them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "base/platform/files.h"
#include "base/value.h"
#include "io/read/formats.h"
#include "table/cell.h"
#include "table/sheet.h"

static const char BANNER[] = "%%MatrixMarket", GENES[] = "Gene Expression";

/* A file of names beside the matrix. */
typedef struct roll {
    const char *path;      /* NULL if there is none */
    precisio_value *names; /* one for each line */
    precisio_value *kinds; /* of feature, or NULL in its place */
} roll;

typedef struct market {
    prc_context *context;
    prc_pool *pool;
    roll features, barcodes;
    bool dense, pattern; /* the entries have no places, or no values */
    size_t rows, columns, entries, seen;
    bool turned;      /* the file's rows are the table's columns */
    double **numbers; /* of each column of the table, or NULL if it is left out */
    precisio_value *table;
} market;

bool prc_is_market(const prc_text *bytes)
{
    const size_t mark = bytes->size > 3 && memcmp(bytes->bytes, "\uFEFF", 3) == 0 ? 3 : 0;
    return bytes->size >= mark + strlen(BANNER) &&
           memcmp(bytes->bytes + mark, BANNER, strlen(BANNER)) == 0;
}

/* The path of that file or of its compressed form, or NULL. */
static const char *find_file(prc_pool *pool, const char *plain)
{
    for (int packed = 0; packed < 2; packed++) {
        const char *path = packed ? prc_phrase(pool, "%s.gz", plain) : plain;
        FILE *file = prc_file_stream(PRC_ANYWHERE, path, false);
        if (file) {
            fclose(file);
            return path;
        }
    }
    return NULL;
}

const char *prc_market_in_folder(prc_pool *pool, const char *path)
{
    return find_file(pool, prc_phrase(pool, "%s/matrix.mtx", path));
}

/* GSM1_matrix.mtx goes with GSM1_barcodes.tsv, and a file of any other name with barcodes.tsv. */
static const char *find_beside(prc_pool *pool, const char *path, const char *word)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\", name[-1])) {
        name--;
    }
    const char *at = strstr(name, "matrix"), *end = at ? strstr(at, ".mtx") : NULL;
    const char *after = end ? at + strlen("matrix") : name;
    return find_file(pool, prc_phrase(pool, "%.*s%s%.*s.tsv", (int)((end ? at : name) - path), path,
                                      word, end ? (int)(end - after) : 0, after));
}

/* A feature has an identifier, a name and a kind, or only the first one or two. */
static precisio_status add_name(void *user, const prc_record *record, bool *stop)
{
    const roll *r = user;
    (void)stop;
    prc_value_append_text(r->names, record->cells[r->kinds && record->extent > 1]);
    prc_value_append_text(r->kinds, record->extent > 2 ? record->cells[2] : GENES);
    return PRECISIO_OK;
}

static precisio_status read_roll(prc_context *context, const char *encoding, roll *r)
{
    precisio_status status = PRECISIO_OK;
    prc_text text = {0};
    if (r->path) {
        PRC_TRY(prc_file_load(context, r->path, &text, &(prc_format){0}));
        PRC_TRY(prc_text_decode(context, encoding, &text));
        status = prc_text_scan(context, &text, '\t', add_name, r);
    }
done:
    if (status == PRECISIO_BAD_INPUT && context->error) {
        const precisio_error cause = *context->error;
        prc_explain(context, "%s: %s", r->path, cause.message);
    }
    free(text.bytes);
    return status;
}

/* Reads the first line, and blanks it and the comments. */
static precisio_status read_banner(market *m, prc_text *text)
{
    char layout[16] = "", field[16] = "", symmetry[16] = "";
    (void)sscanf(text->bytes + strlen(BANNER), "%*s %15s %15s %15s", layout, field, symmetry);
    m->dense = prc_cell_is_one_of(layout, "array");
    m->pattern = prc_cell_is_one_of(field, "pattern");
    if (!prc_cell_is_one_of(layout, "array|coordinate") || (m->dense && m->pattern) ||
        !prc_cell_is_one_of(field, "real|double|integer|unsigned-integer|pattern") ||
        !prc_cell_is_one_of(symmetry, "general")) {
        return PRC_REFUSE(m->context, "is a Matrix Market file, but no table of samples, whose "
                                      "first line ends in 'real general' or 'integer general'");
    }
    for (char *line = text->bytes; *line == '%'; line += strspn(line, " \t\r\n")) {
        memset(line, ' ', strcspn(line, "\r\n"));
    }
    for (char *tab = strchr(text->bytes, '\t'); tab; tab = strchr(tab, '\t')) {
        *tab = ' ';
    }
    return PRECISIO_OK;
}

static bool read_whole(const char *cell, double least, double most, size_t *whole)
{
    double x;
    const bool valid = prc_cell_number(cell, '.', &x) && x >= least && x <= most && x == floor(x);
    *whole = valid ? (size_t)x : 0;
    return valid;
}

static bool fits(const roll *r, size_t count)
{
    return !r->path || r->names->count == count;
}

/* The features are the rows, as 10x has them, unless only the other way fits their names. */
static precisio_status settle_axes(market *m)
{
    const bool usual = fits(&m->features, m->rows) && fits(&m->barcodes, m->columns);
    m->turned = usual && (m->features.path || m->barcodes.path);
    if (usual || (fits(&m->features, m->columns) && fits(&m->barcodes, m->rows))) {
        return PRECISIO_OK;
    }
    const bool placed = fits(&m->features, m->rows) ||
                        (!fits(&m->barcodes, m->columns) && fits(&m->features, m->columns));
    const roll *odd = placed ? &m->barcodes : &m->features;
    return PRC_REFUSE(m->context,
                      "has %zu rows and %zu columns, but %s has %zu lines: it needs one for each, "
                      "and no header",
                      m->rows, m->columns, odd->path, odd->names->count);
}

/* Antibodies, guides and peaks are counted to depths of their own, so they yield to genes. */
static void add_variables(market *m, size_t samples, size_t variables)
{
    char *const *kinds = m->features.path ? m->features.kinds->texts : NULL;
    size_t genes = 0;
    for (size_t j = 0; kinds && j < variables; j++) {
        genes += strcmp(kinds[j], GENES) == 0;
    }
    for (size_t j = 0; j < variables && !m->table->failed; j++) {
        if (genes == 0 || strcmp(kinds[j], GENES) == 0) {
            const char *name = kinds ? m->features.names->texts[j] : "";
            const precisio_value *column =
                precisio_value_add(m->table, name, PRECISIO_NUMBERS, 1, &samples);
            m->numbers[j] = column ? column->numbers : NULL;
        }
    }
    if (genes > 0 && genes < variables) {
        prc_note(m->context, "Left out %zu feature%s of other kinds than '%s'.", variables - genes,
                 prc_plural(variables - genes), GENES);
    }
}

static precisio_status start_table(market *m, const prc_record *record)
{
    precisio_status status;
    if (record->extent != 3 - m->dense ||
        !read_whole(record->cells[0], 1, PRC_MAX_COLUMNS, &m->rows) ||
        !read_whole(record->cells[1], 1, PRC_MAX_ROWS, &m->columns) ||
        !(m->dense || read_whole(record->cells[2], 0, 1e15, &m->entries))) {
        return PRC_REFUSE(
            m->context, "line %zu must give the numbers of rows (1 to %d), columns (1 to %d)%s",
            record->line, PRC_MAX_COLUMNS, PRC_MAX_ROWS, m->dense ? "" : " and entries");
    }
    PRC_TRY(settle_axes(m));
    PRC_TRY(prc_check_first_memory(m->context, 16.0 * (double)m->rows * (double)m->columns,
                                   "filter its cells and genes first"));
    const size_t samples = m->turned ? m->columns : m->rows,
                 variables = m->turned ? m->rows : m->columns;
    if (variables > PRC_MAX_COLUMNS) {
        return PRC_REFUSE(m->context, "has more than the limit of %d columns", PRC_MAX_COLUMNS);
    }
    m->entries = m->dense ? m->rows * m->columns : m->entries;
    m->numbers = PRC_NEW(m->pool, double *, variables);
    PRC_TRY(PRC_CHECK(m->context, m->pool));
    add_variables(m, samples, variables);
    if (m->features.path || m->barcodes.path) {
        precisio_value *names = prc_value_add_texts(
            m->table, "", samples,
            m->barcodes.path ? (const char *const *)m->barcodes.names->texts : NULL);
        PRC_TRY(PRC_CHECK(m->context, m->table));
        names->categorical = names->aside = true;
    }
    status = PRC_CHECK(m->context, m->table);
done:
    return status;
}

/* Entries at one place add up, as they do in SciPy and in R. */
static precisio_status add_entry(void *user, const prc_record *record, bool *stop)
{
    market *m = user;
    (void)stop;
    if (!m->numbers) {
        return start_table(m, record);
    }
    size_t row = m->seen % m->rows + 1, column = m->seen / m->rows + 1;
    const char *last = record->cells[record->extent - 1];
    double x = 1;
    if (++m->seen > m->entries) {
        return PRC_REFUSE(m->context, "line %zu is past the %zu entries that the file announces",
                          record->line, m->entries);
    }
    if (record->extent != 2 * !m->dense + !m->pattern ||
        !(m->pattern || prc_cell_number(last, '.', &x) || prc_cell_is_missing(last)) ||
        !(m->dense || (read_whole(record->cells[0], 1, (double)m->rows, &row) &&
                       read_whole(record->cells[1], 1, (double)m->columns, &column)))) {
        return PRC_REFUSE(m->context, "line %zu is no entry in rows 1 to %zu and columns 1 to %zu",
                          record->line, m->rows, m->columns);
    }
    double *numbers = m->numbers[(m->turned ? row : column) - 1];
    if (numbers) {
        numbers[(m->turned ? column : row) - 1] += x;
    }
    return PRECISIO_OK;
}

precisio_status prc_market_read(prc_context *context, prc_pool *pool, const char *path,
                                prc_text *text, const char *encoding, bool oriented,
                                precisio_value *table)
{
    precisio_status status;
    precisio_value *lists = precisio_value_new(PRECISIO_LIST);
    const char *features = find_beside(pool, path, "features");
    market m = {.context = context,
                .pool = pool,
                .features = {features ? features : find_beside(pool, path, "genes"),
                             prc_value_add_texts(lists, NULL, 0, NULL),
                             prc_value_add_texts(lists, NULL, 0, NULL)},
                .barcodes = {find_beside(pool, path, "barcodes"),
                             prc_value_add_texts(lists, NULL, 0, NULL), NULL},
                .table = table};
    PRC_TRY(lists ? PRC_CHECK(context, pool) : PRC_NO_MEMORY(context));
    PRC_TRY(prc_text_decode(context, encoding, text));
    PRC_TRY(read_banner(&m, text));
    if (!oriented && !m.features.path && !m.barcodes.path) {
        PRC_TRY(PRC_REFUSE(context,
                           "has no features.tsv, genes.tsv or barcodes.tsv beside it: give "
                           "--transpose if the samples are in columns, or --no-transpose if they "
                           "are in rows"));
    }
    PRC_TRY(read_roll(context, encoding, &m.features));
    PRC_TRY(read_roll(context, encoding, &m.barcodes));
    PRC_TRY(PRC_CHECK(context, lists));
    prc_stage(context, "reading the table");
    PRC_TRY(prc_text_scan(context, text, ' ', add_entry, &m));
    if (!m.numbers || m.seen < m.entries) {
        status = PRC_REFUSE(context, "is cut short after %zu entries: fetch it again", m.seen);
    }
done:
    precisio_value_free(lists);
    return status;
}
