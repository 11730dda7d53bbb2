#include "cpu/instruction.h"

#include "base/bits.h"

typedef struct pattern {
    uint32_t mask, value;
    instruction_role role;
} pattern;

/* Each list ends with a pattern that fits all. */
static const pattern a64_roles[] = {
    {0x3FC00000, 0x08400000, ROLE_LOAD_EXCLUSIVE},
    {0x3FC00000, 0x08000000, ROLE_STORE_EXCLUSIVE},
    {0xFFFFF0DF, 0xD50340DF, ROLE_SETS_STATUS}, /* MSR DAIFSet, DAIFClr */
    {0xFFFFFFE0, 0xD51B4220, ROLE_SETS_STATUS}, /* MSR DAIF */
    {0xFFE0001F, 0xD4000001, ROLE_SVC},
    {0xFFE0001E, 0xD4000002, ROLE_CALLS_FIRMWARE},
    {0xFFFFFFE0, 0xD50B7420, ROLE_ZEROES_BLOCK}, /* DC ZVA */
    {0xFFDFB000, 0xD519B000, ROLE_TUNES_CORE},   /* S3_1_C11 and S3_1_C15 */
    {0xFFE0001F, 0xD4200000, ROLE_BREAKPOINT},
    {0xFFFFFFFF, 0xD503203F, ROLE_YIELD},
    {0xFFFFFFFF, 0xD503205F, ROLE_WFE},
    {0xFFFFFFFF, 0xD503207F, ROLE_WFI},
    {0xFFFFFFFF, 0xD503209F, ROLE_SEV},
    {0xFFFFFFFF, 0xD50320BF, ROLE_SEVL},
    {0},
};

static const pattern a32_roles[] = {
    {0xFFF10020, 0xF1000000, ROLE_SETS_STATUS}, /* CPS */
    {0xF0000000, 0xF0000000, ROLE_PLAIN},
    {0x0F900EF0, 0x01900E90, ROLE_LOAD_EXCLUSIVE},
    {0x0F900EF0, 0x01800E90, ROLE_STORE_EXCLUSIVE},
    {0x0F000000, 0x0F000000, ROLE_SVC},
    {0x0FD000F0, 0x01400070, ROLE_CALLS_FIRMWARE},
    {0x0FF000F0, 0x01200070, ROLE_BREAKPOINT},
    {0x0FFF00FF, 0x03200001, ROLE_YIELD},
    {0x0FFF00FF, 0x03200002, ROLE_WFE},
    {0x0FFF00FF, 0x03200003, ROLE_WFI},
    {0x0FFF00FF, 0x03200004, ROLE_SEV},
    {0x0FFF00FF, 0x03200005, ROLE_SEVL},
    {0x0FF100F0, 0x01210000, ROLE_SETS_STATUS}, /* MSR CPSR_c, from a register */
    {0x0FF10000, 0x03210000, ROLE_SETS_STATUS}, /* and from an immediate */
    {0},
};

static const pattern narrow_roles[] = {
    {0xFFE8, 0xB660, ROLE_SETS_STATUS}, /* CPS */
    {0xFF00, 0xDF00, ROLE_SVC},         {0xFF00, 0xBE00, ROLE_BREAKPOINT},
    {0xFFFF, 0xBF10, ROLE_YIELD},       {0xFFFF, 0xBF20, ROLE_WFE},
    {0xFFFF, 0xBF30, ROLE_WFI},         {0xFFFF, 0xBF40, ROLE_SEV},
    {0xFFFF, 0xBF50, ROLE_SEVL},        {0xFF0F, 0xBF00, ROLE_PLAIN}, /* other hints */
    {0xFF00, 0xBF00, ROLE_IT},          {0},
};

static const pattern wide_roles[] = {
    {0xFFF00000, 0xE8500000, ROLE_LOAD_EXCLUSIVE},
    {0xFFF00040, 0xE8D00040, ROLE_LOAD_EXCLUSIVE},
    {0xFFF00000, 0xE8400000, ROLE_STORE_EXCLUSIVE},
    {0xFFF00040, 0xE8C00040, ROLE_STORE_EXCLUSIVE},
    {0xFFE0F000, 0xF7E08000, ROLE_CALLS_FIRMWARE},
    {0xFFFFFFFF, 0xF3AF8001, ROLE_YIELD},
    {0xFFFFFFFF, 0xF3AF8002, ROLE_WFE},
    {0xFFFFFFFF, 0xF3AF8003, ROLE_WFI},
    {0xFFFFFFFF, 0xF3AF8004, ROLE_SEV},
    {0xFFFFFFFF, 0xF3AF8005, ROLE_SEVL},
    {0xFFF0D000, 0xF3A08000, ROLE_SETS_STATUS}, /* CPS */
    {0xFFF0D000, 0xF3808000, ROLE_SETS_STATUS}, /* MSR */
    {0},
};

/* The bits that name a register in MRS, MRC and MRRC, less the direction and the operands. */
#define MRS(op1, n, m, op2) (0xD5180000U | (op1) << 16 | (n) << 12 | (m) << 8 | (op2) << 5)
#define MRC(n, m, op2) (0x0E000F10U | (n) << 16 | (op2) << 5 | (m))
#define MRRC(op1, m) (0x0C400F00U | (op1) << 4 | (m))

static const struct {
    uint32_t a64, a32;
    system_register name;
} system_registers[] = {
    {MRS(3, 14, 2, 0), MRC(14, 2, 0), SYSTEM_PHYSICAL_TVAL},
    {MRS(3, 14, 2, 1), MRC(14, 2, 1), SYSTEM_PHYSICAL_CTL},
    {MRS(3, 14, 2, 2), MRRC(2, 14), SYSTEM_PHYSICAL_CVAL},
    {MRS(3, 14, 3, 0), MRC(14, 3, 0), SYSTEM_VIRTUAL_TVAL},
    {MRS(3, 14, 3, 1), MRC(14, 3, 1), SYSTEM_VIRTUAL_CTL},
    {MRS(3, 14, 3, 2), MRRC(3, 14), SYSTEM_VIRTUAL_CVAL},
    {MRS(3, 14, 0, 1), MRRC(0, 14), SYSTEM_COUNT},
    {MRS(3, 14, 0, 2), MRRC(1, 14), SYSTEM_COUNT},
    {MRS(3, 14, 0, 0), MRC(14, 0, 0), SYSTEM_FREQUENCY},
    {MRS(3, 9, 13, 0), MRC(9, 13, 0), SYSTEM_CYCLES},
    {MRS(0, 0, 0, 5), MRC(0, 0, 5), SYSTEM_AFFINITY},
    {MRS(0, 12, 0, 0), MRC(12, 0, 0), SYSTEM_VECTORS},
    {MRS(0, 13, 0, 1), MRC(13, 0, 1), SYSTEM_CONTEXT_ID},
};

static uint8_t role_of(const pattern *list, uint32_t opcode)
{
    while ((opcode & list->mask) != list->value)
        list++;
    return (uint8_t)list->role;
}

/* T32 has A32's encodings, with the condition "always". */
static void decode_system_move(instruction *self, bool aarch64)
{
    uint32_t opcode = self->opcode;
    bool is_pair = !aarch64 && !sl_bit(opcode, 25);
    uint32_t name = opcode & (aarch64 ? 0xFFDFFFE0 : is_pair ? 0x0FE00FFF : 0x0FEF0FFF);
    for (size_t i = 0; i < SL_COUNT(system_registers); i++) {
        if (name != (aarch64 ? system_registers[i].a64 : system_registers[i].a32))
            continue;
        self->role = sl_bit(opcode, aarch64 ? 21 : 20) ? ROLE_READS_SYSTEM : ROLE_WRITES_SYSTEM;
        self->system = (uint8_t)system_registers[i].name;
        self->low_register = (uint8_t)(aarch64 ? sl_bits(opcode, 4, 0) : sl_bits(opcode, 15, 12));
        self->high_register = (uint8_t)(is_pair ? sl_bits(opcode, 19, 16) : NO_REGISTER);
    }
}

static void decode_t32(instruction *self)
{
    uint16_t first = sl_load16(self->bytes);
    self->size = (uint8_t)sl_t32_size(first);
    self->opcode = self->size == 2 ? first : (uint32_t)first << 16 | sl_load16(self->bytes + 2);
    self->stored = self->size == 2 ? first : sl_load32(self->bytes);
    self->kind = sl_classify_t32(self->opcode, sl_pc_address(self->pc));
    self->role = role_of(self->size == 2 ? narrow_roles : wide_roles, self->opcode);
}

static void decode_a32(instruction *self)
{
    self->kind = sl_classify_a32(self->opcode);
    self->role = role_of(a32_roles, self->opcode);
    bool is_direct = self->kind.branch && !sl_is_indirect(self->kind.branch);
    if (self->kind.conditional && (!is_direct || self->kind.jump == self->size))
        self->condition = (uint8_t)sl_bits(self->opcode, 31, 28);
}

/* What empties a real pipeline is also what makes most trace. With these costs, no program's flow
 * outruns a link of 32 bits. */
static uint8_t penalty_of(const instruction *self)
{
    enum { REFILL = 9, EXCEPTION_RETURN = 29 };
    if (self->kind.branch == SL_BRANCH_EXCEPTION_RETURN)
        return EXCEPTION_RETURN;
    bool changes_set = self->kind.branch && self->kind.jump & 1;
    return sl_is_indirect(self->kind.branch) || changes_set ||
                   self->kind.special == SL_SPECIAL_ISB || self->role == ROLE_WRITES_SYSTEM
               ? REFILL
               : 0;
}

instruction instruction_decode(const uint8_t *bytes, uint64_t pc, bool aarch64)
{
    instruction self = {.pc = pc, .bytes = bytes, .size = 4, .condition = CONDITION_ALWAYS};
    bool is_t32 = !aarch64 && pc & 1;
    if (!is_t32)
        self.opcode = self.stored = sl_load32(bytes);
    if (aarch64) {
        self.kind = sl_classify_a64(self.opcode);
        self.role = role_of(a64_roles, self.opcode);
    } else {
        (is_t32 ? decode_t32 : decode_a32)(&self);
    }
    if (!is_t32 || self.opcode >> 28 == CONDITION_ALWAYS)
        decode_system_move(&self, aarch64);
    if (self.kind.branch == SL_BRANCH_EXCEPTION_RETURN)
        self.role = ROLE_SETS_STATUS;
    self.penalty = penalty_of(&self);
    self.needs_care = self.role || self.condition != CONDITION_ALWAYS;
    self.is_plain = !self.needs_care && !self.kind.branch && !self.kind.special;
    return self;
}

bool condition_holds(unsigned condition, uint32_t flags)
{
    bool n = sl_bit(flags, 31), z = sl_bit(flags, 30), c = sl_bit(flags, 29), v = sl_bit(flags, 28);
    const bool outcomes[] = {z, c, n, v, c && !z, n == v, n == v && !z, true};
    return outcomes[condition / 2] != (condition & 1);
}
