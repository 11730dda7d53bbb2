#include "decode/described/decoder.h"
#include "event/message_text.h"

static bool decodes(const sl_device *device)
{
    return device->binding;
}

static const char *label_of(const sl_description *description, const char *name)
{
    sl_event_type named = sl_bus_type_of_monitor(name);
    return named != SL_EVENT_MESSAGE && named == description->event
               ? NULL
               : sl_bus_label(description->event);
}

static bool starts_by_seeking(const sl_message_framing *framing)
{
    return framing->sync.size || framing->begins_idle;
}

static const sl_decoder *create(const sl_decoder_setup *setup, sl_error *error)
{
    const sl_binding *binding = setup->device->binding;
    const sl_description *description = binding->description;
    size_t size = sizeof(sl_described) + (description->has_tags ? sizeof(sl_requests) : 0);
    sl_described *d = sl_arena_array(setup->arena, 1, size, error);
    if (!d)
        return NULL;
    d->base = (sl_decoder){.protocol = &sl_described_protocol,
                           .size = size,
                           .name = description->name,
                           .label = label_of(description, setup->device->name),
                           .bus = description->event,
                           .trace_id = binding->trace_id,
                           .own_clock = description->has_own_clock ? description->name : NULL,
                           .sums_deltas = description->counts_time};
    d->binding = binding;
    d->bases.known = description->counter_bases;
    d->seeks = starts_by_seeking(&description->framing);
    d->fit.is_unmarked = description->framing.realigns;
    d->is_in_use = binding->port_slot < 0;
    return &d->base;
}

static void interrupt(sl_decoder *base, const sl_step *step, sl_gap_cause cause)
{
    sl_described *d = (sl_described *)base;
    const sl_message_framing *framing = &d->binding->description->framing;
    sl_lose_messages(d, step, cause, step->offset);
    d->seeks = framing->sync.size || framing->realigns || framing->kind == SL_NEXUS;
}

static void finish(sl_decoder *base, const sl_step *step)
{
    sl_described *d = (sl_described *)base;
    const sl_pattern *idle = &d->binding->description->framing.idle;
    bool is_idle = step->size <= idle->size && memcmp(step->bytes, idle->bytes, step->size) == 0;
    if (!is_idle)
        sl_lose_messages(d, step, d->seeks ? SL_GAP_NO_SYNC : SL_GAP_TRUNCATED, step->offset);
}

static bool same(const sl_decoder *one, const sl_decoder *other)
{
    const sl_described *a = (const sl_described *)one;
    const sl_described *b = (const sl_described *)other;
    return a->seeks == b->seeks && a->has_begun == b->has_begun && a->is_in_gap == b->is_in_gap &&
           a->is_in_use == b->is_in_use && a->has_held_gap == b->has_held_gap &&
           a->held_gap.offset == b->held_gap.offset && a->held_gap.cause == b->held_gap.cause &&
           memcmp(&a->recent, &b->recent, sizeof a->recent) == 0 &&
           memcmp(&a->bases, &b->bases, sizeof a->bases) == 0 &&
           memcmp(a->requests, b->requests, one->size - sizeof *a) == 0;
}

static void describe(const sl_decoder *decoder, const sl_packet *packet, sl_text *text)
{
    const sl_message *message = packet->message;
    (void)decoder;
    sl_put_message(text, message, 0, NULL);
    if (message->known >> SL_SLOT_TIME & 1) {
        sl_put(text, ", Clock: ");
        sl_put_upper_hex(text, message->slots[SL_SLOT_TIME]);
    }
}

const sl_fit *sl_described_fit(const sl_decoder *decoder)
{
    return &((const sl_described *)decoder)->fit;
}

const sl_protocol sl_described_protocol = {
    .is_software = true,
    .has_messages = true,
    .decodes = decodes,
    .create = create,
    .decode = sl_frame_messages,
    .interrupt = interrupt,
    .finish = finish,
    .same = same,
    .describe = describe,
};
