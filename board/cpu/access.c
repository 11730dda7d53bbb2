/* Loads and stores. The hook comes before each, so a window's answer is put where the engine is
 * about to read. Windows are mapped with no permissions, which lets a bus error abort. */
#include "cpu/core.h"

static const memory_area *area_at(core *self, uint64_t address)
{
    const memory_area *area = self->recent_area;
    if (area && address - area->address < area->size)
        return area;
    return self->recent_area = memory_find(self->board, address);
}

static uint64_t peek(const core *self, const memory_area *area, const core_access *access)
{
    uint64_t offset = access->address - area->address;
    uint64_t value = 0;
    if (area->size - offset >= sizeof value)
        return sl_load64(area->bytes + offset) & sl_low_mask(8 * access->size);
    memory_read(self->board, access->address, &value, access->size);
    return le64toh(value);
}

/* Unicorn makes a load that crosses a page as two aligned ones, and reports all three. */
static bool is_part_of_split(core *self, const core_access *access)
{
    uint64_t misalignment = access->size - 1;
    if (access->address & misalignment)
        self->split_load = access->address;
    return self->split_load && !(access->address & misalignment) &&
           access->address - (self->split_load & ~misalignment) <= access->size;
}

/* Unicorn's exclusive store is a load, a comparison with what the exclusive load read, and a store
 * of the old value where they differ. The bus sees only a store that succeeds. */
static bool is_seen_exclusive(core *self, const memory_area *area, const core_access *access)
{
    uint64_t *remembered = &self->exclusive_values[access->address / 8 % 2];
    if (self->running->role == ROLE_LOAD_EXCLUSIVE) {
        *remembered = peek(self, area, access);
        return true;
    }
    if (!access->is_write)
        self->exclusive_fails |= *remembered != peek(self, area, access);
    return access->is_write && !self->exclusive_fails;
}

static void reach_ram(core *self, const memory_area *area, core_access *access)
{
    board *owner = self->board;
    self->owed = owner->on_access ? owner->on_access(owner, access) : CORE_ACCESS_NS;
    if (!access->is_write && !self->cpu->aarch64)
        access->value = peek(self, area, access);
}

static void reach_window(core *self, const memory_area *area, core_access *access)
{
    board *owner = self->board;
    self->owed = CORE_ACCESS_NS;
    if (access->is_write) {
        self->trap.is_refused =
            !memory_store(owner, self->number, access->address, access->size, access->value);
        return;
    }
    self->trap.is_refused =
        !memory_load(owner, self->number, access->address, access->size, &access->value);
    uint64_t bytes = htole64(access->value);
    memcpy(self->cpu->window_page + (access->address - area->address), &bytes, access->size);
}

static void note_transfers(etm_step *step, const core_access *access)
{
    for (unsigned at = 0; at < access->size && step->transfer_count < ETM_MAX_TRANSFERS; at += 4)
        step->transfers[step->transfer_count++] =
            (etm_transfer){(uint32_t)access->address + at, (uint32_t)(access->value >> 8 * at),
                           (uint8_t)SL_MIN(access->size, 4), access->is_write};
}

void core_on_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size, int64_t value,
                    void *context)
{
    (void)engine;
    core *self = context;
    const memory_area *area = area_at(self, address);
    if (!area || !self->running) {
        if (area && area->bytes && type == UC_MEM_WRITE)
            overrun_note_store(self, address, (unsigned)size);
        return;
    }
    self->may_coast = 0;
    unsigned role = self->running->role;
    core_access access = {.address = address,
                          .value = (uint64_t)value & sl_low_mask(8 * (unsigned)size),
                          .size = (unsigned)size,
                          .core = self->number,
                          .is_write = type == UC_MEM_WRITE,
                          .is_privileged = self->context.el > 0,
                          .is_exclusive =
                              role == ROLE_LOAD_EXCLUSIVE || role == ROLE_STORE_EXCLUSIVE};
    self->trap.address = address;
    self->trap.is_write = access.is_write;
    if (role == ROLE_ZEROES_BLOCK || (!access.is_write && is_part_of_split(self, &access)))
        return;
    /* Time must not pass between an exclusive store's comparison and its store. */
    if (role != ROLE_STORE_EXCLUSIVE || !access.is_write)
        core_pay(self);
    if (access.is_exclusive && area->bytes && !is_seen_exclusive(self, area, &access))
        return;
    (area->bytes ? reach_ram : reach_window)(self, area, &access);
    if (access.is_write)
        self->cpu->idle_waits = 0;
    if (!self->cpu->aarch64)
        note_transfers(&self->step, &access);
}

/* Unicorn reports DC ZVA a byte at a time, and its probes of the block as further stores. */
void core_note_zeroing(core *self, uint64_t address)
{
    enum { BLOCK = 64, BEAT = 8 };
    const memory_area *area = area_at(self, address);
    for (unsigned at = 0; area && area->bytes && at < BLOCK; at += BEAT) {
        core_pay(self);
        reach_ram(self, area,
                  &(core_access){.address = address - address % BLOCK + at,
                                 .size = BEAT,
                                 .core = self->number,
                                 .is_write = true,
                                 .is_privileged = self->context.el > 0});
    }
    self->cpu->idle_waits = 0;
}

bool core_on_bad_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                        int64_t value, void *context)
{
    (void)engine, (void)size, (void)value;
    core *self = context;
    if ((type == UC_MEM_READ_PROT || type == UC_MEM_WRITE_PROT) && !self->trap.is_refused)
        return true;
    bool is_fetch = type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT;
    if (!self->trap.is_set)
        self->trap =
            (core_trap){.is_set = true,
                        .cause = is_fetch ? ETM_INSTRUCTION_ABORT : ETM_DATA_ABORT,
                        .address = address,
                        .is_write = type == UC_MEM_WRITE_UNMAPPED || type == UC_MEM_WRITE_PROT,
                        .is_refused = self->trap.is_refused};
    return false;
}
