/* From a gauge's distributions to the figures of its measure. */
#include "analysis/latency/latency.h"

enum { LEAST_HEAT = 32 }; /* instructions */

static sl_interval figure(const sl_scale *scale, unsigned percent)
{
    const sl_distribution *most = scale->most.count ? &scale->most : &scale->least;
    return (sl_interval){sl_percentile(&scale->least, percent).low,
                         sl_percentile(most, percent).high};
}

static sl_case describe_worst(sl_latency *latency, const sl_scale *scale)
{
    sl_lexicon *lexicon = &latency->lexicon;
    const sl_duration *worst = &scale->worst;
    const sl_source *source = sl_source_at(lexicon->pass->trace, worst->start.source);
    sl_case described = {
        .nth = worst->nth,
        .source = source->name,
        .core = source->core ? sl_keep_core_name(lexicon, worst->start.source) : NULL,
        .start = sl_when_of_instant(latency, &worst->start),
        .end = sl_when_of_instant(latency, &worst->end),
        .duration = scale->longest,
        .site = (worst->is_return_address ? sl_site_before : sl_site_at)(lexicon, worst->pc),
        .master = worst->master ? worst->master->name : NULL,
        .has_address = worst->has_address,
        .address = worst->address};
    if (latency->pair && scale == &latency->pair->time)
        sl_origin_describe(latency, &described);
    if (!worst->start.is_on_core || worst->start.source != worst->end.source)
        return described;
    described.has_instructions = true;
    described.first_instruction = worst->start.moment.instructions;
    described.instructions = worst->end.moment.instructions - described.first_instruction;
    described.exceptions = worst->end.exceptions - worst->start.exceptions;
    if (worst->hottest.instructions > SL_MAX(described.instructions / 4, LEAST_HEAT)) {
        described.hottest = sl_site_at(lexicon, worst->hottest.pc);
        described.hottest_instructions = worst->hottest.instructions;
    }
    return described;
}

static void make_spread(sl_latency *latency, sl_scale *scale)
{
    scale->spread = (sl_spread){.worst = &scale->described};
    if (!scale->unit)
        return;
    scale->histogram = sl_histogram_of(scale->most.count ? &scale->most : &scale->least);
    scale->described = describe_worst(latency, scale);
    scale->spread = (sl_spread){.unit = scale->unit,
                                .count = scale->least.count,
                                .min = figure(scale, 0),
                                .median = figure(scale, 50),
                                .p99 = figure(scale, 99),
                                .max = figure(scale, 100),
                                .is_bounded = scale->most.sum > scale->least.sum,
                                .bars = scale->histogram.bars,
                                .bar_count = scale->histogram.count,
                                .worst = &scale->described};
}

/* Stamps that are far apart say less of a short duration than its instructions do. */
static const sl_spread *most_telling(const sl_gauge *gauge)
{
    const sl_measure *measure = &gauge->measure;
    const sl_spread *time = measure->time;
    if (time->max.high && time->max.low >= time->max.high / 2 && time->count >= measure->count / 2)
        return time;
    if (measure->cycles->max.high && 4 * gauge->cycle_error <= gauge->cycles.least.sum)
        return measure->cycles;
    return measure->instructions->count ? measure->instructions : time;
}

void sl_gauge_conclude(sl_latency *latency, sl_gauge *gauge)
{
    sl_measure *measure = &gauge->measure;
    sl_unit unit = latency->options.unit;
    measure->unfinished = sl_minus(gauge->starts, measure->count);
    if (gauge->time.unit &&
        latency->lexicon.pass->trace->tracks[gauge->time.worst.start.source].has_stopped_clock) {
        gauge->time.unit = SL_UNIT_NONE;
        measure->unordered = 0;
    }
    make_spread(latency, &gauge->time);
    make_spread(latency, &gauge->cycles);
    gauge->cycles.spread.is_approximate = gauge->cycle_error > 0;
    make_spread(latency, &gauge->instructions);
    measure->best = unit == SL_UNIT_INSTRUCTIONS ? measure->instructions
                    : unit == SL_UNIT_CYCLES     ? measure->cycles
                    : unit                       ? measure->time
                                                 : most_telling(gauge);
    if (!measure->best->count)
        measure->best = NULL;
}
