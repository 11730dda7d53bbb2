/* Source lines from DWARF, read on first use. Any thread may ask. */
#ifndef SL_IMAGE_LINES_H
#define SL_IMAGE_LINES_H

#include "base/arena.h"
#include "base/index.h"

#include <elfutils/libdw.h>
#include <pthread.h>

typedef struct sl_lines {
    pthread_mutex_t lock; /* libdw fills its caches as it goes */
    sl_arena arena;
    bool was_read;
    bool has_function_at_zero;
    Dwarf *dwarf;
    struct sl_unit_range *ranges; /* by start */
    size_t range_count;
    const char **joined; /* paths that were relative */
    size_t joined_count;
    sl_index joined_index;
} sl_lines;

void sl_lines_init(sl_lines *lines);
void sl_lines_free(sl_lines *lines);

/* Returns the file, or NULL where the line is not known. */
const char *sl_lines_find(sl_lines *lines, Elf *elf, uint64_t address, unsigned *line);

/* The same for the head of the function at `address`, whose first instruction may be another's. */
const char *sl_lines_find_opening(sl_lines *lines, Elf *elf, uint64_t address, unsigned *line);

typedef struct sl_line_row {
    const char *file;
    unsigned line;
    uint64_t address;
    uint64_t end;      /* the next row's address */
    bool is_statement; /* where a debugger would stop */
} sl_line_row;

/* Shows every row that has a line and code. `visit` must not ask for lines itself. */
void sl_lines_visit(sl_lines *lines, Elf *elf, void (*visit)(void *user, const sl_line_row *row),
                    void *user);

#endif
