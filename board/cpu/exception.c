/* Exceptions. Unicorn only reports them, so entering the handler is done here. */
#include "cpu/core.h"

#include <inttypes.h>
#include <stdio.h>

/* QEMU's numbers. */
enum { EXCP_PREFETCH_ABORT = 3, EXCP_DATA_ABORT = 4 };

enum { PSTATE_EL1H = 0x5, PSTATE_DAIF = 0x3C0, PSTATE_MODE = 0xF };
enum { CPSR_T = 1 << 5, CPSR_I = 1 << 7, CPSR_A = 1 << 8, CPSR_MODE = 0x1F, CPSR_IT = 0x0600FC00 };

static const struct {
    const char *name;
    uint8_t class;          /* in ESR_EL1, from EL0 */
    uint8_t offset, mode;   /* AArch32: the vector, and the mode that it runs in */
    uint8_t link_offset[2]; /* from the pc to LR, in A32 and in T32 */
} causes[] = {
    [ETM_SVC] = {"a supervisor call", 0x15, 0x08, 0x13, {0, 0}},
    [ETM_UNDEFINED] = {"an undefined instruction", 0x00, 0x04, 0x1B, {4, 2}},
    [ETM_BREAKPOINT] = {"a breakpoint", 0x3C, 0x0C, 0x17, {4, 4}},
    [ETM_INSTRUCTION_ABORT] = {"an instruction abort", 0x20, 0x0C, 0x17, {4, 4}},
    [ETM_DATA_ABORT] = {"a data abort", 0x24, 0x10, 0x17, {8, 8}},
    [ETM_IRQ] = {"an interrupt", 0x00, 0x18, 0x12, {4, 4}},
};

static bool is_abort(etm_cause cause)
{
    return cause == ETM_INSTRUCTION_ABORT || cause == ETM_DATA_ABORT;
}

static uc_arm64_cp_reg spsr_el1(uint64_t value)
{
    return (uc_arm64_cp_reg){.op0 = 3, .crn = 4, .val = value};
}

void core_prepare_return(core *self)
{
    uc_arm64_cp_reg saved = spsr_el1(0);
    self->has_event = true;
    if (!self->cpu->aarch64)
        return;
    uc_reg_read(self->engine, UC_ARM64_REG_CP_REG, &saved);
    if ((saved.val & PSTATE_MODE) == 0)
        uc_context_save(self->engine, self->privileged);
}

/* Writing PSTATE leaves Unicorn translating for EL0, and restoring a context does not. All that
 * EL0 can change is carried over. */
static void leave_el0(core *self)
{
    enum { GENERAL = 31, VECTOR = 32 };
    static const int others[] = {UC_ARM64_REG_FPCR, UC_ARM64_REG_FPSR, UC_ARM64_REG_TPIDR_EL0,
                                 UC_ARM64_REG_SP_EL1};
    uint64_t general[GENERAL], vector[VECTOR][2], other[SL_COUNT(others)];
    for (unsigned i = 0; i < GENERAL; i++)
        general[i] = core_get(self, i);
    for (int i = 0; i < VECTOR; i++)
        uc_reg_read(self->engine, UC_ARM64_REG_Q0 + i, vector[i]);
    for (size_t i = 0; i < SL_COUNT(others); i++)
        other[i] = engine_get(self, others[i]);
    uc_context_restore(self->engine, self->privileged);
    for (unsigned i = 0; i < GENERAL; i++)
        core_set(self, i, general[i]);
    for (int i = 0; i < VECTOR; i++)
        uc_reg_write(self->engine, UC_ARM64_REG_Q0 + i, vector[i]);
    for (size_t i = 0; i < SL_COUNT(others); i++)
        engine_set(self, others[i], other[i]);
}

/* Every abort is reported as an external one. */
static uint32_t syndrome(const core *self, etm_cause cause, uint32_t opcode)
{
    enum { WIDE_INSTRUCTION = 1 << 25, EXTERNAL = 0x10, WRITE = 1 << 6 };
    uint32_t class = causes[cause].class + (is_abort(cause) && self->context.el > 0 ? 1U : 0U);
    uint32_t detail = cause == ETM_UNDEFINED ? 0 : sl_bits(opcode, 20, 5);
    if (is_abort(cause))
        detail = EXTERNAL | (cause == ETM_DATA_ABORT && self->trap.is_write ? WRITE : 0);
    return class << 26 | WIDE_INSTRUCTION | detail;
}

static uint64_t enter_aarch64(core *self, etm_cause cause)
{
    uint32_t status = core_status(self), opcode = 0;
    uint64_t stack = engine_get(self, UC_ARM64_REG_SP);
    bool had_own_stack = status & 1;
    if (self->context.el == 0)
        leave_el0(self);
    if (!had_own_stack) {
        engine_set(self, UC_ARM64_REG_SP_EL0, stack);
        engine_set(self, UC_ARM64_REG_SP, engine_get(self, UC_ARM64_REG_SP_EL1));
    }
    uc_arm64_cp_reg saved = spsr_el1(status);
    uc_reg_write(self->engine, UC_ARM64_REG_CP_REG, &saved);
    engine_set(self, UC_ARM64_REG_ELR_EL1, self->pc);
    engine_set(self, UC_ARM64_REG_PSTATE, PSTATE_DAIF | PSTATE_EL1H);
    memory_read(self->board, self->pc - (cause == ETM_SVC ? 4 : 0), &opcode, sizeof opcode);
    if (cause != ETM_IRQ)
        engine_set(self, UC_ARM64_REG_ESR_EL1, syndrome(self, cause, le32toh(opcode)));
    if (is_abort(cause))
        engine_set(self, UC_ARM64_REG_FAR_EL1, self->trap.address);
    unsigned group = self->context.el == 0 ? 0x400 : had_own_stack ? 0x200 : 0;
    return self->vectors + group + (cause == ETM_IRQ ? 0x80 : 0);
}

static void set_cp15(core *self, unsigned crn, unsigned opc2, uint64_t value)
{
    uc_arm_cp_reg name = {.cp = 15, .crn = crn, .opc2 = opc2, .val = value};
    uc_reg_write(self->engine, UC_ARM_REG_CP_REG, &name);
}

static void note_aarch32_abort(core *self, etm_cause cause)
{
    enum { STATUS = 5, ADDRESS = 6, EXTERNAL = 0x8, WRITE = 1 << 11 };
    bool is_data = cause == ETM_DATA_ABORT;
    set_cp15(self, STATUS, is_data ? 0 : 1,
             EXTERNAL | (is_data && self->trap.is_write ? WRITE : 0));
    set_cp15(self, ADDRESS, is_data ? 0 : 2, self->trap.address);
}

static uint32_t status_with_it_state(const core *self)
{
    return (core_status(self) & ~(uint32_t)(CPSR_IT | CPSR_T)) | (self->pc & 1 ? CPSR_T : 0) |
           (self->it_state & 3U) << 25 | (self->it_state & 0xFCU) << 8;
}

static uint64_t enter_aarch32(core *self, etm_cause cause)
{
    enum { SCTLR_HIGH_VECTORS = 1 << 13, SCTLR_THUMB = 1 << 30 };
    uc_arm_cp_reg control = {.cp = 15, .crn = 1};
    uc_reg_read(self->engine, UC_ARM_REG_CP_REG, &control);
    uint32_t status = status_with_it_state(self);
    bool masks_aborts = cause != ETM_SVC && cause != ETM_UNDEFINED;
    engine_set(self, UC_ARM_REG_CPSR,
               (status & ~(uint32_t)(CPSR_IT | CPSR_T | CPSR_MODE)) | causes[cause].mode | CPSR_I |
                   (masks_aborts ? CPSR_A : 0));
    engine_set(self, UC_ARM_REG_SPSR, status);
    engine_set(self, UC_ARM_REG_LR,
               sl_pc_address(self->pc) + causes[cause].link_offset[self->pc & 1]);
    if (is_abort(cause))
        note_aarch32_abort(self, cause);
    if (self->it_state) {
        self->interrupted_pc = self->pc;
        self->interrupted_it_state = self->it_state;
        self->it_state = 0;
    }
    uint64_t base = control.val & SCTLR_HIGH_VECTORS ? 0xFFFF0000 : self->vectors;
    return base + causes[cause].offset + (control.val & SCTLR_THUMB ? 1 : 0);
}

/* A program that has set no base has vectors only if it is linked at 0, in AArch32. */
static bool has_handler(const core *self, uint64_t vector)
{
    uint32_t opcode = 0;
    return (self->vectors || !self->cpu->aarch64) &&
           memory_read(self->board, sl_pc_address(vector), &opcode, sizeof opcode) && opcode;
}

static void end_at_fault(const core *self, etm_cause cause)
{
    char detail[96] = "";
    const memory_area *area = memory_find(self->board, self->trap.address);
    const char *place = !area ? "there is nothing" : area->bytes ? NULL : area->window.name;
    if (cause == ETM_DATA_ABORT)
        snprintf(detail, sizeof detail, " (%s 0x%" PRIx64 "%s%s%s)",
                 self->trap.is_write ? "a store to" : "a load from", self->trap.address,
                 !place ? ""
                 : area ? ", which "
                        : ", where ",
                 place ? place : ", misaligned or forbidden", place && area ? " refused" : "");
    uint64_t at = cause == ETM_SVC ? self->step.pc : self->pc;
    board_end(self->board, BOARD_FAULTED, "core %u took %s at 0x%" PRIx64 "%s, and has no handler",
              self->number, causes[cause].name, self->cpu->aarch64 ? at : sl_pc_address(at),
              detail);
}

void core_take_exception(core *self, etm_cause cause)
{
    etm_exception taken = {cause, self->pc, 0};
    taken.vector = (self->cpu->aarch64 ? enter_aarch64 : enter_aarch32)(self, cause);
    core_note_status(self);
    if (self->trace_unit)
        etm_take_exception(self->trace_unit, &taken);
    if (!has_handler(self, taken.vector))
        end_at_fault(self, cause);
    self->pc = taken.vector;
}

/* Unicorn 2.1 faults a misaligned exclusive access before it calls the hook that notes where. */
static void note_exclusive_address(core *self, const instruction *exclusive)
{
    uint32_t opcode = exclusive->opcode;
    bool is_stack = self->cpu->aarch64 && sl_bits(opcode, 9, 5) == NO_REGISTER;
    bool has_offset = !self->cpu->aarch64 && self->pc & 1 && !sl_bit(opcode, 23);
    uint64_t base = is_stack ? engine_get(self, UC_ARM64_REG_SP)
                             : core_get(self, self->cpu->aarch64 ? sl_bits(opcode, 9, 5)
                                                                 : sl_bits(opcode, 19, 16));
    self->trap.address = base + (has_offset ? 4 * sl_bits(opcode, 7, 0) : 0);
    self->trap.is_write = exclusive->role == ROLE_STORE_EXCLUSIVE;
}

void core_on_exception(uc_engine *engine, uint32_t number, void *context)
{
    core *self = context;
    unsigned role = self->running ? self->running->role : ROLE_PLAIN;
    if (number == EXCP_DATA_ABORT && (role == ROLE_LOAD_EXCLUSIVE || role == ROLE_STORE_EXCLUSIVE))
        note_exclusive_address(self, self->running);
    self->trap.is_set = true;
    self->trap.cause = number == EXCP_PREFETCH_ABORT ? ETM_INSTRUCTION_ABORT
                       : number == EXCP_DATA_ABORT   ? ETM_DATA_ABORT
                                                     : ETM_UNDEFINED;
    uc_emu_stop(engine);
}

static void abort_fetch(core *self)
{
    uint64_t address = engine_get(self, self->cpu->aarch64 ? UC_ARM64_REG_PC : UC_ARM_REG_PC);
    core_retire(self, address);
    self->trap.address = address;
    core_take_exception(self, ETM_INSTRUCTION_ABORT);
}

/* Unicorn leaves calls and hints to its host, in AArch32 by calling them invalid. It lacks the
 * registers that start code tunes a core with. */
static bool completes_by_trapping(const core *self, unsigned role)
{
    return role == ROLE_SVC || role == ROLE_WFI || role == ROLE_WFE || role == ROLE_YIELD ||
           ((role == ROLE_CALLS_FIRMWARE || role == ROLE_TUNES_CORE) && self->context.el > 0);
}

void core_finish_trap(core *self, uc_err error)
{
    unsigned role = self->running ? self->running->role : ROLE_PLAIN;
    etm_cause cause = self->trap.is_set ? self->trap.cause : ETM_UNDEFINED;
    if (cause == ETM_INSTRUCTION_ABORT) {
        abort_fetch(self);
    } else if (!self->running) {
        board_end(self->board, BOARD_FAULTED, "Unicorn stopped core %u at 0x%" PRIx64 ": %s",
                  self->number, sl_pc_address(self->pc), uc_strerror(error));
    } else if (!completes_by_trapping(self, role)) {
        core_abandon(self);
        core_take_exception(self, role == ROLE_BREAKPOINT ? ETM_BREAKPOINT : cause);
    } else {
        core_retire_in_place(self);
        if (role == ROLE_SVC)
            core_take_exception(self, ETM_SVC);
        else if (role == ROLE_CALLS_FIRMWARE)
            core_call_firmware(self);
        else if (!self->cpu->aarch64)
            engine_set(self, UC_ARM_REG_CPSR, status_with_it_state(self));
    }
    self->trap = (core_trap){0};
}
