/* What each variable's place in the network is, in each draw: see docs/network.md. */
#ifndef PRC_CENTRALITY_H
#define PRC_CENTRALITY_H

#include "sampler/tally.h"

enum {
    PRC_STRENGTH,           /* the summed sizes of its partial correlations */
    PRC_EXPECTED_INFLUENCE, /* their sum */
    PRC_PREDICTABILITY,     /* the share of its variance that the others explain */
    PRC_CENTRALITIES
};

extern const prc_statistic prc_centrality;

#endif
