/* Memory that is freed all at once. A zeroed arena is empty. Where memory runs out, a function
 * returns NULL and fills in the error. */
#ifndef SL_BASE_ARENA_H
#define SL_BASE_ARENA_H

#include "base/error.h"

typedef struct sl_arena {
    struct sl_arena_block *newest;
} sl_arena;

void sl_arena_free(sl_arena *arena);

/* `count` zeroed items. */
void *sl_arena_array(sl_arena *arena, size_t count, size_t item_size, sl_error *error);

SL_PRINTF(3) char *sl_arena_printf(sl_arena *arena, sl_error *error, const char *format, ...);

/* A copy of the list that ends with NULL, as exec wants it. The words are not copied. */
const char **sl_arena_argv(sl_arena *arena, const char *const *words, size_t count,
                           sl_error *error);

/* Adds a zeroed item to an array that has only ever grown this way, and returns the item.
 * `array` is the address of the array's pointer. */
void *sl_arena_append(sl_arena *arena, void *array, size_t *count, size_t item_size,
                      sl_error *error);

#define SL_APPEND(arena, array, count, error) \
    sl_arena_append(arena, &(array), &(count), sizeof *(array), error)

/* The same for an array that can grow long. It leaves no older copy behind, so a pointer into it
 * lasts only until the next item is added. */
void *sl_arena_append_moving(sl_arena *arena, void *array, size_t *count, size_t item_size,
                             sl_error *error);

#define SL_APPEND_MOVING(arena, array, count, error) \
    sl_arena_append_moving(arena, &(array), &(count), sizeof *(array), error)

#endif
