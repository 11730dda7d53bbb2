#include "output/events/formatter.h"

#include <stdlib.h>

enum { BODY_BITS = 17, MAX_STORED_BYTES = 8 << 20 };

typedef struct body_key {
    uint64_t address;
    uint64_t shape; /* never 0 */
    sl_view view;
} body_key;

typedef struct body {
    body_key key;
    uint32_t start; /* in the store */
    uint32_t size;
} body;

struct sl_formatter {
    const sl_style *style;
    sl_describer describer;
    sl_event last;   /* that `head` and `tail` were made for */
    bool is_listing; /* that event's line has fields of its own */
    sl_text head;
    sl_text tail;
    sl_text store;
    body bodies[1 << BODY_BITS];
};

sl_formatter *sl_formatter_new(const sl_trace *trace, const sl_style *style, sl_error *error)
{
    sl_formatter *formatter = calloc(1, sizeof *formatter);
    if (!formatter) {
        sl_fail_memory(error);
        return NULL;
    }
    formatter->style = style;
    if (sl_describer_open(&formatter->describer, trace, trace->detail == SL_DETAIL_INSTRUCTIONS,
                          error))
        return formatter;
    free(formatter);
    return NULL;
}

void sl_formatter_free(sl_formatter *formatter)
{
    if (!formatter)
        return;
    sl_describer_close(&formatter->describer);
    sl_text_free(&formatter->head);
    sl_text_free(&formatter->tail);
    sl_text_free(&formatter->store);
    free(formatter);
}

static void update_ends(sl_formatter *formatter, const sl_event *event)
{
    const sl_event *last = &formatter->last;
    if (formatter->head.size && event->type == last->type && event->source == last->source &&
        event->timing == last->timing && event->clock == last->clock &&
        event->clock_max == last->clock_max)
        return;
    formatter->last = *event;
    formatter->is_listing = formatter->describer.trace->tracks[event->source].device->listed;
    formatter->head.size = formatter->tail.size = 0;
    formatter->style->ends(&formatter->describer.trace->tracks[event->source], event,
                           &formatter->head, &formatter->tail);
}

/* The rest of a range or an instruction follows from these and the code. */
static body_key key_of(const sl_formatter *formatter, const sl_event *event)
{
    if (event->type == SL_EVENT_RANGE) {
        const sl_range *range = &event->range;
        return (body_key){range->start | (range->isa == SL_ISA_T32),
                          range->count << 4 | (unsigned)range->branch << 1 | range->taken,
                          event->view};
    }
    const sl_instruction *instruction = &event->instruction;
    bool m_profile = formatter->describer.trace->tracks[event->source].feed.decoder->m_profile;
    return (body_key){instruction->address | (instruction->isa == SL_ISA_T32), 1U + m_profile,
                      event->view};
}

static void put_stored_body(sl_formatter *formatter, const sl_event *event, sl_text *text)
{
    sl_text *store = &formatter->store;
    body_key key = key_of(formatter, event);
    body *stored = &formatter->bodies[sl_hash(key.address + (key.shape << 40), BODY_BITS)];
    if (stored->key.address != key.address || stored->key.shape != key.shape ||
        stored->key.view != key.view) {
        if (store->size > MAX_STORED_BYTES) {
            memset(formatter->bodies, 0, sizeof formatter->bodies);
            store->size = 0;
        }
        size_t start = store->size;
        formatter->style->body(&formatter->describer, event, store);
        *stored = (body){key, (uint32_t)start, (uint32_t)(store->size - start)};
    }
    sl_put_bytes(text, store->bytes + stored->start, stored->size);
}

void sl_format_events(sl_formatter *formatter, const sl_event *events, size_t count, sl_text *text)
{
    for (const sl_event *event = events; event < events + count; event++) {
        update_ends(formatter, event);
        sl_put_bytes(text, formatter->head.bytes, formatter->head.size);
        if ((event->type == SL_EVENT_RANGE || event->type == SL_EVENT_INSTRUCTION) &&
            !formatter->is_listing)
            put_stored_body(formatter, event, text);
        else
            formatter->style->body(&formatter->describer, event, text);
        sl_put_bytes(text, formatter->tail.bytes, formatter->tail.size);
    }
    text->failed |= formatter->head.failed || formatter->tail.failed || formatter->store.failed ||
                    sl_describer_has_failed(&formatter->describer);
}
