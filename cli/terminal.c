#include "cli/terminal.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/console.h"

#define CLEAR_LINE "\r\033[K"

enum { BAR_WIDTH = 20, LINE_SIZE = 160 };

/* A signal handler can reach nothing else, and may run on any thread. */
static atomic_bool deferring, stop_wanted, line_shown;
static bool showing;

static void stop_now(void)
{
    static const char MESSAGE[] = CLEAR_LINE "precisio: interrupted\n";
    const size_t skipped = line_shown ? 0 : sizeof CLEAR_LINE - 1;
    (void)!write(STDERR_FILENO, &MESSAGE[skipped], (unsigned)(sizeof MESSAGE - 1 - skipped));
    _Exit(EXIT_FAILURE);
}

static void on_signal(int number)
{
    (void)number;
    stop_wanted = true;
    if (!deferring) {
        stop_now();
    }
}

void cli_catch_signals(void)
{
    cli_console_open(on_signal);
}

void cli_defer_signals(bool deferred)
{
    deferring = deferred;
    if (!deferred && stop_wanted) {
        stop_now();
    }
}

static void spell_time(char *text, size_t room, double seconds)
{
    if (!isfinite(seconds) || seconds < 0) {
        text[0] = '\0';
    } else if (seconds < 100) {
        snprintf(text, room, ", %.0f s left", ceil(seconds));
    } else if (seconds < 6000) {
        snprintf(text, room, ", %.0f min left", seconds / 60);
    } else {
        snprintf(text, room, ", %.1f h left", seconds / 3600);
    }
}

/* A line that wrapped could not be redrawn, so it is cut to the terminal's width. */
static void draw(const char *stage, double fraction, double seconds_left)
{
    char bar[BAR_WIDTH + 1] = "", left[32], line[LINE_SIZE];
    const double done = fmin(fmax(fraction, 0), 1);
    memset(bar, '#', (size_t)(done * BAR_WIDTH));
    spell_time(left, sizeof left, seconds_left);
    snprintf(line, sizeof line, "[%-*s] %3.0f%% %s%s", BAR_WIDTH, bar, 100 * done, stage, left);
    const int width = cli_console_width();
    line_shown = true;
    fprintf(stderr, CLEAR_LINE "%.*s", width > 0 ? width - 1 : LINE_SIZE, line);
}

static bool on_progress(void *user, const char *stage, double fraction, double seconds_left)
{
    (void)user;
    if (showing && fraction < 1) {
        draw(stage, fraction, seconds_left);
    }
    return !stop_wanted;
}

const precisio_host *cli_host(bool wanted)
{
    static const precisio_host HOST = {.progress = on_progress};
    const char *terminal = getenv("TERM");
    showing = wanted && isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return &HOST;
}

void cli_clear_progress(void)
{
    if (atomic_exchange(&line_shown, false)) {
        fputs(CLEAR_LINE, stderr);
    }
}
