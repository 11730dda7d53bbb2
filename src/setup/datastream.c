/* The DataStream block: which buffer takes the trace, and how large it is. */
#include "base/bits.h"
#include "setup/plan.h"

#include <inttypes.h>

enum { LOCATION, MODE, SINK, ADDRESS, SIZE, AFTER_TRIGGER, SYNC, BANDWIDTH, DURATION, CLOCK };
enum { DTC, DDR };
enum { ONE_BUFFER, OVERWRITE };
enum { PAGE = 4096, USUAL_SIZE = 16 << 20 };
enum { SHORTEST_SYNC_PERIOD = 256, LONGEST_SYNC_PERIOD = 4096 };
enum { SYNCS_OF_ONE_SOURCE = 8, SYNCS_OF_SEVERAL = 64 };

/* The ETR counts its size in words, in 31 bits. */
#define LARGEST_SIZE (UINT64_C(4) << 30)

static const sl_setting settings[] = {
    [LOCATION] = {.name = "Trace Collection Location",
                  .alias = "Location",
                  .type = SL_SETTING_CHOICE,
                  .choices = "DTC, DDR",
                  .help = "DTC, the default, is the on-chip buffer: small, and it takes nothing "
                          "from the program. DDR is large, and takes memory bandwidth."},
    [MODE] = {.name = "Trace Collection Mode",
              .alias = "Mode",
              .type = SL_SETTING_CHOICE,
              .choices = "OneBuffer, Overwrite",
              .help = "Overwrite, the default, keeps the newest trace. OneBuffer keeps the oldest; "
                      "once it is full, sources overflow, and guaranteed STM writes stall."},
    [SINK] =
        {.name = "Sink",
         .type = SL_SETTING_TEXT,
         .help =
             "The buffer's name in the topology. By default, the one that the most sources reach."},
    [ADDRESS] =
        {.name = "Trace Buffer Address",
         .alias = "Address",
         .type = SL_SETTING_ADDRESS,
         .help =
             "The physical address of a DDR buffer, a multiple of 4 KiB. By default, a reserved "
             "region with \"trace\" in its name, or else the highest free range in the first "
             "region of RAM."},
    [SIZE] = {.name = "Trace Buffer Size",
              .alias = "Size",
              .type = SL_SETTING_SIZE,
              .min = PAGE,
              .max = LARGEST_SIZE,
              .help = "The size of a DDR buffer, rounded up to 4 KiB. By default, what Duration "
                      "needs, or else 16 MiB."},
    [AFTER_TRIGGER] = {.name = "Keep After Trigger",
                       .alias = "Post Trigger Size",
                       .type = SL_SETTING_SIZE,
                       .max = LARGEST_SIZE,
                       .help = "How much trace follows a trigger that stops the buffer; by default "
                               "none. It displaces as much from before the trigger."},
    [SYNC] = {.name = "Sync Period",
              .type = SL_SETTING_SIZE,
              .min = SHORTEST_SYNC_PERIOD,
              .max = LONGEST_SYNC_PERIOD,
              .help =
                  "Bytes between a source's syncs, rounded down to a power of two. After a wrap, a "
                  "source decodes from its next sync, and each costs about 30 bytes. By default it "
                  "is a 64th of a buffer that overwrites, or an 8th with one source. ETMv3 and PTM "
                  "take at most 1 KiB. Below 4 KiB, an STM beside other sources takes a quarter."},
    [BANDWIDTH] = {.name = "Expected Bandwidth",
                   .alias = "Bandwidth",
                   .type = SL_SETTING_SIZE,
                   .min = 1,
                   .max = UINT64_C(1000000000000),
                   .help = "Bytes a second from all the sources, as in 200 MB/s. By default, a "
                           "rough estimate from their settings."},
    [DURATION] = {.name = "Duration",
                  .type = SL_SETTING_TIME,
                  .min = 1,
                  .max = UINT64_C(86400000000),
                  .help = "How much time the buffer should hold. It sizes a DDR buffer, and any "
                          "buffer that is too small gives a warning."},
    [CLOCK] = {.name = "Trace Clock MHz",
               .type = SL_SETTING_NUMBER,
               .min = 1,
               .max = 10000,
               .preset = "400",
               .help = "The trace bus's clock, from which a link's capacity is reckoned. It is not "
                       "programmed."},
};

const sl_kind_setup sl_datastream_setup = {
    .title = "The buffer",
    .help = "A location, a mode or a sink starts the buffer anew, and so does Keep After Trigger "
            "with a trigger that stops it. Otherwise a buffer that is running is left as it is.",
    .block = "DataStream",
    .settings = settings,
    .setting_count = SL_COUNT(settings),
};

static const sl_component *find_named_sink(const sl_plan_unit *unit)
{
    const sl_value *name = sl_unit_value(unit, SINK);
    const sl_value *location = sl_unit_value(unit, LOCATION);
    const sl_component *sink = sl_platform_find(unit->plan->platform, name->text);
    if (!sink || !sl_unit_of(unit->plan, sink)->setup ||
        !(sl_is_on_chip_buffer(sink) || sink->kind == SL_COMPONENT_ETR)) {
        sl_report_problem(
            unit->report, name->origin,
            "Sink must be an ETF, ETB or ETR that 'sightline topology' lists, not '%s'",
            name->text);
        return NULL;
    }
    if (location->is_given && sl_is_on_chip_buffer(sink) != (location->number == DTC))
        sl_report_problem(unit->report, name->origin, "%s is not a sink for the location %s",
                          sink->name, location->text);
    return sink;
}

static void report_no_sink(const sl_plan_unit *unit, bool is_in_memory)
{
    sl_plan *plan = unit->plan;
    const sl_plan_unit *asker = plan->stream.is_chosen ? unit : NULL;
    for (size_t i = 0; !asker && i < plan->unit_count; i++)
        if (plan->units[i].is_enabled)
            asker = &plan->units[i];
    if (asker)
        sl_report_problem(unit->report, sl_unit_origin(asker), "no path to a sink: %s has no %s",
                          plan->platform->name,
                          is_in_memory ? "ETR to write to DDR"
                          : plan->stream.memory_sink
                              ? "on-chip buffer; set DataStream's location to DDR"
                              : "buffer");
}

/* A quiet source may have only a small share of a buffer, and that must still hold a sync. */
static unsigned choose_sync_period(const sl_plan_unit *unit)
{
    const sl_data_stream *stream = &unit->plan->stream;
    uint64_t size = stream->sink && sl_is_on_chip_buffer(stream->sink) ? stream->sink->buffer_size
                                                                       : sl_unit_number(unit, SIZE);
    unsigned syncs = sl_plan_source_count(unit->plan) > 1 ? SYNCS_OF_SEVERAL : SYNCS_OF_ONE_SOURCE;
    uint64_t wanted = sl_unit_value(unit, SYNC)->is_given ? sl_unit_number(unit, SYNC)
                      : stream->overwrites && size        ? size / syncs
                                                          : LONGEST_SYNC_PERIOD;
    unsigned period = LONGEST_SYNC_PERIOD;
    while (period > wanted && period > SHORTEST_SYNC_PERIOD)
        period /= 2;
    return period;
}

void sl_plan_choose_sink(sl_plan *plan)
{
    const sl_plan_unit *unit = sl_plan_next_unit(plan, &sl_datastream_setup, NULL);
    sl_data_stream *stream = &plan->stream;
    bool is_in_memory = sl_unit_number(unit, LOCATION) == DDR;
    for (size_t i = LOCATION; i <= SINK; i++)
        stream->is_chosen |= sl_unit_value(unit, i)->is_given;
    stream->overwrites =
        !sl_unit_value(unit, MODE)->is_set || sl_unit_number(unit, MODE) == OVERWRITE;
    stream->bytes_after_trigger = sl_unit_number(unit, AFTER_TRIGGER);
    stream->bandwidth = sl_unit_number(unit, BANDWIDTH);
    stream->clock_hz = sl_unit_number(unit, CLOCK) * 1000000;
    stream->memory_sink = sl_plan_best_sink(plan, true);
    bool is_named = sl_unit_value(unit, SINK)->is_given;
    stream->sink = is_named       ? find_named_sink(unit)
                   : is_in_memory ? stream->memory_sink
                                  : sl_plan_best_sink(plan, false);
    if (!stream->sink && !is_named)
        report_no_sink(unit, is_in_memory);
    stream->sync_period = choose_sync_period(unit);
}

void sl_plan_ask_sink(sl_plan *plan, sl_sink_trigger action, sl_origin origin)
{
    const sl_plan_unit *unit = sl_plan_next_unit(plan, &sl_datastream_setup, NULL);
    sl_data_stream *stream = &plan->stream;
    if (action <= stream->on_trigger)
        return;
    stream->on_trigger = action;
    stream->trigger_origin = origin;
    /* The count of what to keep cannot be written while the buffer runs. */
    stream->is_chosen |= action == SL_SINK_STOPS && sl_unit_value(unit, AFTER_TRIGGER)->is_given;
}

/* Starting anew replaces all that an earlier plan chose, not only what this one gives. */
static void warn_of_defaults(const sl_plan_unit *unit)
{
    const sl_data_stream *stream = &unit->plan->stream;
    if (stream->memory_sink && !sl_unit_value(unit, LOCATION)->is_given &&
        !sl_unit_value(unit, SINK)->is_given)
        sl_report_warning(unit->report, sl_unit_origin(unit), "default-used",
                          "no %s is given, so DTC (%s) replaces any that an earlier run chose",
                          settings[LOCATION].name, stream->sink->name);
    if (stream->sink->kind != SL_COMPONENT_ETB && !sl_unit_value(unit, MODE)->is_given)
        sl_report_warning(unit->report, sl_unit_origin(unit), "default-used",
                          "no %s is given, so Overwrite replaces any that an earlier run chose",
                          settings[MODE].name);
}

static void size_in_memory(const sl_plan_unit *unit, uint64_t needed)
{
    sl_data_stream *stream = &unit->plan->stream;
    const sl_value *size = sl_unit_value(unit, SIZE);
    uint64_t wanted = size->is_given ? size->number : needed ? needed : USUAL_SIZE;
    stream->size = (wanted + PAGE - 1) / PAGE * PAGE;
    if (size->number % PAGE)
        sl_report_note(unit->report, "size-rounded",
                       "Trace Buffer Size, %s, is rounded up to 0x%" PRIx64 ", a multiple of 4 KiB",
                       size->text, stream->size);
    if (stream->size > LARGEST_SIZE)
        sl_report_problem(unit->report, sl_unit_value(unit, DURATION)->origin,
                          "this Duration needs %.6g MB, and a DDR buffer holds at most 4 GiB",
                          (double)needed / 1e6);
    else if (!unit->plan->platform->driver_root)
        sl_plan_place_buffer(unit->plan, sl_unit_value(unit, ADDRESS), sl_unit_origin(unit));
}

static void size_on_chip(const sl_plan_unit *unit)
{
    sl_data_stream *stream = &unit->plan->stream;
    stream->size = stream->sink->buffer_size;
    for (size_t i = ADDRESS; i <= SIZE; i++) {
        const sl_value *value = sl_unit_value(unit, i);
        if (value->is_given && (i == ADDRESS || value->number != stream->size))
            sl_report_warning(
                unit->report, value->origin, "not-used",
                "%s has no effect on %s, which is on the chip; it is for the location DDR",
                settings[i].name, stream->sink->name);
    }
}

static void check_mode(const sl_plan_unit *unit)
{
    const sl_data_stream *stream = &unit->plan->stream;
    const sl_value *after = sl_unit_value(unit, AFTER_TRIGGER);
    if (!stream->overwrites && stream->sink->kind == SL_COMPONENT_ETB)
        sl_report_problem(unit->report, sl_unit_value(unit, MODE)->origin,
                          "%s is an ETB, which can only overwrite", stream->sink->name);
    if (!stream->overwrites && stream->on_trigger == SL_SINK_STOPS)
        sl_report_problem(unit->report, stream->trigger_origin,
                          "a trigger can stop the buffer only in Overwrite mode, not in OneBuffer");
    if (stream->size && after->number >= stream->size)
        sl_report_problem(unit->report, after->origin,
                          "Keep After Trigger must be less than the buffer's %" PRIu64
                          " bytes, or the trigger is overwritten",
                          stream->size);
    if (stream->overwrites && stream->size &&
        stream->sync_period > stream->size / (sl_plan_source_count(unit->plan) > 1 ? 4 : 2))
        sl_report_warning(unit->report, sl_unit_value(unit, SYNC)->origin, "small-buffer",
                          "with a Sync Period of %u bytes, a source may have no sync left in the "
                          "buffer's %" PRIu64 " once that wraps",
                          stream->sync_period, stream->size);
    if (after->number && stream->on_trigger != SL_SINK_STOPS)
        sl_report_warning(unit->report, after->origin, "not-used",
                          "Keep After Trigger has no effect until a trigger stops the buffer");
}

static void report_duration(const sl_plan_unit *unit, uint64_t rate, uint64_t needed)
{
    const sl_data_stream *stream = &unit->plan->stream;
    const sl_value *duration = sl_unit_value(unit, DURATION);
    const char *estimated = stream->bandwidth ? "" : "an estimated ";
    if (needed)
        sl_report_note(unit->report, "buffer-size", "%s%.6g MB/s for %s needs %.6g MB", estimated,
                       (double)rate / 1e6, duration->text, (double)needed / 1e6);
    else if (duration->is_given)
        sl_report_warning(unit->report, duration->origin, "not-used",
                          "Duration has no effect without a source or an Expected Bandwidth");
    if (!rate || !stream->size)
        return;
    double milliseconds = 1e3 * (double)stream->size / (double)rate;
    sl_report_note(unit->report, "buffer-time",
                   "the buffer, %s, holds %" PRIu64 " bytes, which lasts %.4g %s at %s%.6g MB/s",
                   stream->sink->name, stream->size,
                   milliseconds < 1e3 ? milliseconds : milliseconds / 1e3,
                   milliseconds < 1e3 ? "ms" : "s", estimated, (double)rate / 1e6);
    if (stream->size < needed)
        sl_report_warning(
            unit->report, duration->origin, "small-buffer",
            "the buffer lasts %.4g ms, not %s; use a DDR buffer of %.6g MB, or trace less",
            milliseconds, duration->text, (double)needed / 1e6);
}

void sl_plan_size_buffer(sl_plan *plan)
{
    const sl_plan_unit *unit = sl_plan_next_unit(plan, &sl_datastream_setup, NULL);
    const sl_data_stream *stream = &plan->stream;
    if (!stream->sink)
        return;
    uint64_t rate = stream->bandwidth ? stream->bandwidth : sl_unit_of(plan, stream->sink)->load;
    uint64_t needed = (uint64_t)((double)rate * (double)sl_unit_number(unit, DURATION) / 1e6);
    if (sl_is_on_chip_buffer(stream->sink))
        size_on_chip(unit);
    else
        size_in_memory(unit, needed);
    if (stream->is_chosen)
        warn_of_defaults(unit);
    check_mode(unit);
    report_duration(unit, rate, needed);
}
