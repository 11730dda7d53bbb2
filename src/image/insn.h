/* What following a program needs to know about one instruction.
 *
 * A "pc" is an address with bit 0 set for T32 code, as the architecture's interworking has it. */
#ifndef SL_IMAGE_INSN_H
#define SL_IMAGE_INSN_H

#include <sightline/event.h>

/* Besides branches, the instructions that some trace units give an atom. */
typedef enum sl_special {
    SL_SPECIAL_NONE = 0,
    SL_SPECIAL_ISB = 1,
    SL_SPECIAL_WAIT = 2,
    SL_SPECIAL_TSTART = 4,
    SL_SPECIAL_BARRIER = 8, /* DMB and DSB, in AArch32 */
    SL_SPECIAL_ANY = 16     /* no instruction is this kind; asking for it asks for all */
} sl_special;

/* A view has three bits for these. Every protocol with waypoints has ISB, so its bit is free to
 * mean that the others are ETMv4's. */
static inline unsigned sl_pack_specials(unsigned specials)
{
    return specials & (SL_SPECIAL_BARRIER | SL_SPECIAL_ANY) ? specials >> 3 << 1 : specials;
}

static inline unsigned sl_unpack_specials(unsigned packed)
{
    return packed & SL_SPECIAL_ISB ? packed : packed << 2 | SL_SPECIAL_ISB;
}

typedef struct sl_insn {
    int32_t jump;    /* of a direct branch: the target's pc less this one's */
    uint8_t branch;  /* sl_branch */
    uint8_t special; /* sl_special */
    bool conditional;
} sl_insn;

sl_insn sl_classify_a64(uint32_t opcode);
sl_insn sl_classify_a32(uint32_t opcode);

/* `conditional` leaves IT blocks out of account. */
sl_insn sl_classify_t32(uint32_t opcode, uint64_t address);

static inline sl_insn sl_classify(const sl_instruction *instruction)
{
    switch (instruction->isa) {
    case SL_ISA_A64:
        return sl_classify_a64(instruction->opcode);
    case SL_ISA_A32:
        return sl_classify_a32(instruction->opcode);
    default:
        return sl_classify_t32(instruction->opcode, instruction->address);
    }
}

/* How an AArch32 instruction moves data. */
typedef struct sl_transfer {
    uint8_t access;         /* sl_access; unknown where it moves none */
    uint8_t size;           /* of each transfer, in bytes */
    bool is_swap;           /* a read, and then a write */
    bool is_to_coprocessor; /* between registers, with no address */
} sl_transfer;

sl_transfer sl_classify_transfer(const sl_instruction *instruction);

/* DSB, DMB or ISB, by bits 7 to 4, which A32 and T32 share. */
static inline uint8_t sl_barrier_kind(uint32_t opcode)
{
    unsigned kind = opcode >> 4 & 15;
    return kind == 6                ? SL_SPECIAL_ISB
           : kind == 4 || kind == 5 ? SL_SPECIAL_BARRIER
                                    : SL_SPECIAL_NONE;
}

static inline unsigned sl_t32_size(uint16_t first_halfword)
{
    return first_halfword >= 0xE800 ? 4 : 2;
}

/* `word` is the four bytes at the address, of which a T32 instruction may need only two. */
static inline sl_instruction sl_instruction_of(uint64_t address, uint32_t word, sl_isa isa)
{
    unsigned size = isa == SL_ISA_T32 ? sl_t32_size((uint16_t)word) : 4;
    if (isa == SL_ISA_T32)
        word = size == 4 ? word << 16 | word >> 16 : word & 0xFFFF;
    return (sl_instruction){address, word, (uint8_t)size, (uint8_t)isa};
}

/* How many instructions an IT instruction governs; 0 for any other. */
static inline unsigned sl_t32_it_length(uint16_t halfword)
{
    bool is_it = (halfword & 0xFF00) == 0xBF00 && (halfword & 0xF);
    return is_it ? 4U - (unsigned)__builtin_ctz(halfword) : 0;
}

static inline bool sl_is_indirect(unsigned branch)
{
    return branch >= SL_BRANCH_INDIRECT_JUMP;
}

static inline bool sl_is_call(unsigned branch)
{
    return branch == SL_BRANCH_CALL || branch == SL_BRANCH_INDIRECT_CALL;
}

static inline uint64_t sl_pc_address(uint64_t pc)
{
    return pc & ~UINT64_C(1);
}

/* How many instructions it gives a condition to: 0 for any but Thumb's IT. */
static inline unsigned sl_it_length(const sl_instruction *instruction)
{
    return instruction->size == 2 ? sl_t32_it_length((uint16_t)instruction->opcode) : 0;
}

#endif
