/* What went wrong on the buses, and who did it. */
#ifndef SIGHTLINE_BUS_H
#define SIGHTLINE_BUS_H

#include <sightline/question.h>

typedef struct sl_bus_review sl_bus_review;

/* Zero is the default of every field but the first. */
typedef struct sl_bus_options {
    size_t size;                  /* sizeof(sl_bus_options) */
    const char *who;              /* accesses to list, as "[read:|write:]RANGE[@[!]MASTER]" */
    const char *const *forbidden; /* accesses that are faults, in the same form */
    size_t forbidden_count;
    const char *const *memory; /* ranges, added to the capture's memory map */
    size_t memory_count;
    const char *const *cacheable; /* ranges whose writes are write-backs, unless the trace says */
    size_t cacheable_count;
    const char *const *maps; /* each "VIRTUAL=PHYSICAL+SIZE" */
    size_t map_count;
    /* These three are in nanoseconds, which need the clock's frequency, or in ticks. */
    sl_position slow;   /* a latency that is a fault */
    sl_position window; /* how near two writes are close together; by default 10 us */
    sl_position skew;   /* how long an access may take to reach the bus; by default 1 us, or 0 where
                           the capture is simulated */
    size_t rows;        /* of each list that are written as text; 0 for all */
} sl_bus_options;

typedef enum sl_evidence {
    SL_EVIDENCE_TRACED,   /* data trace names the instruction */
    SL_EVIDENCE_ADDRESS,  /* it ran at the time, and the code shows that it used the address */
    SL_EVIDENCE_POSSIBLE, /* it ran at the time, and its address is not known */
    SL_EVIDENCE_STACK     /* the same, and it addresses the stack */
} sl_evidence;

/* An instruction that may have made an access. Fixed, since it comes in arrays. */
typedef struct sl_suspect {
    const char *core;
    sl_site site;
    sl_evidence evidence;
} sl_suspect;

typedef struct sl_nearby_marker {
    const char *name; /* NULL where there is none */
    sl_when when;
} sl_nearby_marker;

/* Accesses of one master that have the same suspects. May grow. */
typedef struct sl_blame {
    const char *source;
    const char *master;   /* NULL where the trace does not say */
    const char *variable; /* such as "table+0x8", or NULL */
    sl_access access;
    sl_bus_cache cache;
    uint64_t count;
    sl_when first;
    sl_when when; /* this and what follows are of the last one */
    uint64_t address;
    uint64_t data;
    bool has_address;
    bool has_data;
    unsigned size;
    const sl_suspect *suspects; /* the strongest evidence first */
    size_t suspect_count;
    const char *caveat; /* why there are none, or why there may be others; or NULL */
    sl_nearby_marker before;
    sl_nearby_marker after;
} sl_blame;

typedef enum sl_bus_finding_kind {
    SL_BUS_FINDING_WHO, /* the answer to `who` */
    SL_BUS_FINDING_FORBIDDEN,
    SL_BUS_FINDING_UNMAPPED,
    SL_BUS_FINDING_ERROR,
    SL_BUS_FINDING_UNANSWERED,
    SL_BUS_FINDING_RETRIES,
    SL_BUS_FINDING_RACE,
    SL_BUS_FINDING_CONGESTION,
    SL_BUS_FINDING_SLOW,
    SL_BUS_FINDING_SHARED,
    SL_BUS_FINDING_HOT
} sl_bus_finding_kind;

/* May grow. */
typedef struct sl_bus_finding {
    sl_bus_finding_kind kind;
    bool is_fault; /* false for what healthy programs do too */
    const char *summary;
    const char *subject; /* the variable, address or port that it is about */
    uint64_t count;
    bool has_addresses;
    sl_interval addresses;
    const sl_blame *const *blames;
    size_t blame_count;
    bool is_sampled;   /* the blames are of some of the accesses, and count only those */
    uint64_t unlisted; /* accesses past the limit on blames */
} sl_bus_finding;

/* The traffic of a stretch of time. Fixed, since it comes in arrays. */
typedef struct sl_load {
    uint64_t accesses;
    uint64_t bytes;
    uint64_t latency_sum;
    uint64_t latency_count;
    uint64_t max_latency;
    uint64_t max_depth; /* of the queue */
} sl_load;

/* One port's traffic, or one master's on one port or on all the DDR channels. All have the same
 * periods. May grow. */
typedef struct sl_traffic {
    const char *name;
    const char *bus;  /* "ddr", "noc", "pcie", "message" or "data" */
    const char *port; /* of a master's: the one that saw it, or NULL for all of that kind */
    bool is_master;
    sl_load total;
    uint64_t gaps;
    sl_unit unit;   /* of the times and latencies; none where there is no time */
    uint64_t start; /* of the first period */
    uint64_t period;
    const sl_load *periods;
    size_t period_count;
    const size_t *busiest; /* indexes of `periods`, the busiest first */
    size_t busiest_count;
} sl_traffic;

/* Reads the trace to its end, and fails where it has no bus events. Free the review before closing
 * the trace. */
SL_API sl_bus_review *sl_bus_review_make(sl_trace *trace, const sl_bus_options *options,
                                         sl_error *error);
SL_API void sl_bus_review_free(sl_bus_review *review);

/* Faults come before other findings, and ports before masters. A note says what could not be looked
 * for, and what would allow it. */
SL_API const sl_bus_finding *sl_bus_finding_at(const sl_bus_review *review, size_t index);
SL_API const sl_traffic *sl_traffic_at(const sl_bus_review *review, size_t index);
SL_API const char *sl_bus_note_at(const sl_bus_review *review, size_t index);

SL_API const char *sl_bus_finding_kind_name(sl_bus_finding_kind kind);

SL_API bool sl_write_bus_review(const sl_bus_review *review, sl_format format, sl_destination to,
                                sl_error *error);

#endif
