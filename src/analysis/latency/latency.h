/* The inside of an sl_latency. */
#ifndef SL_ANALYSIS_LATENCY_LATENCY_H
#define SL_ANALYSIS_LATENCY_LATENCY_H

#include "analysis/bus/witness.h"
#include "analysis/distribution.h"
#include "analysis/exchanges.h"
#include "analysis/point.h"

/* One end of a duration. */
typedef struct sl_instant {
    sl_moment moment;
    uint64_t exceptions; /* that its core had taken */
    uint32_t cycle_step; /* about how far the cycle count may lag */
    uint16_t source;
    bool is_on_core;
} sl_instant;

enum { SL_HOT_SPOTS = 4, SL_MAX_MARKER_PAIRS = 1024, SL_MAX_WRITERS = 8 };

/* Where many instructions ran. Each count is a floor; any place with more than a fifth of all is
 * here (Misra and Gries's summary). */
typedef struct sl_hot_spots {
    struct sl_hot_spot {
        sl_pc pc;
        uint64_t instructions;
    } spots[SL_HOT_SPOTS];
} sl_hot_spots;

typedef struct sl_duration {
    sl_instant start;
    sl_instant end;
    uint64_t nth;
    sl_pc pc;
    bool is_return_address; /* so the place meant is the call before `pc` */
    struct sl_hot_spot hottest;
    const sl_master *master; /* these three are of an access that ended it */
    uint64_t address;
    bool has_address;
} sl_duration;

typedef struct sl_scale {
    sl_distribution least;
    sl_distribution most; /* empty but for time */
    sl_interval longest;
    sl_duration worst;
    sl_unit unit;
    sl_spread spread; /* these three are what the measure points to */
    sl_histogram histogram;
    sl_case described;
} sl_scale;

/* A measure that is being taken. */
typedef struct sl_gauge {
    sl_measure measure;
    sl_scale time;
    sl_scale cycles;
    sl_scale instructions;
    double cycle_error;
    uint64_t starts;
    uint64_t cut_short; /* calls, by a gap */
    bool is_wanted;
} sl_gauge;

typedef struct sl_core_watch {
    uint64_t exceptions;
    uint64_t last_break; /* in the count of `breaks` */
    uint32_t cycle_step;
    uint8_t last_branch; /* sl_branch */
    bool is_in_gap;
    bool was_filtered; /* trace was off, and so a handler may have begun unseen */
    bool has_ended_pair;
    unsigned points; /* the kinds that it has shown */
    sl_witness witness;
} sl_core_watch;

typedef struct sl_origin_of_pair {
    sl_pc writers[SL_MAX_WRITERS];
    size_t writer_count; /* which may be more than are kept */
    sl_marker before;
    bool has_before;
} sl_origin_of_pair;

/* A start that awaits its end, on one source and from one master. */
typedef struct sl_open_start {
    sl_duration duration;
    sl_marker marker; /* where it is one */
    sl_gauge *gauge;  /* where that is known already */
    uint64_t order;
    bool is_open;
    bool awaits_writers;
    sl_origin_of_pair origin;
} sl_open_start;

typedef struct sl_open_starts {
    sl_open_start *items;
    size_t count;
    sl_index places;
} sl_open_starts;

struct sl_latency {
    sl_consumer consumer;
    sl_pass own_pass; /* unless it shares another's */
    sl_lexicon lexicon;
    sl_latency_options options;
    bool is_overview;
    unsigned present; /* kinds of point */
    sl_gauge **gauges;
    size_t gauge_count;
    size_t shown_count; /* in the end, these come first */
    sl_index gauge_places;
    sl_core_watch *cores; /* by source */
    size_t source_count;
    uint64_t breaks;

    sl_namesakes functions; /* calls.c */
    sl_namesakes handlers;
    struct sl_shadow_stack *shadows; /* by stack */
    size_t shadow_count;
    uint64_t unseen_exceptions; /* returns with no traced entry */
    size_t first_blind_note;    /* from here on, the notes say what gaps may hide */

    sl_open_starts waiting_tasks; /* waits.c */
    sl_exchanges exchanges;

    sl_open_starts dwt_exceptions; /* dwt.c */

    const sl_event *event; /* origin.c: the one in hand, or NULL within a range */
    sl_marker last_marker;
    bool has_last_marker;
    size_t awaited_writers;
    sl_origin_of_pair worst_origin;

    sl_point start; /* pairs.c */
    sl_point end;
    sl_gauge *pair;
    uint64_t ends;
    sl_open_starts starts;
    sl_instant early_end;
    bool has_early_end;
    sl_open_starts last_markers;
    size_t marker_gauges;
};

/* For a pass that others share. The result is there once the pass has run. */
sl_latency *sl_latency_begin(sl_pass *pass, const sl_latency_options *options, sl_error *error);

/* gauge.c. A new gauge has no name yet. These give NULL only where the pass has failed. */
sl_gauge *sl_gauge_of(sl_latency *latency, sl_measure_kind kind, uint64_t a, uint64_t b);
bool sl_has_gauge(const sl_latency *latency, sl_measure_kind kind, uint64_t a, uint64_t b);
sl_open_start *sl_open_start_of(sl_latency *latency, sl_open_starts *starts, uint64_t a,
                                uint64_t b);
sl_instant sl_instant_at(const sl_latency *latency, const sl_tracker *core,
                         const sl_moment *moment);
sl_instant sl_instant_of(const sl_latency *latency, const sl_tracker *core, const sl_event *event);
sl_when sl_when_of_instant(const sl_latency *latency, const sl_instant *instant);
void sl_gauge_add(sl_latency *latency, sl_gauge *gauge, const sl_duration *duration);
void sl_gauge_add_time(sl_latency *latency, sl_gauge *gauge, const sl_duration *duration,
                       sl_interval time, sl_unit unit);
void sl_gauge_free(sl_gauge *gauge);

/* summary.c */
void sl_gauge_conclude(sl_latency *latency, sl_gauge *gauge);

/* conclude.c: puts the measures in order, or fails for want of what was asked. */
void sl_latency_conclude(sl_latency *latency);

/* calls.c */
void sl_calls_enter(sl_latency *latency, const sl_tracker *core, const sl_frame *frame);
void sl_calls_run(sl_latency *latency, const sl_tracker *core, const sl_event *piece);
void sl_calls_leave(sl_latency *latency, const sl_tracker *core, const sl_stack *stack,
                    sl_exit exit);
void sl_calls_free(sl_latency *latency);

/* `name` is in brackets. */
bool sl_is_chosen_exception(const sl_latency *latency, const char *name, unsigned number);

/* dwt.c */
void sl_dwt_take_exception(sl_latency *latency, const sl_tracker *core, const sl_event *event);

/* origin.c */
void sl_origin_take(sl_latency *latency, const sl_event *event);
void sl_origin_begin(sl_latency *latency, sl_open_start *start);
void sl_origin_end(sl_latency *latency, sl_open_start *start);
void sl_origin_describe(sl_latency *latency, sl_case *worst);

/* waits.c */
void sl_waits_switch(sl_latency *latency, const sl_tracker *core, const sl_stack *from);
void sl_waits_name_tasks(sl_latency *latency);
void sl_waits_take_response(sl_latency *latency, const sl_tracker *core, const sl_event *event);

/* pairs.c */
void sl_pairs_take(sl_latency *latency, const sl_duration *at, uint64_t master, bool is_start,
                   bool is_end);
void sl_pairs_take_marker(sl_latency *latency, const sl_tracker *core, const sl_event *event);
void sl_pairs_break(sl_latency *latency, uint16_t source);

static inline bool sl_wants_all(const char *choice)
{
    return choice && strcmp(choice, "all") == 0;
}

#endif
