/* The System Trace Macrocell. */
#include "base/bits.h"
#include "setup/plan.h"

enum {
    STMSPER = 0xE00,
    STMSPSCR = 0xE60,
    STMSPTRIGCSR = 0xE70,
    STMTCSR = 0xE80,
    STMTSFREQR = 0xE8C,
    STMSYNCR = 0xE90
};
enum { TCSR_ENABLE = 1 << 0, TCSR_TIMESTAMPS = 1 << 1, TCSR_ID_SHIFT = 16, TCSR_BUSY = 1 << 23 };
enum { TRIGCSR_ATB_TRIGGER_ON_TRIG_WRITE = 1 << 4 };
enum { ENABLE, TIMESTAMP, PORTS };

static const sl_setting settings[] = {
    [ENABLE] = {.name = "Enable Trace",
                .type = SL_SETTING_BOOL,
                .preset = "false",
                .help = "Traces what software writes to the stimulus ports, at the cost of a store "
                        "for each event."},
    [TIMESTAMP] = {.name = "Timestamp",
                   .alias = "Timestamps",
                   .type = SL_SETTING_BOOL,
                   .preset = "true",
                   .help = "Stamps the writes that ask for it, with a few bytes each."},
    [PORTS] = {.name = "Ports",
               .alias = "Port Enable Mask",
               .type = SL_SETTING_HEX,
               .min = 1,
               .max = UINT32_MAX,
               .preset = "0xffffffff",
               .help = "A mask: bit n enables port n of every group of 32. A write to any other "
                       "port is dropped."},
};

static bool serves(const sl_component *component)
{
    return component->kind == SL_COMPONENT_STM;
}

static bool has_timestamps(const sl_plan_unit *unit)
{
    return sl_unit_number(unit, TIMESTAMP);
}

static uint64_t bandwidth(const sl_plan_unit *unit)
{
    return has_timestamps(unit) ? 10000000 : 6000000; /* a million events a second */
}

/* It sends far less than a core, so it has a smaller share of a buffer that wraps. */
static uint32_t sync_bytes(const sl_plan *plan)
{
    enum { MOST = 0xFFF };
    unsigned period = plan->stream.sync_period;
    return period > MOST ? MOST : sl_plan_source_count(plan) > 1 ? period / 4 : period;
}

/* The trace ID may change only while the STM is off and has drained. */
static void stop(const sl_bank *bank)
{
    sl_step_modify(bank, SL_REG(STMTCSR), TCSR_ENABLE, 0);
    sl_step_poll(bank, SL_REG(STMTCSR), TCSR_BUSY, 0, "did not drain");
}

static void emit(const sl_plan_unit *unit)
{
    const sl_component *generator = unit->plan->platform->timestamp;
    uint32_t control =
        unit->trace_id << TCSR_ID_SHIFT | (has_timestamps(unit) ? TCSR_TIMESTAMPS : 0U);
    sl_bank bank = sl_unit_device(unit);
    sl_step_unlock(&bank);
    stop(&bank);
    sl_step_write(&bank, SL_REG(STMSPTRIGCSR), TRIGCSR_ATB_TRIGGER_ON_TRIG_WRITE);
    sl_step_write(&bank, SL_REG(STMSPSCR), 0);
    sl_step_write(&bank, SL_REG(STMSPER), (uint32_t)sl_unit_number(unit, PORTS));
    sl_step_write(&bank, SL_REG(STMSYNCR), sync_bytes(unit->plan));
    /* The STM sends this on, and a decoder believes it, so a guess is not written. */
    if (has_timestamps(unit) && generator && generator->frequency &&
        generator->frequency_certainty == SL_KNOWN && generator->frequency <= UINT32_MAX)
        sl_step_write(&bank, SL_REG(STMTSFREQR), (uint32_t)generator->frequency);
    sl_step_write(&bank, SL_REG(STMTCSR), control);
    sl_step_add(&bank, SL_NO_OP, sl_op_poll(SL_REG(STMTCSR), TCSR_BUSY, 0));
    sl_step_modify(&bank, SL_REG(STMTCSR), TCSR_ENABLE, TCSR_ENABLE);
    sl_step_lock(&bank);
}

static void emit_off(const sl_plan_unit *unit)
{
    sl_bank bank = sl_unit_device(unit);
    sl_step_unlock(&bank);
    stop(&bank);
    sl_step_lock(&bank);
}

const sl_kind_setup sl_stm_setup = {
    .title = "STM",
    .help = "Software's own events.",
    .block = "STM",
    .settings = settings,
    .setting_count = SL_COUNT(settings),
    .serves = serves,
    .is_enabled = sl_unit_first_setting_is_on,
    .emit = emit,
    .emit_off = emit_off,
    .bandwidth = bandwidth,
    .has_timestamps = has_timestamps,
};
