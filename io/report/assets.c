/* The assembler embeds the page's files, so that no build needs a tool or a generated copy. */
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
EMBED(prc_report_d3, ASSET("vendor/d3.min.js"));
EMBED(prc_report_d3_licence, ASSET("vendor/LICENSE"));

/* The modules end up in one scope, so each comes after those that it imports. */
// clang-format off
EMBED(prc_report_modules,
      ASSET("page/format.js")
      ASSET("page/colors.js")
      ASSET("page/model.js")
      ASSET("page/widgets.js")
      ASSET("page/figure.js")
      ASSET("page/chart.js")
      ASSET("page/layout.js")
      ASSET("page/labels.js")
      ASSET("page/graph.js")
      ASSET("page/network.js")
      ASSET("page/fit.js")
      ASSET("page/heatmap.js")
      ASSET("page/table.js")
      ASSET("page/estimates.js")
      ASSET("page/blocks.js")
      ASSET("page/strength.js")
      ASSET("page/chains.js")
      ASSET("page/findings.js")
      ASSET("page/references.js")
      ASSET("page/methods.js")
      ASSET("page/main.js"));
// clang-format on
