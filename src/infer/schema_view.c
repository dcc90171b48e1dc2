/* A schema, laid out as a person would: a member that has none below it takes one line. */
#include "infer/member_order.h"
#include "infer/views.h"
#include "json/write.h"

enum { LINE_WIDTH = 100 };

/* An object or array that is being written. */
typedef struct {
    Buffer *out;
    size_t depth;
    bool is_one_line, has_entries;
} IndentedList;

static void new_line(Buffer *out, size_t depth) {
    buffer_printf(out, "\n%*s", 2 * (int)depth, "");
}

static IndentedList list_open(Buffer *out, char bracket, size_t depth, bool is_one_line) {
    buffer_add_byte(out, bracket);
    return (IndentedList){out, depth, is_one_line};
}

static void list_next(IndentedList *list) {
    if (list->has_entries)
        buffer_add_string(list->out, list->is_one_line ? ", " : ",");
    if (!list->is_one_line)
        new_line(list->out, list->depth + 1);
    list->has_entries = true;
}

static void list_key(IndentedList *list, Text key) {
    list_next(list);
    json_write_string(list->out, key);
    buffer_add(list->out, TEXT(": "));
}

static void list_close(const IndentedList *list, char bracket) {
    if (!list->is_one_line && list->has_entries)
        new_line(list->out, list->depth);
    buffer_add_byte(list->out, bracket);
}

static void put_types(IndentedList *schema, const ValueClaims *claims) {
    static const ValueShape order[] = {SHAPE_OBJECT,   SHAPE_ARRAY,   SHAPE_STRING, SHAPE_INTEGER,
                                       SHAPE_FRACTION, SHAPE_BOOLEAN, SHAPE_NULL};
    bool has_several = claims->types & (claims->types - 1);
    list_key(schema, TEXT("type"));
    IndentedList types = {schema->out, .is_one_line = true};
    if (has_several)
        buffer_add_byte(schema->out, '[');
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (claims_type(claims, order[i])) {
            list_next(&types);
            json_write_word(schema->out, text_of(shape_names[order[i]]));
        }
    if (has_several)
        buffer_add_byte(schema->out, ']');
}

static void put_choices(IndentedList *schema, const ValueClaims *claims) {
    list_key(schema, TEXT("enum"));
    IndentedList choices = list_open(schema->out, '[', 0, true);
    for (size_t i = 0; i < claims->choice_count; i++) {
        list_next(&choices);
        json_write(schema->out, claims->choices[i]);
    }
    if (claims_type(claims, SHAPE_NULL))
        buffer_add(schema->out, TEXT(", null"));
    list_close(&choices, ']');
}

static void put_required(IndentedList *schema, const TextList *names) {
    size_t width = 2 * schema->depth + sizeof "  \"required\": []";
    for (size_t i = 0; i < names->count; i++)
        width += names->items[i].length + strlen("\"\", ");
    list_key(schema, TEXT("required"));
    IndentedList list = list_open(schema->out, '[', schema->depth + 1, width <= LINE_WIDTH);
    for (size_t i = 0; i < names->count; i++) {
        list_next(&list);
        json_write_string(schema->out, names->items[i]);
    }
    list_close(&list, ']');
}

static void put_schema(IndentedList *parent, Text key, Evidence *evidence, const SampledPath *path);

static void put_properties(IndentedList *schema, Evidence *evidence, const SampledPath *path) {
    Arena *arena = evidence->arena;
    const PathNode **members = members_in_order(path->node, arena);
    TextList required = {0};
    IndentedList properties = {0};
    for (size_t i = 0; i < path->node->member_count; i++) {
        SampledPath member = path_of_child(path, members[i], arena);
        MemberClaim claim = claim_member(evidence, path, &member);
        if (claim == MEMBER_LEFT_OUT)
            continue;
        if (claim == MEMBER_REQUIRED)
            text_list_add(&required, members[i]->key, arena);
        if (!properties.out) {
            list_key(schema, TEXT("properties"));
            properties = list_open(schema->out, '{', schema->depth + 1, false);
        }
        put_schema(&properties, members[i]->key, evidence, &member);
    }
    if (properties.out)
        list_close(&properties, '}');
    if (required.count)
        put_required(schema, &required);
}

static void put_child(IndentedList *schema, Text keyword, Evidence *evidence,
                      const SampledPath *path, const PathNode *child) {
    if (child) {
        SampledPath below = path_of_child(path, child, evidence->arena);
        put_schema(schema, keyword, evidence, &below);
    }
}

static void put_keywords(IndentedList *schema, Evidence *evidence, const SampledPath *path,
                         const ValueClaims *claims) {
    if (claims->types)
        put_types(schema, claims);
    if (claims->format != SHAPE_STRING) {
        list_key(schema, TEXT("format"));
        json_write_word(schema->out, text_of(shape_names[claims->format]));
    }
    if (claims->choice_count)
        put_choices(schema, claims);
    if (claims_type(claims, SHAPE_OBJECT)) {
        put_properties(schema, evidence, path);
        put_child(schema, TEXT("additionalProperties"), evidence, path, path->node->others);
    }
    if (claims_type(claims, SHAPE_ARRAY))
        put_child(schema, TEXT("items"), evidence, path, path->node->items);
}

static bool has_members(const PathNode *node) {
    return node && (node->member_count || has_members(node->items) || has_members(node->others));
}

static void put_schema(IndentedList *parent, Text key, Evidence *evidence,
                       const SampledPath *path) {
    ValueClaims claims = claim_values(evidence, path);
    bool nests = claims_type(&claims, SHAPE_OBJECT) || claims_type(&claims, SHAPE_ARRAY);
    list_key(parent, key);
    IndentedList schema =
        list_open(parent->out, '{', parent->depth + 1, !nests || !has_members(path->node));
    put_keywords(&schema, evidence, path, &claims);
    list_close(&schema, '}');
}

void schema_view_write(Buffer *out, Evidence *evidence, const PathNode *root) {
    IndentedList schema = list_open(out, '{', 0, false);
    list_key(&schema, TEXT("$schema"));
    json_write_word(out, TEXT("https://json-schema.org/draft/2020-12/schema"));
    if (root) {
        SampledPath path = path_of_root(root);
        ValueClaims claims = claim_values(evidence, &path);
        put_keywords(&schema, evidence, &path, &claims);
    }
    list_close(&schema, '}');
    buffer_add_byte(out, '\n');
}
