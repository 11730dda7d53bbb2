#include "output/answers/bus.h"

static void put_marker(sl_text *text, const char *key, const sl_nearby_marker *marker)
{
    if (!marker->name)
        return;
    sl_json_open_member(text, key, '{');
    sl_json_string_member(text, "name", marker->name);
    sl_json_put_when(text, &marker->when);
    sl_put_char(text, '}');
}

void sl_json_suspects_member(sl_text *text, const sl_suspect *suspects, size_t count)
{
    static const char *const names[] = {[SL_EVIDENCE_TRACED] = "traced",
                                        [SL_EVIDENCE_ADDRESS] = "address",
                                        [SL_EVIDENCE_POSSIBLE] = "possible",
                                        [SL_EVIDENCE_STACK] = "stack"};
    sl_json_open_member(text, "candidates", '[');
    for (const sl_suspect *suspect = suspects; suspect < suspects + count; suspect++) {
        sl_json_open_object(text);
        sl_json_string_member(text, "core", suspect->core);
        sl_json_put_site(text, &suspect->site);
        sl_json_string_member(text, "evidence", names[suspect->evidence]);
        sl_put_char(text, '}');
    }
    sl_put_char(text, ']');
}

static void put_blame(sl_text *text, const sl_blame *blame)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "source", blame->source);
    sl_json_string_member(text, "master_name", blame->master);
    if (blame->access)
        sl_json_bool_member(text, "write", blame->access == SL_ACCESS_WRITE);
    if (blame->cache)
        sl_json_string_member(text, "cache",
                              blame->cache == SL_BUS_WRITE_BACK ? "write-back" : "line-fill");
    sl_json_number_member(text, "count", blame->count);
    sl_json_when_member(text, "first", &blame->first);
    sl_json_put_when(text, &blame->when);
    if (blame->has_address)
        sl_json_hex_member(text, "address", blame->address);
    if (blame->variable)
        sl_json_string_member(text, "variable", blame->variable);
    if (blame->has_data)
        sl_json_hex_member(text, "data", blame->data);
    if (blame->size)
        sl_json_number_member(text, "size", blame->size);
    sl_json_suspects_member(text, blame->suspects, blame->suspect_count);
    if (blame->caveat)
        sl_json_string_member(text, "caveat", blame->caveat);
    put_marker(text, "marker_before", &blame->before);
    put_marker(text, "marker_after", &blame->after);
    sl_put_char(text, '}');
}

static void put_finding(sl_text *text, const sl_bus_finding *finding)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "kind", sl_bus_finding_kind_name(finding->kind));
    sl_json_string_member(text, "subject", finding->subject);
    sl_json_string_member(text, "summary", finding->summary);
    sl_json_number_member(text, "count", finding->count);
    if (finding->has_addresses) {
        sl_json_hex_member(text, "address", finding->addresses.low);
        sl_json_hex_member(text, "last_address", finding->addresses.high);
    }
    sl_json_open_member(text, "accesses", '[');
    for (size_t i = 0; i < finding->blame_count; i++)
        put_blame(text, finding->blames[i]);
    sl_put_char(text, ']');
    sl_json_bool_member(text, "sampled", finding->is_sampled);
    sl_json_number_member(text, "unlisted", finding->unlisted);
    sl_put_char(text, '}');
}

static void put_findings(sl_text *text, const sl_bus_review *review, const char *key,
                         bool are_faults)
{
    const sl_bus_finding *finding;
    sl_json_open_member(text, key, '[');
    for (size_t i = 0; (finding = sl_bus_finding_at(review, i)); i++)
        if (finding->kind != SL_BUS_FINDING_WHO && finding->is_fault == are_faults)
            put_finding(text, finding);
    sl_put_char(text, ']');
}

static void put_load(sl_text *text, const sl_load *load)
{
    sl_json_number_member(text, "accesses", load->accesses);
    sl_json_number_member(text, "bytes", load->bytes);
    if (load->latency_count) {
        sl_json_number_member(text, "mean_latency", sl_mean_latency(load));
        sl_json_number_member(text, "max_latency", load->max_latency);
    }
    if (load->max_depth)
        sl_json_number_member(text, "queue_depth", load->max_depth);
}

static void put_period(sl_text *text, const sl_traffic *traffic, size_t period)
{
    uint64_t start = traffic->start + period * traffic->period;
    sl_json_open_object(text);
    sl_json_put_when(text, &(sl_when){start, start, 0, (uint8_t)traffic->unit, true, true});
    put_load(text, &traffic->periods[period]);
    sl_put_char(text, '}');
}

static void put_traffic(sl_text *text, const sl_traffic *traffic)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "name", traffic->name);
    sl_json_string_member(text, "bus", traffic->bus);
    if (traffic->port)
        sl_json_string_member(text, "port", traffic->port);
    put_load(text, &traffic->total);
    sl_json_number_member(text, "gaps", traffic->gaps);
    if (traffic->unit) {
        sl_json_string_member(text, "unit", sl_unit_name(traffic->unit));
        sl_json_number_member(text, "period", traffic->period);
    }
    sl_json_open_member(text, "busiest", '[');
    for (size_t i = 0; i < traffic->busiest_count; i++)
        put_period(text, traffic, traffic->busiest[i]);
    sl_put_char(text, ']');
    sl_json_open_member(text, "periods", '[');
    for (size_t i = 0; i < traffic->period_count; i++)
        put_period(text, traffic, i);
    sl_put(text, "]}");
}

static void put_all_traffic(sl_text *text, const sl_bus_review *review, const char *key,
                            bool of_masters)
{
    sl_json_open_member(text, key, '[');
    for (size_t i = 0; i < review->traffic_count; i++)
        if (review->traffic[i].is_master == of_masters)
            put_traffic(text, &review->traffic[i]);
    sl_put_char(text, ']');
}

void sl_put_bus_json(sl_text *text, const sl_bus_review *review)
{
    sl_json_open_object(text);
    if (review->who.kinds) {
        sl_json_key(text, "who");
        put_finding(text, sl_bus_finding_at(review, 0));
    }
    put_findings(text, review, "findings", true);
    if (!review->who.kinds) {
        put_findings(text, review, "observations", false);
        put_all_traffic(text, review, "ports", false);
        put_all_traffic(text, review, "masters", true);
    }
    sl_json_strings_member(text, "notes", review->lexicon.notes, review->lexicon.note_count);
    sl_json_put_provenance(text, review->lexicon.pass->trace);
    sl_put(text, "}\n");
}
