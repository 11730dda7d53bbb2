/* damage [OPTIONS] CAPTURE FILE: damages a file of a capture in many ways, one at a time, and
 * prints a line of JSON for each. The file is overwritten. survival_test.py judges the figures. */
#include "base/bits.h"
#include "base/file.h"
#include "contents.h"
#include "dice.h"

#include <err.h>
#include <inttypes.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>

enum { LONGEST_HARM = 256, MAX_MEMORY = 512 << 20, MAX_CPU_SECONDS = 20 };

typedef enum harm { CUT, DROP, INSERT, ZERO, FILL, NOISE, FLIP, HARMS } harm;

static const char *const harm_names[] = {"cut", "drop", "insert", "zero", "fill", "noise", "flip"};

typedef struct trial {
    sl_options options;
    const char *path;
    uint8_t *whole;
    size_t size;
    int within;   /* or 0 */
    int unit;     /* at whose multiples a reader can start, or 0 */
    char *sync;   /* in hexadecimal; NULL to start at the next unit */
    char *starts; /* in decimal, with commas; the bytes before the first are a header */
    contents good;
    contents damaged;
    contents rest;
} trial;

/* A stretch of the good file, and what stands in its place. */
typedef struct wound {
    size_t start;
    size_t end;
    uint8_t bytes[LONGEST_HARM];
    size_t size;
} wound;

static wound choose_wound(const trial *t, harm kind, dice *random)
{
    wound made = {.start = roll(random, t->within ? (size_t)t->within : t->size - LONGEST_HARM)};
    size_t length = kind == FLIP ? 1 : 1 + roll(random, one_in(random, 2) ? 15 : LONGEST_HARM);
    made.end = kind == CUT ? t->size : made.start + (kind == INSERT ? 0 : length);
    made.size = kind == CUT || kind == DROP ? 0 : length;
    for (size_t i = 0; i < made.size; i++)
        made.bytes[i] = kind == ZERO ? 0 : kind == FILL ? 0xFF : (uint8_t)roll(random, 256);
    if (kind == FLIP)
        made.bytes[0] = t->whole[made.start] ^ (uint8_t)(1 << roll(random, 8));
    return made;
}

static void read_with(const trial *t, const wound *made, contents *found)
{
    FILE *file = fopen(t->path, "wb");
    if (!file)
        err(EXIT_FAILURE, "%s", t->path);
    fwrite(t->whole, 1, made->start, file);
    fwrite(made->bytes, 1, made->size, file);
    fwrite(t->whole + made->end, 1, t->size - made->end, file);
    if (fclose(file) != 0)
        err(EXIT_FAILURE, "%s", t->path);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MAX_CPU_SECONDS}, NULL);
    read_contents(found, &t->options);
}

static size_t next_start(const trial *t, size_t from)
{
    size_t unit = (size_t)t->unit;
    if (!t->sync)
        return SL_MIN((from + unit - 1) / unit * unit, t->size);
    uint8_t sync[32];
    size_t size = SL_MIN(strlen(t->sync) / 2, sizeof sync);
    for (size_t i = 0; i < size; i++)
        sync[i] = (uint8_t)strtoul((char[]){t->sync[2 * i], t->sync[2 * i + 1], 0}, NULL, 16);
    const uint8_t *found = memmem(t->whole + from, t->size - from, sync, size);
    return found ? (size_t)(found - t->whole) : t->size;
}

static size_t listed_start(const trial *t, size_t from)
{
    for (char *at = t->starts; *at; at += *at == ',') {
        size_t start = strtoul(at, &at, 10);
        if (start >= from)
            return start;
    }
    return t->size;
}

/* What the header and the records after the wound give, and the damaged file does not. A record
 * whose time is damaged can come anywhere, so the order is not compared. */
static uint64_t missed_after_start(trial *t, const wound *made)
{
    size_t header = listed_start(t, 0);
    if (made->start < header)
        return 0;
    read_with(t, &(wound){.start = header, .end = listed_start(t, made->end + 1)}, &t->rest);
    return t->rest.weight - common_weight(&t->rest, &t->damaged);
}

/* What the bytes after the wound give by themselves, from their first sync, and the damaged file
 * does not end with. */
static uint64_t missed_after_sync(trial *t, const wound *made)
{
    read_with(t, &(wound){.end = next_start(t, made->end)}, &t->rest);
    uint64_t missed = 0;
    for (size_t i = 0; i < MAX_SOURCES; i++) {
        const items *good = &t->good.sources[i];
        size_t due = common_ending(good, &t->rest.sources[i]);
        for (size_t kept = common_ending(good, &t->damaged.sources[i]); kept < due; kept++)
            missed += good->all[good->count - 1 - kept].weight;
    }
    return missed;
}

static void try_harm(trial *t, harm kind, dice *random)
{
    wound made = choose_wound(t, kind, random);
    printf("{\"harm\": \"%s\", \"at\": %zu, \"bytes\": %zu", harm_names[kind], made.start,
           SL_MAX(made.size, made.end - made.start));
    fflush(stdout);
    read_with(t, &made, &t->damaged);
    printf(", \"all\": %" PRIu64 ", \"kept\": %" PRIu64 ", \"reported\": %d", t->good.weight,
           common_weight(&t->good, &t->damaged), t->damaged.complaints != t->good.complaints);
    uint64_t missed = 0;
    if (kind != CUT && (t->starts || t->unit || t->sync))
        missed = t->starts ? missed_after_start(t, &made) : missed_after_sync(t, &made);
    printf(", \"found\": %" PRIu64 ", \"missed\": %" PRIu64 "}\n", t->damaged.weight, missed);
}

static void load(trial *t)
{
    sl_files files = {0};
    sl_error error;
    const sl_file *file = sl_files_map(&files, t->path, &error);
    if (!file)
        errx(EXIT_FAILURE, "%s", error.message);
    t->size = (size_t)file->size;
    if (t->size <= LONGEST_HARM || !(t->whole = malloc(t->size)))
        errx(EXIT_FAILURE, "%s is too short or too long", t->path);
    memcpy(t->whole, file->bytes, t->size);
    sl_files_close(&files);
}

int main(int argc, const char **argv)
{
    static trial t = {.options = {.size = sizeof(sl_options), .capture_count = 1, .threads = 1}};
    static char *description;
    int rounds = 1;
    const struct poptOption options[] = {
        {"rounds", 0, POPT_ARG_INT, &rounds, 0, "of each kind of harm", "N"},
        {"unit", 0, POPT_ARG_INT, &t.unit, 0, "reading can start at its multiples", "BYTES"},
        {"sync", 0, POPT_ARG_STRING, &t.sync, 0, "reading can start at these bytes", "HEX"},
        {"starts", 0, POPT_ARG_STRING, &t.starts, 0, "reading can start at these offsets", "N,..."},
        {"within", 0, POPT_ARG_INT, &t.within, 0, "harm only so many first bytes", "BYTES"},
        {"description", 0, POPT_ARG_STRING, &description, 0, "of a dump", "NAME"},
        {"symfs", 0, POPT_ARG_STRING, &t.options.symfs, 0, "of a perf.data", "DIR"},
        POPT_AUTOHELP POPT_TABLEEND};
    poptContext parser = poptGetContext(NULL, argc, argv, options, 0);
    if (poptGetNextOpt(parser) != -1 || !(t.options.captures = poptGetArgs(parser)) ||
        !(t.path = t.options.captures[1]))
        errx(2, "usage: damage [OPTIONS] CAPTURE FILE");
    t.options.descriptions = (const char *const *)&description;
    t.options.description_count = description != NULL;
#ifndef SANITIZED
    setrlimit(RLIMIT_AS, &(struct rlimit){MAX_MEMORY, MAX_MEMORY});
#endif
    load(&t);
    read_contents(&t.good, &t.options);
    dice random = {t.size};
    for (int round = 0; round < rounds; round++)
        for (harm kind = CUT; kind < HARMS; kind++)
            try_harm(&t, kind, &random);
    poptFreeContext(parser);
    return 0;
}
