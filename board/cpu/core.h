/* The inside of the cores. Each is a Unicorn engine over the board's memory, with a hook before
 * every instruction. The hook retires the instruction before, whose successor is then known. */
#ifndef CPU_CORE_H
#define CPU_CORE_H

#include "cpu/gic.h"
#include "cpu/instruction.h"
#include "etm/etm.h"
#include "system/access.h"

#include <unicorn/unicorn.h>

enum { MAX_CORES = GIC_CORES, DECODED_BITS = 15, TIMERS = 2 };

typedef struct core core;
typedef struct cpu cpu;

typedef enum core_state { CORE_OFF, CORE_AWAKE, CORE_IN_WFI, CORE_IN_WFE } core_state;

typedef struct core_timer {
    core *owner;
    board_timer alarm;
    uint64_t compare;
    uint32_t control;
} core_timer;

/* Why the engine returned in the middle of an instruction. */
typedef struct core_trap {
    bool is_set;
    etm_cause cause;
    uint64_t address; /* of the last access */
    bool is_write;
    bool is_refused; /* a window gave a bus error */
} core_trap;

struct core {
    board *board;
    cpu *cpu;
    uc_engine *engine; /* NULL until it is first turned on */
    etm *trace_unit;   /* or NULL */
    const bool *irq;
    unsigned number;
    core_state state;

    uint64_t pc;                /* of `running`, or else of the next instruction */
    const instruction *running; /* or NULL */
    uint64_t owed;              /* nanoseconds of it that have not yet passed */
    uint64_t may_coast;         /* instructions, from the running one, that need only be counted */
    unsigned coasted;           /* those that have been, and that the trace unit has not heard of */
    uint64_t coasted_pc;        /* of the last of them */
    uint8_t it_state;           /* Thumb's, for the instruction at `pc` */
    bool is_stopping;
    bool masks_irq;
    bool has_event;
    etm_context context;
    core_trap trap;

    uint64_t vectors;
    uint64_t moved; /* what the running instruction writes to a system register */
    core_timer timers[TIMERS];
    board_timer wfe_timeout;
    uc_context *privileged; /* AArch64: as it was before the last return to EL0 */
    uint64_t interrupted_pc;
    uint8_t interrupted_it_state;

    const memory_area *recent_area;
    uint64_t split_load; /* the address of the running instruction's unaligned load, or 0 */
    uint64_t exclusive_values[2];
    bool exclusive_fails;
    etm_step step;
};

/* A block has at most 512 instructions, each of at most 32 stores. */
enum { MOST_OVERRUN_STORES = 512 * 32 };

typedef struct overrun {
    bool is_possible;
    uc_context *registers; /* as they were at the stop */
    unsigned store_count;
    struct overwritten {
        uint64_t address;
        uint64_t bytes;
        unsigned size;
    } stores[MOST_OVERRUN_STORES];
} overrun;

struct cpu {
    bool aarch64, is_armv8;
    bool has_thumb;      /* some core has run it */
    const char *program; /* its path */
    uint64_t entry;
    uint64_t until; /* the hook stops the engine once the clock has reached this */
    uint64_t limit;
    uint64_t turn_end; /* in the board's instructions */
    uint64_t random, seed;
    unsigned idle_waits; /* WFEs that have timed out since the last store */
    unsigned current, count;
    uint32_t exit_status;
    uint8_t *window_page; /* what the engines see of every window */
    size_t window_size;
    gic controller;
    overrun overrun;
    core cores[MAX_CORES];
    instruction decoded[1 << DECODED_BITS];
};

/* program.c, console.c */
void program_load(board *self, const char *path);
void console_create(board *self);

/* engine.c. A register's number is the architecture's; NO_REGISTER reads as 0. */
void engine_reset(core *self, uint64_t pc);
void engine_free(core *self);
uint64_t engine_get(const core *self, int name);
void engine_set(core *self, int name, uint64_t value);
uint64_t core_get(const core *self, unsigned number);
void core_set(core *self, unsigned number, uint64_t value);
uint32_t core_status(const core *self);
/* Takes up the level and the interrupt mask that the engine has. */
void core_note_status(core *self);

/* step.c */
void core_on_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context);
/* Ends the running instruction, given the address of the next that passes its condition. */
void core_retire(core *self, uint64_t address);
/* Ends it as one that goes on to the next in memory. */
void core_retire_in_place(core *self);
/* Ends it as one that has not run. */
void core_abandon(core *self);

/* overrun.c: as the hook stops the engine; at each store after that; once it has stopped. */
void overrun_begin(core *self);
void overrun_note_store(core *self, uint64_t address, unsigned size);
void overrun_undo(core *self);

/* access.c */
void core_on_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size, int64_t value,
                    void *context);
void core_note_zeroing(core *self, uint64_t address);
bool core_on_bad_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                        int64_t value, void *context);

/* exception.c */
void core_on_exception(uc_engine *engine, uint32_t number, void *context);
void core_finish_trap(core *self, uc_err error);
void core_take_exception(core *self, etm_cause cause);
void core_prepare_return(core *self);

/* firmware.c: an HVC or SMC, which has retired. */
void core_call_firmware(core *self);

/* system.c */
void core_reset_timers(core *self);
uint64_t core_read_system(const core *self, system_register name);
void core_write_system(core *self, system_register name, uint64_t value);

/* cpu.c */
void core_sleep(core *self, core_state state);
void cpu_send_event(cpu *self);
/* Begins a turn, and tells whether it is another core's or the run is over. */
bool cpu_next_turn(board *self);

static inline void core_pay(core *self)
{
    uint64_t owed = self->owed;
    self->owed = 0;
    board_advance(self->board, owed);
}

#endif
