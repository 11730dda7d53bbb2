#include "capture/recording.h"

#include "base/checksum.h"
#include "base/encoding.h"
#include "base/text.h"
#include "capture/snapshot.h"
#include "capture/writer.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TEXT = 4 << 20, MAX_LISTED = 256 };

static const struct {
    const char *name;
    const char *code;
    const char *caveat;
} fills[SL_FILLS] = {
    [SL_FILL_PARTIAL] = {"partial", NULL, NULL},
    [SL_FILL_WRAPPED] = {"wrapped", "buffer-wrapped",
                         "wrapped, so the start of the run was overwritten and this is its end; to "
                         "keep more, use a larger buffer or trace less"},
    [SL_FILL_FULL] =
        {"full", "buffer-full",
         "filled up, so this is the start of the run and the rest was not recorded; to "
         "keep more, use a larger buffer or trace less"},
    [SL_FILL_UNBOUNDED] = {"unbounded", "pointer-lost",
                           "lost its write pointer; the trace starts in order, but its end may be "
                           "left from an earlier run"},
    [SL_FILL_UNORDERED] = {"unordered", "pointer-lost",
                           "lost its write pointer and may have wrapped; older trace then follows "
                           "the newest, or is left from an earlier run, so the last event need not "
                           "be the last that happened"},
};

const char *sl_fill_name(sl_buffer_fill fill)
{
    return fills[fill].name;
}

const char *sl_fill_caveat(sl_buffer_fill fill, const char **code)
{
    *code = fills[fill].code;
    return fills[fill].caveat;
}

/* Leaves `file` NULL where the folder has none of that name. */
static bool map_optional(sl_snapshot *snapshot, const char *name, const sl_file **file)
{
    const char *path =
        sl_arena_printf(snapshot->arena, snapshot->error, "%s%s", snapshot->folder, name);
    if (!path || access(path, F_OK) != 0)
        return path;
    *file = sl_snapshot_map(snapshot, path, snapshot->error);
    return *file;
}

/* With LF for each line end, and without the last. */
static bool read_text(sl_snapshot *snapshot, const char *name, char **text)
{
    const sl_file *file = NULL;
    if (!map_optional(snapshot, name, &file))
        return false;
    if (!file)
        return true;
    char *start = sl_file_is_within(file, MAX_TEXT, snapshot->error)
                      ? sl_file_text(file, snapshot->arena, snapshot->error)
                      : NULL;
    if (!start)
        return false;
    char *end = start;
    for (const char *from = start; *from; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *end++ = (char)(*from == '\r' ? '\n' : *from);
    while (end > start && end[-1] == '\n')
        end--;
    *end = '\0';
    *text = *start ? start : NULL;
    return true;
}

static bool read_settings(sl_snapshot *snapshot, sl_recording *recording)
{
    char *rest = NULL;
    if (!read_text(snapshot, "settings.txt", &rest))
        return false;
    for (char *line; (line = strsep(&rest, "\n"));) {
        sl_make_printable(line);
        char *name = strsep(&line, "=");
        if (!line)
            continue;
        sl_saved_setting *setting = SL_APPEND(snapshot->arena, recording->settings,
                                              recording->setting_count, snapshot->error);
        if (!setting)
            return false;
        *setting = (sl_saved_setting){sl_ini_unquote(name), sl_ini_unquote(line)};
    }
    return true;
}

static char *in_lower_case(char *word)
{
    for (char *c = word; c && *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return word;
}

/* Each entry is "KIND ADDRESS SIZE NAME". */
static bool read_memory(sl_snapshot *snapshot, const sl_ini *ini, sl_recording *recording)
{
    for (const sl_ini_entry *entry = NULL; (entry = sl_ini_next(ini, "memory", entry));) {
        char *rest = sl_ini_unquote(entry->value);
        sl_memory_range range = {.kind = in_lower_case(sl_ini_next_word(&rest))};
        const char *address = sl_ini_next_word(&rest);
        const char *size = sl_ini_next_word(&rest);
        if (!size || !sl_parse_number(address, &range.address) ||
            !sl_parse_number(size, &range.size))
            return sl_fail(snapshot->error, "%s:%u: expected a kind, an address, a size and a name",
                           ini->path, entry->line);
        range.name = sl_ini_unquote(rest);
        sl_make_printable(rest);
        sl_memory_range *added =
            SL_APPEND(snapshot->arena, recording->memory, recording->memory_count, snapshot->error);
        if (!added)
            return false;
        *added = range;
    }
    return true;
}

/* Each entry is "TICKS NS ERROR WALL". */
static bool read_pairs(sl_snapshot *snapshot, const sl_ini *ini, sl_recording *recording)
{
    size_t count = 0;
    for (const sl_ini_entry *entry = NULL; (entry = sl_ini_next(ini, "clocks", entry)); count++) {
        sl_clock_pair *pair = &recording->pairs[count > 0];
        uint64_t *numbers[] = {&pair->ticks, &pair->ns, &pair->error, &pair->wall_ns};
        char *rest = sl_ini_unquote(entry->value);
        for (size_t i = 0; i < SL_COUNT(numbers); i++) {
            const char *word = sl_ini_next_word(&rest);
            if (!word || !sl_parse_number(word, numbers[i]))
                return sl_fail(snapshot->error,
                               "%s:%u: expected ticks and three times in nanoseconds", ini->path,
                               entry->line);
        }
    }
    recording->has_pairs = count > 1;
    return true;
}

static char *value_of(const sl_ini *ini, const char *key)
{
    const sl_ini_entry *entry;
    sl_error ambiguous;
    return sl_ini_find(ini, "recording", key, &entry, &ambiguous) && entry
               ? sl_ini_unquote(entry->value)
               : NULL;
}

static bool read_format(sl_snapshot *snapshot, const sl_ini *ini, sl_recording *recording)
{
    const sl_ini_entry *entry = sl_ini_require(ini, "recording", "format", snapshot->error);
    uint64_t format = 0;
    if (!entry || !sl_ini_number(ini, entry, &format, snapshot->error))
        return false;
    recording->version = value_of(ini, "sightline");
    if (format > SL_RECORDING_FORMAT)
        return sl_fail(snapshot->error,
                       "%s:%u: this capture has format %" PRIu64 ", from sightline %s, and version "
                       "%s reads up to format %d; use a newer sightline",
                       ini->path, entry->line, format,
                       recording->version ? recording->version : "of another version", sl_version(),
                       SL_RECORDING_FORMAT);
    recording->format = (unsigned)format;
    return true;
}

static bool repeat_warnings(sl_snapshot *snapshot, const sl_ini *ini)
{
    for (const sl_ini_entry *entry = NULL; (entry = sl_ini_next(ini, "warnings", entry));) {
        const char *code =
            in_lower_case(sl_arena_printf(snapshot->arena, snapshot->error, "%s", entry->key));
        if (!code)
            return false;
        if (!code[strspn(code, "abcdefghijklmnopqrstuvwxyz-")])
            sl_warn(snapshot->warnings, code, "%s: %s", snapshot->capture->path,
                    sl_ini_unquote(entry->value));
    }
    return true;
}

static bool check_count(sl_snapshot *snapshot, const sl_ini *ini, const char *section)
{
    unsigned count = 0;
    for (const sl_ini_entry *entry = NULL; (entry = sl_ini_next(ini, section, entry));)
        if (++count > MAX_LISTED)
            return sl_fail(snapshot->error, "%s:%u: more than %d %s, the limit", ini->path,
                           entry->line, MAX_LISTED, section);
    return true;
}

static bool read_fill(sl_snapshot *snapshot, const sl_ini *ini, sl_recording *recording)
{
    const sl_ini_entry *entry = sl_ini_require(ini, "recording", "fill", snapshot->error);
    if (!entry)
        return false;
    unsigned fill = 0;
    while (fill < SL_FILLS && strcasecmp(sl_ini_unquote(entry->value), fills[fill].name) != 0)
        fill++;
    if (fill == SL_FILLS)
        return sl_fail(snapshot->error, "%s:%u: unknown fill \"%s\"", ini->path, entry->line,
                       entry->value);
    recording->fill = (sl_buffer_fill)fill;
    if (fills[fill].caveat)
        sl_warn(snapshot->warnings, fills[fill].code, "%s: the buffer %s", snapshot->capture->path,
                fills[fill].caveat);
    return true;
}

/* A cut between two frames would not show in the trace itself. */
static void read_length(sl_snapshot *snapshot, const sl_ini *ini, sl_recording *recording)
{
    const char *bytes = value_of(ini, "bytes");
    const char *crc = value_of(ini, "crc32");
    const char *path =
        sl_arena_printf(snapshot->arena, snapshot->error, "%s" SL_TRACE_FILE, snapshot->folder);
    if (!bytes || !sl_parse_number(bytes, &recording->bytes))
        return;
    recording->has_checksum = crc && sl_parse_number(crc, &recording->crc32);
    struct stat status;
    if (path && stat(path, &status) == 0 && (uint64_t)status.st_size < recording->bytes)
        sl_warn(snapshot->warnings, "truncated",
                "%s: has %" PRIu64 " of the %" PRIu64 " bytes that were recorded; copy it again",
                path, (uint64_t)status.st_size, recording->bytes);
}

bool sl_recording_is_intact(const sl_capture *capture, sl_error *change)
{
    const sl_recording *recording = &capture->recording;
    if (!recording->has_checksum || capture->buffer_count != 1)
        return true;
    const sl_file empty = {.path = SL_TRACE_FILE};
    const sl_file *file = capture->buffers->extent_count ? capture->buffers->extents->file : &empty;
    if (file->size != recording->bytes)
        return sl_fail(change, "%s: has %" PRIu64 " bytes, and was recorded with %" PRIu64,
                       file->path, file->size, recording->bytes);
    uint32_t crc;
    return sl_file_crc32(file, &crc, change) &&
           (crc == recording->crc32 ||
            sl_fail(change,
                    "%s: has the CRC-32 0x%08" PRIX32 ", and was recorded with 0x%08" PRIX64,
                    file->path, crc, recording->crc32));
}

static bool read_markers(sl_snapshot *snapshot, const sl_ini *ini, sl_recording *recording)
{
    const char *name = value_of(ini, "markers");
    if (!name || !map_optional(snapshot, name, &recording->markers_file))
        return !name;
    if (!recording->markers_file)
        sl_warn(snapshot->warnings, "markers-missing",
                "%s%s is missing, so markers have no names; give them with --markers",
                snapshot->folder, name);
    return true;
}

static bool read_descriptions(sl_snapshot *snapshot, const sl_ini *ini, sl_recording *recording)
{
    for (const sl_ini_entry *entry = NULL; (entry = sl_ini_next(ini, "descriptions", entry));) {
        const char *path = sl_snapshot_path(snapshot, entry->value);
        const sl_file *file = path ? sl_snapshot_map(snapshot, path, snapshot->error) : NULL;
        if (!file)
            return sl_snapshot_blame(snapshot, ini, entry);
        const sl_file **added = (const sl_file **)sl_arena_append(
            snapshot->arena, (void *)&recording->descriptions, &recording->description_count,
            sizeof(const sl_file *), snapshot->error);
        if (!added)
            return false;
        *added = file;
    }
    return true;
}

static bool read_facts(sl_snapshot *snapshot, const sl_ini *ini, sl_recording *recording)
{
    recording->target = in_lower_case(value_of(ini, "target"));
    recording->platform = value_of(ini, "platform");
    recording->end = in_lower_case(value_of(ini, "end"));
    recording->end_text = value_of(ini, "end_text");
    recording->sink = value_of(ini, "sink");
    const char *size = value_of(ini, "buffer_size");
    if (size)
        sl_parse_number(size, &recording->buffer_size);
    char *note = NULL;
    char *command = NULL;
    bool done =
        read_text(snapshot, "note.txt", &note) && read_text(snapshot, "command.txt", &command);
    recording->note = note;
    recording->command = command;
    return done;
}

bool sl_recording_read(sl_snapshot *snapshot)
{
    sl_recording *recording = &snapshot->capture->recording;
    const sl_file *file = NULL;
    sl_ini ini;
    if (!map_optional(snapshot, "recording.ini", &file))
        return false;
    if (!file)
        return true;
    if (!sl_ini_read(&ini, file, snapshot->arena, snapshot->error) ||
        !read_format(snapshot, &ini, recording) || !check_count(snapshot, &ini, "warnings") ||
        !check_count(snapshot, &ini, "descriptions") || !repeat_warnings(snapshot, &ini))
        return false;
    read_length(snapshot, &ini, recording);
    return read_facts(snapshot, &ini, recording) && read_fill(snapshot, &ini, recording) &&
           read_memory(snapshot, &ini, recording) && read_pairs(snapshot, &ini, recording) &&
           read_settings(snapshot, recording) && read_markers(snapshot, &ini, recording) &&
           read_descriptions(snapshot, &ini, recording) &&
           map_optional(snapshot, "platform.xml", &recording->platform_file) &&
           map_optional(snapshot, "state.ini", &recording->state_file);
}

bool sl_is_filter_of(const sl_saved_setting *setting, const char *unit)
{
    static const char *const filters[] = {"Include Range", "Exclude Range",   "Start At",
                                          "Stop At",       "Context ID",      "PID",
                                          "VMID",          "Exception Levels"};
    size_t size = strlen(unit);
    bool is_its_own = strncmp(setting->name, unit, size) == 0 && setting->name[size] == '.';
    bool is_filter = strcmp(setting->name, "Trigger.Start") == 0;
    for (size_t i = 0; is_its_own && i < SL_COUNT(filters); i++)
        is_filter |= strcmp(setting->name + size + 1, filters[i]) == 0;
    return is_filter && setting->value[0];
}
