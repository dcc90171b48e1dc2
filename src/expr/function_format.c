/* format() and strings.quote(). */
#include <inttypes.h>
#include <stdlib.h>

#include "base/take.h"
#include "expr/function.h"
#include "json/arithmetic.h"

enum { DEFAULT_PRECISION = 6, MOST_PRECISION = 100, MOST_WHOLE_DIGITS = 1000 };

/* The result so far. What is added is paid for as it goes. */
typedef struct {
    Run *run;
    const ExprNode *node;
    Buffer out;
    unsigned depth;
} Formatter;

static bool add_text(Formatter *formatter, Text text) {
    /* Twice, as it may have been spelt first. */
    if (!run_afford(formatter->run, 2 * text.length, BUFFER_OVERHEAD))
        return false;
    buffer_add(&formatter->out, text);
    return true;
}

static bool add_value(Formatter *formatter, const Value *value);

typedef struct {
    Text key;
    Value value;
} MapItem;

static int compare_members(const void *a, const void *b) {
    return text_compare(((const MapItem *)a)->key, ((const MapItem *)b)->key);
}

/* In the order of their keys. */
static bool add_members(Formatter *formatter, const Value *map) {
    Arena *scratch = &formatter->run->scratch;
    if (!run_afford(formatter->run, map->count, sizeof(MapItem)))
        return false;
    MapItem *members = ARENA_ARRAY(scratch, MapItem, map->count);
    Cursor cursor = cursor_on(map);
    Value key;
    for (size_t i = 0; i < map->count && cursor_next(&cursor, &key, &members[i].value); i++)
        members[i].key = value_spell(&key, scratch);
    qsort(members, map->count, sizeof *members, compare_members);
    for (size_t i = 0; i < map->count; i++)
        if ((i && !add_text(formatter, TEXT(", "))) || !add_text(formatter, members[i].key) ||
            !add_text(formatter, TEXT(": ")) || !add_value(formatter, &members[i].value))
            return false;
    return true;
}

static bool add_elements(Formatter *formatter, const Value *list) {
    Cursor cursor = cursor_on(list);
    for (Value element; cursor_next(&cursor, &element, NULL);)
        if (!add_value(formatter, &element) || (cursor.left && !add_text(formatter, TEXT(", "))))
            return false;
    return true;
}

static bool add_value(Formatter *formatter, const Value *value) {
    if (!(value->kind & KIND_COLLECTION))
        return add_text(formatter, value_spell(value, &formatter->run->scratch));
    /* These frames are too large for the deepest records. */
    if (++formatter->depth > EXPR_MOST_DEPTH)
        return run_give_up(formatter->run, EXPR_OVER_BUDGET, formatter->node,
                           "is given a value that is nested too deeply");
    bool is_map = value->kind == KIND_MAP;
    bool added = add_text(formatter, is_map ? TEXT("{") : TEXT("[")) &&
                 (is_map ? add_members : add_elements)(formatter, value) &&
                 add_text(formatter, is_map ? TEXT("}") : TEXT("]"));
    formatter->depth--;
    return added;
}

static int64_t whole_digits(const Number *number) {
    return number_sign(number) ? number->exponent + (int64_t)number_digit_count(number) : 1;
}

static void add_fixed(Buffer *out, const Number *number, int64_t places) {
    Number rounded = number_normalize(number_round(number, -places, ROUND_HALF_EVEN, out->arena));
    Buffer digits = buffer_in(out->arena);
    number_add_digits(&digits, &rounded);
    int64_t whole = whole_digits(&rounded);
    if (number_sign(number) < 0)
        buffer_add_byte(out, '-');
    for (int64_t at = whole > 0 ? 0 : whole - 1; at < whole + places; at++) {
        if (at == whole)
            buffer_add_byte(out, '.');
        buffer_add_byte(out, (char)((uint64_t)at < digits.length ? digits.data[at] : '0'));
    }
}

static void add_scientific(Buffer *out, const Number *number, int64_t places) {
    Number rounded =
        number_round(number, whole_digits(number) - 1 - places, ROUND_HALF_EVEN, out->arena);
    int64_t exponent = whole_digits(&rounded) - 1;
    rounded.exponent -= exponent;
    add_fixed(out, &rounded, places);
    buffer_printf(out, "e%+03" PRId64, exponent);
}

static bool add_in_base(Buffer *out, const Value *value, char verb) {
    const char *digits = verb == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    unsigned bits = verb == 'b' ? 1 : verb == 'o' ? 3 : 4;
    if (value->kind == KIND_STRING && bits == 4) {
        for (size_t i = 0; i < value->text.length; i++) {
            buffer_add_byte(out, digits[(uint8_t)value->text.data[i] >> 4]);
            buffer_add_byte(out, digits[value->text.data[i] & 15]);
        }
        return true;
    }
    int64_t integer;
    if (value->kind == KIND_BOOL && bits == 1)
        integer = value->truth;
    else if (value->kind != KIND_NUMBER || !number_to_int64(&value->number, &integer))
        return false;
    uint64_t size = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    buffer_add_string(out, integer < 0 ? "-" : "");
    for (unsigned place = (63 - (unsigned)__builtin_clzll(size | 1)) / bits + 1; place--;)
        buffer_add_byte(out, digits[size >> place * bits & ((1u << bits) - 1)]);
    return true;
}

/* For the verbs that take a scalar. False if the value does not suit the verb. */
static bool spell_clause(Buffer *out, const Value *value, char verb, int64_t precision) {
    if (strchr("boxX", verb))
        return add_in_base(out, value, verb);
    if (value->kind != KIND_NUMBER ||
        (verb == 'f' && whole_digits(&value->number) > MOST_WHOLE_DIGITS))
        return false;
    if (verb == 'd')
        number_write(out, &value->number);
    else
        (verb == 'e' ? add_scientific : add_fixed)(out, &value->number, precision);
    return true;
}

static bool add_clause(FunctionCall *call, Formatter *formatter, const Value *value, char verb,
                       int64_t precision) {
    enum { MOST_BUFFERS = 4 }; /* that spelling one number takes */
    if (verb == 's')
        return add_value(formatter, value);
    Buffer clause = buffer_in(&call->run->scratch);
    if (!run_afford_buffer(call->run, MOST_BUFFERS * (size_t)value_weight(value)) ||
        !run_afford(call->run, MOST_BUFFERS, BUFFER_LEAST))
        return false;
    return spell_clause(&clause, value, verb, precision)
               ? add_text(formatter, buffer_text(&clause))
               : call_refuse(call, 1, "not what the format asks for");
}

/* Reads what follows a '%'. Returns the verb, or NUL. */
static char take_clause(Text *rest, int64_t *precision) {
    uint64_t places = DEFAULT_PRECISION;
    if (take_prefix(rest, TEXT(".")) &&
        (!text_to_count(take_digits(rest), &places) || places > MOST_PRECISION))
        return 0;
    *precision = (int64_t)places;
    const char *verb = rest->data;
    return (char)(take_one_of(rest, "%sdfeboxX") ? *verb : 0);
}

static bool format(FunctionCall *call, Value *result) {
    Run *run = call->run;
    Formatter formatter = {run, call->node, buffer_in(&run->scratch)};
    Text rest = call->arguments[0].text;
    Cursor cursor = cursor_on(&call->arguments[1]);
    if (!run_afford_buffer(run, rest.length) || !run_spend(run, value_weight(&call->arguments[1])))
        return false;
    for (const char *mark; (mark = text_find(rest, TEXT("%")));) {
        size_t plain = (size_t)(mark - rest.data);
        buffer_add(&formatter.out, text_slice(rest, 0, plain));
        rest = text_from(rest, plain + 1);
        int64_t precision;
        char verb = take_clause(&rest, &precision);
        Value value;
        if (!verb)
            return call_refuse(call, 0, "not a format, of %s, %d, %f, %e, %b, %o, %x and %%");
        if (verb == '%')
            buffer_add_byte(&formatter.out, '%');
        else if (!cursor_next(&cursor, &value, NULL))
            return call_refuse(call, 1, "too short for the format");
        else if (!add_clause(call, &formatter, &value, verb, precision))
            return false;
    }
    buffer_add(&formatter.out, rest);
    return set_string(result, buffer_text(&formatter.out));
}

static bool quote(FunctionCall *call, Value *result) {
    static const char specials[] = "\a\b\f\n\r\t\v\\\"";
    static const char letters[] = "abfnrtv\\\"";
    Text text = call->arguments[0].text;
    if (!run_afford_buffer(call->run, 2 * text.length))
        return false;
    Buffer out = buffer_in(&call->run->scratch);
    buffer_add_byte(&out, '"');
    for (size_t i = 0; i < text.length; i++) {
        const char *special = memchr(specials, text.data[i], sizeof specials - 1);
        if (special)
            buffer_add_byte(&out, '\\');
        buffer_add_byte(&out, *(special ? &letters[special - specials] : &text.data[i]));
    }
    buffer_add_byte(&out, '"');
    return set_string(result, buffer_text(&out));
}

const Function format_functions[] = {
    {"format", format, KIND_STRING, .parameters = {KIND_STRING, KIND_LIST}},
    {"strings.quote", quote, KIND_STRING, .parameters = {KIND_STRING}},
    {0},
};
