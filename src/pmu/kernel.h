/* The running kernel: its settings, its PMUs, and how much of perf_event it knows. */
#ifndef SL_PMU_KERNEL_H
#define SL_PMU_KERNEL_H

#include "base/arena.h"
#include "base/listener.h"
#include "base/text.h"
#include "pmu/attr.h"
#include "pmu/cpus.h"

#include <sightline/pmu.h>

#include <sys/utsname.h>
#include <time.h>

#define SL_NO_SETTING INT64_MIN

/* No time server steers it, so it keeps step with a trace's timestamps. */
#define SL_PMU_TIME_BASE CLOCK_MONOTONIC_RAW

/* A PMU of /sys/bus/event_source/devices. */
typedef struct sl_pmu_unit {
    const char *name;
    const char *path;
    uint32_t type;
    const char **aliases;     /* the events that it names, and then NULL */
    const char *const *terms; /* likewise */
    const char *cpu_list;     /* NULL if it serves every CPU */
    cpu_set_t cpus;
    bool is_core;
    bool is_arm_core;
    bool is_uncore; /* it counts for the chip, and not for a task */
} sl_pmu_unit;

typedef struct sl_pmu_kernel {
    sl_arena arena;
    sl_error *error;
    bool is_out_of_memory;
    sl_pmu_options options;
    struct utsname names;
    uint32_t attr_size; /* the kernel's; 0 where it refuses to say */
    int refusal;        /* why even the plainest event does not open, or 0 */
    unsigned long open_flags;
    cpu_set_t online;
    sl_pmu_unit *units;
    size_t unit_count;
    size_t core_count; /* the kinds of core; their units come first */
} sl_pmu_kernel;

/* What later kernels added, of the things that we use. */
typedef struct sl_pmu_feature {
    const char *name;
    const char *since;
    uint64_t flag;
    uint64_t read_format;
    uint64_t software_event;
    uint32_t attr_size;
} sl_pmu_feature;

enum {
    SL_FEATURE_DUMMY,
    SL_FEATURE_CLOCK,
    SL_FEATURE_CGROUP_SWITCHES,
    SL_FEATURE_REMOVE_ON_EXEC,
    SL_FEATURE_LOST_COUNT,
    SL_FEATURE_CONFIG3,
    SL_FEATURE_COUNT
};

extern const sl_pmu_feature sl_pmu_features[SL_FEATURE_COUNT];

/* Close it whether or not it opened. */
bool sl_pmu_kernel_open(sl_pmu_kernel *kernel, const sl_pmu_options *options, sl_error *error);
void sl_pmu_kernel_close(sl_pmu_kernel *kernel);

/* These never return NULL. Where memory runs out they give "", and sl_pmu_is_sound() fails. */
SL_PRINTF(2) const char *sl_pmu_format(sl_pmu_kernel *kernel, const char *format, ...);
const char *sl_pmu_keep(sl_pmu_kernel *kernel, sl_text *text);                 /* frees the text */
const char *sl_pmu_word(sl_pmu_kernel *kernel, const char *text, size_t size); /* less spaces */
bool sl_pmu_is_sound(const sl_pmu_kernel *kernel);

#define sl_pmu_warn(kernel, ...) sl_tell_warning(&(kernel)->options.listener, __VA_ARGS__)

/* The first line of a file, or NULL. */
const char *sl_pmu_read_line(sl_pmu_kernel *kernel, const char *folder, const char *name);
bool sl_pmu_read_file(const char *path, sl_text *text);

/* The names in a folder, sorted, and then NULL. Empty, with errno set, if it cannot be read. */
const char *const *sl_pmu_read_folder(sl_pmu_kernel *kernel, const char *path);

/* A number of /proc/sys/kernel, or SL_NO_SETTING. */
int64_t sl_pmu_setting(const sl_pmu_kernel *kernel, const char *name);

uint64_t sl_pmu_now(void); /* on SL_PMU_TIME_BASE */

/* units.c */
bool sl_pmu_find_units(sl_pmu_kernel *kernel);

/* negotiate.c */
void sl_pmu_negotiate(sl_pmu_kernel *kernel);

/* An event that every kernel has and every user may open. */
sl_pmu_attr sl_pmu_plain_attr(void);

/* Sets the size in `attr`. Returns a descriptor, or minus the errno. */
int sl_pmu_open(const sl_pmu_kernel *kernel, sl_pmu_attr *attr, pid_t pid, int cpu, int group_fd);

/* Opens and closes. Returns the errno, or 0. */
int sl_pmu_try(const sl_pmu_kernel *kernel, sl_pmu_attr attr, pid_t pid, int cpu);
bool sl_pmu_has_feature(const sl_pmu_kernel *kernel, unsigned feature);

/* One that `attr` uses and the kernel lacks, or NULL. */
const sl_pmu_feature *sl_pmu_missing_feature(const sl_pmu_kernel *kernel, const sl_pmu_attr *attr);

#endif
