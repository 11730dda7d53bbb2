/* The inside of an sl_message: one block that memcpy() can copy. One from a description has a
 * number for each slot of its layout; one from a listing has its own names. */
#ifndef SL_EVENT_MESSAGE_H
#define SL_EVENT_MESSAGE_H

#include "base/bits.h"

#include <sightline/event.h>

enum { SL_MAX_SLOTS = 64, SL_MAX_MESSAGE_SIZE = 48 * 1024 };

typedef struct sl_value_name {
    uint64_t first;
    uint64_t last;
    const char *name;
} sl_value_name;

typedef struct sl_enumeration {
    const char *name;
    const sl_value_name *values;
    size_t count;
} sl_enumeration;

/* A field that is shown. */
typedef struct sl_column {
    const char *name;
    const char *label;
    const sl_enumeration *names; /* or NULL */
    sl_field_form form;
    uint8_t slot;      /* for bytes, it holds their place in the message << 32 | their count */
    uint8_t size_slot; /* holds how many bytes it is shown with, unless this is 0 */
} sl_column;

typedef struct sl_message_layout {
    const char *name;
    sl_column *columns;
    size_t column_count;
} sl_message_layout;

struct sl_message {
    const sl_message_layout *layout; /* or NULL: then `known` entries follow */
    uint64_t known;                  /* a bit for each slot */
    uint64_t size;                   /* of the whole block, a multiple of 8 */
    uint64_t slots[];
};

/* Its strings follow the entries, and are given by their place in the message. */
typedef struct sl_message_entry {
    uint64_t number;
    uint16_t name;
    uint16_t label;
    uint16_t text; /* or 0 */
    uint16_t bytes;
    uint16_t size;
    uint8_t form;
} sl_message_entry;

/* Whether the event's own member ends before `bus.message`. */
static inline bool sl_has_room_for_message(const sl_event *event)
{
    return event->type != SL_EVENT_GAP && event->type != SL_EVENT_SAMPLE &&
           event->type != SL_EVENT_PACKET && event->type != SL_EVENT_EXCEPTION;
}

static inline uint64_t sl_first_bytes(const uint8_t *bytes, size_t count)
{
    uint8_t first[8] = {0};
    memcpy(first, bytes, SL_MIN(count, sizeof first));
    return sl_load64(first);
}

/* A listed packet's message ends in all its bytes, and their count. */
void sl_message_append_packet(sl_message *message, const uint8_t *bytes, size_t count);
const uint8_t *sl_message_packet(const sl_message *message, size_t *count);

/* The N of a master that is named CoreN, or -1. */
int sl_bus_core(const sl_bus_event *bus);

/* The names of sl_bus_kind, sl_bus_outcome and sl_bus_cache. */
extern const sl_enumeration sl_bus_kinds;
extern const sl_enumeration sl_bus_outcomes;
extern const sl_enumeration sl_bus_caches;

/* Or NULL. */
const char *sl_enumeration_name(const sl_enumeration *names, uint64_t value);

#endif
