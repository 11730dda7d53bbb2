#include "timeline/fit.h"

#include "decode/described/binding.h"
#include "timeline/trace.h"

#include <inttypes.h>

enum {
    TRIAL_BYTES = 1 << 20,
    LONGEST_TRIAL = 16 << 20, /* where there is no message yet */
    CONVINCING_RUN = 32,
    MANY_FAILURES = 8,
    BYTES_WITH_A_SYNC = 4096 /* in a wrapped buffer, a shorter stream may have none by chance */
};

bool sl_is_misfit(const sl_tally *tally, const sl_fit *fit)
{
    uint64_t bad = tally->bad_messages;
    if (fit->is_unmarked && bad >= MANY_FAILURES && bad >= 4 * tally->messages)
        return true;
    return fit->longest_run < CONVINCING_RUN && 4 * bad >= tally->messages &&
           (bad >= MANY_FAILURES || bad >= tally->messages);
}

static void put_share(sl_text *text, const sl_tally *tally)
{
    uint64_t all = tally->messages + tally->bad_messages;
    sl_put_format(text, "%" PRIu64 " of %" PRIu64 " messages (%.0f%%) failed", tally->bad_messages,
                  all, all ? 100.0 * (double)tally->bad_messages / (double)all : 0.0);
}

static bool shares_stream(const sl_track *a, const sl_track *b)
{
    return b->device->binding && a->device->binding->settings == b->device->binding->settings;
}

static void refuse(sl_trace *trace, sl_track *first, const sl_tally *tally, const sl_cursor *scout)
{
    const sl_binding *binding = first->device->binding;
    const sl_description *d = binding->description;
    const char *failure = sl_described_fit(scout->decoder)->first_failure;
    sl_text text = {0};
    for (sl_track *track = first; track < trace->tracks + trace->track_count; track++) {
        if (!shares_stream(first, track))
            continue;
        sl_put_format(&text, "%s%s", text.size ? ", " : "", track->source.name);
        track->source.decoded = false;
        track->feed.decoder = NULL;
    }
    sl_put_format(&text, ": not decoded, as the description %s does not fit: ", d->path);
    if (tally->messages || tally->bad_messages)
        put_share(&text, tally);
    else
        sl_put_format(&text, "100%% failed, since %" PRIu64 " bytes hold no message of it",
                      sl_cursor_offset(scout));
    if (*failure)
        sl_put_format(&text, ", the first at its %s%s",
                      strncmp(failure, "line", 4) ? "framing: " : "", failure);
    if (binding->misfit)
        sl_put_format(&text, "; %s", binding->misfit);
    else
        sl_put_format(&text,
                      "; it is for %s%s%s, and the trace may be of another chip, version or mode",
                      d->chip ? d->chip : d->name, d->version ? " version " : "",
                      d->version ? d->version : "");
    sl_warn(&trace->warnings, "description-mismatch", "%s", sl_text_string(&text));
    trace->warnings.out_of_memory |= text.failed;
    sl_text_free(&text);
}

/* Bytes that are all idle, or too few to hold a sync, say nothing of the description. */
static bool is_refused(const sl_track *track, const sl_tally *tally, const sl_decoder *scout)
{
    if (track->device->binding->misfit)
        return true;
    if (tally->messages || tally->bad_messages)
        return sl_is_misfit(tally, sl_described_fit(scout));
    return sl_described_fit(scout)->has_skipped &&
           (track->capture->recording.fill != SL_FILL_WRAPPED ||
            track->source.bytes >= BYTES_WITH_A_SYNC);
}

static bool try_stream(sl_trace *trace, sl_track *track, sl_error *error)
{
    const sl_feed *feed = &track->feed;
    const sl_description *description = track->device->binding->description;
    sl_cursor *scout = sl_cursor_new(feed->decoder, feed->survey, feed->id, 0, error);
    sl_sink sink = {.limit = 1};
    sl_step step = {.sink = &sink, .cache = &trace->workers.caches[0]};
    bool done = scout && sl_cursor_run(scout, TRIAL_BYTES, &step, error) &&
                (!sl_is_misfit(&sink.tally, sl_described_fit(scout->decoder)) ||
                 sl_cursor_run(scout, LONGEST_TRIAL, &step, error));
    if (done && is_refused(track, &sink.tally, scout->decoder))
        refuse(trace, track, &sink.tally, scout);
    else if (done && description->unverified)
        sl_warn(&trace->warnings, "unverified", "%s", description->unverified);
    sl_cursor_free(scout);
    return done;
}

bool sl_trace_try_descriptions(sl_trace *trace, sl_error *error)
{
    for (sl_track *track = trace->tracks; track < trace->tracks + trace->track_count; track++) {
        bool is_due = track->device->binding && track->feed.decoder && track->source.bytes &&
                      (track == trace->tracks || !shares_stream(track, track - 1));
        if (is_due && !try_stream(trace, track, error))
            return false;
    }
    return true;
}

void sl_warn_of_poor_fit(sl_trace *trace, const sl_track *track)
{
    const sl_tally *tally = &track->feed.sink.tally;
    uint64_t places = tally->gaps[SL_GAP_BAD_PACKET].count;
    /* One burst of damage breaks up into several gaps, but leaves the rest clean. */
    if (!tally->bad_messages || places < 4 * MANY_FAILURES || places * 100 < tally->messages)
        return;
    sl_text share = {0};
    put_share(&share, tally);
    sl_warn(&trace->warnings, "description-mismatch",
            "%s: %s, in %" PRIu64 " places; unless the trace is damaged that much, the description "
            "%s is for another chip, version or mode, so distrust the other messages too",
            track->source.name, sl_text_string(&share), places,
            track->device->binding->description->path);
    sl_text_free(&share);
}
