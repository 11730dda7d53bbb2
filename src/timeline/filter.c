#include "timeline/filter.h"

#include "base/bits.h"
#include "event/dwt.h"
#include "image/range.h"

#include <strings.h>

/* What an event says of itself. */
typedef struct transfer {
    uint64_t address;
    uint64_t size;
    unsigned master;
    sl_access access;
    bool has_address;
    bool has_master;
    bool is_transfer;
} transfer;

bool sl_filter_make(sl_transfer_filter *filter, const sl_options *options, const sl_code *code,
                    sl_arena *arena, sl_error *error)
{
    const char **masters = sl_arena_array(arena, options->master_count, sizeof *masters, error);
    for (size_t i = 0; masters && i < options->master_count; i++)
        if (!(masters[i] = sl_arena_printf(arena, error, "%s", options->masters[i])))
            return false;
    *filter = (sl_transfer_filter){
        .direction = options->direction, .masters = masters, .master_count = options->master_count};
    if (!masters || !options->addresses)
        return masters;
    sl_objects objects;
    if (!sl_objects_read(&objects, code, arena, error) ||
        !sl_parse_range(&(sl_range_names){.objects = &objects}, options->addresses, &filter->range,
                        error))
        return false;
    filter->addresses = sl_arena_printf(arena, error, "%s", options->addresses);
    return filter->addresses;
}

/* A DWT sends the parts of an access in packets of their own, so the questions keep them all. */
static transfer part_of_transfer(const sl_itm *dwt)
{
    sl_dwt_kind kind = sl_dwt_kind_of(dwt);
    if (kind == SL_DWT_DATA_VALUE)
        return (transfer){.access = sl_dwt_is_write(dwt) ? SL_ACCESS_WRITE : SL_ACCESS_READ};
    bool is_address =
        kind == SL_DWT_PC_SAMPLE || kind == SL_DWT_DATA_PC || kind == SL_DWT_DATA_ADDRESS;
    return (transfer){dwt->data, .has_address = is_address && dwt->size == 4};
}

static transfer transfer_of(const sl_event *event)
{
    const sl_bus_event *bus = &event->bus;
    const sl_data *data = &event->data;
    if (sl_is_bus_event(event))
        return (transfer){bus->address,     bus->size,       bus->master, bus->access,
                          bus->has_address, bus->has_master, true};
    switch (event->type) {
    case SL_EVENT_DATA:
        return (transfer){data->address,     data->size, 0,   data->access,
                          data->has_address, false,      true};
    case SL_EVENT_STM:
        return (transfer){.master = event->stm.master, .has_master = true};
    case SL_EVENT_TEXT:
        return (transfer){.master = event->text.master, .has_master = event->text.has_master};
    case SL_EVENT_RANGE:
        return (transfer){event->range.start, event->range.end - event->range.start,
                          .has_address = true};
    case SL_EVENT_INSTRUCTION:
        return (transfer){event->instruction.address, .has_address = true};
    case SL_EVENT_SAMPLE:
        return (transfer){event->sample.address, .has_address = event->sample.has_address};
    case SL_EVENT_DWT:
        return part_of_transfer(&event->dwt);
    default:
        return (transfer){0};
    }
}

static bool has_master(const sl_transfer_filter *filter, const sl_event *event, unsigned master)
{
    for (size_t i = 0; i < filter->master_count; i++) {
        uint64_t number;
        if (sl_parse_number(filter->masters[i], &number)) {
            if (number == master)
                return true;
            continue;
        }
        const char *name = sl_is_bus_event(event) ? sl_bus_master_name(&event->bus) : NULL;
        if (name && strcasecmp(name, filter->masters[i]) == 0)
            return true;
    }
    return false;
}

bool sl_filter_passes(const sl_transfer_filter *filter, const sl_event *event)
{
    transfer t = transfer_of(event);
    if (filter->keeps_others && !t.is_transfer)
        return true;
    bool touches = t.has_address && t.address <= filter->range.high &&
                   (t.address >= filter->range.low || filter->range.low - t.address < t.size);
    return (!filter->addresses || touches) &&
           (!filter->direction || filter->direction == t.access) &&
           (!filter->master_count || (t.has_master && has_master(filter, event, t.master)));
}
