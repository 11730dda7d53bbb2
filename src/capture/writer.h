/* Writing a snapshot folder, which appears whole or not at all. */
#ifndef SL_CAPTURE_WRITER_H
#define SL_CAPTURE_WRITER_H

#include "base/outfolder.h"
#include "base/text.h"
#include "capture/capture.h"

#define SL_TRACE_FILE "trace.bin"

typedef struct sl_snapshot_writer {
    sl_outfolder folder; /* sl_outfolder_add() gives a file to stream into, such as the trace */
    sl_text dumps;       /* the sections that every core's file gets */
    size_t dump_count;
    struct sl_copied_file *copies;
    size_t copy_count;
} sl_snapshot_writer;

/* What the index files say. Every source is in the one buffer, SL_TRACE_FILE. */
typedef struct sl_snapshot_index {
    const sl_device *sources; /* `core`, where there is one, is among `cores` */
    size_t source_count;
    const sl_core *cores; /* each with a `type` */
    size_t core_count;
    const char *buffer_name;
    bool is_framed;
    bool is_simulated;
    uint64_t clock_hz; /* or 0 */
} sl_snapshot_index;

/* Refuses a path where there is anything but an empty folder. */
bool sl_snapshot_begin(sl_snapshot_writer *writer, const char *path, sl_error *error);

/* Puts the folder in place if `keep`, and otherwise leaves no sign of it. True if it is there. */
bool sl_snapshot_end(sl_snapshot_writer *writer, bool keep, sl_error *error);

bool sl_snapshot_add_file(sl_snapshot_writer *writer, const char *name, const void *bytes,
                          size_t size, sl_error *error);
/* Also empties the text. */
bool sl_snapshot_add_text(sl_snapshot_writer *writer, const char *name, sl_text *text,
                          sl_error *error);

/* Copies a mapped file, once however often it is asked, and returns the copy's name: `prefix`, a
 * number, and as much of its own name as any tool can read. */
const char *sl_snapshot_copy(sl_snapshot_writer *writer, const char *prefix, const sl_file *file,
                             sl_error *error);

/* Makes part of a file in the folder code that every core sees. Where the file is an ELF file, its
 * symbols and lines are used too. Of two dumps of one address, the first wins.
 *
 * Once a file has a dump at offset 0, OpenCSD reads its other dumps from the wrong place. So an ELF
 * file's first bytes, which are no code, are left out; any other file with several must pad. */
void sl_snapshot_add_dump(sl_snapshot_writer *writer, const char *name, uint64_t address,
                          uint64_t offset, uint64_t size);

/* Last: snapshot.ini, trace.ini, and a file for each core and source. */
bool sl_snapshot_add_index(sl_snapshot_writer *writer, const sl_snapshot_index *index,
                           sl_error *error);

/* A key or a value, with _ for what the readers of .ini files would take for syntax. */
void sl_put_ini_word(sl_text *text, const char *word);

/* A sentence as a value, with a comma for a semicolon, which would start a comment. */
void sl_put_ini_text(sl_text *text, const char *sentence);

/* Fails where writing to `path` would replace a file of a snapshot. */
bool sl_snapshot_check_spared(const char *path, sl_error *error);

#endif
