/* The elements and attributes of a description, and reading simple values. */
#include "decode/described/compiler.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#define STATEMENTS "field word bytes skip set if else switch require use"
#define VALUE_ATTRIBUTES "show label enum is delta base shared"

typedef struct element {
    const char *parent; /* or NULL for any other */
    const char *name;
    const char *required;
    const char *optional;
    const char *children;
} element;

static const element elements[] = {
    {NULL, "description", "name",
     "event module chip version byte-order clock frames unverified noNamespaceSchemaLocation",
     "framing sync idle header message group enum port register"},
    {NULL, "framing", "kind", "size align realign beat-bytes data-bits mseo begins-idle", ""},
    {NULL, "sync", "bytes", "resets", STATEMENTS},
    {NULL, "idle", "bytes", "", ""},
    {NULL, "header", "", "code port input length", STATEMENTS},
    {NULL, "message", "name", "code event", STATEMENTS},
    {NULL, "group", "name", "", STATEMENTS},
    {NULL, "enum", "name", "", "value"},
    {NULL, "value", "number name", "", ""},
    {NULL, "port", "number name", "", ""},
    {NULL, "register", "name", "offset default", "field"},
    {"register", "field", "name bits", "enum", ""},
    {"word", "field", "name bits", VALUE_ATTRIBUTES, ""},
    {NULL, "field", "name width", "optional byte-order " VALUE_ATTRIBUTES, ""},
    {NULL, "word", "width", "byte-order", "field"},
    {NULL, "bytes", "name count", "label", ""},
    {NULL, "skip", "width", "is", ""},
    {NULL, "set", "name value", VALUE_ATTRIBUTES, ""},
    {NULL, "if", "field", "is is-not", STATEMENTS},
    {NULL, "else", "", "", STATEMENTS},
    {NULL, "switch", "field", "", "case default"},
    {NULL, "case", "is", "", STATEMENTS},
    {NULL, "default", "", "", STATEMENTS},
    {NULL, "require", "field", "is equals", ""},
    {NULL, "use", "group", "", ""},
};

void sl_refuse_at(const sl_xml *at, sl_error *error, const char *format, ...)
{
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    sl_xml_fail(at, error, "%s", cause);
}

static const char *next_word(const char *words)
{
    words += strcspn(words, " ");
    return words + (*words == ' ');
}

static int word_index(const char *words, const char *word)
{
    for (int index = 0; *words; words = next_word(words), index++)
        if (strcspn(words, " ") == strlen(word) && strncasecmp(words, word, strlen(word)) == 0)
            return index;
    return -1;
}

static bool check_attributes(const sl_xml *at, const element *rule, sl_error *error)
{
    for (size_t i = 0; i < at->attribute_count; i++) {
        const char *name = at->attributes[i].name;
        if (word_index(rule->required, name) < 0 && word_index(rule->optional, name) < 0)
            return sl_xml_fail(at, error, "here <%s> has no attribute \"%s\"; it takes: %s %s",
                               rule->name, name, rule->required, rule->optional);
    }
    for (const char *words = rule->required; *words; words = next_word(words)) {
        char name[16];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(words, " "), words);
        const char *value = sl_xml_value(at, name);
        if (!value || !*value)
            return sl_xml_fail(at, error, "<%s> needs %s=\"...\"", rule->name, name);
    }
    return !*at->text ||
           sl_xml_fail(at, error, "<%s> cannot hold text, as in \"%.40s\"", rule->name, at->text);
}

/* libxml2 limits the depth. NOLINTNEXTLINE(misc-no-recursion) */
static bool check_element(const sl_xml *at, const char *parent, sl_error *error)
{
    const element *rule = elements;
    while (!sl_xml_is(at, rule->name) || (rule->parent && strcmp(rule->parent, parent) != 0))
        rule++;
    if (!check_attributes(at, rule, error))
        return false;
    for (const sl_xml *child = at->first_child; child; child = child->next) {
        if (word_index(rule->children, child->name) < 0)
            return sl_xml_fail(child, error, "<%s> cannot hold <%s>%s%s", rule->name, child->name,
                               *rule->children ? "; it takes: " : "", rule->children);
        if (!check_element(child, rule->name, error))
            return false;
    }
    return true;
}

bool sl_check_vocabulary(const sl_xml *root, sl_error *error)
{
    if (!sl_xml_is(root, "description"))
        return sl_xml_fail(root, error,
                           "the root is <%s>, and not <description>; a vendor's description "
                           "cannot be read, but its decoder's listings can",
                           root->name);
    return check_element(root, "", error);
}

bool sl_take_number(sl_compiler *c, const char *attribute, uint64_t low, uint64_t high,
                    uint64_t *number)
{
    const char *text = sl_xml_value(c->at, attribute);
    return !text || (sl_parse_number(text, number) && *number >= low && *number <= high) ||
           sl_refuse(c, "%s is \"%s\", not a number from %" PRIu64 " to %" PRIu64, attribute, text,
                     low, high);
}

bool sl_take_choice(sl_compiler *c, const char *attribute, const char *words, int *index)
{
    const char *text = sl_xml_value(c->at, attribute);
    if (text)
        *index = word_index(words, text);
    return !text || *index >= 0 ||
           sl_refuse(c, "%s is \"%s\", not one of: %s", attribute, text, words);
}

bool sl_take_flag(sl_compiler *c, const char *attribute, bool *flag)
{
    int index = *flag;
    bool done = sl_take_choice(c, attribute, "false true 0 1 no yes", &index);
    *flag = index % 2;
    return done;
}

bool sl_take_bits(sl_compiler *c, unsigned limit, unsigned *low, unsigned *width)
{
    const char *text = sl_xml_value(c->at, "bits");
    const char *colon = strchr(text, ':');
    char *first = sl_arena_printf(c->arena, c->error, "%.*s", (int)strcspn(text, ":"), text);
    uint64_t high;
    uint64_t lowest;
    if (!first)
        return false;
    if (!sl_parse_number(first, &high) || !sl_parse_number(colon ? colon + 1 : first, &lowest) ||
        high >= limit || lowest > high)
        return sl_refuse(c, "bits is \"%s\", not HIGH:LOW or one bit, within %u:0", text,
                         limit - 1);
    *low = (unsigned)lowest;
    *width = (unsigned)(high - lowest + 1);
    return true;
}

bool sl_take_enumeration(sl_compiler *c, const sl_enumeration **names)
{
    const char *name = sl_xml_value(c->at, "enum");
    for (size_t i = 0; name && i < c->enumeration_count; i++) {
        *names = &c->enumerations[i];
        if (strcmp((*names)->name, name) == 0)
            return true;
    }
    return !name || sl_refuse(c, "there is no <enum name=\"%s\">", name);
}
