/* Output to a descriptor, or to a file that appears whole or not at all. */
#ifndef SL_BASE_OUTFILE_H
#define SL_BASE_OUTFILE_H

#include "base/error.h"

#include <limits.h>

typedef struct sl_outfile {
    int fd;
    const char *path; /* NULL for the caller's descriptor */
    char *target;     /* NULL unless it is a regular file */
    char *temporary;  /* NULL too while the file has no name */
} sl_outfile;

/* Where `path` is NULL, writes to `fd`. */
bool sl_outfile_open(sl_outfile *out, const char *path, int fd, sl_error *error);
bool sl_outfile_write(sl_outfile *out, const char *bytes, size_t size, sl_error *error);

/* Puts the file in place if `keep`, and otherwise leaves no sign of it. True if it is in place. */
bool sl_outfile_close(sl_outfile *out, bool keep, sl_error *error);

/* A name beside `path`, for what is not whole yet. A killed process with the same ID may have left
 * one, so there are several to try. */
enum { SL_PART_ATTEMPTS = 100 };
const char *sl_part_name(char name[PATH_MAX], const char *path, unsigned attempt);

#endif
