#include "image/range.h"

#include "base/suggest.h"
#include "image/line_starts.h"

#include <stdio.h>

enum { LONGEST_RANGE = 1024 };

static bool fail_unknown(const sl_objects *objects, const char *name, sl_error *error)
{
    const sl_code *code = objects->code;
    if (!objects->count && !sl_code_has_symbols(code))
        return sl_fail(error, "the trace has no symbols to find '%s' in; " SL_SYMBOL_ADVICE, name);
    char whole[LONGEST_RANGE];
    snprintf(whole, sizeof whole, "%.*s", (int)strcspn(name, ".["), name);
    const sl_object *holder = sl_object_named(objects, whole, NULL);
    if (holder)
        return sl_fail(error,
                       "there is no symbol '%s', and members and elements are not looked up; give "
                       "'%s', or an address in its %ju bytes from 0x%jx",
                       name, whole, (uintmax_t)holder->size, (uintmax_t)holder->address);
    sl_suggestions nearest = {.typed = name};
    for (size_t i = 0; i < objects->count; i++)
        sl_suggest(&nearest, objects->items[i].name);
    for (size_t i = 0; i < code->elf_count; i++)
        for (size_t j = 0; j < code->elves[i]->symbols.count; j++)
            if (strcmp(code->elves[i]->symbols.items[j].name, name) != 0)
                sl_suggest(&nearest, code->elves[i]->symbols.items[j].name);
    sl_text advice = {0};
    sl_put_suggestions(&advice, &nearest);
    sl_fail(error, "there is no symbol '%s'%s", name, sl_text_string(&advice));
    sl_text_free(&advice);
    return false;
}

static uint64_t translate(const sl_range_names *names, uint64_t address, bool is_symbol)
{
    return names->translate ? names->translate(names->user, address, is_symbol) : address;
}

static bool find_symbol(const sl_range_names *names, const sl_objects *objects, const char *name,
                        sl_interval *term, sl_error *error)
{
    const sl_object *object = sl_object_named(objects, name, NULL);
    if (!object && sl_is_source_line(name))
        return sl_fail_as(error, SL_ERROR_USAGE,
                          "'%s' is a source line, and this takes an address, a range or a symbol",
                          name);
    if (!object)
        return fail_unknown(names->objects, name, error);
    for (const sl_object *other = object; other; other = sl_object_named(objects, name, other))
        if (other->address != object->address)
            return sl_fail(error, "'%s' is at both 0x%jx and 0x%jx; give the address", name,
                           (uintmax_t)object->address, (uintmax_t)other->address);
    uint64_t address = translate(names, object->address, true);
    *term = (sl_interval){address, address + SL_MAX(object->size, 1) - 1};
    return true;
}

static bool parse_term(const sl_range_names *names, const char *text, sl_interval *term,
                       sl_error *error)
{
    uint64_t address;
    if (sl_parse_number(text, &address)) {
        address = translate(names, address, false);
        *term = (sl_interval){address, address};
        return true;
    }
    if (!text[0] || strchr("-0123456789", text[0]))
        return sl_fail_as(error, SL_ERROR_USAGE,
                          "'%s' is not a decimal or 0x number of up to 64 bits", text);
    sl_arena scratch = {0};
    sl_objects found = *names->objects;
    bool done = (sl_object_named(&found, text, NULL) ||
                 sl_objects_read_mapped(&found, found.code, text, &scratch, error)) &&
                find_symbol(names, &found, text, term, error);
    sl_arena_free(&scratch);
    return done;
}

bool sl_parse_range(const sl_range_names *names, const char *text, sl_interval *addresses,
                    sl_error *error)
{
    char start[LONGEST_RANGE];
    snprintf(start, sizeof start, "%s", text);
    char *dots = strstr(start, "..");
    char *joint = dots ? dots : strchr(start, '+');
    if (joint)
        *joint = '\0';
    if (!parse_term(names, start, addresses, error))
        return false;
    if (!joint)
        return true;
    sl_interval end = {0};
    uint64_t size = 0;
    if (dots && !parse_term(names, dots + 2, &end, error))
        return false;
    if (dots)
        size = SL_MAX(end.low, addresses->low) - addresses->low;
    if ((!dots && !sl_parse_number(joint + 1, &size)) || !size ||
        size - 1 > UINT64_MAX - addresses->low)
        return sl_fail_as(error, SL_ERROR_USAGE,
                          "'%s' is no range; give START..END, with END above START, or START+SIZE",
                          text);
    addresses->high = addresses->low + (size - 1);
    return true;
}
