/* Addresses as users write them, and the map from virtual ones to physical. */
#include "analysis/lexicon.h"
#include "image/range.h"

#include <stdio.h>

static bool parse_translation(const char *text, sl_translation *translation, sl_error *error)
{
    char parts[3][64];
    char more;
    bool is_valid =
        sscanf(text, " %63[^= ] = %63[^+ ] + %63s %c", parts[0], parts[1], parts[2], &more) == 3 &&
        sl_parse_number(parts[0], &translation->virtual) &&
        sl_parse_number(parts[1], &translation->physical) &&
        sl_parse_number(parts[2], &translation->size) && translation->size &&
        translation->size - 1 <= UINT64_MAX - SL_MAX(translation->virtual, translation->physical);
    return is_valid || sl_fail_as(error, SL_ERROR_USAGE,
                                  "a map needs VIRTUAL=PHYSICAL+SIZE, as in "
                                  "0xC000_0000=0x8000_0000+0x1000_0000, not '%s'",
                                  text);
}

/* The trace's selection was read with no map. */
static bool translate_filter(const sl_lexicon *lexicon, sl_transfer_filter *filter, sl_error *error)
{
    return !filter->addresses ||
           sl_parse_addresses(lexicon, filter->addresses, &filter->range, error);
}

bool sl_lexicon_begin(sl_lexicon *lexicon, sl_pass *pass, const char *const *maps, size_t map_count,
                      sl_error *error)
{
    *lexicon = (sl_lexicon){.pass = pass};
    for (size_t i = 0; i < map_count; i++) {
        sl_translation *translation =
            SL_APPEND(&lexicon->arena, lexicon->translations, lexicon->translation_count, error);
        if (!translation || !parse_translation(maps[i], translation, error))
            return false;
    }
    return sl_objects_read(&lexicon->objects, &pass->trace->code, &lexicon->arena, error) &&
           translate_filter(lexicon, &pass->trace->filter, error);
}

uint64_t sl_physical(const sl_lexicon *lexicon, uint64_t virtual)
{
    for (size_t i = lexicon->translation_count; i-- > 0;) {
        const sl_translation *translation = &lexicon->translations[i];
        if (virtual - translation->virtual < translation->size)
            return translation->physical + (virtual - translation->virtual);
    }
    return virtual;
}

bool sl_is_translated(const sl_lexicon *lexicon, uint64_t physical)
{
    for (size_t i = 0; i < lexicon->translation_count; i++)
        if (physical - lexicon->translations[i].physical < lexicon->translations[i].size)
            return true;
    return false;
}

static const sl_object *variable_at(const sl_lexicon *lexicon, uint64_t virtual, uint64_t physical,
                                    uint64_t *offset)
{
    const sl_object *variable = sl_physical(lexicon, virtual) == physical
                                    ? sl_variable_at(&lexicon->objects, virtual)
                                    : NULL;
    *offset = variable ? virtual - variable->address : 0;
    return variable;
}

const sl_object *sl_variable_holding(const sl_lexicon *lexicon, uint64_t physical, uint64_t *offset)
{
    for (size_t i = 0; i < lexicon->translation_count; i++) {
        const sl_translation *translation = &lexicon->translations[i];
        const sl_object *variable = variable_at(
            lexicon, translation->virtual + (physical - translation->physical), physical, offset);
        if (variable)
            return variable;
    }
    return variable_at(lexicon, physical, physical, offset);
}

const char *sl_keep_variable(sl_lexicon *lexicon, uint64_t physical)
{
    uint64_t offset;
    const sl_object *variable = sl_variable_holding(lexicon, physical, &offset);
    if (!variable)
        return NULL;
    sl_put_site(&lexicon->scratch, &(sl_site){.function = variable->name, .offset = offset});
    return sl_keep_scratch(lexicon);
}

/* A number is physical, unless only the map's virtual side has it. */
static uint64_t to_bus(const void *lexicon, uint64_t address, bool is_symbol)
{
    return !is_symbol && sl_is_translated(lexicon, address) ? address
                                                            : sl_physical(lexicon, address);
}

bool sl_parse_addresses(const sl_lexicon *lexicon, const char *text, sl_interval *addresses,
                        sl_error *error)
{
    return sl_parse_range(&(sl_range_names){&lexicon->objects, to_bus, lexicon}, text, addresses,
                          error);
}
