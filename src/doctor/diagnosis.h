/* What has been found so far: at most one finding for each cause. */
#ifndef SL_DOCTOR_DIAGNOSIS_H
#define SL_DOCTOR_DIAGNOSIS_H

#include "base/file.h"
#include "base/text.h"

#include <sightline/doctor.h>

/* In the order that they are shown, in which a fault hides those after it. */
typedef enum sl_cause {
    SL_CAUSE_POWER_OFF,
    SL_CAUSE_UNREACHABLE,
    SL_CAUSE_SETTINGS_LOST,
    SL_CAUSE_SOURCE_OFF,
    SL_CAUSE_NOT_PERMITTED,
    SL_CAUSE_FUNNEL_PORT_OFF,
    SL_CAUSE_LINK_OFF,
    SL_CAUSE_SINK_OFF,
    SL_CAUSE_BAD_BUFFER_ADDRESS,
    SL_CAUSE_CLOCK_OFF,
    SL_CAUSE_IDLE,
    SL_CAUSE_FILTER,
    SL_CAUSE_EMPTY,
    SL_CAUSE_STM_OFF,
    SL_CAUSE_STM_PORT_OFF,
    SL_CAUSE_STIMULUS_ADDRESS,
    SL_CAUSE_STM_CROWDED_OUT,
    SL_CAUSE_STARVED,
    SL_CAUSE_BANDWIDTH,
    SL_CAUSE_BUFFER_FULL,
    SL_CAUSE_SYNC_OVERWRITTEN,
    SL_CAUSE_BUFFER_OVERWRITTEN,
    SL_CAUSE_DESCRIPTION,
    SL_CAUSE_SETTINGS_DIFFER,
    SL_CAUSE_DAMAGED,
    SL_CAUSE_SEAM,
    SL_CAUSE_WRONG_IMAGE,
    SL_CAUSE_MISSING_IMAGE,
    SL_CAUSE_TIMESTAMPS_OFF,
    SL_CAUSE_CLOCK_STOPPED,
    SL_CAUSE_CLOCK_UNSTABLE,
    SL_CAUSES
} sl_cause;

typedef struct sl_strings {
    const char **items;
    size_t count;
} sl_strings;

struct sl_diagnosis {
    sl_arena arena;
    sl_trace *trace;                /* these two are kept so that no output replaces an input */
    const sl_files *platform_files; /* or NULL */
    bool is_simulated;
    sl_strings sources[SL_CAUSES];
    sl_strings evidence[SL_CAUSES];
    sl_strings notes;
    sl_diagnosis_finding findings[SL_CAUSES];
    size_t finding_count;
    bool failed; /* memory ran out */
};

/* Adds a line of evidence, unless it is there. `source` may be NULL. Returns true. */
SL_PRINTF(4)
bool sl_add_evidence(sl_diagnosis *diagnosis, sl_cause cause, const char *source,
                     const char *format, ...);
SL_PRINTF(2) void sl_remark(sl_diagnosis *diagnosis, const char *format, ...);
/* Adds "WORDS: NAMES" unless the list is empty, and frees the list. */
void sl_remark_on(sl_diagnosis *diagnosis, const char *words, sl_text *names);

static inline bool sl_is_blamed(const sl_diagnosis *diagnosis, sl_cause cause)
{
    return diagnosis->evidence[cause].count;
}

bool sl_diagnosis_finish(sl_diagnosis *diagnosis, sl_error *error);

/* causes.c: a finding without its lists. */
extern const sl_diagnosis_finding sl_causes[SL_CAUSES];

#endif
