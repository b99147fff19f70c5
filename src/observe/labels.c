#include "observe/labels.h"

#include <string.h>

#include "base/phrase.h"
#include "base/quantile.h"
#include "base/sort.h"
#include "table/sheet.h"

/* Levels with fewer rows each are identifiers. */
enum { ROWS_PER_LEVEL = 4 };
/* The strata of a number. */
enum { RANGES = 5 };

precisio_status prc_row_labels_take(const prc_sheet *sheet, prc_pool *pool, prc_row_labels *labels)
{
    precisio_status status;
    *labels = (prc_row_labels){.items = PRC_NEW(pool, prc_label, sheet->width),
                               .names = PRC_NEW(pool, const char *, sheet->rows)};
    PRC_TRY(PRC_CHECK(sheet->context, pool));
    for (int i = 0; i < sheet->rows; i++) {
        const char *title = prc_sheet_title(sheet, i);
        labels->names[i] = title ? prc_phrase(pool, "%s", title) : NULL;
    }
    for (const prc_sheet_column *c = sheet->columns; c < sheet->columns + sheet->width; c++) {
        if (c->role != PRC_LABEL && !(c->role == PRC_IGNORED && (c->uses & PRC_DROPPED))) {
            continue;
        }
        prc_levels levels;
        PRC_TRY(prc_sheet_levels(sheet, c, &levels));
        const bool few = levels.count * ROWS_PER_LEVEL <= sheet->rows;
        const bool number = c->numeric && !c->categorical && !(few && c->content == PRC_CODES);
        if (levels.count > 1 && (few || number)) {
            double *values = PRC_NEW(pool, double, sheet->rows);
            for (int i = 0; values && i < sheet->rows; i++) {
                values[i] = number                 ? c->numbers[i]
                            : levels.of_row[i] < 0 ? NAN
                                                   : (double)levels.of_row[i];
            }
            labels->most_levels = (int)fmax(labels->most_levels, number ? 0 : levels.count);
            const int count = number ? 0 : levels.count;
            const char **words = PRC_NEW(pool, const char *, count);
            for (int level = 0; words && level < count; level++) {
                words[level] = prc_phrase(pool, "%s", levels.labels[level]);
            }
            labels->items[labels->count++] = (prc_label){prc_phrase(pool, "%s", c->name), count,
                                                         words, c->role == PRC_IGNORED, values};
        }
    }
    status = PRC_CHECK(sheet->context, pool);
done:
    return status;
}

double prc_label_explains(const prc_label *label, int count, const int *rows, const double *scores,
                          double *work)
{
    double *sums = memset(work, 0, 2 * (size_t)label->levels * sizeof *work);
    double *sizes = sums + label->levels;
    double n = 0, mean = 0, centre = 0, total = 0, products = 0, squares = 0, between = 0;
    for (int i = 0; i < count; i++) {
        const double x = label->values[rows[i]];
        if (!isnan(x)) {
            n++;
            mean += (scores[i] - mean) / n;
            centre += (x - centre) / n;
        }
    }
    for (int i = 0; i < count; i++) {
        const double x = label->values[rows[i]], y = scores[i] - mean;
        if (!isnan(x)) {
            total += y * y;
            products += (x - centre) * y;
            squares += (x - centre) * (x - centre);
        }
        if (!isnan(x) && label->levels > 0) {
            sums[(int)x] += y;
            sizes[(int)x]++;
        }
    }
    for (int level = 0; level < label->levels; level++) {
        between += sizes[level] > 0 ? sums[level] * sums[level] / sizes[level] : 0;
    }
    const double explained = label->levels > 0 ? between : products * products / squares;
    const double terms = label->levels > 0 ? label->levels : 2;
    return n < ROWS_PER_LEVEL * terms || !(squares > 0 && total > 0)
               ? 0
               : fmax(1 - (1 - explained / total) * (n - 1) / (n - terms), 0);
}

/* The stratum of the scores in these places of an order. */
static prc_stratum describe(const char *name, const int *order, int size, const double *scores,
                            double *work)
{
    prc_stratum stratum = {.name = name, .rows = size};
    for (int k = 0; k < size; k++) {
        work[k] = scores[order[k]];
    }
    for (int q = 0; q < 3; q++) {
        stratum.quartiles[q] = prc_quantile(size, work, (q + 1) / 4.0);
    }
    return stratum;
}

int prc_label_strata(prc_pool *pool, const prc_label *label, int count, const int *rows,
                     const double *scores, prc_stratum **strata)
{
    double *keys = PRC_NEW(pool, double, 2 * (size_t)count);
    int *order = PRC_NEW(pool, int, 2 * (size_t)count), known = 0, found = 0;
    *strata = PRC_NEW(pool, prc_stratum, label->levels + RANGES);
    if (pool->failed) {
        return 0;
    }
    for (int i = 0; i < count; i++) {
        keys[i] = isnan(label->values[rows[i]]) ? INFINITY : label->values[rows[i]];
        known += keys[i] < INFINITY;
    }
    prc_sort_order((size_t)count, keys, order, order + count);
    const int least = label->levels > 0 ? 1 : (known + RANGES - 1) / RANGES;
    for (int first = 0, end; first < known; first = end) {
        end = first + least < known ? first + least : known;
        const double low = keys[order[first]], high = keys[order[end - 1]];
        while (end < known && keys[order[end]] == high) {
            end++;
        }
        if (end - first >= ROWS_PER_LEVEL) {
            const char *name = label->dropped      ? prc_phrase(pool, "level %d", found + 1)
                               : label->levels > 0 ? label->words[(int)low]
                               : low == high       ? prc_phrase(pool, "%g", low)
                                                   : prc_phrase(pool, "%g to %g", low, high);
            (*strata)[found++] = describe(name, order + first, end - first, scores, keys + count);
        }
    }
    return found;
}
