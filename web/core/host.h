/* The whole interface between the module and the worker that runs it, web/app/module.js. */
#ifndef WEB_HOST_H
#define WEB_HOST_H

#include "precisio.h"

/* From the worker */

void web_progress(const char *stage, double fraction, double seconds_left);
/* Hands over a call's answer: JSON, or the message of its failure. */
void web_answer(const char *text);
/* Sends a job to another worker, which puts its bytes back when it is done. */
void web_send(void *bytes, size_t size);
/* Sleeps until there is news of the jobs. Gives the share of their work that is done, which is 1
 * only when all are back. A job that fails ends the run from outside. */
double web_wait(void);

/* For the worker */

/* How far a command goes, and so what it answers with. */
typedef enum web_step {
    WEB_READ, /* the `names` and `columns` of its `input`, and of each option that is a table */
    WEB_RUN,  /* the whole result */
    WEB_WRITE /* nothing: the result is in its folder */
} web_step;

/* Runs a command line, whose words each end in a zero. */
precisio_status web_command(const char *words, int count, web_step last);
/* Answers with the options of a verb. */
precisio_status web_options(const char *verb);
precisio_status web_job(void *bytes, size_t size);

/* A host that reports to the worker, and sends chains to others. */
extern const precisio_host WEB_HOST;

#endif
