/* The findings of `pmu check`. */
#include "output/destination.h"
#include "output/json.h"
#include "output/table.h"
#include "pmu/check.h"

#include <inttypes.h>

static void add_row(sl_table *table, const char *name, int64_t value, const char *meaning)
{
    sl_table_add(table, name);
    if (value >= 0)
        sl_table_add_count(table, (uint64_t)value);
    else
        sl_table_add(table, value == SL_NO_SETTING ? "-" : "-1");
    sl_table_add(table, meaning);
}

/* Frees `meaning`. */
static void add_made_row(sl_table *table, const char *name, uint64_t value, sl_text *meaning)
{
    add_row(table, name, value ? (int64_t)value : SL_NO_SETTING, sl_text_string(meaning));
    sl_text_free(meaning);
}

static uint64_t timeout_of(const sl_watchdog_device *device)
{
    uint64_t seconds = 0;
    return device->timeout && sl_parse_number(device->timeout, &seconds) ? seconds : 0;
}

static void add_settings(sl_table *table, const sl_pmu_check *check)
{
    for (size_t i = 0; i < SL_SETTING_COUNT; i++) {
        const sl_kernel_setting *setting = &check->settings[i];
        add_row(table, setting->name, setting->value,
                setting->value == SL_NO_SETTING ? "not in this kernel" : setting->meaning);
    }
    for (size_t i = 0; i < check->watchdog_count; i++) {
        const sl_watchdog_device *device = &check->watchdogs[i];
        sl_text meaning = {0};
        sl_put_format(&meaning, "seconds until it resets the chip (%s, %s)",
                      device->identity ? device->identity : "no name",
                      device->state ? device->state : "state not shown");
        add_made_row(table, device->name, timeout_of(device), &meaning);
    }
}

static void add_abilities(sl_table *table, const sl_pmu_check *check)
{
    const sl_pmu_kernel *kernel = &check->kernel;
    sl_text text = {0};
    sl_put(&text, kernel->attr_size ? "bytes of perf_event_attr" : "the kernel does not say");
    add_made_row(table, "Attribute size", kernel->attr_size, &text);
    if (!kernel->core_count)
        add_row(table, "Counters", 0, "the kernel shows no PMU of the cores");
    for (size_t i = 0; i < kernel->core_count; i++) {
        const sl_pmu_unit *core = &kernel->units[i];
        sl_put_format(&text, "in %s%s%s%s", core->name, core->cpu_list ? ", on CPUs " : "",
                      core->cpu_list ? core->cpu_list : "",
                      !check->counters[i] ? "; they could not be tried"
                      : core->is_arm_core ? ", and one for cycles"
                                          : "");
        add_made_row(table, "Counters", check->counters[i], &text);
    }
    if (check->cost.ns)
        sl_put_format(&text, "ns, measured with %s on CPU %d", check->cost.event, check->cost.cpu);
    else
        sl_put(&text, "it could not be measured");
    add_made_row(table, "Cost of a sample", check->cost.ns, &text);
    sl_put(&text, "samples a second on each core");
    if (check->cost.ns)
        sl_put_format(&text, ", in at most %" PRIu64 "%% of its time", check->cost.share_percent);
    add_made_row(table, "Safe rate", check->verdict.safe_rate, &text);
}

static void put_text(sl_text *text, const sl_pmu_check *check)
{
    const sl_pmu_verdict *verdict = &check->verdict;
    sl_table table = {.alignment = "lrl"};
    sl_put_format(text, "Linux %s on %s\n\n", check->kernel.names.release,
                  check->kernel.names.machine);
    add_settings(&table, check);
    add_abilities(&table, check);
    sl_table_finish(&table, text);
    sl_put_char(text, '\n');
    for (size_t i = 0; i < SL_FEATURE_COUNT && !check->kernel.refusal; i++)
        if (!check->has_feature[i])
            sl_put_format(text, "This kernel lacks %s (Linux %s).\n", sl_pmu_features[i].name,
                          sl_pmu_features[i].since);
    sl_put_format(text, "%s: %s.\n",
                  verdict->is_safe     ? "Safe"
                  : verdict->sample_ns ? "Not safe"
                                       : "Not known",
                  verdict->reason);
    if (verdict->fix)
        sl_put_format(text,
                      "'sightline pmu sample' keeps to the safe rate. To %s every tool to it, run "
                      "as root:\n\n    %s\n",
                      verdict->is_safe ? "keep" : "hold", verdict->fix);
}

static void put_known(sl_text *text, const char *key, uint64_t value)
{
    if (value)
        sl_json_number_member(text, key, value);
    else
        sl_json_string_member(text, key, NULL);
}

static void put_lists_json(sl_text *text, const sl_pmu_check *check)
{
    sl_put(text, ",\"watchdogs\":[");
    for (size_t i = 0; i < check->watchdog_count; i++) {
        const sl_watchdog_device *device = &check->watchdogs[i];
        sl_json_open_object(text);
        sl_json_string_member(text, "name", device->name);
        sl_json_string_member(text, "identity", device->identity);
        sl_json_string_member(text, "state", device->state);
        put_known(text, "timeout", timeout_of(device));
        sl_put_char(text, '}');
    }
    sl_put(text, "],\"features\":[");
    for (size_t i = 0; i < SL_FEATURE_COUNT && !check->kernel.refusal; i++) {
        sl_json_open_object(text);
        sl_json_string_member(text, "name", sl_pmu_features[i].name);
        sl_json_string_member(text, "since", sl_pmu_features[i].since);
        sl_json_bool_member(text, "present", check->has_feature[i]);
        sl_put_char(text, '}');
    }
    sl_put(text, "],\"cores\":[");
    for (size_t i = 0; i < check->kernel.core_count; i++) {
        sl_json_open_object(text);
        sl_json_string_member(text, "pmu", check->kernel.units[i].name);
        sl_json_string_member(text, "cpus", check->kernel.units[i].cpu_list);
        put_known(text, "counters", check->counters[i]);
        sl_put_char(text, '}');
    }
    sl_put_char(text, ']');
}

static void put_json(sl_text *text, const sl_pmu_check *check)
{
    const sl_pmu_verdict *verdict = &check->verdict;
    sl_put_char(text, '{');
    sl_json_string_member(text, "release", check->kernel.names.release);
    for (size_t i = 0; i < SL_SETTING_COUNT; i++) {
        sl_json_key(text, check->settings[i].name);
        if (check->settings[i].value == SL_NO_SETTING)
            sl_json_string(text, NULL);
        else
            sl_put_format(text, "%" PRId64, check->settings[i].value);
    }
    put_known(text, "attr_size", check->kernel.attr_size);
    put_lists_json(text, check);
    put_known(text, "sample_ns", verdict->sample_ns);
    sl_json_string_member(text, "sample_event", check->cost.event);
    put_known(text, "safe_rate", verdict->safe_rate);
    sl_json_bool_member(text, "safe", verdict->is_safe);
    sl_json_string_member(text, "reason", verdict->reason);
    sl_json_string_member(text, "sysctl", verdict->fix);
    sl_put(text, "}\n");
}

bool sl_write_pmu_check(const sl_pmu_check *check, sl_format format, sl_destination to,
                        sl_error *error)
{
    if (!sl_check_text_or_json(format, error))
        return false;
    sl_text text = {0};
    (format == SL_FORMAT_JSON ? put_json : put_text)(&text, check);
    return sl_write_whole(&text, (const sl_files *[]){NULL}, to, error);
}
