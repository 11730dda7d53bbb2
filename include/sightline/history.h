/* What led to a point in a trace. */
#ifndef SIGHTLINE_HISTORY_H
#define SIGHTLINE_HISTORY_H

#include <sightline/question.h>

typedef struct sl_history sl_history;

/* For `nth`. The trace is then read twice. */
#define SL_LAST_OCCURRENCE UINT64_MAX

/* Zero is the default of every field but the first. */
typedef struct sl_history_options {
    size_t size;             /* sizeof(sl_history_options) */
    const char *before;      /* a point; by default "end" */
    uint64_t nth;            /* which of its occurrences, from 1 */
    size_t count;            /* of events: by default 30, and at most 1,000,000 */
    bool instructions;       /* each one, in place of ranges */
    const char *const *maps; /* each "VIRTUAL=PHYSICAL+SIZE" */
    size_t map_count;
} sl_history_options;

/* Where a core was at the point. May grow. */
typedef struct sl_core_history {
    const char *name;
    const char *task;
    uint16_t source;
    uint64_t instructions; /* that it had run */
    const sl_site *stack;  /* innermost first; an exception is a function such as "[IRQ]" */
    size_t depth;
    bool is_before_gap; /* its trace was lost or off at the point, and this is how it was before */
    uint64_t turns;     /* of the loop that it was in, or 0 */
    sl_site loop;       /* the start of that loop, in the outermost function that it runs in */
    sl_when loop_start;
} sl_core_history;

/* Open the trace for ranges; this reads it to its end. It fails where the point does not occur.
 * Free the history before closing the trace. */
SL_API sl_history *sl_history_make(sl_trace *trace, const sl_history_options *options,
                                   sl_error *error);
SL_API void sl_history_free(sl_history *history);

/* The last events before the point, oldest first. */
SL_API const sl_event *sl_history_events_of(const sl_history *history, size_t *count);

SL_API const sl_core_history *sl_history_core_at(const sl_history *history, size_t index);

/* What the answer leaves out. */
SL_API const char *sl_history_note_at(const sl_history *history, size_t index);

/* As text, with loops folded, or as JSON. */
SL_API bool sl_write_history(const sl_history *history, sl_format format, sl_destination to,
                             sl_error *error);

#endif
