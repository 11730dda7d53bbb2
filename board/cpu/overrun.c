/* Undoing what an engine runs after it is told to stop. Unicorn leaves out its checks for a stop
 * inside an IT block, and goes on leaving them out of any A32 code that it translates next. Such
 * code runs to the end of its block, with no hook but that of memory. */
#include "cpu/core.h"

#include <err.h>
#include <stdlib.h>

void overrun_begin(core *self)
{
    overrun *extra = &self->cpu->overrun;
    if (!self->cpu->has_thumb || self->pc & 1)
        return;
    if ((!extra->registers && uc_context_alloc(self->engine, &extra->registers) != UC_ERR_OK) ||
        uc_context_save(self->engine, extra->registers) != UC_ERR_OK)
        errx(EXIT_FAILURE, "Unicorn cannot save a context");
    extra->is_possible = true;
}

void overrun_note_store(core *self, uint64_t address, unsigned size)
{
    overrun *extra = &self->cpu->overrun;
    if (!extra->is_possible || extra->store_count == MOST_OVERRUN_STORES)
        return;
    struct overwritten *store = &extra->stores[extra->store_count];
    *store = (struct overwritten){.address = address, .size = size};
    extra->store_count += memory_read(self->board, address, &store->bytes, size);
}

void overrun_undo(core *self)
{
    overrun *extra = &self->cpu->overrun;
    if (!extra->is_possible)
        return;
    while (extra->store_count) {
        const struct overwritten *store = &extra->stores[--extra->store_count];
        memory_write(self->board, store->address, &store->bytes, store->size);
    }
    uc_context_restore(self->engine, extra->registers);
    self->trap = (core_trap){0};
    extra->is_possible = false;
}
