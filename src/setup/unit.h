/* How a kind of component takes part in a plan.
 *
 * A kind has one sl_kind_setup, listed in kinds.c. A plan makes a unit for each component that a
 * row serves, and one unit for a row that serves none. Then, in this order, it:
 *
 *   1. gives each unit its values, and asks each whether it is enabled;
 *   2. checks the enabled units that have no component, such as the triggers, which may enable
 *      other units and leave requests in their state;
 *   3. checks the enabled sources;
 *   4. finds each source's path to the sink, and its trace ID, and checks what is on the paths;
 *   5. if there was no problem, emits the steps: power, the timestamp generator, the sink, the
 * links from the sink backwards, the units that have no component, and last the sources. */
#ifndef SL_SETUP_UNIT_H
#define SL_SETUP_UNIT_H

#include "platform/platform.h"
#include "setup/report.h"
#include "target/step.h"

#include <sightline/setup.h>

typedef struct sl_plan_unit {
    sl_plan *plan;
    sl_report *report;
    const struct sl_kind_setup *setup;
    const sl_component *component; /* or NULL */
    const char *name;              /* of its block: the component's, or the row's `block` */
    sl_values *values;             /* for each row of the table of settings */
    void *state;                   /* `state_size` zeroed bytes, for the row's own use */
    bool is_enabled;               /* for a link or a sink: it is on a path */
    bool is_touched;               /* it is programmed even if it is on no path */
    unsigned trace_id;             /* from stage 4, for what puts an ID on the trace bus */
    uint32_t inputs;               /* from stage 4: a bit for each input port on a path */
    uint32_t outputs;              /* and for each output port */
    uint64_t load;                 /* and the bytes a second that pass through */
} sl_plan_unit;

/* Any function may be NULL. */
typedef struct sl_kind_setup {
    const char *title; /* its heading in the reference */
    const char *help;  /* a paragraph under that heading */
    /* The block that stands for all its units. With "ETM", a unit also answers to ETMn, where n is
     * its core. Within a file a unit's own block wins over this one. */
    const char *block;
    bool shares_block; /* a template names its settings in `block`, as in "DDDI1 Trace Mode" */
    const sl_setting *settings; /* for a source, the first is the one that enables it */
    size_t setting_count;
    size_t state_size;

    bool (*serves)(const sl_component *component);
    bool (*is_enabled)(const sl_plan_unit *unit);
    /* Reports problems and warnings, and allocates the component's resources into `state`. */
    void (*check)(sl_plan_unit *unit);
    void (*emit)(const sl_plan_unit *unit);
    /* For a source that takes part in triggers: stops it before anything else is programmed, and
     * loads it before any source starts. One that `listens` starts before the others. */
    void (*emit_halt)(const sl_plan_unit *unit);
    void (*emit_load)(const sl_plan_unit *unit);
    bool (*listens)(const sl_plan_unit *unit);
    /* Turns off a source whose first setting was given as false. */
    void (*emit_off)(const sl_plan_unit *unit);
    /* A typical rate in bytes a second, after `check`. */
    uint64_t (*bandwidth)(const sl_plan_unit *unit);
    bool (*has_timestamps)(const sl_plan_unit *unit);
} sl_kind_setup;

extern const sl_kind_setup sl_etm_setup; /* ETMv3, PTM and ETMv4 */
extern const sl_kind_setup sl_trigger_setup;

/* `setting` is an index into the unit's table. A value that was refused reads as not given. */
const sl_value *sl_unit_value(const sl_plan_unit *unit, size_t setting); /* never NULL */
const sl_values *sl_unit_values(const sl_plan_unit *unit, size_t setting);
uint64_t sl_unit_number(const sl_plan_unit *unit, size_t setting);

/* Where a unit's steps go; sl_plan_device() is for a component with no unit, such as a CTI. */
sl_bank sl_unit_device(const sl_plan_unit *unit);
sl_bank sl_plan_device(sl_plan *plan, const sl_component *component);

const sl_platform *sl_plan_platform(const sl_plan *plan);

/* The units of a row, enabled or not: start with NULL for `after`. */
sl_plan_unit *sl_plan_next_unit(const sl_plan *plan, const sl_kind_setup *setup,
                                const sl_plan_unit *after);

/* Zeroed memory that lasts as long as the plan. Where it returns NULL, the plan fails. */
void *sl_plan_allocate(sl_plan *plan, size_t count, size_t item_size);

/* --pid, as a value that is unset without it. */
const sl_value *sl_plan_pid(const sl_plan *plan);

/* A function, object or label of the --elf files, without the Thumb bit. `size` may come out 0. */
bool sl_plan_find_symbol(const sl_plan *plan, const char *name, uint64_t *address, uint64_t *size);

/* The variable of the --elf files that holds both addresses, or NULL. */
const char *sl_plan_variable_holding(const sl_plan *plan, uint64_t first, uint64_t last);

/* EM_ARM or EM_AARCH64, of the first --elf file; 0 without one. */
unsigned sl_plan_elf_machine(const sl_plan *plan);

/* Reads `value->text` as `setting` says, into the value's numbers; or reports the problem at the
 * value's origin. For the parts of an SL_SETTING_TEXT. */
bool sl_plan_parse_value(sl_plan *plan, const sl_setting *setting, sl_value *value);

/* The buffer that the trace goes to, from stage 2 on. NULL if there is none, which is reported. */
const sl_component *sl_plan_sink(const sl_plan *plan);

typedef enum sl_sink_trigger {
    SL_SINK_IGNORES,
    SL_SINK_MARKS, /* puts a trigger in the trace */
    SL_SINK_STOPS  /* marks, keeps what DataStream says to keep, then flushes and stops */
} sl_sink_trigger;

/* In stage 2: what the sink does on its trigger input, TRIGIN. The strongest request wins. */
void sl_plan_ask_sink(sl_plan *plan, sl_sink_trigger action, sl_origin origin);

typedef struct sl_noc_filter {
    uint64_t start; /* widened, with a warning, to an aligned power of two */
    uint64_t end;
    bool reads;
    bool writes;
    const char *probe; /* or NULL: the first enabled probe, else the platform's first */
    sl_origin origin;
} sl_noc_filter;

/* In stage 2: has a NoC probe raise its alarm on these accesses. Returns the probe, or NULL with
 * the problem reported. A filter sees addresses, not values. */
const sl_component *sl_plan_ask_noc_filter(sl_plan *plan, const sl_noc_filter *filter);

#endif
