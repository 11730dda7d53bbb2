#include "question.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_ROWS = 15 };
enum { GOOD, BAD, SIDES };

typedef struct comparison {
    const command *self;
    capture_request sides[SIDES];
    sl_diff_options options;
    sl_trace *good;
    int bad_status;
} comparison;

static bool answer(sl_trace *bad, const void *question, sl_format format, sl_destination to,
                   sl_error *error)
{
    const comparison *c = question;
    sl_diff *diff = sl_diff_make(c->good, bad, &c->options, error);
    bool done = diff && sl_write_diff(diff, format, to, error);
    sl_diff_free(diff);
    return done;
}

/* The bad run is opened, and any failure reported, while the good one is open. */
static bool open_bad(sl_trace *good, const void *question, sl_format format, sl_destination to,
                     sl_error *error)
{
    comparison *c = *(comparison *const *)question;
    (void)to, (void)error;
    c->good = good;
    c->bad_status = request_ask(&c->sides[BAD], c->self, answer, c, format);
    return true;
}

/* One side has the common options, its own capture, and its own programs after the common ones. */
static int take_side(const command *self, capture_request *side, size_t which, char **elves)
{
    sl_options *options = &side->options;
    size_t count = count_words(WORDS(elves));
    side->images = calloc(options->image_count + count + 1, sizeof(sl_image));
    if (!side->images)
        return report_no_memory();
    memcpy(side->images, options->images, options->image_count * sizeof(sl_image));
    options->images = side->images;
    options->captures += which;
    options->capture_count = 1;
    side->label = which == GOOD ? "in the good run" : "in the bad run";
    int status = PROCEED;
    for (size_t i = 0; i < count && status == PROCEED; i++)
        status = take_image(self, "--elf", elves[i], true, &side->images[options->image_count++]);
    return status;
}

static int compare(const command *self, const capture_request *request, char **const *elves,
                   const question_choices *chosen)
{
    comparison c = {.self = self,
                    .sides = {*request, *request},
                    .options = {.size = sizeof c.options,
                                .rows = DEFAULT_ROWS,
                                .maps = WORDS(chosen->map),
                                .map_count = count_words(WORDS(chosen->map))}};
    c.sides[GOOD].images = c.sides[BAD].images = NULL;
    int status = take_rows(self, chosen->rows, &c.options.rows);
    for (size_t i = 0; i < SIDES && status == PROCEED; i++)
        status = take_side(self, &c.sides[i], i, elves[i]);
    if (status == PROCEED)
        status = request_ask(&c.sides[GOOD], self, open_bad, &(comparison *){&c},
                             question_format(chosen));
    free(c.sides[GOOD].images);
    free(c.sides[BAD].images);
    return c.bad_status ? c.bad_status : status;
}

static int run(const command *self, int argc, const char **argv)
{
    question_choices chosen = {0};
    char **elves[SIDES] = {0};
    /* clang-format off */
    struct poptOption own[] = {
        {"good-elf", 0, POPT_ARG_ARGV, &elves[GOOD], 0, "like --elf, for the good run only", "FILE[@BIAS]"},
        {"bad-elf", 0, POPT_ARG_ARGV, &elves[BAD], 0, "like --elf, for the bad run only", "FILE[@BIAS]"},
        QUESTION_OPTIONS(chosen, "rows", "differences to show, or 0 for all; by default 15")};
    /* clang-format on */
    capture_request request;
    int status = request_parse(&request, self, argc, argv, own);
    if (status == PROCEED && request.options.capture_count != SIDES)
        status =
            usage_error(self, "diff needs two captures, the good run and then the bad one, not %zu",
                        request.options.capture_count);
    if (status == PROCEED)
        status = compare(self, &request, elves, &chosen);
    request_free(&request);
    question_free(&chosen);
    free_words(elves[GOOD]);
    free_words(elves[BAD]);
    return status;
}

const command diff_command = {
    .name = "diff",
    .summary = "Compare a faulty run with a healthy one",
    .usage = "sightline diff GOOD BAD [OPTION...]",
    .examples = "  sightline diff good-capture bad-capture\n"
                "  sightline diff old new --good-elf v1.elf --bad-elf v2.elf --json\n",
    .run = run,
};
