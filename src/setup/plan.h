/* A plan, and the stages that make it. unit.h gives their order. */
#ifndef SL_SETUP_PLAN_H
#define SL_SETUP_PLAN_H

#include "base/text.h"
#include "image/elf_file.h"
#include "setup/unit.h"

/* Where the trace goes, and how it is kept. */
typedef struct sl_data_stream {
    const sl_component *sink;        /* or NULL */
    const sl_component *memory_sink; /* the ETR that the location DDR means, or NULL */
    bool is_chosen; /* by the settings; if not, a buffer that is running already is left alone */
    bool overwrites;
    uint64_t address; /* in memory */
    uint64_t size;    /* 0 if unknown */
    uint64_t bytes_after_trigger;
    unsigned sync_period; /* in bytes of one source; a power of two */
    sl_sink_trigger on_trigger;
    sl_origin trigger_origin;
    uint64_t bandwidth; /* expected, in bytes a second; 0 leaves it to the sources' estimates */
    uint64_t clock_hz;  /* of the trace bus */
} sl_data_stream;

typedef struct sl_plan_elf {
    sl_elf *elf;
    uint64_t bias;
} sl_plan_elf;

struct sl_plan {
    const sl_platform *platform;
    sl_arena arena;
    sl_files files;
    sl_report report;
    sl_steps steps;
    struct sl_attribute *attributes; /* in place of steps, on a platform from sysfs */
    size_t attribute_count;
    sl_plan_elf *elves;
    size_t elf_count;
    sl_value pid;
    struct sl_state *programmed; /* as a target read back after sl_configure_trace(), or NULL */
    bool is_simulated;           /* that target was */

    sl_plan_unit *units; /* first one for each component, by index; its `setup` may be NULL */
    size_t unit_count;
    sl_data_stream stream;
    const sl_link **next_hops; /* by component: its link towards the sink, or NULL */
    sl_plan_unit **upstream;   /* the sink, and all that reaches it, nearest first */
    size_t upstream_count;
};

extern const sl_kind_setup *const sl_kind_setups[]; /* ends with NULL */
extern const sl_kind_setup sl_datastream_setup, sl_dddi_setup, sl_etb_setup, sl_funnel_setup,
    sl_noc_observer_setup, sl_noc_probe_setup, sl_nxc_setup, sl_pxdi_setup, sl_replicator_setup,
    sl_stm_setup, sl_tmc_setup, sl_tpiu_setup;

static inline sl_plan_unit *sl_unit_of(const sl_plan *plan, const sl_component *component)
{
    return &plan->units[component->index];
}

static inline bool sl_unit_is_source(const sl_plan_unit *unit)
{
    return unit->component && sl_role_of(unit->component) == SL_ROLE_SOURCE;
}

static inline bool sl_unit_is_enabled_source(const sl_plan_unit *unit)
{
    return unit->is_enabled && sl_unit_is_source(unit);
}

static inline size_t sl_plan_source_count(const sl_plan *plan)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->unit_count; i++)
        count += sl_unit_is_enabled_source(&plan->units[i]);
    return count;
}

/* The next unit towards the sink, or NULL. */
static inline sl_plan_unit *sl_unit_downstream(const sl_plan_unit *unit)
{
    const sl_link *hop = unit->plan->next_hops[unit->component->index];
    return hop ? sl_unit_of(unit->plan, hop->to) : NULL;
}

/* unit.c */
bool sl_plan_make_units(sl_plan *plan);
bool sl_unit_first_setting_is_on(const sl_plan_unit *unit);
const char *sl_plan_keep(sl_plan *plan, const char *text, size_t size); /* trims it; never NULL */
/* Of the first setting that the user gave it. */
sl_origin sl_unit_origin(const sl_plan_unit *unit);

/* symbols.c */
/* Of FILE:LINE. Fails unless the line starts at just one address. */
bool sl_plan_find_line(sl_plan *plan, const char *text, uint64_t *address, sl_error *error);
const char *sl_plan_nearest_symbol(const sl_plan *plan, const char *name); /* or NULL */
bool sl_plan_open_elves(sl_plan *plan, const sl_plan_options *options, sl_error *error);
/* How many different addresses have the name; a global hides the statics. */
unsigned sl_plan_count_symbols(const sl_plan *plan, const char *name, uint64_t *address,
                               uint64_t *size);

/* route.c */
bool sl_is_on_chip_buffer(const sl_component *component);
/* The buffer that the most of the enabled sources reach, among those of one place. */
const sl_component *sl_plan_best_sink(sl_plan *plan, bool is_in_memory);
void sl_plan_route(sl_plan *plan);

/* datastream.c, in stage 1 and after stage 4. */
void sl_plan_choose_sink(sl_plan *plan);
void sl_plan_size_buffer(sl_plan *plan);

/* memory.c: checks the stream's buffer in RAM, and chooses its address if `address` is unset. */
void sl_plan_place_buffer(sl_plan *plan, const sl_value *address, sl_origin origin);

/* trace_id.c */
#define SL_ATB_ID "ATB ID" /* a setting of this name overrides a unit's trace ID */
enum { SL_LAST_TRACE_ID = 0x6F };
void sl_plan_assign_trace_ids(sl_plan *plan);

/* traffic.c */
void sl_plan_check_traffic(sl_plan *plan);
/* `priorities` has one for each of `count` input ports, and the lowest is served first. */
void sl_unit_check_starvation(const sl_plan_unit *unit, const unsigned *priorities, size_t count,
                              sl_origin origin);

/* timestamp.c */
bool sl_unit_has_timestamps(const sl_plan_unit *unit);
void sl_plan_check_timestamps(sl_plan *plan);
void sl_plan_emit_timestamp_generator(sl_plan *plan);

/* tmc.c: what it means when a buffer is enabled but has stopped. */
extern const char sl_buffer_has_stopped[];

/* nxc.c: whether the NXC after a source stamps its messages. */
bool sl_nxc_stamps(const sl_plan_unit *source);

/* resolved.c: a BLOCK.NAME=VALUE line for each setting of the units in use, given or not. */
void sl_put_resolved_settings(sl_text *text, const sl_plan *plan);

/* caveats.c: what the user should know about the components that the steps touch. */
void sl_plan_report_caveats(sl_plan *plan);

#endif
