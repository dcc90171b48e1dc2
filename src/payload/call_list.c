#include "payload/call_list.h"

#include "json/write.h"

static const Json no_arguments = {.type = JSON_OBJECT, .span = 1};
static const Json no_name = {.type = JSON_NULL, .span = 1};

Text call_list_path(size_t index, Text path, Arena *arena) {
    Buffer out = buffer_in(arena);
    buffer_printf(&out, "/%zu/arguments", index);
    buffer_add(&out, path);
    return buffer_text(&out);
}

static const Json *name_of(const ToolCall *call) {
    return call->name ? call->name : &no_name;
}

static bool has_arguments(const ToolCall *call) {
    return call->arguments && (!call->is_text || text_trim(json_text(call->arguments)).length);
}

/* Returns where its arguments start. It leaves the call open. */
static size_t write_call(Buffer *out, const ToolCall *call) {
    buffer_add_string(out, out->length ? "},{" : "[{");
    json_put_value(out, "name", name_of(call));
    json_write_name(out, "arguments");
    size_t start = out->length;
    if (!has_arguments(call))
        json_write(out, &no_arguments);
    else if (call->is_text)
        buffer_add(out, json_text(call->arguments));
    else
        json_write(out, call->arguments);
    return start;
}

Text call_list_cut_text(const ToolCalls *calls, Arena *arena) {
    Buffer out = buffer_in(arena);
    for (size_t i = 0; i < calls->count; i++)
        write_call(&out, &calls->items[i]);
    /* Providers close the arguments that they give as a value, and more may have been due. */
    const ToolCall *last = &calls->items[calls->count - 1];
    if (!has_arguments(last) || last->arguments->type == JSON_OBJECT)
        out.length--;
    return buffer_text(&out);
}

/* Moves the errors of one call's arguments into the text of the whole list. */
static bool fail_call(const ToolCalls *calls, size_t broken, Judgement *judgement, Arena *arena) {
    bool is_cut = judgement->reason == REASON_TRUNCATED;
    Buffer text = buffer_in(arena);
    size_t start = 0;
    for (size_t i = 0; i < (is_cut ? broken + 1 : calls->count); i++) {
        size_t at = write_call(&text, &calls->items[i]);
        start = i == broken ? at : start;
    }
    buffer_add_string(&text, is_cut ? "" : "}]");
    judgement->payload_text = buffer_text(&text);
    judgement->schemas.first = json_string(calls->items[broken].name);
    EACH_FINDING (error, &judgement->errors) {
        error->at += start;
        if (error->path.data)
            error->path = call_list_path(broken, error->path, arena);
    }
    return false;
}

static const Json *decode_arguments(const ToolCall *call, size_t index, DecodeOptions options,
                                    JsonParser *parser, Judgement *judgement, Arena *arena) {
    if (!has_arguments(call))
        return &no_arguments;
    if (!call->is_text)
        return call->arguments;
    options.root_types = JSON_TYPE_BIT(JSON_OBJECT);
    const Repair *before = judgement->repairs.last;
    const Json *value =
        decode_text(&options, parser, json_text(call->arguments), LAYER_PAYLOAD, judgement, arena);
    /* An offset would not say whose text it counts in. */
    for (Repair *repair = before ? before->next : judgement->repairs.first; repair;
         repair = repair->next)
        repair->path = call_list_path(index, repair->path, arena);
    return value;
}

static Json *add_member(Json *to, Text key, const Json *value) {
    *to = json_scalar(JSON_STRING, key);
    memcpy(to + 1, value, value->span * sizeof *value);
    return to + 1 + value->span;
}

bool call_list_decode(const ToolCalls *calls, const DecodeOptions *options, JsonParser *parser,
                      Judgement *judgement, Arena *arena) {
    const Json **arguments = ARENA_ARRAY(arena, const Json *, calls->count);
    size_t nodes = 1;
    judgement->value = NULL;
    for (size_t i = 0; i < calls->count; i++) {
        arguments[i] = decode_arguments(&calls->items[i], i, *options, parser, judgement, arena);
        if (!arguments[i])
            return fail_call(calls, i, judgement, arena);
        /* An object, its two keys, and their values. */
        nodes += (size_t)3 + name_of(&calls->items[i])->span + arguments[i]->span;
    }
    Json *list = ARENA_ARRAY(arena, Json, nodes), *next = list + 1;
    *list = (Json){NULL, (uint32_t)calls->count, JSON_ARRAY, (uint32_t)nodes & JSON_MOST_NODES};
    for (size_t i = 0; i < calls->count; i++) {
        Json *call = next;
        next = add_member(call + 1, TEXT("name"), name_of(&calls->items[i]));
        next = add_member(next, TEXT("arguments"), arguments[i]);
        *call = (Json){NULL, 2, JSON_OBJECT, (uint32_t)(next - call) & JSON_MOST_NODES};
    }
    judgement->value = list;
    return true;
}
