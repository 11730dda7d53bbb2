#include "timeline/finder.h"

#include "base/text.h"
#include "image/load.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct search {
    const sl_finder *finder;
    const sl_change *mapping;
    sl_elf *match;
    const sl_elf *other_build;
    sl_error unusable; /* about the first file that is there, and is no good */
} search;

typedef struct hex_id {
    char digits[2 * SL_PERF_BUILD_ID_SIZE + 1];
} hex_id;

/* Older files do not say how long an ID is. Linkers write 8, 16 or 20 bytes. */
static const size_t id_sizes[] = {8, 16, SL_PERF_BUILD_ID_SIZE};

static bool fits(const uint8_t *id, size_t size)
{
    static const uint8_t zeros[SL_PERF_BUILD_ID_SIZE] = {0};
    return memcmp(id + size, zeros, sizeof zeros - size) == 0;
}

static hex_id in_hex(const uint8_t *id, size_t size)
{
    hex_id hex = {""};
    for (size_t i = 0; i < SL_MIN(size, SL_PERF_BUILD_ID_SIZE); i++)
        snprintf(hex.digits + 2 * i, 3, "%02x", id[i]);
    return hex;
}

static bool is_recorded_build(const sl_elf *elf, const uint8_t *id)
{
    size_t size = SL_MIN(elf->build_id_size, SL_PERF_BUILD_ID_SIZE);
    return !sl_has_build_id(id) || (size && memcmp(elf->build_id, id, size) == 0 && fits(id, size));
}

static bool ran_on_arm(const sl_perf_system *recorded)
{
    const char *machine = recorded->machine ? recorded->machine : "";
    return recorded->has_trace || strncmp(machine, "arm", 3) == 0 ||
           strncmp(machine, "aarch64", 7) == 0;
}

static sl_elf *open_usable(const sl_finder *finder, const char *path, sl_error *why_not)
{
    const sl_file *file = sl_files_map(finder->files, path, why_not);
    if (file && (file->size < SELFMAG || memcmp(file->bytes, ELFMAG, SELFMAG) != 0)) {
        sl_fail(why_not, "%s: not an ELF file; if it is compressed, unpack it", path);
        return NULL;
    }
    sl_elf *elf = file ? sl_code_open_elf(finder->code, file, why_not) : NULL;
    /* Samples can be of any machine; but with no build ID, the host's file must not name them. */
    if (!elf || !ran_on_arm(finder->recorded))
        return elf;
    if (!sl_elf_check_is_arm(elf, why_not))
        return NULL;
    if (!finder->recorded->has_trace || elf->code_section_count || !elf->has_sections)
        return elf;
    sl_fail(why_not, "%s: holds debug information, and no code", path);
    return NULL;
}

SL_PRINTF(2) static void try_path(search *s, const char *format, ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    /* In perf's cache the kernel's entry is a folder that may hold only its symbols. */
    struct stat status;
    if (s->match || size < 0 || size >= PATH_MAX || stat(path, &status) != 0 ||
        S_ISDIR(status.st_mode))
        return;
    sl_error later;
    sl_elf *elf = open_usable(s->finder, path, s->unusable.kind ? &later : &s->unusable);
    if (elf && is_recorded_build(elf, s->mapping->build_id))
        s->match = elf;
    else if (!s->other_build)
        s->other_build = elf;
}

static void try_cache(search *s, const char *folder, const char *subfolder)
{
    /* An entry is a folder, or in old caches the file itself. */
    static const char *const names[] = {"/elf", "/vdso", ""};
    const uint8_t *id = s->mapping->build_id;
    if (!folder || !*folder || !sl_has_build_id(id))
        return;
    for (size_t i = 0; i < SL_COUNT(id_sizes); i++) {
        hex_id hex = in_hex(id, id_sizes[i]);
        for (size_t j = 0; j < SL_COUNT(names) && fits(id, id_sizes[i]); j++)
            try_path(s, "%s%s/.build-id/%.2s/%s%s", folder, subfolder, hex.digits, hex.digits + 2,
                     names[j]);
    }
}

static void try_kernels(search *s, const char *root)
{
    const char *release = s->finder->recorded->release;
    if (s->finder->symfs) {
        try_path(s, "%s/vmlinux", root);
        try_path(s, "%s/boot/vmlinux", root);
    }
    if (!release)
        return;
    try_path(s, "%s/boot/vmlinux-%s", root, release);
    try_path(s, "%s/usr/lib/debug/boot/vmlinux-%s", root, release);
    try_path(s, "%s/lib/modules/%s/build/vmlinux", root, release);
    try_path(s, "%s/usr/lib/debug/lib/modules/%s/vmlinux", root, release);
}

static void try_everywhere(search *s)
{
    const char *symfs = s->finder->symfs;
    const char *path = s->mapping->path;
    if (s->mapping->kind == SL_CHANGE_MAP_KERNEL)
        try_kernels(s, symfs ? symfs : "");
    else if (path[0] == '/' && path[1] != '/') /* not "[vdso]" or "//anon" */
        try_path(s, "%s%s", symfs ? symfs : "", path);
    try_cache(s, symfs, "/.debug");
    try_cache(s, getenv("PERF_BUILDID_DIR"), "");
    try_cache(s, getenv("HOME"), "/.debug");
}

static void warn_of_other_build(const search *s)
{
    const sl_elf *elf = s->other_build;
    const uint8_t *id = s->mapping->build_id;
    size_t size = 0;
    while (!fits(id, id_sizes[size]))
        size++;
    sl_warn(s->finder->warnings, "image-mismatch",
            "%s is not used: its build ID is %s, and that of the %s that ran is %s",
            elf->file->path,
            elf->build_id_size ? in_hex(elf->build_id, elf->build_id_size).digits : "missing",
            s->mapping->path, in_hex(id, id_sizes[size]).digits);
}

bool sl_find_mapped_file(sl_finder *finder, const sl_change *mapping, sl_found *found)
{
    search s = {.finder = finder, .mapping = mapping};
    try_everywhere(&s);
    *found = (sl_found){.elf = s.match};
    if (s.match)
        return true;
    if (s.other_build) {
        if (++finder->other_builds <= SL_MAX_FILES_NAMED)
            warn_of_other_build(&s);
        else
            sl_warn(finder->warnings, "image-mismatch",
                    "more files are of another build than the one that ran, and are not used");
        return true;
    }
    if (s.unusable.kind)
        found->reason =
            sl_arena_printf(&finder->code->arena, finder->error, "%s", s.unusable.message);
    else if (mapping->kind == SL_CHANGE_MAP_KERNEL)
        found->reason = "put its vmlinux at the top of --symfs";
    else if (mapping->path[0] != '/' || mapping->path[1] == '/')
        found->reason = "it has no file; give a copy of that memory with --image";
    else
        found->reason = "it is neither under --symfs nor in perf's build-ID cache";
    return found->reason;
}
