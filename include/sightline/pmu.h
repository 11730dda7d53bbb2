/* Counting and sampling with Linux's perf_event. */
#ifndef SIGHTLINE_PMU_H
#define SIGHTLINE_PMU_H

#include <sightline/output.h>

/* Zero is the default of every field but the first. What the fields point to must last as long as
 * the handle that is made from them. */
typedef struct sl_pmu_options {
    size_t size;      /* sizeof(sl_pmu_options) */
    const char *root; /* stands in for the root of /sys and /proc/sys */
    sl_listener listener;
    const char *const *events; /* each a list, as perf's -e takes it */
    size_t event_count;

    /* What is measured: the command, unless one of the next four is given. It then only says for
     * how long. */
    const char *const *command;
    size_t command_count;
    const char *pids; /* as in "12,34" */
    const char *tids;
    const char *cpus; /* as in "0,2-3" */
    bool all_cpus;
    bool ignores_children;
    uint64_t duration_ns;

    /* For counting. */
    uint64_t interval_ns;
    const char *record_path; /* a perf.data in which sl_write_counts() also keeps the counts */

    /* For sampling. */
    uint64_t frequency;
    uint64_t period;
    uint64_t ring_pages; /* for each CPU: a power of two */
    bool has_call_chains;
    bool has_data_addresses;
    bool is_forced;                  /* may go above the safe rate */
    const char *const *command_line; /* kept in the file */
    size_t command_line_count;
} sl_pmu_options;

/* Counting */

typedef struct sl_counting sl_counting;

/* May grow. */
typedef struct sl_count {
    const char *name;   /* as it was asked for */
    const char *reason; /* why it was not counted; NULL if it was, and the numbers hold */
    const char *note;   /* what the value leaves out, or NULL */
    const char *unit;   /* of the value times `scale`, or NULL */
    double scale;
    uint64_t value;
    uint64_t raw; /* what the counters held, before an estimate was scaled up */
    uint64_t enabled_ns;
    uint64_t running_ns;
    bool is_estimate;
    bool is_user_only; /* although more was asked for */
} sl_count;

/* Opens the counters. The command waits for the first sl_counting_next(). */
SL_API sl_counting *sl_counting_open(const sl_pmu_options *options, sl_error *error);

/* Also ends the command, if it still runs. */
SL_API void sl_counting_close(sl_counting *counting);

/* Waits for the end of the next interval, and gives its bounds on CLOCK_MONOTONIC_RAW. False once
 * the last was given. Without `interval_ns`, the whole run is one interval. */
SL_API bool sl_counting_next(sl_counting *counting, uint64_t *start_ns, uint64_t *end_ns);

SL_API const sl_count *sl_interval_count_at(const sl_counting *counting, size_t index);
SL_API const sl_count *sl_total_count_at(const sl_counting *counting, size_t index);

/* Counts to the end, and writes each interval as it passes, as text or JSON. */
SL_API bool sl_write_counts(sl_counting *counting, sl_format format, sl_destination to,
                            sl_error *error);

/* The command's status, as a shell gives it: 126 or 127 if it could not start, 128 and the number
 * of a signal that ended it. Without a command 0, or 1 if no event could be opened. */
SL_API int sl_counting_status_of(const sl_counting *counting);

/* Sampling */

typedef struct sl_sampling sl_sampling;

/* May grow. Each loss, throttle and pause is a gap in the file. */
typedef struct sl_sampling_summary {
    uint64_t samples;
    uint64_t lost;
    uint64_t throttles; /* by the kernel */
    uint64_t pauses;    /* by us, to stay under the safe rate */
    uint64_t safe_rate; /* 0 where it was forced */
    int status;         /* the command's, as for counting */
    bool is_started;    /* false if the command could not start, and no file was written */
} sl_sampling_summary;

/* Finds the safe rate, and opens the events. It fails if one of them cannot be sampled. */
SL_API sl_sampling *sl_sampling_open(const sl_pmu_options *options, sl_error *error);
SL_API void sl_sampling_close(sl_sampling *sampling);

/* Starts the command, and samples to the end, into a perf.data. */
SL_API bool sl_write_samples(sl_sampling *sampling, const char *path, sl_error *error);
SL_API const sl_sampling_summary *sl_sampling_summary_of(const sl_sampling *sampling);

/* What the kernel offers */

typedef struct sl_pmu_list sl_pmu_list;

/* May grow. */
typedef struct sl_pmu_offer {
    const char *name;
    const char *kind; /* such as "software", "arm" or "tracepoint" */
    const char *meaning;
    const char *reason;  /* why it does not open, or NULL */
    const char *only_on; /* the PMUs that have it, unless every kind of core does; or NULL */
    bool is_tried;       /* of many tracepoints, only the first are */
    bool can_sample;
    bool is_user_only;
} sl_pmu_offer;

/* Tries each event. A pattern is a kind, a part of a name, or a name with wildcards. With
 * none, all are listed. */
SL_API sl_pmu_list *sl_pmu_list_make(const sl_pmu_options *options, const char *const *patterns,
                                     size_t pattern_count, sl_error *error);
SL_API void sl_pmu_list_free(sl_pmu_list *list);

SL_API const sl_pmu_offer *sl_pmu_offer_at(const sl_pmu_list *list, size_t index);
SL_API bool sl_write_pmu_list(const sl_pmu_list *list, sl_format format, sl_destination to,
                              sl_error *error);

/* Whether sampling is safe */

typedef struct sl_pmu_check sl_pmu_check;

/* May grow. */
typedef struct sl_pmu_verdict {
    bool is_safe; /* for any tool, at the kernel's present limit */
    const char *reason;
    uint64_t sample_ns; /* 0 if it could not be measured */
    uint64_t safe_rate; /* samples a second on each core; 0 if nothing can be sampled */
    const char *fix;    /* the sysctl line that makes that the limit, or NULL */
} sl_pmu_verdict;

/* Changes nothing. */
SL_API sl_pmu_check *sl_pmu_check_make(const sl_pmu_options *options, sl_error *error);
SL_API void sl_pmu_check_free(sl_pmu_check *check);

SL_API const sl_pmu_verdict *sl_pmu_verdict_of(const sl_pmu_check *check);
SL_API bool sl_write_pmu_check(const sl_pmu_check *check, sl_format format, sl_destination to,
                               sl_error *error);

#endif
