/* Decoding what is left of each source for its tally alone. */
#include "timeline/trace.h"

/* Below this many readers of each stride, each is quicker by itself. */
enum { LEAST_SHARERS = 3 };

static bool is_unfinished(const sl_feed *feed)
{
    return !feed->has_begun || !sl_feed_has_ended(feed);
}

static size_t count_readers(const sl_trace *trace, const sl_survey *survey)
{
    size_t count = 0;
    for (size_t i = 0; i < trace->active_count; i++)
        count += trace->active[i]->feed.survey == survey && is_unfinished(&trace->active[i]->feed);
    return count;
}

static bool is_worth_sharing(const sl_trace *trace, const sl_survey *survey)
{
    if (survey->buffer->framing == SL_FRAMING_NONE || survey->buffer->fragment_count ||
        sl_survey_stride_size(survey) > SL_FEED_REGION || trace->workers.plain)
        return false;
    size_t reads = 0;
    for (size_t i = 0; i < trace->active_count; i++) {
        const sl_feed *feed = &trace->active[i]->feed;
        for (size_t at = 0; feed->survey == survey && at < survey->stride_count; at++)
            reads += is_unfinished(feed) && sl_survey_has_bytes(survey, at, feed->id);
    }
    return reads && reads >= LEAST_SHARERS * survey->stride_count;
}

static sl_feed *find_hindmost(const sl_trace *trace, const sl_survey *survey)
{
    sl_feed *hindmost = NULL;
    for (size_t i = 0; i < trace->active_count; i++) {
        sl_feed *feed = &trace->active[i]->feed;
        if (feed->survey == survey && !sl_feed_has_ended(feed) &&
            (!hindmost || feed->cursor->stream.stride < hindmost->cursor->stream.stride))
            hindmost = feed;
    }
    return hindmost;
}

/* The sources of one buffer take turns, and so share the work of reading it. */
static bool skim_abreast(sl_trace *trace, sl_survey *survey, sl_error *error)
{
    size_t readers = count_readers(trace, survey);
    for (size_t i = 0; i < trace->active_count; i++)
        if (trace->active[i]->feed.survey == survey)
            sl_feed_pause(&trace->active[i]->feed);
    survey->splits = sl_splits_new(survey->buffer, sl_feed_span(&trace->workers, readers), error);
    bool done = survey->splits;
    for (size_t i = 0; done && i < trace->active_count; i++) {
        sl_feed *feed = &trace->active[i]->feed;
        if (feed->survey == survey && is_unfinished(feed))
            done = sl_feed_start(feed, 0, readers, error);
    }
    sl_piece piece;
    for (sl_feed *feed; done && (feed = find_hindmost(trace, survey));)
        done = sl_feed_next(feed, &piece, error);
    for (size_t i = 0; i < trace->active_count; i++)
        if (trace->active[i]->feed.survey == survey)
            sl_feed_stop(&trace->active[i]->feed);
    sl_splits_free(survey->splits);
    survey->splits = NULL;
    return done;
}

static bool skim_in_turn(sl_trace *trace, sl_error *error)
{
    sl_piece piece;
    for (size_t i = 0; i < trace->active_count; i++) {
        sl_feed *feed = &trace->active[i]->feed;
        if (is_unfinished(feed) && !sl_feed_start(feed, 0, 1, error))
            return false;
    }
    for (size_t i = 0; i < trace->active_count; i++) {
        sl_feed *feed = &trace->active[i]->feed;
        while (!sl_feed_has_ended(feed))
            if (!sl_feed_next(feed, &piece, error))
                return false;
        sl_feed_stop(feed);
    }
    return true;
}

bool sl_skim_tracks(sl_trace *trace, sl_error *error)
{
    for (size_t i = 0; i < trace->active_count; i++) {
        sl_track *track = trace->active[i];
        bool is_first = !i || trace->active[i - 1]->survey != track->survey;
        if (is_first && is_worth_sharing(trace, track->survey) &&
            !skim_abreast(trace, track->survey, error))
            return false;
    }
    return skim_in_turn(trace, error);
}
