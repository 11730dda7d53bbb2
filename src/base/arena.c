#include "base/arena.h"

#include "base/format.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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
