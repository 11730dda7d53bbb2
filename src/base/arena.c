#include "base/arena.h"

#include "base/format.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LONG_ARRAY = 256 };

struct sl_arena_block {
    struct sl_arena_block *older;
    max_align_t bytes[];
};

void sl_arena_free(sl_arena *arena)
{
    while (arena->newest) {
        struct sl_arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}

void *sl_arena_array(sl_arena *arena, size_t count, size_t item_size, sl_error *error)
{
    struct sl_arena_block *block = NULL;
    if (count <= SIZE_MAX / 2 / item_size)
        block = calloc(1, sizeof *block + count * item_size);
    if (!block) {
        sl_fail_memory(error);
        return NULL;
    }
    block->older = arena->newest;
    arena->newest = block;
    return block->bytes;
}

char *sl_arena_printf(sl_arena *arena, sl_error *error, const char *format, ...)
{
    va_list measured;
    va_list written;
    va_start(measured, format);
    va_copy(written, measured);
    size_t size = sl_vformat(NULL, 0, format, measured) + 1;
    char *text = sl_arena_array(arena, size, 1, error);
    if (text)
        sl_vformat(text, size, format, written);
    va_end(written);
    va_end(measured);
    return text;
}

const char **sl_arena_argv(sl_arena *arena, const char *const *words, size_t count, sl_error *error)
{
    const char **argv = sl_arena_array(arena, count + 1, sizeof *argv, error);
    for (size_t i = 0; argv && i < count; i++)
        argv[i] = words[i];
    return argv;
}

void *sl_arena_append(sl_arena *arena, void *array, size_t *count, size_t item_size,
                      sl_error *error)
{
    char *items;
    memcpy(&items, array, sizeof items);
    /* The capacity is the count, rounded up to a power of two. */
    if ((*count & (*count - 1)) == 0) {
        char *larger = sl_arena_array(arena, *count ? 2 * *count : 1, item_size, error);
        if (!larger)
            return NULL;
        if (*count)
            memcpy(larger, items, *count * item_size);
        items = larger;
        memcpy(array, &items, sizeof items);
    }
    return items + (*count)++ * item_size;
}

static void *resize(sl_arena *arena, const void *items, size_t count, size_t item_size,
                    sl_error *error)
{
    struct sl_arena_block **link = &arena->newest;
    while ((*link)->bytes != items)
        link = &(*link)->older;
    struct sl_arena_block *block = NULL;
    if (count <= SIZE_MAX / 2 / item_size)
        block = realloc(*link, sizeof *block + count * item_size);
    if (!block) {
        sl_fail_memory(error);
        return NULL;
    }
    *link = block;
    return block->bytes;
}

void *sl_arena_append_moving(sl_arena *arena, void *array, size_t *count, size_t item_size,
                             sl_error *error)
{
    /* Finding an array's block takes a walk through the arena, which a short one is not worth. */
    if (*count < LONG_ARRAY)
        return sl_arena_append(arena, array, count, item_size, error);
    char *items;
    memcpy(&items, array, sizeof items);
    if ((*count & (*count - 1)) == 0) {
        if (!(items = resize(arena, items, 2 * *count, item_size, error)))
            return NULL;
        memcpy(array, &items, sizeof items);
    }
    return memset(items + (*count)++ * item_size, 0, item_size);
}
