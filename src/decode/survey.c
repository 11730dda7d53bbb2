#include "decode/survey.h"

#include <stdlib.h>

/* Strides grow with the buffer, so that the survey does not. */
enum { PIECE = 64 * 1024, MAX_STRIDES = 16384, ROWS_AT_ONCE = 32 };

/* Damage to frames in memory can look like a sync. More of them mean a trace port after all. */
enum { CHANCE_SYNCS = 4 };

typedef struct surveyor {
    sl_survey *survey;
    const sl_decoder *const *decoders;
    unsigned column_count;
    bool has_all_columns;
    uint64_t *rows; /* of counts, for the next strides */
    sl_deframer deframer;
    const sl_fragment *fragment;
    sl_arena *arena;
    sl_error *error;
    uint8_t raw[PIECE + SL_DEFRAME_LOOKAHEAD];
} surveyor;

static sl_stride *add_stride(surveyor *s, uint64_t start)
{
    sl_survey *survey = s->survey;
    size_t row = survey->stride_count % ROWS_AT_ONCE;
    if (!row)
        s->rows = sl_arena_array(s->arena, (size_t)ROWS_AT_ONCE * s->column_count, sizeof *s->rows,
                                 s->error);
    uint64_t *counts = s->rows ? s->rows + row * s->column_count : NULL;
    sl_stride *stride = SL_APPEND_MOVING(s->arena, survey->strides, survey->stride_count, s->error);
    if (!counts || !stride)
        return NULL;
    for (unsigned id = 0; id < SL_TRACE_IDS; id++)
        if (s->decoders[id] || s->has_all_columns)
            counts[survey->columns[id]] = survey->census.bytes[id];
    *stride = (sl_stride){.start = start,
                          .end = start,
                          .deframer = s->deframer,
                          .fragment = s->fragment,
                          .bytes_before = counts};
    return stride;
}

static bool count_stride(surveyor *s, sl_stride *stride, uint64_t end)
{
    sl_census *census = &s->survey->census;
    uint64_t losses = census->losses;
    while (stride->end < end) {
        size_t size = (size_t)SL_MIN(PIECE, end - stride->end);
        if (!sl_buffer_read(s->survey->buffer, stride->end, s->raw, size + SL_DEFRAME_LOOKAHEAD,
                            s->error))
            return false;
        stride->end += sl_count_frames(&s->deframer, s->raw, size, census);
    }
    stride->has_losses = census->losses != losses;
    return true;
}

uint64_t sl_survey_stride_size(const sl_survey *survey)
{
    return (sl_buffer_size(survey->buffer) / MAX_STRIDES / PIECE + 1) * PIECE;
}

static bool survey_run(surveyor *s, sl_frame_run run, bool follows_cut)
{
    uint64_t stride_size = sl_survey_stride_size(s->survey);
    s->deframer = (sl_deframer){.doubts = s->survey->runs.lacks_syncs ? CHANCE_SYNCS : 0};
    /* Frames are taken a halfword at a time, and none can start at the last byte. */
    uint64_t at = run.start;
    for (; at + 1 < run.end; follows_cut = false) {
        sl_stride *stride = add_stride(s, at);
        if (!stride || !count_stride(s, stride, SL_MIN(at + stride_size, run.end - 1)))
            return false;
        stride->follows_cut = follows_cut;
        at = stride->end;
    }
    s->survey->cut_off_bytes = s->deframer.filled + (at < run.end ? 1U : 0U);
    return true;
}

static bool survey_unframed(surveyor *s, sl_frame_run run)
{
    sl_stride *stride = add_stride(s, run.start);
    if (stride)
        stride->end = s->survey->census.bytes[0] = run.end;
    return stride;
}

static bool survey_slipped(surveyor *s, sl_frame_run part)
{
    sl_arena scratch = {0};
    sl_frame_runs runs = {0};
    bool done = sl_align_frames(s->survey->buffer, part, s->decoders, &runs, &scratch, s->error);
    for (size_t i = 0; done && i < runs.count; i++)
        done = survey_run(s, runs.items[i], i > 0);
    sl_arena_free(&scratch);
    return done;
}

static bool survey_fragments(surveyor *s)
{
    const sl_buffer *buffer = s->survey->buffer;
    for (size_t i = 0; i < buffer->fragment_count; i++) {
        s->fragment = &buffer->fragments[i];
        bool is_last = i + 1 == buffer->fragment_count;
        sl_frame_run run = {s->fragment->start,
                            is_last ? sl_buffer_size(buffer) : s->fragment[1].start};
        if (!(buffer->framing == SL_FRAMING_NONE ? survey_unframed(s, run)
              : s->fragment->may_have_slipped    ? survey_slipped(s, run)
                                                 : survey_run(s, run, false)))
            return false;
    }
    return true;
}

static bool survey_all(surveyor *s)
{
    sl_survey *survey = s->survey;
    uint64_t size = sl_buffer_size(survey->buffer);
    if (survey->buffer->fragment_count) {
        if (!survey_fragments(s))
            return false;
    } else if (survey->buffer->framing == SL_FRAMING_NONE) {
        if (!survey_unframed(s, (sl_frame_run){0, size}))
            return false;
    } else if (!sl_align_frames(survey->buffer, (sl_frame_run){0, size}, s->decoders, &survey->runs,
                                s->arena, s->error)) {
        return false;
    }
    for (size_t i = 0; i < survey->runs.count; i++)
        if (!survey_run(s, survey->runs.items[i], i > 0))
            return false;
    if (!add_stride(s, size))
        return false;
    survey->stride_count--;
    return true;
}

bool sl_survey_buffer(sl_survey *survey, const sl_buffer *buffer,
                      const sl_decoder *const decoders[SL_TRACE_IDS], sl_arena *arena,
                      sl_error *error)
{
    *survey = (sl_survey){.buffer = buffer};
    surveyor *s = calloc(1, sizeof *s);
    if (!s)
        return sl_fail_memory(error);
    s->survey = survey;
    const sl_decoder *const none[SL_TRACE_IDS] = {0};
    s->decoders = decoders ? decoders : none;
    s->has_all_columns = !decoders;
    s->arena = arena;
    s->error = error;
    for (unsigned id = 0; id < SL_TRACE_IDS; id++)
        if (!decoders || decoders[id])
            survey->columns[id] = (uint8_t)s->column_count++;
    bool done = survey_all(s);
    free(s);
    return done;
}

size_t sl_survey_find(const sl_survey *survey, unsigned id, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = survey->stride_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (sl_survey_bytes_before(survey, middle, id) <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

bool sl_survey_locate(const sl_survey *survey, unsigned id, uint64_t offset, uint64_t *in_buffer,
                      sl_error *error)
{
    offset = SL_MIN(offset, survey->census.bytes[id] - 1);
    size_t index = sl_survey_find(survey, id, offset);
    const sl_stride *stride = &survey->strides[index];
    offset -= sl_survey_bytes_before(survey, index, id);
    *in_buffer = stride->start + (survey->buffer->framing == SL_FRAMING_NONE ? offset : 0);
    sl_deframer deframer = stride->deframer;
    sl_census census = {0};
    while (survey->buffer->framing != SL_FRAMING_NONE && *in_buffer < stride->end) {
        uint8_t raw[SL_FRAME_SIZE + SL_DEFRAME_LOOKAHEAD];
        if (!sl_buffer_read(survey->buffer, *in_buffer, raw, sizeof raw, error))
            return false;
        size_t taken = sl_count_frames(&deframer, raw, SL_FRAME_SIZE, &census);
        if (census.bytes[id] > offset)
            break;
        *in_buffer += taken;
    }
    return true;
}
