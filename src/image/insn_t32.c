#include "base/bits.h"
#include "image/insn.h"

enum { SP = 13, LR = 14, PC = 15, PC_AHEAD = 4 };

static sl_insn direct(sl_branch branch, int32_t offset, bool conditional)
{
    return (sl_insn){
        .branch = (uint8_t)branch, .jump = offset + PC_AHEAD, .conditional = conditional};
}

static sl_insn indirect(sl_branch branch)
{
    return (sl_insn){.branch = (uint8_t)branch};
}

static sl_insn return_if(bool is_return)
{
    return indirect(is_return ? SL_BRANCH_RETURN : SL_BRANCH_INDIRECT_JUMP);
}

static sl_insn classify_narrow(uint32_t opcode)
{
    if ((opcode & 0xF000) == 0xD000 && sl_bits(opcode, 11, 9) != 7) /* B<c> */
        return direct(SL_BRANCH_JUMP, sl_sign_extend(sl_bits(opcode, 7, 0), 8) * 2, true);
    if ((opcode & 0xF800) == 0xE000) /* B */
        return direct(SL_BRANCH_JUMP, sl_sign_extend(sl_bits(opcode, 10, 0), 11) * 2, false);
    if ((opcode & 0xF500) == 0xB100) /* CBZ, CBNZ */
        return direct(SL_BRANCH_JUMP,
                      (int32_t)(sl_bits(opcode, 9, 9) << 6 | sl_bits(opcode, 7, 3) << 1), true);
    if ((opcode & 0xFF80) == 0x4780) /* BLX, BLXNS */
        return indirect(SL_BRANCH_INDIRECT_CALL);
    if ((opcode & 0xFF80) == 0x4700 || (opcode & 0xFF87) == 0x4687) /* BX, BXNS, MOV PC */
        return return_if(sl_bits(opcode, 6, 3) == LR);
    if ((opcode & 0xFF87) == 0x4487) /* ADD PC */
        return indirect(SL_BRANCH_INDIRECT_JUMP);
    if ((opcode & 0xFF00) == 0xBD00) /* POP */
        return indirect(SL_BRANCH_RETURN);
    return (sl_insn){.special = (opcode & 0xFFEF) == 0xBF20 ? SL_SPECIAL_WAIT : 0};
}

static int32_t conditional_offset(uint32_t opcode)
{
    return sl_sign_extend(sl_bits(opcode, 26, 26) << 20 | sl_bits(opcode, 11, 11) << 19 |
                              sl_bits(opcode, 13, 13) << 18 | sl_bits(opcode, 21, 16) << 12 |
                              sl_bits(opcode, 10, 0) << 1,
                          21);
}

static int32_t long_offset(uint32_t opcode)
{
    uint32_t sign = sl_bit(opcode, 26);
    uint32_t i1 = sl_bit(opcode, 13) == sign;
    uint32_t i2 = sl_bit(opcode, 11) == sign;
    return sl_sign_extend(sign << 24 | i1 << 23 | i2 << 22 | sl_bits(opcode, 25, 16) << 12 |
                              sl_bits(opcode, 10, 0) << 1,
                          25);
}

static sl_insn classify_control(uint32_t opcode)
{
    if ((opcode & 0xFFF0D000) == 0xF3C08000) /* BXJ */
        return return_if(sl_bits(opcode, 19, 16) == LR);
    if ((opcode & 0xFFF0D000) == 0xF3D08000) /* ERET, SUBS PC, LR */
        return indirect(SL_BRANCH_EXCEPTION_RETURN);
    if ((opcode & 0xFFF0D7FE) == 0xF3A08002)
        return (sl_insn){.special = SL_SPECIAL_WAIT};
    return (sl_insn){.special = (opcode & 0xFFF0D000) == 0xF3B08000 ? sl_barrier_kind(opcode) : 0};
}

/* Armv8.1-M put its loops where BLX would have an odd target. DLS and BF do not branch. */
static sl_insn classify_loop(uint32_t opcode)
{
    if ((opcode & 0xFF80F001) != 0xF000C001)
        return (sl_insn){0};
    int32_t distance = (int32_t)(sl_bits(opcode, 10, 1) << 2 | sl_bits(opcode, 11, 11) << 1);
    bool is_loop_end = sl_bits(opcode, 19, 16) == PC;
    return direct(SL_BRANCH_JUMP, is_loop_end ? -distance : distance, true);
}

static sl_insn classify_branch_group(uint32_t opcode, uint64_t address)
{
    switch (opcode & 0x5000) {
    case 0x0000:
        if (sl_bits(opcode, 25, 23) == 7)
            return classify_control(opcode);
        return direct(SL_BRANCH_JUMP, conditional_offset(opcode), true);
    case 0x1000:
        return direct(SL_BRANCH_JUMP, long_offset(opcode), false);
    case 0x5000:
        return direct(SL_BRANCH_CALL, long_offset(opcode), false);
    default:
        if (sl_bit(opcode, 0))
            return classify_loop(opcode);
        /* BLX to A32 counts from the word boundary, and clears the pc's T32 bit. */
        return direct(SL_BRANCH_CALL, long_offset(opcode) - (int32_t)(address & 2) - 1, false);
    }
}

sl_insn sl_classify_t32(uint32_t opcode, uint64_t address)
{
    if (opcode <= 0xFFFF)
        return classify_narrow(opcode);
    if ((opcode & 0xF8008000) == 0xF0008000)
        return classify_branch_group(opcode, address);
    if ((opcode & 0xFFF000E0) == 0xE8D00000) /* TBB, TBH */
        return indirect(SL_BRANCH_INDIRECT_JUMP);
    if ((opcode & 0xFFD0FFFF) == 0xE810C000 || (opcode & 0xFFD0FFFF) == 0xE990C000) /* RFE */
        return indirect(SL_BRANCH_EXCEPTION_RETURN);
    uint32_t base = sl_bits(opcode, 19, 16);
    if ((opcode & 0xFFF00FF0) == 0xFB500F10) /* BXAUT */
        return return_if(base == LR);
    bool is_ldm = (opcode & 0xFFD08000) == 0xE8908000 || (opcode & 0xFFD08000) == 0xE9108000;
    bool is_ldr = (opcode & 0xFF70F000) == 0xF850F000;
    if ((is_ldm && base != PC /* which is CLRM */) || is_ldr)
        return return_if(base == SP);
    return (sl_insn){0};
}
