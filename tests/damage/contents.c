#include "contents.h"

#include "base/bits.h"

#include <err.h>
#include <stdlib.h>

static item item_of(uint64_t weight, uint64_t first, uint64_t second, uint64_t third)
{
    return (item){sl_mix(sl_mix(sl_mix(1, first), second), third), weight};
}

static uint64_t digest_of(const sl_message *message)
{
    uint64_t digest = 0;
    sl_message_field field;
    for (size_t place = 0; sl_message_next(message, &place, &field);)
        digest = sl_mix(digest, field.number);
    return digest;
}

/* All zero for an event that is not compared. */
static item describe(const sl_event *event)
{
    uint64_t time = event->timing == SL_TIME_MEASURED ? event->clock : 0;
    const sl_stm *stm = &event->stm;
    switch (event->type) {
    case SL_EVENT_RANGE:
        return item_of(event->range.count, event->range.start, event->range.end, 0);
    case SL_EVENT_TIMESTAMP:
        return item_of(0, event->timestamp.ticks, 0, 0);
    case SL_EVENT_STM:
        return item_of(1, stm->data, stm->ticks, (uint64_t)stm->master << 16 | stm->channel);
    case SL_EVENT_ITM:
    case SL_EVENT_DWT:
        return item_of(1, event->itm.data, event->itm.port, event->type);
    case SL_EVENT_SAMPLE:
        return item_of(1, event->sample.address, time, 0);
    case SL_EVENT_MESSAGE:
        return item_of(1, digest_of(event->bus.message), 0, time);
    default:
        /* A response has its address from its request, which may have been lost. */
        if (!sl_is_bus_event(event) || event->bus.kind == SL_BUS_RESPONSE)
            return (item){0};
        return item_of(1, event->bus.address, event->bus.data, time);
    }
}

static void add(contents *found, const sl_event *event)
{
    if (event->type == SL_EVENT_GAP)
        found->complaints += sl_mix(1, event->gap.cause);
    item next = describe(event);
    if (!next.digest || event->source >= MAX_SOURCES)
        return;
    items *list = &found->sources[event->source];
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1024;
        list->all = reallocarray(list->all, list->capacity, sizeof(item));
    }
    if (!list->all)
        errx(EXIT_FAILURE, "the events do not fit the cap on memory");
    list->all[list->count++] = next;
    found->weight += next.weight;
}

void read_contents(contents *found, const sl_options *options)
{
    for (size_t i = 0; i < MAX_SOURCES; i++)
        found->sources[i].count = 0;
    found->weight = found->complaints = 0;
    sl_error error;
    sl_trace *trace = sl_open(options, &error);
    const sl_event *events;
    size_t count = 1;
    while (trace && count && sl_read(trace, &events, &count, &error))
        for (size_t i = 0; i < count; i++)
            add(found, &events[i]);
    if (count && strstr(error.message, "memory"))
        errx(EXIT_FAILURE, "%s", error.message);
    found->complaints += count != 0;
    const sl_warning *warning;
    for (size_t i = 0; trace && (warning = sl_warning_at(trace, i)); i++)
        for (const char *letter = warning->code; *letter; letter++)
            found->complaints = sl_mix(found->complaints, (uint8_t)*letter);
    sl_close(trace);
}

size_t common_ending(const items *good, const items *other)
{
    size_t count = 0;
    while (count < good->count && count < other->count &&
           good->all[good->count - 1 - count].digest == other->all[other->count - 1 - count].digest)
        count++;
    return count;
}

static int by_digest(const void *one, const void *other)
{
    uint64_t a = ((const item *)one)->digest;
    uint64_t b = ((const item *)other)->digest;
    return (a > b) - (a < b);
}

static items sorted(const items *list, size_t start, size_t ending)
{
    items copy = {.count = list->count - start - ending};
    copy.all = calloc(copy.count + 1, sizeof(item));
    if (!copy.all)
        errx(EXIT_FAILURE, "the events do not fit the cap on memory");
    for (size_t i = 0; i < copy.count; i++)
        copy.all[i] = list->all[start + i];
    qsort(copy.all, copy.count, sizeof(item), by_digest);
    return copy;
}

/* Between the beginning and the ending that they share, items are matched in any order. */
static uint64_t lost_weight(const items *good, const items *other)
{
    size_t ending = common_ending(good, other);
    size_t start = 0;
    while (start + ending < SL_MIN(good->count, other->count) &&
           good->all[start].digest == other->all[start].digest)
        start++;
    items wanted = sorted(good, start, ending);
    items offered = sorted(other, start, ending);
    uint64_t lost = 0;
    for (size_t i = 0, j = 0; i < wanted.count; i++) {
        while (j < offered.count && offered.all[j].digest < wanted.all[i].digest)
            j++;
        if (j < offered.count && offered.all[j].digest == wanted.all[i].digest)
            j++;
        else
            lost += wanted.all[i].weight;
    }
    free(wanted.all);
    free(offered.all);
    return lost;
}

uint64_t common_weight(const contents *good, const contents *other)
{
    uint64_t weight = good->weight;
    for (size_t i = 0; i < MAX_SOURCES; i++)
        weight -= lost_weight(&good->sources[i], &other->sources[i]);
    return weight;
}
