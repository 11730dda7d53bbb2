#include "analysis/functions.h"

#include "base/text.h"
#include "image/system.h"

/* Generated code can have any number of entry points. Past this many they share their image's. */
enum { MAX_TARGETS = 1 << 17 };

void sl_functions_free(sl_functions *functions)
{
    sl_index_free(&functions->index);
    sl_arena_free(&functions->arena);
}

static sl_function *add(sl_functions *functions, const sl_function *wanted, sl_error *error)
{
    sl_arena *arena = &functions->arena;
    sl_function *function = sl_arena_array(arena, 1, sizeof *function, error);
    const char *name = function ? sl_arena_printf(arena, error, "%s", wanted->name) : NULL;
    sl_function **slot = name ? sl_arena_append(arena, &functions->items, &functions->count,
                                                sizeof(sl_function *), error)
                              : NULL;
    if (!slot)
        return NULL;
    *function = *wanted;
    function->name = name;
    function->id = (uint32_t)functions->count - 1;
    function->home = wanted->home ? wanted->home : function;
    functions->target_count += wanted->kind == SL_FUNCTION_TARGET;
    return *slot = function;
}

/* `detail` tells apart those of one name. */
static sl_function *intern(sl_functions *functions, const sl_function *wanted, uint64_t detail,
                           sl_error *error)
{
    uint64_t hash = sl_hash_string(wanted->name) + wanted->kind;
    for (uint32_t id; (id = sl_index_find(&functions->index, hash, detail)) != SL_NOT_INDEXED;
         hash++)
        if (functions->items[id]->kind == wanted->kind &&
            strcmp(functions->items[id]->name, wanted->name) == 0)
            return functions->items[id];
    sl_function *function = add(functions, wanted, error);
    return function && sl_index_set(&functions->index, hash, detail, function->id, error) ? function
                                                                                          : NULL;
}

static sl_function *intern_text(sl_functions *functions, sl_function wanted, sl_text *name,
                                uint64_t detail, sl_error *error)
{
    wanted.name = sl_text_string(name);
    sl_function *function = name->failed ? NULL : intern(functions, &wanted, detail, error);
    if (name->failed)
        sl_fail_memory(error);
    sl_text_free(name);
    return function;
}

static sl_function *intern_symbol(sl_functions *functions, const sl_elf *elf,
                                  const sl_symbol *symbol, sl_error *error)
{
    sl_function wanted = {
        .name = symbol->name, .image = sl_base_name(elf->file->path), .address = SL_NO_ADDRESS};
    return intern(functions, &wanted, symbol->start, error);
}

const sl_function *sl_function_of_symbol(sl_functions *functions, const sl_elf *elf,
                                         const sl_symbol *symbol, sl_error *error)
{
    return intern_symbol(functions, elf, symbol, error);
}

static sl_function *intern_nameless(sl_functions *functions, const sl_region *region,
                                    sl_error *error)
{
    const sl_absence *absence = functions->cursor.absence;
    const char *path = region ? region->file->path : absence ? absence->path : NULL;
    sl_function wanted = {.image = path ? sl_base_name(path) : NULL,
                          .address = SL_NO_ADDRESS,
                          .kind = SL_FUNCTION_NAMELESS};
    sl_text name = {0};
    sl_put_format(&name, path && path[0] == '[' ? "%s" : "[%s]", path ? wanted.image : "unknown");
    return intern_text(functions, wanted, &name, 0, error);
}

/* Narrows the bounds to addresses that have the same symbol, or none. */
static const sl_symbol *find_symbol(const sl_region *region, uint64_t address, sl_bounds *bounds)
{
    if (!region || !region->elf)
        return NULL;
    sl_bounds own = {0, UINT64_MAX};
    uint64_t linked = address - region->bias;
    const sl_symbol *symbol =
        sl_symbols_find_extent(&region->elf->symbols, linked, &own.first, &own.last);
    bounds->first = address - SL_MIN(address - bounds->first, linked - own.first);
    bounds->last = address + SL_MIN(bounds->last - address, own.last - linked);
    return symbol;
}

static bool find_place(sl_functions *functions, sl_view view, uint64_t address, sl_place *place,
                       sl_error *error)
{
    const sl_code_cursor *cursor = &functions->cursor;
    const sl_region *region = sl_code_seek(functions->code, &functions->cursor, view, address);
    sl_bounds bounds = {cursor->start, cursor->start + cursor->size - 1};
    const sl_symbol *symbol = find_symbol(region, address, &bounds);
    sl_function *function = symbol ? intern_symbol(functions, region->elf, symbol, error)
                                   : intern_nameless(functions, region, error);
    *place = (sl_place){function, bounds.first, bounds.last,
                        symbol ? symbol->start + region->bias : SL_NO_ADDRESS, view};
    if (function && function->address == SL_NO_ADDRESS) {
        function->address = symbol ? place->entry : address;
        function->view = view;
    }
    return function;
}

const sl_place *sl_function_at(sl_functions *functions, sl_view view, uint64_t address,
                               sl_error *error)
{
    if (!functions->recent)
        functions->recent =
            sl_arena_array(&functions->arena, 1 << SL_PLACE_BITS, sizeof(sl_place), error);
    if (!functions->recent)
        return NULL;
    sl_place *place = &functions->recent[sl_hash(address + view, SL_PLACE_BITS)];
    bool is_known =
        place->function && place->view == view && place->first <= address && address <= place->last;
    return is_known || find_place(functions, view, address, place, error) ? place : NULL;
}

const sl_function *sl_function_called_at(sl_functions *functions, const sl_place *place,
                                         uint64_t address, sl_error *error)
{
    const sl_function *home = place->function;
    if (home->kind == SL_FUNCTION_SYMBOL)
        return home;
    uint64_t image = ~(uint64_t)home->id;
    uint32_t id = sl_index_find(&functions->index, address, image);
    if (id != SL_NOT_INDEXED)
        return functions->items[id];
    if (functions->target_count == MAX_TARGETS)
        return home;
    sl_text name = {0};
    sl_put_address(&name, address);
    sl_function wanted = {.image = home->image,
                          .home = home,
                          .address = address,
                          .view = place->view,
                          .kind = SL_FUNCTION_TARGET};
    sl_function *function = intern_text(functions, wanted, &name, home->id, error);
    return function && sl_index_set(&functions->index, address, image, function->id, error)
               ? function
               : NULL;
}

/* Each protocol numbers its exceptions differently, but they agree on names. */
static bool is_interrupt(const char *name)
{
    static const char *const starts[] = {"IRQ",    "FIQ",          "NMI",         "SysTick",
                                         "PendSV", "System error", "Asynchronous"};
    for (size_t i = 0; i < SL_COUNT(starts); i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

const sl_function *sl_function_of_exception(sl_functions *functions, const sl_exception *exception,
                                            sl_error *error)
{
    char name[sizeof exception->name + 2] = "[";
    size_t size = strlen(exception->name);
    memcpy(name + 1, exception->name, size);
    name[1 + size] = ']';
    sl_function wanted = {.name = name,
                          .address = SL_NO_ADDRESS,
                          .kind = SL_FUNCTION_EXCEPTION,
                          .exception = exception->number,
                          .is_interrupt = is_interrupt(exception->name)};
    return intern(functions, &wanted, exception->number, error);
}

const sl_function *sl_function_of_vector(sl_functions *functions, sl_error *error)
{
    sl_function wanted = {
        .name = "[vector]", .address = SL_NO_ADDRESS, .kind = SL_FUNCTION_NAMELESS};
    return intern(functions, &wanted, 0, error);
}
