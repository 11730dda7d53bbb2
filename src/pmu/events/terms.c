/* The terms of pmu/term=value,.../, placed as the PMU's `format` folder says. */
#include "base/format.h"
#include "pmu/events/events.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static const char *const configs[] = {"config", "config1", "config2", "config3"};

static const char *find_among(const char *const *names, const char *name)
{
    while (*names && strcasecmp(*names, name) != 0)
        names++;
    return *names;
}

const char *sl_pmu_find_alias(const sl_pmu_unit *unit, const char *name)
{
    return unit ? find_among(unit->aliases, name) : NULL;
}

static uint64_t *config_named(sl_pmu_attr *attr, const char *name, size_t size)
{
    uint64_t *fields[] = {&attr->config, &attr->config1, &attr->config2, &attr->config3};
    for (size_t i = 0; i < SL_COUNT(configs); i++)
        if (strlen(configs[i]) == size && strncmp(name, configs[i], size) == 0)
            return fields[i];
    return NULL;
}

/* A format is as in "config:0-7,32-35". Its bits are filled from the lowest. */
static bool place(sl_pmu_kernel *kernel, const sl_pmu_event *event, sl_pmu_attr *attr,
                  const char *term, const char *format, uint64_t value)
{
    size_t size = strcspn(format, ":");
    uint64_t *field = config_named(attr, format, size);
    cpu_set_t bits;
    if (!field || !format[size] || !sl_cpus_parse(format + size + 1, &bits))
        return sl_fail(kernel->error, "%s: the format of %s, \"%s\", is not one that we know",
                       event->name, term, format);
    unsigned width = 0;
    for (int bit = 0; bit < 64; bit++)
        if (sl_has_cpu(&bits, bit))
            *field = (*field & ~SL_ATTR_BIT(bit)) | (value >> width++ & 1) << bit;
    return value <= sl_low_mask(width) ||
           sl_fail_as(kernel->error, SL_ERROR_USAGE, "%s: %s is at most 0x%" PRIx64, event->name,
                      term, sl_low_mask(width));
}

static bool refuse_term(sl_pmu_kernel *kernel, const sl_pmu_event *event, const sl_pmu_unit *unit,
                        const char *term)
{
    static const char *const common[] = {"config", "period", "freq", "name", NULL};
    const char *const *lists[] = {common, unit ? unit->terms : common,
                                  unit ? unit->aliases : common};
    sl_suggestions nearest = {.typed = term};
    for (size_t i = 0; i < SL_COUNT(lists); i++)
        for (const char *const *name = lists[i]; *name; name++)
            sl_suggest(&nearest, *name);
    return sl_pmu_refuse_name(kernel, event->name,
                              sl_pmu_format(kernel, "unknown term or event '%s'", term), &nearest);
}

static const char *format_of(sl_pmu_kernel *kernel, const sl_pmu_unit *unit, const char *term)
{
    const char *name = unit ? find_among(unit->terms, term) : NULL;
    if (name)
        return sl_pmu_read_line(kernel, unit->path, sl_pmu_format(kernel, "format/%s", name));
    /* Old kernels do not describe an Arm core's PMU. */
    return unit && unit->is_arm_core && strcmp(term, "event") == 0 ? "config:0-15" : NULL;
}

static bool apply_setting(sl_pmu_kernel *kernel, sl_pmu_event *event, sl_pmu_part *part,
                          const char *term, const char *text)
{
    sl_pmu_attr *attr = &part->attr;
    bool is_frequency = strcmp(term, "freq") == 0;
    bool is_rate = is_frequency || strcmp(term, "period") == 0;
    uint64_t *field = is_rate ? &attr->period : config_named(attr, term, strlen(term));
    const char *format = field ? NULL : format_of(kernel, part->unit, term);
    if (!field && !format)
        return refuse_term(kernel, event, part->unit, term);
    uint64_t value = 1;
    if ((text && !sl_parse_number(text, &value)) || (is_rate && (!text || !value || value >> 63)))
        return sl_fail_as(kernel->error, SL_ERROR_USAGE, "%s: %s needs a number%s, not '%s'",
                          event->name, term, is_rate ? " above 0" : "", text ? text : "");
    if (!field)
        return place(kernel, event, attr, term, format, value);
    *field = value;
    if (is_rate)
        attr->flags = (attr->flags & ~SL_ATTR_FREQ) | (is_frequency ? SL_ATTR_FREQ : 0);
    return true;
}

/* Takes "TERM" or "TERM=VALUE" from a list. */
static const char *take_term(sl_pmu_kernel *kernel, const char **terms, const char **value)
{
    size_t size = strcspn(*terms, ",");
    size_t name_size = strcspn(*terms, ",=");
    const char *term = sl_pmu_word(kernel, *terms, name_size);
    *value =
        name_size < size ? sl_pmu_word(kernel, *terms + name_size + 1, size - name_size - 1) : NULL;
    *terms += size + ((*terms)[size] != '\0');
    return term;
}

static const char *about_alias(sl_pmu_kernel *kernel, const sl_pmu_unit *unit, const char *alias,
                               const char *suffix)
{
    return sl_pmu_read_line(kernel, unit->path,
                            sl_pmu_format(kernel, "events/%s%s", alias, suffix));
}

/* An alias is a list of terms. "TERM=?" there is one that the user must give. */
static bool apply_alias(sl_pmu_kernel *kernel, sl_pmu_event *event, sl_pmu_part *part,
                        const char *alias, const char *given)
{
    const char *terms = about_alias(kernel, part->unit, alias, "");
    const char *scale = about_alias(kernel, part->unit, alias, ".scale");
    if (!terms)
        return sl_fail(kernel->error, "cannot read %s/events/%s", part->unit->path, alias);
    event->unit = about_alias(kernel, part->unit, alias, ".unit");
    event->scale = scale ? sl_read_double(scale) : 1;
    while (*terms) {
        const char *value;
        const char *term = take_term(kernel, &terms, &value);
        bool is_open = value && strcmp(value, "?") == 0;
        if (is_open && !strstr(given, sl_pmu_format(kernel, "%s=", term)))
            part->refusal = sl_pmu_format(kernel, "it needs a value for its term %s", term);
        if (!is_open && !apply_setting(kernel, event, part, term, value))
            return false;
    }
    return true;
}

bool sl_pmu_apply_terms(sl_pmu_kernel *kernel, sl_pmu_event *event, sl_pmu_part *part,
                        const char *terms)
{
    const sl_pmu_unit *unit = part->unit;
    for (const char *left = terms; *left;) {
        const char *value;
        const char *term = take_term(kernel, &left, &value);
        const char *alias = value ? NULL : sl_pmu_find_alias(unit, term);
        const sl_pmu_name *name = value || !unit || !unit->is_core ? NULL : sl_pmu_find_name(term);
        uint64_t code;
        if (alias) {
            if (!apply_alias(kernel, event, part, alias, terms))
                return false;
        } else if (name && name->type != PERF_TYPE_SOFTWARE) {
            sl_pmu_put_on_core(kernel, part, name);
        } else if (unit && !value && sl_pmu_parse_raw_code(term, &code)) {
            part->attr.config = code;
        } else if (value && strcmp(term, "name") == 0) {
            event->name = value;
            event->is_renamed = true;
        } else if (!apply_setting(kernel, event, part, term, value)) {
            return false;
        }
    }
    return true;
}
