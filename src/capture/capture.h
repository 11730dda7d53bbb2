/* What a capture holds, whatever its format: cores with their code, and sources in buffers. */
#ifndef SL_CAPTURE_CAPTURE_H
#define SL_CAPTURE_CAPTURE_H

#include "capture/buffer.h"
#include "capture/recording.h"
#include "event/markers.h"
#include "event/scope.h"
#include "event/session.h"
#include "event/warnings.h"

typedef struct sl_dump {
    const sl_file *file; /* mapped */
    uint64_t offset;
    uint64_t size;
    uint64_t address;
    sl_scope scope;
} sl_dump;

typedef enum sl_core_profile {
    SL_PROFILE_UNKNOWN,
    SL_PROFILE_A_OR_R,
    SL_PROFILE_M
} sl_core_profile;

typedef struct sl_core {
    const char *name;
    const char *type; /* for writing one */
    sl_core_profile profile;
    sl_dump *dumps;
    size_t dump_count;
    int number; /* where the capture states one */
    bool has_number;
} sl_core;

/* The value stays text until it is needed, since tools save registers of any width. */
typedef struct sl_register {
    const char *name;
    const char *value;
    unsigned line;
} sl_register;

/* A trace source in one buffer. One that is in several buffers has an entry for each. */
typedef struct sl_device {
    const char *name;
    const char *type;    /* as the capture has it, such as "ETM4.2" */
    const char *origin;  /* the file that describes it */
    const char *assumed; /* lists the registers that are only guesses, or is NULL */
    sl_register *registers;
    size_t register_count;
    const sl_core *core; /* or NULL */
    const sl_buffer *buffer;
    const struct sl_perf_system *system;   /* for samples */
    const struct sl_binding *binding;      /* for a described format */
    const struct sl_listed_source *listed; /* for a listing */
} sl_device;

typedef struct sl_capture {
    sl_arena arena;
    const char *path;
    sl_core *cores;
    size_t core_count;
    sl_buffer *buffers;
    size_t buffer_count;
    sl_device *devices;
    size_t device_count;
    const sl_device *streams; /* the devices as they were before each port became one; or NULL */
    size_t stream_count;
    sl_aux_session *sessions; /* one for each fragment of its buffers */
    size_t session_count;
    const struct sl_perf_system *system; /* of a perf.data, or NULL */
    uint64_t clock_hz;                   /* or 0 */
    sl_recording recording;
    sl_markers markers; /* the names that a listing gives */
    bool simulated;
    bool is_raw;
    bool is_listing;
} sl_capture;

/* What a reader of captures works with. */
typedef struct sl_reading {
    const sl_options *options;
    sl_files *files;
    sl_warnings *warnings;
    sl_error *error;
} sl_reading;

/* Free the capture even where this fails. */
bool sl_capture_read(sl_capture *capture, const char *path, const sl_reading *reading);
void sl_capture_free(sl_capture *capture);

/* Whether its type matches a shell pattern, in any letter case. */
bool sl_device_is(const sl_device *device, const char *pattern);

bool sl_device_has(const sl_device *device, const char *name);

/* Fails where the register is absent, malformed or ambiguous. */
bool sl_device_read(const sl_device *device, const char *name, uint32_t *value, sl_error *error);

/* The same, but leaves `value` as it is where the register is absent. */
bool sl_device_read_optional(const sl_device *device, const char *name, uint32_t *value,
                             sl_error *error);

sl_core_profile sl_profile_of(const char *core_type);

#endif
