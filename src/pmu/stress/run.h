/* One run: calls from a source, through the bounds and the log, to the subject. */
#ifndef SL_PMU_STRESS_RUN_H
#define SL_PMU_STRESS_RUN_H

#include "base/listener.h"
#include "pmu/stress/journal.h"
#include "pmu/stress/log.h"
#include "pmu/stress/subject.h"

typedef struct sl_call_source {
    bool (*next)(void *self, sl_call *call, sl_error *error);
    void *self;
    uint64_t count;
} sl_call_source;

/* `options` has its defaults filled in. */
bool sl_stress_run(const sl_subject *subject, const sl_stress_options *options,
                   sl_call_source source, sl_journal *log, sl_stress_outcome *result,
                   sl_error *error);

bool sl_stress_reduce(const sl_subject *subject, const sl_stress_options *options,
                      sl_stress_log *log, sl_stress_outcome *result, sl_error *error);

bool sl_stress_check(const sl_stress_options *options, sl_error *error);

/* Opens a journal, and warns if a crash would lose it. */
bool sl_stress_open(const sl_stress_options *options, sl_journal *journal, const char *path,
                    int flags, sl_error *error);

#endif
