/* Finding the code of a source line, which users write as FILE:LINE. */
#ifndef SL_IMAGE_LINE_STARTS_H
#define SL_IMAGE_LINE_STARTS_H

#include "image/locator.h"

/* Where a statement of the line begins. Optimisation copies and splits lines, so one has many. */
typedef struct sl_line_start {
    const sl_elf *elf;
    uint64_t address; /* as linked */
    uint64_t end;     /* of the line's code that follows without a break */
    const char *file;
} sl_line_start;

typedef struct sl_line_starts {
    sl_line_start *items; /* by ELF file and address */
    size_t count;
} sl_line_starts;

/* FILE must have a dot, which tells it from other names. */
bool sl_is_source_line(const char *text);

/* FILE is the end of a path, as it was compiled or as `locator`, which may be NULL, maps it. Fails,
 * saying why, where there is no start. */
bool sl_find_line_starts(sl_line_starts *starts, const char *text, sl_elf *const *elves,
                         size_t elf_count, sl_locator *locator, sl_arena *arena, sl_error *error);

/* The first in `elf` at or after `address`, or NULL. */
const sl_line_start *sl_line_start_from(const sl_line_starts *starts, const sl_elf *elf,
                                        uint64_t address);

#endif
