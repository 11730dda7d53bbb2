/* Accesses by where they go: those asked about, forbidden, or outside the memory map. */
#include "analysis/bus/review.h"

enum { UNMAPPED_GROUP_BITS = 20 };

static bool add_memory(sl_bus_review *review, sl_interval range, sl_error *error)
{
    sl_interval *added =
        SL_APPEND(&review->lexicon.arena, review->memory, review->memory_count, error);
    if (added)
        *added = range;
    return added;
}

static bool read_memory_map(sl_bus_review *review, sl_error *error)
{
    const sl_trace *trace = review->lexicon.pass->trace;
    sl_interval range;
    for (const sl_capture *capture = trace->captures;
         capture < trace->captures + trace->capture_count; capture++) {
        for (size_t i = 0; i < capture->recording.memory_count; i++) {
            const sl_memory_range *memory = &capture->recording.memory[i];
            if (memory->size &&
                !add_memory(review,
                            (sl_interval){memory->address, memory->address + (memory->size - 1)},
                            error))
                return false;
        }
    }
    for (size_t i = 0; i < review->options.memory_count; i++)
        if (!sl_parse_addresses(&review->lexicon, review->options.memory[i], &range, error) ||
            !add_memory(review, range, error))
            return false;
    return true;
}

static bool begin_who(sl_bus_review *review, sl_error *error)
{
    if (!sl_point_parse_access(&review->who, &review->lexicon, review->options.who, error))
        return false;
    sl_dossier *dossier = sl_dossier_of(review, SL_BUS_FINDING_WHO, 0, 0, &(sl_touch){0});
    if (!dossier)
        return sl_fail_memory(error);
    dossier->rule = review->who.text;
    dossier->finding.addresses = review->who.addresses;
    dossier->finding.has_addresses = true;
    return true;
}

bool sl_rules_begin(sl_bus_review *review, sl_error *error)
{
    const sl_bus_options *options = &review->options;
    sl_lexicon *lexicon = &review->lexicon;
    review->forbidden =
        sl_arena_array(&lexicon->arena, options->forbidden_count, sizeof(sl_point), error);
    review->cacheable =
        sl_arena_array(&lexicon->arena, options->cacheable_count, sizeof(sl_interval), error);
    if (!review->forbidden || !review->cacheable)
        return false;
    for (size_t i = 0; i < options->forbidden_count; i++)
        if (!sl_point_parse_access(&review->forbidden[i], lexicon, options->forbidden[i], error))
            return false;
    for (size_t i = 0; i < options->cacheable_count; i++)
        if (!sl_parse_addresses(lexicon, options->cacheable[i], &review->cacheable[i], error))
            return false;
    return read_memory_map(review, error) && (!options->who || begin_who(review, error));
}

static bool is_among(const sl_interval *ranges, size_t count, uint64_t address)
{
    for (size_t i = 0; i < count; i++)
        if (ranges[i].low <= address && address <= ranges[i].high)
            return true;
    return false;
}

bool sl_is_mapped(const sl_bus_review *review, uint64_t address)
{
    return is_among(review->memory, review->memory_count, address);
}

bool sl_is_cacheable(const sl_bus_review *review, uint64_t address)
{
    return is_among(review->cacheable, review->options.cacheable_count, address);
}

/* A platform file lists a chip's RAM and not its devices, and only DDR trace keeps to RAM. The
 * root's PCIe addresses are those of the link, and not of the map. */
static bool must_be_mapped(const sl_bus_review *review, const sl_touch *touch)
{
    const sl_trace *trace = review->lexicon.pass->trace;
    bool is_map_whole =
        review->options.memory_count || trace->tracks[touch->source].source.simulated;
    if (touch->type == SL_EVENT_PCIE && (!touch->master || !touch->master->number))
        return false;
    return review->memory_count && (touch->type == SL_EVENT_DDR || is_map_whole);
}

static void report(sl_bus_review *review, sl_bus_finding_kind kind, uint64_t group,
                   const char *rule, const sl_touch *touch)
{
    uint64_t party = sl_mix(sl_view_of(touch) << 2 | touch->bus.access, (uintptr_t)touch->master);
    sl_dossier *dossier = sl_dossier_of(review, kind, group, party, touch);
    if (!dossier)
        return;
    dossier->rule = rule;
    dossier->group = group;
    dossier->finding.is_fault = kind != SL_BUS_FINDING_WHO;
    dossier->tally += touch->bus.access == SL_ACCESS_WRITE;
    sl_dossier_count(dossier, touch);
    sl_blame_touch(review, dossier, touch);
}

void sl_rules_take(sl_bus_review *review, const sl_touch *touch)
{
    if (review->who.kinds && sl_point_is_touch(&review->who, touch))
        report(review, SL_BUS_FINDING_WHO, 1, review->who.text, touch);
    for (size_t i = 0; i < review->options.forbidden_count; i++)
        if (sl_point_is_touch(&review->forbidden[i], touch))
            report(review, SL_BUS_FINDING_FORBIDDEN, i, review->forbidden[i].text, touch);
    if (must_be_mapped(review, touch) && !sl_is_mapped(review, touch->bus.address))
        report(review, SL_BUS_FINDING_UNMAPPED, touch->bus.address >> UNMAPPED_GROUP_BITS, NULL,
               touch);
}
