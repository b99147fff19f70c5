#include "table/lookup.h"

#include <stdlib.h>
#include <string.h>

#include "table/cell.h"

enum { MOST_COMMAS_IN_ITEM = 24 };

/* The next byte in lower case. In UTF-8 the accented Latin capitals, too, are 32 below theirs. */
static int fold_next(const unsigned char **text, int previous)
{
    const int c = *(*text)++;
    while (c == ' ' && **text == ' ') {
        ++*text;
    }
    const bool capital = (c >= 'A' && c <= 'Z') || (previous == 0xC3 && c >= 0x80 && c <= 0x9E);
    return capital ? c + 32 : c;
}

/* AA, Aa and aa are genotypes, which letter case tells apart. */
static bool is_genotype(const char *text)
{
    return text[0] >= 'A' && text[0] <= 'z' && (text[0] | 32) == (text[1] | 32) && !text[2];
}

int prc_label_compare(const char *a, const char *b)
{
    const unsigned char *left = (const unsigned char *)a, *right = (const unsigned char *)b;
    int previous = 0;
    do {
        const int x = fold_next(&left, previous), y = fold_next(&right, previous);
        if (x != y) {
            return x - y;
        }
        previous = x;
    } while (previous);
    return is_genotype(a) ? strcmp(a, b) : 0;
}

static int compare_entries(const void *left, const void *right)
{
    const prc_lookup_entry *a = left, *b = right;
    const int order = prc_label_compare(a->text, b->text);
    return order ? order : a->index - b->index;
}

prc_lookup prc_lookup_make(prc_pool *pool, const char *const *texts, int count)
{
    prc_lookup lookup = {PRC_NEW(pool, prc_lookup_entry, count), 0};
    if (!lookup.entries) {
        return lookup;
    }
    for (int k = 0; k < count; k++) {
        if (texts[k]) {
            lookup.entries[lookup.count++] = (prc_lookup_entry){texts[k], k};
        }
    }
    qsort(lookup.entries, (size_t)lookup.count, sizeof(prc_lookup_entry), compare_entries);
    return lookup;
}

int prc_lookup_find(const prc_lookup *lookup, const char *text)
{
    const prc_lookup_entry *entries = lookup->entries;
    int low = 0, high = lookup->count, found = -1;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (prc_label_compare(entries[middle].text, text) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (int k = low; k < lookup->count && prc_label_compare(entries[k].text, text) == 0; k++) {
        if (strcmp(entries[k].text, text) == 0) {
            return entries[k].index;
        }
        found = entries[low].index;
    }
    return found;
}

int prc_lookup_next(prc_pool *pool, const prc_lookup *lookup, const char **list, const char **item)
{
    const char *start = *list;
    size_t end = strcspn(start, ",");
    for (int commas = 0; start[end] && commas < MOST_COMMAS_IN_ITEM; commas++) {
        end += 1 + strcspn(start + end + 1, ",");
    }
    char *copy = prc_pool_copy(pool, start, end + 1, 1);
    if (!copy) {
        *item = *list = "";
        return -1;
    }
    for (;;) {
        size_t length;
        copy[end] = '\0';
        *item = prc_cell_trim(copy, &length);
        copy[*item - copy + (ptrdiff_t)length] = '\0';
        const int found = prc_lookup_find(lookup, *item);
        const char *comma = strrchr(copy, ',');
        if (found >= 0 || !comma) {
            *list = start + end + (start[end] == ',');
            return found;
        }
        end = (size_t)(comma - copy);
    }
}
