/* Registers in the platform format, and parts: named sets of them that components share. */
#ifndef SL_PLATFORM_PARTS_H
#define SL_PLATFORM_PARTS_H

#include "platform/load.h"

/* Zeroed, it is empty. A part is held as a component with only a name and registers. */
typedef struct sl_parts {
    sl_component *items;
    size_t count;
} sl_parts;

bool sl_parts_add_builtin(sl_parts *parts, sl_arena *arena, sl_error *error);

/* Adds the <part> children of `parent`. */
bool sl_parts_add(sl_parts *parts, const sl_xml *parent, sl_arena *arena, sl_error *error);

/* The latest of that name, or NULL. */
const sl_component *sl_parts_find(const sl_parts *parts, const char *name);

bool sl_part_apply(const sl_component *part, sl_component *to, sl_arena *arena, sl_error *error);

/* The name of the built-in part that stands in where nothing says which a component is; or NULL. */
const char *sl_typical_part(const sl_component *c);

/* Declares the <register> children of `parent`, each in place of a part's at the same offset. */
bool sl_registers_read(sl_component *component, const sl_xml *parent, sl_arena *arena,
                       sl_error *error);

#endif
