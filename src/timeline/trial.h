/* Trying decoders and framings on the first bytes of a raw dump. */
#ifndef SL_TIMELINE_TRIAL_H
#define SL_TIMELINE_TRIAL_H

#include "decode/survey.h"

enum {
    SL_SAMPLE = 256 * 1024,
    SL_MAX_FRAMED_SOURCES = 16 /* more IDs than this are most likely other bytes, read as frames */
};

typedef struct sl_sniffer {
    const sl_buffer *whole;
    sl_arena arena;
    sl_warnings *warnings;
    sl_error *error;
    uint64_t sample_size;
    const sl_survey *survey; /* if set, sources are tried on this, and not on the first bytes */
    bool has_port_syncs;
    bool is_other_file; /* an ELF file or an archive */
} sl_sniffer;

typedef struct sl_trial {
    uint64_t packets;
    uint64_t syncs;
    uint64_t faults;
    bool is_misfit; /* of a description */
} sl_trial;

typedef struct sl_candidate {
    unsigned family;
    const char *protocol;
    const char *core;
    const char *setting;
} sl_candidate;

typedef struct sl_guess {
    const sl_candidate *best; /* or NULL */
    const char *rival;        /* another protocol that fits as well, or NULL */
    sl_trial evidence;
} sl_guess;

typedef struct sl_frame_layout {
    sl_framing framing;
    unsigned ids[SL_MAX_FRAMED_SOURCES];
    uint64_t bytes[SL_MAX_FRAMED_SOURCES];
    unsigned count; /* 0 where there are no frames */
    uint64_t noise;
} sl_frame_layout;

bool sl_try_device(sl_sniffer *s, sl_device device, sl_framing framing, sl_trial *result);
bool sl_is_sound(sl_trial t);
bool sl_guess_protocol(sl_sniffer *s, sl_framing framing, unsigned id, sl_guess *result);

/* Replaces `best` if the bytes from `skip` on make better frames. */
bool sl_try_frames(sl_sniffer *s, sl_framing framing, uint64_t skip, sl_frame_layout *best);

#endif
