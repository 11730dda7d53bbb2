/* One quick pass over a buffer, which notes how many bytes each source has in each stride of it.
 * With that, a stream can start at any byte of a source, and skip strides that lack it. */
#ifndef SL_DECODE_SURVEY_H
#define SL_DECODE_SURVEY_H

#include "decode/frames/align.h"
#include "decode/splits.h"

typedef struct sl_stride {
    uint64_t start; /* in the buffer */
    uint64_t end;
    sl_deframer deframer; /* as it is at `start` */
    bool follows_cut;     /* every source may have lost bytes just before it */
    bool has_losses;
    const sl_fragment *fragment;  /* that it lies in, or NULL */
    const uint64_t *bytes_before; /* by column */
} sl_stride;

typedef struct sl_survey {
    const sl_buffer *buffer;
    sl_stride *strides; /* and one more, empty, at the end */
    size_t stride_count;
    uint8_t columns[SL_TRACE_IDS]; /* of the IDs that can be decoded */
    sl_census census;              /* an unframed buffer's bytes are under ID 0 */
    sl_frame_runs runs;
    unsigned cut_off_bytes; /* of a last frame that is not whole */
    /* Where the buffer has fragments, the caller sets these: each gets a new decoder. */
    const sl_decoder_setup *setups[SL_TRACE_IDS];
    sl_splits *splits; /* NULL unless its sources are being read abreast */
} sl_survey;

/* Where `decoders` is NULL, any ID can be read afterwards, but frames are not realigned. */
bool sl_survey_buffer(sl_survey *survey, const sl_buffer *buffer,
                      const sl_decoder *const decoders[SL_TRACE_IDS], sl_arena *arena,
                      sl_error *error);

static inline uint64_t sl_survey_bytes_before(const sl_survey *survey, size_t stride, unsigned id)
{
    return survey->strides[stride].bytes_before[survey->columns[id]];
}

static inline bool sl_survey_has_bytes(const sl_survey *survey, size_t stride, unsigned id)
{
    return sl_survey_bytes_before(survey, stride + 1, id) !=
           sl_survey_bytes_before(survey, stride, id);
}

/* Of a buffer with frames. The last stride of each run of them is shorter. */
uint64_t sl_survey_stride_size(const sl_survey *survey);

/* The stride that holds a byte of a source; the last, for an offset past its end. */
size_t sl_survey_find(const sl_survey *survey, unsigned id, uint64_t offset);

/* Where a byte of a source lies in the buffer: the start of its frame, if there are frames. */
bool sl_survey_locate(const sl_survey *survey, unsigned id, uint64_t offset, uint64_t *in_buffer,
                      sl_error *error);

#endif
