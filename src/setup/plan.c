#include "setup/plan.h"

#include "base/options.h"
#include "setup/kernel/attributes.h"
#include "setup/settings.h"
#include "setup/state/state.h"

#include <stdlib.h>

static const sl_value *first_change(const sl_plan_unit *unit, const char **name)
{
    for (size_t i = 0; i < unit->setup->setting_count; i++) {
        *name = unit->setup->settings[i].name;
        if (sl_unit_value(unit, i)->is_changed)
            return sl_unit_value(unit, i);
    }
    return NULL;
}

static bool is_any_of_kind_enabled(const sl_plan_unit *unit)
{
    for (const sl_plan_unit *other = NULL;
         (other = sl_plan_next_unit(unit->plan, unit->setup, other));)
        if (other->is_enabled)
            return true;
    return false;
}

/* A link's settings are programmed even where no path needs it: another plan's path may. */
static void account_for_settings(sl_plan_unit *unit)
{
    const char *name;
    const sl_value *change = first_change(unit, &name);
    if (!change || !unit->component || unit->is_enabled)
        return;
    bool is_its_own = false;
    for (size_t i = 0; i < unit->setup->setting_count; i++)
        is_its_own |= sl_unit_values(unit, i)->is_its_own && sl_unit_value(unit, i)->is_changed;
    if (!sl_unit_is_source(unit))
        unit->is_touched = true;
    else if ((sl_unit_value(unit, 0)->is_given && !is_its_own) || unit->is_touched)
        return;
    else if (is_its_own || !is_any_of_kind_enabled(unit))
        sl_report_warning(unit->report, change->origin, "not-enabled",
                          "%s has no effect, since %s is not enabled; set '%s' to true", name,
                          is_its_own ? unit->name : unit->setup->block,
                          unit->setup->settings[0].name);
}

static void check_unit(sl_plan_unit *unit)
{
    if (unit->setup && unit->setup->check && (unit->is_enabled || unit->is_touched))
        unit->setup->check(unit);
}

static void check_sources(sl_plan *plan)
{
    size_t component_count = plan->platform->component_count;
    for (size_t i = 0; i < plan->unit_count; i++) {
        sl_plan_unit *unit = &plan->units[i];
        unit->is_enabled = unit->setup && unit->setup->is_enabled && unit->setup->is_enabled(unit);
    }
    sl_plan_choose_sink(plan);
    for (size_t i = component_count; i < plan->unit_count; i++)
        check_unit(&plan->units[i]);
    for (size_t i = 0; i < component_count; i++) {
        if (plan->units[i].setup)
            account_for_settings(&plan->units[i]);
        if (sl_unit_is_source(&plan->units[i]))
            check_unit(&plan->units[i]);
    }
}

static void check_paths(sl_plan *plan)
{
    sl_plan_route(plan);
    sl_plan_assign_trace_ids(plan);
    sl_plan_check_traffic(plan);
    sl_plan_size_buffer(plan);
    sl_plan_check_timestamps(plan);
    for (size_t i = 0; i < plan->platform->component_count; i++)
        if (!sl_unit_is_source(&plan->units[i]))
            check_unit(&plan->units[i]);
}

static void emit_unit(const sl_plan_unit *unit)
{
    if (unit->setup && unit->setup->emit)
        unit->setup->emit(unit);
}

static bool listens(const sl_plan_unit *unit)
{
    return unit->setup && unit->setup->listens && unit->setup->listens(unit);
}

/* A trigger is a pulse: a source that is not yet running when another raises it never hears it. */
static void emit_sources(const sl_plan *plan)
{
    const sl_plan_unit *end = plan->units + plan->platform->component_count;
    for (const sl_plan_unit *unit = plan->units; unit < end; unit++)
        if (unit->is_enabled && unit->setup && unit->setup->emit_load)
            unit->setup->emit_load(unit);
    for (unsigned pass = 0; pass < 2; pass++)
        for (const sl_plan_unit *unit = plan->units; unit < end; unit++)
            if (sl_unit_is_source(unit) && (unit->is_enabled || unit->is_touched) &&
                listens(unit) == (pass == 0))
                emit_unit(unit);
}

/* Nothing may send trace before all that is downstream can take it, or the bus stalls and the
 * first packets, which a decoder needs most, are lost. */
static void emit_steps(sl_plan *plan)
{
    size_t component_count = plan->platform->component_count;
    for (const sl_plan_unit *unit = plan->units; unit < plan->units + component_count; unit++)
        if (unit->setup && unit->setup->emit_off && !unit->is_enabled && !unit->is_touched &&
            sl_unit_value(unit, 0)->is_given)
            unit->setup->emit_off(unit);
    for (const sl_plan_unit *unit = plan->units; unit < plan->units + component_count; unit++)
        if (unit->is_enabled && unit->setup && unit->setup->emit_halt)
            unit->setup->emit_halt(unit);
    sl_plan_emit_timestamp_generator(plan);
    for (size_t i = 0; i < plan->upstream_count; i++)
        if (plan->upstream[i]->is_enabled && !sl_unit_is_source(plan->upstream[i]))
            emit_unit(plan->upstream[i]);
    for (size_t i = 0; i < component_count; i++)
        if (plan->units[i].is_touched && !plan->units[i].is_enabled &&
            !sl_unit_is_source(&plan->units[i]))
            emit_unit(&plan->units[i]);
    for (size_t i = component_count; i < plan->unit_count; i++)
        if (plan->units[i].is_enabled)
            emit_unit(&plan->units[i]);
    emit_sources(plan);
}

static void use_declared_values(sl_plan *plan)
{
    for (size_t i = 0; i < plan->steps.count; i++) {
        sl_reg_step *step = &plan->steps.items[i];
        const sl_component *component = sl_platform_find(plan->platform, step->device.name);
        const sl_declared_register *declared =
            component ? sl_component_register_at(component, step->action.reg.offset) : NULL;
        if (declared)
            step->action.reg.reset = declared->value;
    }
}

static void warn_if_idle(sl_plan *plan)
{
    bool has_core = false;
    for (const sl_plan_unit *unit = plan->units; unit < plan->units + plan->unit_count; unit++)
        has_core |= unit->is_enabled && unit->setup == &sl_etm_setup;
    if (plan->pid.is_set && !has_core)
        sl_report_problem(&plan->report, plan->pid.origin,
                          "it filters an ETM, and none is enabled");
    if (!sl_plan_source_count(plan) && !plan->report.problems.count)
        sl_report_note(&plan->report, "no-source", "these settings enable no source of trace");
}

static bool build(sl_plan *plan, const sl_plan_options *options, sl_error *error)
{
    if (!sl_plan_open_elves(plan, options, error))
        return false;
    if (!sl_plan_make_units(plan))
        return sl_fail_memory(error);
    bool has_pid = options->has_pid;
    plan->pid = (sl_value){
        has_pid, has_pid, has_pid, has_pid ? options->pid : 0, .text = "", .origin = {"--pid", 0}};
    sl_plan_read_settings(plan, options);
    check_sources(plan);
    check_paths(plan);
    warn_if_idle(plan);
    if (!plan->report.problems.count)
        (plan->platform->driver_root ? sl_plan_emit_attributes : emit_steps)(plan);
    if (plan->report.problems.count)
        plan->steps.count = plan->attribute_count = 0;
    use_declared_values(plan);
    sl_plan_report_caveats(plan);
    return !(plan->report.failed || plan->steps.failed) || sl_fail_memory(error);
}

sl_plan *sl_plan_make(const sl_platform *platform, const sl_plan_options *options, sl_error *error)
{
    sl_plan_options own;
    if (!SL_COPY_OPTIONS(&own, options, error))
        return NULL;
    options = &own;
    sl_plan *plan = calloc(1, sizeof *plan);
    if (!plan) {
        sl_fail_memory(error);
        return NULL;
    }
    plan->platform = platform;
    if (build(plan, options, error))
        return plan;
    sl_plan_free(plan);
    return NULL;
}

void sl_plan_free(sl_plan *plan)
{
    if (!plan)
        return;
    for (size_t i = 0; i < plan->elf_count; i++)
        sl_elf_close(plan->elves[i].elf);
    if (plan->programmed)
        sl_state_free(plan->programmed);
    sl_steps_free(&plan->steps);
    sl_files_close(&plan->files);
    sl_arena_free(&plan->report.arena);
    sl_arena_free(&plan->arena);
    free(plan);
}

const char *sl_plan_problem_at(const sl_plan *plan, size_t index)
{
    return index < plan->report.problems.count ? plan->report.problems.items[index].message : NULL;
}

const sl_warning *sl_plan_warning_at(const sl_plan *plan, size_t index)
{
    return index < plan->report.warnings.count ? &plan->report.warnings.items[index] : NULL;
}

const sl_warning *sl_plan_note_at(const sl_plan *plan, size_t index)
{
    return index < plan->report.notes.count ? &plan->report.notes.items[index] : NULL;
}
