#include "image/elf_file.h"

#include <elfutils/libdwelf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool check_within_file(const sl_elf *elf, const char *what, uint64_t offset, uint64_t size,
                              sl_error *error)
{
    const sl_file *file = elf->file;
    if (offset <= file->size && size <= file->size - offset)
        return true;
    return sl_fail(error,
                   "%s: cut short at byte %" PRIu64 "; its %s at byte %" PRIu64 " needs %" PRIu64
                   " bytes",
                   file->path, file->size, what, offset, size);
}

static bool fail_libelf(const sl_elf *elf, sl_error *error)
{
    return sl_fail(error, "%s: damaged ELF file: %s", elf->file->path, elf_errmsg(-1));
}

static bool read_header(sl_elf *elf, sl_error *error)
{
    const sl_file *file = elf->file;
    if (file->size < SELFMAG || memcmp(file->bytes, ELFMAG, SELFMAG) != 0)
        return sl_fail(error,
                       "%s: byte 0: not an ELF file; give the program as it was linked, or raw "
                       "code with --image FILE@ADDRESS",
                       file->path);
    if (!check_within_file(elf, "header", 0, sizeof(Elf64_Ehdr), error))
        return false;
    elf_version(EV_CURRENT);
    elf->handle = elf_memory((char *)file->bytes, (size_t)file->size);
    GElf_Ehdr header;
    if (!elf->handle || !gelf_getehdr(elf->handle, &header))
        return fail_libelf(elf, error);
    elf->machine = header.e_machine;
    elf->has_big_endian_code = header.e_machine == EM_ARM &&
                               header.e_ident[EI_DATA] == ELFDATA2MSB &&
                               !(header.e_flags & EF_ARM_BE8);
    /* An object file's DWARF means nothing until it is relocated. */
    elf->lines.was_read = header.e_type == ET_REL;
    return check_within_file(elf, "segment table", header.e_phoff,
                             (uint64_t)header.e_phnum * header.e_phentsize, error) &&
           check_within_file(elf, "section table", header.e_shoff,
                             (uint64_t)header.e_shnum * header.e_shentsize, error);
}

static bool read_segments(sl_elf *elf, sl_error *error)
{
    size_t count;
    if (elf_getphdrnum(elf->handle, &count) != 0)
        return fail_libelf(elf, error);
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr header;
        if (!gelf_getphdr(elf->handle, (int)i, &header))
            return fail_libelf(elf, error);
        if (header.p_type != PT_LOAD || header.p_filesz == 0)
            continue;
        sl_elf_part *part = SL_APPEND(&elf->arena, elf->segments, elf->segment_count, error);
        if (!part || !check_within_file(elf, "segment", header.p_offset, header.p_filesz, error))
            return false;
        *part =
            (sl_elf_part){header.p_offset, header.p_vaddr, header.p_filesz, header.p_flags & PF_X};
    }
    return true;
}

static bool read_code_sections(sl_elf *elf, sl_error *error)
{
    /* A module's sections have no addresses, so its symbols go by their places in the file. */
    GElf_Ehdr file;
    bool is_unlinked = gelf_getehdr(elf->handle, &file) && file.e_type == ET_REL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf->handle, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            return fail_libelf(elf, error);
        elf->has_sections = true;
        if (header.sh_type != SHT_PROGBITS || !(header.sh_flags & SHF_EXECINSTR))
            continue;
        sl_elf_part *part =
            SL_APPEND(&elf->arena, elf->code_sections, elf->code_section_count, error);
        if (!part || !check_within_file(elf, "section", header.sh_offset, header.sh_size, error))
            return false;
        *part = (sl_elf_part){header.sh_offset, is_unlinked ? header.sh_offset : header.sh_addr,
                              header.sh_size, true};
    }
    return true;
}

static bool read_names(sl_elf *elf, sl_error *error)
{
    const void *id = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(elf->handle, &id);
    elf->build_id = id;
    elf->build_id_size = size > 0 ? (size_t)size : 0;
    if (!sl_symbols_read(&elf->symbols, elf->handle, &elf->arena, error))
        return false;
    elf->lines.has_function_at_zero = sl_symbols_find(&elf->symbols, 0);
    return true;
}

bool sl_elf_check_is_arm(const sl_elf *elf, sl_error *error)
{
    if (elf->has_big_endian_code)
        return sl_fail(error, "%s: has big-endian instructions (BE32), which are not supported",
                       elf->file->path);
    return elf->machine == EM_ARM || elf->machine == EM_AARCH64 ||
           sl_fail(error, "%s: is for ELF machine %u, not for Arm", elf->file->path, elf->machine);
}

sl_elf *sl_elf_open(const sl_file *file, sl_error *error)
{
    sl_elf *elf = calloc(1, sizeof *elf);
    if (!elf) {
        sl_fail_memory(error);
        return NULL;
    }
    elf->file = file;
    sl_lines_init(&elf->lines);
    if (read_header(elf, error) && read_segments(elf, error) && read_code_sections(elf, error) &&
        read_names(elf, error))
        return elf;
    sl_elf_close(elf);
    return NULL;
}

void sl_elf_close(sl_elf *elf)
{
    if (!elf)
        return;
    sl_lines_free(&elf->lines);
    elf_end(elf->handle);
    sl_arena_free(&elf->arena);
    free(elf);
}
