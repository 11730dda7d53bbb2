#include "base/outfolder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Counts the files in a folder, or removes them. */
static size_t visit(const char *path, bool removes)
{
    size_t count = 0;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        count++;
        if (removes)
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    if (folder)
        closedir(folder);
    return count;
}

bool sl_outfolder_check(const char *path, sl_error *error)
{
    struct stat status;
    if (lstat(path, &status) == 0 && (!S_ISDIR(status.st_mode) || visit(path, false)))
        return sl_fail(error, "will not write %s: it exists already", path);
    return true;
}

bool sl_outfolder_open(sl_outfolder *folder, const char *path, sl_error *error)
{
    *folder = (sl_outfolder){.path = path};
    if (!sl_outfolder_check(path, error))
        return false;
    folder->temporary = sl_arena_array(&folder->arena, PATH_MAX, 1, error);
    for (unsigned attempt = 0; folder->temporary && attempt < SL_PART_ATTEMPTS; attempt++) {
        if (mkdir(sl_part_name(folder->temporary, path, attempt), 0777) == 0)
            return true;
        if (errno != EEXIST)
            break;
    }
    sl_fail(error, "cannot write %s: %s", path, strerror(errno));
    sl_arena_free(&folder->arena);
    return false;
}

bool sl_outfolder_add(sl_outfolder *folder, const char *name, sl_outfile *file, sl_error *error)
{
    const char *path = sl_arena_printf(&folder->arena, error, "%s/%s", folder->temporary, name);
    return path && sl_outfile_open(file, path, -1, error);
}

static void remove_folder(const char *path)
{
    visit(path, true);
    rmdir(path);
}

/* Without this, a power cut can leave the folder in place and lacking some of its files. */
static void sync_names(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return;
    fsync(fd);
    close(fd);
}

static bool put_in_place(sl_outfolder *folder, sl_error *error)
{
    sync_names(folder->temporary);
    if (folder->replaces &&
        renameat2(AT_FDCWD, folder->temporary, AT_FDCWD, folder->path, RENAME_EXCHANGE) == 0) {
        remove_folder(folder->temporary);
        return true;
    }
    /* Where the file system cannot exchange the two, there is a moment with neither. */
    const char *old = sl_arena_printf(&folder->arena, error, "%s.old", folder->temporary);
    if (!old)
        return false;
    bool has_old = folder->replaces && rename(folder->path, old) == 0;
    bool done = rename(folder->temporary, folder->path) == 0 ||
                sl_fail(error, "cannot write %s: %s", folder->path, strerror(errno));
    if (has_old && done)
        remove_folder(old);
    else if (has_old)
        rename(old, folder->path);
    return done;
}

bool sl_outfolder_close(sl_outfolder *folder, bool keep, sl_error *error)
{
    keep = keep && put_in_place(folder, error);
    if (!keep)
        remove_folder(folder->temporary);
    sl_arena_free(&folder->arena);
    return keep;
}
