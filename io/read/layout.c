#include "io/read/layout.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_statistics_int.h>

#include "table/cell.h"
#include "table/lookup.h"
#include "table/sheet.h"

enum { HEAD_RECORDS = 200, HEAD_CELLS = 200000, TYPICAL_RECORDS = 15 };

/* The first records under one delimiter. */
typedef struct head {
    prc_context *context;
    prc_pool *pool;
    char delimiter;
    int count;
    size_t cells;
    prc_record records[HEAD_RECORDS];
    int numbers[HEAD_RECORDS], filled[HEAD_RECORDS], widths[HEAD_RECORDS]; /* of each record */
} head;

/* The cell's value under either decimal mark, or NaN. */
static double number_at(const prc_record *record, int j)
{
    double x = NAN;
    if (j < record->count && !prc_cell_number(record->cells[j], '.', &x)) {
        prc_cell_number(record->cells[j], ',', &x);
    }
    return x;
}

static bool is_word(const prc_record *record, int j)
{
    return j < record->count && isnan(number_at(record, j)) &&
           !prc_cell_is_missing(record->cells[j]) && !prc_cell_is_placeholder(record->cells[j]) &&
           !prc_cell_is_below(record->cells[j], '.', &(double){0});
}

static precisio_status keep_record(void *user, const prc_record *record, bool *stop)
{
    head *h = user;
    const char *first = record->cells[0], *last = record->cells[record->count - 1];
    const size_t size = (size_t)(last - first) + strlen(last) + 1;
    const char *bytes = prc_pool_copy(h->pool, first, size, 1);
    const char **cells = PRC_NEW(h->pool, const char *, record->count);
    if (h->pool->failed) {
        return PRC_NO_MEMORY(h->context);
    }
    for (int j = 0; j < record->count; j++) {
        cells[j] = bytes + (record->cells[j] - first);
        h->numbers[h->count] += !isnan(number_at(record, j));
        h->filled[h->count] += *cells[j] != '\0';
    }
    h->widths[h->count] = record->count;
    h->records[h->count] = *record;
    h->records[h->count++].cells = cells;
    h->cells += record->count > 1 ? (size_t)record->count : size; /* a wrong delimiter leaves one */
    *stop = h->count == HEAD_RECORDS || (h->cells > HEAD_CELLS && h->count > TYPICAL_RECORDS);
    return PRECISIO_OK;
}

/* The median over the last records, which are past any title. */
static int typical(const head *h, const int *counts)
{
    int last[TYPICAL_RECORDS];
    const int size = h->count < TYPICAL_RECORDS ? h->count : TYPICAL_RECORDS;
    memcpy(last, counts + h->count - size, (size_t)size * sizeof(int));
    return size > 0 ? gsl_stats_int_select(last, 1, (size_t)size, (size_t)size / 2) : 0;
}

/* The right delimiter sets the most numbers free; among words, it gives records of one width. */
static double merit(const head *h)
{
    const int width = typical(h, h->widths);
    double even = 0;
    for (int r = 0; r < h->count; r++) {
        even += h->widths[r] == width;
    }
    return width < 2 ? 0 : typical(h, h->numbers) + even / (h->count + 1);
}

static precisio_status choose_delimiter(prc_context *context, prc_pool *pool, const prc_text *text,
                                        const char *candidates, head **best)
{
    precisio_status status = PRECISIO_OK;
    precisio_error problem = {"is empty"};
    *best = NULL;
    for (const char *delimiter = candidates; *delimiter; delimiter++) {
        if (*delimiter == ' ' && *best && merit(*best) > 0) {
            break; /* spaces also stand inside cells, so they are the last resort */
        }
        head *h = PRC_NEW(pool, head, 1);
        PRC_TRY(PRC_CHECK(context, pool));
        *h = (head){.context = context, .pool = pool, .delimiter = *delimiter};
        /* Bad quoting may only mean the wrong delimiter. If not, the full scan reports it. */
        const precisio_status scanned = prc_text_scan(context, text, *delimiter, keep_record, h);
        PRC_TRY(scanned == PRECISIO_BAD_INPUT ? PRECISIO_OK : scanned);
        if (scanned != PRECISIO_OK && *delimiter == ',' && context->error) {
            problem = *context->error;
        }
        if (h->count > 0 &&
            (!*best || merit(h) > merit(*best) || (*delimiter == ',' && merit(*best) == 0))) {
            *best = h;
        }
    }
    if (!*best) {
        return PRC_REFUSE(context, "%s", problem.message);
    }
done:
    return status;
}

static int count_distinct(prc_pool *pool, const char *const *texts, int count)
{
    const prc_lookup sorted = prc_lookup_make(pool, texts, count);
    int distinct = 0;
    for (int k = 0; k < sorted.count; k++) {
        const char *text = sorted.entries[k].text;
        distinct += *text && (k == 0 || strcmp(text, sorted.entries[k - 1].text) != 0);
    }
    return distinct;
}

/* How a record's numbers run. */
typedef struct run {
    int count, whole, rises, falls;
} run;

static run run_of(const prc_record *record)
{
    run r = {0};
    double previous = NAN;
    for (int j = 0; j < record->count; j++) {
        const double x = number_at(record, j);
        if (!isnan(x)) {
            r.count++;
            r.whole += !strpbrk(record->cells[j], ".,eE");
            r.rises += x > previous;
            r.falls += x < previous;
            previous = x;
        }
    }
    return r;
}

static bool is_ordered(run r)
{
    return r.rises == r.count - 1 || r.falls == r.count - 1;
}

/* Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..., as the columns of an array are called. */
static bool counts_columns(const prc_record *record)
{
    bool counts = record->extent > 1 && (number_at(record, 0) == 0 || number_at(record, 0) == 1);
    for (int j = 1; j < record->extent; j++) {
        counts &= number_at(record, j) == number_at(record, j - 1) + 1;
    }
    return counts;
}

/* Whether a word of record r is one that its column never has again. */
static bool has_own_word(const head *h, int r)
{
    for (int j = 0; j < h->records[r].count; j++) {
        bool own = is_word(&h->records[r], j);
        for (int k = r + 1; own && k < h->count; k++) {
            own = j >= h->widths[k] || strcmp(h->records[k].cells[j], h->records[r].cells[j]) != 0;
        }
        if (own) {
            return true;
        }
    }
    return false;
}

/* Whether record r holds whole numbers that nearly all lie beyond those under them, as the numbers
 * of taxa or genes do. */
static bool stands_out(const head *h, int r)
{
    const run own = run_of(&h->records[r]);
    int beyond = 0;
    for (int j = 0; j < h->widths[r]; j++) {
        const double x = number_at(&h->records[r], j);
        int k = r + 1;
        while (k < h->count && k <= r + TYPICAL_RECORDS && !(number_at(&h->records[k], j) >= x)) {
            k++;
        }
        beyond += !isnan(x) && (k == h->count || k > r + TYPICAL_RECORDS);
    }
    return own.whole == own.count && own.count >= 5 && h->count - r > 5 &&
           beyond >= 0.9 * own.count;
}

/* Whether the cells under record r's first are words or whole numbers, or else rise: row names. */
static bool heads_row_names(const head *h, int r)
{
    bool plain = true, rising = true;
    const char *names[HEAD_RECORDS];
    for (int k = r + 1; k < h->count; k++) {
        const double x = number_at(&h->records[k], 0);
        plain &= !(x > floor(x));
        rising &= k == r + 1 || x > number_at(&h->records[k - 1], 0);
        names[k - r - 1] = h->records[k].cells[0];
    }
    const int count = h->count - r - 1;
    return (plain || rising) && count >= 10 && count_distinct(h->pool, names, count) == count;
}

/* Whether record r, though mostly numbers, holds names: years, wavelengths or numbered genes. */
static bool numbers_are_names(const head *h, int r)
{
    const prc_record *record = &h->records[r];
    const run own = run_of(record);
    run below = {0};
    int ordered = 0, records = 0, filled_corners = 0;
    for (; records < TYPICAL_RECORDS && r + 1 + records < h->count; records++) {
        const run next = run_of(record + 1 + records);
        below.count += next.count;
        below.whole += next.whole;
        ordered += is_ordered(next);
        filled_corners += *record[1 + records].cells[0] != '\0';
    }
    const bool titled = has_own_word(h, r) || (!*record->cells[0] && filled_corners == records);
    if (count_distinct(h->pool, record->cells, record->count) < h->filled[r]) {
        return false;
    }
    return (titled && stands_out(h, r)) || (!*record->cells[0] && heads_row_names(h, r)) ||
           (own.whole == own.count && 5 * below.whole < below.count) ||
           (is_ordered(own) &&
            own.count >= (titled                   ? 3
                          : counts_columns(record) ? 5
                                                   : 8) &&
            2 * ordered < records) ||
           (own.whole == own.count && is_word(record, 0) && records > 0 &&
            !isnan(number_at(record + 1, 0))) ||
           prc_names_identifiers(record->cells[0], true);
}

static int count_words(const prc_record *record)
{
    int words = 0;
    for (int j = 0; j < record->count; j++) {
        words += is_word(record, j);
    }
    return words;
}

/* The first record that is as full of numbers as the rest are, or else the count. */
static int find_numbers(const head *h)
{
    const int numbers = typical(h, h->numbers), filled = typical(h, h->filled);
    int r = 0;
    while (r < h->count && (2 * h->numbers[r] <= numbers || 2 * h->filled[r] <= filled)) {
        r++;
    }
    return r;
}

/* The record above `end` with the most different words, or -1. A title has only a cell or two, and
 * a row of units repeats itself. In a table of words alone it is the first that is no title. */
static int find_words(const head *h, int end)
{
    const int numbers = typical(h, h->numbers), filled = typical(h, h->filled);
    int best = -1, most = 0;
    for (int r = 0; r < end && (numbers > 0 || best < 0); r++) {
        const prc_record *record = &h->records[r];
        const int distinct = count_distinct(h->pool, record->cells, record->count);
        const bool wide = 2 * (h->filled[r] + !*record->cells[0]) > filled;
        if (wide && distinct > most && count_words(record) > 0) {
            most = distinct;
            best = r;
        }
    }
    return best;
}

/* Whether record r of a matrix holds names. */
static bool heads_matrix(const head *h, int r)
{
    const prc_record *record = &h->records[r];
    return (counts_columns(record) && h->count - r != record->extent) || !*record->cells[0] ||
           is_word(record, record->extent - 1);
}

/* `*at` is the header's record if one is `*found`, and else the first of the data. */
static void find_header(const head *h, prc_header choice, int *at, bool *found, bool *in_doubt)
{
    const int data = find_numbers(h), words = find_words(h, data);
    *found = words >= 0 && choice != PRC_HEADER_NO;
    *at = words >= 0 ? words : data < h->count ? data : 0;
    if (words >= 0) {
        return;
    }
    /* The first rows may be mostly missing, or the tip of a triangle. */
    while (*at > 0 && (h->numbers[*at - 1] > 0 || count_words(&h->records[*at - 1]) == 0) &&
           count_words(&h->records[*at - 1]) <= count_words(&h->records[*at])) {
        --*at;
    }
    *found = choice == PRC_HEADER_YES || (choice == PRC_HEADER_MATRIX && heads_matrix(h, *at)) ||
             (choice == PRC_HEADER_AUTO && numbers_are_names(h, *at));
    *in_doubt =
        !*found && choice == PRC_HEADER_AUTO && (has_own_word(h, *at) || stands_out(h, *at));
    *found |= *in_doubt;
}

/* R's write.table puts no cell above its row names. */
static bool lacks_corner(const head *h, int at)
{
    const char *names[HEAD_RECORDS];
    const int width = h->widths[at] + 1;
    int count = 0;
    bool reaches_end = false;
    for (int r = at + 1; r < h->count; r++) {
        const double x = number_at(&h->records[r], 0);
        if (h->widths[r] != width || (!isnan(x) && x != floor(x))) {
            return false;
        }
        reaches_end |= h->records[r].extent == width;
        names[count++] = h->records[r].cells[0];
    }
    return reaches_end && count_distinct(h->pool, names, count) == count;
}

precisio_status prc_layout_find(prc_context *context, prc_pool *pool, const prc_text *text,
                                prc_header header, char delimiter, prc_layout *layout)
{
    precisio_status status;
    head *h;
    int at = 0;
    bool found, in_doubt = false;
    PRC_TRY(
        choose_delimiter(context, pool, text, delimiter ? (char[]){delimiter, 0} : "\t;,| ", &h));
    find_header(h, header, &at, &found, &in_doubt);
    const prc_record *top = &h->records[at];
    const int corner = found && lacks_corner(h, at);
    int width = top->extent + corner;
    for (int r = at + found; r < h->count; r++) { /* columns with data but no name */
        const int extent = h->records[r].extent;
        const bool fits = extent <= top->count || header == PRC_HEADER_MATRIX;
        width = fits && extent > width ? extent : width;
    }
    *layout = (prc_layout){.delimiter = h->delimiter,
                           .width = width,
                           .names = PRC_NEW(pool, const char *, width),
                           .has_header = found,
                           .in_doubt = in_doubt,
                           .first_line = top->line,
                           .has_title = at > 0,
                           .head = top + found,
                           .head_count = h->count - at - found};
    PRC_TRY(PRC_CHECK(context, pool));
    for (int j = 0; j < width; j++) {
        const bool named = found && j >= corner && j - corner < top->count;
        layout->names[j] = named ? top->cells[j - corner] : "";
    }
    if (strncmp(layout->names[0], "# ", 2) == 0) { /* as numpy.savetxt writes a header */
        layout->names[0] += 2;
    }
done:
    return status;
}
