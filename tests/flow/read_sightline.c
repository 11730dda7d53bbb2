#include "read_sightline.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool report(const sl_error *error)
{
    fprintf(stderr, "sightline failed: %s\n", error->message);
    return false;
}

sl_trace *open_snapshot(const char *folder, sl_detail detail, unsigned threads)
{
    sl_options options = {
        .size = sizeof options,
        .captures = &folder,
        .capture_count = 1,
        .detail = detail,
        .threads = threads,
    };
    sl_error error;
    sl_trace *trace = sl_open(&options, &error);
    if (!trace)
        report(&error);
    return trace;
}

static void copy_range(step *item, const sl_range *range)
{
    bool falls_through = range->branch != SL_BRANCH_NONE && !range->taken;
    step_set(item, RANGE_START, range->start);
    step_set(item, RANGE_END, range->end);
    step_set(item, RANGE_COUNT, range->count);
    step_set(item, RANGE_ISA, range->isa);
    step_set(item, RANGE_EXIT, falls_through ? EXIT_NOT_TAKEN : range->branch);
}

static void copy_unknown_path(step *item, const sl_unknown_path *path)
{
    step_set_optional(item, PATH_FROM, path->has_from, path->from);
    step_set_optional(item, PATH_TO, path->has_to, path->to);
    step_set_optional(item, PATH_COUNT, path->has_count, path->count);
}

static void copy_context(step *item, const sl_context *context)
{
    step_set_optional(item, CONTEXT_EL, context->has_el, context->el);
    step_set(item, CONTEXT_SECURITY, context->security);
    step_set(item, CONTEXT_AARCH64, context->aarch64);
    step_set_optional(item, CONTEXT_ID, context->has_context_id, context->context_id);
    step_set_optional(item, CONTEXT_VMID, context->has_vmid, context->vmid);
}

static void copy_gap(step *item, const sl_gap *gap)
{
    step_set(item, GAP_CAUSE, gap->cause);
    step_set_optional(item, GAP_FROM, gap->has_from, gap->from);
    step_set_optional(item, GAP_TO, gap->has_to, gap->to);
    step_set(item, GAP_BRANCHES, gap->lost);
    step_set(item, GAP_OFFSET, gap->offset);
}

static void copy_data(step *item, const sl_data *data)
{
    step_set_optional(item, DATA_PC, data->has_pc, data->pc);
    step_set_optional(item, DATA_ADDRESS, data->has_address, data->address);
    step_set_optional(item, DATA_VALUE, data->has_value, data->value);
    step_set(item, DATA_ACCESS, data->access);
    step_set(item, DATA_SIZE, data->size);
    step_set(item, DATA_TAG, data->tag);
    step_set(item, DATA_KIND,
             (data->is_late_value ? DATA_LATE : 0) | (data->failed ? DATA_FAILED : 0) |
                 (data->suppressed ? DATA_SUPPRESSED : 0));
}

static void copy_stm(step *item, const sl_stm *stm)
{
    step_set(item, STM_MASTER, stm->master);
    step_set(item, STM_CHANNEL, stm->channel);
    step_set_optional(item, STM_DATA, stm->bits > 0, stm->data);
    step_set(item, STM_BITS, stm->bits);
    /* Whether a bare flag counts as marked is a matter of taste. */
    if (stm->bits > 0)
        step_set(item, STM_MARKED, stm->marked);
    step_set_optional(item, STM_TICKS, stm->has_ticks, stm->ticks);
}

static bool has_earliest_time(const sl_event *event)
{
    return event->timing != SL_TIME_UNKNOWN && event->timing != SL_TIME_NOT_AFTER;
}

static bool has_latest_time(const sl_event *event)
{
    return event->timing == SL_TIME_BOUNDED || event->timing == SL_TIME_NOT_AFTER;
}

/* ITM stamps are not events, and show only in the times of others. */
static void copy_itm(step *item, const sl_event *event)
{
    step_set(item, ITM_PORT, event->itm.port);
    step_set(item, ITM_DATA, event->itm.data);
    step_set(item, ITM_SIZE, event->itm.size);
    step_set_optional(item, ITM_CLOCK, has_earliest_time(event), event->clock);
    step_set_optional(item, ITM_CLOCK_MAX, has_latest_time(event), event->clock_max);
}

static void copy_fields(step *item, const sl_event *event)
{
    switch (event->type) {
    case SL_EVENT_RANGE:
        copy_range(item, &event->range);
        break;
    case SL_EVENT_UNKNOWN_PATH:
        copy_unknown_path(item, &event->unknown_path);
        break;
    case SL_EVENT_EXCEPTION:
        step_set(item, EXCEPTION_NUMBER, event->exception.number);
        step_set_optional(item, EXCEPTION_RETURN_ADDRESS, event->exception.has_return_address,
                          event->exception.return_address);
        break;
    case SL_EVENT_CONTEXT:
        copy_context(item, &event->context);
        break;
    case SL_EVENT_TIMESTAMP:
        step_set(item, TIMESTAMP_TICKS, event->timestamp.ticks);
        step_set_optional(item, TIMESTAMP_CYCLES, event->timestamp.has_cycles,
                          event->timestamp.cycles);
        break;
    case SL_EVENT_CYCLES:
        step_set_optional(item, 0, event->cycles.has_count, event->cycles.count);
        break;
    case SL_EVENT_GAP:
        copy_gap(item, &event->gap);
        break;
    case SL_EVENT_SIGNAL:
        step_set(item, 0, event->signal.number);
        break;
    case SL_EVENT_TRANSACTION:
        step_set(item, 0, event->transaction.state);
        break;
    case SL_EVENT_INSTRUMENTATION:
        step_set(item, INSTRUMENTATION_VALUE, event->instrumentation.value);
        step_set(item, INSTRUMENTATION_EL, event->instrumentation.el);
        break;
    case SL_EVENT_DATA:
        copy_data(item, &event->data);
        break;
    case SL_EVENT_STM:
        copy_stm(item, &event->stm);
        break;
    case SL_EVENT_ITM:
    case SL_EVENT_DWT:
        copy_itm(item, event);
        break;
    default:
        break;
    }
}

static uint64_t mix(uint64_t digest, uint64_t value)
{
    digest = (digest ^ value) * 0x9e3779b97f4a7c15;
    return digest ^ digest >> 32;
}

static uint64_t mix_event(uint64_t digest, const sl_event *event, const step *item)
{
    digest = mix(digest, (uint64_t)event->source << 24 | (uint64_t)event->timing << 16 |
                             (uint64_t)event->type << 8 | item->present);
    if (has_earliest_time(event))
        digest = mix(digest, event->clock);
    if (has_latest_time(event))
        digest = mix(digest, event->clock_max);
    for (size_t i = 0; i < MAX_FIELDS; i++)
        digest = mix(digest, item->values[i]);
    return digest;
}

bool read_sightline(sl_trace *trace, flow *result, uint64_t *digest)
{
    const sl_event *events;
    size_t count;
    sl_error error;
    *digest = 0;
    do {
        if (!sl_read(trace, &events, &count, &error))
            return report(&error);
        for (const sl_event *event = events; count > 0 && event < events + count; event++) {
            step unkept = {0};
            step *item = result ? flow_add(result, event->type, event->source) : &unkept;
            copy_fields(item, event);
            *digest = mix_event(*digest, event, item);
        }
    } while (count > 0);
    return true;
}

static bool count_agrees(const char *name, uint64_t read, uint64_t skimmed)
{
    if (read != skimmed)
        fprintf(stderr, "%s: %" PRIu64 " read, %" PRIu64 " skimmed\n", name, read, skimmed);
    return read == skimmed;
}

static bool counts_agree(const sl_source *read, const sl_source *skimmed)
{
    return skimmed && count_agrees("bytes", read->bytes, skimmed->bytes) &&
           count_agrees("instructions", read->instructions, skimmed->instructions) &&
           count_agrees("exceptions", read->exceptions, skimmed->exceptions) &&
           count_agrees("timestamps", read->timestamps, skimmed->timestamps) &&
           count_agrees("cycles", read->cycles, skimmed->cycles) &&
           count_agrees("gaps", read->gaps, skimmed->gaps) &&
           count_agrees("overflows", read->overflows, skimmed->overflows);
}

static bool warnings_agree(const sl_trace *read, const sl_trace *skimmed)
{
    for (size_t i = 0;; i++) {
        const sl_warning *one = sl_warning_at(read, i);
        const sl_warning *other = sl_warning_at(skimmed, i);
        if (!one && !other)
            return true;
        if (!one || !other || strcmp(one->message, other->message) != 0) {
            fprintf(stderr, "reading warns: %s\nskimming warns: %s\n",
                    one ? one->message : "no more", other ? other->message : "no more");
            return false;
        }
    }
}

bool skim_agrees(const sl_trace *read, const char *folder, unsigned threads)
{
    sl_trace *skimmed = open_snapshot(folder, SL_DETAIL_RANGES, threads);
    if (!skimmed)
        return false;
    sl_error error;
    bool agrees = (sl_skim(skimmed, &error) || report(&error)) && warnings_agree(read, skimmed);
    for (size_t i = 0; agrees && sl_source_at(read, i); i++)
        agrees = counts_agree(sl_source_at(read, i), sl_source_at(skimmed, i));
    sl_close(skimmed);
    return agrees;
}
