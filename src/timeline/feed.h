/* One source's events, piece by piece and in order, decoded on several threads.
 *
 * One cursor is the true one: it has come from the start. A job begins further on with a fresh
 * decoder, and throws its events away until it has settled, just after a sync's first address.
 * When the true cursor gets to that byte, the two states are compared. If they are the same, so is
 * all that follows, and the job's events and cursor are adopted; if not, the job is dropped. So
 * threads cannot change the result. */
#ifndef SL_TIMELINE_FEED_H
#define SL_TIMELINE_FEED_H

#include "decode/cursor.h"
#include "timeline/workers.h"

/* Where the survey has splits, each job and piece keeps within one such region of the buffer. */
enum { SL_FEED_REGION = 1 << 20 };

typedef struct sl_feed {
    /* Set these four, and zero the rest. */
    const sl_decoder *decoder;
    const sl_survey *survey;
    unsigned id;
    sl_workers *workers;

    sl_cursor *cursor; /* just after the last piece */
    bool has_begun;
    sl_sink sink; /* its tally is that of all the pieces so far */
    struct sl_job *jobs;
    unsigned slots;
    unsigned oldest;
    unsigned live;
    uint64_t job_bytes;
    uint64_t next_start;
    uint64_t adopted; /* jobs; only tests look */
} sl_feed;

typedef struct sl_piece {
    sl_event *events;
    size_t count;
} sl_piece;

/* Starts, or goes on, keeping the event types in `keep`. `sharers` is the number of feeds that
 * run at once. */
bool sl_feed_start(sl_feed *feed, uint32_t keep, size_t sharers, sl_error *error);
void sl_feed_stop(sl_feed *feed);

/* Ends the jobs that run ahead, until the next start. */
void sl_feed_pause(sl_feed *feed);

/* How much of a buffer is in use at once, where its feeds take turns region by region. */
uint64_t sl_feed_span(const sl_workers *workers, size_t sharers);

/* The piece may be empty, and is the caller's to change until the next call. */
bool sl_feed_next(sl_feed *feed, sl_piece *piece, sl_error *error);

/* Finds up to `wanted` events of the types in `keep` that come after the last piece. Their
 * messages do not last. */
bool sl_feed_peek(sl_feed *feed, uint32_t keep, sl_event *found, size_t wanted, size_t *count,
                  sl_error *error);

/* Whether the source has two stamps that differ. The feed need not have started. */
bool sl_feed_has_clock(const sl_feed *feed, bool *has_clock, sl_error *error);

static inline bool sl_feed_has_ended(const sl_feed *feed)
{
    return !feed->cursor || feed->cursor->has_ended;
}

#endif
