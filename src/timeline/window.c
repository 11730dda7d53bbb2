#include "timeline/window.h"

#include "event/time.h"

static bool is_time(sl_position position)
{
    return position.unit == SL_UNIT_NS || position.unit == SL_UNIT_TICKS;
}

static uint64_t in_unit_of(const sl_window *window, sl_position position, uint64_t ticks)
{
    return position.unit == SL_UNIT_NS ? sl_ticks_to_ns(ticks, window->clock_hz) : ticks;
}

static bool is_too_early(const sl_window *window, const sl_event *event)
{
    sl_position from = window->from;
    if (is_time(from))
        return sl_has_latest(event) && in_unit_of(window, from, event->clock_max) < from.value;
    if (from.unit == SL_UNIT_CYCLES)
        return window->cycles < from.value;
    uint64_t more = event->type == SL_EVENT_RANGE ? event->range.count - 1 : 0;
    return from.unit == SL_UNIT_INSTRUCTIONS && window->instructions + more < from.value;
}

bool sl_window_has_passed(const sl_window *window)
{
    return (window->to.unit == SL_UNIT_CYCLES && window->cycles >= window->to.value) ||
           (window->to.unit == SL_UNIT_INSTRUCTIONS && window->instructions >= window->to.value);
}

static bool is_too_late(const sl_window *window, const sl_event *event)
{
    sl_position to = window->to;
    if (is_time(to))
        return sl_has_earliest(event) && in_unit_of(window, to, event->clock) > to.value;
    return sl_window_has_passed(window);
}

bool sl_window_touches(const sl_window *window, uint64_t first_ticks, uint64_t last_ticks)
{
    sl_position from = window->from;
    sl_position to = window->to;
    return (!is_time(from) || in_unit_of(window, from, last_ticks) >= from.value) &&
           (!is_time(to) || in_unit_of(window, to, first_ticks) <= to.value);
}

static uint64_t address_after(const sl_code *code, const sl_event *event, uint64_t count)
{
    uint64_t address = event->range.start;
    if (event->range.isa != SL_ISA_T32)
        return address + 4 * count;
    sl_code_cursor cursor = {0};
    sl_instruction instruction;
    while (count-- && sl_code_fetch(code, &cursor, event->view, address | 1, &instruction))
        address += instruction.size;
    return address;
}

/* Only the code tells the size of each T32 instruction, and a listing may come without it. */
static bool must_stay_whole(sl_window *window, const sl_event *event)
{
    bool must = window->is_listing &&
                address_after(window->code, event, event->range.count) != event->range.end;
    window->has_uncut_range |= must;
    return must;
}

/* False where nothing is left. */
static bool cut_range(sl_window *window, sl_event *event)
{
    sl_range *range = &event->range;
    uint64_t first = window->instructions;
    bool cuts_end =
        window->to.unit == SL_UNIT_INSTRUCTIONS && window->to.value - first < range->count;
    bool cuts_start = window->from.unit == SL_UNIT_INSTRUCTIONS && window->from.value > first;
    if ((cuts_end || cuts_start) && must_stay_whole(window, event))
        return true;
    if (cuts_end) {
        range->count = window->to.value - first;
        range->end = address_after(window->code, event, range->count);
        range->branch = SL_BRANCH_NONE;
        range->taken = false;
        event->bus.message = NULL; /* a listing's line no longer describes it */
    }
    if (cuts_start) {
        uint64_t skipped = SL_MIN(window->from.value - first, range->count);
        range->start = address_after(window->code, event, skipped);
        range->count -= skipped;
        event->bus.message = NULL;
    }
    return range->count;
}

/* Leaves the instructions of a range that lie between the filter's addresses. */
static bool cut_to_addresses(sl_window *window, sl_event *event)
{
    const sl_transfer_filter *filter = window->filter;
    sl_range *range = &event->range;
    if ((range->start >= filter->range.low && range->end - 1 <= filter->range.high) ||
        must_stay_whole(window, event))
        return true;
    event->bus.message = NULL;
    for (; range->count && range->start < filter->range.low; range->count--)
        range->start = address_after(window->code, event, 1);
    sl_event rest = *event;
    for (; rest.range.count && rest.range.start <= filter->range.high; rest.range.count--)
        rest.range.start = address_after(window->code, &rest, 1);
    if (rest.range.count)
        *range = (sl_range){.start = range->start,
                            .end = rest.range.start,
                            .count = range->count - rest.range.count,
                            .isa = range->isa};
    return range->count;
}

static bool passes_filter(sl_window *window, sl_event *event)
{
    const sl_transfer_filter *filter = window->filter;
    if (!filter)
        return true;
    if (event->type == SL_EVENT_GAP)
        return window->has_transfers || filter->keeps_others || !filter->master_count;
    return sl_filter_passes(filter, event) &&
           (event->type != SL_EVENT_RANGE || filter->keeps_others ||
            cut_to_addresses(window, event));
}

void sl_window_select(sl_window *window, sl_piece *piece)
{
    size_t kept = 0;
    for (size_t i = 0; i < piece->count; i++) {
        sl_event event = piece->events[i];
        uint64_t instructions = event.type == SL_EVENT_RANGE ? event.range.count : 0;
        if (!is_too_early(window, &event) && !is_too_late(window, &event) &&
            (!instructions || cut_range(window, &event)) && passes_filter(window, &event)) {
            window->selected += !window->filter || event.type != SL_EVENT_GAP;
            sl_tally_add(&window->tally, &event);
            piece->events[kept++] = event;
        }
        window->instructions += instructions + (event.type == SL_EVENT_INSTRUCTION);
        window->cycles += event.type == SL_EVENT_CYCLES ? event.cycles.count : 0;
    }
    piece->count = kept;
}
