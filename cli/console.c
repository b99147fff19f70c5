#include "cli/console.h"

#include <signal.h>
#include <stdio.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

static void (*on_stop)(int signal);

static BOOL WINAPI on_event(DWORD event)
{
    (void)event;
    on_stop(SIGINT);
    return TRUE;
}

void cli_console_open(void (*stop)(int signal))
{
    on_stop = stop;
    SetConsoleCtrlHandler(on_event, TRUE);
    SetConsoleOutputCP(CP_UTF8);
    _setmode(_fileno(stdin), _O_BINARY);
    HANDLE screen = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    if (GetConsoleMode(screen, &mode)) {
        SetConsoleMode(screen, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

void cli_console_outlive_readers(void)
{
}

int cli_console_width(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen) ? screen.dwSize.X
                                                                               : 0;
}

#else
#include <sys/ioctl.h>
#include <unistd.h>

void cli_console_open(void (*stop)(int signal))
{
    const struct sigaction action = {.sa_handler = stop};
    struct sigaction hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) { /* as in nohup */
        sigaction(SIGHUP, &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file sizes is an error that we can report */
}

void cli_console_outlive_readers(void)
{
    signal(SIGPIPE, SIG_IGN);
}

int cli_console_width(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
#endif
