/* Every name that the ELF files give to an address, variables and aliases included. */
#ifndef SL_IMAGE_OBJECTS_H
#define SL_IMAGE_OBJECTS_H

#include "image/code.h"

typedef struct sl_object {
    const char *name;
    uint64_t address; /* virtual, with the file's bias */
    uint64_t size;    /* 0 for a bare label */
    bool is_code;
} sl_object;

typedef struct sl_objects {
    const sl_code *code;
    sl_object *items; /* by address */
    size_t count;
    uint64_t largest; /* size of a variable */
} sl_objects;

/* The list is in the arena, and its names last as long as the code. */
bool sl_objects_read(sl_objects *objects, const sl_code *code, sl_arena *arena, sl_error *error);

/* The list above leaves out the files of a perf.data, which each process may map elsewhere. This
 * one has a single name, at each of its addresses in those. */
bool sl_objects_read_mapped(sl_objects *objects, const sl_code *code, const char *name,
                            sl_arena *arena, sl_error *error);

/* The next with this name after `previous`, which is NULL at first. */
const sl_object *sl_object_named(const sl_objects *objects, const char *name,
                                 const sl_object *previous);

/* The variable that holds the address, or NULL. */
const sl_object *sl_variable_at(const sl_objects *objects, uint64_t address);

#endif
