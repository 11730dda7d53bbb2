#ifndef SL_PMU_LIST_H
#define SL_PMU_LIST_H

#include "pmu/session.h"

struct sl_pmu_list {
    sl_pmu_session session;
    const char *const *patterns; /* none, for all */
    size_t pattern_count;
    sl_pmu_offer *offers;
    size_t offer_count;
};

#endif
