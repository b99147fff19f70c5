/* The files of page/ and vendor/, as texts. */
#ifndef PRC_REPORT_ASSETS_H
#define PRC_REPORT_ASSETS_H

extern const char prc_report_style[];
extern const char prc_report_modules[]; /* the page's modules, one after another */
extern const char prc_report_d3[];
extern const char prc_report_d3_licence[];

#endif
