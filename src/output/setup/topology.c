/* A platform as JSON, and the choice of format. */
#include "output/setup/topology.h"
#include "output/destination.h"
#include "output/json.h"
#include "platform/write_xml.h"

static void json_null_member(sl_text *text, const char *key)
{
    sl_json_string_member(text, key, NULL);
}

static void json_extent(sl_text *text, uint64_t address, uint64_t size, sl_certainty certainty)
{
    sl_json_hex_member(text, "address", address);
    sl_json_number_member(text, "size", size);
    sl_json_string_member(text, "certainty", sl_certainty_name(certainty));
}

static void json_placement(sl_text *text, const sl_component *c)
{
    if (!c->has_registers) {
        json_null_member(text, "address");
        return;
    }
    sl_json_hex_member(text, "address", c->address);
    sl_json_string_member(text, "bus", sl_bus_name(c->bus));
    sl_json_string_member(text, "address_certainty", sl_certainty_name(c->address_certainty));
    sl_json_string_member(text, "layout_certainty", sl_certainty_name(c->layout_certainty));
    sl_json_bool_member(text, "assumed", c->is_assumed);
}

static void json_component(sl_text *text, const sl_component *c)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "name", c->name);
    sl_json_string_member(text, "kind", sl_component_kind_name(c->kind));
    json_placement(text, c);
    if (c->core != SL_NO_CORE) {
        sl_json_key(text, "core");
        sl_put_format(text, "\"Core%d\"", c->core);
    }
    if (c->core_name)
        sl_json_string_member(text, "core_type", c->core_name);
    if (c->domain)
        sl_json_string_member(text, "domain", c->domain->name);
    if (c->width)
        sl_json_number_member(text, "width", c->width);
    if (c->buffer_size)
        sl_json_number_member(text, "buffer_size", c->buffer_size);
    if (c->frequency) {
        sl_json_number_member(text, "frequency", c->frequency);
        sl_json_string_member(text, "frequency_certainty",
                              sl_certainty_name(c->frequency_certainty));
    }
    if (c->stimulus_size) {
        sl_json_open_member(text, "stimulus", '{');
        json_extent(text, c->stimulus_address, c->stimulus_size, c->stimulus_certainty);
        sl_put_char(text, '}');
    }
    if (c->compatible)
        sl_json_string_member(text, "compatible", c->compatible);
    if (c->note)
        sl_json_string_member(text, "note", c->note);
    sl_put_char(text, '}');
}

static void json_link(sl_text *text, const sl_link *link)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "from", link->from->name);
    sl_json_number_member(text, "from_port", link->from_port);
    sl_json_string_member(text, "to", link->to->name);
    sl_json_number_member(text, "to_port", link->to_port);
    sl_json_string_member(text, "certainty", sl_certainty_name(link->from->link_certainty));
    sl_put_char(text, '}');
}

static void json_wire(sl_text *text, const sl_cti_wire *wire)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "cti", wire->cti->name);
    sl_json_string_member(text, "direction", sl_signal_enters_cti(wire->signal) ? "in" : "out");
    sl_json_number_member(text, "trigger", wire->trigger);
    sl_json_string_member(text, "component", wire->component ? wire->component->name : NULL);
    sl_json_string_member(text, "signal", sl_cti_signal_name(wire->signal));
    sl_json_number_member(text, "number", wire->number);
    sl_json_string_member(text, "certainty", sl_certainty_name(wire->certainty));
    sl_put_char(text, '}');
}

static void json_region(sl_text *text, const sl_memory_region *region)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "name", region->name);
    sl_json_bool_member(text, "reserved", region->is_reserved);
    json_extent(text, region->address, region->size, region->certainty);
    sl_put_char(text, '}');
}

static void put_json(sl_text *text, const sl_platform *platform)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "name", platform->name);
    sl_json_string_member(text, "note", platform->note);
    sl_json_open_member(text, "components", '[');
    for (size_t i = 0; i < platform->component_count; i++)
        json_component(text, &platform->components[i]);
    sl_put_char(text, ']');
    sl_json_open_member(text, "links", '[');
    for (size_t i = 0; i < platform->link_count; i++)
        json_link(text, &platform->links[i]);
    sl_put_char(text, ']');
    sl_json_open_member(text, "wires", '[');
    for (size_t i = 0; i < platform->wire_count; i++)
        json_wire(text, &platform->wires[i]);
    sl_put_char(text, ']');
    sl_json_open_member(text, "memory", '[');
    for (size_t i = 0; i < platform->region_count; i++)
        json_region(text, &platform->regions[i]);
    sl_put(text, "]}\n");
}

bool sl_write_topology(const sl_platform *platform, sl_format format, sl_destination to,
                       sl_error *error)
{
    static void (*const writers[])(sl_text *, const sl_platform *) = {
        [SL_FORMAT_TEXT] = sl_put_topology_text,
        [SL_FORMAT_JSON] = put_json,
        [SL_FORMAT_DOT] = sl_put_topology_dot,
        [SL_FORMAT_XML] = sl_put_platform_xml,
    };
    if ((size_t)format >= SL_COUNT(writers) || !writers[format])
        return sl_fail_as(error, SL_ERROR_USAGE, "a topology is written as text, JSON, DOT or XML");
    sl_text text = {0};
    writers[format](&text, platform);
    return sl_write_whole(&text, (const sl_files *[]){&platform->files, NULL}, to, error);
}
