#include "base/outfile.h"

#include "base/bits.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_SUFFIX = 32 };

static bool fail_system(const sl_outfile *out, sl_error *error)
{
    return sl_fail_as(error, errno == EPIPE ? SL_ERROR_CLOSED : SL_ERROR_FAILED,
                      "cannot write %s: %s", out->path ? out->path : "the output", strerror(errno));
}

const char *sl_part_name(char name[PATH_MAX], const char *path, unsigned attempt)
{
    size_t size = strlen(path);
    while (size > 1 && path[size - 1] == '/')
        size--;
    const char *slash = memrchr(path, '/', size);
    size_t folder = slash ? (size_t)(slash + 1 - path) : 0;
    size = SL_MIN(size, folder + NAME_MAX - LONGEST_SUFFIX);
    snprintf(name, PATH_MAX, "%.*s.%d-%u.part", (int)SL_MIN(size, PATH_MAX - LONGEST_SUFFIX), path,
             (int)getpid(), attempt);
    return name;
}

static const char *path_of_descriptor(char path[32], int fd)
{
    snprintf(path, 32, "/proc/self/fd/%d", fd);
    return path;
}

/* A file with no name vanishes with a process that is killed. FAT, JFFS2 and NFS have none. */
static int create_unnamed(const char *target)
{
    char *copy = strdup(target);
    int fd = copy ? open(dirname(copy), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666) : -1;
    free(copy);
    char path[32];
    if (fd < 0 || access(path_of_descriptor(path, fd), F_OK) == 0)
        return fd;
    close(fd);
    return -1;
}

static bool link_as(const sl_outfile *out, const char *name)
{
    char path[32];
    return linkat(AT_FDCWD, path_of_descriptor(path, out->fd), AT_FDCWD, name, AT_SYMLINK_FOLLOW) ==
           0;
}

/* Names the open file, or else creates one. Not mkstemp(), whose mode would ignore the umask. */
static bool take_temporary_name(sl_outfile *out)
{
    char *name = malloc(PATH_MAX);
    for (unsigned attempt = 0; name && attempt < SL_PART_ATTEMPTS; attempt++) {
        sl_part_name(name, out->target, attempt);
        if (out->fd >= 0
                ? link_as(out, name)
                : (out->fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) >= 0) {
            out->temporary = name;
            return true;
        }
        if (errno != EEXIST)
            break;
    }
    free(name);
    return false;
}

bool sl_outfile_open(sl_outfile *out, const char *path, int fd, sl_error *error)
{
    *out = (sl_outfile){.fd = path ? -1 : fd, .path = path};
    if (!path)
        return true;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        out->fd = open(path, O_WRONLY | O_CLOEXEC);
    } else if (exists || errno != ENAMETOOLONG) {
        /* Through a symbolic link, replace the file and keep the link. */
        out->target = exists ? realpath(path, NULL) : strdup(path);
        if (out->target && (out->fd = create_unnamed(out->target)) < 0)
            take_temporary_name(out);
        if (exists && out->fd >= 0)
            fchmod(out->fd, old.st_mode & 0777);
    }
    if (out->fd >= 0)
        return true;
    fail_system(out, error);
    free(out->target);
    return false;
}

bool sl_outfile_write(sl_outfile *out, const char *bytes, size_t size, sl_error *error)
{
    while (size) {
        ssize_t written = write(out->fd, bytes, size);
        if (written < 0 && errno != EINTR)
            return fail_system(out, error);
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
    return true;
}

bool sl_outfile_close(sl_outfile *out, bool keep, sl_error *error)
{
    if (keep && out->target && fsync(out->fd) != 0)
        keep = fail_system(out, error);
    /* A link cannot replace a file, so that takes a name of its own for a moment. */
    if (keep && out->target && !out->temporary && !link_as(out, out->target) &&
        !take_temporary_name(out))
        keep = fail_system(out, error);
    if (out->path && close(out->fd) != 0 && keep)
        keep = fail_system(out, error);
    if (keep && out->temporary && rename(out->temporary, out->target) != 0)
        keep = fail_system(out, error);
    if (!keep && out->temporary)
        unlink(out->temporary);
    free(out->target);
    free(out->temporary);
    return keep;
}
