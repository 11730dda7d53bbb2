/* How the runs were recorded and how they ended, and so what can be compared. */
#include "analysis/diff/diff.h"
#include "base/ending.h"

#include <strings.h>

typedef enum content { FLOW, MARKERS, BUSES, SYMBOLS } content;

static bool has_source(const sl_inventory *run, const char *const *protocols)
{
    const sl_trace *trace = run->pass.trace;
    for (size_t i = 0; i < trace->track_count; i++)
        for (const char *const *protocol = protocols; *protocol; protocol++)
            if (strcmp(trace->tracks[i].source.protocol, *protocol) == 0)
                return true;
    return false;
}

/* A source that stayed silent shows that nothing happened. So does a listing without such lines. */
static bool has(const sl_inventory *run, content what)
{
    const size_t *counts = run->counts_by_kind;
    bool is_listing = run->pass.trace->captures[0].is_listing;
    switch (what) {
    case FLOW:
        return run->has_flow;
    case MARKERS:
        return is_listing || counts[SL_TRAIT_MARKER] || counts[SL_TRAIT_CHANNEL] ||
               has_source(run, (const char *[]){"stm", "itm", NULL});
    case BUSES:
        return run->review->has_accesses || run->review->has_bus_source;
    default:
        return sl_code_has_symbols(&run->pass.trace->code);
    }
}

static bool agree_on(sl_diff *diff, content what, const char *name, const char *consequence)
{
    bool in_good = has(&diff->good, what);
    if (in_good == has(&diff->bad, what))
        return true;
    const sl_inventory *run = in_good ? &diff->good : &diff->bad;
    sl_put_format(diff->text, "only the %s run has %s, so %s", sl_run_name(diff, run), name,
                  consequence);
    sl_diff_add(diff, sl_only_in(diff, run, SL_DIFFERENCE_SETTING, name, 0, NULL),
                SL_WEIGHT_SETTING + 1);
    return false;
}

static void note_limits(sl_diff *diff, const sl_inventory *run)
{
    for (unsigned kind = 0; kind < SL_TRAIT_KINDS; kind++)
        if (kind != SL_TRAIT_ADDRESS && sl_inventory_is_full(run, kind)) {
            sl_add_note(diff->lexicon,
                        "the %s run has more different %s than the limit, so not all are compared",
                        sl_run_name(diff, run),
                        kind == SL_TRAIT_REGION                             ? "addresses"
                        : kind == SL_TRAIT_MARKER || kind == SL_TRAIT_VALUE ? "markers"
                                                                            : "places in its code");
            return;
        }
}

void sl_compare_setups(sl_diff *diff)
{
    bool *compares = diff->compares;
    bool has_flow =
        agree_on(diff, FLOW, "instruction trace", "functions and exceptions are not compared");
    bool has_markers = agree_on(diff, MARKERS, "STM or ITM trace", "markers are not compared");
    bool has_buses = agree_on(diff, BUSES, "bus trace", "addresses are not compared");
    bool has_symbols =
        agree_on(diff, SYMBOLS, "symbols",
                 "functions and addresses are not compared; give the other's program with "
                 "--good-elf or --bad-elf");
    compares[SL_TRAIT_EXCEPTION] = has_flow;
    compares[SL_TRAIT_FUNCTION] = has_flow && has_symbols;
    compares[SL_TRAIT_SAMPLE] = has_symbols;
    compares[SL_TRAIT_MARKER] = compares[SL_TRAIT_CHANNEL] = compares[SL_TRAIT_VALUE] = has_markers;
    compares[SL_TRAIT_VARIABLE] = compares[SL_TRAIT_ADDRESS] = has_buses && has_symbols;
    if (compares[SL_TRAIT_FUNCTION] && diff->bad.has_flow && !has(&diff->bad, SYMBOLS))
        sl_add_note(diff->lexicon, "with no symbols, code is matched by address, which holds for "
                                   "one build only; " SL_SYMBOL_ADVICE);
    if (diff->good.gaps || diff->bad.gaps)
        sl_add_note(diff->lexicon,
                    "gaps may hide what a run did: the good one has %ju, and the bad one %ju, "
                    "besides any of trace-off and no-sync",
                    (uintmax_t)diff->good.gaps, (uintmax_t)diff->bad.gaps);
    note_limits(diff, &diff->good);
    note_limits(diff, &diff->bad);
}

static sl_difference end_of(sl_diff *diff)
{
    sl_inventory *run = &diff->bad;
    sl_difference end = {
        .kind = SL_DIFFERENCE_END, .name = sl_inventory_recording(run)->end, .when = run->ended};
    const sl_event *last = NULL;
    size_t cores = 0;
    for (size_t i = 0; i < run->pass.trace->track_count; i++)
        if (run->walks[i].piece.range.count && !cores++)
            last = &run->walks[i].piece;
    if (cores == 1)
        end.site = sl_site_at(&run->lexicon, sl_last_instruction(&run->pass.trace->code, last));
    return end;
}

/* Being stopped is no fault of a run's, unless the other had finished by then. */
void sl_compare_ends(sl_diff *diff)
{
    const sl_recording *good = sl_inventory_recording(&diff->good);
    const sl_recording *bad = sl_inventory_recording(&diff->bad);
    if (!good->end || !bad->end || strcmp(good->end, bad->end) == 0)
        return;
    sl_end_cause good_end = sl_end_named(good->end);
    sl_end_cause bad_end = sl_end_named(bad->end);
    bool is_overdue = good_end == SL_END_EXIT && diff->count && sl_was_cut_off(&diff->bad) &&
                      diff->bad.position > diff->good.position;
    if (!is_overdue && !sl_is_programs_fault(good_end) && !sl_is_failed_run(bad_end))
        return;
    sl_difference end = end_of(diff);
    sl_put_format(diff->text, "in the bad run %s; in the good one, %s",
                  bad->end_text ? bad->end_text : bad->end,
                  good->end_text ? good->end_text : good->end);
    sl_diff_add(diff, end, sl_is_crash(bad_end) ? SL_WEIGHT_CRASH : SL_WEIGHT_END);
}

static void compare_setting(sl_diff *diff, const char *name, const char *good, const char *bad)
{
    uint64_t numbers[2];
    if (!good || !bad || strcasecmp(good, bad) == 0 ||
        (sl_parse_number(good, &numbers[0]) && sl_parse_number(bad, &numbers[1]) &&
         numbers[0] == numbers[1]))
        return;
    sl_put_format(diff->text, "%s is '%s' in the bad run, and '%s' in the good", name, bad, good);
    sl_diff_add(diff, (sl_difference){.kind = SL_DIFFERENCE_SETTING, .name = name},
                SL_WEIGHT_SETTING);
}

/* For captures that other tools made, the registers are the settings. */
static void compare_registers(sl_diff *diff, const sl_device *good, const sl_device *bad)
{
    for (const sl_register *b = bad->registers; b < bad->registers + bad->register_count; b++)
        for (const sl_register *a = good->registers; a < good->registers + good->register_count;
             a++)
            if (strcasecmp(a->name, b->name) == 0 && !strstr(b->name, "STAT")) {
                sl_put_format(diff->text, "%s.%s", bad->name, b->name);
                compare_setting(diff, sl_keep_scratch(diff->lexicon), a->value, b->value);
            }
}

static const sl_track *track_named(const sl_trace *trace, const char *name)
{
    for (size_t i = 0; i < trace->track_count; i++)
        if (strcmp(trace->tracks[i].source.name, name) == 0)
            return &trace->tracks[i];
    return NULL;
}

/* A listing or a perf.data has only the sources that had something to say. */
static bool declares_sources(const sl_inventory *run)
{
    const sl_capture *capture = &run->pass.trace->captures[0];
    return !capture->is_listing && !capture->system && !capture->is_raw;
}

static void compare_sources(sl_diff *diff, const sl_inventory *run, bool with_registers)
{
    const sl_trace *trace = run->pass.trace;
    for (const sl_track *track = trace->tracks; track < trace->tracks + trace->track_count;
         track++) {
        const char *name = track->source.name;
        const sl_track *twin = track_named(sl_other_run(diff, run)->pass.trace, name);
        if (twin && with_registers && track == track_named(trace, name))
            compare_registers(diff, twin->device, track->device);
        if (twin || !declares_sources(&diff->good) || !declares_sources(&diff->bad))
            continue;
        sl_put_format(diff->text, "only the %s run has the source %s", sl_run_name(diff, run),
                      name);
        sl_diff_add(diff, sl_only_in(diff, run, SL_DIFFERENCE_SETTING, name, 0, NULL),
                    SL_WEIGHT_SETTING);
    }
}

/* Among the first `count`, a setting whose name starts with the first `size` bytes of `name`. */
static const sl_saved_setting *find_setting(const sl_recording *recording, size_t count,
                                            const char *name, size_t size)
{
    for (size_t i = 0; i < count; i++)
        if (strncmp(recording->settings[i].name, name, size) == 0)
            return &recording->settings[i];
    return NULL;
}

/* A setting with no default, such as a filter, is saved only where it was given; and a block only
 * where it is in use. A source that is off in the other run is named once, by its enable. */
static bool is_worth_naming(sl_diff *diff, const sl_inventory *run, size_t index)
{
    const sl_recording *own = sl_inventory_recording(run);
    const sl_inventory *other = sl_other_run(diff, run);
    const sl_recording *others = sl_inventory_recording(other);
    const char *name = own->settings[index].name;
    size_t block = strcspn(name, ".");
    if (!others->setting_count ||
        find_setting(others, others->setting_count, name, strlen(name) + 1))
        return false;
    sl_put_format(diff->text, "%.*s", (int)block, name);
    const char *block_name = sl_keep_scratch(diff->lexicon);
    return strcmp(block_name, "Trigger") == 0 ||
           find_setting(others, others->setting_count, name, block + 1) ||
           (track_named(other->pass.trace, block_name) &&
            !find_setting(own, index, name, block + 1));
}

static void compare_lone_settings(sl_diff *diff, const sl_inventory *run)
{
    const sl_recording *recording = sl_inventory_recording(run);
    for (size_t i = 0; i < recording->setting_count; i++) {
        const sl_saved_setting *setting = &recording->settings[i];
        if (!is_worth_naming(diff, run, i))
            continue;
        sl_put_format(diff->text, "%s is '%s' in the %s run, and not set in the %s", setting->name,
                      setting->value, sl_run_name(diff, run),
                      sl_run_name(diff, sl_other_run(diff, run)));
        sl_diff_add(diff, sl_only_in(diff, run, SL_DIFFERENCE_SETTING, setting->name, 0, NULL),
                    SL_WEIGHT_SETTING);
    }
}

void sl_compare_settings(sl_diff *diff)
{
    const sl_recording *good = sl_inventory_recording(&diff->good);
    const sl_recording *bad = sl_inventory_recording(&diff->bad);
    size_t others = diff->count;
    compare_setting(diff, "the platform", good->platform, bad->platform);
    for (size_t i = 0; i < bad->setting_count; i++) {
        const char *name = bad->settings[i].name;
        const sl_saved_setting *twin =
            find_setting(good, good->setting_count, name, strlen(name) + 1);
        compare_setting(diff, name, twin ? twin->value : NULL, bad->settings[i].value);
    }
    compare_lone_settings(diff, &diff->bad);
    compare_lone_settings(diff, &diff->good);
    compare_sources(diff, &diff->bad, !good->setting_count && !bad->setting_count);
    compare_sources(diff, &diff->good, false);
    /* Settings rank last, where they are easily missed. */
    if (others && diff->count > others)
        sl_add_note(diff->lexicon, "the runs were not recorded alike, which can itself make "
                                   "differences; those of the kind 'setting' say how");
}
