#include "output/events/record.h"

#include "event/context.h"
#include "event/dwt.h"
#include "event/time.h"

_Static_assert(SL_FIELD_COUNT - SL_FIRST_BODY_FIELD <= 64, "a record has a bit for each field");

const char *sl_field_name(sl_field field)
{
    static const char *const names[] = {
#define X(name) #name,
        SL_HEAD_FIELDS(X) SL_BODY_FIELDS(X)
#undef X
    };
    return names[field];
}

static void set(sl_record *record, sl_field field, bool is_present, sl_field_value value)
{
    record->present |= is_present ? UINT64_C(1) << sl_field_bit(field) : 0;
    record->values[field] = value;
}

static void set_number(sl_record *record, sl_field field, bool is_present, uint64_t number)
{
    set(record, field, is_present, (sl_field_value){.kind = SL_VALUE_NUMBER, .number = number});
}

static void set_hex(sl_record *record, sl_field field, bool is_present, uint64_t number)
{
    set(record, field, is_present, (sl_field_value){.kind = SL_VALUE_HEX, .number = number});
}

static void set_bool(sl_record *record, sl_field field, bool is_present, bool value)
{
    set(record, field, is_present, (sl_field_value){.kind = SL_VALUE_BOOL, .number = value});
}

static void set_string(sl_record *record, sl_field field, const char *string)
{
    set(record, field, string, (sl_field_value){.kind = SL_VALUE_STRING, .string = string});
}

static void set_time(sl_record *record, sl_field in_ns, sl_field in_ticks, uint64_t hz,
                     uint64_t ticks)
{
    if (hz)
        set_number(record, in_ns, true, sl_ticks_to_ns(ticks, hz));
    else
        set_hex(record, in_ticks, true, ticks);
}

void sl_record_head(sl_record *record, const sl_track *track, const sl_event *event)
{
    uint64_t hz = track->source.clock_hz;
    record->present = 0;
    set_string(record, SL_FIELD_type, sl_event_type_name(event->type));
    set_string(record, SL_FIELD_source, track->source.name);
    set_bool(record, SL_FIELD_simulated, track->source.simulated, true);
    if (event->timing == SL_TIME_MEASURED || event->timing == SL_TIME_BOUNDED)
        set_time(record, SL_FIELD_time, SL_FIELD_clock, hz, event->clock);
    if (event->timing == SL_TIME_BOUNDED)
        set_time(record, SL_FIELD_time_max, SL_FIELD_clock_max, hz, event->clock_max);
    if (event->timing == SL_TIME_NOT_BEFORE)
        set_time(record, SL_FIELD_time_after, SL_FIELD_clock_after, hz, event->clock);
    if (event->timing == SL_TIME_NOT_AFTER)
        set_time(record, SL_FIELD_time_before, SL_FIELD_clock_before, hz, event->clock_max);
}

static void set_place(sl_record *record, sl_describer *describer, const sl_event *event,
                      uint64_t address)
{
    sl_location at = sl_locate_event(describer->trace, &describer->locator, event, address,
                                     event->type == SL_EVENT_INSTRUCTION);
    set_string(record, SL_FIELD_function, at.function);
    set_number(record, SL_FIELD_function_offset, at.function, at.function_offset);
    set_string(record, SL_FIELD_image, at.function ? NULL : at.image);
    set_number(record, SL_FIELD_image_offset, !at.function && at.image, at.image_offset);
    set_string(record, SL_FIELD_file, at.file);
    set_number(record, SL_FIELD_line, at.file, at.line);
}

static void set_code(sl_record *record, sl_describer *describer, const sl_event *event,
                     uint64_t address, sl_isa isa)
{
    static const char *const isas[] = {
        [SL_ISA_A64] = "A64", [SL_ISA_A32] = "A32", [SL_ISA_T32] = "T32"};
    set_string(record, SL_FIELD_isa, record->message ? NULL : isas[isa]);
    set_place(record, describer, event, address);
}

static void set_range(sl_record *record, const sl_range *range)
{
    set_hex(record, SL_FIELD_start, true, range->start);
    set_hex(record, SL_FIELD_end, true, range->end);
    set_number(record, SL_FIELD_count, true, range->count);
    set_string(record, SL_FIELD_branch, range->branch ? sl_branch_name(range->branch) : NULL);
    set_bool(record, SL_FIELD_taken, range->branch, range->taken);
}

static bool is_listed(const sl_record *record, const char *name, sl_message_field *field)
{
    return record->message && sl_message_find(record->message, name, field);
}

static void set_instruction(sl_record *record, sl_describer *describer, const sl_event *event)
{
    sl_message_field field;
    set_hex(record, SL_FIELD_opcode, !record->message, event->instruction.opcode);
    set_string(record, SL_FIELD_text,
               !record->message ? sl_describe_instruction(describer, event)
               : is_listed(record, "instruction", &field) ? field.text
                                                          : NULL);
}

static void set_context(sl_record *record, const sl_context *context)
{
    set_number(record, SL_FIELD_context_id, context->has_context_id, context->context_id);
    set_number(record, SL_FIELD_vmid, context->has_vmid, context->vmid);
    set_number(record, SL_FIELD_el, context->has_el, context->el);
    set_string(record, SL_FIELD_security, sl_security_name(context->security));
    set_bool(record, SL_FIELD_aarch64, true, context->aarch64);
}

static void set_gap(sl_record *record, const sl_gap *gap)
{
    set_string(record, SL_FIELD_cause, sl_gap_cause_name(gap->cause));
    set_hex(record, SL_FIELD_from, gap->has_from, gap->from);
    set_hex(record, SL_FIELD_to, gap->has_to, gap->to);
    set_number(record,
               gap->unit == SL_LOST_MESSAGES       ? SL_FIELD_lost
               : gap->unit == SL_LOST_INSTRUCTIONS ? SL_FIELD_skipped
                                                   : SL_FIELD_branches,
               gap->lost, gap->lost);
    set_number(record, SL_FIELD_offset, true, gap->offset);
}

static void set_packet(sl_record *record, sl_describer *describer, const sl_event *event)
{
    const sl_packet *packet = &event->packet;
    set_string(record, SL_FIELD_bytes, sl_describe_bytes(describer, event));
    set_number(record, SL_FIELD_offset, true, packet->offset);
    set_string(record, SL_FIELD_name, sl_packet_name(describer->trace, event));
    const char *fields = sl_describe_packet(describer, event);
    set_string(record, SL_FIELD_text, fields[0] ? fields + strlen(", ") : NULL);
}

static void set_data(sl_record *record, sl_describer *describer, const sl_event *event)
{
    const sl_data *data = &event->data;
    set_hex(record, SL_FIELD_address, data->has_address, data->address);
    set_hex(record, SL_FIELD_value, data->has_value, data->value);
    set_bool(record, SL_FIELD_write, data->access, data->access == SL_ACCESS_WRITE);
    set_hex(record, SL_FIELD_pc, data->has_pc, data->pc);
    set_number(record, SL_FIELD_size, data->size, data->size);
    set_number(record, SL_FIELD_tag, data->tag, data->tag);
    set_bool(record, SL_FIELD_late, data->is_late_value, true);
    set_bool(record, SL_FIELD_failed, data->failed, true);
    set_bool(record, SL_FIELD_suppressed, data->suppressed, true);
    if (data->has_pc)
        set_place(record, describer, event, data->pc);
}

static void set_sample(sl_record *record, sl_describer *describer, const sl_event *event)
{
    const sl_sample *sample = &event->sample;
    set_string(record, SL_FIELD_event, sample->event);
    set_hex(record, SL_FIELD_address, sample->has_address, sample->address);
    set_number(record, SL_FIELD_pid, sample->pid >= 0, (uint32_t)sample->pid);
    set_number(record, SL_FIELD_tid, sample->tid >= 0, (uint32_t)sample->tid);
    set_number(record, SL_FIELD_cpu, sample->cpu >= 0, (uint16_t)sample->cpu);
    set_number(record, SL_FIELD_period, sample->period, sample->period);
    if (sample->has_address)
        set_place(record, describer, event, sample->address);
}

static void set_counter(sl_record *record, const sl_counter *counter)
{
    set_string(record, SL_FIELD_event, counter->event);
    set_number(record, SL_FIELD_count, counter->has_count, counter->count);
    set_number(record, SL_FIELD_period, true, counter->period);
    set_string(record, SL_FIELD_state,
               !counter->has_count    ? "not-counted"
               : counter->is_estimate ? "estimated"
                                      : "counted");
}

static void set_channel(sl_record *record, const sl_markers *markers, sl_field field,
                        unsigned channel)
{
    set_number(record, field, true, channel);
    set_string(record, SL_FIELD_channel_name, sl_name_of(&markers->channels, channel));
}

static void set_stm(sl_record *record, const sl_markers *markers, const sl_stm *stm)
{
    set_string(record, SL_FIELD_name, stm->bits ? sl_name_of(&markers->values, stm->data) : NULL);
    set_number(record, SL_FIELD_master, true, stm->master);
    sl_message_field field;
    if (!record->message || is_listed(record, "channel", &field))
        set_channel(record, markers, SL_FIELD_channel, stm->channel);
    set_hex(record, SL_FIELD_data, stm->bits, stm->data);
    set_number(record, SL_FIELD_bits,
               record->message ? is_listed(record, "bits", &field) : stm->bits, stm->bits);
    set_bool(record, SL_FIELD_marked, true, stm->marked);
    set_hex(record, SL_FIELD_ticks, stm->has_ticks, stm->ticks);
}

static void set_port(sl_record *record, const sl_itm *itm)
{
    set_number(record, SL_FIELD_port, true, itm->port);
    set_hex(record, SL_FIELD_data, true, itm->data);
    set_number(record, SL_FIELD_size, true, itm->size);
    set_hex(record, SL_FIELD_local_ticks, itm->has_local_ticks, itm->local_ticks);
}

static void set_itm(sl_record *record, const sl_markers *markers, const sl_itm *itm)
{
    set_port(record, itm);
    set_channel(record, markers, SL_FIELD_port, itm->port);
    set_string(record, SL_FIELD_name, sl_name_of(&markers->values, itm->data));
}

static void set_line(sl_record *record, const sl_markers *markers, const sl_text_line *line)
{
    set_number(record, SL_FIELD_master, line->has_master, line->master);
    set_channel(record, markers, line->has_master ? SL_FIELD_channel : SL_FIELD_port,
                line->channel);
    set_string(record, SL_FIELD_text, line->text);
    set_bool(record, SL_FIELD_partial, line->is_partial, true);
}

static void set_dwt(sl_record *record, sl_describer *describer, const sl_event *event)
{
    const sl_itm *dwt = &event->dwt;
    sl_dwt_kind kind = sl_dwt_kind_of(dwt);
    bool is_address = kind == SL_DWT_DATA_ADDRESS;
    bool is_pc = kind == SL_DWT_PC_SAMPLE || kind == SL_DWT_DATA_PC;
    set_port(record, dwt);
    set_string(record, SL_FIELD_kind, sl_dwt_kind_name(kind));
    set_number(record, SL_FIELD_comparator, kind >= SL_DWT_MATCH, sl_dwt_comparator(dwt));
    set_hex(record, SL_FIELD_value, kind == SL_DWT_DATA_VALUE, dwt->data);
    set_bool(record, SL_FIELD_write, kind == SL_DWT_DATA_VALUE, sl_dwt_is_write(dwt));
    set_hex(record, SL_FIELD_address, is_address && dwt->size == 4, dwt->data);
    set_hex(record, SL_FIELD_address_offset, (is_address || is_pc) && dwt->size < 4, dwt->data);
    set_hex(record, SL_FIELD_pc, is_pc && dwt->size == 4, dwt->data);
    describer->scratch.size = 0;
    if (is_pc && dwt->size == 4) {
        set_place(record, describer, event, dwt->data);
    } else if (kind == SL_DWT_EXCEPTION) {
        sl_put_dwt_exception_name(&describer->scratch, dwt);
        set_string(record, SL_FIELD_name, sl_text_string(&describer->scratch));
        set_number(record, SL_FIELD_number, true, sl_dwt_exception_number(dwt));
        set_string(record, SL_FIELD_action, sl_dwt_exception_action(dwt));
    } else if (kind == SL_DWT_COUNTERS || kind == SL_DWT_PMU_OVERFLOW) {
        sl_put_dwt_counters(&describer->scratch, dwt);
        set_string(record, SL_FIELD_counters, sl_text_string(&describer->scratch));
    }
}

void sl_record_body(sl_record *record, sl_describer *describer, const sl_event *event)
{
    const sl_message **message = sl_message_slot(describer->trace, event);
    record->message = message && event->type != SL_EVENT_PACKET ? *message : NULL;
    record->present = 0;
    switch ((sl_event_type)event->type) {
    case SL_EVENT_RANGE:
        set_range(record, &event->range);
        set_code(record, describer, event, event->range.start, event->range.isa);
        break;
    case SL_EVENT_INSTRUCTION:
        set_hex(record, SL_FIELD_address, true, event->instruction.address);
        set_instruction(record, describer, event);
        set_code(record, describer, event, event->instruction.address, event->instruction.isa);
        break;
    case SL_EVENT_UNKNOWN_PATH:
        set_number(record, SL_FIELD_count, event->unknown_path.has_count,
                   event->unknown_path.count);
        set_hex(record, SL_FIELD_from, event->unknown_path.has_from, event->unknown_path.from);
        set_hex(record, SL_FIELD_to, event->unknown_path.has_to, event->unknown_path.to);
        break;
    case SL_EVENT_EXCEPTION:
        set_number(record, SL_FIELD_number, true, event->exception.number);
        set_string(record, SL_FIELD_name, event->exception.name);
        set_hex(record, SL_FIELD_return_address, event->exception.has_return_address,
                event->exception.return_address);
        break;
    case SL_EVENT_CONTEXT:
        set_context(record, &event->context);
        break;
    case SL_EVENT_TIMESTAMP:
        set_hex(record, SL_FIELD_ticks, true, event->timestamp.ticks);
        set_number(record, SL_FIELD_cycles, event->timestamp.has_cycles, event->timestamp.cycles);
        break;
    case SL_EVENT_CYCLES:
        set_number(record, SL_FIELD_count, event->cycles.has_count, event->cycles.count);
        break;
    case SL_EVENT_GAP:
        set_gap(record, &event->gap);
        break;
    case SL_EVENT_SIGNAL:
        set_number(record, SL_FIELD_number, true, event->signal.number);
        break;
    case SL_EVENT_TRANSACTION:
        set_string(record, SL_FIELD_state, sl_transaction_name(event->transaction.state));
        break;
    case SL_EVENT_INSTRUMENTATION:
        set_hex(record, SL_FIELD_value, true, event->instrumentation.value);
        set_number(record, SL_FIELD_el, true, event->instrumentation.el);
        break;
    case SL_EVENT_PACKET:
        set_packet(record, describer, event);
        break;
    case SL_EVENT_DATA:
        set_data(record, describer, event);
        break;
    case SL_EVENT_SAMPLE:
        set_sample(record, describer, event);
        break;
    case SL_EVENT_COUNTER:
        set_counter(record, &event->counter);
        break;
    case SL_EVENT_STM:
        set_stm(record, &describer->trace->markers, &event->stm);
        break;
    case SL_EVENT_ITM:
        set_itm(record, &describer->trace->markers, &event->itm);
        break;
    case SL_EVENT_TEXT:
        set_line(record, &describer->trace->markers, &event->text);
        break;
    case SL_EVENT_DWT:
        set_dwt(record, describer, event);
        break;
    default:
        break;
    }
}
