#include "capture/writer.h"

#include "capture/snapshot.h"

#include <ctype.h>
#include <elf.h>
#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct sl_copied_file {
    const sl_file *file;
    const char *name;
} sl_copied_file;

bool sl_snapshot_check_spared(const char *path, sl_error *error)
{
    struct stat status;
    sl_text index = {0};
    sl_put_format(&index, "%.*ssnapshot.ini", (int)(sl_base_name(path) - path), path);
    bool is_part = lstat(path, &status) == 0 &&
                   (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) &&
                   stat(sl_text_string(&index), &status) == 0;
    sl_text_free(&index);
    return !is_part || sl_fail(error, "will not replace %s: it is in a snapshot folder", path);
}

bool sl_snapshot_begin(sl_snapshot_writer *writer, const char *path, sl_error *error)
{
    *writer = (sl_snapshot_writer){0};
    return sl_outfolder_open(&writer->folder, path, error);
}

bool sl_snapshot_end(sl_snapshot_writer *writer, bool keep, sl_error *error)
{
    sl_text_free(&writer->dumps);
    return sl_outfolder_close(&writer->folder, keep, error);
}

bool sl_snapshot_add_file(sl_snapshot_writer *writer, const char *name, const void *bytes,
                          size_t size, sl_error *error)
{
    sl_outfile file;
    return sl_outfolder_add(&writer->folder, name, &file, error) &&
           sl_outfile_close(&file, sl_outfile_write(&file, bytes, size, error), error);
}

bool sl_snapshot_add_text(sl_snapshot_writer *writer, const char *name, sl_text *text,
                          sl_error *error)
{
    size_t size = text->size;
    text->size = 0;
    if (text->failed)
        return sl_fail_memory(error);
    return sl_snapshot_add_file(writer, name, text->bytes, size, error);
}

static const char *make_portable(char *name)
{
    for (char *c = name; c && *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr(".-", *c))
            *c = '_';
    return name;
}

const char *sl_snapshot_copy(sl_snapshot_writer *writer, const char *prefix, const sl_file *file,
                             sl_error *error)
{
    size_t number = 0;
    for (size_t i = 0; i < writer->copy_count; i++) {
        if (writer->copies[i].file == file)
            return writer->copies[i].name;
        number += strncmp(writer->copies[i].name, prefix, strlen(prefix)) == 0;
    }
    sl_arena *arena = &writer->folder.arena;
    const char *name = make_portable(
        sl_arena_printf(arena, error, "%s%zu-%.100s", prefix, number, sl_base_name(file->path)));
    sl_copied_file *copy =
        name ? SL_APPEND(arena, writer->copies, writer->copy_count, error) : NULL;
    if (!copy)
        return NULL;
    *copy = (sl_copied_file){file, name};
    return sl_snapshot_add_file(writer, name, file->bytes, (size_t)file->size, error) ? name : NULL;
}

static bool is_copied_elf(const sl_snapshot_writer *writer, const char *name)
{
    for (const sl_copied_file *copy = writer->copies; copy < writer->copies + writer->copy_count;
         copy++)
        if (strcmp(copy->name, name) == 0)
            return copy->file->size >= EI_NIDENT && memcmp(copy->file->bytes, ELFMAG, SELFMAG) == 0;
    return false;
}

void sl_snapshot_add_dump(sl_snapshot_writer *writer, const char *name, uint64_t address,
                          uint64_t offset, uint64_t size)
{
    if (!offset && size > EI_NIDENT && is_copied_elf(writer, name)) {
        address += EI_NIDENT;
        offset += EI_NIDENT;
        size -= EI_NIDENT;
    }
    sl_put_format(&writer->dumps,
                  "\n[dump%zu]\nfile=%s\naddress=0x%" PRIX64 "\noffset=0x%" PRIX64
                  "\nlength=0x%" PRIX64 "\n",
                  writer->dump_count++, name, address, offset, size);
}

static void put_replacing(sl_text *text, const char *string, const char *special, char instead)
{
    size_t start = text->size;
    sl_put_printable(text, string);
    for (size_t i = start; i < text->size; i++)
        if (strchr(special, text->bytes[i]))
            text->bytes[i] = instead;
}

void sl_put_ini_word(sl_text *text, const char *word)
{
    put_replacing(text, word, "=;#,\"'[(", '_');
}

void sl_put_ini_text(sl_text *text, const char *sentence)
{
    put_replacing(text, sentence, ";", ',');
}

static void put_line(sl_text *text, const char *key, const char *value)
{
    sl_put_ini_word(text, key);
    sl_put_char(text, '=');
    sl_put_ini_word(text, value);
    sl_put_char(text, '\n');
}

/* A device's file has its name, unless that is taken, in any letter case. */
static bool add_device_file(sl_snapshot_writer *writer, sl_text *list, size_t number,
                            const char *device, sl_text *text, sl_error *error)
{
    sl_arena *arena = &writer->folder.arena;
    const char *name = make_portable(sl_arena_printf(arena, error, "%.100s.ini", device));
    if (name && (strcasestr("snapshot.ini trace.ini recording.ini state.ini", name) ||
                 strcasestr(sl_text_string(list), name)))
        name = sl_arena_printf(arena, error, "device%zu-%s", number, name);
    if (!name)
        return false;
    sl_put_format(list, "device%zu=%s\n", number, name);
    return sl_snapshot_add_text(writer, name, text, error);
}

static void put_source(sl_text *text, const sl_device *device)
{
    sl_put(text, "[device]\n");
    put_line(text, "name", device->name);
    sl_put_format(text, "class=trace_source\ntype=%s\n", device->type);
    if (device->assumed)
        sl_put_format(text, "assumed=%s\n", device->assumed);
    sl_put(text, "\n[regs]\n");
    for (size_t i = 0; i < device->register_count; i++)
        put_line(text, device->registers[i].name, device->registers[i].value);
}

static bool add_devices(sl_snapshot_writer *writer, const sl_snapshot_index *index, sl_text *list,
                        sl_text *text, sl_error *error)
{
    for (size_t i = 0; i < index->core_count; i++) {
        const sl_core *core = &index->cores[i];
        sl_put_format(text, "[device]\nname=%s\nclass=core\ntype=%s\n\n[regs]\n%s", core->name,
                      core->type, sl_text_string(&writer->dumps));
        text->failed |= writer->dumps.failed;
        if (!add_device_file(writer, list, i, core->name, text, error))
            return false;
    }
    for (size_t i = 0; i < index->source_count; i++) {
        put_source(text, &index->sources[i]);
        if (!add_device_file(writer, list, index->core_count + i, index->sources[i].name, text,
                             error))
            return false;
    }
    return true;
}

/* Only a monitor has a register of this name. */
static size_t put_sources(sl_text *text, const sl_snapshot_index *index, bool are_monitors)
{
    size_t count = 0;
    for (size_t i = 0; i < index->source_count; i++) {
        if (sl_device_has(&index->sources[i], "TRACEID") != are_monitors)
            continue;
        put_line(text, index->sources[i].name, index->buffer_name);
        count++;
    }
    return count;
}

static void put_topology(sl_text *text, const sl_snapshot_index *index)
{
    if (index->clock_hz)
        sl_put_format(text, "[timestamp]\nfrequency=%" PRIu64 "\n\n", index->clock_hz);
    sl_put(text, "[trace_buffers]\nbuffers=buffer0\n\n[buffer0]\n");
    put_line(text, "name", index->buffer_name);
    sl_put_format(text, "file=" SL_TRACE_FILE "\nformat=%s\n\n[source_buffers]\n",
                  index->is_framed ? "coresight" : "source_data");
    put_sources(text, index, false);
    sl_put(text, "\n[core_trace_sources]\n");
    for (size_t i = 0; i < index->source_count; i++)
        if (index->sources[i].core)
            put_line(text, index->sources[i].core->name, index->sources[i].name);
    size_t without_monitors = text->size;
    sl_put(text, "\n[" SL_MONITOR_SECTION "]\n");
    if (!put_sources(text, index, true))
        text->size = without_monitors;
}

bool sl_snapshot_add_index(sl_snapshot_writer *writer, const sl_snapshot_index *index,
                           sl_error *error)
{
    sl_text list = {0};
    sl_text text = {0};
    bool done = add_devices(writer, index, &list, &text, error);
    put_topology(&text, index);
    done = done && sl_snapshot_add_text(writer, "trace.ini", &text, error);
    sl_put_format(&text,
                  "[snapshot]\nversion=1.0\n%s\n[trace]\nmetadata=trace.ini\n\n[device_list]\n%s",
                  index->is_simulated ? "simulated=true\n" : "", sl_text_string(&list));
    text.failed |= list.failed;
    done = done && sl_snapshot_add_text(writer, "snapshot.ini", &text, error);
    sl_text_free(&list);
    sl_text_free(&text);
    return done;
}
