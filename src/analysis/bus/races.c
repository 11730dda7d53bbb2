/* Locations that two masters write close together.
 *
 * That alone is normal for a lock, a flag or what they guard. It is a race where an update was
 * lost, or where the second writer had seen nothing that the first wrote since, so that nothing on
 * the bus put the two in order. Times decide that, and not the order of events, since ports that
 * share a tick are merged in no true order. */
#include "analysis/bus/review.h"

enum {
    WORD_SIZE = 4,
    WORD_BITS = 15,
    PAGE_BITS = 12,
    MAX_PARTIES = 64,
    RECENT_ACCESSES = 8, /* how far back a write's own read may be */
    POLLING_READS = 3,
    TELLING_DOUBTS = 3,
    SAMPLED_PAIRS = 64
};

typedef struct word {
    uint64_t key; /* never 0 once in use */
    sl_touch write;
    uint64_t write_number; /* among all accesses, or 0 */
    bool is_atomic;
    bool is_polled;
} word;

/* The latest write by another that a master is known to have seen, and the latest elsewhere. */
typedef struct knowledge {
    uint64_t key;
    uint64_t time_after[2]; /* the time plus one */
} knowledge;

typedef struct party {
    struct access {
        sl_interval bytes;
        uint64_t number; /* or 0 */
        uint8_t type;
        bool is_read;
    } recent[RECENT_ACCESSES];
    uint64_t count;
    knowledge of[MAX_PARTIES];
} party;

typedef struct sl_races {
    word words[1 << WORD_BITS];
    party parties[MAX_PARTIES];
    uint64_t count;
    uint64_t last_doubt; /* the number of the last access that follows a gap or has no master */
    bool has_ddr;
    unsigned probe_after; /* the source of the first NoC probe, plus one */
    bool is_in_gap[UINT16_MAX + 1];
} races;

static void learn(knowledge *known, uint64_t key, uint64_t time_after)
{
    if (key == known->key) {
        known->time_after[0] = SL_MAX(known->time_after[0], time_after);
    } else if (time_after >= known->time_after[0]) {
        *known = (knowledge){key, {time_after, known->time_after[0]}};
    } else {
        known->time_after[1] = SL_MAX(known->time_after[1], time_after);
    }
}

static const struct access *recent_access(const party *master, uint64_t back)
{
    return &master->recent[(master->count - 1 - back) % RECENT_ACCESSES];
}

static bool is_like(const struct access *access, const sl_touch *touch)
{
    return access->type == touch->type && sl_overlap(access->bytes, sl_touched(touch));
}

static void take_read(races *all, word *place, const sl_touch *touch)
{
    party *reader = &all->parties[touch->master->index];
    unsigned repeats = 1;
    for (unsigned back = 0; back < RECENT_ACCESSES && recent_access(reader, back)->is_read; back++)
        repeats += is_like(recent_access(reader, back), touch);
    place->is_polled |= repeats >= POLLING_READS;
    if (!place->write_number || place->write.master == touch->master)
        return;
    const party *writer = &all->parties[place->write.master->index];
    learn(&reader->of[place->write.master->index], place->key, sl_time_of(&place->write.when) + 1);
    for (size_t i = 0; i < MAX_PARTIES; i++)
        if (writer->of[i].time_after[0])
            learn(&reader->of[i], place->key, writer->of[i].time_after[0]);
}

/* Whether the writer read these bytes just before, and another wrote them in between. */
static bool loses_update(const races *all, const word *place, const sl_touch *touch, unsigned reach)
{
    const party *writer = &all->parties[touch->master->index];
    for (unsigned back = 0; back < reach; back++) {
        const struct access *access = recent_access(writer, back);
        if (is_like(access, touch))
            return access->is_read && access->number < place->write_number &&
                   access->number > all->last_doubt;
    }
    return false;
}

/* An interrupt, or the start of a core, can carry a message that no bus shows. */
static bool was_woken_since(const sl_bus_review *review, int core, uint64_t time)
{
    for (size_t i = 0; core >= 0 && i < review->source_count; i++)
        if (review->witnesses[i].has_time && review->witnesses[i].woken >= time &&
            review->lexicon.pass->trace->tracks[i].source.core_number == core)
            return true;
    return false;
}

static bool is_traced(const sl_bus_review *review, int core)
{
    for (size_t i = 0; i < review->source_count; i++)
        if (review->witnesses[i].has_time &&
            review->lexicon.pass->trace->tracks[i].source.core_number == core)
            return true;
    return false;
}

/* A device is started and waited for through its registers, which leave no trace in memory. */
static bool is_device(const sl_touch *touch)
{
    return touch->master->core < 0 && (touch->master->is_named || touch->type == SL_EVENT_PCIE);
}

static bool is_unordered(const sl_bus_review *review, const word *place, const sl_touch *touch)
{
    const races *all = review->races;
    const knowledge *known = &all->parties[touch->master->index].of[place->write.master->index];
    uint64_t time = sl_time_of(&place->write.when);
    return known->time_after[known->key == place->key] <= time && !place->is_polled &&
           place->write_number > all->last_doubt && !is_device(touch) &&
           !is_device(&place->write) && !was_woken_since(review, touch->master->core, time);
}

static void blame_pair(sl_bus_review *review, sl_dossier *dossier, word *place,
                       const sl_touch *touch, bool is_lost)
{
    const sl_charge *first =
        (is_lost ? sl_blame_loss : sl_blame_touch)(review, dossier, &place->write);
    const sl_charge *second = (is_lost ? sl_blame_loss : sl_blame_touch)(review, dossier, touch);
    dossier->is_excused |= (first && first->synchronises) || (second && second->synchronises);
}

static void take_second_write(sl_bus_review *review, word *place, const sl_touch *touch)
{
    bool is_timed = sl_whens_compare(&place->write.when, &touch->when);
    uint64_t apart = sl_minus(sl_time_of(&touch->when), sl_time_of(&place->write.when));
    bool is_close = is_timed && apart <= review->window;
    /* Data trace is in order only within a core. */
    bool is_in_order = touch->type != SL_EVENT_DATA;
    bool is_lost = is_in_order && loses_update(review->races, place, touch, RECENT_ACCESSES);
    if (!is_close && !is_lost)
        return;
    /* A device writes whole buffers, which would be a finding for each word. */
    bool is_by_page = !is_lost && (is_device(touch) || is_device(&place->write));
    uint64_t address = SL_MAX(touch->bus.address, place->write.bus.address);
    sl_dossier *dossier =
        sl_dossier_of(review, SL_BUS_FINDING_SHARED, is_by_page ? address >> PAGE_BITS : address,
                      is_by_page, &place->write);
    if (!dossier)
        return;
    if (!dossier->other)
        dossier->other = touch->master;
    dossier->has_others |=
        touch->master != dossier->other && touch->master != dossier->touch.master;
    bool is_bare = is_close && is_in_order && is_unordered(review, place, touch);
    sl_dossier_count(dossier, touch);
    dossier->is_excused |= place->is_atomic;
    dossier->is_polled = place->is_polled;
    dossier->tally += is_lost;
    dossier->prompt_losses += is_lost && loses_update(review->races, place, touch, POLLING_READS);
    /* Without the core's trace, an interrupt between the two would not show, if there was time. */
    bool is_doubtful = !is_traced(review, touch->master->core) && apart > review->window / 100;
    dossier->run += is_bare && !is_doubtful;
    dossier->worst += is_bare && is_doubtful;
    if (dossier->finding.count <= SAMPLED_PAIRS || (is_lost && dossier->tally <= SAMPLED_PAIRS))
        blame_pair(review, dossier, place, touch, is_lost);
}

/* An access that lies in two words is paired with another once. */
static void take_part(sl_bus_review *review, word *place, const sl_touch *touch, bool *is_paired)
{
    place->is_atomic |= touch->bus.is_exclusive;
    if (touch->bus.access == SL_ACCESS_READ) {
        take_read(review->races, place, touch);
        return;
    }
    if (!*is_paired && place->write_number && place->write.master != touch->master &&
        sl_overlap(sl_touched(&place->write), sl_touched(touch))) {
        take_second_write(review, place, touch);
        *is_paired = true;
    }
    place->write = *touch;
    place->write_number = review->races->count;
}

static word *word_at(races *all, uint64_t number, uint8_t type)
{
    uint64_t key = number ^ (uint64_t)type << 56;
    word *place = &all->words[sl_hash(key, WORD_BITS)];
    if (place->key != key)
        *place = (word){.key = key};
    return place;
}

static races *races_of(sl_bus_review *review)
{
    return review->races ? review->races : (review->races = SL_NEW(&review->lexicon, races, 1));
}

/* Several monitors can see one access, so DDR trace is heard alone, or else one NoC probe. */
static bool is_echo(sl_bus_review *review, const sl_touch *touch)
{
    races *all = review->races;
    if (touch->type == SL_EVENT_DDR && touch->master)
        all->has_ddr = true;
    if (touch->type == SL_EVENT_NOC && !all->probe_after)
        all->probe_after = touch->source + 1U;
    return touch->type != SL_EVENT_DDR &&
           (all->has_ddr ||
            (touch->type == SL_EVENT_NOC && all->probe_after != touch->source + 1U));
}

void sl_races_take(sl_bus_review *review, const sl_touch *touch)
{
    races *all = races_of(review);
    if (!all || touch->bus.cache || !touch->bus.access || is_echo(review, touch))
        return;
    bool is_followed = touch->master && touch->master->index < MAX_PARTIES;
    all->count++;
    if (!is_followed || all->is_in_gap[touch->source])
        all->last_doubt = all->count;
    all->is_in_gap[touch->source] = false;
    if (!is_followed)
        return;
    uint64_t first = touch->bus.address / WORD_SIZE;
    uint64_t last = SL_MIN(sl_touched(touch).high / WORD_SIZE, first + 1);
    bool is_paired = false;
    for (uint64_t number = first; number <= last; number++)
        take_part(review, word_at(all, number, touch->type), touch, &is_paired);
    party *master = &all->parties[touch->master->index];
    master->recent[master->count++ % RECENT_ACCESSES] = (struct access){
        sl_touched(touch), all->count, touch->type, touch->bus.access == SL_ACCESS_READ};
}

void sl_races_break(sl_bus_review *review, const sl_touch *gap)
{
    races *all = races_of(review);
    if (!all)
        return;
    all->last_doubt = ++all->count;
    all->is_in_gap[gap->source] = true;
}

/* Notes what the trace of this kind lacks, if it is known to lack something. */
static bool note_blind_spot(sl_bus_review *review, sl_event_type type)
{
    const races *all = review->races;
    sl_lexicon *lexicon = &review->lexicon;
    const char *channel =
        type == SL_EVENT_DDR && all->has_ddr ? sl_lacking_ddr_channel(review) : NULL;
    const sl_track *probe = type == SL_EVENT_NOC && !all->has_ddr && all->probe_after
                                ? &lexicon->pass->trace->tracks[all->probe_after - 1]
                                : NULL;
    bool is_filtered = probe && sl_is_filtered_probe(probe);
    const char *consequence =
        review->who.kinds
            ? ""
            : ", locks and flags among them; a race is named only where an update was lost";
    if (channel)
        sl_add_note(lexicon, "the trace lacks the DDR channel %s, so its accesses are not seen%s",
                    channel, consequence);
    if (is_filtered)
        sl_add_note(lexicon, "%s has a filter, so other accesses are not seen%s",
                    probe->source.name, consequence);
    return channel || is_filtered;
}

/* A few unordered pairs among many ordered ones are taken for order that the trace did not show. */
void sl_races_conclude(sl_bus_review *review)
{
    if (!review->races)
        return;
    bool is_ddr_partial = note_blind_spot(review, SL_EVENT_DDR);
    bool is_noc_partial = note_blind_spot(review, SL_EVENT_NOC);
    for (size_t i = 0; i < review->dossier_count; i++) {
        sl_dossier *dossier = review->dossiers[i];
        sl_bus_finding *finding = &dossier->finding;
        if (finding->kind != SL_BUS_FINDING_SHARED)
            continue;
        /* A flag is read and later set with no regard to what was read. */
        if (dossier->is_polled)
            dossier->tally = dossier->prompt_losses;
        if (!dossier->tally && sl_has_stopped_clock(review, dossier->touch.source))
            finding->count = 0;
        uint64_t unordered = dossier->run + (dossier->worst >= TELLING_DOUBTS ? dossier->worst : 0);
        bool is_partial = dossier->touch.type == SL_EVENT_NOC ? is_noc_partial : is_ddr_partial;
        bool is_bare = !is_partial && !dossier->is_polled && 4 * unordered >= finding->count;
        finding->is_fault = !dossier->is_excused && (dossier->tally || is_bare);
        if (finding->is_fault)
            finding->kind = SL_BUS_FINDING_RACE;
    }
}
