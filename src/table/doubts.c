#include "table/doubts.h"

#include <string.h>

#include "base/phrase.h"
#include "base/value.h"

int prc_doubts_count(const precisio_value *doubts)
{
    size_t rows;
    const double *numbers = precisio_get_numbers(doubts, "doubt", &rows);
    return rows > 0 ? (int)numbers[rows - 1] : 0;
}

void prc_doubts_add(precisio_value *doubts, prc_doubt doubt)
{
    const int number = prc_doubts_count(doubts) + 1;
    for (int k = 0; k < (doubt.remedies[1].option ? 2 : 1); k++) {
        prc_table_number(doubts, "doubt", PRECISIO_INTEGERS, number);
        prc_table_text(doubts, "message", doubt.message);
        prc_table_text(doubts, "columns", doubt.columns);
        prc_table_text(doubts, "option", doubt.remedies[k].option);
        prc_table_text(doubts, "value", doubt.remedies[k].value);
    }
}

precisio_status prc_sheet_doubt(const prc_sheet *sheet, prc_doubt doubt)
{
    prc_doubts_add(sheet->doubts, doubt);
    return PRC_REFUSE(sheet->context, "%s", doubt.message);
}

const char *prc_list(prc_pool *pool, const char *const *names, int count)
{
    size_t size = 1;
    for (int k = 0; k < count; k++) {
        size += strlen(names[k]) + 1;
    }
    char *list = PRC_NEW(pool, char, size), *end = list;
    for (int k = 0; list && k < count; k++) {
        end = stpcpy(stpcpy(end, k > 0 ? "," : ""), names[k]);
    }
    return list ? list : "";
}

const char *prc_argument(prc_pool *pool, const char *const *names, int count)
{
    enum { ROOM = 600 };
    char word[ROOM + sizeof "'\\''"];
    size_t size = 0, whole = 0;
    int k = 0;
    for (; k < count; k++, whole = size) {
        word[size] = ',';
        size += k > 0;
        for (const char *c = names[k]; *c && size < ROOM; c++) {
            const size_t length = *c == '\'' ? 4 : 1;
            memcpy(word + size, *c == '\'' ? "'\\''" : c, length);
            size += length;
        }
        if (size >= ROOM) {
            break;
        }
    }
    return prc_phrase(pool, k < count ? "'%.*s' and %d more" : "'%.*s'", (int)whole, word,
                      count - k);
}
