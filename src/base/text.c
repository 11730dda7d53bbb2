#include "base/text.h"

#include <stdlib.h>

static const char lower_digits[] = "0123456789abcdef";
static const char upper_digits[] = "0123456789ABCDEF";

void sl_text_free(sl_text *text)
{
    free(text->bytes);
    *text = (sl_text){0};
}

bool sl_text_grow(sl_text *text, size_t extra)
{
    size_t capacity = 2 * (text->size + extra) + 256;
    char *bytes = text->failed ? NULL : realloc(text->bytes, capacity);
    text->failed = !bytes;
    if (bytes) {
        text->bytes = bytes;
        text->capacity = capacity;
    }
    return bytes;
}

void sl_put_decimal(sl_text *text, uint64_t value)
{
    char digits[20];
    char *first = digits + sizeof digits;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    sl_put_bytes(text, first, (size_t)(digits + sizeof digits - first));
}

void sl_put_thousands(sl_text *text, uint64_t value)
{
    uint64_t unit = 1;
    while (value / unit >= 1000)
        unit *= 1000;
    sl_put_decimal(text, value / unit);
    while (unit /= 1000)
        sl_put_format(text, ",%03u", (unsigned)(value / unit % 1000));
}

static void put_hex(sl_text *text, uint64_t value, const char *alphabet)
{
    char digits[18];
    char *first = digits + sizeof digits;
    do
        *--first = alphabet[value & 15];
    while (value >>= 4);
    *--first = 'x';
    *--first = '0';
    sl_put_bytes(text, first, (size_t)(digits + sizeof digits - first));
}

void sl_put_hex(sl_text *text, uint64_t value)
{
    put_hex(text, value, lower_digits);
}

void sl_put_upper_hex(sl_text *text, uint64_t value)
{
    put_hex(text, value, upper_digits);
}

void sl_put_address(sl_text *text, uint64_t address)
{
    char digits[21];
    char *first = digits + sizeof digits;
    for (unsigned group = 0; group < 2 || address; group++) {
        for (unsigned i = 0; i < 4; i++, address >>= 4)
            *--first = upper_digits[address & 15];
        *--first = '_';
    }
    *first = 'x';
    *--first = '0';
    sl_put_bytes(text, first, (size_t)(digits + sizeof digits - first));
}

void sl_put_hex_bytes(sl_text *text, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sl_put_char(text, lower_digits[bytes[i] >> 4]);
        sl_put_char(text, lower_digits[bytes[i] & 15]);
    }
}

const char *sl_text_string(sl_text *text)
{
    sl_put_char(text, '\0');
    if (text->failed)
        return "";
    text->size--;
    return text->bytes;
}

/* These end a line, or change the order in which a terminal shows what follows. */
static bool moves_text(uint32_t code)
{
    return code == 0x61C || code == 0x200E || code == 0x200F ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

/* The length of the printable UTF-8 character at `bytes`, or 0. mblen() would need a locale. */
static size_t printable_length(const unsigned char *bytes)
{
    static const uint32_t smallest[] = {0, 0, 0xA0, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return bytes[0] >= ' ' && bytes[0] != 0x7F;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4)
        return 0;
    size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[length] || code > 0x10FFFF || is_surrogate || moves_text(code) ? 0
                                                                                          : length;
}

bool sl_is_printable(const char *string)
{
    for (size_t length; (length = printable_length((const unsigned char *)string));)
        string += length;
    return !*string;
}

void sl_make_printable(char *string)
{
    while (*string) {
        size_t length = printable_length((const unsigned char *)string);
        if (length)
            string += length;
        else
            *string++ = '?';
    }
}

void sl_put_escaped(sl_text *text, const char *string, const char *special, char escape)
{
    size_t plain = 0;
    while (!*special && string[plain] >= ' ' && string[plain] <= '~')
        plain++;
    if (plain)
        sl_put_bytes(text, string, plain);
    string += plain;
    while (*string) {
        size_t length = printable_length((const unsigned char *)string);
        if (strchr(special, *string))
            sl_put_char(text, escape);
        sl_put_bytes(text, length ? string : "?", length ? length : 1);
        string += length ? length : 1;
    }
}

void sl_put_shell_word(sl_text *text, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,:/@%";
    if (word[0] && !word[strspn(word, plain)]) {
        sl_put(text, word);
        return;
    }
    sl_put_char(text, '\'');
    for (; *word; word++)
        if (*word == '\'')
            sl_put(text, "'\\''");
        else
            sl_put_char(text, *word);
    sl_put_char(text, '\'');
}
