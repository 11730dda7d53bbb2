/* From the tree, the stretches and the samples to the rows of each table. */
#include "analysis/profile/sums.h"
#include "event/time.h"

#include <inttypes.h>

static bool has_time(const sl_profile *profile, size_t source)
{
    const sl_stamp_tally *stamps = &profile->pass->trace->tracks[source].feed.sink.tally.stamps;
    return profile->books[source].nodes.timed_instructions && stamps->changes;
}

static void summarize(sl_profile *profile)
{
    const sl_pass *pass = profile->pass;
    sl_profile_summary *summary = &profile->summary;
    summary->simulated = sl_trace_is_simulated(pass->trace);
    for (size_t i = 0; i < pass->trace->track_count; i++) {
        const sl_tracker *core = &pass->cores[i];
        const sl_source *source = &core->track->source;
        summary->gaps += summary->event || sl_traces_code(core->track) ? source->gaps : 0;
        if (summary->event)
            continue;
        summary->has_cycles |= core->has_cycles && source->cycles;
        summary->has_inferred_tasks |= core->inferred_count != 0;
        if (!has_time(profile, i))
            continue;
        summary->timed_instructions += profile->books[i].nodes.timed_instructions;
        if (summary->time_unit != SL_UNIT_TICKS)
            summary->time_unit = source->clock_hz ? SL_UNIT_NS : SL_UNIT_TICKS;
    }
}

static sl_amount amount_of(const sl_profile *profile, const sl_account *account, uint16_t source)
{
    double hz = (double)profile->pass->trace->tracks[source].source.clock_hz;
    double scale = profile->summary.time_unit == SL_UNIT_NS && hz > 0 ? 1e9 / hz : 1;
    double heats[] = {(double)account->instructions, account->cycles, account->ticks * scale};
    return (sl_amount){.instructions = account->instructions,
                       .cycles = heats[SL_WEIGH_CYCLES],
                       .time = heats[SL_WEIGH_TIME],
                       .heat = heats[profile->options.weight]};
}

static bool add_core(sl_sums *sums, const char *name, const sl_amount *amount)
{
    return sl_sum_add(sl_sum_named(sums, SL_BY_CORE, name, 0), amount, 0);
}

/* A context ID other than 0 names the same task on every core of a capture. */
static void put_task(sl_text *name, const sl_profile *profile, const sl_node *root, bool has_cores)
{
    const sl_stack *stack = root->stack;
    if (has_cores && !(stack && stack->context_id && !stack->number)) {
        sl_put_core_name(name, &profile->pass->trace->tracks[root->source]);
        sl_put(name, ": ");
    }
    if (stack)
        sl_put_task_name(name, stack);
    else
        sl_put(name, "interrupts");
}

static sl_sum *sum_of_task(sl_sums *sums, const sl_node *root, bool has_cores)
{
    const sl_trace *trace = sums->profile->pass->trace;
    const sl_stack *stack = root->stack;
    sl_text name = {0};
    put_task(&name, sums->profile, root, has_cores);
    uint64_t capture = (uint64_t)(trace->tracks[root->source].capture - trace->captures);
    sl_sum *sum = stack && stack->context_id && !stack->number
                      ? sl_sum_at(sums, SL_BY_TASK, (uint64_t)stack->vmid << 32 | stack->context_id,
                                  capture + 1, sl_text_string(&name))
                      : sl_sum_at(sums, SL_BY_TASK, root->root, 0, sl_text_string(&name));
    sl_text_free(&name);
    return sum;
}

static bool add_root(sl_sums *sums, const sl_node *root, const sl_amount *amount, bool has_cores)
{
    if (!amount->instructions)
        return true;
    sl_text core = {0};
    sl_put_core_name(&core, &sums->profile->pass->trace->tracks[root->source]);
    bool done = add_core(sums, sl_text_string(&core), amount) &&
                sl_sum_add(sum_of_task(sums, root, has_cores), amount, root->entries);
    sl_text_free(&core);
    return done;
}

/* A node comes after its parent, so one sweep each way is enough. */
static bool add_nodes(sl_sums *sums)
{
    const sl_profile *profile = sums->profile;
    uint32_t *merged =
        sl_arena_array(&sums->scratch, profile->node_count, sizeof *merged, sums->error);
    sl_amount *totals =
        sl_arena_array(&sums->scratch, profile->node_count, sizeof *totals, sums->error);
    if (!merged || !totals)
        return false;
    bool has_cores = false;
    for (size_t i = 0; i < profile->node_count; i++) {
        const sl_node *node = profile->nodes[i];
        sl_amount amount = amount_of(profile, &node->account, node->source);
        has_cores |= node->source != profile->nodes[0]->source;
        sl_amount_add(&totals[node->root], &amount);
        merged[i] = node->function ? sl_sums_add_call(sums, merged[node->parent], node->function,
                                                      &amount, node->entries)
                                   : SL_NO_CALLER;
    }
    for (size_t i = 0; i < profile->node_count && !sums->error->kind; i++)
        if (!profile->nodes[i]->function)
            add_root(sums, profile->nodes[i], &totals[i], has_cores);
    return !sums->error->kind;
}

static bool add_stretch(sl_sums *sums, const sl_stretch *stretch)
{
    const sl_code *code = &sums->profile->pass->trace->code;
    sl_amount each = amount_of(sums->profile, &stretch->account, stretch->source);
    each.instructions /= stretch->count;
    each.cycles /= (double)stretch->count;
    each.time /= (double)stretch->count;
    each.heat /= (double)stretch->count;
    sl_code_cursor cursor = {0};
    sl_instruction instruction;
    uint64_t pc = stretch->start | (stretch->isa == SL_ISA_T32);
    for (uint64_t i = 0;
         i < stretch->count && sl_code_fetch(code, &cursor, stretch->view, pc, &instruction);
         i++, pc += instruction.size)
        if (!sl_sums_add_line(sums, stretch->function, stretch->view, instruction.address, &each))
            return false;
    return true;
}

/* Gives the innermost call. Of a deeper chain, the outermost callers are left out. */
static uint32_t add_callers(sl_sums *sums, const sl_hit *hit)
{
    enum { MAX_DEPTH = 1024 };
    sl_pass *pass = sums->profile->pass;
    uint64_t addresses[MAX_DEPTH];
    size_t depth = 0;
    for (uint32_t chain = hit->chain;
         depth < MAX_DEPTH && sl_next_caller(pass->trace, hit->source, &chain, &addresses[depth]);)
        depth++;
    sums->profile->summary.has_call_chains |= depth != 0;
    uint32_t call = SL_NO_CALLER;
    while (depth-- && !sums->error->kind) {
        const sl_place *place =
            sl_function_at(&pass->functions, hit->view, addresses[depth], sums->error);
        call = place ? sl_sums_add_call(sums, call, place->function, &(sl_amount){0}, 0) : call;
    }
    return call;
}

static bool add_hit(sl_sums *sums, const sl_hit *hit)
{
    static const sl_function asleep = {
        .name = "[asleep]", .id = UINT32_MAX - 1, .kind = SL_FUNCTION_EXCEPTION};
    sl_pass *pass = sums->profile->pass;
    const sl_place *place = sl_function_at(&pass->functions, hit->view, hit->address, sums->error);
    if (!place)
        return false;
    const sl_function *function = hit->address == SL_ASLEEP ? &asleep : place->function;
    sl_amount amount = {.samples = hit->samples,
                        .events = hit->events,
                        .heat = (double)(hit->events ? hit->events : hit->samples)};
    sl_text core = {0};
    sl_text task = {0};
    if (hit->cpu >= 0)
        sl_put_format(&core, "Core%" PRId32, hit->cpu);
    else
        sl_put(&core, "unknown core");
    if (hit->tid >= 0)
        sl_put_format(&task, "thread %" PRId32, hit->tid);
    else
        sl_put(&task, "unknown task");
    sl_sums_add_call(sums, add_callers(sums, hit), function, &amount, 0);
    add_core(sums, sl_text_string(&core), &amount);
    sl_sum_add(sl_sum_named(sums, SL_BY_TASK, sl_text_string(&task), 0), &amount, 0);
    if (sums->profile->options.by == SL_BY_LINE)
        sl_sums_add_line(sums, function, hit->view, hit->address, &amount);
    sl_text_free(&core);
    sl_text_free(&task);
    return !sums->error->kind;
}

static bool add_all(sl_sums *sums)
{
    const sl_profile *profile = sums->profile;
    const char *event = profile->summary.event;
    for (size_t i = 0; event && i < profile->hit_count; i++)
        if (strcmp(profile->hits[i].event, event) == 0 && !add_hit(sums, &profile->hits[i]))
            return false;
    for (size_t i = 0; !event && i < profile->stretch_count; i++)
        if (!add_stretch(sums, profile->stretches[i]))
            return false;
    return event || add_nodes(sums);
}

static void warn_of_limits(const sl_sums *sums)
{
    const sl_profile *profile = sums->profile;
    sl_warnings *warnings = &profile->pass->trace->warnings;
    const sl_cost *total = &profile->summary.total;
    uint64_t all = total->instructions + total->samples;
    const char *unit = profile->summary.event ? "samples" : "instructions";
    if (!all && !profile->summary.gaps) {
        sl_text cause = {0};
        sl_put_advice(&cause, profile->pass->trace, SL_SOURCE_CORE,
                      "the capture has no instruction trace, which the ETM settings record, and no "
                      "samples, which 'sightline pmu sample' does");
        sl_warn(warnings, "empty", "there is nothing to profile: %s", sl_text_string(&cause));
        sl_text_free(&cause);
    }
    /* A few, as in veneers and linkage tables, are to be expected. */
    if (sums->nameless > all / 10)
        sl_warn(warnings, "no-symbols",
                "%.0f%% of the %s are in code without symbols, which is named by address or by "
                "image; " SL_SYMBOL_ADVICE,
                100.0 * (double)sums->nameless / (double)all, unit);
    if (profile->options.by == SL_BY_LINE && sums->lineless > all / 2)
        sl_warn(warnings, "no-lines", "%.0f%% of the %s have no source line; " SL_LINE_ADVICE,
                100.0 * (double)sums->lineless / (double)all, unit);
    if (profile->node_count >= SL_MAX_NODES)
        sl_warn(warnings, "too-many-paths",
                "calls took more than %d different paths, the limit; later ones are shown without "
                "their callers, whose inclusive figures are therefore too low",
                SL_MAX_NODES);
}

static bool check_weight(const sl_profile *profile, sl_error *error)
{
    const sl_profile_summary *summary = &profile->summary;
    sl_weight weight = profile->options.weight;
    if (weight && summary->event)
        return sl_fail(error, "samples weigh what their event counts; choose that with --event");
    if (weight == SL_WEIGH_CYCLES && !summary->has_cycles)
        return sl_fail(error, "the trace has no cycle counts; " SL_CYCLES_SETTING " records them");
    return weight != SL_WEIGH_TIME || summary->time_unit || sl_fail(error, SL_NO_TIME);
}

bool sl_make_tables(sl_profile *profile, sl_error *error)
{
    sl_sums sums = {.profile = profile, .error = error};
    summarize(profile);
    bool done = check_weight(profile, error) && add_all(&sums) && sl_sums_finish(&sums);
    if (done)
        warn_of_limits(&sums);
    sl_sums_free(&sums);
    return done;
}
