/* Periods in which a port's queue was long and its answers were slow, and who filled it. */
#include "analysis/bus/review.h"

enum { LATENCY_FACTOR = 3, LEAST_DEPTH = 4, LEAST_ANSWERS = 8, LEAST_SHARE = 8 };

static uint64_t quietest_latency(const sl_traffic *port)
{
    uint64_t quietest = UINT64_MAX;
    for (size_t i = 0; i < port->period_count; i++)
        if (port->periods[i].latency_count)
            quietest = SL_MIN(quietest, SL_MAX(sl_mean_latency(&port->periods[i]), 1));
    return quietest;
}

static bool is_congested(const sl_load *load, uint64_t quietest)
{
    return load->max_depth >= LEAST_DEPTH && sl_mean_latency(load) / LATENCY_FACTOR >= quietest;
}

/* The load of `traffic` while `port` was congested. */
static sl_load load_meanwhile(const sl_traffic *traffic, const sl_traffic *port, uint64_t quietest)
{
    sl_load sum = {0};
    for (size_t i = 0; i < traffic->period_count; i++)
        if (is_congested(&port->periods[i], quietest))
            sl_load_add(&sum, &traffic->periods[i]);
    return sum;
}

/* Packets can be lost or filtered out where statistics are not, and then a share is a floor. */
static void put_masters(sl_text *text, const sl_bus_review *review, const sl_traffic *port,
                        uint64_t quietest)
{
    const sl_traffic *end = review->traffic + review->traffic_count;
    const char *joint = "; of the bytes then, ";
    uint64_t seen = 0;
    for (const sl_traffic *master = review->traffic; master < end; master++)
        seen += master->port == port->name ? load_meanwhile(master, port, quietest).bytes : 0;
    uint64_t total = SL_MAX(seen, load_meanwhile(port, port, quietest).bytes);
    for (const sl_traffic *master = review->traffic; master < end; master++) {
        uint64_t bytes =
            master->port == port->name ? load_meanwhile(master, port, quietest).bytes : 0;
        if (!bytes || bytes < seen / LEAST_SHARE)
            continue;
        if (bytes == total) {
            sl_put_format(text, "; %s was its only user then", master->name);
            return;
        }
        sl_put_format(text, "%s%s moved %s%.0f%%", joint, master->name,
                      seen < total - total / LEAST_SHARE ? "at least " : "",
                      100.0 * (double)bytes / (double)total);
        joint = ", ";
    }
    if (!seen && total)
        sl_put_format(text, "; it moved %ju bytes meanwhile", (uintmax_t)total);
}

static sl_interval times_of(const sl_traffic *port, uint64_t quietest)
{
    sl_interval times = {UINT64_MAX, 0};
    for (size_t i = 0; i < port->period_count; i++) {
        if (!is_congested(&port->periods[i], quietest))
            continue;
        times.low = SL_MIN(times.low, port->start + i * port->period);
        times.high = port->start + (i + 1) * port->period;
    }
    return times;
}

void sl_find_congestion(sl_bus_review *review, sl_dossier *dossier, const sl_traffic *port)
{
    sl_text *text = &review->lexicon.scratch;
    uint64_t quietest = quietest_latency(port);
    sl_load load = load_meanwhile(port, port, quietest);
    if (load.latency_count < LEAST_ANSWERS)
        return;
    sl_interval times = times_of(port, quietest);
    const char *unit = sl_unit_name(sl_latency_unit(&dossier->touch));
    sl_put_format(
        text,
        "%s was congested between %ju and %ju %s: answers took %ju %s on average, against %ju "
        "when it was quiet, and up to %ju packets queued",
        port->name, (uintmax_t)times.low, (uintmax_t)times.high, sl_unit_name(port->unit),
        (uintmax_t)sl_mean_latency(&load), unit, (uintmax_t)quietest, (uintmax_t)load.max_depth);
    put_masters(text, review, port, quietest);
    dossier->finding.summary = sl_keep_scratch(&review->lexicon);
    dossier->finding.count = load.latency_count;
    dossier->finding.is_fault = true;
}
