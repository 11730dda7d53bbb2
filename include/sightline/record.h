/* Running a plan on a target, and saving its trace as a capture. */
#ifndef SIGHTLINE_RECORD_H
#define SIGHTLINE_RECORD_H

#include <sightline/setup.h>
#include <sightline/target.h>

/* Zero is the default of every field but the first three. sl_configure_trace() takes only `target`
 * and `listener`. */
typedef struct sl_record_options {
    size_t size; /* sizeof(sl_record_options) */
    const sl_target_options *target;
    const char *path; /* the folder to make */
    sl_listener listener;

    /* What the capture keeps beside the trace. */
    const sl_image *images; /* where they overlap, the later wins */
    size_t image_count;
    const char *markers;
    const char *const *descriptions; /* files, to use before the built-in ones */
    size_t description_count;
    const char *note;
    const char *const *command_line;
    size_t command_line_count;
    uint64_t clock_hz; /* of timestamps, where the platform does not know it */
    uint32_t pid;      /* on Linux, the process whose code is kept; or the program */

    /* For sl_record_trace(). */
    const char *const *program; /* the board's ELF file, or else a command's words */
    size_t program_count;
    uint64_t duration_ns; /* on the board, of simulated time */
    /* Runs until one run fails. That one is kept at `path`, and the last before it at PATH.good. */
    bool repeats_until_failure;
    uint64_t max_runs;

    /* For sl_collect_trace(). */
    const char *const *plans; /* files that sl_write_plan() wrote as JSON; the later wins */
    size_t plan_count;
    const sl_image *ram_dump; /* with it, `target` may be NULL */
    bool has_wrap_at;         /* where the write pointer was lost, but the user knows it */
    uint64_t wrap_at;         /* the offset of the oldest byte in a buffer that wrapped */
} sl_record_options;

/* Fails with a usage error for a name that is no target, or an option that is not for it. */
SL_API bool sl_check_target(const sl_target_options *target, sl_error *error);

/* Programs the target and leaves it tracing. The plan takes note of what the registers read. */
SL_API bool sl_configure_trace(sl_plan *plan, const sl_record_options *options, sl_error *error);

/* Configures, runs, saves the capture and restores the hardware. A program that fails or faults
 * still gives its capture, with a warning. */
SL_API bool sl_record_trace(const sl_plan *plan, const sl_record_options *options, sl_error *error);

/* Saves what was traced since sl_configure_trace(), and turns trace off. Where `platform` is NULL
 * it is the one that the plans name, or else the default. */
SL_API bool sl_collect_trace(const sl_platform *platform, const sl_record_options *options,
                             sl_error *error);

/* How a capture came to be. A string is NULL where it does not say. May grow. */
typedef struct sl_capture_facts {
    const char *path;
    bool simulated;
    const char *version; /* of the sightline that recorded it */
    const char *target;
    const char *platform;
    const char *command;
    const char *note;
    const char *end;      /* why the run ended, as a word such as "exit", "fault" or "trigger" */
    const char *end_text; /* and as a clause */
    const char *fill;     /* "partial", "wrapped", "full", "unbounded" or "unordered" */
} sl_capture_facts;

/* The result is valid until the next call. */
SL_API const sl_capture_facts *sl_capture_at(sl_trace *trace, size_t index);

#endif
