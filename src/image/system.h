/* The code of a running Linux system: the kernel's, and each process's as it changes.
 *
 * Mappings form chains, newest first, so that a fork shares its parent's and copies nothing. An
 * epoch is a time during which no address of a process changes its meaning. */
#ifndef SL_IMAGE_SYSTEM_H
#define SL_IMAGE_SYSTEM_H

#include "event/session.h"
#include "image/code.h"

#include <stdatomic.h>

/* How far back a chain is followed, which bounds the time that a look-up takes. */
enum { SL_MAX_CHAIN = 8192 };

/* A file that was mapped, and cannot be used. */
typedef struct sl_absence {
    struct sl_absence *next;
    const char *path;
    const char *reason; /* NULL where a warning has given it already */
    atomic_bool was_wanted;
} sl_absence;

typedef struct sl_mapping {
    const struct sl_mapping *older;
    const struct sl_mapping *next; /* among all of the system's */
    uint64_t size; /* from the region's address; the region itself can be shorter, or empty */
    sl_region region;
    const sl_region *parts; /* of a module, in place of the region */
    size_t part_count;
    sl_absence *absence; /* for the addresses that have no code, or NULL */
} sl_mapping;

typedef struct sl_bindings {
    struct sl_binding *items; /* by ID and moment */
    size_t count;
} sl_bindings;

typedef struct sl_system {
    sl_arena *arena;
    bool traces_one_thread;
    bool tid_is_in_vmid;
    unsigned tid_shift;
    const sl_mapping *kernel;
    const sl_mapping *mappings; /* all of them */
    sl_absence *absences;
    struct sl_epoch *epochs;
    size_t epoch_count;
    sl_bindings threads;            /* to their processes */
    sl_bindings processes;          /* to their epochs */
    const sl_aux_session *sessions; /* the capture's */
    struct sl_current *current;     /* each process's newest epoch, as a hash table */
    unsigned current_bits;
} sl_system;

/* `changes` is how many of the four calls below may follow. Make them in order of moment. */
sl_system *sl_system_new(sl_arena *arena, size_t changes, sl_error *error);
bool sl_system_add_thread(sl_system *system, int32_t tid, int32_t pid, uint64_t moment,
                          sl_error *error);
bool sl_system_fork(sl_system *system, int32_t pid, int32_t parent, uint64_t moment,
                    sl_error *error);
bool sl_system_exec(sl_system *system, int32_t pid, uint64_t moment, sl_error *error);
bool sl_system_map(sl_system *system, int32_t pid, uint64_t moment, sl_mapping mapping,
                   sl_error *error);

bool sl_system_map_kernel(sl_system *system, sl_mapping mapping, sl_error *error);
void sl_system_finish(sl_system *system);

/* An outlook is a number for what one thread sees at one time. In outlook 0, that is the kernel. */
size_t sl_system_outlook_count(const sl_system *system);
uint32_t sl_system_outlook_at(const sl_system *system, int32_t pid, uint64_t moment);

/* False for a guest, which sees nothing of the system. `session` may be NULL. */
bool sl_system_outlook_of(const sl_system *system, const sl_aux_session *session,
                          const sl_context *context, uint32_t *outlook);

/* NULL where nothing is mapped. Narrows `around` to addresses that have the same answer. */
const sl_mapping *sl_system_find(const sl_system *system, uint32_t outlook, uint64_t address,
                                 sl_bounds *around);

/* NULL where the mapping has no code at the address. Narrows `around` likewise. */
const sl_region *sl_mapping_find(const sl_mapping *mapping, uint64_t address, sl_bounds *around);

#endif
