/* Reading one value, by the type of its setting. */
#include "base/bits.h"
#include "image/line_starts.h"
#include "setup/names.h"
#include "setup/plan.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

typedef struct suffix {
    const char *name;
    uint64_t factor;
} suffix;

static const suffix size_suffixes[] = {{"", 1},          {"B", 1},           {"KB", 1000},
                                       {"MB", 1000000},  {"GB", 1000000000}, {"KiB", 1 << 10},
                                       {"MiB", 1 << 20}, {"GiB", 1 << 30},   {"K", 1 << 10},
                                       {"M", 1 << 20},   {"G", 1 << 30},     {NULL, 0}};
static const suffix time_suffixes[] = {{"us", 1}, {"ms", 1000}, {"s", 1000000}, {NULL, 0}};

static bool refuse(sl_plan *plan, const sl_setting *setting, const sl_value *value,
                   const char *expected)
{
    sl_report_problem(&plan->report, value->origin, "%s must be %s, not '%s'", setting->name,
                      expected, value->text);
    return false;
}

static bool parse_bool(const char *text, uint64_t *number)
{
    static const char *const words[] = {"false",    "true",    "0",       "1",
                                        "no",       "yes",     "off",     "on",
                                        "disabled", "enabled", "disable", "enable"};
    for (size_t i = 0; i < SL_COUNT(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *number = i % 2;
            return true;
        }
    }
    return false;
}

static bool parse_choice(const char *text, const char *choices, uint64_t *number)
{
    char choice[SL_CHOICE_SIZE];
    for (*number = 0; sl_choice_at(choices, (size_t)*number, choice); ++*number)
        if (sl_names_match(text, choice))
            return true;
    return false;
}

/* Reads a number, perhaps with decimals, and a suffix. Any part of the smallest unit is cut off. */
static bool parse_quantity(sl_plan *plan, const char *text, const suffix *suffixes,
                           uint64_t *number)
{
    bool is_hex = strncasecmp(text, "0x", 2) == 0;
    size_t digits =
        is_hex ? 2 + strspn(text + 2, "0123456789abcdefABCDEF_") : strspn(text, "0123456789_");
    uint64_t whole;
    if (!sl_parse_number(sl_plan_keep(plan, text, digits), &whole))
        return false;
    const char *decimals = text + digits + (!is_hex && text[digits] == '.');
    size_t decimal_count = strspn(decimals, "0123456789");
    const char *rest = decimals + decimal_count;
    size_t size = strlen(rest);
    if (suffixes == size_suffixes && size > 2 && strcasecmp(rest + size - 2, "/s") == 0)
        size -= 2;
    rest = sl_plan_keep(plan, rest, size);
    while (suffixes->name && strcasecmp(rest, suffixes->name) != 0)
        suffixes++;
    if (!suffixes->name || whole >= UINT64_MAX / suffixes->factor ||
        (decimal_count && suffixes->factor == 1))
        return false;
    uint64_t fraction = 0;
    while (decimal_count--)
        fraction = (fraction + (uint64_t)(decimals[decimal_count] - '0') * suffixes->factor) / 10;
    *number = whole * suffixes->factor + fraction;
    return true;
}

static bool may_mean_bits(const char *text)
{
    const char *slash = strchr(text, '/');
    return slash && slash > text && slash[-1] == 'b' && strncasecmp(text, "0x", 2) != 0;
}

static bool parse_bounded(sl_plan *plan, const sl_setting *setting, sl_value *value)
{
    bool is_size = setting->type == SL_SETTING_SIZE;
    bool is_time = setting->type == SL_SETTING_TIME;
    if (is_size && may_mean_bits(value->text))
        return refuse(plan, setting, value, "in bytes, as in 200 MB/s, since b may mean bits");
    if (is_size && !parse_quantity(plan, value->text, size_suffixes, &value->number))
        return refuse(plan, setting, value, "a number of bytes, as in 4096, 20 MB or 64 MiB");
    if (is_time && !parse_quantity(plan, value->text, time_suffixes, &value->number))
        return refuse(plan, setting, value, "a time in us, ms or s, as in 100 ms");
    if ((is_size || is_time || sl_parse_number(value->text, &value->number)) &&
        value->number >= setting->min && value->number <= setting->max)
        return true;
    char range[96];
    if (setting->type == SL_SETTING_HEX)
        snprintf(range, sizeof range, "from 0x%" PRIx64 " to 0x%" PRIx64, setting->min,
                 setting->max);
    else
        snprintf(range, sizeof range, "from %" PRIu64 " to %" PRIu64 "%s", setting->min,
                 setting->max,
                 is_size   ? " bytes"
                 : is_time ? " us"
                           : "");
    return refuse(plan, setting, value, range);
}

static bool find_symbol(sl_plan *plan, const sl_setting *setting, const char *name, sl_value *value)
{
    uint64_t size;
    unsigned count = sl_plan_count_symbols(plan, name, &value->number, &size);
    value->end = size ? value->number + size : 0;
    const char *nearest = count ? NULL : sl_plan_nearest_symbol(plan, name);
    if (nearest)
        sl_report_problem(&plan->report, value->origin,
                          "%s: '%s' is not a symbol of any --elf file; the nearest is '%s'",
                          setting->name, name, nearest);
    else if (count != 1)
        sl_report_problem(&plan->report, value->origin, "%s: '%s' %s", setting->name, name,
                          count             ? "names several symbols; give the address"
                          : plan->elf_count ? "is not a symbol of any --elf file"
                                            : "is not a number; for a symbol, give --elf FILE");
    return count == 1;
}

static bool find_line(sl_plan *plan, const sl_setting *setting, sl_value *value)
{
    sl_error cause;
    bool found = sl_plan_find_line(plan, value->text, &value->number, &cause);
    if (!found)
        sl_report_problem(&plan->report, value->origin, "%s: %s", setting->name, cause.message);
    return found;
}

static bool parse_address(sl_plan *plan, const sl_setting *setting, sl_value *value)
{
    value->end = 0;
    if (sl_parse_number(value->text, &value->number) && isdigit((unsigned char)value->text[0]))
        return true;
    if (sl_is_source_line(value->text))
        return find_line(plan, setting, value);
    const char *plus = value->text + strcspn(value->text, "+");
    uint64_t offset = 0;
    if (plus == value->text || isdigit((unsigned char)value->text[0]) ||
        (*plus && !sl_parse_number(plus + 1 + strspn(plus + 1, " "), &offset)))
        return refuse(plan, setting, value,
                      "an address of up to 64 bits, SYMBOL[+OFFSET] or FILE:LINE");
    if (!find_symbol(plan, setting, sl_plan_keep(plan, value->text, (size_t)(plus - value->text)),
                     value))
        return false;
    if (offset > UINT64_MAX - value->number)
        return refuse(plan, setting, value, "an address of up to 64 bits");
    value->number += offset;
    if (value->end <= value->number)
        value->end = 0;
    return true;
}

static bool parse_start_and_size(sl_plan *plan, const sl_setting *setting, sl_value *value)
{
    size_t length = strcspn(value->text, "+");
    uint64_t size = 0;
    if (!value->text[length] ||
        !sl_parse_number(sl_plan_keep(plan, value->text, length), &value->number) ||
        !sl_parse_number(value->text + length + 1, &size) || !size ||
        size > UINT64_MAX - value->number)
        return refuse(plan, setting, value,
                      "START..END, ADDRESS+SIZE, or a symbol that has a size");
    value->end = value->number + size;
    return true;
}

static bool parse_range(sl_plan *plan, const sl_setting *setting, sl_value *value)
{
    const char *dots = strstr(value->text, "..");
    if (!dots && isdigit((unsigned char)value->text[0]) && !sl_is_source_line(value->text))
        return parse_start_and_size(plan, setting, value);
    if (!dots)
        return parse_address(plan, setting, value) &&
               (value->end ||
                refuse(plan, setting, value, "START..END, or a symbol that has a size"));
    sl_value start = *value;
    sl_value end = *value;
    start.text = sl_plan_keep(plan, value->text, (size_t)(dots - value->text));
    end.text = sl_plan_keep(plan, dots + 2, strlen(dots + 2));
    bool has_start = parse_address(plan, setting, &start);
    if (!parse_address(plan, setting, &end) || !has_start)
        return false;
    value->number = start.number;
    value->end = end.number;
    return value->number < value->end ||
           refuse(plan, setting, value, "START..END with END above START, since END is excluded");
}

bool sl_plan_parse_value(sl_plan *plan, const sl_setting *setting, sl_value *value)
{
    char choices[256];
    switch (setting->type) {
    case SL_SETTING_BOOL:
        return parse_bool(value->text, &value->number) ||
               refuse(plan, setting, value, "true or false");
    case SL_SETTING_CHOICE:
        snprintf(choices, sizeof choices, "one of %s", setting->choices);
        return parse_choice(value->text, setting->choices, &value->number) ||
               refuse(plan, setting, value, choices);
    case SL_SETTING_ADDRESS:
        return parse_address(plan, setting, value);
    case SL_SETTING_RANGE:
        return parse_range(plan, setting, value);
    case SL_SETTING_TEXT:
        return true;
    default:
        return parse_bounded(plan, setting, value);
    }
}
