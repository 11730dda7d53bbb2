/* snapshot.ini, the index of the other files. */
#include "capture/snapshot.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_DEVICES = 2048, MAX_INI_MIB = 64 };

bool sl_snapshot_blame(sl_snapshot *snapshot, const sl_ini *ini, const sl_ini_entry *entry)
{
    sl_error cause = *snapshot->error;
    return sl_fail(snapshot->error, "%s:%u: %s", ini->path, entry->line, cause.message);
}

static bool check_version(const sl_snapshot *snapshot, const sl_ini *index)
{
    const sl_ini_entry *entry;
    if (!sl_ini_find(index, "snapshot", "version", &entry, snapshot->error))
        return false;
    const char *version = entry ? sl_ini_unquote(entry->value) : "1";
    if (!entry || (version[0] == '1' && (!version[1] || version[1] == '.')))
        return true;
    return sl_fail(snapshot->error, "%s:%u: snapshot version \"%s\"; only version 1 is known",
                   index->path, entry->line, version);
}

static bool read_simulated(const sl_snapshot *snapshot, const sl_ini *index)
{
    const sl_ini_entry *entry;
    if (!sl_ini_find(index, "snapshot", "simulated", &entry, snapshot->error))
        return false;
    const char *value = entry ? sl_ini_unquote(entry->value) : "false";
    snapshot->capture->simulated =
        strcasecmp(value, "false") != 0 && strcasecmp(value, "no") != 0 && strcmp(value, "0") != 0;
    return true;
}

static bool read_named_ini(sl_snapshot *snapshot, const sl_ini *index, const sl_ini_entry *entry,
                           const char *path, sl_ini *ini)
{
    const sl_file *file = sl_snapshot_map(snapshot, path, snapshot->error);
    if (!file)
        return sl_snapshot_blame(snapshot, index, entry);
    snapshot->ini_size += file->size;
    if (snapshot->ini_size >> 20 >= MAX_INI_MIB)
        return sl_fail(snapshot->error,
                       "%s:%u: the .ini files together are over the limit of %d MiB", index->path,
                       entry->line, MAX_INI_MIB);
    return sl_ini_read(ini, file, snapshot->arena, snapshot->error);
}

static bool read_devices(sl_snapshot *snapshot, const sl_ini *index)
{
    unsigned count = 0;
    for (const sl_ini_entry *entry = NULL; (entry = sl_ini_next(index, "device_list", entry));) {
        if (++count > MAX_DEVICES)
            return sl_fail(snapshot->error, "%s:%u: more than %d devices, the limit", index->path,
                           entry->line, MAX_DEVICES);
        const char *path = sl_snapshot_path(snapshot, entry->value);
        sl_ini ini;
        if (!path)
            return false;
        if (access(path, F_OK) != 0 && errno == ENOENT) {
            sl_warn(snapshot->warnings, "device-missing", "%s:%u: %s: %s", index->path, entry->line,
                    path, strerror(ENOENT));
            snapshot->lacks_device_file = true;
        } else if (!read_named_ini(snapshot, index, entry, path, &ini) ||
                   !sl_snapshot_read_device(snapshot, &ini)) {
            return false;
        }
    }
    return count || sl_fail(snapshot->error, "%s: there is no [device_list] section with a device",
                            index->path);
}

static bool read_metadata(sl_snapshot *snapshot, const sl_ini *index)
{
    const sl_ini_entry *entry = sl_ini_require(index, "trace", "metadata", snapshot->error);
    const char *path = entry ? sl_snapshot_path(snapshot, entry->value) : NULL;
    sl_ini ini;
    return path && read_named_ini(snapshot, index, entry, path, &ini) &&
           sl_snapshot_read_topology(snapshot, &ini);
}

bool sl_snapshot_read(sl_capture *capture, bool is_folder, const sl_reading *reading)
{
    sl_error *error = reading->error;
    sl_snapshot snapshot = {.capture = capture,
                            .arena = &capture->arena,
                            .files = reading->files,
                            .warnings = reading->warnings,
                            .symfs = reading->options->symfs,
                            .error = error};
    const char *path = capture->path;
    if (is_folder)
        path = sl_arena_printf(snapshot.arena, error, "%s%ssnapshot.ini", path,
                               sl_base_name(path)[0] ? "/" : "");
    if (!path)
        return false;
    if (is_folder && access(path, F_OK) != 0 && errno == ENOENT)
        return sl_fail(error,
                       "%s: No such file, so the folder is not a snapshot; give a snapshot folder, "
                       "a perf.data or a dump",
                       path);
    snapshot.folder =
        sl_arena_printf(snapshot.arena, error, "%.*s", (int)(sl_base_name(path) - path), path);
    const sl_file *file = snapshot.folder ? sl_files_map(snapshot.files, path, error) : NULL;
    sl_ini index;
    return file && sl_ini_read(&index, file, snapshot.arena, error) &&
           check_version(&snapshot, &index) && read_simulated(&snapshot, &index) &&
           sl_recording_read(&snapshot) && read_devices(&snapshot, &index) &&
           read_metadata(&snapshot, &index);
}
