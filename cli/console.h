/* What the command needs of the system beyond base/platform.h, for POSIX and for Windows. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

/* Has `stop` called, on any thread, for Ctrl-C or a request to terminate. Input and output are then
 * plain bytes, shown as UTF-8. */
void cli_console_open(void (*stop)(int signal));
/* From now on, writing to a pipe that no one reads is an error, and does not end the process. */
void cli_console_outlive_readers(void);
/* The width of the terminal behind standard error, or 0 if that is not known. */
int cli_console_width(void);

#endif
