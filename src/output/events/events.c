/* Writing a trace's events: batches are formatted on the trace's threads, and written in order. */
#include "event/text_store.h"
#include "output/destination.h"
#include "output/events/formatter.h"
#include "timeline/trace.h"

#include <stdlib.h>

enum { BATCH_EVENTS = 2048, BATCHES_PER_THREAD = 3 };

typedef struct batch {
    sl_task task;
    const sl_trace *trace;
    sl_formatter *const *formatters;
    sl_text text;
    sl_text strings;  /* of its text events, whose own last only until the next read */
    sl_text messages; /* likewise */
    size_t count;
    sl_event events[BATCH_EVENTS];
} batch;

typedef struct writer {
    sl_trace *trace;
    sl_outfile out;
    sl_text heading; /* held back, so that a trace that fails at once writes nothing */
    sl_formatter *formatters[SL_MAX_THREADS];
    batch *batches;
    size_t slots;
    size_t submitted;
    size_t written;
} writer;

static void point_at_messages(batch *b)
{
    const char *next = b->messages.bytes;
    for (size_t i = 0; b->messages.size && i < b->count; i++) {
        const sl_message **message = sl_message_slot(b->trace, &b->events[i]);
        if (!message)
            continue;
        *message = (const void *)next;
        next += sl_message_size(*message);
    }
}

static void format_batch(sl_task *task, unsigned worker)
{
    batch *b = (batch *)task;
    b->text.failed |= b->strings.failed || b->messages.failed;
    if (b->text.failed)
        return;
    sl_point_at_strings(b->events, b->count, b->strings.bytes);
    point_at_messages(b);
    sl_format_events(b->formatters[worker], b->events, b->count, &b->text);
}

static bool write_oldest(writer *w, sl_error *error)
{
    batch *b = &w->batches[w->written++ % w->slots];
    sl_pool_wait(w->trace->workers.pool, &b->task);
    b->count = b->strings.size = b->messages.size = 0;
    return sl_destination_write(&w->out, &w->heading, error) &&
           sl_destination_write(&w->out, &b->text, error);
}

static bool submit(writer *w, sl_error *error)
{
    batch *b = &w->batches[w->submitted++ % w->slots];
    b->task.run = format_batch;
    b->trace = w->trace;
    b->formatters = w->formatters;
    sl_pool_submit(w->trace->workers.pool, &b->task);
    return w->submitted - w->written < w->slots || write_oldest(w, error);
}

static void keep_strings(batch *b, const sl_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (events[i].type == SL_EVENT_TEXT)
            sl_put_bytes(&b->strings, events[i].text.text, strlen(events[i].text.text) + 1);
}

static void keep_messages(batch *b, const sl_trace *trace, const sl_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const sl_message **message = sl_message_slot(trace, &events[i]);
        if (message)
            sl_put_bytes(&b->messages, (const char *)*message, sl_message_size(*message));
    }
}

static bool add_events(writer *w, const sl_event *events, size_t count, sl_error *error)
{
    while (count) {
        batch *b = &w->batches[w->submitted % w->slots];
        size_t part = SL_MIN(count, BATCH_EVENTS - b->count);
        memcpy(b->events + b->count, events, part * sizeof *events);
        /* One read gives the events of one source, or of bus monitors alone. */
        bool has_messages = w->trace->tracks[events->source].feed.decoder->protocol->has_messages;
        if (w->trace->markers.has_text || has_messages)
            keep_strings(b, events, part);
        if (has_messages)
            keep_messages(b, w->trace, events, part);
        b->count += part;
        events += part;
        count -= part;
        if (b->count == BATCH_EVENTS && !submit(w, error))
            return false;
    }
    return true;
}

static bool write_all(writer *w, const sl_style *style, sl_error *error)
{
    unsigned threads = w->trace->workers.count;
    w->slots = threads == 1 ? 1 : BATCHES_PER_THREAD * threads;
    w->batches = calloc(w->slots, sizeof *w->batches);
    if (!w->batches)
        return sl_fail_memory(error);
    for (unsigned i = 0; i < threads; i++)
        if (!(w->formatters[i] = sl_formatter_new(w->trace, style, error)))
            return false;
    if (style->heading)
        style->heading(&w->heading);
    const sl_event *events;
    for (size_t count = 1; count;)
        if (!sl_read(w->trace, &events, &count, error) || !add_events(w, events, count, error))
            return false;
    bool done = submit(w, error);
    while (done && w->written < w->submitted)
        done = write_oldest(w, error);
    return done;
}

/* A reader that stops early is told nothing, unless what it has read may be wrong. */
static void warn_of_wrong_code(sl_trace *trace)
{
    sl_error ignored;
    for (size_t i = 0; i < trace->active_count; i++)
        if (trace->active[i]->feed.sink.tally.gaps[SL_GAP_IMAGE_MISMATCH].count)
            sl_warn_of_gaps(trace, trace->active[i], &ignored);
}

bool sl_write_events(sl_trace *trace, sl_format format, sl_destination to, sl_error *error)
{
    static const sl_style *const styles[] = {[SL_FORMAT_TEXT] = &sl_text_style,
                                             [SL_FORMAT_JSON] = &sl_jsonl_style,
                                             [SL_FORMAT_CSV] = &sl_csv_style};
    if ((size_t)format >= SL_COUNT(styles))
        return sl_fail_as(error, SL_ERROR_USAGE, "events cannot be written in this format");
    if (trace->state == SL_TRACE_ENDED)
        return sl_fail_as(error, SL_ERROR_USAGE, "the trace was read to its end; open it again");
    writer w = {.trace = trace};
    if (!sl_destination_open(&w.out, (const sl_files *[]){&trace->files, NULL}, to, error))
        return false;
    bool done = write_all(&w, styles[format], error);
    for (size_t i = 0; w.batches && i < w.slots; i++) {
        sl_pool_wait(trace->workers.pool, &w.batches[i].task);
        sl_text_free(&w.batches[i].text);
        sl_text_free(&w.batches[i].strings);
        sl_text_free(&w.batches[i].messages);
    }
    for (unsigned i = 0; i < trace->workers.count; i++)
        sl_formatter_free(w.formatters[i]);
    free(w.batches);
    sl_text_free(&w.heading);
    if (!done && error->kind == SL_ERROR_CLOSED && trace->state == SL_TRACE_READING)
        warn_of_wrong_code(trace);
    return sl_outfile_close(&w.out, done, error);
}
