/* Following a core from one instruction to the next. This is the board's hot path, so the core
 * coasts through plain instructions, only counting them, for as long as nothing can happen. */
#include "cpu/core.h"

#include <inttypes.h>

enum { CPSR_THUMB = 1 << 5, LONGEST_IT_BLOCK = 16, EMPTY_MEMORY = 64 * 1024 };

static void stop(core *self)
{
    if (!self->is_stopping)
        overrun_begin(self);
    self->is_stopping = true;
    uc_emu_stop(self->engine);
}

/* An engine sees its own stores to code, but not another core's or a device's. */
static void forget_translations(cpu *cores, uint64_t address)
{
    for (unsigned i = 0; i < cores->count; i++)
        if (cores->cores[i].engine)
            uc_ctl_remove_cache(cores->cores[i].engine, address, address + 4);
}

static bool decode_into(instruction *slot, core *self)
{
    uint64_t address = self->cpu->aarch64 ? self->pc : sl_pc_address(self->pc);
    const memory_area *area = memory_find(self->board, address);
    if (!area || !area->bytes)
        return false;
    self->cpu->has_thumb |= self->pc & 1 && !self->cpu->aarch64;
    const uint8_t *bytes = area->bytes + (address - area->address);
    unsigned size = self->pc & 1 && !self->cpu->aarch64 ? sl_t32_size(sl_load16(bytes)) : 4;
    if (address + size <= area->address + area->size) {
        *slot = instruction_decode(bytes, self->pc, self->cpu->aarch64);
        return true;
    }
    /* Its halves are in two areas, so it cannot be watched in place, and is decoded each time. */
    uint8_t whole[4];
    if (!memory_read(self->board, address, whole, sizeof whole))
        return false;
    *slot = instruction_decode(whole, self->pc, self->cpu->aarch64);
    slot->bytes = NULL;
    return true;
}

SL_ALWAYS_INLINE instruction *slot_of(const core *self, uint64_t pc)
{
    return &self->cpu->decoded[pc / 2 % (1U << DECODED_BITS)];
}

SL_ALWAYS_INLINE bool is_current(const instruction *slot, uint64_t pc)
{
    return slot->pc == pc && slot->bytes &&
           slot->stored == (slot->size == 4 ? sl_load32(slot->bytes) : sl_load16(slot->bytes));
}

static bool lose_track(core *self)
{
    board_end(self->board, BOARD_FAULTED,
              "the board cannot follow core %u at 0x%" PRIx64
              ": code must run at its physical address",
              self->number, sl_pc_address(self->pc));
    return false;
}

SL_ALWAYS_INLINE void begin(core *self, const instruction *next, bool passes)
{
    self->running = next;
    self->owed = 1;
    self->split_load = 0;
    self->step.began = self->board->now;
    self->step.passed = passes;
    self->step.transfer_count = 0;
    self->board->instructions++;
}

SL_ALWAYS_INLINE void stop_coasting(core *self)
{
    if (self->coasted && self->trace_unit)
        etm_coast(self->trace_unit, self->coasted, self->coasted_pc);
    self->step.began += self->coasted;
    self->coasted = 0;
    self->may_coast = 0;
}

SL_ALWAYS_INLINE void finish(core *self, uint64_t next)
{
    core_pay(self);
    self->step.pc = self->pc;
    self->step.kind = self->running->kind;
    self->step.size = self->running->size;
    self->running = NULL;
    self->pc = self->step.next = next;
    if (self->trace_unit)
        etm_retire(self->trace_unit, &self->step);
}

static uint8_t advanced(uint8_t it_state)
{
    return (uint8_t)(it_state & 7 ? (it_state & 0xE0) | (it_state << 1 & 0x1F) : 0);
}

/* The hook is not called for the instructions of an IT block that fail their condition. */
static void pass_over_failed(core *self, uint64_t address)
{
    while (self->it_state && sl_pc_address(self->pc) < address) {
        instruction *slot = slot_of(self, self->pc);
        if (!is_current(slot, self->pc) && !decode_into(slot, self))
            return;
        begin(self, slot, false);
        self->it_state = advanced(self->it_state);
        finish(self, self->pc + slot->size);
    }
}

static void before_role(core *self, const instruction *next)
{
    if (next->role == ROLE_WRITES_SYSTEM)
        self->moved = core_get(self, next->low_register) | core_get(self, next->high_register)
                                                               << 32;
    else if (next->role == ROLE_STORE_EXCLUSIVE)
        self->exclusive_fails = false;
    else if (next->kind.branch == SL_BRANCH_EXCEPTION_RETURN)
        core_prepare_return(self);
}

/* Unicorn has checked the access to a system register, and what it read is replaced. */
static void after_role(core *self, const instruction *done)
{
    uint64_t value;
    switch (done->role) {
    case ROLE_IT:
        self->it_state = (uint8_t)done->opcode;
        break;
    case ROLE_SETS_STATUS:
        core_note_status(self);
        break;
    case ROLE_READS_SYSTEM:
        value = core_read_system(self, done->system);
        core_set(self, done->low_register, value);
        core_set(self, done->high_register, value >> 32);
        break;
    case ROLE_WRITES_SYSTEM:
        core_write_system(self, done->system, self->moved);
        break;
    case ROLE_TUNES_CORE:
        if (sl_bit(done->opcode, 21))
            core_set(self, sl_bits(done->opcode, 4, 0), 0);
        break;
    case ROLE_ZEROES_BLOCK:
        core_note_zeroing(self, core_get(self, sl_bits(done->opcode, 4, 0)));
        break;
    case ROLE_SEV:
        cpu_send_event(self->cpu);
        break;
    case ROLE_SEVL:
        self->has_event = true;
        break;
    default:
        break;
    }
}

/* A return into an IT block may land on instructions that fail. */
static uint64_t return_target(core *self, uint64_t pc)
{
    if (!self->interrupted_it_state || pc - self->interrupted_pc > LONGEST_IT_BLOCK)
        return pc;
    self->it_state = self->interrupted_it_state;
    self->interrupted_it_state = 0;
    return self->interrupted_pc;
}

static uint64_t follow_branch(core *self, const instruction *done, uint64_t address)
{
    uint64_t beyond = done->pc + done->size;
    if (!sl_is_indirect(done->kind.branch)) {
        uint64_t target = done->pc + (uint64_t)(int64_t)done->kind.jump;
        if (!self->cpu->aarch64)
            target = (uint32_t)target;
        self->step.passed &= sl_pc_address(target) == address;
        return self->step.passed ? target : beyond;
    }
    if (!self->step.passed || self->cpu->aarch64)
        return self->step.passed ? address : beyond;
    uint64_t pc = address | (core_status(self) & CPSR_THUMB ? 1 : 0);
    return done->kind.branch == SL_BRANCH_EXCEPTION_RETURN ? return_target(self, pc) : pc;
}

SL_ALWAYS_INLINE void retire(core *self, uint64_t address)
{
    const instruction *done = self->running;
    stop_coasting(self);
    if (SL_UNLIKELY(self->it_state))
        self->it_state = advanced(self->it_state);
    uint64_t next = done->kind.branch ? follow_branch(self, done, address) : done->pc + done->size;
    if (SL_UNLIKELY(done->role) && self->step.passed)
        after_role(self, done);
    self->owed += self->step.passed ? done->penalty : 0;
    finish(self, next);
    if (SL_UNLIKELY(done->role == ROLE_WFE || done->role == ROLE_WFI) && self->step.passed)
        core_sleep(self, done->role == ROLE_WFE ? CORE_IN_WFE : CORE_IN_WFI);
}

void core_retire(core *self, uint64_t address)
{
    if (self->running)
        retire(self, address);
    pass_over_failed(self, address);
}

void core_retire_in_place(core *self)
{
    retire(self, 0);
}

void core_abandon(core *self)
{
    stop_coasting(self);
    core_pay(self);
    self->running = NULL;
}

/* Unicorn cannot stop inside an IT block. */
SL_ALWAYS_INLINE bool must_stop(core *self)
{
    board *owner = self->board;
    if (SL_UNLIKELY(self->it_state))
        return false;
    /* The turn comes last, so that it is drawn at the same instruction however time is sliced. */
    return owner->now >= self->cpu->until || board_has_ended(owner) || self->state != CORE_AWAKE ||
           (*self->irq && !self->masks_irq) ||
           (owner->instructions >= self->cpu->turn_end && cpu_next_turn(owner));
}

static bool is_empty_memory(const board *owner, uint64_t address)
{
    static const uint8_t zeros[256];
    uint8_t found[sizeof zeros];
    for (uint64_t at = address; at < address + EMPTY_MEMORY; at += sizeof found)
        if (!memory_read(owner, at, found, sizeof found) || memcmp(found, zeros, sizeof found) != 0)
            return false;
    return true;
}

/* In AArch32 zeros are instructions, and a core that strays would run through gigabytes of them. */
static bool end_in_empty_memory(core *self)
{
    if (self->trace_unit)
        etm_halt(self->trace_unit);
    board_end(self->board, BOARD_FAULTED, "core %u ran into empty memory at 0x%" PRIx64,
              self->number, sl_pc_address(self->pc));
    return false;
}

/* False if the engine must not run what it has translated. */
static bool refresh(instruction *slot, core *self)
{
    bool has_changed = slot->bytes && slot->pc == self->pc;
    if (!decode_into(slot, self))
        return lose_track(self);
    if (!slot->opcode && !self->cpu->aarch64 && !self->it_state &&
        is_empty_memory(self->board, sl_pc_address(self->pc)))
        return end_in_empty_memory(self);
    if (has_changed)
        forget_translations(self->cpu, sl_pc_address(self->pc));
    return !has_changed || self->it_state;
}

static bool agrees(core *self, const instruction *next, uint64_t address, uint32_t size)
{
    return (sl_pc_address(self->pc) == sl_pc_address(address) && next->size == size) ||
           lose_track(self);
}

/* The end of the slice is left out, so that slicing cannot change where the core coasts. */
SL_ALWAYS_INLINE uint64_t room_to_coast(const core *self)
{
    const board *owner = self->board;
    if (owner->next_due <= owner->now + 1 || self->it_state)
        return 0;
    uint64_t room =
        SL_MIN(owner->next_due - owner->now - 1, self->cpu->turn_end - owner->instructions);
    return self->trace_unit ? etm_room_to_coast(self->trace_unit, self->pc, room) : room;
}

static __attribute__((noinline)) void step(core *self, uint64_t address, uint32_t size)
{
    if (self->running)
        retire(self, address);
    if (SL_UNLIKELY(self->it_state))
        pass_over_failed(self, address);

    instruction *next = slot_of(self, self->pc);
    if (SL_UNLIKELY(self->is_stopping || must_stop(self) ||
                    (!is_current(next, self->pc) && !refresh(next, self)) ||
                    !agrees(self, next, address, size))) {
        stop(self);
        return;
    }
    bool passes =
        next->condition == CONDITION_ALWAYS || condition_holds(next->condition, core_status(self));
    begin(self, next, passes);
    if (next->is_plain)
        self->may_coast = room_to_coast(self);
    else if (SL_UNLIKELY(next->role) && passes)
        before_role(self, next);
}

void core_on_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine;
    core *self = context;
    uint64_t pc = address | (self->pc & 1);
    const instruction *next = slot_of(self, pc);
    if (!self->may_coast || !is_current(next, pc) || next->needs_care) {
        step(self, address, size);
        return;
    }
    self->may_coast = next->is_plain ? self->may_coast - 1 : 0;
    self->coasted++;
    self->coasted_pc = self->pc;
    self->pc = pc;
    self->running = next;
    self->board->now++;
    self->board->instructions++;
}
