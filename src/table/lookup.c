#include "table/lookup.h"

#include <stdlib.h>
#include <string.h>

#include <utf8proc.h>

#include "table/cell.h"

enum { MOST_COMMAS_IN_ITEM = 24 };

/* A text, code point by code point, decomposed and in lower case. */
enum { RUN_BYTES = 48, LONGEST_EXPANSION = 6 /* code points for each byte */ };
typedef struct folder {
    const unsigned char *text;
    int used, count;
    utf8proc_int32_t points[RUN_BYTES * LONGEST_EXPANSION];
} folder;

/* Decomposes what lies before the next ASCII character, across which no accent moves. */
static void decompose_run(folder *f)
{
    int size = 0;
    while (f->text[size] >= 0x80 && size < RUN_BYTES &&
           (size < RUN_BYTES - 4 || f->text[size] < 0xC0)) {
        size++;
    }
    const utf8proc_ssize_t room = sizeof f->points / sizeof *f->points;
    const utf8proc_ssize_t count = utf8proc_decompose(
        f->text, size, f->points, room, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
    const bool valid = count > 0 && count <= room;
    f->points[0] = valid ? f->points[0] : *f->text;
    f->text += valid ? size : 1;
    f->count = valid ? (int)count : 1;
    f->used = 0;
}

static int fold_next(folder *f, int previous)
{
    int c;
    do {
        if (f->used == f->count && *f->text >= 0x80) {
            decompose_run(f);
        }
        c = f->used < f->count ? f->points[f->used++] : *f->text++;
    } while (c == ' ' && previous == ' ');
    return c >= 'A' && c <= 'Z' ? c + 32 : c;
}

/* AA, Aa and aa are genotypes, which letter case tells apart. */
static bool is_genotype(const char *text)
{
    return text[0] >= 'A' && text[0] <= 'z' && (text[0] | 32) == (text[1] | 32) && !text[2];
}

int prc_label_compare(const char *a, const char *b)
{
    folder left, right; /* their buffers are too large to clear for each comparison */
    left.text = (const unsigned char *)a, right.text = (const unsigned char *)b;
    left.used = left.count = right.used = right.count = 0;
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
