/* No trace and no STM events, from a source whose path is open. A core that did not run and a bus
 * with no traffic are silent too, and that is no fault. */
#include "doctor/case.h"

#include <inttypes.h>

enum { STS_FULL = 1 << 0, MAX_IMAGES_SHOWN = 4, BYTES_OF_A_START = 64 };

static bool is_silent(const sl_case_source *source)
{
    return source->is_wanted && !source->is_explained && !sl_has_events(source);
}

static bool is_core(const sl_case_source *source)
{
    return source->component && source->component->kind <= SL_COMPONENT_ETE;
}

static const sl_component *sink_of(const sl_examination *c, const sl_component *component)
{
    while (c->hops[component->index])
        component = c->hops[component->index]->to;
    return component;
}

/* How much a live buffer has taken; UINT64_MAX where it has wrapped, or does not say. */
static uint64_t bytes_in(const sl_examination *c, const sl_component *sink)
{
    int64_t status = sl_case_register(c, sink, "STS");
    if (status < 0 || status & STS_FULL || sl_case_register(c, sink, "RWP") < 0 ||
        (sink->kind == SL_COMPONENT_ETR && sl_case_register(c, sink, "DBALO") < 0))
        return UINT64_MAX;
    uint64_t bytes =
        sl_case_wide(c, sink, "RWP", "RWPHI") - sl_case_wide(c, sink, "DBALO", "DBAHI");
    return sink->kind == SL_COMPONENT_ETB ? 4 * bytes : bytes;
}

static void tell_where_code_is(const sl_examination *c)
{
    const sl_code *code = &c->trace->code;
    for (size_t i = 0, shown = 0; i < code->region_count && shown < MAX_IMAGES_SHOWN; i++) {
        const sl_region *region = &code->regions[i];
        if (region->core || region->rank > SL_RANK_DUMP || !region->elf)
            continue;
        shown++;
        sl_add_evidence(
            c->diagnosis, SL_CAUSE_FILTER, NULL, "%s has code at 0x%" PRIx64 "..0x%" PRIx64,
            sl_base_name(region->file->path), region->address, region->address + region->size);
    }
}

static bool blame_filters(const sl_examination *c, const sl_case_source *source)
{
    sl_text text = {0};
    bool found = sl_describe_filters(c, source->component, &text);
    if (found)
        sl_add_evidence(c->diagnosis, SL_CAUSE_FILTER, source->name,
                        "the path is open, and nothing was traced; the filter %s",
                        sl_text_string(&text));
    sl_text_free(&text);
    return found;
}

static bool check_filter_table(const sl_examination *c, const sl_case_source *source)
{
    return source->component->kind == SL_COMPONENT_NOC_PROBE &&
           sl_case_field(c, source->component, "MainCtl", "trace") > 0 &&
           sl_case_register(c, source->component, "FilterLut") == 0 &&
           sl_add_evidence(c->diagnosis, SL_CAUSE_FILTER, source->name,
                           "%s's FilterLut is 0, which lets no packet through", source->name);
}

static bool check_stm_ports(const sl_examination *c, const sl_case_source *stm)
{
    int64_t ports = sl_case_register(c, stm->component, "STMSPER");
    return ports >= 0 && ports != UINT32_MAX && (!ports || c->trace) &&
           sl_add_evidence(c->diagnosis, SL_CAUSE_STM_PORT_OFF, stm->name,
                           "%s is on and has traced no write; its STMSPER, 0x%08" PRIx64
                           ", drops those to %d of every 32 ports",
                           stm->name, ports, 32 - __builtin_popcount((uint32_t)ports));
}

/* Settings often turn the STM on beside other sources, whether or not the program uses it. */
static bool expects_writes(const sl_examination *c)
{
    const sl_markers *markers = &c->trace->markers;
    if (markers->values.count || markers->channels.count)
        return true;
    SL_EACH_SOURCE(c, source)
        if (sl_has_events(source))
            return false;
    return true;
}

static bool blame_stimulus_address(const sl_examination *c, const sl_case_source *stm)
{
    const sl_component *component = stm->component;
    if (!expects_writes(c)) {
        sl_remark(c->diagnosis,
                  "%s is on, and no write reached it; if the program sends markers, it has the "
                  "wrong address for the stimulus ports",
                  stm->name);
        return true;
    }
    sl_add_evidence(c->diagnosis, SL_CAUSE_STIMULUS_ADDRESS, stm->name,
                    "%s is on%s: its %" PRIu64 " bytes in the buffer hold a sync, and no write",
                    stm->name, component ? ", with every port" : "", stm->bytes);
    if (component && component->stimulus_size)
        sl_add_evidence(c->diagnosis, SL_CAUSE_STIMULUS_ADDRESS, stm->name,
                        "%s has the stimulus ports at the physical addresses 0x%" PRIx64
                        "..0x%" PRIx64 "%s",
                        c->platform->name, component->stimulus_address,
                        component->stimulus_address + component->stimulus_size,
                        component->stimulus_certainty == SL_KNOWN || c->diagnosis->is_simulated
                            ? ""
                            : ", which is unverified");
    return true;
}

static bool has_filter(const sl_examination *c, const sl_case_source *source)
{
    sl_text filters = {0};
    bool found = sl_describe_filters(c, source->component, &filters);
    sl_text_free(&filters);
    return found;
}

/* A flush needs the trace bus's clock, and so does the sync that an STM starts with. Other sources
 * may send nothing until their core runs or their bus is used. */
static bool check_dead_bus(const sl_examination *c)
{
    size_t at = 0;
    const char *flush = sl_case_warning(c, "not-flushed", NULL, &at);
    bool lacks_clock = flush;
    SL_EACH_SOURCE(c, source) {
        if (source->bytes || source->is_explained)
            return false;
        lacks_clock |= is_silent(source) && sl_is_stm(source);
    }
    bool any = false;
    SL_EACH_SOURCE(c, source)
        if (is_silent(source) && source->component && (lacks_clock || !has_filter(c, source)))
            any = sl_add_evidence(
                c->diagnosis, lacks_clock ? SL_CAUSE_CLOCK_OFF : SL_CAUSE_IDLE, source->name,
                "each is on, and its path is open; yet not one byte reached %s, not "
                "even a sync",
                sink_of(c, source->component)->name);
    if (any && flush)
        sl_add_evidence(c->diagnosis, SL_CAUSE_CLOCK_OFF, NULL, "%s", flush);
    return any;
}

static bool explain_in_capture(const sl_examination *c, const sl_case_source *source,
                               bool a_core_traced)
{
    if (sl_is_stm(source))
        return check_stm_ports(c, source) ||
               (source->tally->syncs && blame_stimulus_address(c, source));
    if (!source->component || c->recording->fill != SL_FILL_PARTIAL)
        return false;
    return (!is_core(source) || !a_core_traced) && blame_filters(c, source);
}

static bool explain_on_target(const sl_examination *c, const sl_case_source *source, size_t wanted)
{
    const sl_component *sink = sink_of(c, source->component);
    uint64_t bytes = bytes_in(c, sink);
    if (sl_is_stm(source))
        return check_stm_ports(c, source);
    if (bytes > BYTES_OF_A_START * wanted || blame_filters(c, source))
        return true;
    sl_remark(c->diagnosis,
              "%s has taken only %" PRIu64 " bytes; if the program has run since it was set up, "
              "the trace bus's clock may be off",
              sink->name, bytes);
    return true;
}

static void explain_each(sl_examination *c, size_t wanted, bool a_core_traced)
{
    sl_text quiet = {0};
    SL_EACH_SOURCE(c, source)
        if (is_silent(source) &&
            !(c->trace ? explain_in_capture(c, source, a_core_traced)
                       : explain_on_target(c, source, wanted)) &&
            c->trace)
            sl_list_name(&quiet, source->name);
    sl_remark_on(c->diagnosis,
                 c->recording->fill == SL_FILL_WRAPPED
                     ? "no events in what the buffer kept"
                     : "no events, as when a core did not run or a bus was quiet",
                 &quiet);
}

void sl_check_silence(sl_examination *c)
{
    size_t wanted = 0;
    bool a_core_traced = false;
    bool wants_a_core = false;
    bool any_news = false;
    bool any_bytes = false;
    SL_EACH_SOURCE(c, source) {
        if (source->is_wanted && source->component && !source->is_explained)
            source->is_explained = check_filter_table(c, source);
        wanted += source->is_wanted;
        wants_a_core |= source->is_wanted && is_core(source);
        a_core_traced |= is_core(source) && (sl_has_events(source) || source->is_explained);
        any_news |= sl_has_events(source) || source->is_explained;
        any_bytes |= source->bytes != 0;
    }
    if (c->trace && check_dead_bus(c))
        return;
    explain_each(c, wanted, a_core_traced);
    if (sl_is_blamed(c->diagnosis, SL_CAUSE_FILTER) && c->trace && wants_a_core && !a_core_traced)
        tell_where_code_is(c);
    for (sl_cause cause = 0; cause < SL_CAUSES; cause++)
        any_news |= sl_is_blamed(c->diagnosis, cause);
    if (!any_news && c->trace && !(c->state && any_bytes))
        sl_add_evidence(c->diagnosis, SL_CAUSE_EMPTY, NULL,
                        "no source shows an instruction or any data");
}
