/* What the kernel offers. Each event is opened as `stat` and `sample` would open it. */
#include "pmu/list.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum {
    MAX_WATCHPOINTS = 32,
    TRIED_TRACEPOINTS = 32, /* closing one waits for every CPU, some 30 ms */
    TRIAL_PERIOD = 1000 * 1000 * 1000
};

static bool is_wanted(const sl_pmu_list *list, const char *name, const char *kind)
{
    for (size_t i = 0; i < list->pattern_count; i++)
        if (strcasecmp(list->patterns[i], kind) == 0 || strcasestr(name, list->patterns[i]) ||
            fnmatch(list->patterns[i], name, FNM_CASEFOLD) == 0)
            return true;
    return !list->pattern_count;
}

static sl_pmu_offer *add_offer(sl_pmu_list *list, const char *name, const char *kind,
                               const char *meaning)
{
    sl_pmu_kernel *kernel = &list->session.kernel;
    sl_pmu_offer *offer = SL_APPEND(&kernel->arena, list->offers, list->offer_count, kernel->error);
    if (offer)
        *offer = (sl_pmu_offer){.name = name, .kind = kind, .meaning = meaning};
    return offer;
}

/* On ourselves, and never enabled; or, for a PMU outside the cores, on its first CPU. */
static void choose_place(sl_pmu_session *session, const sl_pmu_event *event)
{
    const sl_pmu_unit *unit = event->parts[0].unit;
    session->is_cpu_wide = unit && unit->is_uncore;
    *session->places = (sl_pmu_place){0, -1};
    for (int cpu = CPU_SETSIZE; session->is_cpu_wide && cpu-- > 0;)
        if (sl_has_cpu(&unit->cpus, cpu))
            *session->places = (sl_pmu_place){-1, cpu};
}

static bool try_event(sl_pmu_session *session, sl_pmu_event *event, sl_pmu_offer *offer)
{
    sl_pmu_kernel *kernel = &session->kernel;
    choose_place(session, event);
    if (!sl_pmu_session_open_event(session, event))
        return false;
    sl_text units = {0};
    bool is_everywhere = true;
    for (const sl_pmu_part *part = event->parts; part < event->parts + event->part_count; part++) {
        sl_pmu_attr sampled = part->attr;
        sampled.period = TRIAL_PERIOD;
        is_everywhere &= part->fds != NULL;
        if (part->fds && part->unit)
            sl_list_name(&units, part->unit->name);
        if (part->fds && !sl_pmu_try(kernel, sampled, session->places->tid, session->places->cpu))
            offer->can_sample = true;
    }
    const char *names = sl_pmu_keep(kernel, &units);
    offer->is_tried = true;
    offer->is_user_only = event->is_user_only;
    offer->reason = sl_event_is_open(event) ? NULL : event->parts[0].refusal;
    offer->only_on = offer->reason || is_everywhere ? NULL : names;
    sl_pmu_session_close_event(session, event);
    return true;
}

/* What sysfs says of one event may be beyond us, without the rest being so. */
static bool offer_event(sl_pmu_list *list, const char *name, const char *kind, const char *meaning)
{
    sl_pmu_kernel *kernel = &list->session.kernel;
    if (!is_wanted(list, name, kind))
        return true;
    sl_pmu_events events = {0};
    sl_pmu_offer *offer = add_offer(list, name, kind, meaning);
    if (offer && sl_pmu_parse_events(kernel, &events, name))
        return try_event(&list->session, events.items, offer);
    if (offer)
        offer->reason = sl_pmu_format(kernel, "%s", kernel->error->message);
    return offer;
}

static bool offer_names(sl_pmu_list *list)
{
    sl_pmu_kernel *kernel = &list->session.kernel;
    const sl_pmu_name *name;
    for (size_t i = 0; (name = sl_pmu_name_at(i)); i++) {
        const char *kind = name->type == PERF_TYPE_SOFTWARE   ? "software"
                           : name->type == PERF_TYPE_HARDWARE ? "hardware"
                           : name->type == PERF_TYPE_HW_CACHE ? "cache"
                                                              : "arm";
        const char *meaning = name->meaning;
        if (name->type == PERF_TYPE_RAW)
            meaning = sl_pmu_format(kernel, "%s (r%" PRIx32 ")", meaning, name->config);
        if (name->alias)
            meaning = sl_pmu_format(kernel, "%s (or %s)", meaning, name->alias);
        if (!offer_event(list, name->name, kind, meaning))
            return false;
    }
    return true;
}

static bool offer_aliases(sl_pmu_list *list, const sl_pmu_unit *unit)
{
    sl_pmu_kernel *kernel = &list->session.kernel;
    for (const char *const *alias = unit->aliases; *alias; alias++) {
        const char *terms =
            sl_pmu_read_line(kernel, unit->path, sl_pmu_format(kernel, "events/%s", *alias));
        if (!(unit->is_core && sl_pmu_find_name(*alias)) &&
            !offer_event(list, sl_pmu_format(kernel, "%s/%s/", unit->name, *alias), "pmu",
                         terms ? terms : ""))
            return false;
    }
    return true;
}

static unsigned count_slots(sl_pmu_session *session, sl_pmu_attr attr)
{
    int fds[MAX_WATCHPOINTS];
    unsigned count = 0;
    while (count < MAX_WATCHPOINTS &&
           (fds[count] = sl_pmu_open(&session->kernel, &attr, 0, -1, -1)) >= 0)
        count++;
    for (unsigned i = 0; i < count; i++)
        close(fds[i]);
    return count;
}

static bool offer_watchpoint(sl_pmu_list *list, const char *access, const char *meaning)
{
    sl_pmu_kernel *kernel = &list->session.kernel;
    const char *name = sl_pmu_format(kernel, "mem:ADDRESS:%s", access);
    const char *kind = *access == 'x' ? "breakpoint" : "watchpoint";
    if (!is_wanted(list, name, kind))
        return true;
    sl_pmu_events events = {0};
    sl_pmu_offer *offer = add_offer(list, name, kind, meaning);
    const char *trial = sl_pmu_format(kernel, "mem:0x%" PRIxPTR ":%s", (uintptr_t)list, access);
    if (!offer || !sl_pmu_parse_events(kernel, &events, trial) ||
        !try_event(&list->session, events.items, offer))
        return false;
    if (!offer->reason)
        offer->meaning = sl_pmu_format(kernel, "%s an address or a symbol; %u at once", meaning,
                                       count_slots(&list->session, events.items->parts->attr));
    return true;
}

/* They are thousands, so without a pattern one stands for all. */
static bool offer_tracepoints(sl_pmu_list *list)
{
    sl_pmu_kernel *kernel = &list->session.kernel;
    sl_pmu_events events = {0};
    if (!sl_pmu_parse_events(kernel, &events, "*:*"))
        return kernel->error->kind == SL_ERROR_USAGE; /* tracefs has none */
    size_t tried = 0;
    for (sl_pmu_event *event = events.items; event < events.items + events.count; event++) {
        bool stands_for_all = !list->pattern_count || !event->folder;
        if (event->folder && !is_wanted(list, event->name, "tracepoint"))
            continue;
        if (!list->pattern_count && events.count > 1 && event + 1 < events.items + events.count &&
            strcmp(event->name, "sched:sched_switch") != 0)
            continue;
        const char *meaning = stands_for_all ? sl_pmu_format(kernel,
                                                             "one of %zu; 'pmu list "
                                                             "tracepoint' shows all",
                                                             events.count)
                                             : "";
        sl_pmu_offer *offer = add_offer(list, event->folder ? event->name : "SYSTEM:NAME",
                                        "tracepoint", event->folder ? meaning : "");
        if (!offer || (tried++ < TRIED_TRACEPOINTS && !try_event(&list->session, event, offer)))
            return false;
        if (stands_for_all)
            break;
    }
    return true;
}

static bool wants_tracepoints(sl_pmu_list *list)
{
    const char *refusal;
    if (sl_pmu_tracepoint_folder(&list->session.kernel, &refusal))
        return true;
    for (size_t i = 0; i < list->pattern_count; i++)
        if (strchr(list->patterns[i], ':'))
            return true;
    return is_wanted(list, "", "tracepoint");
}

static bool gather(sl_pmu_list *list)
{
    sl_pmu_session *session = &list->session;
    sl_pmu_kernel *kernel = &session->kernel;
    session->places = sl_arena_array(&kernel->arena, 1, sizeof(sl_pmu_place), kernel->error);
    session->place_count = 1;
    if (!session->places || !offer_names(list))
        return false;
    for (size_t i = 0; i < kernel->unit_count; i++)
        if (!offer_aliases(list, &kernel->units[i]))
            return false;
    if (!offer_watchpoint(list, "w", "writes to") || !offer_watchpoint(list, "r", "reads of") ||
        !offer_watchpoint(list, "rw", "accesses to") || !offer_watchpoint(list, "x", "runs of") ||
        (wants_tracepoints(list) && !offer_tracepoints(list)))
        return false;
    return sl_pmu_is_sound(kernel) &&
           (list->offer_count ||
            sl_fail(kernel->error,
                    "no event matches '%s'; the kinds are software, hardware, cache, "
                    "arm, pmu, watchpoint, breakpoint and tracepoint",
                    list->patterns[0]));
}

sl_pmu_list *sl_pmu_list_make(const sl_pmu_options *options, const char *const *patterns,
                              size_t pattern_count, sl_error *error)
{
    sl_pmu_list *list = calloc(1, sizeof *list);
    if (!list) {
        sl_fail_memory(error);
        return NULL;
    }
    list->patterns = patterns;
    list->pattern_count = pattern_count;
    if (sl_pmu_kernel_open(&list->session.kernel, options, error) && gather(list))
        return list;
    sl_pmu_list_free(list);
    return NULL;
}

void sl_pmu_list_free(sl_pmu_list *list)
{
    if (list)
        sl_pmu_session_close(&list->session);
    free(list);
}

const sl_pmu_offer *sl_pmu_offer_at(const sl_pmu_list *list, size_t index)
{
    return index < list->offer_count ? &list->offers[index] : NULL;
}
