/* Judging where messages start, in a format that has no mark and whose bytes may have slipped. */
#ifndef SL_DECODE_DESCRIBED_REALIGN_H
#define SL_DECODE_DESCRIBED_REALIGN_H

#include "decode/described/decoder.h"

typedef struct sl_realigner {
    const sl_described *d;
    const sl_step *step;
    sl_message *scratch;
} sl_realigner;

/* Call it with each valid message. */
void sl_remember_start(sl_recent *recent, const uint8_t *bytes, size_t size);

/* Whether the step has the bytes to judge each start within one unit of alignment from `at`. */
bool sl_can_judge_starts(const sl_realigner *r, size_t at);
bool sl_is_sure_start(const sl_realigner *r, size_t at);

/* Traffic that repeats can slip and stay valid. Where the bytes at `at` look like a recent message
 * that is turned by a few bytes, this gives how many, and otherwise 0. */
size_t sl_seeming_slip(const sl_realigner *r, size_t at);

#endif
