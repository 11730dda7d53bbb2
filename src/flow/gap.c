/* The order of events: ranges that grow, and gaps that stay open. */
#include "flow/gap.h"

void sl_flow_end_range(sl_flow *flow)
{
    if (flow->growing.range.count)
        sl_emit(flow->sink, &flow->growing);
    flow->growing.range.count = 0;
}

void sl_flow_add_range(sl_flow *flow, sl_range range)
{
    sl_range *growing = &flow->growing.range;
    if (!sl_sink_keeps(flow->sink, SL_EVENT_RANGE) && !growing->count) {
        flow->sink->tally.instructions += range.count;
        return;
    }
    if (growing->count) {
        range.start = growing->start;
        range.count += growing->count;
    }
    flow->growing = (sl_event){.type = SL_EVENT_RANGE, .view = flow->view, .range = range};
    /* Where each instruction takes an atom, those up to a branch still make one range. */
    if (range.branch || !(flow->config.specials & SL_SPECIAL_ANY) ||
        !sl_sink_keeps(flow->sink, SL_EVENT_RANGE))
        sl_flow_end_range(flow);
}

void sl_flow_close_gap(sl_flow *flow, bool has_to, uint64_t to)
{
    if (!sl_flow_in_gap(flow))
        return;
    flow->held[0].gap.has_to = has_to;
    flow->held[0].gap.to = has_to ? sl_pc_address(to) : 0;
    for (unsigned i = 0; i < flow->held_count; i++)
        sl_emit(flow->sink, &flow->held[i]);
    flow->held_count = 0;
}

void sl_flow_finish(sl_flow *flow)
{
    sl_flow_end_range(flow);
    sl_flow_close_gap(flow, false, 0);
}

/* Cycle counts come with every atom, and would crowd everything else out of a gap. */
static bool add_to_held_cycles(sl_flow *flow, const sl_event *event)
{
    sl_event *last = &flow->held[flow->held_count ? flow->held_count - 1 : 0];
    bool adds = flow->held_count && event->type == SL_EVENT_CYCLES &&
                last->type == SL_EVENT_CYCLES && event->cycles.has_count && last->cycles.has_count;
    if (adds)
        last->cycles.count += event->cycles.count;
    return adds;
}

void sl_flow_emit(sl_flow *flow, sl_event event)
{
    sl_flow_end_range(flow);
    if (add_to_held_cycles(flow, &event))
        return;
    event.view = flow->view;
    if (flow->held_count == SL_FLOW_HELD_EVENTS)
        sl_flow_close_gap(flow, false, 0);
    if (sl_flow_in_gap(flow))
        flow->held[flow->held_count++] = event;
    else
        sl_emit(flow->sink, &event);
}

static bool is_about_code(unsigned cause)
{
    return cause == SL_GAP_IMAGE_MISSING || cause == SL_GAP_IMAGE_MISMATCH ||
           cause == SL_GAP_UNSUPPORTED;
}

static bool loses_bytes(unsigned cause)
{
    return !is_about_code(cause) && cause != SL_GAP_TRACE_OFF && cause != SL_GAP_NO_SYNC;
}

/* Trace is turned on at its start and after every loss; neither is a gap of its own. */
static bool is_restart(const sl_flow *flow, sl_gap_cause cause)
{
    return cause == SL_GAP_TRACE_OFF && flow->position == SL_POSITION_UNKNOWN &&
           (!flow->has_begun || (flow->is_lost && !is_about_code(flow->why_lost)));
}

void sl_flow_lose(sl_flow *flow, sl_gap_cause cause)
{
    if (is_restart(flow, cause))
        return;
    sl_flow_finish(flow);
    bool has_from = flow->position >= SL_POSITION_GIVEN;
    flow->held[flow->held_count++] =
        (sl_event){.type = SL_EVENT_GAP,
                   .view = flow->view,
                   .gap = {.from = has_from ? sl_pc_address(sl_flow_pc(flow)) : 0,
                           .offset = flow->offset,
                           .cause = (uint8_t)cause,
                           .unit = flow->config.specials & SL_SPECIAL_ANY ? SL_LOST_INSTRUCTIONS
                                                                          : SL_LOST_BRANCHES,
                           .has_from = has_from}};
    flow->position = SL_POSITION_UNKNOWN;
    flow->is_lost = true;
    flow->why_lost = cause;
    /* Calls and returns inside the gap changed the trace unit's stack, and not our copy. */
    flow->returns.depth = 0;
    flow->why_no_return = is_about_code(cause) ? cause : SL_GAP_NO_SYNC;
    if (loses_bytes(cause))
        flow->has_context = false;
}

void sl_flow_skip(sl_flow *flow)
{
    bool continues = flow->is_lost && is_about_code(flow->why_lost);
    if (!sl_flow_in_gap(flow))
        sl_flow_lose(flow, continues ? flow->why_lost : SL_GAP_NO_SYNC);
}

void sl_flow_skip_branch(sl_flow *flow)
{
    sl_flow_skip(flow);
    flow->held[0].gap.lost++;
}
