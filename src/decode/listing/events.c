/* Which event a line stands for. Its first field tells, as output/events/text.c writes them. */
#include "decode/listing/listing.h"
#include "event/context.h"
#include "event/dwt.h"
#include "event/message_text.h"
#include "event/names.h"

#include <stdio.h>
#include <strings.h>

static bool find_number(const sl_message *line, const char *name, uint64_t *number)
{
    sl_message_field field;
    bool is_there = sl_message_find(line, name, &field) && field.form != SL_FORM_TEXT;
    *number = is_there ? field.number : 0;
    return is_there;
}

/* Or 0. */
static uint64_t number_of(const sl_message *line, const char *name)
{
    uint64_t number;
    find_number(line, name, &number);
    return number;
}

static bool find_small(const sl_message *line, const char *name, uint16_t *small)
{
    uint64_t number;
    bool is_there = find_number(line, name, &number) && number <= UINT16_MAX;
    *small = (uint16_t)(is_there ? number : 0);
    return is_there;
}

/* Or "". */
static const char *text_of(const sl_message *line, const char *name)
{
    sl_message_field field;
    return sl_message_find(line, name, &field) && field.text ? field.text : "";
}

static uint8_t choice_of(const sl_message *line, const sl_enumeration *choices)
{
    const char *text = text_of(line, choices->name);
    for (size_t i = 0; *text && i < choices->count; i++)
        if (strcasecmp(text, choices->values[i].name) == 0)
            return (uint8_t)choices->values[i].first;
    return 0;
}

static uint8_t access_of(const sl_message *line)
{
    uint64_t is_write;
    return !find_number(line, "write", &is_write) ? SL_ACCESS_UNKNOWN
           : is_write                             ? SL_ACCESS_WRITE
                                                  : SL_ACCESS_READ;
}

/* Without a Size, the byte enables reach that far, or the data has two digits a byte. */
static uint16_t size_of(const sl_message *line)
{
    uint16_t size;
    uint64_t enables = number_of(line, "byte_enables");
    sl_message_field data;
    if (find_small(line, "size", &size))
        return size;
    if (enables)
        return (uint16_t)(64 - __builtin_clzll(enables));
    return (uint16_t)(sl_message_find(line, "data", &data) ? data.size : 0);
}

static void read_bus(sl_bus_event *bus, const sl_message *line)
{
    sl_message_field latency;
    bus->has_address = find_number(line, "address", &bus->address);
    bus->has_data = find_number(line, "data", &bus->data);
    bus->has_master = find_small(line, "master", &bus->master);
    bus->has_tag = find_small(line, "tag", &bus->tag);
    bus->size = size_of(line);
    bus->access = access_of(line);
    bus->kind = choice_of(line, &sl_bus_kinds);
    bus->outcome = choice_of(line, &sl_bus_outcomes);
    bus->cache = choice_of(line, &sl_bus_caches);
    bus->has_more = number_of(line, "more");
    bus->is_exclusive = number_of(line, "exclusive");
    bus->has_latency = sl_message_find(line, "latency", &latency) &&
                       (latency.form == SL_FORM_NS || latency.form == SL_FORM_TICKS);
    bus->latency_in_ns = bus->has_latency && latency.form == SL_FORM_NS;
    bus->latency = bus->has_latency ? (uint32_t)SL_MIN(latency.number, UINT32_MAX) : 0;
}

static bool read_gap(sl_event *event, const sl_message *line)
{
    const char *text = text_of(line, "gap");
    sl_gap *gap = &event->gap;
    size_t size = strcspn(text, " (");
    while (gap->cause < SL_GAP_CAUSES &&
           (strlen(sl_gap_cause_name(gap->cause)) != size ||
            strncasecmp(text, sl_gap_cause_name(gap->cause), size) != 0))
        gap->cause++;
    gap->has_from = find_number(line, "from", &gap->from);
    gap->has_to = find_number(line, "to", &gap->to);
    if (find_number(line, "messages_lost", &gap->lost))
        gap->unit = SL_LOST_MESSAGES;
    else if (find_number(line, "instructions_skipped", &gap->lost))
        gap->unit = SL_LOST_INSTRUCTIONS;
    else
        gap->lost = number_of(line, "branches");
    if (gap->cause == SL_GAP_CAUSES)
        gap->cause = SL_GAP_BAD_PACKET;
    return true;
}

static bool read_code(sl_event *event, const sl_message *line)
{
    sl_range range = {.start = number_of(line, "pc")};
    if (!find_number(line, "end", &range.end)) {
        event->type = SL_EVENT_INSTRUCTION;
        event->instruction.address = range.start;
        return true;
    }
    const char *branch = text_of(line, "branch");
    range.count = number_of(line, "instructions");
    for (unsigned kind = SL_BRANCH_JUMP; kind <= SL_BRANCH_EXCEPTION_RETURN; kind++)
        if (strcasecmp(branch, sl_branch_name(kind)) == 0)
            range.branch = (uint8_t)kind;
    range.taken = range.branch;
    if (strcasecmp(branch, "not taken") == 0)
        range.branch = SL_BRANCH_JUMP;
    event->range = range;
    uint64_t size = range.end - range.start;
    if (!range.count || range.count > size / 2 || size > 4 * range.count || size > UINT32_MAX) {
        event->type = SL_EVENT_GAP;
        event->gap = (sl_gap){.cause = SL_GAP_BAD_PACKET};
    }
    return true;
}

static bool read_unknown_path(sl_event *event, const sl_message *line)
{
    sl_unknown_path *path = &event->unknown_path;
    path->has_count = find_number(line, "instructions_on_unknown_path", &path->count);
    path->has_from = find_number(line, "from", &path->from);
    path->has_to = find_number(line, "to", &path->to);
    return true;
}

static bool read_exception(sl_event *event, const sl_message *line)
{
    sl_exception *exception = &event->exception;
    exception->has_return_address = find_number(line, "return_address", &exception->return_address);
    int size = snprintf(exception->name, sizeof exception->name, "%s", text_of(line, "exception"));
    return find_small(line, "exception", &exception->number) && size &&
           (size_t)size < sizeof exception->name;
}

static bool read_context(sl_event *event, const sl_message *line)
{
    const char *text = text_of(line, "context");
    sl_context *context = &event->context;
    uint64_t number;
    context->has_el =
        strncasecmp(text, "EL", 2) == 0 && text[2] >= '0' && text[2] <= '3' && text[3] == ' ';
    context->el = context->has_el ? (uint8_t)(text[2] - '0') : 0;
    text += context->has_el ? 4 : 0;
    while (context->security <= SL_REALM &&
           strncasecmp(text, sl_security_name(context->security),
                       strlen(sl_security_name(context->security))) != 0)
        context->security++;
    context->aarch64 = strcasestr(text, "AArch64");
    context->has_context_id = find_number(line, "contextid", &number);
    context->context_id = (uint32_t)number;
    context->has_vmid = find_number(line, "vmid", &number);
    context->vmid = (uint32_t)number;
    return context->security <= SL_REALM;
}

static bool read_timestamp(sl_event *event, const sl_message *line)
{
    return find_number(line, "clock_field", &event->timestamp.ticks);
}

static bool read_cycles(sl_event *event, const sl_message *line)
{
    event->cycles.has_count = find_number(line, "cycles", &event->cycles.count);
    return true;
}

static bool read_signal(sl_event *event, const sl_message *line)
{
    uint64_t number;
    bool is_there = find_number(line, "signal", &number);
    event->signal.number = (uint8_t)number;
    return is_there && number <= UINT8_MAX;
}

static bool read_transaction(sl_event *event, const sl_message *line)
{
    uint8_t *state = &event->transaction.state;
    while (*state <= SL_TRANSACTION_FAIL &&
           strcasecmp(text_of(line, "transaction"), sl_transaction_name(*state)) != 0)
        ++*state;
    return *state <= SL_TRANSACTION_FAIL;
}

static bool read_instrumentation(sl_event *event, const sl_message *line)
{
    event->instrumentation.el = (uint8_t)number_of(line, "el");
    return find_number(line, "instrumentation", &event->instrumentation.value);
}

static bool read_data(sl_event *event, const sl_message *line)
{
    sl_data *data = &event->data;
    uint64_t address;
    uint64_t value;
    data->has_address = find_number(line, "address", &address);
    data->has_value = find_number(line, "data", &value);
    data->has_pc = find_number(line, "pc", &data->pc);
    data->address = (uint32_t)address;
    data->value = (uint32_t)value;
    data->access = access_of(line);
    data->size = (uint8_t)size_of(line);
    data->tag = (uint8_t)number_of(line, "tag");
    data->is_late_value = number_of(line, "late_value");
    data->failed = number_of(line, "failed");
    data->suppressed = number_of(line, "suppressed");
    return (address | value) <= UINT32_MAX;
}

static int32_t id_of(const sl_message *line, const char *name)
{
    uint64_t number;
    return find_number(line, name, &number) && number <= INT32_MAX ? (int32_t)number : -1;
}

static bool read_sample(sl_event *event, const sl_message *line)
{
    sl_sample *sample = &event->sample;
    sample->has_address = find_number(line, "pc", &sample->address);
    sample->period = number_of(line, "period");
    sample->event = text_of(line, "sample");
    sample->pid = id_of(line, "pid");
    sample->tid = id_of(line, "tid");
    return true;
}

static bool read_counter(sl_event *event, const sl_message *line)
{
    sl_counter *counter = &event->counter;
    counter->event = text_of(line, "counter");
    counter->has_count = find_number(line, "count", &counter->count);
    counter->is_estimate = number_of(line, "estimated");
    return find_number(line, "period", &counter->period);
}

/* A write to an STM or an ITM, or a line of text that many made. */
static bool read_software(sl_event *event, const sl_message *line)
{
    uint16_t master;
    uint16_t channel;
    uint64_t data;
    sl_message_field text;
    bool is_stm = find_small(line, "master", &master);
    bool has_data = find_number(line, "event", &data) || find_number(line, "data", &data);
    uint64_t bits = number_of(line, "bits");
    find_small(line, is_stm ? "channel" : "port", &channel);
    bits = !has_data ? 0 : bits && bits <= 64 ? bits : data >> 32 ? 64 : 32;
    if (sl_message_find(line, "text", &text) && text.form == SL_FORM_TEXT) {
        event->type = SL_EVENT_TEXT;
        event->text =
            (sl_text_line){text.text, master, channel, is_stm, number_of(line, "partial")};
        return true;
    }
    event->type = is_stm ? SL_EVENT_STM : SL_EVENT_ITM;
    if (is_stm)
        event->stm = (sl_stm){.data = data,
                              .master = master,
                              .channel = channel,
                              .bits = (uint8_t)bits,
                              .marked = number_of(line, "marked")};
    else
        event->itm = (sl_itm){.data = (uint32_t)data, .port = channel, .size = (uint8_t)(bits / 8)};
    return is_stm ? has_data || number_of(line, "flag") : has_data && bits <= 32;
}

/* Makes the packet again, where the line has all of it. */
static bool read_dwt(sl_event *event, const sl_message *line)
{
    uint16_t comparator = (uint16_t)(8 + 2 * (number_of(line, "comparator") & 3));
    uint32_t pc = (uint32_t)number_of(line, "pc");
    uint32_t address = (uint32_t)number_of(line, "address");
    uint32_t number = (uint32_t)number_of(line, "number") & 0x1FF;
    const char *action = text_of(line, "action");
    const sl_itm candidates[] = {{number | 0x1000, 1, 2, false, 0},
                                 {number | 0x2000, 1, 2, false, 0},
                                 {number | 0x3000, 1, 2, false, 0},
                                 {pc, 2, pc ? 4 : 1, false, 0},
                                 {pc ? pc : 1, comparator, pc ? 4 : 1, false, 0},
                                 {address, address ? comparator + 1 : 0, 4, false, 0},
                                 {(uint32_t)number_of(line, "data"),
                                  (uint16_t)(comparator + 8 + (access_of(line) == SL_ACCESS_WRITE)),
                                  (uint8_t)SL_MIN(size_of(line), 4), false, 0}};
    for (size_t i = 0; i < SL_COUNT(candidates); i++) {
        sl_dwt_kind kind = sl_dwt_kind_of(&candidates[i]);
        event->dwt = candidates[i];
        if (kind != SL_DWT_RESERVED &&
            strcasecmp(text_of(line, "dwt"), sl_dwt_kind_name(kind)) == 0 &&
            (kind != SL_DWT_EXCEPTION ||
             strcasecmp(action, sl_dwt_exception_action(&event->dwt)) == 0))
            return true;
    }
    return false;
}

void sl_event_of_line(sl_event *event, const sl_message *line, sl_event_type bus)
{
    static const struct {
        const char *first;
        sl_event_type type;
        bool (*read)(sl_event *event, const sl_message *line); /* or NULL */
    } kinds[] = {{"gap", SL_EVENT_GAP, read_gap},
                 {"pc", SL_EVENT_RANGE, read_code},
                 {"master", SL_EVENT_STM, read_software},
                 {"port", SL_EVENT_ITM, read_software},
                 {"clock_field", SL_EVENT_TIMESTAMP, read_timestamp},
                 {"cycles", SL_EVENT_CYCLES, read_cycles},
                 {"context", SL_EVENT_CONTEXT, read_context},
                 {"exception", SL_EVENT_EXCEPTION, read_exception},
                 {"exception_return", SL_EVENT_EXCEPTION_RETURN, NULL},
                 {"instructions_on_unknown_path", SL_EVENT_UNKNOWN_PATH, read_unknown_path},
                 {"time_marker", SL_EVENT_TIME_MARKER, NULL},
                 {"trigger", SL_EVENT_TRIGGER, NULL},
                 {"signal", SL_EVENT_SIGNAL, read_signal},
                 {"transaction", SL_EVENT_TRANSACTION, read_transaction},
                 {"instrumentation", SL_EVENT_INSTRUMENTATION, read_instrumentation},
                 {"write", SL_EVENT_DATA, read_data},
                 {"transfer", SL_EVENT_DATA, read_data},
                 {"late_value", SL_EVENT_DATA, read_data},
                 {"sample", SL_EVENT_SAMPLE, read_sample},
                 {"counter", SL_EVENT_COUNTER, read_counter},
                 {"dwt", SL_EVENT_DWT, read_dwt}};
    sl_message_field first;
    size_t place = 0;
    sl_message_next(line, &place, &first);
    /* A bus monitor has gaps, and no other kind of line. */
    for (size_t i = 0; i < (bus ? 1 : SL_COUNT(kinds)); i++) {
        if (strcmp(first.name, kinds[i].first) != 0)
            continue;
        event->type = (uint8_t)kinds[i].type;
        if (!kinds[i].read || kinds[i].read(event, line))
            return;
    }
    memset(event->reserved, 0, sizeof event->reserved);
    event->type = (uint8_t)(bus ? bus : SL_EVENT_MESSAGE);
    read_bus(&event->bus, line);
}
