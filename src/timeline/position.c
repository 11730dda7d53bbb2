/* Reading the values of --from and --to. */
#include "base/bits.h"
#include "base/error.h"

#include <sightline/trace.h>

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

static const struct {
    const char *suffix;
    sl_unit unit;
    uint64_t scale;
} units[] = {
    {"cycles", SL_UNIT_CYCLES, 1}, {"insns", SL_UNIT_INSTRUCTIONS, 1},
    {"ticks", SL_UNIT_TICKS, 1},   {"ns", SL_UNIT_NS, 1},
    {"us", SL_UNIT_NS, 1000},      {"\xC2\xB5s", SL_UNIT_NS, 1000},
    {"ms", SL_UNIT_NS, 1000000},   {"s", SL_UNIT_NS, 1000000000},
};

/* Exact, since a double cannot hold every count of nanoseconds. */
static bool parse_scaled(char *number, uint64_t scale, uint64_t *value)
{
    char *fraction = strchrnul(number, '.');
    bool has_fraction = *fraction == '.';
    if (has_fraction && strpbrk(number, "xX"))
        return false;
    if (has_fraction)
        *fraction++ = '\0';
    uint64_t whole = 0;
    if ((*number || !*fraction) && !sl_parse_number(number, &whole))
        return false;
    if (__builtin_mul_overflow(whole, scale, value))
        return false;
    for (; *fraction; fraction++) {
        uint64_t digit = (uint64_t)(*fraction - '0');
        if (*fraction == '_')
            continue;
        scale /= 10;
        if (digit > 9 || (digit && !scale) || __builtin_add_overflow(*value, digit * scale, value))
            return false;
    }
    return true;
}

bool sl_parse_position(const char *text, sl_position *position, sl_error *error)
{
    size_t size = strlen(text);
    for (size_t i = 0; i < SL_COUNT(units); i++) {
        size_t suffix = strlen(units[i].suffix);
        if (size < suffix || strcasecmp(text + size - suffix, units[i].suffix) != 0)
            continue;
        size -= suffix;
        while (size && text[size - 1] == ' ')
            size--;
        if (size && isalpha((unsigned char)text[size - 1]) && !strpbrk(text, "xX"))
            break; /* another word that ends alike, such as "instructions" */
        char number[64];
        snprintf(number, sizeof number, "%.*s", (int)size, text);
        position->unit = units[i].unit;
        if (size < sizeof number && parse_scaled(number, units[i].scale, &position->value))
            return true;
        return sl_fail_as(error, SL_ERROR_USAGE, "\"%s\" is not a whole number of %s", text,
                          units[i].unit == SL_UNIT_NS ? "nanoseconds" : units[i].suffix);
    }
    return sl_fail_as(error, SL_ERROR_USAGE,
                      "\"%s\" needs a unit: ns, us, ms, s, ticks, cycles or insns", text);
}
