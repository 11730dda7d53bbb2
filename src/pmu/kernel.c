#include "pmu/kernel.h"

#include "base/clock.h"
#include "base/format.h"
#include "base/options.h"
#include "event/time.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

const char *sl_pmu_keep(sl_pmu_kernel *kernel, sl_text *text)
{
    sl_error ignored;
    const char *kept = sl_arena_printf(&kernel->arena, &ignored, "%s", sl_text_string(text));
    kernel->is_out_of_memory |= !kept || text->failed;
    sl_text_free(text);
    return kept ? kept : "";
}

const char *sl_pmu_format(sl_pmu_kernel *kernel, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sl_text text = {0};
    sl_put_vformat(&text, format, arguments);
    va_end(arguments);
    return sl_pmu_keep(kernel, &text);
}

const char *sl_pmu_word(sl_pmu_kernel *kernel, const char *text, size_t size)
{
    for (; size && isspace((unsigned char)*text); size--)
        text++;
    while (size && isspace((unsigned char)text[size - 1]))
        size--;
    return sl_pmu_format(kernel, "%.*s", (int)size, text);
}

bool sl_pmu_is_sound(const sl_pmu_kernel *kernel)
{
    return !kernel->is_out_of_memory || sl_fail_memory(kernel->error);
}

/* Files of /proc and /sys do not know their size. */
bool sl_pmu_read_file(const char *path, sl_text *text)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
        sl_put_bytes(text, piece, size);
    bool is_read = !ferror(file) && !text->failed;
    fclose(file);
    return is_read;
}

const char *sl_pmu_read_line(sl_pmu_kernel *kernel, const char *folder, const char *name)
{
    sl_text text = {0};
    if (!sl_pmu_read_file(sl_pmu_format(kernel, "%s/%s", folder, name), &text)) {
        sl_text_free(&text);
        return NULL;
    }
    text.size = strcspn(sl_text_string(&text), "\r\n");
    return sl_pmu_keep(kernel, &text);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

const char *const *sl_pmu_read_folder(sl_pmu_kernel *kernel, const char *path)
{
    static const char *const none[] = {NULL};
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, versionsort);
    if (count < 0)
        return none;
    sl_error ignored;
    const char **names = sl_arena_array(&kernel->arena, (size_t)count + 1, sizeof *names, &ignored);
    for (int i = 0; i < count; i++) {
        if (names)
            names[i] = sl_pmu_format(kernel, "%s", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    kernel->is_out_of_memory |= !names;
    errno = 0;
    return names ? names : none;
}

int64_t sl_pmu_setting(const sl_pmu_kernel *kernel, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/proc/sys/kernel/%s", kernel->options.root, name);
    sl_text text = {0};
    int64_t value = SL_NO_SETTING;
    if (sl_pmu_read_file(path, &text) && text.size)
        value = strtoll(sl_text_string(&text), NULL, 10);
    sl_text_free(&text);
    return value;
}

uint64_t sl_pmu_now(void)
{
    return sl_now_ns(SL_PMU_TIME_BASE);
}

static void find_online_cpus(sl_pmu_kernel *kernel)
{
    const char *list =
        sl_pmu_read_line(kernel, kernel->options.root, "sys/devices/system/cpu/online");
    if (!list || !sl_cpus_parse(list, &kernel->online))
        sl_cpus_parse(sl_pmu_format(kernel, "0-%ld", sysconf(_SC_NPROCESSORS_ONLN) - 1),
                      &kernel->online);
}

bool sl_pmu_kernel_open(sl_pmu_kernel *kernel, const sl_pmu_options *options, sl_error *error)
{
    *kernel = (sl_pmu_kernel){.error = error};
    if (!SL_COPY_OPTIONS(&kernel->options, options, error))
        return false;
    if (!kernel->options.root)
        kernel->options.root = "";
    uname(&kernel->names);
    find_online_cpus(kernel);
    sl_pmu_negotiate(kernel);
    return sl_pmu_find_units(kernel) && sl_pmu_is_sound(kernel);
}

void sl_pmu_kernel_close(sl_pmu_kernel *kernel)
{
    sl_arena_free(&kernel->arena);
}
