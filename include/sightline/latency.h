/* How long things took. */
#ifndef SIGHTLINE_LATENCY_H
#define SIGHTLINE_LATENCY_H

#include <sightline/question.h>

typedef struct sl_latency sl_latency;

/* Zero is the default of every field but the first. With nothing asked for, all is measured. */
typedef struct sl_latency_options {
    size_t size;          /* sizeof(sl_latency_options) */
    const char *function; /* these three take a name, or "all" */
    const char *handler;  /* an exception's name or number, or a function */
    const char *task;     /* its context ID, its number or its outermost function */
    bool requests;        /* on the buses, up to their responses */
    const char *start;    /* two points */
    const char *end;
    sl_unit unit; /* of `best`, in place of the most telling one; SL_UNIT_NS stands for ticks too */
    size_t rows;  /* of each kind that are written as text; 0 for all */
    const char *const *maps; /* each "VIRTUAL=PHYSICAL+SIZE" */
    size_t map_count;
} sl_latency_options;

typedef enum sl_measure_kind {
    SL_MEASURE_PAIR,      /* from one point to another, or from a marker to its master's next */
    SL_MEASURE_HANDLER,   /* from an exception to its return */
    SL_MEASURE_DISPATCH,  /* from an interrupt to the first function that it calls by a pointer */
    SL_MEASURE_PREEMPTED, /* a task's wait to run again, after an interrupt switched it out */
    SL_MEASURE_YIELDED,   /* the same after it gave way, which includes any time asleep */
    SL_MEASURE_REQUEST,
    SL_MEASURE_FUNCTION /* from its entry to its return */
} sl_measure_kind;

/* One of the durations. May grow. */
typedef struct sl_case {
    uint64_t nth;       /* which occurrence of its start this is, from 1; or 0 */
    const char *source; /* of its start */
    const char *core;   /* such as "Core0", or NULL */
    sl_when start;
    sl_when end;
    sl_interval duration;
    sl_site site; /* the call, or what the exception stopped, or the first point */
    bool has_instructions;
    uint64_t first_instruction; /* as the source counts them */
    uint64_t instructions;
    uint64_t exceptions;           /* taken meanwhile */
    sl_site hottest;               /* where most of them ran */
    uint64_t hottest_instructions; /* at least this many; 0 where no place stands out */
    const sl_site *writers;        /* the stores that can have written the marker that began it */
    size_t writer_count;
    const char *marker_before; /* of a pair; or NULL */
    const char *master;        /* these three are of the access or response that ended it */
    bool has_address;
    uint64_t address;
} sl_case;

/* The durations in one unit. The true figure lies within each interval. May grow. */
typedef struct sl_spread {
    sl_unit unit; /* none where there are no such durations */
    uint64_t count;
    sl_interval min;
    sl_interval median;
    sl_interval p99;
    sl_interval max;
    bool is_approximate; /* cycles were counted near the ends, and not at them */
    bool is_bounded;     /* some durations are known only within bounds */
    const sl_bin *bars;  /* the histogram, of the upper bounds */
    size_t bar_count;
    const sl_case *worst; /* never NULL */
} sl_spread;

/* May grow. */
typedef struct sl_measure {
    sl_measure_kind kind;
    const char *name;
    uint64_t count;
    uint64_t unfinished;   /* starts that a gap, the end of the trace or another start cut off */
    uint64_t unordered;    /* of `count`: the bounds do not show that the start came first */
    const sl_spread *time; /* these three are never NULL */
    const sl_spread *cycles;
    const sl_spread *instructions;
    const sl_spread *best; /* the most telling of the three, or NULL */
} sl_measure;

/* Reads the trace to its end. Free the result before closing the trace. */
SL_API sl_latency *sl_latency_make(sl_trace *trace, const sl_latency_options *options,
                                   sl_error *error);
SL_API void sl_latency_free(sl_latency *latency);

/* By kind, and then the longest worst case first. */
SL_API const sl_measure *sl_measure_at(const sl_latency *latency, size_t index);
SL_API const char *sl_measure_kind_name(sl_measure_kind kind);

/* What could not be measured, and what would allow it. */
SL_API const char *sl_latency_note_at(const sl_latency *latency, size_t index);

SL_API bool sl_write_latency(const sl_latency *latency, sl_format format, sl_destination to,
                             sl_error *error);

#endif
