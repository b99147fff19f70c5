/* report.html: the page's style, data and scripts in one file. The scripts draw everything. */
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/value.h"
#include "io/json.h"
#include "io/report/assets.h"
#include "io/report/data.h"

/* The policy has the browser refuse any request, whatever the data hold. */
static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n<title>Precisio</title>\n<style>\n";

static const char BODY[] =
    "</style>\n</head>\n<body>\n<header></header>\n<nav></nav>\n<main aria-busy=\"true\"></main>\n"
    "<div id=\"tip\" role=\"tooltip\" hidden></div>\n"
    "<noscript>This page draws itself with JavaScript. Its numbers are also in summary.json and "
    "the CSV files.</noscript>\n<script id=\"data\" type=\"application/json\">";

/* With no `text`, it only measures. */
typedef struct sheet {
    char *text;
    size_t size;
} sheet;

static void put_part(sheet *page, const char *text, size_t size)
{
    if (page->text) {
        memcpy(page->text + page->size, text, size);
    }
    page->size += size;
}

static void put(sheet *page, const char *text)
{
    put_part(page, text, strlen(text));
}

/* In JSON a < stands only inside a string. Once escaped, no text can end the script element. */
static void put_json(sheet *page, const char *json)
{
    for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
        put_part(page, json, (size_t)(bracket - json));
        put(page, "\\u003c");
    }
    put(page, json);
}

static void put_page(sheet *page, const char *json)
{
    put(page, HEAD);
    put(page, prc_report_style);
    put(page, BODY);
    put_json(page, json);
    put(page, "</script>\n<script type=\"module\">\n/*\n");
    put(page, prc_report_licences);
    put(page, "*/\n");
    put(page, prc_report_script);
    put(page, "</script>\n</body>\n</html>\n");
}

static char *dump_data(const precisio_value *result)
{
    precisio_value *data = prc_report_data(result);
    char *text = data ? prc_json_text(data, PRC_JSON_ROUNDED) : NULL;
    precisio_value_free(data);
    return text;
}

precisio_status precisio_result_report(const precisio_value *result, precisio_value **page,
                                       precisio_error *error)
{
    prc_context context = {.error = error};
    *page = NULL;
    if (!precisio_value_get(result, "summary") || !precisio_value_get(result, "nodes")) {
        return PRC_REFUSE(&context, "this result has no network to report on; use one from "
                                    "analyze, network, blocks or compare");
    }
    char *json = dump_data(result);
    sheet whole = {0};
    if (json) {
        put_page(&whole, json);
        whole = (sheet){.text = calloc(whole.size + 1, 1)};
    }
    *page = whole.text ? prc_value_new_array(PRECISIO_TEXTS, 0, NULL) : NULL;
    if (*page) {
        put_page(&whole, json);
        (*page)->texts[0] = whole.text;
    } else {
        free(whole.text);
    }
    free(json);
    return *page ? PRECISIO_OK : PRC_NO_MEMORY(&context);
}
