/* The public functions of an open trace. */
#include "capture/perf/system.h"
#include "event/message.h"
#include "timeline/trace.h"

static bool end(sl_trace *trace, sl_error *error)
{
    trace->state = SL_TRACE_ENDED;
    return sl_trace_conclude(trace, error) &&
           (!trace->warnings.out_of_memory || sl_fail_memory(error));
}

static bool next_ranges(sl_trace *trace, sl_piece *piece, sl_error *error)
{
    *piece = (sl_piece){0};
    if (trace->state == SL_TRACE_ENDED)
        return true;
    if (trace->state == SL_TRACE_OPEN && !sl_merge_start(trace, error))
        return false;
    trace->state = SL_TRACE_READING;
    return sl_merge_next(trace, piece, error) && (piece->count || end(trace, error));
}

static bool next_instructions(sl_trace *trace, sl_piece *piece, sl_error *error)
{
    sl_expansion *expansion = &trace->expansion;
    if (!expansion->instructions)
        expansion->instructions =
            sl_arena_array(&trace->arena, SL_EXPANSION_EVENTS, sizeof(sl_event), error);
    if (!expansion->instructions ||
        (!expansion->rest.count && !next_ranges(trace, &expansion->rest, error)))
        return false;
    *piece = sl_expand(expansion, &trace->code);
    return true;
}

static bool outcome(const sl_trace *trace, sl_error *error)
{
    if (trace->failure.kind)
        *error = trace->failure;
    return !trace->failure.kind;
}

bool sl_read(sl_trace *trace, const sl_event **events, size_t *count, sl_error *error)
{
    sl_piece piece = {0};
    if (!trace->failure.kind && trace->detail == SL_DETAIL_INSTRUCTIONS)
        next_instructions(trace, &piece, &trace->failure);
    else if (!trace->failure.kind)
        next_ranges(trace, &piece, &trace->failure);
    *events = piece.events;
    *count = trace->failure.kind ? 0 : piece.count;
    return outcome(trace, error);
}

bool sl_trace_check_unread(sl_trace *trace, sl_error *error)
{
    trace->wants_ranges = trace->filter.keeps_others = true;
    return (trace->detail == SL_DETAIL_RANGES && trace->state == SL_TRACE_OPEN) ||
           sl_fail_as(error, SL_ERROR_USAGE,
                      "a question needs a trace that is opened for ranges, and not yet read");
}

void sl_trace_abridge(sl_trace *trace, uint32_t keep)
{
    if (!sl_window_is_set(&trace->active[0]->window))
        trace->brief = keep | SL_KEEP(SL_EVENT_RANGE) | SL_KEEP(SL_EVENT_RUNS);
}

static bool skim(sl_trace *trace, sl_error *error)
{
    sl_piece piece;
    /* A selection depends on each event. */
    if (sl_window_is_set(&trace->active[0]->window) || trace->detail == SL_DETAIL_PACKETS) {
        while (trace->state != SL_TRACE_ENDED)
            if (!next_ranges(trace, &piece, error))
                return false;
        return true;
    }
    return sl_skim_tracks(trace, error) && end(trace, error);
}

bool sl_skim(sl_trace *trace, sl_error *error)
{
    trace->expansion.rest.count = 0;
    if (!trace->failure.kind && trace->state != SL_TRACE_ENDED)
        skim(trace, &trace->failure);
    return outcome(trace, error);
}

const sl_source *sl_source_at(const sl_trace *trace, size_t index)
{
    return index < trace->track_count ? &trace->tracks[index].source : NULL;
}

const sl_warning *sl_warning_at(const sl_trace *trace, size_t index)
{
    return index < trace->warnings.count ? &trace->warnings.items[index] : NULL;
}

const sl_location *sl_locate(sl_trace *trace, const sl_event *event, uint64_t address)
{
    trace->location = sl_locate_event(trace, &trace->locator, event, address, true);
    return &trace->location;
}

const sl_message **sl_message_slot(const sl_trace *trace, const sl_event *event)
{
    const sl_track *track = &trace->tracks[event->source];
    if (event->type == SL_EVENT_PACKET)
        return track->device->binding ? (const sl_message **)&event->packet.message : NULL;
    bool has_one = sl_is_bus_event(event) ||
                   (track->device->listed && sl_has_room_for_message(event) && event->bus.message);
    return has_one ? (const sl_message **)&event->bus.message : NULL;
}

const sl_message *sl_message_of(const sl_trace *trace, const sl_event *event)
{
    const sl_message **slot = sl_message_slot(trace, event);
    return slot ? *slot : NULL;
}

bool sl_next_caller(const sl_trace *trace, size_t source, uint32_t *chain, uint64_t *address)
{
    const sl_perf_system *system = trace->tracks[source].device->system;
    if (!*chain || !system || *chain > system->caller_count)
        return false;
    *address = system->callers[*chain - 1].address;
    *chain = system->callers[*chain - 1].outer;
    return true;
}

const char *sl_packet_name(const sl_trace *trace, const sl_event *event)
{
    if (sl_message_slot(trace, event))
        return event->packet.message->layout->name;
    return trace->tracks[event->source].feed.decoder->protocol->packet_name(event->packet.kind);
}
