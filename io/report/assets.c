/* The assembler embeds the page's files, so that no build needs a tool for it. */
#include "io/report/assets.h"

#include "base/platform/embed.h"

/* This folder, from where the compiler runs. */
#ifndef PRC_REPORT_DIR
#define PRC_REPORT_DIR "io/report"
#endif

PRC_EMBED(prc_report_style, PRC_REPORT_DIR "/page/page.css");
PRC_EMBED(prc_report_script, PRC_REPORT_DIR "/bundle/page.min.js");
PRC_EMBED(prc_report_licences, PRC_REPORT_DIR "/bundle/LICENSE");
