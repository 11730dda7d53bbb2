/* How a format writes an event. A line is a head, a body and a tail. Head and tail depend only on
 * the event's type, source and time, and the body only on the rest, so that each can be reused. */
#ifndef SL_OUTPUT_EVENTS_STYLE_H
#define SL_OUTPUT_EVENTS_STYLE_H

#include "event/names.h"
#include "image/disassembler.h"
#include "timeline/trace.h"

/* What one thread needs to describe events. */
typedef struct sl_describer {
    const sl_trace *trace;
    sl_locator locator;
    sl_disassembler *disassembler; /* NULL unless there are instruction events */
    sl_text scratch;
    sl_text long_bytes; /* in hexadecimal */
    sl_text others;     /* the last cell of a row */
} sl_describer;

bool sl_describer_open(sl_describer *describer, const sl_trace *trace, bool has_instructions,
                       sl_error *error);
bool sl_describer_has_failed(const sl_describer *describer); /* for want of memory */
void sl_describer_close(sl_describer *describer);

typedef struct sl_style {
    void (*heading)(sl_text *text); /* or NULL */
    void (*ends)(const sl_track *track, const sl_event *event, sl_text *head, sl_text *tail);
    void (*body)(sl_describer *describer, const sl_event *event, sl_text *text);
} sl_style;

extern const sl_style sl_text_style;
extern const sl_style sl_jsonl_style;
extern const sl_style sl_csv_style;

/* These give text in the describer's scratch buffer. */
const char *sl_describe_instruction(sl_describer *describer, const sl_event *event);
const char *sl_describe_packet(sl_describer *describer, const sl_event *event);

/* All of a packet's bytes in hexadecimal, in a buffer of their own. */
const char *sl_describe_bytes(sl_describer *describer, const sl_event *event);

#endif
