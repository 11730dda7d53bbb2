#include "decode/splits.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct piece {
    pthread_mutex_t lock;
    uint64_t offset;
    size_t taken; /* 0 while it holds nothing */
    sl_deframer deframer_after;
    sl_census census;
    uint8_t *starts[SL_TRACE_IDS];
    uint8_t bytes[SL_FRAMES_PIECE + SL_TRACE_IDS * SL_DEFRAME_SLACK];
} piece;

struct sl_splits {
    const sl_buffer *buffer;
    size_t count;
    piece pieces[];
};

sl_splits *sl_splits_new(const sl_buffer *buffer, uint64_t span, sl_error *error)
{
    size_t count = (size_t)(SL_MIN(span, sl_buffer_size(buffer)) / SL_FRAMES_PIECE + 1);
    sl_splits *splits = calloc(1, sizeof *splits + count * sizeof(piece));
    if (!splits) {
        sl_fail_memory(error);
        return NULL;
    }
    splits->buffer = buffer;
    for (; splits->count < count; splits->count++)
        pthread_mutex_init(&splits->pieces[splits->count].lock, NULL);
    return splits;
}

void sl_splits_free(sl_splits *splits)
{
    for (size_t i = 0; splits && i < splits->count; i++)
        pthread_mutex_destroy(&splits->pieces[i].lock);
    free(splits);
}

static bool split(piece *p, const sl_buffer *buffer, sl_split_request request, sl_error *error)
{
    uint8_t raw[SL_FRAMES_PIECE + SL_DEFRAME_LOOKAHEAD];
    if (!sl_buffer_read(buffer, request.offset, raw, request.size + SL_DEFRAME_LOOKAHEAD, error))
        return false;
    p->offset = request.offset;
    p->census = (sl_census){0};
    p->deframer_after = *request.deframer;
    p->taken = sl_count_frames(&p->deframer_after, raw, request.size, &p->census);
    uint8_t *next = p->bytes;
    for (unsigned id = 0; id < SL_TRACE_IDS; id++) {
        p->starts[id] = next;
        next += p->census.bytes[id] + SL_FRAME_SIZE;
    }
    sl_split_frames(*request.deframer, raw, request.size, p->starts);
    return true;
}

bool sl_splits_read(sl_splits *splits, sl_split_request request, uint8_t *into, sl_deframed *done,
                    sl_error *error)
{
    piece *p = &splits->pieces[request.offset / SL_FRAMES_PIECE % splits->count];
    pthread_mutex_lock(&p->lock);
    bool is_there =
        (p->taken && p->offset == request.offset) || split(p, splits->buffer, request, error);
    if (is_there) {
        *done = (sl_deframed){.taken = p->taken, .written = (size_t)p->census.bytes[request.id]};
        *request.deframer = p->deframer_after;
        memcpy(into, p->starts[request.id], done->written);
    }
    pthread_mutex_unlock(&p->lock);
    return is_there;
}
