/* What a perf.data file says of the Linux system that it was recorded on.
 *
 * A moment orders the records: it is perf's time where every record has one, and otherwise the
 * record's place in the file. */
#ifndef SL_CAPTURE_PERF_SYSTEM_H
#define SL_CAPTURE_PERF_SYSTEM_H

#include "event/clock_link.h"

#define SL_PERF_KERNEL "[kernel.kallsyms]"
#define SL_PERF_SAMPLES_TYPE "perf-samples"

enum { SL_PERF_BUILD_ID_SIZE = 20 };

typedef enum sl_change_kind {
    SL_CHANGE_THREAD,
    SL_CHANGE_FORK,
    SL_CHANGE_EXEC,
    SL_CHANGE_MAP,
    SL_CHANGE_MAP_KERNEL,
    SL_CHANGE_MAP_MODULE
} sl_change_kind;

typedef struct sl_change {
    uint64_t moment;
    uint64_t ordinal;
    sl_change_kind kind;
    int32_t pid;
    int32_t tid;
    int32_t parent; /* of a fork */
    /* The rest is for mappings. */
    uint64_t address;
    uint64_t size;
    uint64_t offset;    /* in the file; for the kernel, the address of `anchor` */
    const char *anchor; /* the kernel's symbol that shows how far it was moved */
    const char *path;
    uint8_t build_id[SL_PERF_BUILD_ID_SIZE]; /* padded with zeros; all zeros if not recorded */
} sl_change;

typedef struct sl_perf_caller {
    uint64_t address; /* within the instruction that made the call */
    uint32_t outer;   /* its own caller's place plus one, or 0 */
} sl_perf_caller;

typedef struct sl_perf_system {
    sl_change *changes; /* by moment */
    size_t change_count;
    const char *release; /* the kernel's, or NULL */
    const char *machine; /* as uname gives it, or NULL */
    const char **event_names;
    sl_perf_caller *callers;
    size_t caller_count;
    bool moments_are_times;
    bool has_trace;
    bool traces_one_thread; /* in each fragment */
    bool tid_is_in_vmid;    /* the kernel runs at EL2 */
    unsigned tid_shift;     /* within the context ID */

    bool has_counts;   /* in place of samples; their times are from `began_ns` */
    bool has_clock_id; /* otherwise the clock is perf's own */
    int32_t clock_id;  /* a CLOCK_* of Linux's, or -1 where the file does not say which */
    uint64_t began_ns; /* on that clock, or 0 */
    uint64_t began_wall_ns;
    uint64_t first_time; /* of the rows */
    uint64_t last_time;
    sl_clock_link link;       /* to the file's own trace */
    const char *why_unlinked; /* where it has trace, and no link */
} sl_perf_system;

enum {
    SL_ROW_HAS_ADDRESS = 1,
    SL_ROW_HAS_TIME = 2,
    SL_ROW_IS_GUEST = 4,
    SL_ROW_IS_LOSS = 8,
    SL_ROW_IS_THROTTLE = 16,
    SL_ROW_IS_COUNT = 32,
    SL_ROW_IS_ESTIMATE = 64,
    SL_ROW_WAS_NOT_COUNTED = 128
};

/* The samples' buffer is an array of these, by time. */
typedef struct sl_sample_row {
    union {
        uint64_t address;
        uint64_t count;
    };
    uint64_t time;
    int32_t pid;
    int32_t tid;
    uint32_t caller; /* its place in the system's `callers` plus one, or 0 */
    int16_t cpu;
    uint16_t event;
    uint16_t flags;
    uint64_t period;
    uint64_t ordinal;
} sl_sample_row;

static inline bool sl_has_build_id(const uint8_t id[SL_PERF_BUILD_ID_SIZE])
{
    for (unsigned i = 0; i < SL_PERF_BUILD_ID_SIZE; i++)
        if (id[i])
            return true;
    return false;
}

#endif
