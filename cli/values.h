/* The values of options. Each function leaves its result as it is where `text` is NULL, and returns
 * PROCEED, or else an exit status once it has said what is wrong. `name` is the option's. */
#ifndef SIGHTLINE_CLI_VALUES_H
#define SIGHTLINE_CLI_VALUES_H

#include "cli.h"

int take_number(const command *self, const char *name, const char *text, uint64_t *value);
int take_positive(const command *self, const char *name, const char *text, uint64_t *value);
int take_rows(const command *self, const char *text, size_t *rows);
int take_duration(const command *self, const char *name, const char *text, uint64_t *ns);

/* For a list of words that ends with NULL, or is NULL. */
size_t count_words(const char *const *list);
#define WORDS(list) ((const char *const *)(list))

/* Reads FILE[@NUMBER], cutting `text` at the @. */
int take_image(const command *self, const char *name, char *text, bool is_elf, sl_image *taken);

typedef struct choice {
    const char *word; /* NULL ends a list */
    int value;
} choice;

int take_choice(const command *self, const char *name, const char *text, const choice *choices,
                int *value);

/* Reads --format and --json together. The default is text. */
int take_format(const command *self, const char *text, bool wants_json, const choice *formats,
                sl_format *format);

#endif
