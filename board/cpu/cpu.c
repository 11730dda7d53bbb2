/* The cores take turns on the one clock. The length of each turn is drawn from the seed. */
#include "cpu/cpu.h"

#include "cpu/core.h"
#include "system/options.h"

#include <inttypes.h>
#include <sys/mman.h>

enum { DEFAULT_LIMIT = 100000000, TURN_BITS = 6 };
/* So that even the shortest program shows a clock that has started. */
enum { RESET_NANOSECONDS = 100 };
/* WFE may end for no reason, and here does, as it would with the timer's event stream. */
enum { WFE_NANOSECONDS = 1000, MOST_IDLE_WAITS = 1000000 };

static void time_out(void *context)
{
    core *self = context;
    if (self->state == CORE_IN_WFE)
        self->has_event = true;
    if (++self->cpu->idle_waits == MOST_IDLE_WAITS)
        board_end(self->board, BOARD_STALLED,
                  "core %u waits for an event at 0x%" PRIx64 ", and no core stores anything",
                  self->number, sl_pc_address(self->step.pc));
}

static bool is_awake(core *self)
{
    if (self->state == CORE_IN_WFE && (self->has_event || (*self->irq && !self->masks_irq))) {
        board_clear_timer(self->board, &self->wfe_timeout);
        self->has_event = false;
        self->state = CORE_AWAKE;
    }
    if (self->state == CORE_IN_WFI && *self->irq)
        self->state = CORE_AWAKE;
    return self->state == CORE_AWAKE;
}

void core_sleep(core *self, core_state state)
{
    self->state = state;
    if (is_awake(self))
        return;
    if (state == CORE_IN_WFE)
        board_set_timer(self->board, &self->wfe_timeout, self->board->now + WFE_NANOSECONDS);
    if (self->trace_unit)
        etm_sleep(self->trace_unit, state != CORE_IN_WFE);
}

void cpu_send_event(cpu *self)
{
    for (unsigned i = 0; i < self->count; i++)
        self->cores[i].has_event = true;
}

/* Leaves the turn where it is if no core is awake. */
bool cpu_next_turn(board *self)
{
    cpu *cores = self->cpu;
    if (self->instructions >= cores->limit) {
        board_end(self, BOARD_LIMITED,
                  "the program reached the limit of %" PRIu64
                  " instructions, with core %u at 0x%" PRIx64,
                  cores->limit, cores->current, sl_pc_address(cores->cores[cores->current].pc));
        return true;
    }
    for (unsigned i = 1; i <= cores->count; i++) {
        unsigned next = (cores->current + i) % cores->count;
        if (!is_awake(&cores->cores[next]))
            continue;
        cores->random = cores->random * UINT64_C(6364136223846793005) + 1;
        cores->turn_end =
            SL_MIN(self->instructions + 1 + (cores->random >> (64 - TURN_BITS)), cores->limit);
        cores->current = next;
        return i != cores->count;
    }
    return true;
}

static void run_core(core *self)
{
    if (*self->irq && !self->masks_irq && !self->it_state)
        core_take_exception(self, ETM_IRQ);
    if (board_has_ended(self->board))
        return;
    self->is_stopping = false;
    uc_err error = uc_emu_start(self->engine, self->pc, 0, 0, 0);
    if (self->is_stopping)
        overrun_undo(self);
    else
        core_finish_trap(self, error);
}

static uint64_t first_alarm(const cpu *cores)
{
    uint64_t first = UINT64_MAX;
    for (const core *each = cores->cores; each < cores->cores + cores->count; each++) {
        const board_timer *alarms[] = {&each->wfe_timeout, &each->timers[0].alarm,
                                       &each->timers[1].alarm};
        for (size_t i = 0; i < SL_COUNT(alarms); i++)
            if (alarms[i]->is_set)
                first = SL_MIN(first, alarms[i]->due);
    }
    return first;
}

static void end_stalled(board *self)
{
    const cpu *cores = self->cpu;
    for (const core *each = cores->cores; each < cores->cores + cores->count; each++)
        if (each->state != CORE_OFF)
            board_end(self, BOARD_STALLED,
                      "core %u waits at 0x%" PRIx64 " for an interrupt that cannot come",
                      each->number, sl_pc_address(each->step.pc));
    board_end(self, BOARD_STALLED, "every core has turned itself off");
}

static void idle(board *self, uint64_t until)
{
    uint64_t alarm = first_alarm(self->cpu);
    if (alarm == UINT64_MAX)
        end_stalled(self);
    else
        board_advance(self, SL_MIN(alarm, until) - self->now);
}

void cpu_run(board *self, uint64_t until)
{
    cpu *cores = self->cpu;
    if (!cores->cores[0].engine) {
        board_advance(self, RESET_NANOSECONDS);
        engine_reset(&cores->cores[0], cores->entry);
    }
    cores->until = until;
    while (!board_has_ended(self) && self->now < until) {
        if (cores->cores[cores->current].state != CORE_AWAKE)
            cpu_next_turn(self);
        if (cores->cores[cores->current].state == CORE_AWAKE)
            run_core(&cores->cores[cores->current]);
        else
            idle(self, until);
    }
    if (self->state == BOARD_LIMITED || self->state == BOARD_STALLED)
        for (unsigned i = 0; i < cores->count; i++)
            if (cores->cores[i].trace_unit)
                etm_halt(cores->cores[i].trace_unit);
}

/* A platform tells of its cores only by their components. */
static void count_cores(cpu *cores, const sl_platform *platform)
{
    cores->count = 1;
    cores->is_armv8 = true;
    for (size_t i = 0; i < platform->component_count; i++) {
        const sl_component *each = &platform->components[i];
        cores->count = SL_MAX(cores->count, (unsigned)SL_MIN(each->core + 1, MAX_CORES));
        cores->is_armv8 &= each->kind != SL_COMPONENT_ETM3 && each->kind != SL_COMPONENT_PTM;
    }
}

void cpu_create(board *self, const char *elf_path)
{
    cpu *cores = self->cpu = board_allocate(self, 1, sizeof *cores);
    count_cores(cores, self->platform);
    cores->program = elf_path;
    cores->limit = option_number(self, "limit", DEFAULT_LIMIT, 1, UINT64_MAX >> 1);
    cores->seed = option_number(self, "seed", 0, 0, UINT32_MAX);
    cores->random = (cores->seed + 1) * UINT64_C(0x9E3779B97F4A7C15);
    for (unsigned i = 0; i < cores->count; i++) {
        core *each = &cores->cores[i];
        *each = (core){.board = self,
                       .cpu = cores,
                       .number = i,
                       .trace_unit = etm_of_core(self, i),
                       .irq = &cores->controller.cores[i].signals,
                       .wfe_timeout = {.fire = time_out, .self = each}};
    }
    gic_create(&cores->controller, self, cores->count);
    console_create(self);
    program_load(self, elf_path);
}

void cpu_free(board *self)
{
    cpu *cores = self->cpu;
    if (!cores)
        return;
    if (cores->overrun.registers)
        uc_context_free(cores->overrun.registers);
    for (unsigned i = 0; i < cores->count; i++)
        engine_free(&cores->cores[i]);
    if (cores->window_page)
        munmap(cores->window_page, cores->window_size);
}

uint32_t cpu_exit_status(const board *self)
{
    return self->cpu ? self->cpu->exit_status : 0;
}
