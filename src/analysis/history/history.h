/* The inside of an sl_history. */
#ifndef SL_ANALYSIS_HISTORY_HISTORY_H
#define SL_ANALYSIS_HISTORY_HISTORY_H

#include "analysis/history/fold.h"
#include "analysis/history/recent.h"
#include "analysis/history/spins.h"
#include "analysis/point.h"

#include <sightline/history.h>

/* A core's steps; or one master's on another source, since masters repeat themselves apart. The
 * DDR channels, which share a master's accesses between them, count as one source. */
typedef struct sl_lane {
    sl_fold fold;
    const sl_master *master; /* or NULL */
    uint16_t source;
    bool is_core;
    sl_event last_code; /* the last range or instruction */
    sl_frame *frames;   /* a copy of the stack */
    size_t depth;
    const sl_stack *task;
    bool is_before_gap;
    bool is_of_ddr;
    sl_spin spin;
    sl_when when; /* of its last step */
    sl_core_history core;
} sl_lane;

struct sl_history {
    sl_consumer consumer;
    sl_pass pass;
    sl_lexicon lexicon;
    sl_history_options options;
    sl_point point; /* of no kind for the end */
    uint64_t occurrences;
    bool skips_halts; /* a debugger's, where any exception was asked for and no occurrence */
    bool only_counts; /* its occurrences, to find the last */
    uint64_t last_occurrence;
    sl_line_doubts counted_doubts;
    unsigned present; /* kinds of point */
    sl_recent recent;
    sl_spins spins;
    bool is_in_range; /* a piece of the range in hand is the newest event */
    sl_lane **lanes;  /* in the end, cores first */
    size_t lane_count;
    sl_index lane_places;
    bool *has_shown; /* by source: it has steps */

    bool is_found;
    uint16_t source; /* these are the point's */
    sl_when when;
    sl_pc pc;
    const char *label;
    sl_event *events;
    size_t event_count;
};

/* lanes.c. A core's lane is NULL once the pass has failed. */
sl_lane *sl_lane_of_core(sl_history *history, uint16_t source);
void sl_lanes_add_step(sl_history *history, const sl_tracker *core, const sl_event *event);
void sl_lanes_sort(sl_history *history);

/* cores.c */
void sl_lane_copy_stack(sl_history *history, sl_lane *lane);
void sl_lane_conclude(sl_history *history, sl_lane *lane);

#endif
