/* What a stress run is run on: this machine's kernel, or a test's model of one. */
#ifndef SL_PMU_STRESS_SUBJECT_H
#define SL_PMU_STRESS_SUBJECT_H

#include "pmu/stress/call.h"

#include <sightline/stress.h>

typedef struct sl_stress_finding {
    sl_stress_verdict verdict;
    char text[256];
} sl_stress_finding;

/* What an sl_stress_result is made from. */
typedef struct sl_stress_outcome {
    sl_stress_verdict verdict;
    char finding[512];
    bool is_interrupted;
    uint64_t calls;
    uint64_t trials;
    sl_stress_tally tallies[SL_CALL_KINDS];
} sl_stress_outcome;

/* `make` and `finish` leave `finding` alone unless something went wrong. */
typedef struct sl_subject {
    bool (*start)(void *self, sl_error *error);
    /* Returns 0 or an errno, or -1 where no answer came. */
    int (*make)(void *self, const sl_call *call, sl_stress_finding *finding);
    void (*finish)(void *self, sl_stress_finding *finding);
    void *self;
    unsigned cpus;
    char boot_id[40]; /* differs after a restart; empty if unknown */
} sl_subject;

/* sl_stress_make(), on any subject. */
bool sl_stress_subject(const sl_subject *subject, const sl_stress_options *options,
                       sl_stress_outcome *result, sl_error *error);

#endif
