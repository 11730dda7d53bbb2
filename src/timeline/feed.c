#include "timeline/feed.h"

#include <stdlib.h>

enum {
    PIECE_EVENTS = 4096,
    PIECE_BYTES = 1 << 20, /* how often progress is reported, at the least */
    JOBS_PER_THREAD = 2,
    SMALLEST_JOB = 16 * 1024,
    LARGEST_EVENT_JOB = 64 * 1024,
    LARGEST_RUN_JOB = 256 * 1024,
    LARGEST_COUNTING_JOB = 1 << 20,
    /* Real trace gives about two ranges a byte. A job that fills up stops early. */
    EVENTS_PER_BYTE = 3,
    EVENT_BUDGET = (64 << 20) / sizeof(sl_event)
};

typedef struct sl_job {
    sl_task task;
    const sl_feed *feed;
    uint64_t start;
    uint64_t end;
    sl_sink sink;
    sl_cursor *cursor;
    sl_decoder *settled_as; /* NULL for the first job, and for one that never settled */
    uint64_t settled_at;
    sl_error error;
} sl_job;

static void free_sink(sl_sink *sink)
{
    free(sink->events);
    free(sink->messages);
    sink->events = NULL;
    sink->messages = NULL;
}

static bool make_sink(const sl_feed *feed, sl_sink *sink, uint32_t keep, size_t limit,
                      sl_error *error)
{
    bool has_messages = keep && feed->decoder->protocol->has_messages;
    free_sink(sink);
    size_t room = limit + SL_SINK_HEADROOM;
    size_t run_size = keep & SL_KEEP(SL_EVENT_RUNS) ? sizeof(sl_run) : 0;
    sink->keep = keep;
    sink->limit = limit;
    sink->count = sink->run_count = sink->message_bytes = 0;
    sink->message_limit = limit * sizeof(sl_event);
    sink->events = keep ? malloc(room * (sizeof(sl_event) + run_size)) : NULL;
    sink->runs = sink->events && run_size ? (sl_run *)(sink->events + room) : NULL;
    sink->messages = has_messages ? malloc(sink->message_limit + SL_MAX_MESSAGE_SIZE) : NULL;
    return ((sink->events || !keep) && (sink->messages || !has_messages)) || sl_fail_memory(error);
}

static sl_step step_into(const sl_feed *feed, sl_sink *sink, unsigned worker)
{
    bool lists_packets = sl_sink_keeps(&feed->sink, SL_EVENT_PACKET);
    return (sl_step){.sink = sink,
                     .cache = lists_packets ? NULL : &feed->workers->caches[worker],
                     .plain = feed->workers->plain};
}

static bool settle(sl_job *job, unsigned worker)
{
    sl_sink ignored = {.limit = 1};
    sl_step step = step_into(job->feed, &ignored, worker);
    step.until_settled = true;
    if (!sl_cursor_run(job->cursor, job->end, &step, &job->error) || !step.settled)
        return false;
    job->settled_at = sl_cursor_offset(job->cursor);
    job->settled_as = sl_decoder_copy(job->cursor->decoder, &job->error);
    return job->settled_as;
}

static void run_job(sl_task *task, unsigned worker)
{
    sl_job *job = (sl_job *)task;
    const sl_feed *feed = job->feed;
    job->cursor = sl_cursor_new(feed->decoder, feed->survey, feed->id, job->start, &job->error);
    if (!job->cursor || (job->start && !settle(job, worker)))
        return;
    sl_step step = step_into(feed, &job->sink, worker);
    sl_cursor_run(job->cursor, job->end, &step, &job->error);
}

/* Where a stretch of work that starts at `offset` ends: after `usual` bytes, or with its region. */
static uint64_t end_of_stretch(const sl_feed *feed, uint64_t offset, uint64_t usual)
{
    const sl_survey *survey = feed->survey;
    if (!survey->splits || offset >= survey->census.bytes[feed->id])
        return offset + usual;
    size_t strides = (size_t)(SL_FEED_REGION / sl_survey_stride_size(survey));
    size_t next = (sl_survey_find(survey, feed->id, offset) / strides + 1) * strides;
    return sl_survey_bytes_before(survey, SL_MIN(next, survey->stride_count), feed->id);
}

static void submit_jobs(sl_feed *feed)
{
    uint64_t size = feed->survey->census.bytes[feed->id];
    /* One slot stays free, since the caller may still hold its events. */
    while (feed->live + 1 < feed->slots && feed->next_start < size) {
        sl_job *job = &feed->jobs[(feed->oldest + feed->live++) % feed->slots];
        *job = (sl_job){.task = {.run = run_job},
                        .feed = feed,
                        .start = feed->next_start,
                        .end = end_of_stretch(feed, feed->next_start, feed->job_bytes),
                        .sink = {.events = job->sink.events,
                                 .limit = job->sink.limit,
                                 .keep = job->sink.keep,
                                 .runs = job->sink.runs,
                                 .messages = job->sink.messages,
                                 .message_limit = job->sink.message_limit}};
        feed->next_start = job->end;
        sl_pool_submit(feed->workers->pool, &job->task);
    }
}

static void drop_oldest_job(sl_feed *feed)
{
    sl_job *job = &feed->jobs[feed->oldest];
    if (!sl_pool_withdraw(feed->workers->pool, &job->task))
        sl_pool_wait(feed->workers->pool, &job->task);
    sl_cursor_free(job->cursor);
    free(job->settled_as);
    feed->oldest = (feed->oldest + 1) % feed->slots;
    feed->live--;
}

void sl_feed_pause(sl_feed *feed)
{
    while (feed->live)
        drop_oldest_job(feed);
    for (unsigned i = 0; i < feed->slots; i++)
        free_sink(&feed->jobs[i].sink);
    free(feed->jobs);
    feed->jobs = NULL;
    feed->slots = feed->oldest = 0;
}

static size_t jobs_each(const sl_workers *workers, size_t sharers)
{
    return (JOBS_PER_THREAD * (size_t)workers->count + sharers - 1) / sharers;
}

uint64_t sl_feed_span(const sl_workers *workers, size_t sharers)
{
    return (jobs_each(workers, sharers) + 2) * SL_FEED_REGION;
}

static bool plan_jobs(sl_feed *feed, size_t sharers, sl_error *error)
{
    uint32_t keep = feed->sink.keep;
    size_t ahead = JOBS_PER_THREAD * feed->workers->count;
    size_t slots = 1 + jobs_each(feed->workers, sharers);
    bool keeps_runs = keep & SL_KEEP(SL_EVENT_RUNS);
    size_t per_byte = keeps_runs ? 1 : EVENTS_PER_BYTE;
    size_t affordable = EVENT_BUDGET / per_byte / sharers;
    if (keep)
        slots = SL_MIN(slots, affordable / SMALLEST_JOB);
    if (feed->workers->count == 1 || slots < 2 || !feed->decoder->protocol->same ||
        sl_sink_keeps(&feed->sink, SL_EVENT_PACKET))
        return true;
    uint64_t share = SL_MAX(feed->survey->census.bytes[feed->id] / ahead, SMALLEST_JOB);
    size_t largest = keeps_runs ? (size_t)SL_MIN(share, LARGEST_RUN_JOB) : LARGEST_EVENT_JOB;
    feed->job_bytes =
        keep ? SL_MIN(affordable / slots, largest) : SL_MIN(share, LARGEST_COUNTING_JOB);
    uint64_t offset = sl_cursor_offset(feed->cursor);
    feed->next_start = feed->has_begun ? end_of_stretch(feed, offset, feed->job_bytes) : 0;
    feed->jobs = calloc(slots, sizeof *feed->jobs);
    if (!feed->jobs)
        return sl_fail_memory(error);
    feed->slots = (unsigned)slots;
    for (size_t i = 0; i < slots; i++)
        if (!make_sink(feed, &feed->jobs[i].sink, keep, (size_t)feed->job_bytes * per_byte, error))
            return false;
    submit_jobs(feed);
    return true;
}

bool sl_feed_start(sl_feed *feed, uint32_t keep, size_t sharers, sl_error *error)
{
    sl_feed_pause(feed);
    if (!feed->cursor)
        feed->cursor = sl_cursor_new(feed->decoder, feed->survey, feed->id, 0, error);
    return feed->cursor && make_sink(feed, &feed->sink, keep, PIECE_EVENTS, error) &&
           plan_jobs(feed, sharers, error);
}

void sl_feed_stop(sl_feed *feed)
{
    sl_feed_pause(feed);
    sl_cursor_free(feed->cursor);
    free_sink(&feed->sink);
    feed->cursor = NULL;
}

static bool can_adopt(const sl_feed *feed, const sl_job *job)
{
    if (!job->start)
        return !feed->has_begun;
    return job->settled_as && job->settled_at == sl_cursor_offset(feed->cursor) &&
           feed->decoder->protocol->same(feed->cursor->decoder, job->settled_as);
}

static void adopt(sl_feed *feed, sl_job *job, sl_piece *piece)
{
    sl_cursor *passed = feed->cursor;
    feed->cursor = job->cursor;
    job->cursor = passed;
    sl_tally_merge(&feed->sink.tally, &job->sink.tally);
    *piece = (sl_piece){job->sink.events, job->sink.count};
    feed->adopted++;
}

static bool make_piece(sl_feed *feed, sl_piece *piece, sl_error *error)
{
    uint64_t offset = sl_cursor_offset(feed->cursor);
    uint64_t until = end_of_stretch(feed, offset, PIECE_BYTES);
    sl_job *job = feed->live ? &feed->jobs[feed->oldest] : NULL;
    if (job && offset < job->start) {
        until = job->start;
    } else if (job) {
        /* A job that nobody has started is quicker done by the true cursor. */
        if (!sl_pool_withdraw(feed->workers->pool, &job->task))
            sl_pool_wait(feed->workers->pool, &job->task);
        if (job->error.kind) {
            *error = job->error;
            return false;
        }
        if (job->settled_at <= offset) {
            if (job->cursor && can_adopt(feed, job))
                adopt(feed, job, piece);
            drop_oldest_job(feed);
            submit_jobs(feed);
            return true;
        }
        until = job->settled_at;
    }
    feed->sink.count = feed->sink.run_count = feed->sink.message_bytes = 0;
    sl_step step = step_into(feed, &feed->sink, 0);
    bool done = sl_cursor_run(feed->cursor, until, &step, error);
    *piece = (sl_piece){feed->sink.events, feed->sink.count};
    return done;
}

bool sl_feed_next(sl_feed *feed, sl_piece *piece, sl_error *error)
{
    uint64_t offset = sl_cursor_offset(feed->cursor);
    *piece = (sl_piece){0};
    bool done = make_piece(feed, piece, error);
    feed->has_begun = true;
    return done && sl_workers_report(feed->workers, sl_cursor_offset(feed->cursor) - offset, error);
}

bool sl_feed_peek(sl_feed *feed, uint32_t keep, sl_event *found, size_t wanted, size_t *count,
                  sl_error *error)
{
    sl_sink sink = {0};
    sl_cursor *scout = sl_cursor_copy(feed->cursor, error);
    bool done = scout && make_sink(feed, &sink, keep, wanted, error);
    while (done && !scout->has_ended && sink.count < wanted) {
        sink.message_bytes = 0;
        sl_step step = step_into(feed, &sink, 0);
        done = sl_cursor_run(scout, sl_cursor_offset(scout) + PIECE_BYTES, &step, error) &&
               sl_workers_report(feed->workers, 0, error);
    }
    *count = SL_MIN(sink.count, wanted);
    for (size_t i = 0; i < *count; i++)
        found[i] = sink.events[i];
    free_sink(&sink);
    sl_cursor_free(scout);
    return done;
}

bool sl_feed_has_clock(const sl_feed *feed, bool *has_clock, sl_error *error)
{
    sl_sink sink = {.limit = 1};
    sl_cursor *scout = sl_cursor_new(feed->decoder, feed->survey, feed->id, 0, error);
    bool done = scout;
    while (done && !scout->has_ended && !sink.tally.stamps.changes) {
        sl_step step = step_into(feed, &sink, 0);
        done = sl_cursor_run(scout, sl_cursor_offset(scout) + SMALLEST_JOB, &step, error) &&
               sl_workers_report(feed->workers, 0, error);
    }
    *has_clock = sink.tally.stamps.changes;
    sl_cursor_free(scout);
    return done;
}
