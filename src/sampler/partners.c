#include "sampler/partners.h"

static double square_correlation(const prc_group *data, int i, int j)
{
    const double *s = data->scatter;
    const int p = data->p;
    return s[i * p + j] / s[i * p + i] * (s[i * p + j] / s[j * p + j]);
}

void prc_partners_find(const prc_group *data, prc_partner *partners)
{
    const int p = data->p;
    for (int i = 0; !prc_group_is_wide(data) && i < p; i++) {
        prc_partner *own = partners + i * PRC_PARTNERS;
        for (int j = 0; j < p && data->n > 0; j++) {
            prc_partner next = {
                j, j == i || !prc_group_sees(data, i, j) ? 0 : square_correlation(data, i, j)};
            for (int k = 0; k < PRC_PARTNERS && next.square > own[PRC_PARTNERS - 1].square; k++) {
                if (next.square > own[k].square) {
                    const prc_partner displaced = own[k];
                    own[k] = next;
                    next = displaced;
                }
            }
        }
        for (int k = 0; k < PRC_PARTNERS; k++) { /* a pair is listed once */
            const prc_partner *theirs = partners + own[k].other * PRC_PARTNERS;
            for (int m = 0; own[k].other < i && m < PRC_PARTNERS; m++) {
                own[k].square = theirs[m].other == i && theirs[m].square > 0 ? 0 : own[k].square;
            }
        }
    }
}
