/* Nonsense, or no decode. Damage and wrong settings also contradict the image, and lead to
 * addresses where there is none, so the image is blamed last. */
#include "base/ending.h"
#include "capture/perf/perf.h"
#include "doctor/case.h"

#include <inttypes.h>

enum { FAULTS_FROM_ONE_DAMAGE = 8, INSTRUCTIONS_AROUND_A_RARE_FAULT = 10000, FEW_FAULTS = 3 };

/* The ID that has the most bytes of those that no source has; or 0. */
static int find_stranger(const sl_survey *survey, uint64_t *all)
{
    const uint64_t *bytes = survey->census.bytes;
    int stranger = 0;
    for (int id = 1; id <= SL_LAST_SOURCE_ID; id++) {
        *all += bytes[id];
        if (!survey->setups[id] && bytes[id] && (!stranger || bytes[id] > bytes[stranger]))
            stranger = id;
    }
    return stranger;
}

/* Bytes under an ID that no source has, beside a source that has none under its own. Without the
 * registers, any such source may be their owner. */
static void check_trace_id(const sl_examination *c, sl_case_source *source)
{
    const sl_survey *survey = source->track->feed.survey;
    uint64_t all = 0;
    int stranger = survey && !source->bytes ? find_stranger(survey, &all) : 0;
    int truth = source->component ? sl_trace_id_of(c, source->component) : -1;
    if (!stranger || (truth >= 0 ? truth != stranger : survey->census.bytes[stranger] <= all / 2))
        return;
    source->is_explained = sl_add_evidence(
        c->diagnosis, SL_CAUSE_SETTINGS_DIFFER, source->name,
        "%" PRIu64 " bytes are under trace ID 0x%x, which no source is given%s",
        survey->census.bytes[stranger], stranger,
        truth < 0 ? "; one of these sources, which have no trace, may have had it" : "");
    if (truth >= 0)
        sl_add_evidence(c->diagnosis, SL_CAUSE_SETTINGS_DIFFER, source->name,
                        "%s is given 0x%x, and its register held 0x%x", source->name,
                        source->track->source.trace_id, truth);
}

static bool compare_with_state(const sl_examination *c, const sl_case_source *source)
{
    static const char *const names[] = {"TRCCONFIGR", "TRCIDR0", "TRCIDR2",
                                        "ETMCR",      "ETMIDR",  "ETMCCER"};
    bool differs = false;
    for (size_t i = 0; i < SL_COUNT(names); i++) {
        int64_t saved = sl_case_register(c, source->component, "%s", names[i]);
        uint32_t given;
        sl_error absent;
        if (saved >= 0 && sl_device_read(source->track->device, names[i], &given, &absent) &&
            given != saved)
            differs = sl_add_evidence(c->diagnosis, SL_CAUSE_SETTINGS_DIFFER, source->name,
                                      "%s gives %s=0x%" PRIx32 ", and the register held 0x%" PRIx64,
                                      sl_base_name(source->track->device->origin), names[i], given,
                                      saved);
    }
    return differs;
}

/* Whole frames that end inside a packet are how a buffer usually stops. */
static void check_last_packet(const sl_examination *c, const sl_case_source *source)
{
    if (!source->tally->gaps[SL_GAP_TRUNCATED].count || c->recording->has_checksum)
        return;
    if (source->track->device->buffer->framing == SL_FRAMING_NONE || source->track->capture->system)
        sl_blame_warnings(c,
                          sl_is_blamed(c->diagnosis, SL_CAUSE_BUFFER_FULL) ? SL_CAUSE_BUFFER_FULL
                                                                           : SL_CAUSE_DAMAGED,
                          "truncated", source->name);
    else
        sl_remark(
            c->diagnosis,
            "the last packet of %s is cut off: the sink was not flushed, or the file is short",
            source->name);
}

/* Gives the number of damaged places. */
static uint64_t check_damage(const sl_examination *c, const sl_case_source *source,
                             const sl_tally *tally)
{
    static const sl_gap_cause signs[] = {SL_GAP_BAD_PACKET, SL_GAP_MISALIGNED};
    uint64_t count = 0;
    for (size_t i = 0; i < SL_COUNT(signs); i++) {
        if (tally->gaps[signs[i]].count)
            sl_blame_warnings(c, SL_CAUSE_DAMAGED, sl_gap_cause_name(signs[i]), source->name);
        count += tally->gaps[signs[i]].count;
    }
    if (tally->gaps[SL_GAP_SEAM].count)
        sl_blame_warnings(c, SL_CAUSE_SEAM, "seam", source->name);
    check_last_packet(c, source);
    return count;
}

static void check_image(const sl_examination *c, const sl_case_source *source,
                        const sl_tally *tally, uint64_t damage)
{
    uint64_t contradictions = tally->gaps[SL_GAP_IMAGE_MISMATCH].count;
    bool is_rare = contradictions && contradictions <= FEW_FAULTS &&
                   tally->instructions / contradictions >= INSTRUCTIONS_AROUND_A_RARE_FAULT;
    bool ends_in_fault = sl_end_named(c->recording->end) == SL_END_FAULT;
    if (contradictions)
        sl_blame_warnings(c,
                          is_rare || contradictions <= FAULTS_FROM_ONE_DAMAGE * damage
                              ? SL_CAUSE_DAMAGED
                              : SL_CAUSE_WRONG_IMAGE,
                          "image-mismatch", source->name);
    if (is_rare && !damage)
        sl_add_evidence(
            c->diagnosis, SL_CAUSE_DAMAGED, source->name,
            "all else fits the image; code that was patched at run time looks the same");
    if (tally->gaps[SL_GAP_IMAGE_MISSING].count >
        FAULTS_FROM_ONE_DAMAGE * damage + contradictions + ends_in_fault)
        sl_blame_warnings(c, SL_CAUSE_MISSING_IMAGE, "image-missing", source->name);
}

static bool is_about_a_source(const sl_examination *c, const char *message)
{
    SL_EACH_SOURCE(c, source)
        if (sl_is_about(message, source->name))
            return true;
    return false;
}

/* Warnings about a file, and not about a source, start with its path. */
static void check_files(const sl_examination *c, bool doubts_frames)
{
    static const struct {
        const char *code;
        sl_cause cause;
    } signs[] = {{"truncated", SL_CAUSE_DAMAGED},
                 {"misaligned", SL_CAUSE_DAMAGED},
                 {"bad-record", SL_CAUSE_DAMAGED},
                 {"buffer-missing", SL_CAUSE_DAMAGED},
                 {"image-conflict", SL_CAUSE_WRONG_IMAGE},
                 {"image-missing", SL_CAUSE_MISSING_IMAGE},
                 {"lost-records", SL_CAUSE_BUFFER_FULL},
                 {"duplicate-id", SL_CAUSE_SETTINGS_DIFFER},
                 {"doubtful-options", SL_CAUSE_SETTINGS_DIFFER}};
    for (size_t i = 0; i < SL_COUNT(signs); i++) {
        if (!doubts_frames && strcmp(signs[i].code, "misaligned") == 0)
            continue;
        size_t at = 0;
        for (const char *message; (message = sl_case_warning(c, signs[i].code, NULL, &at));)
            if (!is_about_a_source(c, message))
                sl_add_evidence(c->diagnosis,
                                strstr(message, SL_AUX_LOSS) ? SL_CAUSE_BUFFER_FULL
                                                             : signs[i].cause,
                                NULL, "%s", message);
    }
}

/* Bad packets make the frames be looked for elsewhere, which no trial undoes. */
static bool lost_frames_to_settings(const sl_case_source *source, const sl_tally *cured)
{
    return cured != source->tally && cured->gaps[SL_GAP_MISALIGNED].count;
}

static void check_source(const sl_examination *c, sl_case_source *source, const sl_tally *tally)
{
    check_trace_id(c, source);
    if (!source->bytes)
        return;
    /* Where no trial cured what follows from that, it would pass for damage. */
    if ((!source->is_explained && compare_with_state(c, source) && tally == source->tally) ||
        lost_frames_to_settings(source, tally)) {
        source->is_explained = true;
        return;
    }
    uint64_t damage = check_damage(c, source, tally);
    check_image(c, source, tally, damage);
    source->is_explained |= !sl_has_events(source) && (damage || tally != source->tally);
    if (!tally->syncs && c->recording->fill == SL_FILL_PARTIAL && !source->is_explained)
        source->is_explained = sl_blame_warnings(c, SL_CAUSE_DAMAGED, "no-sync", source->name);
}

static bool is_monitor(const sl_case_source *source)
{
    return source->component ? source->component->kind >= SL_COMPONENT_DDDI
                             : source->track->device->binding != NULL;
}

/* What a monitor then lacks, or has too much of, means nothing. */
static void check_descriptions(const sl_examination *c)
{
    size_t at = 0;
    for (const char *message; (message = sl_case_warning(c, "description-mismatch", NULL, &at));)
        sl_add_evidence(c->diagnosis, SL_CAUSE_DESCRIPTION, NULL, "%s", message);
    SL_EACH_SOURCE(c, source)
        source->is_explained |=
            is_monitor(source) && sl_is_blamed(c->diagnosis, SL_CAUSE_DESCRIPTION);
}

bool sl_check_checksum(const sl_examination *c)
{
    sl_error change;
    if (sl_recording_is_intact(c->trace->captures, &change))
        return true;
    sl_add_evidence(c->diagnosis, SL_CAUSE_DAMAGED, NULL, "%s", change.message);
    SL_EACH_SOURCE(c, source)
        if (source->track)
            check_damage(c, source, source->tally);
    return false;
}

bool sl_check_decoding(sl_examination *c, sl_error *error)
{
    const sl_tally **tallies =
        sl_arena_array(&c->diagnosis->arena, c->source_count + 1, sizeof(const sl_tally *), error);
    if (!tallies)
        return false;
    SL_EACH_SOURCE(c, source)
        tallies[source - c->sources] = source->tally;
    if (!sl_try_other_settings(c, tallies, error))
        return false;
    bool doubts_frames = true;
    SL_EACH_SOURCE(c, source)
        doubts_frames &= !lost_frames_to_settings(source, tallies[source - c->sources]);
    if (sl_is_blamed(c->diagnosis, SL_CAUSE_SETTINGS_DIFFER))
        sl_remark(c->diagnosis,
                  "wrong settings hide other faults; run doctor again once they are right");
    check_files(c, doubts_frames);
    check_descriptions(c);
    SL_EACH_SOURCE(c, source)
        if (source->track && !(is_monitor(source) && source->is_explained))
            check_source(c, source, tallies[source - c->sources]);
    return true;
}
