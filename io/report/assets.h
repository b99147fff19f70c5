/* The style sheet and the files of bundle/, as texts. */
#ifndef PRC_REPORT_ASSETS_H
#define PRC_REPORT_ASSETS_H

extern const char prc_report_style[];
extern const char prc_report_script[];
extern const char prc_report_licences[]; /* of the libraries in the script */

#endif
