/* Saying how far a run has come, for a user who wonders whether it has locked up. */
#include "base/text.h"
#include "cpu/core.h"
#include "cpu/cpu.h"
#include "image/elf_file.h"

#include <inttypes.h>

static void put_place(sl_text *text, sl_elf *elf, uint64_t address)
{
    const sl_symbol *symbol = elf ? sl_symbols_find(&elf->symbols, address) : NULL;
    unsigned line;
    const char *file = symbol ? sl_lines_find(&elf->lines, elf->handle, address, &line) : NULL;
    if (symbol) {
        sl_put(text, "in ");
        sl_put_printable(text, symbol->name);
    } else {
        sl_put_format(text, "at 0x%" PRIx64, address);
    }
    if (file) {
        sl_put(text, " (");
        sl_put_printable(text, sl_base_name(file));
        sl_put_format(text, ":%u)", line);
    }
}

void cpu_put_progress(const board *self, sl_text *text)
{
    const cpu *cores = self->cpu;
    sl_files files = {0};
    sl_error ignored;
    const sl_file *file = sl_files_map(&files, cores->program, &ignored);
    sl_elf *elf = file ? sl_elf_open(file, &ignored) : NULL;
    sl_put(text, "the program is still running, after ");
    sl_put_thousands(text, self->instructions);
    sl_put(text, " instructions of the ");
    sl_put_thousands(text, cores->limit);
    sl_put(text, " at which the board stops it");
    const char *joint = ":";
    for (const core *each = cores->cores; each < cores->cores + cores->count; each++) {
        if (each->state == CORE_OFF)
            continue;
        bool is_awake = each->state == CORE_AWAKE;
        sl_put_format(text, "%s core %u %s ", joint, each->number, is_awake ? "is" : "waits");
        put_place(text, elf, sl_pc_address(is_awake ? each->pc : each->step.pc));
        joint = ",";
    }
    if (elf)
        sl_elf_close(elf);
    sl_files_close(&files);
}
