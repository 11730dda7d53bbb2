#include "decode/stream.h"

static void enter_stride(sl_stream *stream, size_t index)
{
    const sl_stride *stride = &stream->survey->strides[index];
    stream->stride = index;
    stream->buffer_offset = stride->start;
    stream->deframer = stride->deframer;
    stream->has_stale_id = false;
}

static void forget_history(sl_stream *stream)
{
    memset(stream->window, 0xFF, SL_INPUT_MARGIN);
    stream->start = stream->end = SL_INPUT_MARGIN;
    stream->edge = SL_EDGE_MORE;
}

bool sl_stream_open(sl_stream *stream, const sl_survey *survey, unsigned id, uint64_t offset,
                    sl_error *error)
{
    stream->survey = survey;
    stream->id = id;
    enter_stride(stream, sl_survey_find(survey, id, offset));
    stream->fragment = survey->strides[stream->stride].fragment;
    stream->offset = sl_survey_bytes_before(survey, stream->stride, id);
    if (survey->buffer->framing == SL_FRAMING_NONE) {
        stream->buffer_offset += offset - stream->offset;
        stream->offset = offset;
    }
    forget_history(stream);
    while (stream->offset < offset && stream->edge != SL_EDGE_END) {
        if (stream->edge != SL_EDGE_MORE)
            sl_stream_pass_cut(stream);
        if (!sl_stream_fill(stream, error))
            return false;
        sl_stream_advance(stream,
                          (size_t)SL_MIN(stream->end - stream->start, offset - stream->offset));
    }
    return true;
}

void sl_stream_pass_cut(sl_stream *stream)
{
    stream->offset += stream->end - stream->start;
    stream->fragment = stream->survey->strides[stream->stride].fragment;
    forget_history(stream);
}

static bool concerns_source(const sl_stream *stream)
{
    const sl_survey *survey = stream->survey;
    const sl_stride *stride = &survey->strides[stream->stride];
    return (stride->has_losses && stride->fragment == stream->fragment) ||
           sl_survey_has_bytes(survey, stream->stride, stream->id);
}

/* A short piece would put a whole one out of the splits. */
static bool can_share(const sl_stream *stream, size_t size)
{
    return stream->survey->splits && !stream->survey->strides[stream->stride].has_losses &&
           !stream->has_stale_id && size >= SL_STREAM_PIECE / 2;
}

static bool read_piece(sl_stream *stream, size_t size, sl_error *error)
{
    const sl_buffer *buffer = stream->survey->buffer;
    uint8_t *into = stream->window + stream->end;
    sl_deframed done = {.taken = size, .written = size};
    if (buffer->framing == SL_FRAMING_NONE) {
        if (!sl_buffer_read(buffer, stream->buffer_offset, into, size, error))
            return false;
    } else if (can_share(stream, size)) {
        sl_split_request request = {stream->buffer_offset, size, stream->id, &stream->deframer};
        if (!sl_splits_read(stream->survey->splits, request, into, &done, error))
            return false;
    } else {
        uint8_t raw[SL_STREAM_PIECE + SL_DEFRAME_LOOKAHEAD];
        if (!sl_buffer_read(buffer, stream->buffer_offset, raw, size + SL_DEFRAME_LOOKAHEAD, error))
            return false;
        done = sl_deframe(&stream->deframer, raw, size, stream->id, into);
        stream->has_stale_id = true;
    }
    stream->buffer_offset += done.taken;
    stream->end += done.written;
    if (done.lost)
        stream->edge = SL_EDGE_CUT;
    return true;
}

bool sl_stream_fill(sl_stream *stream, sl_error *error)
{
    size_t left = stream->end - stream->start;
    memmove(stream->window, stream->window + stream->start - SL_INPUT_MARGIN,
            SL_INPUT_MARGIN + left);
    stream->start = SL_INPUT_MARGIN;
    stream->end = SL_INPUT_MARGIN + left;
    const sl_survey *survey = stream->survey;
    while (stream->edge == SL_EDGE_MORE && stream->end - stream->start == left) {
        uint64_t stride_end = survey->strides[stream->stride].end;
        if (stream->stride == survey->stride_count) {
            stream->edge = SL_EDGE_END;
        } else if (stream->buffer_offset >= stride_end || !concerns_source(stream)) {
            enter_stride(stream, stream->stride + 1);
            if (survey->strides[stream->stride].follows_cut)
                stream->edge = SL_EDGE_CUT;
        } else if (survey->strides[stream->stride].fragment != stream->fragment) {
            stream->edge = SL_EDGE_FRAGMENT;
        } else if (!read_piece(stream,
                               (size_t)SL_MIN(SL_STREAM_PIECE, stride_end - stream->buffer_offset),
                               error)) {
            return false;
        }
    }
    return true;
}
