/* The row for triggers: their settings, and the choice of what watches for each. */
#include "setup/plan.h"
#include "setup/trigger/phrase.h"
#include "setup/trigger/route.h"

#include <inttypes.h>

/* The table starts with a row for each sl_etm_action. */
enum { CORES = SL_ETM_ACTIONS };

/* clang-format off */
static const sl_setting settings[] = {
    [SL_ETM_START] = {
        "Start", "Start On", SL_SETTING_TEXT,
        .help = "The cores trace nothing until this happens, as in 'main' or 'init then store "
                "ready = 1'. It takes the sequencer."},
    [SL_ETM_STOP] = {
        "Stop", "Stop On", SL_SETTING_TEXT,
        .help = "Ends the capture when this happens, after any Start, as in 'panic' or 'store "
                "state = 0x80 mask 0x80'. DataStream says how much more to keep. It takes the "
                "sequencer."},
    [SL_ETM_MARK] = {
        "Mark", "Mark On", SL_SETTING_TEXT,
        .help = "Puts a mark in the trace, as in 'irq_handler hit 100'. It costs a byte of trace. "
                "ETMv3 and PTM mark only once, with a trigger event; ETMv4 marks every time, or "
                "every Nth, with a signal."},
    [CORES] = {
        "Cores", "Core", SL_SETTING_NUMBER, .repeats = true, .max = 1023,
        .help = "The cores that watch for the triggers; the others spend no comparators or "
                "counters on them. Unset, it is every traced core, each counting for itself."},
};
/* clang-format on */

static bool is_asked(const sl_plan_unit *unit, sl_etm_action action)
{
    return sl_unit_value(unit, action)->text[0] != '\0';
}

static bool is_enabled(const sl_plan_unit *unit)
{
    return is_asked(unit, SL_ETM_START) || is_asked(unit, SL_ETM_STOP) ||
           is_asked(unit, SL_ETM_MARK) || sl_unit_value(unit, CORES)->is_set;
}

static bool is_core(const sl_plan_unit *core, const sl_value *number)
{
    return core->component->core == (int)number->number;
}

static bool is_chosen(const sl_plan_unit *unit, const sl_plan_unit *core)
{
    const sl_values *cores = sl_unit_values(unit, CORES);
    for (size_t i = 0; i < cores->count; i++)
        if (is_core(core, &cores->items[i]))
            return true;
    return cores->count == 0;
}

static void check_cores(const sl_plan_unit *unit)
{
    const sl_values *cores = sl_unit_values(unit, CORES);
    for (size_t i = 0; i < cores->count; i++) {
        const sl_plan_unit *core = sl_trigger_next_core(unit->plan, NULL);
        while (core && !is_core(core, &cores->items[i]))
            core = sl_trigger_next_core(unit->plan, core);
        if (!core)
            sl_report_problem(unit->report, cores->items[i].origin,
                              "core %" PRIu64 " cannot watch for a trigger: it is not traced",
                              cores->items[i].number);
    }
}

static bool is_data(const sl_trigger_phrase *phrase)
{
    return phrase->on.access != SL_ETM_EXECUTE || phrase->after.access != SL_ETM_EXECUTE;
}

static void check_condition(const sl_plan_unit *core, const sl_etm_unit *hardware,
                            const sl_value *value, const sl_etm_condition *condition)
{
    if (condition->count)
        sl_etm_check_range(core, hardware, value, condition->range,
                           condition->access == SL_ETM_EXECUTE);
}

/* Gives the conditions to each chosen core that can watch for them, and says whether any can. */
static bool watch_from_cores(const sl_trigger_route *route, const sl_trigger_phrase *phrase)
{
    const sl_plan_unit *unit = route->unit;
    const sl_value *value = sl_unit_value(unit, route->action);
    const sl_plan_unit *blind = NULL;
    bool any = false;
    for (sl_plan_unit *core = NULL; (core = sl_trigger_next_core(unit->plan, core));) {
        sl_etm_unit hardware = sl_etm_unit_of(core->component);
        sl_etm_state *state = core->state;
        state->has_triggers = true;
        state->trigger_origin = route->origin;
        if (phrase->probe || !is_chosen(unit, core))
            continue;
        if (is_data(phrase) && !hardware.has_data) {
            blind = blind ? blind : core;
            continue;
        }
        check_condition(core, &hardware, value, &phrase->after);
        check_condition(core, &hardware, value, &phrase->on);
        state->request.triggers[route->action].after = phrase->after;
        state->request.triggers[route->action].on = phrase->on;
        any = true;
    }
    if (any && blind)
        sl_report_warning(unit->report, route->origin, "trigger-blind-core",
                          "%s misses the accesses of cores with no data comparators, such as %s",
                          route->name, blind->name);
    return any;
}

static bool has_probe(const sl_platform *platform)
{
    for (size_t i = 0; i < platform->component_count; i++)
        if (platform->components[i].kind == SL_COMPONENT_NOC_PROBE)
            return true;
    return false;
}

static const char *why_no_filter(const sl_trigger_route *route, const sl_trigger_phrase *phrase)
{
    const sl_plan_unit *unit = route->unit;
    if (!has_probe(sl_plan_platform(unit->plan)))
        return "the platform has no NoC probe to stand in";
    if (phrase->on.value.size || phrase->after.value.size)
        return "a NoC filter sees addresses, not values";
    if (phrase->after.count || phrase->on.count > 1)
        return "a NoC filter cannot count hits or wait for another event";
    if (route->action == SL_ETM_STOP && is_asked(unit, SL_ETM_START))
        return "a NoC filter cannot wait for Start";
    return NULL;
}

static const sl_component *watch_from_noc(const sl_trigger_route *route,
                                          const sl_trigger_phrase *phrase)
{
    const sl_plan_unit *unit = route->unit;
    const char *cause = why_no_filter(route, phrase);
    if (cause) {
        sl_report_problem(unit->report, route->origin, "%s: %s%s", route->name,
                          phrase->probe ? "" : "no core that watches has data comparators, and ",
                          cause);
        return NULL;
    }
    const sl_noc_filter filter = {.start = phrase->on.range.first,
                                  .end = phrase->on.range.last + 1,
                                  .reads = phrase->on.access != SL_ETM_STORE,
                                  .writes = phrase->on.access != SL_ETM_LOAD,
                                  .probe = phrase->probe,
                                  .origin = route->origin};
    const sl_component *probe = sl_plan_ask_noc_filter(unit->plan, &filter);
    if (probe)
        sl_report_warning(unit->report, route->origin, "trigger-on-noc",
                          "%s uses a filter of the NoC probe %s, which sees physical addresses "
                          "from every master, and no access that a cache absorbs",
                          route->name, probe->name);
    if (probe && route->action == SL_ETM_STOP && !unit->plan->stream.bytes_after_trigger)
        sl_report_warning(
            unit->report, route->origin, "trigger-on-noc",
            "to keep the access itself, trace the probe or the DDR too, and set 'DataStream.Keep "
            "After Trigger=256': the buffer may stop before that trace reaches it");
    return probe;
}

static void add_trigger(sl_plan_unit *unit, sl_etm_action action)
{
    const sl_value *value = sl_unit_value(unit, action);
    bool marks = is_asked(unit, SL_ETM_MARK);
    bool stops = is_asked(unit, SL_ETM_STOP);
    sl_trigger_phrase phrase;
    sl_trigger_route route = {
        .unit = unit,
        .wiring = unit->state,
        .action = action,
        .name = settings[action].name,
        .origin = value->origin,
        /* The sink has one trigger input. */
        .is_for_sink = action == (stops ? SL_ETM_STOP : SL_ETM_MARK),
        .has_trigger_packet = action == (marks   ? SL_ETM_MARK
                                         : stops ? SL_ETM_STOP
                                                 : SL_ETM_START),
    };
    if (!sl_trigger_read(unit, route.name, value, &phrase))
        return;
    bool is_watched = watch_from_cores(&route, &phrase);
    if (!is_watched && is_data(&phrase))
        route.probe = watch_from_noc(&route, &phrase);
    else if (!is_watched)
        sl_report_problem(unit->report, value->origin,
                          "%s needs a traced core to watch for it: set ETM.Enable Trace",
                          route.name);
    if (is_watched || route.probe)
        sl_trigger_carry(&route);
}

static void check(sl_plan_unit *unit)
{
    /* The stop has the first choice of wires: a capture suffers most from losing it. */
    static const sl_etm_action order[] = {SL_ETM_STOP, SL_ETM_START, SL_ETM_MARK};
    bool any = false;
    if (!sl_cti_routes_open(unit->state, unit->plan))
        return;
    check_cores(unit);
    for (size_t i = 0; i < SL_COUNT(order); i++) {
        if (is_asked(unit, order[i]))
            add_trigger(unit, order[i]);
        any |= is_asked(unit, order[i]);
    }
    if (!any)
        sl_report_problem(unit->report, sl_unit_value(unit, CORES)->origin,
                          "Cores has no effect without Start, Stop or Mark");
    if (is_asked(unit, SL_ETM_START))
        sl_report_note(unit->report, "trigger-start",
                       "Start holds back the cores; any other source traces from the outset");
    sl_cti_warn_of_guesses(unit->state, unit->report);
}

static void emit(const sl_plan_unit *unit)
{
    sl_cti_emit(unit->state, unit->plan);
}

const sl_kind_setup sl_trigger_setup = {
    .title = "Triggers",
    .help = "A trigger is EVENT, or EVENT then EVENT. An event is an instruction's address; or "
            "load, store or access, a place, and optionally = VALUE, mask BITS and size BYTES. "
            "'hit N' waits for the Nth. Each event takes half a pair of address comparators, a "
            "whole pair for a range, and a counter for 'hit'. Where the cores have no data "
            "comparators a NoC filter watches instead, and 'via PROBE' says whose.",
    .block = "Trigger",
    .settings = settings,
    .setting_count = SL_COUNT(settings),
    .state_size = sizeof(sl_cti_routes),
    .is_enabled = is_enabled,
    .check = check,
    .emit = emit,
};
