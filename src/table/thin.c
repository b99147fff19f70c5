/* A random part of the table's cases. */
#include "base/random.h"
#include "table/likeness.h"

/* Fewer rows leave a correlation anywhere between -1 and 1. */
enum { FEWEST_ROWS = 5 };

/* Marks a share of the cases: at random, or in a series all but a stretch. */
static void choose(double dropped, bool series, int count, prc_random *random, int *gone)
{
    const int kept = (int)lround((1 - dropped) * count);
    const int first = prc_random_index(random, count - kept + 1);
    for (int k = 0; k < count; k++) {
        gone[k] = k < first || k >= first + kept;
    }
    if (!series) {
        prc_random_shuffle(random, count, gone);
    }
}

precisio_status prc_sheet_thin(prc_sheet *sheet, double dropped, uint64_t seed)
{
    precisio_status status;
    prc_arrangement order;
    prc_random random;
    const bool subjects = sheet->subject_count > 1;
    int *gone = PRC_NEW(sheet->pool, int, sheet->rows + sheet->subject_count);
    prc_random_seed(&random, seed);
    PRC_TRY(prc_sheet_arrange(sheet, sheet->subject, sheet->time, &order));
    if (subjects) {
        choose(dropped, false, sheet->subject_count, &random, gone);
    }
    for (int first = 0, end = 0; first < order.count; first = end) {
        const int *rows = order.rows + first, group = sheet->member[*rows];
        int kept = 0;
        while (end < order.count && sheet->member[order.rows[end]] == group) {
            end++;
        }
        if (!subjects) {
            choose(dropped, sheet->series, end - first, &random, gone);
        }
        for (int k = 0; k < end - first; k++) {
            const bool out = gone[subjects ? sheet->subject[rows[k]] : k];
            sheet->member[rows[k]] = out ? -1 : group;
            kept += !out;
        }
        if (kept < FEWEST_ROWS) {
            return PRC_REFUSE(sheet->context, "too few rows are left");
        }
    }
done:
    return status;
}
