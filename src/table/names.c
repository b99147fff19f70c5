#include "table/names.h"

#include <string.h>
#include <strings.h>

#include "table/cell.h"

#define SUBJECTS                                                                                   \
    "sample|subject|subj|patient|participant|respondent|individual|person|donor|animal|"           \
    "mouse|record|case"

#define FEATURES                                                                                   \
    "gene|probe|transcript|otu|asv|taxon|metabolite|lipid|protein|peptide|feature|variable"

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c)
{
    return is_lower((char)(c | 32)) || (c & 0x80);
}

/* Whether the name is one of the words, alone or with an ending such as "no". */
static bool is_word_for_number(const char *name, const char *words)
{
    char stem[16] = "";
    for (size_t k = 0; k + 1 < sizeof stem && is_letter(name[k]); k++) {
        stem[k] = name[k];
        const char *rest = name + k + 1;
        if (prc_cell_is_one_of(stem, words) &&
            (!*rest || prc_cell_is_one_of(rest + strspn(rest, " ._-"),
                                          "id|no|no.|nr|num|number|code|#|name|var"))) {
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

bool prc_names_subjects(const char *name)
{
    return is_word_for_number(name, SUBJECTS);
}

bool prc_names_days(const char *name)
{
    return is_word_for_number(name, "day");
}

bool prc_names_occasions(const char *name)
{
    return is_word_for_number(name,
                              "time|timepoint|occasion|wave|visit|session|period|trial|beep|prompt|"
                              "year|yr|quarter|month|week|day|hour");
}

/* Whether one of the name's runs of letters is among the words. */
static bool has_word(const char *name, const char *words)
{
    while (*name) {
        char word[24] = "";
        size_t length = 0;
        while (is_letter(name[length])) {
            length++;
        }
        memcpy(word, name, length < sizeof word ? length : 0);
        if (*word && prc_cell_is_one_of(word, words)) {
            return true;
        }
        name += length + (name[length] != '\0');
    }
    return false;
}

/* A sample's weight may be a mass. */
bool prc_names_survey_weights(const char *name)
{
    return prc_cell_is_one_of(name, "pweight|sampwt|svywt") ||
           (has_word(name, "weight|weights|wt|wgt") && has_word(name, "sampling|survey"));
}

bool prc_names_variables(const char *name)
{
    return prc_cell_is_one_of(name, "id_ref|symbol") ||
           (!prc_names_a_variable(name) &&
            has_word(name, FEATURES
                     "|geneid|genes|probeset|taxonomy|taxa|metabolites|proteins|analyte|compound"));
}

bool prc_names_properties(const char *name)
{
    return !strpbrk(name, "0123456789") &&
           (strstr(name, "m/z") || has_word(name, "mz|rt|ri|retention|mass|weight|charge|length|"
                                                  "start|end|score|taxid|lod|loq|lloq|limit"));
}

static bool is_numbered(const char *name, const char *stems)
{
    char stem[16] = "";
    size_t length = 0;
    while (is_letter(name[length])) {
        length++;
    }
    memcpy(stem, name, length < sizeof stem ? length : 0);
    return strpbrk(name, "0123456789") && prc_cell_is_one_of(stem, stems);
}

bool prc_names_a_sample(const char *name)
{
    return is_numbered(name,
                       SUBJECTS "|s|sub|id|obs|cell|row|rep|ctrl|control|gsm|srr|err|tcga|gtex");
}

/* Codons are shorter than barcodes, and the sequences of taxa longer. */
bool prc_names_a_cell(const char *name)
{
    size_t longest = 0;
    for (; *name; name += *name != '\0') {
        const size_t length = strspn(name, "ACGT");
        longest = length > longest ? length : longest;
        name += length;
    }
    return longest >= 12 && longest <= 32;
}

bool prc_names_a_variable(const char *name)
{
    return is_numbered(name, FEATURES "|ensg|ensmusg|ilmn|cg|hmdb|var|item|q|x");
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
    if (prc_names_subjects(name) ||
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
    return is_word_for_number(name, "class|group|label|target|cluster|category|type|batch|plate|"
                                    "site|centre|center|cohort|condition|treatment|arm|replicate|"
                                    "species|cultivar|sex|gender|race|ethnicity|region|country|"
                                    "clinic|hospital|school|family|fam|household|litter|cage|"
                                    "station|stratum|dyad");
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
