#include "output/events/style.h"

bool sl_describer_open(sl_describer *describer, const sl_trace *trace, bool has_instructions,
                       sl_error *error)
{
    *describer = (sl_describer){.trace = trace,
                                .locator = {.code = &trace->code,
                                            .source_maps = trace->locator.source_maps,
                                            .source_map_count = trace->locator.source_map_count}};
    return !has_instructions || (describer->disassembler = sl_disassembler_new(error));
}

bool sl_describer_has_failed(const sl_describer *describer)
{
    return describer->scratch.failed || describer->others.failed || describer->long_bytes.failed ||
           describer->locator.mapped_path.failed;
}

void sl_describer_close(sl_describer *describer)
{
    sl_disassembler_free(describer->disassembler);
    sl_locator_free(&describer->locator);
    sl_text_free(&describer->scratch);
    sl_text_free(&describer->long_bytes);
    sl_text_free(&describer->others);
}

static const sl_decoder *decoder_of(const sl_describer *describer, const sl_event *event)
{
    return describer->trace->tracks[event->source].feed.decoder;
}

const char *sl_describe_instruction(sl_describer *describer, const sl_event *event)
{
    describer->scratch.size = 0;
    sl_disassemble(describer->disassembler, &event->instruction,
                   decoder_of(describer, event)->m_profile, &describer->scratch);
    return sl_text_string(&describer->scratch);
}

const char *sl_describe_packet(sl_describer *describer, const sl_event *event)
{
    const sl_decoder *decoder = decoder_of(describer, event);
    describer->scratch.size = 0;
    decoder->protocol->describe(decoder, &event->packet, &describer->scratch);
    return sl_text_string(&describer->scratch);
}

const char *sl_describe_bytes(sl_describer *describer, const sl_event *event)
{
    size_t size = event->packet.size;
    const uint8_t *bytes = sl_message_slot(describer->trace, event)
                               ? sl_message_packet(event->packet.message, &size)
                               : event->packet.bytes;
    describer->long_bytes.size = 0;
    sl_put_hex_bytes(&describer->long_bytes, bytes, size);
    return sl_text_string(&describer->long_bytes);
}
