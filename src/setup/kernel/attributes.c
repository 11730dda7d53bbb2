#include "setup/kernel/attributes.h"

#include "setup/etm/etm.h"
#include "setup/plan.h"
#include "target/sysfs.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { KERNEL_HOLD_TIME = 7, FUNNEL_PORTS = 8, PRIORITY_BITS = 3, LAST_PRIORITY = 7 };

static sl_attribute *add(const sl_plan_unit *unit, const char *name, const char *value)
{
    sl_plan *plan = unit->plan;
    sl_error error;
    sl_attribute *added = SL_APPEND(&plan->arena, plan->attributes, plan->attribute_count, &error);
    if (added)
        *added = (sl_attribute){unit->component, name,
                                .value = sl_plan_keep(plan, value, strlen(value))};
    plan->report.failed |= !added;
    return added;
}

void sl_attribute_set(const sl_plan_unit *unit, const char *name, uint64_t value)
{
    char text[SL_ATTRIBUTE_SIZE];
    snprintf(text, sizeof text, "0x%" PRIx64, value);
    sl_attribute *added = add(unit, name, text);
    if (added) {
        added->is_checked = true;
        added->number = value;
    }
}

void sl_attribute_set_text(const sl_plan_unit *unit, const char *name, const char *format, ...)
{
    char text[SL_ATTRIBUTE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add(unit, name, text);
}

uint32_t sl_programmed(const sl_plan_unit *unit, const char *name, ...)
{
    const sl_etm_program *program = &((const sl_etm_state *)unit->state)->program;
    char wanted[sizeof program->writes->name];
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(wanted, sizeof wanted, name, arguments);
    va_end(arguments);
    for (unsigned i = 0; i < program->count; i++)
        if (strcmp(program->writes[i].name, wanted) == 0)
            return program->writes[i].value;
    return 0;
}

static const sl_values *values_named(const sl_plan_unit *unit, const char *name)
{
    size_t setting = 0;
    while (strcmp(unit->setup->settings[setting].name, name) != 0)
        setting++;
    return sl_unit_values(unit, setting);
}

static sl_value value_named(const sl_plan_unit *unit, const char *name)
{
    const sl_values *values = values_named(unit, name);
    return values->count ? values->items[0] : (sl_value){0};
}

void sl_refuse_setting(const sl_plan_unit *unit, const char *name, const char *reason)
{
    sl_report_problem(unit->report, value_named(unit, name).origin,
                      "the sysfs target cannot express %s.%s: %s", unit->setup->block, name,
                      reason);
}

static void emit_stm(const sl_plan_unit *unit)
{
    if (!value_named(unit, "Timestamp").number)
        sl_refuse_setting(unit, "Timestamp", "Linux always turns the STM's timestamps on");
    sl_attribute_set(unit, "port_select", 0);
    sl_attribute_set(unit, "port_enable", value_named(unit, "Ports").number);
}

static void emit_funnel(const sl_plan_unit *unit)
{
    sl_value hold = value_named(unit, "Minimum Hold Time");
    if (hold.is_set && hold.number != KERNEL_HOLD_TIME)
        sl_refuse_setting(unit, "Minimum Hold Time", "Linux always sets it to 7");
    if (!value_named(unit, "Port Priorities").is_set)
        return;
    const sl_values *given = values_named(unit, "Port Priorities");
    uint64_t priorities = 0;
    for (size_t port = 0; port < FUNNEL_PORTS; port++)
        priorities |= (port < given->count ? given->items[port].number : LAST_PRIORITY)
                      << PRIORITY_BITS * port;
    sl_attribute_set(unit, "priority", priorities);
}

/* A lone core stops itself. Any other source would go on to overwrite what it traced. */
static void check_stop(const sl_plan *plan)
{
    const sl_plan_unit *trigger = sl_plan_next_unit(plan, &sl_trigger_setup, NULL);
    size_t sources = sl_plan_source_count(plan);
    if (sources > 1)
        sl_refuse_setting(trigger, "Stop",
                          "Linux lets no trigger stop the buffer, so only one core may be traced");
    else
        sl_report_note(trigger->report, "trigger-stop",
                       "Stop ends the core's trace; Linux does not report it, so the run goes on");
}

static void check_stream(const sl_plan *plan)
{
    const sl_plan_unit *unit = sl_plan_next_unit(plan, &sl_datastream_setup, NULL);
    if (!plan->stream.overwrites)
        sl_refuse_setting(unit, "Trace Collection Mode",
                          "Linux's buffers always overwrite; use Overwrite");
    if (value_named(unit, "Trace Buffer Address").is_given)
        sl_refuse_setting(unit, "Trace Buffer Address",
                          "Linux allocates the buffer itself; leave the address out");
    if (plan->stream.bytes_after_trigger)
        sl_refuse_setting(unit, "Keep After Trigger", "Linux lets no trigger stop the buffer");
    else if (plan->stream.on_trigger == SL_SINK_STOPS)
        check_stop(plan);
}

static void emit_unit(const sl_plan_unit *unit)
{
    switch (unit->component->kind) {
    case SL_COMPONENT_ETM3:
    case SL_COMPONENT_PTM:
        sl_etm3_emit_attributes(unit);
        break;
    case SL_COMPONENT_ETM4:
    case SL_COMPONENT_ETE:
        sl_etm4_emit_attributes(unit);
        break;
    case SL_COMPONENT_STM:
        emit_stm(unit);
        break;
    case SL_COMPONENT_FUNNEL:
        emit_funnel(unit);
        break;
    case SL_COMPONENT_ETR:
        sl_attribute_set(unit, "buffer_size", unit->plan->stream.size);
        break;
    default: /* The other kinds that Linux drives have no settings. */
        break;
    }
}

void sl_plan_emit_attributes(sl_plan *plan)
{
    check_stream(plan);
    for (size_t i = 0; i < plan->platform->component_count; i++) {
        const sl_plan_unit *unit = &plan->units[i];
        if (unit->setup && (unit->is_enabled || unit->is_touched))
            emit_unit(unit);
    }
}
