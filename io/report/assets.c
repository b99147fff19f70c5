/* The assembler embeds the page's files, so that no build needs a tool for it. */
#include "io/report/assets.h"

/* This folder, from where the compiler runs. */
#ifndef PRC_REPORT_DIR
#define PRC_REPORT_DIR "io/report"
#endif

#ifdef __APPLE__
#define SECTION ".pushsection __TEXT,__const\n"
#define LABEL(name) ".globl _" #name "\n.private_extern _" #name "\n_" #name ":\n"
#else
#define SECTION ".pushsection .rodata\n"
#define LABEL(name) ".globl " #name "\n.hidden " #name "\n" #name ":\n"
#endif

#define EMBED(name, files) __asm__(SECTION LABEL(name) files ".byte 0\n.popsection\n")
#define ASSET(path) ".incbin \"" PRC_REPORT_DIR "/" path "\"\n"

EMBED(prc_report_style, ASSET("page/page.css"));
EMBED(prc_report_script, ASSET("bundle/page.min.js"));
EMBED(prc_report_licences, ASSET("bundle/LICENSE"));
