/* Events as the text that people read. */
#include "capture/listing/listing.h"
#include "event/context.h"
#include "event/dwt.h"
#include "event/message_text.h"
#include "event/time.h"
#include "output/events/style.h"

static void put_time(sl_text *text, const sl_source *source, uint64_t ticks)
{
    sl_put_decimal(text, source->clock_hz ? sl_ticks_to_ns(ticks, source->clock_hz) : ticks);
    sl_put(text, source->clock_hz ? " ns" : " ticks");
}

static void put_ends(const sl_track *track, const sl_event *event, sl_text *head, sl_text *tail)
{
    static const char *const bound_labels[] = {[SL_TIME_BOUNDED] = ", Until: ",
                                               [SL_TIME_NOT_BEFORE] = ", After: ",
                                               [SL_TIME_NOT_AFTER] = ", Before: "};
    const sl_source *source = &track->source;
    sl_put(head, "Timestamp: ");
    if (sl_has_earliest(event) && sl_has_latest(event))
        put_time(head, source, event->clock);
    else
        sl_put(head, "unknown");
    const sl_decoder *decoder = track->feed.decoder;
    if (sl_label_of(decoder)) {
        sl_put(head, ", ");
        sl_put(head, sl_label_of(decoder));
    }
    /* A sample has a core of its own, and software trace needs none. */
    bool is_sample = event->type == SL_EVENT_SAMPLE || event->type == SL_EVENT_COUNTER;
    bool is_named = track->device->listed ? track->device->listed->is_named
                                          : !source->core && !is_sample &&
                                                (decoder->bus || !decoder->protocol->is_software);
    if (source->core && !is_sample) {
        sl_put(head, ", Core");
        sl_put_decimal(head, (uint64_t)source->core_number);
    } else if (is_named) {
        sl_put(head, ", ");
        sl_put_printable(head, source->name);
    }
    if (bound_labels[event->timing]) {
        sl_put(tail, bound_labels[event->timing]);
        put_time(tail, source, sl_has_latest(event) ? event->clock_max : event->clock);
    }
    if (!is_named && track->shares_core) {
        sl_put(tail, ", Source: ");
        sl_put_printable(tail, source->name);
    }
    sl_put(tail, source->simulated ? ", Simulated: yes\n" : "\n");
}

static void put_address(sl_text *text, const char *label, bool is_known, uint64_t address)
{
    if (!is_known)
        return;
    sl_put(text, label);
    sl_put_address(text, address);
}

static void put_count(sl_text *text, const char *label, bool is_known, uint64_t count)
{
    sl_put(text, label);
    if (is_known)
        sl_put_decimal(text, count);
    else
        sl_put(text, "unknown");
}

static void put_location(sl_describer *describer, const sl_event *event, uint64_t address,
                         sl_text *text)
{
    sl_location at = sl_locator_find(&describer->locator, event->view, address,
                                     event->type == SL_EVENT_INSTRUCTION);
    if (!at.image)
        return;
    uint64_t offset = at.function ? at.function_offset : at.image_offset;
    sl_put(text, at.function ? ", Function: " : ", Image: ");
    sl_put_printable(text, at.function ? at.function : at.image);
    if (offset) {
        sl_put_char(text, '+');
        sl_put_upper_hex(text, offset);
    }
    if (at.file) {
        sl_put(text, ", Line: ");
        sl_put_printable(text, at.file);
        put_count(text, ":", true, at.line);
    }
}

static void put_range(sl_describer *describer, const sl_event *event, sl_text *text)
{
    const sl_range *range = &event->range;
    put_address(text, ", PC: ", true, range->start);
    put_address(text, ", End: ", true, range->end);
    put_count(text, ", Instructions: ", true, range->count);
    put_location(describer, event, range->start, text);
    if (range->branch) {
        sl_put(text, ", Branch: ");
        sl_put(text, range->taken ? sl_branch_name(range->branch) : "not taken");
    }
}

static void put_gap(const sl_gap *gap, sl_text *text)
{
    static const char *const meanings[SL_GAP_CAUSES] = {
        [SL_GAP_OVERFLOW] = "the trace unit lost trace",
        [SL_GAP_TRACE_OFF] = "not traced",
        [SL_GAP_IMAGE_MISSING] = "no code to follow",
        [SL_GAP_IMAGE_MISMATCH] = "the code contradicts the trace",
        [SL_GAP_NO_SYNC] = "no known point to start from",
        [SL_GAP_BAD_PACKET] = "skipped to the next sync",
        [SL_GAP_TRUNCATED] = "the trace is cut off",
        [SL_GAP_MISALIGNED] = "damaged frames",
        [SL_GAP_SEAM] = "what follows is not continuous with what came before",
        [SL_GAP_UNSUPPORTED] = "Jazelle or ThumbEE code",
        [SL_GAP_THROTTLED] = "sampling was paused",
    };
    sl_put(text, ", Gap: ");
    sl_put(text, sl_gap_cause_name(gap->cause));
    sl_put(text, " (");
    sl_put(text, meanings[gap->cause]);
    sl_put_char(text, ')');
    put_address(text, ", From: ", gap->has_from, gap->from);
    put_address(text, ", To: ", gap->has_to, gap->to);
    if (gap->lost)
        put_count(text,
                  gap->unit == SL_LOST_MESSAGES       ? ", Messages Lost: "
                  : gap->unit == SL_LOST_INSTRUCTIONS ? ", Instructions Skipped: "
                                                      : ", Branches: ",
                  true, gap->lost);
}

static void put_exception(const sl_exception *exception, sl_text *text)
{
    sl_put(text, ", Exception: ");
    sl_put_upper_hex(text, exception->number);
    sl_put(text, " (");
    sl_put(text, exception->name);
    sl_put_char(text, ')');
    put_address(text, ", Return Address: ", exception->has_return_address,
                exception->return_address);
}

static void put_packet(sl_describer *describer, const sl_event *event, sl_text *text)
{
    put_count(text, ", Offset: ", true, event->packet.offset);
    sl_put(text, ", Packet: ");
    sl_put(text, sl_packet_name(describer->trace, event));
    sl_put(text, ", Bytes: ");
    sl_put(text, sl_describe_bytes(describer, event));
    sl_put(text, sl_describe_packet(describer, event));
}

/* With a digit for each four bits, so that the size shows. */
static void put_data_value(sl_text *text, uint32_t value, unsigned size)
{
    sl_put(text, ", Data: 0x");
    while (size < sizeof value && value >> 8 * size)
        size++;
    for (unsigned digit = 2 * SL_MIN(size, 4U); digit-- > 0;)
        sl_put_char(text, "0123456789ABCDEF"[value >> 4 * digit & 0xF]);
}

static void put_data(sl_describer *describer, const sl_event *event, sl_text *text)
{
    static const char *const accesses[] = {[SL_ACCESS_UNKNOWN] = ", Transfer",
                                           [SL_ACCESS_READ] = ", Read",
                                           [SL_ACCESS_WRITE] = ", Write"};
    const sl_data *data = &event->data;
    sl_put(text, data->is_late_value ? ", Late Value" : accesses[data->access]);
    put_address(text, ", Address: ", data->has_address, data->address);
    if (data->has_value)
        put_data_value(text, data->value, data->size ? data->size : 4);
    put_address(text, ", PC: ", data->has_pc, data->pc);
    if (data->has_pc)
        put_location(describer, event, data->pc, text);
    if (data->tag)
        put_count(text, ", Tag: ", true, data->tag);
    sl_put(text, data->failed ? ", Failed: yes" : "");
    sl_put(text, data->suppressed ? ", Suppressed: yes" : "");
}

static void put_id(sl_text *text, const char *label, int32_t id)
{
    if (id >= 0)
        put_count(text, label, true, (uint64_t)id);
}

static void put_sample(sl_describer *describer, const sl_event *event, sl_text *text)
{
    const sl_sample *sample = &event->sample;
    put_id(text, ", Core", sample->cpu);
    sl_put(text, ", Sample: ");
    sl_put_printable(text, sample->event ? sample->event : "unknown");
    put_address(text, ", PC: ", sample->has_address, sample->address);
    if (sample->has_address)
        put_location(describer, event, sample->address, text);
    put_id(text, ", PID: ", sample->pid);
    put_id(text, ", TID: ", sample->tid);
    if (sample->period)
        put_count(text, ", Period: ", true, sample->period);
}

static void put_counter(const sl_counter *counter, sl_text *text)
{
    sl_put(text, ", Counter: ");
    sl_put_printable(text, counter->event ? counter->event : "unknown");
    if (counter->has_count)
        put_count(text, ", Count: ", true, counter->count);
    put_count(text, ", Period: ", true, counter->period);
    sl_put(text, !counter->has_count    ? " ns, Counted: no"
                 : counter->is_estimate ? " ns, Estimated: yes"
                                        : " ns");
}

static void put_name(sl_text *text, const sl_names *names, uint64_t number)
{
    const char *name = sl_name_of(names, number);
    if (!name)
        return;
    sl_put(text, " (");
    sl_put_printable(text, name);
    sl_put_char(text, ')');
}

static void put_master(sl_text *text, unsigned master)
{
    sl_put(text, ", MasterID: ");
    sl_put_upper_hex(text, master);
}

static void put_channel(sl_text *text, const sl_markers *markers, const char *label,
                        unsigned channel)
{
    put_count(text, label, true, channel);
    put_name(text, &markers->channels, channel);
}

static void put_marker(sl_text *text, const sl_markers *markers, uint64_t value)
{
    sl_put(text, ", Event: ");
    sl_put_upper_hex(text, value);
    put_name(text, &markers->values, value);
}

static void put_stm(const sl_markers *markers, const sl_stm *stm, sl_text *text)
{
    put_master(text, stm->master);
    if (stm->bits)
        put_marker(text, markers, stm->data);
    else
        sl_put(text, ", Flag");
    put_channel(text, markers, ", Channel: ", stm->channel);
    if (stm->bits)
        put_count(text, ", Bits: ", true, stm->bits);
    sl_put(text, stm->marked ? ", Marked: yes" : "");
}

static void put_itm(const sl_markers *markers, const sl_itm *itm, sl_text *text)
{
    put_channel(text, markers, ", Port: ", itm->port);
    put_marker(text, markers, itm->data);
    put_count(text, ", Bits: ", true, UINT64_C(8) * itm->size);
}

/* In quotes, since it can hold commas. */
static void put_line(const sl_markers *markers, const sl_text_line *line, sl_text *text)
{
    if (line->has_master)
        put_master(text, line->master);
    put_channel(text, markers, line->has_master ? ", Channel: " : ", Port: ", line->channel);
    sl_put(text, ", Text: \"");
    sl_put_escaped(text, line->text, "\"\\", '\\');
    sl_put(text, line->is_partial ? "\", Partial: yes" : "\"");
}

/* A packet of less than a word has only the low bits. */
static void put_dwt_address(sl_describer *describer, const sl_event *event, bool is_pc,
                            sl_text *text)
{
    const sl_itm *dwt = &event->dwt;
    sl_put(text, is_pc ? ", PC" : ", Address");
    if (dwt->size < 4) {
        sl_put(text, " Offset: ");
        sl_put_upper_hex(text, dwt->data);
        return;
    }
    put_address(text, ": ", true, dwt->data);
    if (is_pc)
        put_location(describer, event, dwt->data, text);
}

static void put_dwt(sl_describer *describer, const sl_event *event, sl_text *text)
{
    const sl_itm *dwt = &event->dwt;
    sl_dwt_kind kind = sl_dwt_kind_of(dwt);
    sl_put(text, ", DWT: ");
    sl_put(text, sl_dwt_kind_name(kind));
    if (kind >= SL_DWT_MATCH)
        put_count(text, ", Comparator: ", true, sl_dwt_comparator(dwt));
    if (kind == SL_DWT_PC_SAMPLE || kind == SL_DWT_DATA_PC || kind == SL_DWT_DATA_ADDRESS) {
        put_dwt_address(describer, event, kind != SL_DWT_DATA_ADDRESS, text);
    } else if (kind == SL_DWT_DATA_VALUE) {
        sl_put(text, sl_dwt_is_write(dwt) ? ", Write" : ", Read");
        put_data_value(text, dwt->data, dwt->size);
    } else if (kind == SL_DWT_EXCEPTION) {
        put_count(text, ", Number: ", true, sl_dwt_exception_number(dwt));
        sl_put(text, " (");
        sl_put_dwt_exception_name(text, dwt);
        sl_put(text, "), Action: ");
        sl_put(text, sl_dwt_exception_action(dwt));
    } else if (kind == SL_DWT_COUNTERS || kind == SL_DWT_PMU_OVERFLOW) {
        sl_put(text, ", Wrapped: ");
        sl_put_dwt_counters(text, dwt);
    } else if (kind == SL_DWT_RESERVED) {
        put_count(text, ", Discriminator: ", true, dwt->port);
        put_data_value(text, dwt->data, dwt->size);
    }
}

/* A listing's line gains what it lacks, and the options can tell. */
static void put_message(sl_describer *describer, const sl_event *event, const sl_message *message,
                        sl_text *text)
{
    const sl_trace *trace = describer->trace;
    bool is_code = event->type == SL_EVENT_RANGE || event->type == SL_EVENT_INSTRUCTION;
    sl_message_field field;
    sl_put_message(text, message, trace->tracks[event->source].source.clock_hz, &trace->markers);
    if (is_code && !sl_message_find(message, "function", &field) &&
        !sl_message_find(message, "image", &field))
        put_location(
            describer, event,
            event->type == SL_EVENT_RANGE ? event->range.start : event->instruction.address, text);
}

static void put_body(sl_describer *describer, const sl_event *event, sl_text *text)
{
    const sl_message **message = sl_message_slot(describer->trace, event);
    if (message && event->type != SL_EVENT_PACKET) {
        put_message(describer, event, *message, text);
        return;
    }
    switch ((sl_event_type)event->type) {
    case SL_EVENT_RANGE:
        put_range(describer, event, text);
        break;
    case SL_EVENT_INSTRUCTION:
        put_address(text, ", PC: ", true, event->instruction.address);
        sl_put(text, ", Instruction: ");
        sl_put(text, sl_describe_instruction(describer, event));
        put_location(describer, event, event->instruction.address, text);
        break;
    case SL_EVENT_UNKNOWN_PATH:
        put_count(text, ", Instructions On Unknown Path: ", event->unknown_path.has_count,
                  event->unknown_path.count);
        put_address(text, ", From: ", event->unknown_path.has_from, event->unknown_path.from);
        put_address(text, ", To: ", event->unknown_path.has_to, event->unknown_path.to);
        break;
    case SL_EVENT_EXCEPTION:
        put_exception(&event->exception, text);
        break;
    case SL_EVENT_EXCEPTION_RETURN:
        sl_put(text, ", Exception Return");
        break;
    case SL_EVENT_CONTEXT:
        sl_put_context(text, &event->context);
        break;
    case SL_EVENT_TIMESTAMP:
        sl_put(text, ", Clock: ");
        sl_put_upper_hex(text, event->timestamp.ticks);
        break;
    case SL_EVENT_TIME_MARKER:
        sl_put(text, ", Time Marker");
        break;
    case SL_EVENT_CYCLES:
        put_count(text, ", Cycles: ", event->cycles.has_count, event->cycles.count);
        break;
    case SL_EVENT_GAP:
        put_gap(&event->gap, text);
        break;
    case SL_EVENT_SIGNAL:
        put_count(text, ", Signal: ", true, event->signal.number);
        break;
    case SL_EVENT_TRANSACTION:
        sl_put(text, ", Transaction: ");
        sl_put(text, sl_transaction_name(event->transaction.state));
        break;
    case SL_EVENT_INSTRUMENTATION:
        sl_put(text, ", Instrumentation: ");
        sl_put_upper_hex(text, event->instrumentation.value);
        put_count(text, ", EL: ", true, event->instrumentation.el);
        break;
    case SL_EVENT_PACKET:
        put_packet(describer, event, text);
        break;
    case SL_EVENT_TRIGGER:
        sl_put(text, ", Trigger");
        break;
    case SL_EVENT_DATA:
        put_data(describer, event, text);
        break;
    case SL_EVENT_SAMPLE:
        put_sample(describer, event, text);
        break;
    case SL_EVENT_COUNTER:
        put_counter(&event->counter, text);
        break;
    case SL_EVENT_STM:
        put_stm(&describer->trace->markers, &event->stm, text);
        break;
    case SL_EVENT_ITM:
        put_itm(&describer->trace->markers, &event->itm, text);
        break;
    case SL_EVENT_TEXT:
        put_line(&describer->trace->markers, &event->text, text);
        break;
    case SL_EVENT_DWT:
        put_dwt(describer, event, text);
        break;
    default:
        break;
    }
}

const sl_style sl_text_style = {.ends = put_ends, .body = put_body};
