#include "values.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

int take_number(const command *self, const char *name, const char *text, uint64_t *value)
{
    if (!text || sl_parse_number(text, value))
        return PROCEED;
    return usage_error(self, "%s needs a number of up to 64 bits, in decimal or with 0x, not '%s'",
                       name, text);
}

int take_positive(const command *self, const char *name, const char *text, uint64_t *value)
{
    if (!text || (sl_parse_number(text, value) && *value && *value <= INT64_MAX))
        return PROCEED;
    return usage_error(self, "%s needs a whole number above 0, not '%s'", name, text);
}

int take_rows(const command *self, const char *text, size_t *rows)
{
    uint64_t number = *rows;
    if (text && !sl_parse_number(text, &number))
        return usage_error(self, "-n needs a number of rows, or 0 for all, not '%s'", text);
    *rows = number < UINT32_MAX ? (size_t)number : UINT32_MAX;
    return PROCEED;
}

int take_duration(const command *self, const char *name, const char *text, uint64_t *ns)
{
    sl_position position;
    sl_error error;
    if (!text)
        return PROCEED;
    if (!sl_parse_position(text, &position, &error) || position.unit != SL_UNIT_NS ||
        !position.value)
        return usage_error(
            self, "%s needs a time above 0 in ns, us, ms or s, as in 1.5ms, not '%s'", name, text);
    *ns = position.value;
    return PROCEED;
}

size_t count_words(const char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

static bool parse_signed(const char *text, uint64_t *value)
{
    bool is_negative = text[0] == '-';
    if (!sl_parse_number(text + is_negative, value))
        return false;
    *value = is_negative ? 0 - *value : *value;
    return true;
}

int take_image(const command *self, const char *name, char *text, bool is_elf, sl_image *taken)
{
    if (!text)
        return PROCEED;
    sl_image image = {.path = text, .is_elf = is_elf};
    char *at = strrchr(text, '@');
    /* An @ that no number follows is part of the path. */
    bool has_number = at && at[1] && strchr("-0123456789", at[1]) && !strpbrk(at, "/.");
    if (has_number && !(is_elf ? parse_signed : sl_parse_number)(at + 1, &image.address))
        return usage_error(self, "'%s' is not a decimal or 0x number of up to 64 bits", at + 1);
    if (!has_number && !is_elf)
        return usage_error(self, "%s needs FILE@ADDRESS, as in memory.bin@0x8000_0000, not '%s'",
                           name, text);
    if (has_number)
        *at = '\0';
    *taken = image;
    return PROCEED;
}

int take_choice(const command *self, const char *name, const char *text, const choice *choices,
                int *value)
{
    if (!text)
        return PROCEED;
    char list[128] = "";
    for (const choice *each = choices; each->word; each++) {
        if (strcasecmp(text, each->word) == 0) {
            *value = each->value;
            return PROCEED;
        }
        size_t size = strlen(list);
        snprintf(list + size, sizeof list - size, "%s%s",
                 !size          ? ""
                 : each[1].word ? ", "
                                : " or ",
                 each->word);
    }
    return usage_error(self, "%s is %s, not '%s'", name, list, text);
}

int take_format(const command *self, const char *text, bool wants_json, const choice *formats,
                sl_format *format)
{
    int value = wants_json ? SL_FORMAT_JSON : SL_FORMAT_TEXT;
    int status = take_choice(self, "--format", text, formats, &value);
    *format = (sl_format)value;
    if (status == PROCEED && wants_json && *format != SL_FORMAT_JSON)
        return usage_error(self, "--json contradicts --format %s", text);
    return status;
}
