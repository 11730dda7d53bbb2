/* Loading a bare-metal ELF file. */
#include "cpu/core.h"

#include <err.h>
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { PHYSICAL_BITS = 44 };

static void check_header(const board *self, const GElf_Ehdr *header, const char *path)
{
    bool aarch64 = header->e_machine == EM_AARCH64;
    if (!aarch64 && header->e_machine != EM_ARM)
        errx(EXIT_FAILURE, "%s is not for Arm: its ELF machine is %u", path, header->e_machine);
    if (header->e_ident[EI_DATA] != ELFDATA2LSB)
        errx(EXIT_FAILURE, "%s is big-endian, and the board is not", path);
    if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
        errx(EXIT_FAILURE, "%s is not a linked program: its ELF type is %u", path, header->e_type);
    if (header->e_entry >> PHYSICAL_BITS)
        errx(EXIT_FAILURE,
             "%s starts at 0x%" PRIx64 ", and the cores' physical addresses have %d bits", path,
             header->e_entry, PHYSICAL_BITS);
    if (aarch64 && !self->cpu->is_armv8)
        errx(EXIT_FAILURE, "%s is for AArch64, and the cores of %s run only A32 and Thumb", path,
             self->platform->name);
}

static void place(board *self, uint64_t address, const GElf_Phdr *segment, const char *bytes,
                  const char *path)
{
    const uint64_t largest = UINT64_C(1) << 32;
    uint64_t end = self->cpu->aarch64 ? UINT64_MAX - MEMORY_PAGE : largest;
    if (segment->p_memsz > largest || address > end - segment->p_memsz)
        errx(EXIT_FAILURE,
             "%s has a segment at 0x%" PRIx64 " that is over 4 GiB, or past the last address", path,
             address);
    memory_claim_ram(self, address, segment->p_memsz);
    if (segment->p_flags & PF_X)
        memory_surround(self, address);
    memory_write(self, address, bytes, segment->p_filesz);
}

/* A segment goes where it is linked, and to its load address too, for start code that copies it. */
static void load_segment(board *self, Elf *elf, const GElf_Phdr *segment, const char *path)
{
    size_t size;
    const char *file = elf_rawfile(elf, &size);
    if (segment->p_filesz > segment->p_memsz ||
        (segment->p_filesz &&
         (segment->p_offset > size || segment->p_filesz > size - segment->p_offset)))
        errx(EXIT_FAILURE, "%s is cut short or damaged, in the segment at 0x%" PRIx64, path,
             segment->p_vaddr);
    const char *bytes = file + (segment->p_filesz ? segment->p_offset : 0);
    if (segment->p_paddr != segment->p_vaddr && segment->p_filesz)
        place(self, segment->p_paddr, segment, bytes, path);
    place(self, segment->p_vaddr, segment, bytes, path);
}

/* A Linux compiler names a dynamic linker even in a program that has no use for one. */
static bool needs_library(Elf *elf, const GElf_Phdr *dynamic)
{
    Elf_Data *entries =
        elf_getdata_rawchunk(elf, (int64_t)dynamic->p_offset, dynamic->p_filesz, ELF_T_DYN);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag == DT_NEEDED)
            return true;
    return false;
}

static void load_segments(board *self, Elf *elf, const GElf_Ehdr *header, const char *path)
{
    bool holds_entry = false;
    for (int i = 0; i < header->e_phnum; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(elf, i, &segment))
            errx(EXIT_FAILURE, "%s is cut short or damaged: %s", path, elf_errmsg(-1));
        if (segment.p_type == PT_DYNAMIC && needs_library(elf, &segment))
            errx(EXIT_FAILURE, "%s needs shared libraries; the board runs bare-metal programs",
                 path);
        if (segment.p_type != PT_LOAD)
            continue;
        load_segment(self, elf, &segment, path);
        holds_entry |= header->e_entry - segment.p_vaddr < segment.p_filesz ||
                       header->e_entry - segment.p_paddr < segment.p_filesz;
    }
    if (!holds_entry)
        errx(EXIT_FAILURE, "%s has no code at its entry point, 0x%" PRIx64, path, header->e_entry);
}

void program_load(board *self, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        err(EXIT_FAILURE, "cannot open %s", path);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header))
        errx(EXIT_FAILURE, "%s is not an ELF file", path);
    check_header(self, &header, path);
    self->cpu->aarch64 = header.e_machine == EM_AARCH64;
    self->cpu->entry = header.e_entry;
    load_segments(self, elf, &header, path);
    elf_end(elf);
    close(descriptor);
}
