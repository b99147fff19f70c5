/* Reads a summary back, also after another tool has laid it out or escaped it anew. */
#include <stdlib.h>
#include <string.h>

#include <utf8proc.h>

#include "base/value.h"
#include "io/json.h"
#include "io/text.h"
#include "table/cell.h"

enum { DEEPEST = 64 };

typedef struct reader {
    FILE *file;
    int next; /* the character that is yet to be used, or EOF */
    bool starved;
} reader;

static int take(reader *r)
{
    const int taken = r->next;
    r->next = getc(r->file);
    return taken;
}

static bool is_next(const reader *r, const char *characters)
{
    return r->next > 0 && strchr(characters, r->next);
}

/* Passes any spaces, and then the character if it is there. */
static bool skip(reader *r, int character)
{
    while (is_next(r, " \t\r\n")) {
        take(r);
    }
    return r->next == character && take(r) == character;
}

/* The four digits after \u, or -1. */
static long read_unit(reader *r)
{
    char digits[5] = "";
    for (int k = 0; k < 4 && is_next(r, "0123456789ABCDEFabcdef"); k++) {
        digits[k] = (char)take(r);
    }
    return digits[3] ? strtol(digits, NULL, 16) : -1;
}

/* The character that a backslash starts, or -1. Those past 16 bits come as two halves. */
static long read_escape(reader *r)
{
    static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    if (is_next(r, LETTERS)) {
        return MEANINGS[strchr(LETTERS, take(r)) - LETTERS];
    }
    const long high = take(r) == 'u' ? read_unit(r) : -1;
    if (high < 0xD800 || high > 0xDFFF) {
        return high;
    }
    const long low = high < 0xDC00 && take(r) == '\\' && take(r) == 'u' ? read_unit(r) : -1;
    return low >= 0xDC00 && low <= 0xDFFF ? 0x10000 + (high - 0xD800) * 0x400 + low - 0xDC00 : -1;
}

/* What follows an opening quote. The caller frees it. NULL if it is no text. */
static char *read_text(reader *r)
{
    prc_buffer buffer = {0};
    prc_buffer_add(&buffer, "", 0);
    for (int c; (c = take(r)) != '"';) {
        utf8proc_uint8_t bytes[4] = {(utf8proc_uint8_t)c};
        const long point = c == '\\' ? read_escape(r) : c;
        if (point <= 0 || c < ' ') {
            free(buffer.text);
            return NULL;
        }
        const long size = c == '\\' ? utf8proc_encode_char((utf8proc_int32_t)point, bytes) : 1;
        prc_buffer_add(&buffer, bytes, (size_t)size);
    }
    r->starved |= buffer.failed;
    return buffer.text;
}

static bool read_word(reader *r, precisio_value *parent, const char *name)
{
    char word[400] = "";
    double number;
    for (size_t k = 0; k + 1 < sizeof word && is_next(r, "0123456789+-.Eaeflnrstu"); k++) {
        word[k] = (char)take(r);
    }
    if (prc_cell_is_one_of(word, "true|false")) {
        precisio_value_add_number(parent, name, PRECISIO_FLAGS, *word == 't');
    } else if (prc_cell_number(word, '.', &number)) {
        precisio_value_add_number(parent, name, PRECISIO_NUMBERS, number);
    } else {
        return strcmp(word, "null") == 0;
    }
    return true;
}

static bool read_value(reader *r, precisio_value *parent, const char *name, int depth);

static bool read_member(reader *r, precisio_value *record, int depth)
{
    char *key = skip(r, '"') ? read_text(r) : NULL;
    const bool valid = key && skip(r, ':') && read_value(r, record, key, depth);
    free(key);
    return valid;
}

static bool read_elements(reader *r, precisio_value *parent, const char *name, int depth)
{
    precisio_value *texts = NULL;
    bool valid;
    do {
        const bool quoted = skip(r, '"');
        char *text = quoted ? read_text(r) : NULL;
        valid = quoted ? text != NULL : read_value(r, NULL, NULL, depth);
        if (text) {
            texts = texts ? texts : prc_value_add_texts(parent, name, 0, NULL);
            prc_value_append_text(texts, text);
        }
        free(text);
    } while (valid && skip(r, ','));
    return valid && skip(r, ']');
}

static bool read_value(reader *r, precisio_value *parent, const char *name, int depth)
{
    if (skip(r, '"')) {
        char *text = read_text(r);
        const bool valid = text != NULL;
        precisio_value_add_text(parent, name, text);
        free(text);
        return valid;
    }
    if (depth < DEEPEST && skip(r, '[')) {
        return skip(r, ']') || read_elements(r, parent, name, depth + 1);
    }
    if (depth == DEEPEST || !skip(r, '{')) {
        return read_word(r, parent, name);
    }
    precisio_value *record = precisio_value_add(parent, name, PRECISIO_RECORD, 0, NULL);
    bool valid;
    if (skip(r, '}')) {
        return true;
    }
    do {
        valid = read_member(r, record, depth + 1);
    } while (valid && skip(r, ','));
    return valid && skip(r, '}');
}

bool prc_json_read(FILE *file, precisio_value *parent, const char *name)
{
    reader r = {.file = file, .next = ' '};
    const bool valid = read_value(&r, parent, name, 0) && skip(&r, EOF);
    parent->failed |= r.starved;
    return valid;
}
