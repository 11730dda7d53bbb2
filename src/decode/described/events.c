/* From messages, valid or not, to events. */
#include "decode/described/decoder.h"

#include <stdio.h>

/* Most formats send their sync forms more often than the first of these. */
enum { MESSAGES_TO_SETTLE = 128, MESSAGES_TO_GIVE_UP = 1024 };

static void forget(sl_described *d, uint64_t kept)
{
    const sl_description *description = d->binding->description;
    for (unsigned i = 0; i < description->base_count; i++)
        d->bases.values[i] = kept >> i & 1 ? d->bases.values[i] : 0;
    d->bases.known &= kept;
    if (description->has_tags)
        memset(d->requests, 0, sizeof *d->requests);
}

/* A counter's next value may be several turns on, but nothing will ever give a better one. */
static uint64_t counters_of(const sl_described *d)
{
    return d->binding->description->counter_bases;
}

void sl_lose_messages(sl_described *d, const sl_step *step, sl_gap_cause cause, uint64_t offset)
{
    if (d->is_in_gap && d->is_blank)
        return;
    forget(d, counters_of(d));
    d->is_blank = true;
    if (d->is_in_gap)
        return;
    d->is_in_gap = true;
    if (d->is_in_use || (d->binding->is_first && !step->cache)) {
        sl_emit_gap(step->sink, cause, offset);
    } else if (!d->has_held_gap || d->held_gap.cause == SL_GAP_NO_SYNC) {
        d->has_held_gap = true;
        d->held_gap = (sl_gap){.offset = offset, .cause = (uint8_t)cause};
    }
}

static void list(const sl_step *step, sl_message *message, const sl_message_layout *layout,
                 sl_place place)
{
    sl_event event = {.type = SL_EVENT_PACKET,
                      .packet = {.offset = step->offset + place.at, .message = message}};
    event.packet.size = (uint8_t)SL_MIN(place.size, sizeof event.packet.bytes);
    memcpy(event.packet.bytes, step->bytes + place.at, event.packet.size);
    message->layout = layout;
    sl_message_append_packet(message, step->bytes + place.at, place.size);
    sl_emit_message(step->sink, &event, message);
}

void sl_take_failure(sl_described *d, const sl_step *step, const sl_machine *m, sl_place place,
                     const char *why)
{
    static const sl_message_layout bad = {.name = "bad"};
    const sl_message_framing *framing = &d->binding->description->framing;
    /* Trying byte after byte is one failure. */
    bool is_new = !d->is_in_gap || framing->size > 1 || framing->kind == SL_NEXUS ||
                  framing->sync.size || !d->fit.first_failure[0];
    if (!d->fit.first_failure[0] && why)
        snprintf(d->fit.first_failure, sizeof d->fit.first_failure, "%s", why);
    else if (!d->fit.first_failure[0])
        sl_machine_explain(m, d->fit.first_failure, sizeof d->fit.first_failure);
    d->fit.run = 0;
    step->sink->tally.bad_messages += is_new;
    if (!step->cache && is_new && d->binding->is_first) {
        *m->message = (sl_message){.size = sizeof(sl_message)};
        list(step, m->message, &bad, place);
    }
    /* A circular buffer starts anywhere. */
    bool may_be_cut = !d->has_begun && !framing->sync.size && !framing->begins_idle;
    d->is_blank = false;
    sl_lose_messages(d, step, may_be_cut ? SL_GAP_NO_SYNC : SL_GAP_BAD_PACKET,
                     step->offset + place.at);
}

SL_ALWAYS_INLINE bool has(const sl_message *message, unsigned slot)
{
    return message->known >> slot & 1;
}

SL_ALWAYS_INLINE uint64_t value_of(const sl_message *message, unsigned slot)
{
    return has(message, slot) ? message->slots[slot] : 0;
}

/* Or 0, where it is absent or above `most`. */
SL_ALWAYS_INLINE uint64_t value_within(const sl_message *message, unsigned slot, uint64_t most)
{
    uint64_t value = value_of(message, slot);
    return value <= most ? value : 0;
}

static void fill_in_rare_fields(sl_bus_event *bus, const sl_message_type *type)
{
    const sl_message *message = bus->message;
    bus->has_tag = has(message, SL_SLOT_TAG) && message->slots[SL_SLOT_TAG] <= UINT16_MAX;
    bus->tag = (uint16_t)value_within(message, SL_SLOT_TAG, UINT16_MAX);
    bus->kind = (uint8_t)SL_MIN(value_of(message, SL_SLOT_KIND), SL_BUS_OTHER);
    bus->outcome = (uint8_t)value_within(message, SL_SLOT_OUTCOME, SL_BUS_RETRY);
    bus->cache = (uint8_t)value_within(message, SL_SLOT_CACHE, SL_BUS_WRITE_BACK);
    bus->has_more = value_of(message, SL_SLOT_MORE);
    bus->has_latency = has(message, SL_SLOT_LATENCY);
    bus->latency = (uint32_t)SL_MIN(value_of(message, SL_SLOT_LATENCY), UINT32_MAX);
    bus->latency_in_ns = type->has_latency_in_ns;
}

SL_ALWAYS_INLINE void fill_in(sl_bus_event *bus, const sl_message_type *type,
                              const sl_message *message)
{
    const uint64_t rare = sl_low_mask(SL_SLOT_LATENCY + 1) & ~sl_low_mask(SL_SLOT_TAG);
    *bus = (sl_bus_event){.address = value_of(message, SL_SLOT_ADDRESS),
                          .data = value_of(message, SL_SLOT_DATA),
                          .size = (uint16_t)value_within(message, SL_SLOT_SIZE, UINT16_MAX),
                          .master = (uint16_t)value_of(message, SL_SLOT_MASTER),
                          .access = !has(message, SL_SLOT_WRITE)    ? SL_ACCESS_UNKNOWN
                                    : message->slots[SL_SLOT_WRITE] ? SL_ACCESS_WRITE
                                                                    : SL_ACCESS_READ,
                          .has_address = has(message, SL_SLOT_ADDRESS),
                          .has_data = has(message, SL_SLOT_DATA),
                          .has_master = has(message, SL_SLOT_MASTER) &&
                                        message->slots[SL_SLOT_MASTER] <= UINT16_MAX,
                          .is_exclusive = value_of(message, SL_SLOT_EXCLUSIVE),
                          .message = message};
    if (type->has_data_bytes)
        bus->data =
            sl_first_bytes((const uint8_t *)message + (bus->data >> 32), (uint32_t)bus->data);
    if (message->known & rare)
        fill_in_rare_fields(bus, type);
}

void sl_make_event(sl_event *event, const sl_description *description, const sl_message_type *type,
                   const sl_message *message)
{
    *event = (sl_event){.type = (uint8_t)description->event,
                        .timing = has(message, SL_SLOT_TIME) ? SL_TIME_MEASURED : SL_TIME_UNKNOWN,
                        .clock = value_of(message, SL_SLOT_TIME),
                        .clock_max = value_of(message, SL_SLOT_TIME)};
    fill_in(&event->bus, type, message);
}

SL_ALWAYS_INLINE void emit_event(sl_described *d, sl_sink *sink, const sl_machine *m)
{
    sl_message *message = m->message;
    bool is_timed = has(message, SL_SLOT_TIME);
    uint64_t time = value_of(message, SL_SLOT_TIME);
    sl_event_type type = d->binding->description->event;
    sink->tally.records++;
    if (is_timed)
        sl_tally_stamp(&sink->tally.stamps, time);
    if (!(sink->keep & (SL_KEEP(type) | (is_timed ? SL_KEEP_STAMPS : 0))))
        return;
    sl_make_event(&sink->events[sink->count++], d->binding->description, m->type, message);
    message->layout = &m->type->layout;
    sl_sink_keep_message(sink, message);
}

/* Its time is not that of the gap, which lasts until the next message. */
static void take_overflow(sl_described *d, const sl_step *step, const sl_machine *m, sl_place place)
{
    const sl_description *description = d->binding->description;
    sl_event event = {.type = SL_EVENT_GAP,
                      .gap = {.offset = step->offset + place.at,
                              .cause = SL_GAP_OVERFLOW,
                              .lost = value_of(m->message, SL_SLOT_LOST),
                              .unit = SL_LOST_MESSAGES}};
    if (d->is_in_use)
        sl_emit(step->sink, &event);
    forget(d, description->shared_bases | counters_of(d));
}

static void begin_use(sl_described *d, const sl_step *step)
{
    if (d->has_held_gap)
        sl_emit_gap(step->sink, d->held_gap.cause, d->held_gap.offset);
    d->is_in_use = true;
    d->has_held_gap = false;
    d->held_gap = (sl_gap){0};
}

static void note_validity(sl_described *d, sl_step *step)
{
    sl_tally *tally = &step->sink->tally;
    d->has_begun = true;
    d->is_in_gap = d->is_blank = false;
    d->fit.run++;
    d->fit.longest_run = SL_MAX(d->fit.longest_run, d->fit.run);
    tally->syncs++;
    tally->messages++;
    if (step->until_settled)
        step->settled =
            tally->messages >= (d->bases.known == sl_low_mask(d->binding->description->base_count)
                                    ? MESSAGES_TO_SETTLE
                                    : MESSAGES_TO_GIVE_UP);
}

void sl_take_message(sl_described *d, sl_step *step, const sl_machine *m, sl_place place)
{
    const sl_message_type *type = m->type;
    bool is_own = m->owner == SL_OWN;
    note_validity(d, step);
    if (m->owner == SL_OTHER_PORT ||
        (!is_own && !d->binding->is_first && type->yield != SL_YIELD_OVERFLOW)) {
        step->sink->tally.packets += !step->cache;
        return;
    }
    if (SL_UNLIKELY(!d->is_in_use) && (is_own || type->yield == SL_YIELD_EVENT))
        begin_use(d, step);
    step->sink->tally.message_bytes += is_own ? place.size : 0;
    if (has(m->message, SL_SLOT_TAG))
        sl_match_request(d->requests, m->message, type->has_latency_in_ns);
    if (type->yield == SL_YIELD_OVERFLOW)
        take_overflow(d, step, m, place);
    else if (type->yield == SL_YIELD_EVENT)
        emit_event(d, step->sink, m);
    else if (is_own && has(m->message, SL_SLOT_TIME))
        sl_emit_bare_stamp(step->sink, m->message->slots[SL_SLOT_TIME]);
    if (!step->cache)
        list(step, m->message, &type->layout, place);
}
