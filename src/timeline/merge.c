/* Merging the tracks by time. An event's place is the earliest it can have happened. */
#include "capture/listing/listing.h"
#include "event/time.h"
#include "timeline/trace.h"

SL_ALWAYS_INLINE void update_key(sl_track *track)
{
    const sl_event *event = track->piece.events;
    if (event->timing == SL_TIME_UNKNOWN)
        return; /* it stays with the event before it */
    uint64_t ticks = sl_has_earliest(event) ? event->clock : event->clock_max;
    uint64_t hz = track->source.clock_hz;
    if (ticks != track->key.ticks || track->key.order == SL_ORDER_APART)
        track->key = (sl_merge_key){.order = hz ? SL_ORDER_BY_NS : SL_ORDER_BY_TICKS,
                                    .time = hz ? sl_ticks_to_ns(ticks, hz) : ticks,
                                    .ticks = ticks};
}

SL_ALWAYS_INLINE bool comes_before(const sl_track *a, const sl_track *b)
{
    bool are_timed = a->key.order != SL_ORDER_APART && b->key.order != SL_ORDER_APART;
    if (are_timed && a->domain != b->domain)
        return a->domain < b->domain;
    if (a->key.order != b->key.order)
        return a->key.order < b->key.order;
    if (a->key.time != b->key.time)
        return a->key.time < b->key.time;
    return a->key.ticks != b->key.ticks ? a->key.ticks < b->key.ticks : a < b;
}

static bool stop_selecting(sl_track *track, sl_error *error)
{
    track->is_selecting = false;
    return sl_feed_start(&track->feed, 0, 1, error);
}

static void drop_bare_stamps(sl_piece *piece)
{
    size_t kept = 0;
    while (kept < piece->count && piece->events[kept].type != SL_EVENT_BARE_STAMP)
        kept++;
    for (size_t i = kept; i < piece->count; i++)
        if (piece->events[i].type != SL_EVENT_BARE_STAMP)
            piece->events[kept++] = piece->events[i];
    piece->count = kept;
}

static bool tidy_software_trace(const sl_trace *trace, sl_track *track, sl_error *error)
{
    drop_bare_stamps(&track->piece);
    if (!trace->markers.has_text || track->device->listed)
        return true;
    if (!track->joiner)
        track->joiner = sl_line_joiner_new(&trace->markers, error);
    return track->joiner &&
           sl_join_lines(track->joiner, &track->piece, sl_feed_has_ended(&track->feed), error);
}

static __attribute__((noinline)) bool refill(sl_trace *trace, sl_track *track, sl_error *error)
{
    while (!track->piece.count && !sl_feed_has_ended(&track->feed)) {
        if (track->is_selecting && sl_window_has_passed(&track->window) &&
            !stop_selecting(track, error))
            return false;
        if (!sl_feed_next(&track->feed, &track->piece, error))
            return false;
        if (trace->detail != SL_DETAIL_PACKETS && !trace->brief && !track->device->listed &&
            !sl_clock_stamp(&track->clock, &track->feed, track->piece, error))
            return false;
        if ((track->feed.decoder->protocol->is_software || track->device->listed) &&
            !tidy_software_trace(trace, track, error))
            return false;
        for (size_t i = 0; track->link.error && i < track->piece.count; i++)
            sl_link_bound(&track->link, &track->piece.events[i]);
        if (sl_window_is_set(&track->window))
            sl_window_select(&track->window, &track->piece);
        if (track->piece.count)
            update_key(track);
    }
    if (!track->piece.count)
        sl_feed_stop(&track->feed);
    return true;
}

/* Leaves out a source that lacks what the window is measured in. */
static bool require(sl_trace *trace, sl_track *track, uint32_t kind, const char **lacking,
                    sl_error *error)
{
    sl_event first;
    size_t count = 0;
    if (!sl_feed_peek(&track->feed, kind, &first, 1, &count, error))
        return false;
    if (count)
        return true;
    *lacking = kind == SL_KEEP_STAMPS             ? "timestamps"
               : kind == SL_KEEP(SL_EVENT_CYCLES) ? "cycle counts"
                                                  : "instructions";
    /* Nothing is lost with a source that sent nothing, such as a core that never ran. */
    uint32_t any = trace->detail == SL_DETAIL_PACKETS ? SL_KEEP(SL_EVENT_PACKET) : SL_KEEP_FLOW;
    if (!sl_feed_peek(&track->feed, any, &first, 1, &count, error))
        return false;
    if (count)
        sl_warn(&trace->warnings, "no-clock", "%s is left out: it has no %s for --from and --to",
                track->source.name, *lacking);
    return stop_selecting(track, error);
}

static bool has_program(const sl_track *track)
{
    if (track->device->listed)
        return track->source.core;
    return !track->feed.decoder->protocol->is_software && !track->device->system;
}

bool sl_merge_start(sl_trace *trace, sl_error *error)
{
    uint32_t keep = trace->detail == SL_DETAIL_PACKETS ? SL_KEEP(SL_EVENT_PACKET) : SL_KEEP_FLOW;
    keep = trace->brief ? trace->brief : keep;
    keep &= trace->wants_ranges ? ~SL_KEEP(SL_EVENT_INSTRUCTION) : UINT32_MAX;
    const char *lacking = NULL;
    bool has_any = false;
    sl_assign_domains(trace);
    for (size_t i = 0; i < trace->active_count; i++) {
        sl_track *track = trace->active[i];
        const sl_window *window = &track->window;
        track->key.order = trace->brief ? SL_ORDER_BY_NS : SL_ORDER_APART;
        /* A first line with no time must not hold back the others. */
        if (!trace->brief && track->device->listed && track->device->listed->has_times)
            track->key.order = track->source.clock_hz ? SL_ORDER_BY_NS : SL_ORDER_BY_TICKS;
        track->is_selecting = true;
        bool uses_time =
            sl_window_uses(window, SL_UNIT_NS) || sl_window_uses(window, SL_UNIT_TICKS);
        if (!sl_feed_start(&track->feed, keep, trace->active_count, error) ||
            (uses_time && !require(trace, track, SL_KEEP_STAMPS, &lacking, error)) ||
            (sl_window_uses(window, SL_UNIT_CYCLES) &&
             !require(trace, track, SL_KEEP(SL_EVENT_CYCLES), &lacking, error)) ||
            (sl_window_uses(window, SL_UNIT_INSTRUCTIONS) && !has_program(track) &&
             !require(trace, track, SL_KEEP(SL_EVENT_RANGE), &lacking, error)))
            return false;
        has_any |= track->is_selecting;
    }
    return has_any ||
           sl_fail(error, "%s: the trace has no %s%s", trace->captures[0].path, lacking,
                   has_program(trace->active[0]) ? "; select with insns, as in --to 1000insns"
                                                 : " for --from and --to");
}

/* An event without a time keeps the key of the one before it. */
static void pass_events(sl_track *track, size_t count)
{
    if (!count)
        return;
    track->piece.events += count - 1;
    update_key(track);
    track->piece.events++;
    if (track->piece.count -= count)
        update_key(track);
}

/* The ports of a monitor take turns at nearly every event. Where nothing else is left, their events
 * are copied into one piece, with no branch on whose turn it is. */
static bool weave(sl_trace *trace, sl_track *a, sl_track *b, sl_piece *piece)
{
    if (!a->feed.decoder->bus || !b->feed.decoder->bus || a->domain != b->domain ||
        a->source.clock_hz != b->source.clock_hz)
        return false;
    const sl_event *from_a = a->piece.events;
    const sl_event *from_b = b->piece.events;
    const sl_event *end_a = from_a + SL_MIN(a->piece.count, SL_COUNT(trace->woven) / 2);
    const sl_event *end_b = from_b + SL_MIN(b->piece.count, SL_COUNT(trace->woven) / 2);
    size_t source_a = (size_t)(a - trace->tracks);
    size_t source_b = (size_t)(b - trace->tracks);
    sl_event *into = trace->woven;
    for (; from_a < end_a && from_b < end_b && from_a->timing == SL_TIME_MEASURED &&
           from_b->timing == SL_TIME_MEASURED;
         into++) {
        size_t takes_b = from_b->clock < from_a->clock;
        *into = *(const sl_event *[]){from_a, from_b}[takes_b];
        into->source = (uint16_t)(source_a + takes_b * (source_b - source_a));
        from_a += 1 - takes_b;
        from_b += takes_b;
    }
    pass_events(a, (size_t)(from_a - a->piece.events));
    pass_events(b, (size_t)(from_b - b->piece.events));
    *piece = (sl_piece){trace->woven, (size_t)(into - trace->woven)};
    return piece->count;
}

bool sl_merge_next(sl_trace *trace, sl_piece *piece, sl_error *error)
{
    sl_track *first = NULL;
    sl_track *second = NULL;
    size_t live = 0;
    for (size_t i = 0; i < trace->active_count; i++) {
        sl_track *track = trace->active[i];
        if (!track->piece.count && !refill(trace, track, error))
            return false;
        if (!track->piece.count)
            continue;
        live++;
        if (!first || comes_before(track, first)) {
            second = first;
            first = track;
        } else if (!second || comes_before(track, second)) {
            second = track;
        }
    }
    if (live == 2 && weave(trace, SL_MIN(first, second), SL_MAX(first, second), piece))
        return true;
    *piece = (sl_piece){first ? first->piece.events : NULL, 0};
    while (first && first->piece.count && (!second || comes_before(first, second))) {
        first->piece.events++->source = (uint16_t)(first - trace->tracks);
        piece->count++;
        if (--first->piece.count)
            update_key(first);
    }
    return true;
}
