/* Telling whether an event is a point. */
#include "analysis/point.h"

#include "event/dwt.h"

#include <strings.h>

/* Markers that share a value are named "A or B". */
static bool has_name(const char *names, const char *name)
{
    size_t size = strlen(name);
    for (const char *at = names; at;) {
        const char *joint = strstr(at, " or ");
        if ((joint ? (size_t)(joint - at) : strlen(at)) == size && strncmp(at, name, size) == 0)
            return true;
        at = joint ? joint + strlen(" or ") : NULL;
    }
    return false;
}

bool sl_names_include(const sl_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (has_name(names->items[i].name, name))
            return true;
    return false;
}

static bool is_marker(const sl_point *point, const sl_event *event)
{
    const sl_trace *trace = point->lexicon->pass->trace;
    sl_marker marker = {0};
    if (event->type == SL_EVENT_TEXT && point->name && !point->has_number)
        return strstr(event->text.text, point->name) ||
               has_name(sl_name_of(&trace->markers.channels, event->text.channel), point->name);
    if (!sl_marker_of(trace, event, &marker))
        return false;
    if (point->has_number)
        return marker.has_value && marker.value == point->number;
    return !point->name || has_name(marker.name, point->name) ||
           has_name(marker.channel_name, point->name);
}

bool sl_point_names_master(const sl_point *point, const sl_master *master)
{
    uint64_t number;
    return sl_parse_number(point->master, &number) ? master->number == number
                                                   : strcasecmp(master->name, point->master) == 0;
}

bool sl_point_is_touch(const sl_point *point, const sl_touch *touch)
{
    return sl_is_transfer(touch) && touch->bus.has_address &&
           sl_overlap(point->addresses, sl_touched(touch)) &&
           (!point->access || point->access == touch->bus.access) &&
           (!point->master || (touch->master && sl_point_names_master(point, touch->master) !=
                                                    point->excludes_master));
}

bool sl_is_fault_name(const char *name)
{
    static const char *const others[] = {
        "Alignment", "Undefined instruction", "System error", "Trap", "MemManage", "Lockup"};
    for (size_t i = 0; i < SL_COUNT(others); i++)
        if (strcmp(name, others[i]) == 0)
            return true;
    return strcasestr(name, "fault") || strcasestr(name, "abort");
}

static bool names_exception(const sl_point *point, const char *name)
{
    return !point->name || strcasecmp(name, point->name) == 0 ||
           (strcasecmp(point->name, "fault") == 0 && sl_is_fault_name(name));
}

static bool is_exception(const sl_point *point, const sl_exception *exception)
{
    if (point->has_number)
        return exception->number == point->number;
    return names_exception(point, exception->name);
}

bool sl_is_dwt_exception(const sl_event *event, const char *action)
{
    return event->type == SL_EVENT_DWT && sl_dwt_kind_of(&event->dwt) == SL_DWT_EXCEPTION &&
           (!action || strcmp(sl_dwt_exception_action(&event->dwt), action) == 0);
}

static bool is_dwt_entry(const sl_point *point, const sl_event *event)
{
    if (!sl_is_dwt_exception(event, "enter"))
        return false;
    sl_text *name = &point->lexicon->scratch;
    sl_put_dwt_exception_name(name, &event->dwt);
    bool is_named = names_exception(point, sl_text_string(name));
    name->size = 0;
    return point->has_number ? sl_dwt_exception_number(&event->dwt) == point->number : is_named;
}

/* Nothing follows the calls in a listing of single instructions, but an entry shows by itself. */
static bool is_listed_entry(const sl_point *point, const sl_event *event)
{
    sl_location at = sl_locator_find(&point->lexicon->pass->trace->locator, event->view,
                                     event->instruction.address, false);
    return at.function && !at.function_offset && strcmp(at.function, point->name) == 0;
}

static void note_start(sl_point_line *line, const sl_line_start *start, uint64_t bias)
{
    const sl_line_start *last = line->last_met ? line->last_met : start;
    if (last->file != start->file && strcmp(last->file, start->file) != 0)
        memcpy(line->doubts.files, (const char *[]){last->file, start->file},
               sizeof line->doubts.files);
    else
        line->doubts.has_parts |= last->address != start->address;
    line->last_met = start;
    line->bias = bias;
}

/* Gives the point's first address from `start` to before `end`, if it has one. */
static bool find_address(const sl_point *point, sl_view view, uint64_t start, uint64_t end,
                         uint64_t *address)
{
    *address = sl_pc_address(point->number);
    if (!(point->kinds & SL_POINT_INSTRUCTION))
        return false;
    if (!point->line)
        return start <= *address && *address < end;
    sl_locator *locator = &point->lexicon->pass->trace->locator;
    const sl_region *region = sl_code_seek(locator->code, &locator->cursor, view, start);
    const sl_line_start *found =
        region ? sl_line_start_from(&point->line->starts, region->elf, start - region->bias) : NULL;
    if (!found || found->address + region->bias >= end)
        return false;
    *address = found->address + region->bias;
    note_start(point->line, found, region->bias);
    return true;
}

bool sl_point_is_event(const sl_point *point, const sl_event *event)
{
    sl_touch touch;
    uint64_t address;
    switch (event->type) {
    case SL_EVENT_EXCEPTION:
        return (point->kinds & SL_POINT_EXCEPTION) && is_exception(point, &event->exception);
    case SL_EVENT_INSTRUCTION:
        return find_address(point, event->view, event->instruction.address,
                            event->instruction.address + 1, &address) ||
               ((point->kinds & SL_POINT_ENTRY) && is_listed_entry(point, event));
    case SL_EVENT_DWT:
        return (point->kinds & SL_POINT_EXCEPTION) && is_dwt_entry(point, event);
    case SL_EVENT_TRIGGER:
    case SL_EVENT_SIGNAL:
        return point->kinds & SL_POINT_TRIGGER;
    case SL_EVENT_GAP:
        return point->kinds & SL_POINT_GAP;
    default:
        return ((point->kinds & SL_POINT_MARKER) && is_marker(point, event)) ||
               ((point->kinds & SL_POINT_ACCESS) && sl_touch_of(point->lexicon, event, &touch) &&
                sl_point_is_touch(point, &touch));
    }
}

/* The line table gives an unrolled loop of one line as one long statement. */
static void note_further_call(sl_point_line *line, const sl_range *range)
{
    if (line && line->last_met &&
        (range->branch == SL_BRANCH_CALL || range->branch == SL_BRANCH_INDIRECT_CALL))
        line->doubts.has_calls |= range->start > line->last_met->address + line->bias &&
                                  range->end <= line->last_met->end + line->bias;
}

/* Whether the first of `rest` may have been passed over. A jump's condition is the line's own test.
 */
static bool has_condition(const sl_code *code, sl_event rest, bool is_in_it_block)
{
    enum { ALWAYS = 0xE };
    sl_code_cursor cursor = {0};
    sl_instruction first;
    return sl_take_instruction(code, &cursor, &rest, &first) &&
           (is_in_it_block || sl_it_length(&first) ||
            (first.isa == SL_ISA_A32 && first.opcode >> 28 < ALWAYS &&
             sl_classify(&first).branch != SL_BRANCH_JUMP));
}

bool sl_point_cuts_range(const sl_point *point, sl_event *range)
{
    uint64_t address;
    note_further_call(point->line, &range->range);
    if (!find_address(point, range->view, range->range.start, range->range.end, &address))
        return false;
    sl_event rest = *range;
    sl_code_cursor cursor = {0};
    sl_instruction instruction;
    const sl_code *code = &point->lexicon->pass->trace->code;
    unsigned governed = 0;
    while (rest.range.start < address && sl_take_instruction(code, &cursor, &rest, &instruction))
        governed = governed ? governed - 1 : sl_it_length(&instruction);
    if (rest.range.start != address)
        return false;
    if (point->line)
        point->line->doubts.has_condition |= has_condition(code, rest, governed);
    range->range = (sl_range){.start = range->range.start,
                              .end = address,
                              .count = range->range.count - rest.range.count,
                              .isa = range->range.isa};
    return true;
}

unsigned sl_points_like(const sl_event *event)
{
    switch (event->type) {
    case SL_EVENT_RANGE:
    case SL_EVENT_INSTRUCTION:
    case SL_EVENT_EXCEPTION:
        return SL_POINT_OF_CORE;
    case SL_EVENT_STM:
    case SL_EVENT_ITM:
    case SL_EVENT_TEXT:
        return SL_POINT_MARKER;
    case SL_EVENT_DWT:
        return sl_is_dwt_exception(event, NULL) ? SL_POINT_EXCEPTION : 0;
    default:
        return event->type == SL_EVENT_DATA || sl_is_bus_event(event) ? SL_POINT_ACCESS : 0;
    }
}
