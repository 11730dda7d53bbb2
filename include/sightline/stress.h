/* A bring-up test of whether a kernel survives hard use of perf_event. It may crash the machine. */
#ifndef SIGHTLINE_STRESS_H
#define SIGHTLINE_STRESS_H

#include <sightline/output.h>

typedef struct sl_stress sl_stress;

/* Zero is the default of every field but `size`. */
typedef struct sl_stress_options {
    size_t size;      /* sizeof(sl_stress_options) */
    bool is_accepted; /* that this machine may crash; without it, nothing is done */
    uint64_t seed;
    uint64_t duration_ns; /* 10 s; a replay runs to its end */
    uint64_t calls;       /* ends sooner, after so many */
    uint64_t rate;        /* samples a second, of all events together; 4,000 */
    const char *log;      /* a new file or a serial port; pmu-stress.log */
    const char *replay;   /* a log to take the calls from, in place of the seed */
    const char *reduced;  /* with `replay`: cut it down to the calls that matter, into this file */
    sl_listener listener;
} sl_stress_options;

typedef enum sl_stress_verdict {
    SL_STRESS_SURVIVED,
    SL_STRESS_DIED,      /* the process that makes the calls was killed */
    SL_STRESS_HUNG,      /* a call did not return */
    SL_STRESS_COMPLAINED /* the kernel's log has a warning, an oops or a lockup */
} sl_stress_verdict;

/* Fixed, since it comes in an array. */
typedef struct sl_stress_tally {
    const char *name;
    uint64_t succeeded;
    uint64_t refused;  /* by the kernel */
    uint64_t withheld; /* not made: it would break a bound, or needs one that failed */
} sl_stress_tally;

/* Of a reduction, only `is_interrupted`, `calls` (those that are left) and `trials`. May grow. */
typedef struct sl_stress_result {
    sl_stress_verdict verdict;
    const char *finding; /* what went wrong, and at which call; or NULL */
    bool is_interrupted;
    uint64_t calls;
    uint64_t trials;
    const sl_stress_tally *tallies; /* one for each kind of call */
    size_t tally_count;
} sl_stress_result;

/* Makes the calls in a child process, each once it is durably in the log. A bad verdict is no
 * failure. A reduction that ends in a crash, or fails by asking for a restart, carries on when it
 * is called again with the same options. */
SL_API sl_stress *sl_stress_make(const sl_stress_options *options, sl_error *error);
SL_API void sl_stress_free(sl_stress *stress);

SL_API const sl_stress_result *sl_stress_result_of(const sl_stress *stress);

/* Text or JSON. */
SL_API bool sl_write_stress(const sl_stress *stress, sl_format format, sl_destination to,
                            sl_error *error);

#endif
