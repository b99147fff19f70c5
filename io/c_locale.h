/* The C locale, for this thread alone, since a host may spell numbers with decimal commas. */
#ifndef PRC_C_LOCALE_H
#define PRC_C_LOCALE_H

#include <locale.h>

/* Returns what prc_locale_leave restores, or 0 without memory. */
static inline locale_t prc_locale_enter(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static inline void prc_locale_leave(locale_t before)
{
    if (before) {
        freelocale(uselocale(before));
    }
}

#endif
