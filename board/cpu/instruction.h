/* What the board must know of an instruction, besides what Unicorn does with it. */
#ifndef CPU_INSTRUCTION_H
#define CPU_INSTRUCTION_H

#include "image/insn.h"

typedef enum instruction_role {
    ROLE_PLAIN,
    ROLE_LOAD_EXCLUSIVE,
    ROLE_STORE_EXCLUSIVE,
    ROLE_SETS_STATUS, /* it may change the mode or the interrupt mask */
    ROLE_IT,
    ROLE_SVC,
    ROLE_CALLS_FIRMWARE, /* HVC or SMC */
    ROLE_BREAKPOINT,
    ROLE_WFI,
    ROLE_WFE,
    ROLE_SEV,
    ROLE_SEVL,
    ROLE_YIELD,
    ROLE_ZEROES_BLOCK,
    ROLE_TUNES_CORE,   /* moves a Cortex-A57's own register, which reads as 0 */
    ROLE_READS_SYSTEM, /* one of the registers below */
    ROLE_WRITES_SYSTEM
} instruction_role;

/* Those that are the board's. Each timer has three, in this order. */
typedef enum system_register {
    SYSTEM_PHYSICAL_TVAL,
    SYSTEM_PHYSICAL_CTL,
    SYSTEM_PHYSICAL_CVAL,
    SYSTEM_VIRTUAL_TVAL,
    SYSTEM_VIRTUAL_CTL,
    SYSTEM_VIRTUAL_CVAL,
    SYSTEM_COUNT,
    SYSTEM_FREQUENCY,
    SYSTEM_CYCLES,
    SYSTEM_AFFINITY,
    SYSTEM_VECTORS,
    SYSTEM_CONTEXT_ID
} system_register;

enum { CONDITION_ALWAYS = 14, NO_REGISTER = 31 };

typedef struct instruction {
    uint64_t pc;
    const uint8_t *bytes; /* in RAM; NULL in an empty slot */
    uint32_t stored;      /* what they were, to tell when they change */
    uint32_t opcode;
    sl_insn kind;
    uint8_t size;
    uint8_t role;
    uint8_t condition; /* of an A32 instruction whose outcome its successor does not show */
    uint8_t system;    /* a system_register, which is moved to or from these two */
    uint8_t low_register, high_register;
    uint8_t penalty; /* nanoseconds beyond its one cycle, where it passes its condition */
    bool needs_care; /* before it runs */
    bool is_plain;   /* it needs none, and only goes on to the next */
} instruction;

instruction instruction_decode(const uint8_t *bytes, uint64_t pc, bool aarch64);

/* `flags` has N, Z, C and V in its top bits. */
bool condition_holds(unsigned condition, uint32_t flags);

#endif
