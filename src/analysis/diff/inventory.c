/* The table of traits, and those that are not of the program's flow. */
#include "analysis/diff/inventory.h"

#include "event/dwt.h"

#include <ctype.h>

enum { MAX_BLAMED = 4096 };

const char sl_stack_name[] = "[stack]";

bool sl_inventory_is_full(const sl_inventory *inventory, sl_trait_kind kind)
{
    size_t limit = kind == SL_TRAIT_ADDRESS || kind == SL_TRAIT_REGION ? SL_MAX_ADDRESSES
                   : kind == SL_TRAIT_MARKER || kind == SL_TRAIT_VALUE ? SL_MAX_VALUES
                                                                       : SL_MAX_TRAITS;
    return inventory->counts_by_kind[kind] >= limit;
}

sl_trait *sl_trait_of(sl_inventory *inventory, sl_trait_kind kind, uint64_t key, uint64_t value)
{
    sl_lexicon *lexicon = &inventory->lexicon;
    key = sl_mix(key, kind);
    uint32_t id = sl_index_find(&inventory->by_key, key, value);
    if (id != SL_NOT_INDEXED)
        return inventory->traits[id];
    sl_trait *trait = sl_inventory_is_full(inventory, kind) ? NULL : SL_NEW(lexicon, sl_trait, 1);
    sl_trait **slot =
        trait ? SL_GROW(lexicon, sl_trait *, inventory->traits, inventory->trait_count) : NULL;
    if (!slot)
        return NULL;
    *trait = (sl_trait){.key = key,
                        .value = value,
                        .kind = kind,
                        .id = (uint32_t)inventory->trait_count - 1,
                        .first = inventory->position,
                        .last = inventory->position};
    inventory->counts_by_kind[kind]++;
    sl_index_set(&inventory->by_key, key, value, trait->id, &inventory->pass.failure);
    return *slot = trait;
}

bool sl_trait_count(sl_inventory *inventory, sl_trait *trait)
{
    uint64_t pause = inventory->position - trait->last;
    trait->longest_pause = SL_MAX(trait->longest_pause, pause);
    trait->shortest_pause = trait->count > 1 ? SL_MIN(trait->shortest_pause, pause) : pause;
    trait->last = inventory->position;
    return !trait->count++;
}

/* Counts the trait, and gives it if this is its first time. */
static sl_trait *count_event(sl_inventory *inventory, sl_trait *trait, const sl_event *event)
{
    if (!trait || !sl_trait_count(inventory, trait))
        return NULL;
    trait->when = sl_when_of(inventory->pass.trace, event);
    trait->source = event->source;
    return trait;
}

/* The trait of what was written to the lexicon's scratch. */
static sl_trait *count_named(sl_inventory *inventory, sl_trait_kind kind, const sl_event *event)
{
    sl_text *name = &inventory->lexicon.scratch;
    sl_trait *trait = sl_trait_of(inventory, kind, sl_hash_string(sl_text_string(name)), 0);
    if (count_event(inventory, trait, event))
        trait->name = sl_keep_scratch(&inventory->lexicon);
    name->size = 0;
    return trait;
}

static void take_marker(sl_inventory *inventory, const sl_event *event, const sl_marker *marker)
{
    sl_text *name = &inventory->lexicon.scratch;
    if (marker->name) {
        sl_put_marker(name, marker);
        count_named(inventory, SL_TRAIT_MARKER, event);
        return;
    }
    sl_put(name, event->type == SL_EVENT_STM ? "STM channel " : "ITM port ");
    sl_put_decimal(name, event->type == SL_EVENT_STM ? event->stm.channel : event->itm.port);
    sl_trait *channel = count_named(inventory, SL_TRAIT_CHANNEL, event);
    if (!channel || !marker->has_value)
        return;
    sl_trait *value = count_event(
        inventory, sl_trait_of(inventory, SL_TRAIT_VALUE, channel->key, marker->value), event);
    if (!value)
        return;
    sl_put_marker(name, marker);
    value->name = sl_keep_scratch(&inventory->lexicon);
    value->parent = channel;
}

/* Lines that differ only in their numbers are one marker. */
static void take_text(sl_inventory *inventory, const sl_event *event)
{
    sl_text *name = &inventory->lexicon.scratch;
    if (event->text.is_partial)
        return;
    sl_put_char(name, '"');
    for (const char *at = event->text.text; *at;) {
        bool is_number = isdigit((unsigned char)*at);
        sl_put_bytes(name, is_number ? "#" : at, 1);
        at += is_number ? strspn(at, "0123456789abcdefABCDEFx") : 1;
    }
    sl_put_char(name, '"');
    count_named(inventory, SL_TRAIT_MARKER, event);
}

static void take_sample(sl_inventory *inventory, const sl_event *event, const char *name, sl_pc pc)
{
    sl_put(&inventory->lexicon.scratch, name ? name : "unknown");
    sl_trait *sampled = count_named(inventory, SL_TRAIT_SAMPLED, event);
    const sl_place *place = pc.is_known ? sl_function_at(&inventory->pass.functions, pc.view,
                                                         pc.address, &inventory->pass.failure)
                                        : NULL;
    if (!sampled || !place)
        return;
    const char *function = place->function->name;
    sl_trait *sample = count_event(
        inventory, sl_trait_of(inventory, SL_TRAIT_SAMPLE, sampled->key, sl_hash_string(function)),
        event);
    if (!sample)
        return;
    sample->name = function;
    sample->parent = sampled;
    sample->pc = pc;
}

static void take_count(sl_inventory *inventory, const sl_event *event)
{
    sl_put(&inventory->lexicon.scratch, event->counter.event ? event->counter.event : "unknown");
    sl_trait *counter = count_named(inventory, SL_TRAIT_COUNTER, event);
    if (!counter || !event->counter.has_count)
        return;
    counter->total += event->counter.count;
    counter->ns += event->counter.period;
}

static void take_time(sl_inventory *inventory, const sl_event *event)
{
    sl_when when = sl_when_of(inventory->pass.trace, event);
    if (!inventory->began.unit)
        inventory->began = when;
    if (sl_whens_compare(&when, &inventory->began))
        inventory->ended = when;
}

static void take_event(sl_consumer *self, const sl_tracker *core, const sl_event *event)
{
    sl_inventory *inventory = (sl_inventory *)self;
    sl_marker marker;
    if (event->timing == SL_TIME_MEASURED)
        take_time(inventory, event);
    if (event->type == SL_EVENT_RANGE || event->type == SL_EVENT_TIMESTAMP ||
        event->type == SL_EVENT_CYCLES)
        return;
    inventory->position++;
    if (sl_marker_of(core->pass->trace, event, &marker))
        take_marker(inventory, event, &marker);
    else if (event->type == SL_EVENT_TEXT)
        take_text(inventory, event);
    else if (event->type == SL_EVENT_SAMPLE)
        take_sample(inventory, event, event->sample.event,
                    (sl_pc){event->sample.address, event->view, event->sample.has_address});
    else if (event->type == SL_EVENT_COUNTER)
        take_count(inventory, event);
    else if (event->type == SL_EVENT_DWT && sl_dwt_kind_of(&event->dwt) == SL_DWT_PC_SAMPLE)
        take_sample(inventory, event, "dwt-pc", (sl_pc){event->dwt.data, event->view, true});
    else if (event->type == SL_EVENT_GAP)
        inventory->gaps +=
            event->gap.cause != SL_GAP_TRACE_OFF && event->gap.cause != SL_GAP_NO_SYNC;
}

/* A variable is the same in every build. So is the rest of the program's memory, taken together:
 * its stacks and its heap, whose places mean nothing. */
static const char *name_of_address(const sl_inventory *inventory, uint64_t address)
{
    uint64_t offset;
    const sl_object *variable = sl_variable_holding(&inventory->lexicon, address, &offset);
    if (variable || !inventory->lexicon.objects.count)
        return variable ? variable->name : NULL;
    const sl_recording *recording = sl_inventory_recording(inventory);
    for (size_t i = 0; i < recording->memory_count; i++) {
        const sl_memory_range *range = &recording->memory[i];
        if (address - range->address < range->size && strcmp(range->kind, "program") == 0)
            return sl_stack_name;
    }
    return NULL;
}

static void count_touch(sl_inventory *inventory, sl_trait *trait, const char *name,
                        const sl_touch *touch)
{
    if (!trait || !sl_trait_count(inventory, trait))
        return;
    trait->name = name;
    trait->when = touch->when;
    trait->source = touch->source;
    trait->access = touch->bus.access;
    trait->master = touch->master;
    if (!name && inventory->counts_by_kind[trait->kind] > MAX_BLAMED)
        return;
    sl_dossier dossier = {0};
    sl_charge *charge = sl_blame_touch(inventory->review, &dossier, touch);
    trait->blame = charge ? &charge->blame : NULL;
}

static void take_transfer(void *user, const sl_touch *touch)
{
    sl_inventory *inventory = user;
    uint64_t address = touch->bus.address;
    uint64_t key =
        sl_mix(touch->master ? sl_hash_string(touch->master->name) : 0, touch->bus.access);
    const char *name = name_of_address(inventory, address);
    inventory->transfers++;
    if (name) {
        key = sl_mix(key, sl_hash_string(name));
        count_touch(inventory, sl_trait_of(inventory, SL_TRAIT_VARIABLE, key, 0), name, touch);
        return;
    }
    count_touch(inventory, sl_trait_of(inventory, SL_TRAIT_ADDRESS, key, address), NULL, touch);
    count_touch(inventory,
                sl_trait_of(inventory, SL_TRAIT_REGION, key, address - address % SL_REGION_SIZE),
                NULL, touch);
}

bool sl_inventory_take(sl_inventory *inventory, sl_trace *trace, const char *const *maps,
                       size_t map_count, sl_error *error)
{
    sl_pass *pass = &inventory->pass;
    sl_bus_options bus = {.size = sizeof bus, .maps = maps, .map_count = map_count};
    if (!sl_pass_begin(pass, trace, error) ||
        !sl_lexicon_begin(&inventory->lexicon, pass, maps, map_count, error))
        return false;
    inventory->walks =
        sl_arena_array(&inventory->lexicon.arena, trace->track_count, sizeof(sl_walk), error);
    inventory->latency = inventory->walks ? sl_latency_begin(pass, NULL, error) : NULL;
    inventory->review = inventory->latency ? sl_bus_review_begin(pass, &bus, error) : NULL;
    if (!inventory->review)
        return false;
    inventory->review->onlooker = (sl_onlooker){take_transfer, inventory};
    inventory->consumer = (sl_consumer){.event = take_event,
                                        .ran = sl_inventory_run,
                                        .enter = sl_inventory_enter,
                                        .leave = sl_inventory_leave,
                                        .switched = sl_inventory_switch,
                                        .broken = sl_inventory_break};
    sl_pass_add(pass, &inventory->consumer);
    return sl_pass_run(pass, error);
}

void sl_inventory_free(sl_inventory *inventory)
{
    sl_bus_review_free(inventory->review);
    sl_latency_free(inventory->latency);
    sl_index_free(&inventory->by_key);
    sl_index_free(&inventory->by_address);
    sl_lexicon_free(&inventory->lexicon);
    sl_pass_free(&inventory->pass);
}
