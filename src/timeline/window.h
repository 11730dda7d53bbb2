/* Selecting one source's events by --from and --to, and by what they transfer. */
#ifndef SL_TIMELINE_WINDOW_H
#define SL_TIMELINE_WINDOW_H

#include "timeline/feed.h"
#include "timeline/filter.h"

/* Set the first seven, and zero the rest. */
typedef struct sl_window {
    sl_position from;
    sl_position to;
    uint64_t clock_hz;
    const sl_code *code;
    const sl_transfer_filter *filter; /* or NULL */
    bool has_transfers;               /* so its gaps matter to the filter */
    bool is_listing;                  /* so its ranges may have no code to cut them by */
    uint64_t instructions;            /* so far, selected or not */
    uint64_t cycles;
    uint64_t selected;
    bool has_uncut_range; /* one that reaches past the selection, for want of code */
    sl_tally tally;       /* of the selected events */
} sl_window;

static inline bool sl_window_uses(const sl_window *window, sl_unit unit)
{
    return window->from.unit == unit || window->to.unit == unit;
}

static inline bool sl_window_is_set(const sl_window *window)
{
    return window->from.unit || window->to.unit || window->filter;
}

/* Keeps what may lie in the window, cutting ranges at a count of instructions. */
void sl_window_select(sl_window *window, sl_piece *piece);

/* Whether no later event can be selected. A clock can go back, so only a count tells. */
bool sl_window_has_passed(const sl_window *window);

/* Whether its limits in time, if it has any, leave some of this stretch. */
bool sl_window_touches(const sl_window *window, uint64_t first_ticks, uint64_t last_ticks);

#endif
