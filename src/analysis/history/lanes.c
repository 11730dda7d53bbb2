/* Sorting the steps of the story into lanes: one for each core, source or bus master. */
#include "analysis/history/history.h"

#include "event/dwt.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_LANES = 64 };

static sl_lane *add_lane(sl_history *history, uint16_t source, uint64_t key,
                         const sl_master *master)
{
    sl_lexicon *lexicon = &history->lexicon;
    sl_lane *lane = SL_NEW(lexicon, sl_lane, 1);
    sl_lane **slot = lane ? SL_GROW(lexicon, sl_lane *, history->lanes, history->lane_count) : NULL;
    if (!slot)
        return NULL;
    *lane = (sl_lane){.fold.wanted = history->options.count,
                      .master = master,
                      .source = source,
                      .is_of_ddr = key != source};
    sl_index_set(&history->lane_places, key, (uintptr_t)master, history->lane_count - 1,
                 &history->pass.failure);
    return *slot = lane;
}

static sl_lane *lane_of(sl_history *history, uint16_t source, uint64_t key, const sl_master *master)
{
    uint32_t place = sl_index_find(&history->lane_places, key, (uintptr_t)master);
    if (place != SL_NOT_INDEXED)
        return history->lanes[place];
    if (!master || history->lane_count < MAX_LANES)
        return add_lane(history, source, key, master);
    place = sl_index_find(&history->lane_places, source, 0);
    return place == SL_NOT_INDEXED ? add_lane(history, source, source, NULL)
                                   : history->lanes[place];
}

sl_lane *sl_lane_of_core(sl_history *history, uint16_t source)
{
    return lane_of(history, source, source, NULL);
}

static sl_lane *lane_of_event(sl_history *history, const sl_event *event)
{
    const sl_master *master =
        sl_is_bus_event(event) ? sl_master_of(&history->lexicon, event) : NULL;
    bool is_shared = master && event->type == SL_EVENT_DDR && event->timing != SL_TIME_UNKNOWN;
    uint64_t domain = history->pass.trace->tracks[event->source].domain;
    return lane_of(history, event->source, is_shared ? ~domain : event->source, master);
}

/* False for an event that is no step of the story. */
static bool find_key(const sl_event *event, uint64_t *key)
{
    const sl_bus_event *bus = &event->bus;
    uint64_t parts[3] = {0};
    if (event->type == SL_EVENT_RANGE)
        memcpy(parts, (uint64_t[]){event->range.start, event->range.end, event->range.taken}, 24);
    else if (event->type == SL_EVENT_INSTRUCTION)
        parts[0] = event->instruction.address;
    else if (event->type == SL_EVENT_EXCEPTION)
        parts[0] = event->exception.number;
    else if (event->type == SL_EVENT_GAP)
        parts[0] = event->gap.cause;
    else if (event->type == SL_EVENT_DATA)
        parts[0] = event->data.pc;
    else if (event->type == SL_EVENT_STM)
        memcpy(parts, (uint64_t[]){event->stm.data, event->stm.master, event->stm.channel}, 24);
    else if (event->type == SL_EVENT_ITM)
        memcpy(parts, (uint64_t[]){event->itm.data, event->itm.port}, 16);
    else if (event->type == SL_EVENT_DWT && sl_dwt_kind_of(&event->dwt) != SL_DWT_COUNTERS)
        memcpy(parts, (uint64_t[]){event->dwt.data, event->dwt.port}, 16);
    else if (event->type == SL_EVENT_SAMPLE && event->sample.has_address)
        parts[0] = event->sample.address;
    else if (event->type == SL_EVENT_TEXT)
        parts[0] = sl_hash_string(event->text.text);
    else if (sl_is_bus_event(event) && bus->kind < SL_BUS_STATISTICS)
        memcpy(parts,
               (uint64_t[]){bus->address, bus->has_data ? bus->data : 0,
                            (unsigned)(bus->access | bus->kind << 2 | bus->outcome << 5)},
               24);
    else if (event->type != SL_EVENT_UNKNOWN_PATH && event->type != SL_EVENT_TRIGGER)
        return false;
    *key = event->type + 1U;
    for (size_t i = 0; i < SL_COUNT(parts); i++)
        *key = sl_mix(*key, parts[i]);
    return true;
}

void sl_lanes_add_step(sl_history *history, const sl_tracker *core, const sl_event *event)
{
    uint64_t key;
    if (history->only_counts || !find_key(event, &key))
        return;
    sl_lane *lane = lane_of_event(history, event);
    if (!lane)
        return;
    history->has_shown[event->source] = true;
    lane->when = sl_when_of(history->pass.trace, event);
    sl_fold_step step = {.event = *event, .depth = core->stack ? (uint32_t)core->stack->depth : 0};
    if (event->type == SL_EVENT_RANGE || event->type == SL_EVENT_INSTRUCTION) {
        step.instructions = event->type == SL_EVENT_RANGE ? event->range.count : 1;
        lane->is_core = true;
        lane->last_code = *event;
        lane->core.instructions += step.instructions;
        snprintf(step.note, sizeof step.note, "%s",
                 sl_listed_instruction(history->pass.trace, event, ""));
    } else if (event->type == SL_EVENT_TEXT) {
        snprintf(step.note, sizeof step.note, "%s", event->text.text);
    } else if (event->type == SL_EVENT_GAP || event->type == SL_EVENT_UNKNOWN_PATH) {
        sl_lane_copy_stack(history, lane);
        lane->is_before_gap = lane->depth;
    }
    if (!sl_fold_add(&lane->fold, &step, key))
        sl_fail_memory(&history->pass.failure);
}

static int compare_lanes(const void *left, const void *right)
{
    const sl_lane *a = *(sl_lane *const *)left;
    const sl_lane *b = *(sl_lane *const *)right;
    if (a->is_core != b->is_core)
        return b->is_core - a->is_core;
    if (a->is_of_ddr != b->is_of_ddr)
        return a->is_of_ddr - b->is_of_ddr;
    if (a->source != b->source && !a->is_of_ddr)
        return a->source - b->source;
    return strcmp(a->master ? a->master->name : "", b->master ? b->master->name : "");
}

void sl_lanes_sort(sl_history *history)
{
    if (history->lane_count)
        qsort(history->lanes, history->lane_count, sizeof(sl_lane *), compare_lanes);
}
