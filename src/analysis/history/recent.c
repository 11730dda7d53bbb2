#include "analysis/history/recent.h"

#include <stdlib.h>

typedef struct sl_recent_slot {
    sl_event event;
    void *copy;
    size_t size;
} slot;

bool sl_recent_init(sl_recent *recent, size_t capacity)
{
    *recent = (sl_recent){.slots = calloc(capacity, sizeof(slot)), .capacity = capacity};
    return recent->slots;
}

void sl_recent_free(sl_recent *recent)
{
    for (size_t i = 0; i < SL_MIN(recent->added, recent->capacity); i++)
        free(recent->slots[i].copy);
    free(recent->slots);
}

bool sl_recent_add(sl_recent *recent, const sl_trace *trace, const sl_event *event)
{
    slot *to = &recent->slots[recent->added++ % recent->capacity];
    to->event = *event;
    const sl_message **message = sl_message_slot(trace, &to->event);
    size_t message_size = message && *message ? sl_message_size(*message) : 0;
    size_t text_size = event->type == SL_EVENT_TEXT ? strlen(event->text.text) + 1 : 0;
    size_t size = message_size + text_size;
    if (!size)
        return true;
    if (size > to->size) {
        free(to->copy);
        to->size = size;
        to->copy = malloc(size);
        if (!to->copy)
            return false;
    }
    if (message_size)
        *message = memcpy(to->copy, *message, message_size);
    if (text_size)
        to->event.text.text = memcpy((char *)to->copy + message_size, event->text.text, text_size);
    return true;
}

static sl_event *event_at(const sl_recent *recent, uint64_t number)
{
    return &recent->slots[number % recent->capacity].event;
}

sl_event *sl_recent_newest(const sl_recent *recent)
{
    return event_at(recent, recent->added - 1);
}

/* Writes as many of the range's last instructions as there is room for before `list + room`. A
 * range from a listing may have no code, and then stays as it is. */
static size_t expand(const sl_code *code, const sl_event *range, sl_event *list, size_t room)
{
    sl_event rest = *range;
    sl_event event = *range;
    sl_code_cursor cursor = {0};
    event.type = SL_EVENT_INSTRUCTION;
    memset(event.reserved, 0, sizeof event.reserved);
    while (sl_take_instruction(code, &cursor, &rest, &event.instruction))
        if (rest.range.count < room)
            list[room - 1 - rest.range.count] = event;
    if (!rest.range.count)
        return (size_t)SL_MIN(range->range.count, room);
    list[room - 1] = *range;
    return 1;
}

sl_event *sl_recent_list(const sl_recent *recent, sl_lexicon *lexicon, bool as_instructions,
                         size_t *count)
{
    size_t room = recent->capacity;
    sl_event *list = SL_NEW(lexicon, sl_event, room);
    for (uint64_t number = recent->added; list && room && number-- > 0;) {
        const sl_event *event = event_at(recent, number);
        if (as_instructions && event->type == SL_EVENT_RANGE)
            room -= expand(&lexicon->pass->trace->code, event, list, room);
        else
            list[--room] = *event;
    }
    *count = recent->capacity - room;
    return list ? list + room : NULL;
}
