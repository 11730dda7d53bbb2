/* At the end of a trace: from each source's tally to its counts and its warnings. */
#include "decode/described/binding.h"
#include "event/time.h"
#include "timeline/mappings.h"
#include "timeline/trace.h"

#include <inttypes.h>

enum { STAMPS_OF_A_STOPPED_CLOCK = 16 }; /* fewer could be a slow clock */

static void warn_of_vectors(sl_trace *trace, const sl_track *track)
{
    uint64_t count = track->feed.sink.tally.changed_vectors;
    if (count)
        sl_warn(
            &trace->warnings, "vectors-changed",
            "%s: in %" PRIu64
            " exception%s the vector led elsewhere than the image says, so the table was likely "
            "rewritten at run time; the flow is the trace's, and that one instruction's text is "
            "not what ran",
            track->source.name, count, sl_plural(count));
}

static void warn_of_uncut_ranges(sl_trace *trace, const sl_track *track)
{
    if (track->window.has_uncut_range)
        sl_warn(&trace->warnings, "image-missing",
                "%s: a T32 range cannot be cut without its code, so those at the edges of the "
                "selection are kept whole; add the code with --elf or --image",
                track->source.name);
}

/* Then a source that has only stamps of 0 sent them all as the count began. */
static bool clock_moves_elsewhere(const sl_trace *trace, const sl_track *track)
{
    for (size_t i = 0; track->capture->recording.format && i < trace->active_count; i++)
        if (trace->active[i]->capture == track->capture &&
            trace->active[i]->feed.sink.tally.stamps.changes)
            return true;
    return false;
}

static void warn_of_clock(sl_trace *trace, sl_track *track)
{
    const sl_stamp_tally *stamps = &track->feed.sink.tally.stamps;
    /* A monitor stamps its sync, and may then report its state, before the count has moved. */
    uint64_t at_start = track->device->binding ? 2 : 1;
    bool never_started =
        stamps->count > at_start && stamps->first == 0 && !clock_moves_elsewhere(trace, track);
    if (track->feed.decoder->sums_deltas || track->device->system)
        return; /* one stamp serves many events, and none can go back */
    track->has_stopped_clock =
        !stamps->changes && (never_started || stamps->count >= STAMPS_OF_A_STOPPED_CLOCK);
    if (track->has_stopped_clock)
        sl_warn(&trace->warnings, "clock-stopped",
                "%s: all %" PRIu64 " timestamps are 0x%" PRIx64
                ", so its times and its order among "
                "the sources mean nothing; start the timestamp generator",
                track->source.name, stamps->count, stamps->first);
    bool is_described = track->feed.decoder->bus && !track->device->listed;
    if (stamps->steps_back)
        sl_warn(&trace->warnings, "clock-backwards",
                "%s: the clock goes back %" PRIu64 " time%s; %sthe order "
                "among sources after it is not to be trusted%s",
                track->source.name, stamps->steps_back, sl_plural(stamps->steps_back),
                is_described ? "" : "events there have no time, and ",
                is_described ? "; a short counter needs delta=\"wrap\" in its description" : "");
    if (stamps->steps_back && !track->feed.sink.tally.gaps[SL_GAP_SEAM].count)
        sl_warn(&trace->warnings, "seam",
                "%s: unless its clock was reset, older content follows newer where it goes back, "
                "as in a circular buffer; the events %sthere may be wrongly joined",
                track->source.name, is_described ? "" : "without a time ");
    uint64_t hz = track->source.clock_hz;
    if (hz && sl_ticks_to_ns(stamps->last, hz) == UINT64_MAX)
        sl_warn(&trace->warnings, "out-of-range",
                "%s: at %" PRIu64 " Hz its times pass 584 years, and are shown as the largest "
                "number; check the frequency",
                track->source.name, hz);
}

/* Events before the first stamp and after the last are bounded on one side only. */
static void warn_of_distant_window(sl_trace *trace)
{
    bool selects_any = false;
    for (size_t i = 0; i < trace->active_count; i++) {
        const sl_track *track = trace->active[i];
        const sl_stamp_tally *stamps = &track->feed.sink.tally.stamps;
        if (!stamps->count)
            continue;
        if (stamps->steps_back || sl_window_touches(&track->window, stamps->first, stamps->last))
            return;
        selects_any |= track->window.selected != 0;
    }
    if (selects_any)
        sl_warn(&trace->warnings, "out-of-range",
                "--from and --to lie outside the timestamps, which stats shows, so only events "
                "whose time is not known are selected; times count from the clock's 0, and not "
                "from the start of the trace");
}

/* A core whose filter never matched sends syncs, and has nothing to put in order. */
static bool shows_flow(const sl_tally *tally)
{
    return tally->instructions || tally->exceptions || tally->records || tally->unknown_paths ||
           tally->gaps[SL_GAP_IMAGE_MISSING].count || tally->gaps[SL_GAP_IMAGE_MISMATCH].count;
}

static void warn_of_order(sl_trace *trace)
{
    sl_text untimed = {0};
    size_t synced = 0;
    bool has_ddr = false;
    for (size_t i = 0; i < trace->active_count; i++) {
        const sl_track *track = trace->active[i];
        const sl_tally *tally = &track->feed.sink.tally;
        bool has_records_only = tally->messages || track->feed.decoder->protocol->is_software;
        bool has_events = has_records_only ? tally->records : tally->syncs && shows_flow(tally);
        synced += has_events;
        has_ddr |= has_events && !tally->stamps.count && !sl_label_of(track->feed.decoder) &&
                   track->feed.decoder->bus == SL_EVENT_DDR;
        if (has_events && !tally->stamps.count)
            sl_put_format(&untimed, "%s%s", untimed.size ? ", " : "", track->source.name);
    }
    if (untimed.size && synced > 1)
        sl_warn(&trace->warnings, "no-clock",
                "no timestamps in %s: each is listed apart, in no order with the other sources%s",
                sl_text_string(&untimed),
                has_ddr ? "; a DDDI is stamped by its bit in the NXC's Timestamp Enable Mask" : "");
    sl_text_free(&untimed);
}

static void explain_emptiness(sl_trace *trace)
{
    uint64_t selected = 0;
    uint64_t explained = 0;
    for (size_t i = 0; i < trace->active_count; i++) {
        const sl_tally *tally = &trace->active[i]->feed.sink.tally;
        selected += trace->active[i]->window.selected;
        explained += tally->instructions + tally->records +
                     tally->gaps[SL_GAP_IMAGE_MISSING].count +
                     tally->gaps[SL_GAP_IMAGE_MISMATCH].count;
    }
    const sl_window *window = &trace->active[0]->window;
    if (window->filter && !selected)
        sl_warn(&trace->warnings, "empty",
                "nothing%s has the address, master and direction asked for; an event that does "
                "not give one of them, as in a terse mode, is not selected by it",
                window->from.unit || window->to.unit ? " between --from and --to" : "");
    else if (sl_window_is_set(window) && !selected)
        sl_warn(&trace->warnings, "empty",
                "nothing lies between --from and --to; without them, "
                "stats shows each source's extent");
    else if (!explained)
        sl_warn(&trace->warnings, "empty",
                "the trace has valid packets, but none that shows an "
                "instruction running at a known address, or any data; --packets lists them, and "
                "'sightline doctor' looks for the cause");
}

static bool shows_damage(const sl_trace *trace, const sl_capture *capture)
{
    for (size_t i = 0; i < trace->active_count; i++) {
        const sl_gap_tally *gaps = trace->active[i]->feed.sink.tally.gaps;
        if (trace->active[i]->capture == capture &&
            (gaps[SL_GAP_BAD_PACKET].count || gaps[SL_GAP_IMAGE_MISMATCH].count ||
             gaps[SL_GAP_MISALIGNED].count || gaps[SL_GAP_SEAM].count))
            return true;
    }
    return false;
}

/* The checksum costs a pass over the file, which sound trace is spared. */
static void warn_of_changed_files(sl_trace *trace)
{
    sl_error change;
    for (size_t i = 0; i < trace->capture_count; i++)
        if (shows_damage(trace, &trace->captures[i]) &&
            !sl_recording_is_intact(&trace->captures[i], &change))
            sl_warn(&trace->warnings, "file-changed",
                    "%s; copy it again, since damage can also decode as sound trace",
                    change.message);
}

static void fill_in_counts(sl_track *track)
{
    const sl_tally *tally = sl_track_tally(track);
    sl_source *source = &track->source;
    if (track->device->listed || (track->device->binding && track->device->binding->port_slot >= 0))
        source->bytes = track->feed.sink.tally.message_bytes;
    source->instructions = tally->instructions;
    source->exceptions = tally->exceptions;
    source->timestamps = tally->stamps.count;
    source->cycles = tally->cycles;
    source->overflows = tally->gaps[SL_GAP_OVERFLOW].count;
    for (unsigned cause = 0; cause < SL_GAP_CAUSES; cause++)
        source->gaps += tally->gaps[cause].count;
}

bool sl_trace_conclude(sl_trace *trace, sl_error *error)
{
    const sl_warning *no_sync = NULL;
    bool has_packets = false;
    for (size_t i = 0; i < trace->active_count; i++) {
        sl_track *track = trace->active[i];
        uint64_t bytes = track->source.bytes;
        fill_in_counts(track);
        if (!sl_warn_of_gaps(trace, track, error))
            return false;
        warn_of_vectors(trace, track);
        warn_of_uncut_ranges(trace, track);
        warn_of_clock(trace, track);
        sl_warn_of_poor_fit(trace, track);
        has_packets |= track->feed.sink.tally.syncs != 0;
        if (track->feed.sink.tally.syncs)
            continue;
        sl_warn(&trace->warnings, "no-sync",
                "%s: its %" PRIu64 " byte%s in %s hold no %s sync, so nothing can be decoded; %s",
                track->source.name, bytes, sl_plural(bytes),
                track->device->buffer->extents[0].file->path, track->source.protocol,
                track->capture->recording.fill == SL_FILL_WRAPPED
                    ? "its last one was overwritten when the buffer wrapped"
                    : "the trace is too short, or of another protocol or framing");
        no_sync = sl_warning_at(trace, trace->warnings.count - 1);
    }
    warn_of_changed_files(trace);
    if (!has_packets)
        return sl_fail(error, "no valid packet: %s", no_sync ? no_sync->message : "out of memory");
    if (trace->detail != SL_DETAIL_PACKETS) {
        sl_warn_of_absent_files(&trace->code, &trace->warnings);
        warn_of_order(trace);
        sl_warn_of_domains(trace);
        warn_of_distant_window(trace);
        explain_emptiness(trace);
    }
    return true;
}
