#include "table/names.h"

#include <string.h>
#include <strings.h>

#include "table/cell.h"

#define SUBJECTS                                                                                   \
    "sample|subject|subj|patient|participant|respondent|individual|person|donor|animal|"           \
    "mouse|record|case"

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c)
{
    return is_lower((char)(c | 32)) || (c & 0x80);
}

/* Whether the name is a word for a subject, alone or with one of the endings. */
static bool is_subject_and(const char *name, const char *endings)
{
    char stem[16] = "";
    for (size_t k = 0; k + 1 < sizeof stem && is_letter(name[k]); k++) {
        stem[k] = name[k];
        const char *rest = name + k + 1;
        if (prc_cell_is_one_of(stem, SUBJECTS) &&
            (!*rest || prc_cell_is_one_of(rest + strspn(rest, " ._-"), endings))) {
            return true;
        }
    }
    return false;
}

/* Whether "date" is a word of the name. A spreadsheet may save dates as counts of days. */
bool prc_names_dates(const char *name)
{
    for (const char *at = name; *at; at++) {
        const bool starts = at == name || !is_letter(at[-1]) || (is_lower(at[-1]) && *at == 'D');
        if (starts && strncasecmp(at, "date", 4) == 0 && !is_lower(at[4])) {
            return true;
        }
    }
    return false;
}

bool prc_names_identifiers(const char *name, bool distinct)
{
    const size_t length = strlen(name);
    const char *end = name + (length > 2 ? length - 2 : 0);
    /* "Patient ID" and "PatientId", but not "acid" or "LIPID". */
    if (prc_cell_is_one_of(end, "id") &&
        (end == name || !is_letter(end[-1]) || (is_lower(end[-1]) && *end == 'I'))) {
        return true;
    }
    if (is_subject_and(name, "id|no|no.|nr|num|number|code|#") ||
        prc_cell_is_one_of(name, "rownames|row.names|unnamed: 0|...1|identifier")) {
        return true;
    }
    return distinct && (prc_cell_is_one_of(name, "index|idx|row|obs|no.|nr|nr.|#|code|seqn|pid|"
                                                 "uid|barcode|timestamp") ||
                        (length > 3 && strchr(" ._-", name[2]) &&
                         prc_cell_is_one_of((char[]){name[0], name[1], 0}, "id")));
}

bool prc_names_codes(const char *name)
{
    return prc_cell_is_one_of(name, "class|group|label|target|cluster|category|type|batch|plate|"
                                    "site|centre|center|cohort|condition|treatment|arm|replicate|"
                                    "species|cultivar|sex|gender|race|ethnicity|region|country|"
                                    "clinic|hospital|school|family|litter|cage");
}

size_t prc_name_stem(const char *name)
{
    return strcspn(name, "0123456789_.-:[");
}

bool prc_names_share_stem(const char *a, const char *b)
{
    const size_t length = prc_name_stem(a);
    return length == prc_name_stem(b) && strncmp(a, b, length) == 0;
}
