/* Requests by how they end: in an error, in a retry, late, or never. */
#include "analysis/bus/review.h"
#include "analysis/distribution.h"

#include <stdlib.h>

enum {
    MAX_WAITING = SL_MAX_EXCHANGES,
    STORM = 8,          /* retries in a row */
    SLOW_FACTOR = 10,   /* times what the quickest tenth take */
    OVERDUE_FACTOR = 4, /* times the slowest answer */
    PAGE_BITS = 12,
    BLOCK_BITS = 16,
    SAMPLED = 64
};

typedef struct waiting {
    sl_touch touch;
    sl_dossier *dossier; /* once it has waited long, while the cores' deeds are still known */
    sl_charge *charge;
    bool is_open;
} waiting;

/* The latencies of one master's reads or writes of one target. */
typedef struct route {
    sl_distribution latencies;
    sl_dossier *dossier;
} route;

typedef struct sl_requests {
    waiting *items;
    size_t count;
    sl_index places;
    uint64_t last_ageing;
    route routes[SL_MAX_FINDINGS];
    size_t route_count;
} requests;

void sl_requests_free(requests *all)
{
    if (!all)
        return;
    for (size_t i = 0; i < all->route_count; i++)
        sl_distribution_free(&all->routes[i].latencies);
    sl_index_free(&all->places);
}

static uint64_t party_of(const sl_touch *touch)
{
    return sl_mix(touch->source, (uintptr_t)touch->master);
}

static sl_dossier *dossier_by_page(sl_bus_review *review, sl_bus_finding_kind kind,
                                   const sl_touch *touch)
{
    return sl_dossier_of(review, kind, touch->bus.address >> PAGE_BITS, party_of(touch), touch);
}

static void note_wait(sl_bus_review *review, waiting *request)
{
    if (request->dossier)
        return;
    request->dossier = dossier_by_page(review, SL_BUS_FINDING_UNANSWERED, &request->touch);
    if (request->dossier && request->dossier->finding.blame_count < SAMPLED)
        request->charge = sl_blame_touch(review, request->dossier, &request->touch);
}

/* The blame was drawn up in case, and counts only for those that stay unanswered. */
static void close_wait(waiting *request, bool was_answered)
{
    if (request->is_open && request->charge)
        request->charge->blame.count -= was_answered;
    request->is_open = false;
}

static void give_up(sl_bus_review *review, waiting *request, bool is_fault)
{
    note_wait(review, request);
    close_wait(request, false);
    if (!request->dossier)
        return;
    if (!request->dossier->finding.count)
        request->dossier->touch = request->touch;
    sl_dossier_count(request->dossier, &request->touch);
    request->dossier->finding.is_fault |= is_fault;
}

static waiting *waiting_for(sl_bus_review *review, const sl_touch *touch)
{
    requests *all = review->requests;
    uint64_t tag = (uint64_t)touch->bus.master << 16 | touch->bus.tag;
    uint32_t place = sl_index_find(&all->places, touch->source, tag);
    if (place != SL_NOT_INDEXED)
        return &all->items[place];
    if (all->count == MAX_WAITING || touch->bus.kind != SL_BUS_REQUEST)
        return NULL;
    waiting *request = SL_GROW(&review->lexicon, waiting, all->items, all->count);
    if (request)
        sl_index_set(&all->places, touch->source, tag, all->count - 1,
                     &review->lexicon.pass->failure);
    return request;
}

static void take_pairing(sl_bus_review *review, const sl_touch *touch)
{
    sl_port *port = &review->ports[touch->source];
    bool is_request = touch->bus.kind == SL_BUS_REQUEST;
    waiting *request = waiting_for(review, touch);
    port->requests += is_request;
    port->responses += !is_request;
    if (!request)
        return;
    if (is_request && request->is_open && touch->bus.has_tag && touch->bus.outcome != SL_BUS_RETRY)
        give_up(review, request, true);
    if (!touch->bus.has_more)
        close_wait(request, true);
    if (is_request)
        *request = (waiting){.touch = *touch, .is_open = true};
}

static void take_error(sl_bus_review *review, const sl_queued *queued)
{
    const sl_touch *touch = &queued->touch;
    uint64_t party = sl_mix(party_of(touch) ^ sl_hash_string(queued->error), touch->bus.access);
    sl_dossier *dossier =
        sl_dossier_of(review, SL_BUS_FINDING_ERROR, touch->bus.address >> PAGE_BITS, party, touch);
    if (!dossier)
        return;
    if (!dossier->error) {
        sl_put_printable(&review->lexicon.scratch, queued->error);
        dossier->error = sl_keep_scratch(&review->lexicon);
    }
    sl_dossier_count(dossier, touch);
    dossier->finding.is_fault = true;
    if (dossier->finding.count <= SAMPLED)
        sl_blame_touch(review, dossier, touch);
}

static void take_retry(sl_bus_review *review, const sl_touch *touch)
{
    sl_dossier *dossier =
        sl_dossier_of(review, SL_BUS_FINDING_RETRIES, touch->bus.address, party_of(touch), touch);
    uint64_t gaps = review->ports[touch->source].judged_gaps;
    if (!dossier)
        return;
    sl_dossier_count(dossier, touch);
    dossier->run = dossier->tally == gaps ? dossier->run + 1 : 1;
    dossier->tally = gaps;
    dossier->worst = SL_MAX(dossier->worst, dossier->run);
    dossier->finding.is_fault = dossier->worst >= STORM;
    if (dossier->finding.count <= SAMPLED)
        sl_blame_touch(review, dossier, touch);
}

static void take_outcome(sl_bus_review *review, const sl_queued *queued)
{
    const sl_touch *touch = &queued->touch;
    if (touch->bus.outcome == SL_BUS_ERROR) {
        take_error(review, queued);
    } else if (touch->bus.outcome == SL_BUS_RETRY) {
        take_retry(review, touch);
    } else if (touch->bus.kind != SL_BUS_REQUEST && touch->bus.kind != SL_BUS_OTHER &&
               review->counts_by_kind[SL_BUS_FINDING_RETRIES]) {
        sl_dossier *dossier =
            sl_find_dossier(review, SL_BUS_FINDING_RETRIES, touch->bus.address, party_of(touch));
        if (dossier)
            dossier->run = 0;
    }
}

/* Devices behind one target differ in speed, so each block of addresses is a route of its own,
 * while there is room. */
static sl_dossier *dossier_of_route(sl_bus_review *review, const sl_touch *touch, uint64_t target)
{
    uint64_t whole = sl_mix(target, touch->bus.access);
    uint64_t block = sl_mix(whole, 1 + (touch->bus.address >> BLOCK_BITS));
    bool is_by_block = !review->slow && target &&
                       (review->counts_by_kind[SL_BUS_FINDING_SLOW] < SL_MAX_FINDINGS / 2 ||
                        sl_find_dossier(review, SL_BUS_FINDING_SLOW, block, party_of(touch)));
    return sl_dossier_of(review, SL_BUS_FINDING_SLOW, is_by_block ? block : whole, party_of(touch),
                         touch);
}

static void take_latency(sl_bus_review *review, const sl_touch *touch, uint64_t target)
{
    requests *all = review->requests;
    sl_port *port = &review->ports[touch->source];
    uint64_t latency = touch->bus.latency;
    port->slowest = SL_MAX(port->slowest, latency);
    sl_dossier *dossier = dossier_of_route(review, touch, target);
    if (!dossier)
        return;
    if (!dossier->run) {
        all->routes[all->route_count++].dossier = dossier;
        dossier->run = all->route_count;
    }
    if (!sl_distribution_add(&all->routes[dossier->run - 1].latencies, latency))
        sl_fail_memory(&review->lexicon.pass->failure);
    if (latency > dossier->touch.bus.latency)
        dossier->touch = *touch;
    sl_blame_worst(review, dossier, touch, latency);
    if (review->slow && latency >= review->slow)
        sl_dossier_count(dossier, touch);
}

void sl_requests_take(sl_bus_review *review, const sl_queued *queued)
{
    const sl_touch *touch = &queued->touch;
    if (!review->requests && !(review->requests = SL_NEW(&review->lexicon, requests, 1)))
        return;
    if (touch->bus.kind == SL_BUS_REQUEST || touch->bus.kind == SL_BUS_RESPONSE)
        take_pairing(review, touch);
    take_outcome(review, queued);
    if (touch->bus.has_latency && touch->bus.outcome == SL_BUS_OK && !touch->bus.has_more)
        take_latency(review, touch, queued->target);
}

static uint64_t age_of(const sl_bus_review *review, const waiting *request)
{
    const sl_when *when = &request->touch.when;
    return sl_whens_compare(when, &review->now) ? sl_minus(review->now.earliest, when->latest) : 0;
}

void sl_requests_age(sl_bus_review *review)
{
    requests *all = review->requests;
    if (!all || review->now.earliest - all->last_ageing < review->window)
        return;
    all->last_ageing = review->now.earliest;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].is_open && age_of(review, &all->items[i]) >= review->window)
            note_wait(review, &all->items[i]);
}

void sl_requests_break(sl_bus_review *review, uint16_t source)
{
    for (size_t i = 0; review->requests && i < review->requests->count; i++)
        if (review->requests->items[i].touch.source == source)
            close_wait(&review->requests->items[i], true);
}

/* Without a limit from the user, slow is a matter of comparison, and so no fault. */
static void conclude_route(const sl_bus_review *review, const route *taken)
{
    sl_dossier *dossier = taken->dossier;
    dossier->tally = sl_percentile(&taken->latencies, 50).low;
    dossier->worst = review->slow;
    dossier->finding.is_fault = review->slow;
    if (review->slow)
        return;
    dossier->worst = SLOW_FACTOR * SL_MAX(sl_percentile(&taken->latencies, 10).high, 1);
    sl_dossier_count(dossier, &dossier->touch);
    dossier->finding.count = sl_count_from(&taken->latencies, dossier->worst);
}

static void conclude_unanswered(const sl_bus_review *review, sl_dossier *dossier)
{
    sl_bus_finding *finding = &dossier->finding;
    size_t kept = 0;
    for (size_t i = 0; i < finding->blame_count; i++)
        if (finding->blames[i]->count)
            ((const sl_blame **)finding->blames)[kept++] = finding->blames[i];
    finding->blame_count = kept;
    if (sl_records_no_responses(&review->ports[dossier->touch.source]))
        finding->count = 0;
}

void sl_requests_conclude(sl_bus_review *review)
{
    requests *all = review->requests;
    if (!all)
        return;
    for (size_t i = 0; i < all->count; i++) {
        waiting *request = &all->items[i];
        uint64_t patience = SL_MAX(OVERDUE_FACTOR * review->ports[request->touch.source].slowest,
                                   review->window / 10);
        if (request->is_open)
            give_up(review, request, age_of(review, request) >= patience);
    }
    for (size_t i = 0; i < review->dossier_count; i++)
        if (review->dossiers[i]->finding.kind == SL_BUS_FINDING_UNANSWERED)
            conclude_unanswered(review, review->dossiers[i]);
    for (size_t i = 0; i < all->route_count; i++)
        conclude_route(review, &all->routes[i]);
}
