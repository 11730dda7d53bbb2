#include "analysis/lexicon.h"

#include "base/format.h"

#include <stdarg.h>

void sl_lexicon_free(sl_lexicon *lexicon)
{
    sl_index_free(&lexicon->master_places);
    sl_text_free(&lexicon->scratch);
    sl_arena_free(&lexicon->arena);
}

const char *sl_keep_scratch(sl_lexicon *lexicon)
{
    sl_error *failure = &lexicon->pass->failure;
    const char *kept =
        sl_arena_printf(&lexicon->arena, failure, "%s", sl_text_string(&lexicon->scratch));
    if (lexicon->scratch.failed)
        sl_fail_memory(failure);
    lexicon->scratch.size = 0;
    return kept ? kept : "";
}

const char *sl_keep_core_name(sl_lexicon *lexicon, unsigned source)
{
    sl_put_core_name(&lexicon->scratch, &lexicon->pass->trace->tracks[source]);
    return sl_keep_scratch(lexicon);
}

void sl_add_note(sl_lexicon *lexicon, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    sl_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    const char **note = SL_GROW(lexicon, const char *, lexicon->notes, lexicon->note_count);
    sl_put(&lexicon->scratch, text);
    if (note)
        *note = sl_keep_scratch(lexicon);
}

const char *sl_advice_for(sl_lexicon *lexicon, sl_source_role role, const char *otherwise)
{
    sl_put_advice(&lexicon->scratch, lexicon->pass->trace, role, otherwise);
    return sl_keep_scratch(lexicon);
}

const char *sl_keep_extent(sl_lexicon *lexicon)
{
    const sl_trace *trace = lexicon->pass->trace;
    uint64_t pauses = 0;
    for (size_t i = 0; i < trace->active_count; i++)
        pauses += sl_track_tally(trace->active[i])->gaps[SL_GAP_TRACE_OFF].count;
    sl_put(&lexicon->scratch,
           sl_trace_is_narrowed(trace) ? "the selected part of the trace" : "the trace");
    if (pauses) {
        sl_put(&lexicon->scratch, " (it was off ");
        sl_put_counted(&lexicon->scratch, pauses, "time");
        sl_put(&lexicon->scratch, ", as under a filter)");
    } else if (sl_trace_filter(trace)) {
        sl_put(&lexicon->scratch, " (filtered by ");
        sl_put_setting(&lexicon->scratch, sl_trace_filter(trace));
        sl_put_char(&lexicon->scratch, ')');
    }
    return sl_keep_scratch(lexicon);
}

sl_site sl_site_at(sl_lexicon *lexicon, sl_pc pc)
{
    if (!pc.is_known)
        return (sl_site){0};
    sl_locator *locator = &lexicon->pass->trace->locator;
    sl_location at = sl_locator_find(locator, pc.view, pc.address, true);
    if (at.file && at.file == locator->mapped_path.bytes)
        at.file = sl_arena_printf(&lexicon->arena, &lexicon->pass->failure, "%s", at.file);
    return (sl_site){at.function, at.file, at.line, true, pc.address, .offset = at.function_offset};
}

sl_site sl_site_before(sl_lexicon *lexicon, sl_pc pc)
{
    pc.address--;
    sl_site site = sl_site_at(lexicon, pc);
    site.address += site.has_address;
    site.offset += site.function != NULL;
    return site;
}

bool sl_take_instruction(const sl_code *code, sl_code_cursor *cursor, sl_event *range,
                         sl_instruction *instruction)
{
    sl_range *rest = &range->range;
    if (!rest->count || !sl_code_fetch(code, cursor, range->view,
                                       rest->start | (rest->isa == SL_ISA_T32), instruction))
        return false;
    rest->start += instruction->size;
    rest->count--;
    return true;
}

sl_pc sl_last_instruction(const sl_code *code, const sl_event *range)
{
    if (range->type == SL_EVENT_INSTRUCTION)
        return (sl_pc){range->instruction.address, range->view, true};
    sl_event rest = *range;
    sl_code_cursor cursor = {0};
    sl_instruction instruction = {.address = range->range.start};
    while (sl_take_instruction(code, &cursor, &rest, &instruction))
        continue;
    return (sl_pc){instruction.address, range->view, range->range.count != 0};
}

bool sl_is_listed_instruction(const sl_trace *trace, const sl_event *event)
{
    if (event->type != SL_EVENT_RANGE)
        return event->type == SL_EVENT_INSTRUCTION;
    const sl_message **message = event->range.count == 1 ? sl_message_slot(trace, event) : NULL;
    sl_message_field field;
    return message && !sl_message_find(*message, "end", &field);
}

const char *sl_listed_instruction(const sl_trace *trace, const sl_event *event,
                                  const char *otherwise)
{
    const sl_message **message =
        sl_is_listed_instruction(trace, event) ? sl_message_slot(trace, event) : NULL;
    sl_message_field field = {0};
    if (message && *message && !sl_message_find(*message, "instruction", &field))
        sl_message_find(*message, "text", &field);
    return field.text ? field.text : otherwise;
}

static uint32_t add_master(sl_lexicon *lexicon, sl_master master)
{
    for (uint32_t i = 0; i < lexicon->master_count; i++)
        if (strcmp(lexicon->masters[i]->name, sl_text_string(&lexicon->scratch)) == 0) {
            lexicon->scratch.size = 0;
            return i;
        }
    master.name = sl_keep_scratch(lexicon);
    master.index = (unsigned)lexicon->master_count;
    sl_master *kept = SL_NEW(lexicon, sl_master, 1);
    sl_master **slot =
        kept ? SL_GROW(lexicon, sl_master *, lexicon->masters, lexicon->master_count) : NULL;
    if (!slot)
        return SL_NOT_INDEXED;
    *kept = master;
    *slot = kept;
    return master.index;
}

static uint32_t name_master(sl_lexicon *lexicon, const sl_event *event)
{
    const sl_track *track = &lexicon->pass->trace->tracks[event->source];
    if (event->type == SL_EVENT_DATA) {
        sl_put_core_name(&lexicon->scratch, track);
        return add_master(lexicon,
                          (sl_master){.core = track->source.core_number, .is_named = true});
    }
    const char *name = sl_bus_master_name(&event->bus);
    unsigned number = event->bus.master;
    if (name)
        sl_put_printable(&lexicon->scratch, name);
    else if (event->type == SL_EVENT_PCIE)
        sl_put_format(&lexicon->scratch, "%02x:%02x.%x", number >> 8, number >> 3 & 31, number & 7);
    else
        sl_put_format(&lexicon->scratch, "master 0x%X", number);
    return add_master(
        lexicon, (sl_master){.number = number, .core = sl_bus_core(&event->bus), .is_named = name});
}

const sl_master *sl_master_of(sl_lexicon *lexicon, const sl_event *event)
{
    bool is_data = event->type == SL_EVENT_DATA;
    if (!is_data && !event->bus.has_master)
        return NULL;
    uint64_t number = is_data ? UINT64_MAX : event->bus.master;
    uint32_t place = sl_index_find(&lexicon->master_places, event->source, number);
    if (place == SL_NOT_INDEXED && lexicon->master_count < SL_MAX_MASTERS) {
        place = name_master(lexicon, event);
        if (place != SL_NOT_INDEXED)
            sl_index_set(&lexicon->master_places, event->source, number, place,
                         &lexicon->pass->failure);
    }
    return place == SL_NOT_INDEXED ? NULL : lexicon->masters[place];
}

bool sl_marker_of(const sl_trace *trace, const sl_event *event, sl_marker *marker)
{
    bool is_stm = event->type == SL_EVENT_STM;
    if (!is_stm && event->type != SL_EVENT_ITM)
        return false;
    *marker = (sl_marker){.channel_name = sl_name_of(&trace->markers.channels,
                                                     is_stm ? event->stm.channel : event->itm.port),
                          .value = is_stm ? event->stm.data : event->itm.data,
                          .has_value = !is_stm || event->stm.bits};
    marker->name = marker->has_value ? sl_name_of(&trace->markers.values, marker->value) : NULL;
    marker->is_variable = !marker->name && marker->channel_name && marker->has_value;
    if (!marker->name)
        marker->name = marker->channel_name;
    return true;
}

void sl_put_marker(sl_text *text, const sl_marker *marker)
{
    if (marker->name)
        sl_put_printable(text, marker->name);
    else if (marker->has_value)
        sl_put_upper_hex(text, marker->value);
    else
        sl_put(text, "flag");
}

uint64_t sl_marker_key(const sl_marker *marker)
{
    return marker->name ? sl_hash_string(marker->name) : marker->has_value ? marker->value : ~0ULL;
}
