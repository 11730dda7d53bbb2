/* Names for an event's addresses. */
#include "timeline/trace.h"

/* The listing's reader has put the number after NAME+ or FILE: into the field. */
static const char *listed(const sl_message *message, const char *name, uint64_t *number)
{
    sl_message_field field;
    if (!sl_message_find(message, name, &field) || !field.bytes)
        return NULL;
    *number = field.number;
    return (const char *)field.bytes;
}

static bool is_start_of(const sl_event *event, uint64_t address)
{
    return (event->type == SL_EVENT_RANGE && address == event->range.start) ||
           (event->type == SL_EVENT_INSTRUCTION && address == event->instruction.address) ||
           (event->type == SL_EVENT_DATA && address == event->data.pc);
}

sl_location sl_locate_event(const sl_trace *trace, sl_locator *locator, const sl_event *event,
                            uint64_t address, bool with_line)
{
    sl_location at = sl_locator_find(locator, event->view, address, with_line);
    if (at.image || !is_start_of(event, address) || !sl_message_slot(trace, event))
        return at;
    uint64_t line = 0;
    at.function = listed(event->bus.message, "function", &at.function_offset);
    at.image = listed(event->bus.message, "image", &at.image_offset);
    at.file = listed(event->bus.message, "line", &line);
    at.line = (unsigned)line;
    return at;
}
