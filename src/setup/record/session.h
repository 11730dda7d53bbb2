/* One use of a target: to configure, to record or to collect. What depends on the kind of target is
 * in a driver, with a row in drivers.c. The order for a recording is:
 *
 *   open, check, start, (the run, with watch now and then), inspect, stop, drain, restore, close
 *
 * Configuring ends after `start`, and collecting begins at `inspect`, with `plan` NULL. */
#ifndef SL_SETUP_RECORD_SESSION_H
#define SL_SETUP_RECORD_SESSION_H

#include "capture/writer.h"
#include "setup/live/live.h"
#include "setup/plan.h"
#include "setup/state/state.h"

#include <sightline/record.h>

typedef struct sl_session {
    const struct sl_driver *driver;
    void *self;                       /* the driver's */
    const sl_record_options *options; /* zeroed but for the target and the listener, to configure */
    const sl_target_options *target;
    unsigned run;  /* from 0, under --repeat-until-fail */
    uint64_t seed; /* and then the board's */
    const sl_platform *platform;
    const sl_plan *plan;
    const char *const *program; /* ends with NULL; or is NULL */
    sl_connection connection;   /* zeroed, for a driver that has no registers */
    sl_arena arena;
    sl_files files;
    sl_report *report; /* for warnings and notes to the user */
    size_t told_warnings, told_notes;
    sl_snapshot_writer writer;
    struct sl_saved_plan *saved; /* what `configure --json` saved, or NULL */
    pid_t child;                 /* the program, while it runs on the host; or 0 */
    sl_live live; /* its root is NULL unless the traced system is the one that we run on */

    /* The sources as they were set up, where that is known. It goes before `state` for decoding,
     * since a source may since have lost its settings. */
    sl_state configured;

    /* From `inspect`. The capture's sources are made from the state, so it must have each enabled
     * source's enable, trace ID, configuration and ID registers, under their names in
     * state/registers.c. */
    sl_state state;
    const sl_component *sink;

    /* From `stop` or `drain`. */
    uint64_t buffer_address, buffer_size; /* or 0 */
    sl_buffer_fill fill;
    uint64_t bytes;

    sl_run_end end;

    /* For recording.ini. */
    bool has_checksum; /* of the trace, once it is saved */
    uint32_t crc32;
    sl_clock_pair pairs[2];
    size_t pair_count;
    const char *markers_name;
    sl_text description_names;
    sl_text program_ranges;
} sl_session;

typedef struct sl_driver {
    bool (*serves)(const char *target);
    bool (*open)(sl_session *session, sl_error *error); /* `close` follows even where it fails */
    void (*close)(sl_session *session);
    /* Refuses, by name, what the target cannot do. Nothing has been changed yet. */
    bool (*check)(sl_session *session, sl_error *error);
    bool (*start)(sl_session *session, sl_error *error); /* undoes itself where it fails */
    /* Optional. Sets the end's cause where the buffer is full, or a trigger has stopped it. */
    bool (*watch)(sl_session *session, sl_error *error);
    bool (*inspect)(sl_session *session, sl_error *error); /* changes nothing */
    bool (*stop)(sl_session *session, sl_error *error);    /* the sources; then flushes */
    /* Writes the buffer's frames, oldest first. */
    bool (*drain)(sl_session *session, sl_outfile *to, sl_error *error);
    /* With `keeps_trace`, something failed, and the buffer must be left for a later collect. */
    bool (*restore)(sl_session *session, bool keeps_trace, sl_error *error);
} sl_driver;

extern const sl_driver sl_register_driver, sl_dump_driver;

/* session.c. Set `options`, `platform`, `plan` and the like first, and close it even where this
 * fails. Closing tells the listener the warnings that it has not yet heard. */
bool sl_session_open(sl_session *session, const sl_driver *driver, sl_error *error);
void sl_session_close(sl_session *session);
void sl_session_tell(sl_session *session);

/* drivers.c: NULL, with a usage error, for a name that is no target. */
const sl_driver *sl_driver_for(const sl_target_options *target, sl_error *error);

/* run.c: runs the program, if there is one, until the session has an end. */
bool sl_session_run(sl_session *session, sl_error *error);

/* command.c: the program as a child process on the host. `poll` sets the end once it has exited. */
bool sl_command_start(sl_session *session, sl_error *error);
bool sl_command_poll(sl_session *session, sl_run_end *end, sl_error *error);
void sl_command_end(sl_session *session);

/* save.c. The first writes what is known before the run, so that a bad file is refused then. The
 * second inspects, stops and drains, and writes the rest. */
bool sl_session_save_inputs(sl_session *session, sl_error *error);
bool sl_session_save_trace(sl_session *session, sl_error *error);

/* sources.c: writes the index, with a device for each source in use. */
bool sl_session_is_source(const sl_session *session, const sl_component *component);
bool sl_session_save_index(sl_session *session, sl_error *error);

/* linux.c: once the driver is open, and once the sources have stopped. */
void sl_session_meet_linux(sl_session *session);
bool sl_session_save_linux(sl_session *session, sl_error *error);

/* pairs.c: as tracing starts, and as it ends. A capture can do without. */
void sl_session_pair_clocks(sl_session *session);

/* facts.c */
bool sl_session_save_facts(sl_session *session, sl_error *error);
void sl_session_summarise(sl_session *session, const char *path);
const char *sl_end_text(const sl_run_end *end);

/* dumped_code.c */
bool sl_session_save_dumped_code(sl_session *session, sl_error *error);

/* code.c */
bool sl_session_save_images(sl_session *session, sl_error *error);
void sl_session_add_dump(sl_session *session, const char *name, uint64_t address, uint64_t offset,
                         uint64_t size);

#endif
