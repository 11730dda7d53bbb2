/* From a unit's settings to its request. */
#include "setup/etm/etm.h"
#include "setup/plan.h"

#include <elf.h>
#include <inttypes.h>

enum { ASID_BITS = 8, KERNEL_LEVELS = 1 << 1 | 1 << 2 };

typedef struct reader {
    sl_plan_unit *unit;
    const sl_etm_unit *hardware;
    sl_etm_request *request;
} reader;

static const char *name_of(const reader *r, sl_etm_setting setting)
{
    return r->unit->setup->settings[setting].name;
}

bool sl_etm_check_range(const sl_plan_unit *unit, const sl_etm_unit *hardware,
                        const sl_value *value, sl_etm_range range, bool is_code)
{
    unsigned alignment = !is_code ? 1 : sl_plan_elf_machine(unit->plan) == EM_AARCH64 ? 4 : 2;
    const char *variable =
        is_code ? sl_plan_variable_holding(unit->plan, range.first, range.last) : NULL;
    if (variable)
        sl_report_warning(unit->report, value->origin, "not-code",
                          "'%s' waits for instructions to run in %s, which is a variable; for an "
                          "access, use a trigger such as 'store %s'",
                          value->text, variable, variable);
    if (range.last > hardware->last_address)
        sl_report_problem(unit->report, value->origin,
                          "'%s' lies beyond the 32-bit addresses of this core", value->text);
    else if (range.first % alignment)
        sl_report_problem(unit->report, value->origin,
                          "'%s' is misaligned: instructions start at multiples of %u, and "
                          "0x%" PRIx64 " is not one",
                          value->text, alignment, range.first);
    else if (range.last != range.first && (range.last + 1) % alignment)
        sl_report_problem(unit->report, value->origin,
                          "'%s' is misaligned: its end is excluded, so it must be a multiple of %u",
                          value->text, alignment);
    else
        return true;
    return false;
}

bool sl_etm_check_value(sl_report *report, sl_origin origin, sl_etm_value value, sl_etm_range range)
{
    uint32_t all = (uint32_t)sl_low_mask(8 * value.size);
    if (value.bits & ~all)
        sl_report_problem(report, origin, "the value 0x%x does not fit in %u bits", value.bits,
                          8 * value.size);
    else if (!(value.mask & all))
        sl_report_problem(report, origin, "the mask 0x%x compares none of the value's %u bits",
                          value.mask, 8 * value.size);
    else if (value.bits & ~value.mask)
        sl_report_problem(report, origin, "the value 0x%x has bits outside its mask, 0x%x",
                          value.bits, value.mask);
    else if (range.first % value.size || (range.last + 1) % value.size)
        sl_report_problem(report, origin,
                          "0x%" PRIx64 "..0x%" PRIx64 " is misaligned for a value of %u bytes",
                          range.first, range.last + 1, value.size);
    else
        return true;
    return false;
}

static void read_list(const reader *r, sl_etm_setting setting, sl_etm_ranges *list, bool is_code)
{
    const sl_values *values = sl_unit_values(r->unit, setting);
    bool is_range = r->unit->setup->settings[setting].type == SL_SETTING_RANGE;
    for (size_t i = 0; i < values->count; i++) {
        const sl_value *value = &values->items[i];
        sl_etm_range range = {value->number, is_range ? value->end - 1 : value->number};
        if (!value->is_set)
            continue;
        if (list->count == SL_ETM_LIST_SIZE) {
            sl_report_problem(r->unit->report, value->origin,
                              "%s has %zu items, more than any core has address comparators",
                              name_of(r, setting), values->count);
            return;
        }
        if (is_range && value->end <= value->number)
            sl_report_problem(r->unit->report, value->origin,
                              "the range '%s' is empty: its end is excluded", value->text);
        else if (sl_etm_check_range(r->unit, r->hardware, value, range, is_code))
            list->items[list->count++] = range;
    }
}

static void check_points(const reader *r)
{
    const sl_etm_ranges *starts = &r->request->start_points;
    const sl_values *stops = sl_unit_values(r->unit, SL_ETM_STOP_AT);
    for (size_t i = 0; i < stops->count; i++)
        for (unsigned j = 0; j < starts->count; j++)
            if (stops->items[i].number == starts->items[j].first)
                sl_report_problem(r->unit->report, stops->items[i].origin,
                                  "'%s' is both a start point and a stop point",
                                  stops->items[i].text);
}

/* Other programs have a _stext too, but not the banner. */
static bool find_kernel_text(const sl_plan *plan, sl_etm_range *text)
{
    uint64_t address;
    uint64_t size;
    if (!sl_plan_find_symbol(plan, "linux_banner", &address, &size) &&
        !sl_plan_find_symbol(plan, "start_kernel", &address, &size))
        return false;
    if (!sl_plan_find_symbol(plan, "_stext", &text->first, &size) ||
        !sl_plan_find_symbol(plan, "_etext", &address, &size))
        return false;
    text->last = address - 1;
    return address > text->first;
}

static void include_kernel(const reader *r)
{
    sl_etm_range text;
    unsigned levels = r->request->levels;
    if (sl_unit_value(r->unit, SL_ETM_INCLUDE)->is_set || (levels && !(levels & KERNEL_LEVELS)) ||
        !find_kernel_text(r->unit->plan, &text))
        return;
    if (text.last > r->hardware->last_address) {
        sl_report_problem(r->unit->report, SL_NOWHERE,
                          "the kernel's text lies beyond the 32-bit addresses of this core");
        return;
    }
    r->request->include = (sl_etm_ranges){{text}, 1};
    sl_report_note(r->unit->report, "kernel-text",
                   "tracing the kernel's text, _stext.._etext (0x%" PRIx64 "..0x%" PRIx64
                   "); set Include Range for anything else",
                   text.first, text.last + 1);
}

/* A 32-bit program may run on a 64-bit kernel, so only the kernel's own ELF tells. */
static bool runs_32_bit_linux(const reader *r)
{
    sl_etm_range text;
    return r->hardware->last_address == UINT32_MAX ||
           (sl_plan_elf_machine(r->unit->plan) == EM_ARM && find_kernel_text(r->unit->plan, &text));
}

/* arm64 writes the pid to CONTEXTIDR as it is. arm puts it above the ASID, which changes. */
static void read_pid(const reader *r, const sl_value *pid)
{
    unsigned shift = runs_32_bit_linux(r) ? ASID_BITS : 0;
    if (pid->number > UINT32_MAX >> shift)
        sl_report_problem(r->unit->report, pid->origin,
                          "the pid %" PRIu64 " does not fit in the %u bits that Linux gives it",
                          pid->number, 32 - shift);
    r->request->context_id = (uint32_t)(pid->number << shift);
    r->request->ignores_asid = shift != 0;
    sl_report_note(r->unit->report, "pid",
                   "a pid selects one thread, and needs a kernel with CONFIG_PID_IN_CONTEXTIDR%s",
                   shift ? ""
                         : "; it matches nothing under a kernel at EL2 (VHE), which puts the pid "
                           "in CONTEXTIDR_EL2");
}

static void read_context(const reader *r)
{
    const sl_value *context = sl_unit_value(r->unit, SL_ETM_CONTEXT_ID);
    const sl_value *vmid = sl_unit_value(r->unit, SL_ETM_VMID);
    const sl_value *pid = sl_plan_pid(r->unit->plan);
    const sl_values *levels = sl_unit_values(r->unit, SL_ETM_LEVELS);
    if (!pid->is_set)
        pid = sl_unit_value(r->unit, SL_ETM_PID);
    if (pid->is_set && context->is_set)
        sl_report_problem(r->unit->report, context->origin,
                          "give a Context ID or a pid, not both: a pid is a context ID");
    r->request->has_context_id = pid->is_set || context->is_set;
    r->request->context_id = (uint32_t)context->number;
    if (pid->is_set)
        read_pid(r, pid);
    r->request->has_vmid = vmid->is_set;
    r->request->vmid = (uint32_t)vmid->number;
    for (size_t i = 0; i < levels->count; i++)
        r->request->levels |= (unsigned)levels->items[i].is_set << levels->items[i].number;
}

/* What is on by default cannot be an error on a core without it. */
static bool read_default_on(const reader *r, sl_etm_setting setting, bool is_present)
{
    const sl_value *value = sl_unit_value(r->unit, setting);
    if (value->number && !is_present)
        sl_report_warning(r->unit->report, value->origin, "not-implemented",
                          "%s is off on %s, which lacks it", name_of(r, setting), r->unit->name);
    return value->number && is_present;
}

static void require(const reader *r, sl_etm_setting setting, sl_etm_setting needed)
{
    const sl_value *value = sl_unit_value(r->unit, setting);
    const sl_value *other = sl_unit_value(r->unit, needed);
    bool is_met = needed == SL_ETM_DATA_VALUE ? other->is_set : other->number != 0;
    if (value->is_changed && !is_met)
        sl_report_problem(r->unit->report, value->origin, "%s has no effect without %s",
                          name_of(r, setting), name_of(r, needed));
}

static void read_options(const reader *r)
{
    sl_etm_request *request = r->request;
    const sl_value *period = sl_unit_value(r->unit, SL_ETM_PERIOD);
    const sl_value *threshold = sl_unit_value(r->unit, SL_ETM_THRESHOLD);
    request->traces_context = read_default_on(r, SL_ETM_TRACE_CONTEXT, r->hardware->has_context_id);
    request->timestamps = read_default_on(r, SL_ETM_TIMESTAMPS, r->hardware->has_timestamps);
    if (request->timestamps &&
        (period->is_changed || read_default_on(r, SL_ETM_PERIOD, r->hardware->counters)))
        request->timestamp_period = (unsigned)period->number;
    request->sync_period = r->unit->plan->stream.sync_period;
    request->cycle_counts = sl_unit_number(r->unit, SL_ETM_CYCLE_COUNTS);
    request->cycle_threshold = threshold->is_changed ? (unsigned)threshold->number : 0;
    request->return_stack = sl_unit_number(r->unit, SL_ETM_RETURN_STACK);
    request->branch_broadcast = sl_unit_number(r->unit, SL_ETM_BROADCAST);
    if (period->number)
        require(r, SL_ETM_PERIOD, SL_ETM_TIMESTAMPS);
    require(r, SL_ETM_THRESHOLD, SL_ETM_CYCLE_COUNTS);
}

static void read_data_value(const reader *r)
{
    const sl_value *value = sl_unit_value(r->unit, SL_ETM_DATA_VALUE);
    const sl_etm_ranges *include = &r->request->data_include;
    require(r, SL_ETM_DATA_MASK, SL_ETM_DATA_VALUE);
    require(r, SL_ETM_DATA_SIZE, SL_ETM_DATA_VALUE);
    if (!value->is_set)
        return;
    sl_etm_value wanted = {1U << sl_unit_number(r->unit, SL_ETM_DATA_SIZE), (uint32_t)value->number,
                           (uint32_t)sl_unit_number(r->unit, SL_ETM_DATA_MASK)};
    for (unsigned i = 0; i < SL_MAX(include->count, 1); i++)
        sl_etm_check_value(r->unit->report, value->origin, wanted,
                           include->count ? include->items[i] : (sl_etm_range){0, UINT32_MAX});
    r->request->data_value = wanted;
}

static void read_data(const reader *r)
{
    static const sl_etm_access accesses[] = {SL_ETM_LOAD_OR_STORE, SL_ETM_LOAD, SL_ETM_STORE};
    uint64_t choice = sl_unit_number(r->unit, SL_ETM_DATA_TRACE);
    r->request->data_addresses = choice & 1;
    r->request->data_values = choice & 2;
    for (sl_etm_setting setting = SL_ETM_DATA_ACCESS; setting <= SL_ETM_DATA_VALUE; setting++)
        require(r, setting, SL_ETM_DATA_TRACE);
    r->request->data_access = accesses[sl_unit_number(r->unit, SL_ETM_DATA_ACCESS)];
    read_list(r, SL_ETM_DATA_INCLUDE, &r->request->data_include, false);
    read_list(r, SL_ETM_DATA_EXCLUDE, &r->request->data_exclude, false);
    read_data_value(r);
}

void sl_etm_read_settings(sl_plan_unit *unit, const sl_etm_unit *hardware)
{
    sl_etm_request *request = &((sl_etm_state *)unit->state)->request;
    const reader r = {unit, hardware, request};
    read_list(&r, SL_ETM_INCLUDE, &request->include, true);
    read_list(&r, SL_ETM_EXCLUDE, &request->exclude, true);
    read_list(&r, SL_ETM_START_AT, &request->start_points, true);
    read_list(&r, SL_ETM_STOP_AT, &request->stop_points, true);
    check_points(&r);
    read_context(&r);
    include_kernel(&r);
    read_options(&r);
    read_data(&r);
}
