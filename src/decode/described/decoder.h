/* The state of one source, which framing.c feeds with messages and events.c turns into events. */
#ifndef SL_DECODE_DESCRIBED_DECODER_H
#define SL_DECODE_DESCRIBED_DECODER_H

#include "decode/described/beats.h"
#include "decode/described/described.h"
#include "decode/described/machine.h"
#include "decode/described/requests.h"

/* Where a format realigns: how its last two messages began. The later may be damaged. */
typedef struct sl_recent {
    uint8_t earlier[16];
    uint8_t later[16];
    uint8_t count;
} sl_recent;

typedef struct sl_described {
    sl_decoder base;
    const sl_binding *binding;
    sl_bases bases;
    bool seeks;     /* a sync pattern, the end of a Nexus message, or a new alignment */
    bool has_begun; /* a message was valid */
    bool is_in_gap;
    bool is_blank; /* it has forgotten all, and read nothing since */
    /* A port that is not in use has lost nothing, so a gap waits for its first message. */
    bool is_in_use;
    bool has_held_gap;
    sl_gap held_gap;
    sl_recent recent;
    sl_fit fit;
    sl_requests requests[]; /* one, where messages have tags */
} sl_described;

/* A message's bytes in the step. */
typedef struct sl_place {
    size_t at;
    size_t size;
} sl_place;

size_t sl_frame_messages(sl_decoder *decoder, sl_step *step);

/* Takes messages from beat `first`, up to one that starts at `stop` or needs the machine, and
 * returns the beat that it came to. The sink must not be full. */
size_t sl_take_shortcuts(sl_described *d, const sl_step *step, const sl_beats *beats, size_t first,
                         size_t stop, sl_message *scratch);

void sl_make_event(sl_event *event, const sl_description *description, const sl_message_type *type,
                   const sl_message *message);
void sl_take_message(sl_described *d, sl_step *step, const sl_machine *m, sl_place place);

/* `why` is NULL where the machine's last run says it. */
void sl_take_failure(sl_described *d, const sl_step *step, const sl_machine *m, sl_place place,
                     const char *why);

/* Forgets all that the next message could depend on, and begins a gap unless it is in one. */
void sl_lose_messages(sl_described *d, const sl_step *step, sl_gap_cause cause, uint64_t offset);

#endif
