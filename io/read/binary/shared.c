/* What the readers of binary files share. */
#include <math.h>

#include "io/read/formats.h"

/* Tables shrink by a factor of 3 to 20, and very sparse ones by 100. */
static const double MOST_GROWTH = 200, ANY_GROWTH_UP_TO = 64e6;

precisio_status prc_check_expansion(prc_context *context, size_t packed, double size)
{
    if (size <= fmax(ANY_GROWTH_UP_TO, MOST_GROWTH * (double)packed)) {
        return PRECISIO_OK;
    }
    return PRC_REFUSE(context,
                      "expands past the limit of %.0f MB and %.0f times its size: if it is sound, "
                      "unpack it or save it as CSV",
                      ANY_GROWTH_UP_TO / 1e6, MOST_GROWTH);
}

void prc_spell_date(double days, char text[PRC_DATE_SIZE])
{
    enum { DAY = 86400, MARCH_OF_YEAR_0 = -719468, FIRST_DAY = -719162, LAST_DAY = 2932896 };
    *text = '\0';
    if (!(days >= FIRST_DAY && days <= LAST_DAY)) {
        return;
    }
    const long long moment = llround(days * DAY) - (long long)MARCH_OF_YEAR_0 * DAY;
    const int seconds = (int)(moment % DAY), count = (int)(moment / DAY);
    /* In years that start in March, the leap day comes last and five months have 153 days. */
    const int century = (4 * count + 3) / 146097, in_century = count - 146097 * century / 4;
    const int year = (4 * in_century + 3) / 1461, in_year = in_century - 1461 * year / 4;
    const int month = (5 * in_year + 2) / 153, day = in_year - (153 * month + 2) / 5 + 1;
    snprintf(text, PRC_DATE_SIZE, seconds ? "%04d-%02d-%02d %02d:%02d:%02d" : "%04d-%02d-%02d",
             100 * century + year + (month >= 10), (month + 2) % 12 + 1, day, seconds / 3600,
             seconds / 60 % 60, seconds % 60);
}
