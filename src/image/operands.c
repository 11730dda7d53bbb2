#include "image/operands.h"

static const sl_maybe unknown = {0};

static sl_maybe offset_of(uint32_t field, unsigned width, bool is_signed, unsigned scale)
{
    return (sl_maybe){.value = sl_extend64(field, width, is_signed) << scale, .is_known = true};
}

static sl_maybe base_of(const sl_known_registers *registers, uint32_t opcode)
{
    return sl_known_get(registers, sl_bits(opcode, 9, 5), true);
}

static sl_operand transfer_at(sl_maybe address, bool is_load, unsigned size, unsigned count)
{
    return (sl_operand){.address = address.value,
                        .has_address = address.is_known,
                        .is_on_stack = address.is_on_stack,
                        .size = (uint8_t)size,
                        .bytes = (uint8_t)(size * count),
                        .reads = is_load,
                        .writes = !is_load};
}

/* Indexing 1 adds the offset to the base afterwards, and 3 beforehand. */
static sl_maybe index_base(sl_known_registers *registers, uint32_t opcode, unsigned indexing,
                           sl_maybe offset)
{
    sl_maybe base = base_of(registers, opcode);
    sl_maybe sum = sl_maybe_sum(base, offset);
    if (indexing & 1)
        sl_known_set(registers, sl_bits(opcode, 9, 5), true, sum);
    return indexing == 1 ? base : sum;
}

static sl_operand step_single(sl_known_registers *registers, uint32_t opcode)
{
    bool is_vector = sl_bit(opcode, 26);
    unsigned scale = is_vector && sl_bit(opcode, 23) ? 4 : sl_bits(opcode, 31, 30);
    bool is_load = is_vector ? sl_bit(opcode, 22) : sl_bits(opcode, 23, 22) != 0;
    if (!is_vector && scale == 3 && sl_bit(opcode, 23))
        return (sl_operand){.reads = true}; /* a prefetch, which may fill a line */
    sl_maybe value = is_vector ? unknown : sl_known_get(registers, opcode & 31, false);
    sl_maybe address;
    if (sl_bit(opcode, 24))
        address = index_base(registers, opcode, 0, offset_of(opcode >> 10, 12, false, scale));
    else if (sl_bit(opcode, 21))
        address = index_base(registers, opcode, 0,
                             sl_a64_extended(registers, opcode, sl_bit(opcode, 12) ? scale : 0));
    else
        address = index_base(registers, opcode, sl_bits(opcode, 11, 10),
                             offset_of(opcode >> 12, 9, true, 0));
    sl_operand operand = transfer_at(address, is_load, 1U << scale, 1);
    operand.has_value = !is_load && value.is_known;
    operand.value = value.value & sl_low_mask(8U << scale);
    if (is_load && !is_vector)
        sl_known_set(registers, opcode & 31, false, unknown);
    return operand;
}

static sl_operand step_pair(sl_known_registers *registers, uint32_t opcode)
{
    bool is_vector = sl_bit(opcode, 26);
    bool is_load = sl_bit(opcode, 22);
    unsigned scale = 2 + (is_vector ? sl_bits(opcode, 31, 30) : sl_bit(opcode, 31));
    sl_maybe address = index_base(registers, opcode, sl_bits(opcode, 24, 23),
                                  offset_of(opcode >> 15, 7, true, scale));
    if (is_load && !is_vector) {
        sl_known_set(registers, opcode & 31, false, unknown);
        sl_known_set(registers, sl_bits(opcode, 14, 10), false, unknown);
    }
    return transfer_at(address, is_load, 1U << scale, 2);
}

/* The assembler keeps constants beside the code, where nothing changes them. */
static sl_operand step_literal(sl_known_registers *registers, const sl_instruction *instruction,
                               const sl_code *code, sl_view view)
{
    uint32_t opcode = instruction->opcode;
    unsigned form = sl_bits(opcode, 31, 30);
    sl_maybe address = offset_of(opcode >> 5, 19, true, 2);
    address.value += instruction->address;
    if (sl_bit(opcode, 26) || form == 3)
        return transfer_at(address, true, 4U << form, 1);
    sl_code_cursor cursor = {0};
    sl_instruction words[2] = {{0}};
    const sl_region *region = sl_code_seek(code, &cursor, view, address.value);
    const sl_elf *elf = region ? region->elf : NULL;
    bool is_known = false;
    for (size_t i = 0; elf && i < elf->code_section_count; i++)
        is_known |= address.value - region->bias - elf->code_sections[i].address <
                    elf->code_sections[i].size;
    is_known = is_known && form < 2 && sl_code_fetch(code, &cursor, view, address.value, words) &&
               (form == 0 || sl_code_fetch(code, &cursor, view, address.value + 4, words + 1));
    sl_known_set(registers, opcode & 31, false,
                 (sl_maybe){(uint64_t)words[1].opcode << 32 | words[0].opcode, is_known, false});
    return transfer_at(address, true, form == 1 ? 8 : 4, 1);
}

/* Exclusives, acquires and releases, and compare-and-swap. */
static sl_operand step_ordered(sl_known_registers *registers, uint32_t opcode)
{
    bool is_plain = sl_bit(opcode, 23) && !sl_bit(opcode, 21);
    bool is_swap = sl_bit(opcode, 21) && (sl_bit(opcode, 23) || !sl_bit(opcode, 31));
    sl_operand operand = transfer_at(base_of(registers, opcode), sl_bit(opcode, 22),
                                     1U << sl_bits(opcode, 31, 30), 1);
    if (sl_bit(opcode, 21)) {
        operand.size = 0;
        operand.bytes = 16;
    }
    operand.reads |= is_swap;
    operand.writes |= is_swap;
    operand.is_atomic = !is_plain;
    operand.is_ordered = is_plain;
    if (operand.reads) {
        sl_known_set(registers, opcode & 31, false, unknown);
        sl_known_set(registers, sl_bits(opcode, 14, 10), false, unknown);
    }
    sl_known_set(registers, sl_bits(opcode, 20, 16), false, unknown);
    if (is_swap)
        sl_known_set(registers, sl_bits(opcode, 20, 16) | 1, false, unknown);
    return operand;
}

static sl_operand step_atomic(sl_known_registers *registers, uint32_t opcode)
{
    sl_operand operand =
        transfer_at(base_of(registers, opcode), true, 1U << sl_bits(opcode, 31, 30), 1);
    operand.is_ordered = (opcode & 0x3FFFFC00) == 0x38BFC000; /* LDAPR, which only loads */
    operand.writes = operand.is_atomic = !operand.is_ordered;
    sl_known_set(registers, opcode & 31, false, unknown);
    return operand;
}

static sl_operand step_structures(sl_known_registers *registers, uint32_t opcode)
{
    sl_operand operand = transfer_at(base_of(registers, opcode), sl_bit(opcode, 22), 0, 1);
    operand.bytes = 64;
    if (sl_bit(opcode, 23))
        sl_known_set(registers, sl_bits(opcode, 9, 5), true, unknown);
    return operand;
}

static sl_operand step_a64_transfer(sl_known_registers *registers, uint32_t opcode)
{
    bool has_register_field = !sl_bit(opcode, 24) && sl_bit(opcode, 21);
    bool is_single = sl_bits(opcode, 29, 27) == 7;
    bool stores_tags = (opcode & 0xFE400000) == 0x68000000;
    if (is_single && (!has_register_field || sl_bits(opcode, 11, 10) == 2))
        return step_single(registers, opcode);
    if (is_single && sl_bits(opcode, 11, 10) == 0 && (opcode & 0x9000) != 0x9000)
        return step_atomic(registers, opcode);
    if (sl_bits(opcode, 29, 27) == 5 && !stores_tags)
        return step_pair(registers, opcode);
    if (sl_bits(opcode, 29, 24) == 8)
        return step_ordered(registers, opcode);
    if (sl_bits(opcode, 29, 25) == 6)
        return step_structures(registers, opcode);
    *registers = (sl_known_registers){0};
    return (sl_operand){.reads = true, .writes = true};
}

static bool is_aarch32_exclusive(const sl_instruction *instruction)
{
    uint32_t opcode = instruction->opcode;
    if (instruction->isa == SL_ISA_A32)
        return (opcode & 0x0F8000F0) == 0x01800090;
    return (opcode & 0xFFE00000) == 0xE8400000 ||
           ((opcode & 0xFFE00000) == 0xE8C00000 && sl_bits(opcode, 7, 5));
}

static bool is_aarch32_stack(const sl_instruction *instruction)
{
    if (instruction->size == 2)
        return instruction->opcode >> 12 == 0x9 || instruction->opcode >> 12 == 0xB;
    return sl_bits(instruction->opcode, 19, 16) == 13;
}

static sl_operand classify_aarch32(const sl_instruction *instruction)
{
    sl_transfer transfer = sl_classify_transfer(instruction);
    if (!transfer.access || transfer.is_to_coprocessor)
        return (sl_operand){0};
    /* Words may be moved in pairs, or be parts of a vector. */
    return (sl_operand){.size = transfer.size < 4 ? transfer.size : 0,
                        .reads = transfer.access == SL_ACCESS_READ,
                        .writes = transfer.access == SL_ACCESS_WRITE || transfer.is_swap,
                        .is_atomic = transfer.is_swap || is_aarch32_exclusive(instruction),
                        .is_on_stack = is_aarch32_stack(instruction)};
}

sl_operand sl_step_operands(sl_known_registers *registers, const sl_instruction *instruction,
                            const sl_code *code, sl_view view)
{
    uint32_t opcode = instruction->opcode;
    if (instruction->isa != SL_ISA_A64) {
        registers->known = 0;
        return classify_aarch32(instruction);
    }
    if ((opcode & 0x3B000000) == 0x18000000)
        return step_literal(registers, instruction, code, view);
    if ((opcode & 0x0A000000) == 0x08000000)
        return step_a64_transfer(registers, opcode);
    sl_a64_compute(registers, opcode, instruction->address);
    bool zeroes_a_line = (opcode & ~31U) == 0xD50B7420;
    bool is_scalable_transfer = (opcode & 0x9E000000) == 0x84000000;
    return (sl_operand){.reads = is_scalable_transfer,
                        .writes = is_scalable_transfer || zeroes_a_line};
}
