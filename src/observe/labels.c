#include "observe/labels.h"

#include <string.h>

#include "base/phrase.h"
#include "table/sheet.h"

/* Levels with fewer rows each are identifiers. */
enum { ROWS_PER_LEVEL = 4 };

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
            labels->items[labels->count++] =
                (prc_label){prc_phrase(pool, "%s", c->name), number ? 0 : levels.count, values};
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
