/* A hash table with linear probing, never more than half full. */
#include "io/numbering.h"

#include <stdint.h>
#include <string.h>

typedef struct prc_numbered {
    const char *text; /* NULL in a free slot */
    int number;
} slot;

static slot *slot_of(slot *slots, size_t size, const char *text)
{
    uint64_t hash = 0xCBF29CE484222325; /* FNV-1a */
    for (const char *c = text; *c; c++) {
        hash = (hash ^ (unsigned char)*c) * 0x100000001B3;
    }
    size_t at = (size_t)(hash ^ hash >> 32) & (size - 1);
    while (slots[at].text && strcmp(slots[at].text, text) != 0) {
        at = (at + 1) & (size - 1);
    }
    return &slots[at];
}

int prc_numbering_find(const prc_numbering *numbering, const char *text)
{
    const slot *found = numbering->slots ? slot_of(numbering->slots, numbering->size, text) : NULL;
    return found && found->text ? found->number : -1;
}

static bool make_room(prc_numbering *numbering)
{
    if (2 * (size_t)numbering->count < numbering->size) {
        return true;
    }
    const size_t size = numbering->size ? 2 * numbering->size : 64;
    slot *slots = PRC_NEW(numbering->pool, slot, size);
    if (!slots) {
        return false;
    }
    for (size_t k = 0; k < numbering->size; k++) {
        if (numbering->slots[k].text) {
            *slot_of(slots, size, numbering->slots[k].text) = numbering->slots[k];
        }
    }
    numbering->slots = slots;
    numbering->size = size;
    return true;
}

int prc_numbering_add(prc_numbering *numbering, const char *text)
{
    slot *found = make_room(numbering) ? slot_of(numbering->slots, numbering->size, text) : NULL;
    if (found && !found->text) {
        *found =
            (slot){prc_pool_copy(numbering->pool, text, strlen(text) + 1, 1), numbering->count++};
    }
    return found && !numbering->pool->failed ? found->number : 0;
}
