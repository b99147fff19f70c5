/* The process, on Windows with MinGW. */
#include "base/platform.h"

#ifdef _WIN32
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <psapi.h>

enum { MOST_MODULES = 1024 };

char *stpcpy(char *to, const char *from)
{
    const size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

double prc_seconds(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

int prc_processor_count(void)
{
    return pthread_num_processors_np();
}

prc_allowance prc_memory_allowance(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return (prc_allowance){GlobalMemoryStatusEx(&memory) ? (double)memory.ullTotalPhys : INFINITY,
                           0, "the machine"};
}

prc_allowance prc_address_allowance(void)
{
    return (prc_allowance){INFINITY, 0, "the machine"};
}

prc_function prc_find_function(const char *name)
{
    HMODULE modules[MOST_MODULES];
    DWORD size = 0;
    FARPROC found = NULL;
    K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size);
    for (size_t m = 0; !found && m < size / sizeof *modules && m < MOST_MODULES; m++) {
        found = GetProcAddress(modules[m], name);
    }
    return (prc_function)found;
}

bool prc_locale_enter(prc_locale *locale)
{
    const char *name = setlocale(LC_NUMERIC, NULL);
    locale->before = NULL;
    if (strcmp(name, "C") == 0) {
        return true;
    }
    locale->before = _strdup(name);
    if (locale->before) {
        locale->mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
        setlocale(LC_NUMERIC, "C");
    }
    return locale->before != NULL;
}

void prc_locale_leave(prc_locale *locale)
{
    if (locale->before) {
        setlocale(LC_NUMERIC, locale->before);
        _configthreadlocale(locale->mode);
        free(locale->before);
        locale->before = NULL;
    }
}

/* Windows has no streams in memory. "TD" keeps a file in the cache, and deletes it on closing. */
bool prc_text_stream_open(prc_text_stream *stream)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    const bool named =
        GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"prc", 0, path);
    stream->file = named ? _wfopen(path, L"w+bTD") : NULL;
    return stream->file != NULL;
}

char *prc_text_stream_close(prc_text_stream *stream)
{
    const long size = ferror(stream->file) ? -1 : ftell(stream->file);
    char *text = size < 0 ? NULL : calloc((size_t)size + 1, 1);
    if (text && (fseek(stream->file, 0, SEEK_SET) != 0 ||
                 fread(text, 1, (size_t)size, stream->file) != (size_t)size)) {
        free(text);
        text = NULL;
    }
    fclose(stream->file);
    return text;
}
#endif
