/* From AUX records, which mark the runs of a trace unit, and AUXTRACE records, which hold the
 * bytes in chunks of their own, to the fragments of buffers. */
#include "capture/perf/perf.h"
#include "capture/perf/reader.h"

#include <inttypes.h>
#include <stdlib.h>

/* Linux's PERF_AUX_FLAG_*. */
enum { TRUNCATED = 1, OVERWRITE = 2, PARTIAL = 4, COLLISION = 8, RAW = 0x100 };

enum { FRAME = 16, CHUNK_ALIGNMENT = 8, LONGEST_TRAILER = 48 };

/* Above any real offset, and low enough that sums cannot wrap. */
#define MAX_OFFSET (UINT64_C(1) << 62)

/* A stretch of a queue, which is all that one CPU or one thread wrote to its AUX ring. A long
 * recording has millions, so these structs are kept small. */
typedef struct stretch {
    uint64_t start;
    uint64_t end;
    int32_t cpu;
    int32_t tid;
} stretch;

/* An AUX record says that a stretch is one run of the trace unit. */
typedef struct sl_perf_run {
    stretch at;
    uint64_t time; /* once they are sorted, its moment */
    uint64_t ordinal;
    int32_t pid;
    uint32_t flags;
} sl_perf_run;

/* An AUXTRACE record holds a stretch. */
typedef struct sl_perf_chunk {
    stretch at;
    uint64_t file_offset;
    bool is_sound;
} sl_perf_chunk;

/* Bytes of one run that lie together in the file. */
typedef struct piece {
    sl_aux_session session;
    uint64_t file_offset;
    uint64_t size;
    uint32_t place;
    int32_t cpu;
    bool is_raw;
    bool is_sound;
    bool is_truncated;
    bool continues; /* the piece before it */
} piece;

typedef struct cutter {
    sl_perf_reader *reader;
    piece *pieces;
    size_t piece_count;
    bool is_raw; /* as the last AUX record had it */
    uint64_t truncated_runs;
    uint64_t overlong_runs;
    uint64_t missing_bytes;
    uint64_t repeated_bytes;
    /* The rest is about the queue in hand. */
    const sl_perf_chunk *chunk;
    const sl_perf_chunk *chunks_end;
    size_t first_piece;
    uint64_t done; /* up to here */
    uint64_t last_moment;
} cutter;

bool sl_perf_take_aux(sl_perf_reader *reader, sl_perf_record *record)
{
    sl_perf_origin origin = sl_perf_take_trailer(reader, record);
    uint64_t offset = sl_take64(&record->body);
    uint64_t size = sl_take64(&record->body);
    uint32_t flags = (uint32_t)sl_take64(&record->body);
    record->body.overran |=
        offset > MAX_OFFSET || size > MAX_OFFSET || record->body.left > LONGEST_TRAILER;
    if (record->body.overran)
        return true;
    /* In snapshot mode the offset is that of the end. */
    stretch at = {.start = flags & OVERWRITE ? offset - SL_MIN(offset, size) : offset,
                  .end = flags & OVERWRITE ? offset : offset + size,
                  .cpu = origin.cpu,
                  .tid = origin.tid};
    reader->is_snapshot |= (flags & OVERWRITE) != 0;
    sl_perf_run *run =
        SL_APPEND_MOVING(&reader->stretches, reader->runs, reader->run_count, reader->error);
    if (run)
        *run = (sl_perf_run){at, origin.time, origin.ordinal, origin.pid, flags};
    return run;
}

bool sl_perf_take_chunk(sl_perf_reader *reader, sl_perf_record *record, uint64_t file_offset,
                        uint64_t size, bool is_sound)
{
    uint64_t offset = sl_take64(&record->body);
    sl_take(&record->body, 12); /* a reference, and the ring's index */
    /* A snapshot of a ring that has not filled yet can start before offset 0. */
    uint64_t unwritten = 0 - offset <= size ? 0 - offset : 0;
    stretch at = {.start = offset + unwritten, .end = offset + size};
    at.tid = (int32_t)sl_take32(&record->body);
    at.cpu = (int32_t)sl_take32(&record->body);
    record->body.overran |= at.start > MAX_OFFSET;
    if (record->body.overran || at.start == at.end)
        return true;
    sl_perf_chunk *chunk =
        SL_APPEND_MOVING(&reader->stretches, reader->chunks, reader->chunk_count, reader->error);
    if (chunk)
        *chunk = (sl_perf_chunk){at, file_offset + unwritten, is_sound};
    return chunk;
}

/* All chunks agree, but for a damaged one. */
static bool has_a_queue_per_thread(const sl_perf_reader *reader)
{
    size_t count = 0;
    for (size_t i = 0; i < reader->chunk_count; i++)
        count += reader->chunks[i].at.cpu == -1;
    return 2 * count > reader->chunk_count;
}

static int32_t queue_of(const sl_perf_reader *reader, const stretch *at)
{
    return reader->system->traces_one_thread ? at->tid : at->cpu;
}

static int compare_stretches(const sl_perf_reader *reader, const stretch *a, const stretch *b)
{
    if (queue_of(reader, a) != queue_of(reader, b))
        return SL_COMPARE(queue_of(reader, a), queue_of(reader, b));
    return a->start != b->start ? SL_COMPARE(a->start, b->start) : SL_COMPARE(a->end, b->end);
}

static int compare_runs(const void *left, const void *right, void *reader)
{
    const sl_perf_run *a = left;
    const sl_perf_run *b = right;
    int order = compare_stretches(reader, &a->at, &b->at);
    return order ? order : SL_COMPARE(a->ordinal, b->ordinal);
}

static int compare_chunks(const void *left, const void *right, void *reader)
{
    const sl_perf_chunk *a = left;
    const sl_perf_chunk *b = right;
    int order = compare_stretches(reader, &a->at, &b->at);
    return order ? order : SL_COMPARE(a->file_offset, b->file_offset);
}

static void sort_by_queue(sl_perf_reader *reader)
{
    reader->system->traces_one_thread = has_a_queue_per_thread(reader);
    for (size_t i = 0; !reader->system->moments_are_times && i < reader->run_count; i++)
        reader->runs[i].time = reader->runs[i].ordinal;
    if (reader->run_count)
        qsort_r(reader->runs, reader->run_count, sizeof(sl_perf_run), compare_runs, reader);
    if (reader->chunk_count)
        qsort_r(reader->chunks, reader->chunk_count, sizeof(sl_perf_chunk), compare_chunks, reader);
}

/* A chunk's padding overlaps the next chunk, and so can one snapshot the next. */
static void remove_overlaps(cutter *c)
{
    sl_perf_reader *reader = c->reader;
    size_t kept = 0;
    for (size_t i = 0; i < reader->chunk_count; i++) {
        sl_perf_chunk chunk = reader->chunks[i];
        sl_perf_chunk *before = kept ? &reader->chunks[kept - 1] : NULL;
        if (before && queue_of(reader, &before->at) == queue_of(reader, &chunk.at) &&
            before->at.end > chunk.at.start) {
            uint64_t shared = SL_MIN(before->at.end, chunk.at.end) - chunk.at.start;
            c->repeated_bytes += shared < CHUNK_ALIGNMENT ? 0 : shared;
            if (chunk.at.end < before->at.end)
                continue;
            before->at.end = chunk.at.start;
        }
        reader->chunks[kept++] = chunk;
    }
    reader->chunk_count = kept;
}

/* Outside snapshots, only a damaged run reaches into the next, and it would swallow all that it
 * covers. */
static void shorten_runs(cutter *c)
{
    const sl_perf_reader *reader = c->reader;
    for (size_t i = 1; !reader->is_snapshot && i < reader->run_count; i++) {
        stretch *before = &reader->runs[i - 1].at;
        const stretch *at = &reader->runs[i].at;
        if (queue_of(reader, before) == queue_of(reader, at) && before->end > at->start) {
            c->overlong_runs++;
            before->end = at->start;
        }
    }
}

static piece *last_piece(const cutter *c)
{
    return c->piece_count > c->first_piece ? &c->pieces[c->piece_count - 1] : NULL;
}

static void note_loss(cutter *c)
{
    if (last_piece(c))
        last_piece(c)->is_truncated = true;
}

/* A snapshot leaves out old trace by design. */
static void note_missing(cutter *c, uint64_t size)
{
    c->missing_bytes += size;
    if (size && !c->reader->is_snapshot)
        note_loss(c);
}

static bool add_piece(cutter *c, const sl_perf_run *run, uint64_t start, uint64_t end,
                      bool continues)
{
    piece *added =
        SL_APPEND_MOVING(&c->reader->scratch, c->pieces, c->piece_count, c->reader->error);
    if (added)
        *added = (piece){.session = {c->last_moment, run->time, run->pid, run->at.tid},
                         .file_offset = c->chunk->file_offset + (start - c->chunk->at.start),
                         .size = end - start,
                         .place = (uint32_t)c->piece_count,
                         .cpu = run->at.cpu,
                         .is_raw = c->is_raw,
                         .is_sound = c->chunk->is_sound,
                         .continues = continues};
    return added;
}

/* Moves to the first chunk with bytes that are not done, and says whether one is before `end`. */
static bool find_chunk(cutter *c, uint64_t end)
{
    while (c->chunk < c->chunks_end && c->chunk->at.end <= SL_MAX(c->done, c->chunk->at.start))
        c->chunk++;
    return c->chunk < c->chunks_end && SL_MAX(c->done, c->chunk->at.start) < end;
}

static bool cut_run(cutter *c, const sl_perf_run *run)
{
    c->done = SL_MAX(c->done, run->at.start);
    for (bool has_begun = false; find_chunk(c, run->at.end);) {
        uint64_t start = SL_MAX(c->done, c->chunk->at.start);
        uint64_t end = SL_MIN(run->at.end, c->chunk->at.end);
        bool continues = has_begun && start == c->done;
        note_missing(c, start - c->done);
        /* Frames are counted from the end of a run, since its start may be overwritten. */
        if (!continues && !c->is_raw && start != run->at.start)
            start += (run->at.end - start) % FRAME;
        has_begun = start < end;
        if (has_begun && !add_piece(c, run, start, end, continues))
            return false;
        c->done = end;
    }
    note_missing(c, run->at.end - SL_MIN(run->at.end, c->done));
    c->done = SL_MAX(c->done, run->at.end);
    return true;
}

/* Trace whose AUX record was lost, or cut off, or would have come after the recording's end. */
static bool cut_unclaimed(cutter *c, uint64_t limit, uint64_t moment)
{
    while (find_chunk(c, limit)) {
        sl_perf_run run = {.at = c->chunk->at, .time = moment, .pid = -1};
        run.at.start = SL_MAX(c->done, run.at.start);
        run.at.end = SL_MIN(limit, run.at.end);
        bool is_padding =
            run.at.end == c->chunk->at.end && run.at.end - run.at.start < CHUNK_ALIGNMENT;
        if (is_padding)
            c->done = run.at.end;
        else if (!cut_run(c, &run))
            return false;
    }
    return true;
}

static bool cut_queue(cutter *c, const sl_perf_run *runs, size_t count)
{
    c->first_piece = c->piece_count;
    c->done = c->last_moment = 0;
    /* What a snapshot holds outside its runs is stale. */
    bool takes_unclaimed = !c->reader->is_snapshot || !count;
    for (size_t i = 0; i < count; i++) {
        const sl_perf_run *run = &runs[i];
        uint64_t moment = run->time;
        if (run->at.end > run->at.start)
            c->is_raw = run->flags & RAW;
        if ((takes_unclaimed && !cut_unclaimed(c, run->at.start, moment)) || !cut_run(c, run))
            return false;
        if (run->flags & (TRUNCATED | PARTIAL | COLLISION)) {
            c->truncated_runs++;
            note_loss(c);
        }
        c->last_moment = moment;
    }
    return !takes_unclaimed || cut_unclaimed(c, UINT64_MAX, UINT64_MAX);
}

static bool cut_queues(cutter *c)
{
    static const sl_perf_run no_runs[1];
    static const sl_perf_chunk no_chunks[1];
    const sl_perf_reader *reader = c->reader;
    const sl_perf_run *runs = reader->runs ? reader->runs : no_runs;
    const sl_perf_chunk *chunks = reader->chunks ? reader->chunks : no_chunks;
    for (size_t run = 0, chunk = 0; run < reader->run_count || chunk < reader->chunk_count;) {
        int32_t queue = run < reader->run_count ? queue_of(reader, &runs[run].at) : INT32_MAX;
        if (chunk < reader->chunk_count)
            queue = SL_MIN(queue, queue_of(reader, &chunks[chunk].at));
        size_t first_run = run;
        while (run < reader->run_count && queue_of(reader, &runs[run].at) == queue)
            run++;
        c->chunk = chunks + chunk;
        while (chunk < reader->chunk_count && queue_of(reader, &chunks[chunk].at) == queue)
            chunk++;
        c->chunks_end = chunks + chunk;
        if (!cut_queue(c, runs + first_run, run - first_run))
            return false;
    }
    return true;
}

/* The pieces of one fragment have the same moment and adjacent places, so they stay together. */
static int compare_pieces(const void *left, const void *right)
{
    const piece *a = left;
    const piece *b = right;
    return a->session.latest != b->session.latest ? SL_COMPARE(a->session.latest, b->session.latest)
                                                  : SL_COMPARE(a->place, b->place);
}

static bool begin_fragment(sl_perf_reader *reader, sl_buffer *buffer, sl_aux_session session)
{
    sl_capture *capture = reader->capture;
    sl_fragment fragment = {.number = (uint32_t)capture->session_count};
    sl_aux_session *added =
        SL_APPEND_MOVING(&capture->arena, capture->sessions, capture->session_count, reader->error);
    if (added)
        *added = session;
    return added && sl_buffer_begin_fragment(buffer, fragment, &capture->arena, reader->error);
}

static bool store_piece(sl_perf_reader *reader, const piece *from)
{
    sl_buffer *buffer = sl_perf_buffer_for(reader, from->cpu, from->is_raw);
    if (!buffer || (!from->continues && !begin_fragment(reader, buffer, from->session)))
        return false;
    sl_fragment *fragment = &buffer->fragments[buffer->fragment_count - 1];
    fragment->is_truncated = from->is_truncated;
    fragment->may_have_slipped |= !from->is_sound;
    sl_extent extent = {.file = reader->file, .offset = from->file_offset, .size = from->size};
    return sl_buffer_append(buffer, extent, &reader->capture->arena, reader->error);
}

static void warn_of_losses(const cutter *c)
{
    const sl_perf_reader *reader = c->reader;
    const char *path = reader->file->path;
    if (c->truncated_runs)
        sl_warn(reader->warnings, "truncated",
                "%s: " SL_AUX_LOSS " in %" PRIu64 " AUX record%s; record with a larger "
                "AUX buffer, as in -m,64M, or trace less",
                path, c->truncated_runs, sl_plural(c->truncated_runs));
    if (c->missing_bytes && (!reader->is_snapshot || !c->piece_count))
        sl_warn(reader->warnings, "truncated",
                "%s: its AUX records speak of %" PRIu64 " bytes of trace that are not in the file",
                path, c->missing_bytes);
    if (c->overlong_runs)
        sl_warn(reader->warnings, "bad-record",
                "%s: shortened %" PRIu64 " AUX record%s that reached into the next", path,
                c->overlong_runs, sl_plural(c->overlong_runs));
    if (c->repeated_bytes && !reader->is_snapshot)
        sl_warn(reader->warnings, "bad-record",
                "%s: %" PRIu64 " bytes of trace claim the same place as others, and are skipped",
                path, c->repeated_bytes);
}

/* For trace that no AUX record describes. */
static bool seems_raw(const sl_perf_reader *reader)
{
    return reader->run_count ? (reader->runs[0].flags & RAW) != 0
                             : strcmp(reader->units[0].device.type, "ETE") == 0;
}

bool sl_perf_finish_trace(sl_perf_reader *reader)
{
    if (!reader->unit_count && !reader->has_pcie_trace) {
        if (reader->chunk_count)
            sl_warn(reader->warnings, "unsupported", "%s: its AUX trace is not decoded: %s",
                    reader->file->path,
                    reader->has_foreign_trace ? "it is not from CoreSight"
                                              : "no metadata describes it");
        return true;
    }
    cutter c = {.reader = reader, .is_raw = reader->unit_count && seems_raw(reader)};
    sort_by_queue(reader);
    remove_overlaps(&c);
    shorten_runs(&c);
    if (!cut_queues(&c))
        return false;
    sl_arena_free(&reader->stretches);
    warn_of_losses(&c);
    if (c.piece_count)
        qsort(c.pieces, c.piece_count, sizeof(piece), compare_pieces);
    reader->system->has_trace = c.piece_count && reader->unit_count;
    for (size_t i = 0; i < c.piece_count; i++)
        if (!store_piece(reader, &c.pieces[i]))
            return false;
    return true;
}
