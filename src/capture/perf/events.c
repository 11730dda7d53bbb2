/* The events that were recorded, and the fields that each one's attributes put in its records. */
#include "capture/perf/reader.h"

#include <inttypes.h>
#include <stdlib.h>

/* Linux's PERF_SAMPLE_*. */
enum {
    HAS_IP = 1 << 0,
    HAS_TID = 1 << 1,
    HAS_TIME = 1 << 2,
    HAS_ADDR = 1 << 3,
    HAS_READ = 1 << 4,
    HAS_CALLCHAIN = 1 << 5,
    HAS_ID = 1 << 6,
    HAS_CPU = 1 << 7,
    HAS_PERIOD = 1 << 8,
    HAS_STREAM_ID = 1 << 9,
    HAS_IDENTIFIER = 1 << 16,
    ALL_KNOWN = (1 << 25) - 1,
    ALL_PARSED = (2 * HAS_STREAM_ID - 1) | HAS_IDENTIFIER,
    IN_TRAILER = HAS_TID | HAS_TIME | HAS_ID | HAS_STREAM_ID | HAS_CPU | HAS_IDENTIFIER
};

/* Linux's PERF_FORMAT_*: the two times come once, and the ID and the losses with each count. */
enum { READS_TIMES = 3, READS_WITH_COUNT = 1 << 2 | 1 << 4, READS_GROUP = 1 << 3 };

enum {
    FREQ_BIT = 10,
    SAMPLE_ID_ALL_BIT = 18,
    USE_CLOCKID_BIT = 25,
    UPDATE_OF_NAME = 2,
    FIRST_GUEST_MODE = 4,
    MAX_EVENTS = UINT16_MAX,
    MAX_ID_SORTS = 64 /* events are declared in one batch, or in a few */
};

typedef struct sl_perf_id {
    uint64_t id;
    size_t event;
} sl_perf_id;

/* For files that do not name their events. */
static const char *usual_name(sl_perf_reader *reader, uint32_t type, uint64_t config)
{
    static const char *const names[2][10] = {
        {"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
         "bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"},
        {"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations",
         "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"}};
    if (type < SL_COUNT(names) && config < SL_COUNT(names[0]))
        return names[type][config];
    return sl_arena_printf(&reader->capture->arena, reader->error, "%" PRIu32 ":0x%" PRIx64, type,
                           config);
}

/* Attributes only grow at their end, and all that matters here is in their first version. */
bool sl_perf_add_event(sl_perf_reader *reader, sl_fields attr, sl_fields ids)
{
    if (reader->event_count == MAX_EVENTS || reader->id_sorts == MAX_ID_SORTS)
        return sl_fail(reader->error, "%s: declares too many events", reader->file->path);
    sl_perf_event *event =
        SL_APPEND(&reader->scratch, reader->events, reader->event_count, reader->error);
    if (!event)
        return false;
    uint32_t type = (uint32_t)sl_take64(&attr);
    event->name = usual_name(reader, type, sl_take64(&attr));
    uint64_t period = sl_take64(&attr);
    event->sample_type = sl_take64(&attr);
    event->read_format = sl_take64(&attr);
    uint32_t flags = sl_take32(&attr);
    event->period = sl_bit(flags, FREQ_BIT) ? 0 : period;
    event->has_trailers = sl_bit(flags, SAMPLE_ID_ALL_BIT);
    if (sl_bit(flags, USE_CLOCKID_BIT) && !reader->system->has_clock_id) {
        reader->system->has_clock_id = true;
        reader->system->clock_id = -1;
    }
    while (ids.left >= 8) {
        sl_perf_id *id = SL_APPEND(&reader->scratch, reader->ids, reader->id_count, reader->error);
        if (!id)
            return false;
        *id = (sl_perf_id){sl_take64(&ids), reader->event_count - 1};
    }
    return event->name;
}

bool sl_perf_has_layout(const sl_perf_event *event, sl_fields attr)
{
    sl_take(&attr, 24); /* the type, the size, the configuration and the period */
    uint64_t sample_type = sl_take64(&attr);
    uint64_t read_format = sl_take64(&attr);
    return sample_type == event->sample_type && read_format == event->read_format &&
           sl_bit(sl_take32(&attr), SAMPLE_ID_ALL_BIT) == event->has_trailers;
}

bool sl_perf_take_attr(sl_perf_reader *reader, sl_perf_record *record)
{
    sl_fields head = record->body;
    uint64_t size = sl_take64(&head) >> 32;
    sl_fields attr = sl_take(&record->body, SL_MAX(size, SL_FIRST_ATTR_SIZE));
    return attr.overran || sl_perf_add_event(reader, attr, record->body);
}

static int compare_ids(const void *left, const void *right)
{
    return SL_COMPARE(((const sl_perf_id *)left)->id, ((const sl_perf_id *)right)->id);
}

sl_perf_event *sl_perf_find_event(sl_perf_reader *reader, uint64_t id)
{
    if (!reader->id_count)
        return NULL;
    if (reader->sorted_id_count != reader->id_count) {
        qsort(reader->ids, reader->id_count, sizeof(sl_perf_id), compare_ids);
        reader->sorted_id_count = reader->id_count;
        reader->id_sorts++;
    }
    const sl_perf_id *found =
        bsearch(&(sl_perf_id){.id = id}, reader->ids, reader->id_count, sizeof *found, compare_ids);
    return found ? &reader->events[found->event] : NULL;
}

bool sl_perf_take_event_update(sl_perf_reader *reader, sl_perf_record *record)
{
    uint64_t kind = sl_take64(&record->body);
    sl_perf_event *event = sl_perf_find_event(reader, sl_take64(&record->body));
    if (kind != UPDATE_OF_NAME || !event || !record->body.left)
        return true;
    event->name = sl_perf_string(reader, record->body);
    return event->name;
}

static size_t size_of(uint64_t fields)
{
    return 8 * (size_t)__builtin_popcountll(fields);
}

/* All events keep their ID in the same place, counted from the start of a sample or from the end
 * of another record. The records that perf makes up have ID 0. */
static const sl_perf_event *event_of(sl_perf_reader *reader, const sl_perf_record *record)
{
    const sl_perf_event *first = reader->events;
    if (reader->event_count < 2 || !(first->sample_type & (HAS_ID | HAS_IDENTIFIER)))
        return first;
    uint64_t type = first->sample_type & HAS_IDENTIFIER ? 0 : first->sample_type;
    sl_fields body = record->body;
    bool is_sample = record->type == SL_RECORD_SAMPLE;
    sl_take(&body, is_sample ? size_of(type & (HAS_IP | HAS_TID | HAS_TIME | HAS_ADDR))
                             : body.left - 8 - size_of(type & (HAS_STREAM_ID | HAS_CPU)));
    uint64_t id = sl_take64(&body);
    const sl_perf_event *event = id ? sl_perf_find_event(reader, id) : first;
    return event || is_sample ? event : first;
}

/* The fields from the thread to the CPU, which samples and trailers have in the same order. */
static sl_perf_origin take_origin(const sl_perf_reader *reader, sl_fields *fields, uint64_t type)
{
    sl_perf_origin origin = {.ordinal = reader->ordinal, .pid = -1, .tid = -1, .cpu = -1};
    if (type & HAS_TID) {
        origin.pid = (int32_t)sl_take32(fields);
        origin.tid = (int32_t)sl_take32(fields);
    }
    uint64_t time = type & HAS_TIME ? sl_take64(fields) : UINT64_MAX;
    origin.has_time = time != UINT64_MAX;
    origin.time = origin.has_time ? time : 0;
    sl_take(fields, size_of(type & (HAS_ADDR | HAS_ID | HAS_STREAM_ID)));
    if (type & HAS_CPU)
        origin.cpu = (int32_t)(uint32_t)sl_take64(fields);
    return origin;
}

sl_perf_origin sl_perf_take_trailer(sl_perf_reader *reader, sl_perf_record *record)
{
    bool has_trailer = reader->event_count && reader->events[0].has_trailers;
    uint64_t type = has_trailer ? event_of(reader, record)->sample_type & IN_TRAILER : 0;
    sl_fields trailer = record->body;
    record->body = sl_take(&trailer, trailer.left - size_of(type));
    return take_origin(reader, &trailer, type);
}

static void skip_counts(sl_fields *body, uint64_t format)
{
    uint64_t count = format & READS_GROUP ? sl_take64(body) : 1;
    sl_take(body, size_of(format & READS_TIMES) +
                      SL_MIN(count, UINT32_MAX) * (8 + size_of(format & READS_WITH_COUNT)));
}

sl_sample_row sl_perf_parse_sample(sl_perf_reader *reader, sl_perf_record *record)
{
    const sl_perf_event *event = event_of(reader, record);
    sl_fields *body = &record->body;
    if (!event) {
        body->overran = true;
        return (sl_sample_row){0};
    }
    uint64_t type = event->sample_type;
    sl_take(body, size_of(type & HAS_IDENTIFIER));
    uint64_t address = type & HAS_IP ? sl_take64(body) : 0;
    sl_perf_origin origin = take_origin(reader, body, type);
    bool is_guest = sl_bits(record->misc, 2, 0) >= FIRST_GUEST_MODE;
    uint64_t period = type & HAS_PERIOD ? sl_take64(body) : event->period;
    if (type & HAS_READ)
        skip_counts(body, event->read_format);
    uint32_t caller = type & HAS_CALLCHAIN ? sl_perf_take_chain(reader, body) : 0;
    /* Each other field takes a word or more. A misfit means that the size or the event is damaged.
     */
    uint64_t others = type & ~(uint64_t)ALL_PARSED;
    body->overran |= others ? body->left < size_of(others & ALL_KNOWN) : body->left;
    return (sl_sample_row){.address = address,
                           .time = origin.time,
                           .pid = origin.pid,
                           .tid = origin.tid,
                           .cpu = (int16_t)(origin.cpu <= INT16_MAX ? SL_MAX(origin.cpu, -1) : -1),
                           .event = (uint16_t)(event - reader->events),
                           .flags = (uint16_t)((type & HAS_IP ? SL_ROW_HAS_ADDRESS : 0) |
                                               (origin.has_time ? SL_ROW_HAS_TIME : 0) |
                                               (is_guest ? SL_ROW_IS_GUEST : 0)),
                           .caller = caller,
                           .period = period,
                           .ordinal = origin.ordinal};
}

bool sl_perf_finish_events(sl_perf_reader *reader)
{
    sl_perf_system *system = reader->system;
    system->event_names =
        sl_arena_array(&reader->capture->arena, reader->event_count, sizeof(char *), reader->error);
    if (!system->event_names)
        return false;
    system->moments_are_times = reader->event_count;
    for (size_t i = 0; i < reader->event_count; i++) {
        const sl_perf_event *event = &reader->events[i];
        system->event_names[i] = event->name;
        system->moments_are_times &= event->has_trailers && (event->sample_type & HAS_TIME);
    }
    return true;
}
