#include "provider/reply.h"

#include "provider/calls.h"
#include "json/number.h"
#include "json/pointer.h"

enum {
    BOOLEAN = JSON_TYPE_BIT(JSON_BOOLEAN),
    NUMBER = JSON_TYPE_BIT(JSON_NUMBER),
    STRING = JSON_TYPE_BIT(JSON_STRING),
    ARRAY = JSON_TYPE_BIT(JSON_ARRAY),
    OBJECT = JSON_TYPE_BIT(JSON_OBJECT),
    NOT_NULL = BOOLEAN | NUMBER | STRING | ARRAY | OBJECT,
};

static const JsonTypes role_types[ROLE_COUNT] = {
    [ROLE_WRAPPER] = OBJECT,
    [ROLE_GROUP] = OBJECT | ARRAY,
    [ROLE_CHOICES] = ARRAY,
    [ROLE_MESSAGES] = OBJECT | ARRAY,
    [ROLE_BLOCKS] = ARRAY,
    [ROLE_PARTS] = ARRAY,
    [ROLE_PREDICTIONS] = ARRAY,
    [ROLE_CALL] = OBJECT | ARRAY,
    [ROLE_OWN_CALL] = OBJECT,
    [ROLE_NEW_TURN] = OBJECT,
    [ROLE_TEXT] = STRING,
    [ROLE_ARGUMENTS] = NOT_NULL,
    [ROLE_INPUT] = NOT_NULL,
    [ROLE_STOP] = NOT_NULL,
    [ROLE_GEMINI_STOP] = NOT_NULL,
    [ROLE_SPARE_STOP] = STRING,
    [ROLE_DONE] = BOOLEAN,
    [ROLE_FINISHED] = BOOLEAN,
    [ROLE_AT_LIMIT] = BOOLEAN,
    [ROLE_GUARDRAIL] = STRING,
    [ROLE_REFUSAL] = NOT_NULL,
    [ROLE_BLOCK_REASON] = NOT_NULL,
    [ROLE_ERROR] = NOT_NULL,
    [ROLE_HTTP_STATUS] = NUMBER | STRING,
    [ROLE_BATCH_RESULT] = STRING,
    [ROLE_ID] = NUMBER | STRING,
    [ROLE_MODEL] = STRING,
    [ROLE_TOKENS_IN] = NUMBER | STRING,
    [ROLE_TOKENS_OUT] = NUMBER | STRING,
    [ROLE_TOKEN_IDS_IN] = ARRAY,
    [ROLE_TOKEN_IDS_OUT] = ARRAY,
    [ROLE_OUTPUT_DETAILS] = OBJECT,
    [ROLE_CACHE_READ] = NUMBER,
    [ROLE_CACHE_WRITE] = NUMBER,
};

typedef struct {
    Reply *reply;
    JsonParser *parser;
    Arena *arena;
    Answers parts;    /* of the message in hand */
    Answers messages; /* of the choice in hand */
    size_t settled;   /* the reply's answers before that choice's tool calls */
    bool has_stop;    /* whether that choice has given its stop reason */
    const Json *spare_stop;
    const Json *block_reason;
    const Json *cache_read;
    const Json *cache_write;
    const Json *output_details;
} ReplyReader;

static void read_members(ReplyReader *reader, const Json *object, const Field *fields);

static void add_answer(ReplyReader *reader, Answers *answers, Answer answer) {
    if (answer.value || text_skip_space(answer.text, 0) < answer.text.length)
        *ARENA_PUSH(reader->arena, answers->items, answers->count) = answer;
}

static void add_part(ReplyReader *reader, const Json *text) {
    *ARENA_PUSH(reader->arena, reader->parts.items, reader->parts.count) =
        (Answer){json_text(text), .node = text};
}

static void add_call(ReplyReader *reader, const Json *arguments, bool is_text) {
    add_answer(reader, &reader->reply->answers,
               (Answer){is_text ? json_text(arguments) : NO_TEXT, is_text ? NULL : arguments,
                        arguments, .is_call = true});
}

/* Parts that are each an object or an array are answers of their own, not pieces of one. */
static bool parts_stand_alone(ReplyReader *reader) {
    for (size_t i = 0; i < reader->parts.count; i++) {
        const Json *value =
            json_parse(reader->parser, reader->parts.items[i].text, reader->arena).value;
        if (!json_is(value, JSON_OBJECT) && !json_is(value, JSON_ARRAY))
            return false;
    }
    return true;
}

static void end_message(ReplyReader *reader) {
    Answers *parts = &reader->parts;
    if (!parts->count)
        return;
    if (parts->count == 1 || parts_stand_alone(reader)) {
        for (size_t i = 0; i < parts->count; i++)
            add_answer(reader, &reader->messages, parts->items[i]);
    } else {
        Buffer joined = buffer_in(reader->arena);
        for (size_t i = 0; i < parts->count; i++)
            buffer_add(&joined, parts->items[i].text);
        add_answer(reader, &reader->messages, (Answer){.text = buffer_text(&joined)});
    }
    parts->count = 0;
}

static void note_stop(ReplyReader *reader, Stop stop, const Json *value) {
    reader->has_stop = true;
    if (stop > reader->reply->stop) {
        reader->reply->stop = stop;
        reader->reply->stop_value = value;
    }
}

static void end_choice(ReplyReader *reader) {
    if (reader->spare_stop && !reader->has_stop)
        note_stop(reader, stop_meaning(reader->spare_stop), reader->spare_stop);
    reader->spare_stop = NULL;
    reader->has_stop = false;
    Answers *answers = &reader->reply->answers;
    end_message(reader);
    if (!answers->count)
        *answers = reader->messages;
    else if (answers->count == reader->settled)
        for (size_t i = 0; i < reader->messages.count; i++)
            add_answer(reader, answers, reader->messages.items[i]);
    reader->messages = (Answers){0};
    reader->settled = answers->count;
}

/* SDKs write out the members that are not set, as false, 0, "" or an object of those. */
static bool is_set(const Json *value) {
    if (value->type == JSON_NUMBER)
        return !text_is(json_text(value), "0");
    if (value->type != JSON_OBJECT)
        return value->type != JSON_NULL && value->length;
    JSON_EACH_MEMBER (key, value)
        if (is_set(json_value_of(key)))
            return true;
    return false;
}

/* Protocol buffers write 64-bit counts as strings, and some dumps write 25 as 25.0. */
static bool read_count(const Json *value, uint64_t *count) {
    if (text_to_count(json_text(value), count))
        return true;
    int64_t integer;
    if (value->type != JSON_NUMBER)
        return false;
    Number number = number_parse(json_text(value));
    if (!number_to_int64(&number, &integer) || integer < 0)
        return false;
    *count = (uint64_t)integer;
    return true;
}

/* `value` may be NULL. */
static inline void add_tokens(const Json *value, bool *known, uint64_t *total) {
    uint64_t count;
    if (value && read_count(value, &count) && count <= UINT64_MAX - *total) {
        *total += count;
        *known = true;
    }
}

static bool is_http_success(const Json *status) {
    return text_is(json_text(status), "200") || text_is(json_text(status), "200.0");
}

/* Every member of every line comes through here. */
static inline const Field *find_field(const Field *field, Text key, JsonType type) {
    for (; field->key.length; field++)
        if (text_equal_short(field->key, key) && (role_types[field->role] & JSON_TYPE_BIT(type)))
            return field;
    return NULL;
}

/* A model's words to the user as it works, its reasoning, and the turns of others. */
static bool is_aside(const Json *message) {
    Text role = json_string(json_get(message, "role"));
    return (role.data && !text_is(role, "assistant")) ||
           text_is(json_string(json_get(message, "phase")), "commentary");
}

/* What has a bracket may be an answer, or the start of one. */
static void drop_last_words(Answers *texts) {
    for (; texts->count; texts->count--) {
        Text text = texts->items[texts->count - 1].text;
        if (text_find(text, TEXT("{")) || text_find(text, TEXT("[")))
            return;
    }
}

/* Such as "Let me look that up", which some providers make a message of its own. One that follows
 * another message may take that back, and stays. */
static void drop_words_before_call(ReplyReader *reader) {
    drop_last_words(&reader->parts);
    if (!reader->parts.count && reader->messages.count == 1)
        drop_last_words(&reader->messages);
}

/* Some of Vertex AI's containers put the prompt before the answer, and JSON in it is no answer. */
static void read_prediction(ReplyReader *reader, const Field *field, const Json *value) {
    reader->reply->never_has_stop = true;
    if (value->type == JSON_OBJECT)
        read_members(reader, value, field->inner);
    else if (value->type == JSON_STRING && !text_starts_with(json_text(value), TEXT("Prompt:")))
        add_part(reader, value);
    end_choice(reader);
}

static void read_call(ReplyReader *reader, const Field *field, const Json *call) {
    Reply *reply = reader->reply;
    size_t count = reply->answers.count;
    if (call_is_providers(call)) {
        drop_words_before_call(reader);
        return;
    }
    read_members(reader, call, field->inner);
    reply->has_empty_call |= reply->answers.count == count && is_set(call);
}

static void start_turn(ReplyReader *reader) {
    reader->reply->answers = reader->messages = (Answers){0};
    reader->reply->has_empty_call = false;
}

/* `object` is the field's value, or an element of it. */
static void read_inner(ReplyReader *reader, const Field *field, const Json *object) {
    if (field->role == ROLE_PREDICTIONS) {
        read_prediction(reader, field, object);
        return;
    }
    if (object->type != JSON_OBJECT)
        return;
    if (field->role == ROLE_CALL) {
        read_call(reader, field, object);
        return;
    }
    if (field->role == ROLE_BLOCKS) {
        Text type = json_string(json_get(object, "type"));
        const Field *block = find_field(field->inner, type, JSON_OBJECT);
        /* Responses and Interactions have a type for each built-in tool, and gain more. */
        if (block ? block->role == ROLE_OWN_CALL : text_ends_with(type, TEXT("_call")))
            drop_words_before_call(reader);
        else if (block && block->role == ROLE_NEW_TURN)
            start_turn(reader);
        else if (block)
            read_inner(reader, block, object);
        return;
    }
    if (field->role == ROLE_PARTS && json_is_true(json_get(object, "thought"))) {
        if (text_trim(json_string(json_get(object, "text"))).length)
            reader->reply->thought = json_get(object, "text");
        return;
    }
    if (field->role == ROLE_MESSAGES && is_aside(object))
        return;
    if (field->role == ROLE_WRAPPER)
        reader->reply->response = object;
    read_members(reader, object, field->inner);
    if (field->role == ROLE_MESSAGES)
        end_message(reader);
    else if (field->role == ROLE_CHOICES)
        end_choice(reader);
}

static void read_leaf(ReplyReader *reader, Role role, const Json *value) {
    Reply *reply = reader->reply;
    switch (role) {
    case ROLE_TEXT:
        add_part(reader, value);
        break;
    case ROLE_ARGUMENTS:
    case ROLE_INPUT:
        add_call(reader, value, role == ROLE_ARGUMENTS && value->type == JSON_STRING);
        break;
    case ROLE_OWN_CALL:
        if (is_set(value))
            drop_words_before_call(reader);
        break;
    case ROLE_STOP:
        note_stop(reader, stop_meaning(value), value);
        break;
    case ROLE_GEMINI_STOP:
        note_stop(reader, stop_meaning_for_gemini(value), value);
        break;
    case ROLE_SPARE_STOP:
        reader->spare_stop = value;
        break;
    case ROLE_DONE:
        note_stop(reader, json_is_true(value) ? STOP_ABSENT : STOP_UNFINISHED, value);
        break;
    case ROLE_FINISHED:
    case ROLE_AT_LIMIT:
        if (json_is_true(value))
            note_stop(reader, role == ROLE_FINISHED ? STOP_GOOD : STOP_LIMIT,
                      value - 1); /* its key */
        break;
    case ROLE_GUARDRAIL:
        if (!text_is(json_text(value), "NONE"))
            note_stop(reader, STOP_REFUSED, value);
        break;
    case ROLE_REFUSAL:
        if (is_set(value))
            reply->refusal = value;
        break;
    case ROLE_BLOCK_REASON:
        reader->block_reason = value;
        break;
    case ROLE_ERROR:
        if (is_set(value))
            reply->error = value;
        break;
    case ROLE_HTTP_STATUS:
        if (!is_http_success(value))
            reply->http_status = value;
        break;
    case ROLE_BATCH_RESULT:
        if (!text_is(json_text(value), "succeeded") && !text_is(json_text(value), "message"))
            reply->batch_result = value;
        break;
    case ROLE_ID:
        reply->id = value;
        break;
    case ROLE_MODEL:
        reply->model = json_text(value);
        break;
    case ROLE_CACHE_READ:
        reader->cache_read = value;
        break;
    case ROLE_CACHE_WRITE:
        reader->cache_write = value;
        break;
    case ROLE_OUTPUT_DETAILS:
        reader->output_details = value;
        break;
    case ROLE_TOKEN_IDS_IN:
        reply->usage.has_input = true;
        reply->usage.input_tokens += value->length;
        break;
    case ROLE_TOKEN_IDS_OUT:
        reply->usage.has_output = true;
        reply->usage.output_tokens += value->length;
        break;
    case ROLE_TOKENS_IN:
        add_tokens(value, &reply->usage.has_input, &reply->usage.input_tokens);
        break;
    default:
        add_tokens(value, &reply->usage.has_output, &reply->usage.output_tokens);
    }
}

/* The tables have no cycle, so they bound the depth of this recursion. */
static void read_members(ReplyReader *reader, const Json *object, const Field *fields) {
    JSON_EACH_MEMBER (key, object) {
        const Json *value = json_value_of(key);
        if (value->type == JSON_NULL)
            continue;
        const Field *field = find_field(fields, json_text(key), value->type);
        if (!field)
            continue;
        if (!field->inner)
            read_leaf(reader, field->role, value);
        else if (value->type == JSON_OBJECT)
            read_inner(reader, field, value);
        else
            JSON_EACH_ELEMENT (element, value)
                read_inner(reader, field, element);
    }
}

/* An export from a table holds the response as JSON text, and some error files the body. */
static const Json *embedded_response(ReplyReader *reader, const Json *wrapper) {
    Text text = json_string(json_get(wrapper, "response"));
    if (!text.data)
        text = json_string(json_get(wrapper, "body"));
    if (!text.data)
        return NULL;
    JsonResult result = json_parse(reader->parser, text, reader->arena);
    return json_is(result.value, JSON_OBJECT) && !result.has_duplicate_keys ? result.value : NULL;
}

/* For a line whose innermost wrapper holds no known response. */
static void look_further(ReplyReader *reader, const Json *line) {
    Reply *reply = reader->reply;
    reply->shape = shape_of(line);
    const Json *response = reply->shape ? line : embedded_response(reader, reply->response);
    if (response && response != line) {
        reply->shape = shape_of(response);
        read_members(reader, response, wrapper_fields);
    }
    if (response)
        reply->response = response;
}

/* A model that is deployed on Vertex AI may answer in its server's own shape. Or NULL. */
static const Json *predicted_response(const Json *line) {
    const Json *inner = json_get(line, "predictions");
    if (!inner)
        inner = json_get(line, "prediction");
    if (json_is(inner, JSON_ARRAY) && inner->length == 1)
        inner++;
    return json_is(json_get(inner, "choices"), JSON_ARRAY) ? inner : NULL;
}

/* Google tells of a failure in `status`, vLLM and Mistral by the body's `object`, and DashScope by
 * a `code`. Other lines use those names too, so they count only where there is no answer. */
static const Json *unlabelled_error(const Json *line, const Json *response) {
    const Json *status = json_get(line, "status");
    if (status && is_set(status) &&
        (json_get(line, "request") || json_get(line, "processed_time") ||
         json_get(line, "instance") || json_get(status, "code")))
        return status;
    bool is_error = text_is(json_string(json_get(response, "object")), "error") ||
                    (json_string(json_get(response, "code")).length &&
                     json_get(response, "request_id") && json_get(response, "message"));
    return is_error ? response : NULL;
}

/* Azure and DashScope fail a request whose prompt they block. To send it again would not help. */
static void tell_refusal_from_failure(Reply *reply) {
    static const char *const codes[] = {"content_filter", "DataInspectionFailed",
                                        "data_inspection_failed"};
    const Json *error = json_get(reply->error, "error");
    if (!json_is(error, JSON_OBJECT))
        error = reply->error;
    const Json *code = json_get(error, "code"), *message = json_get(error, "message");
    if (text_index(json_string(code), codes, COUNT_OF(codes)) < 0)
        return;
    reply->refusal = json_string(message).length ? message : code;
    reply->error = reply->http_status = reply->batch_result = NULL;
}

/* OpenAI counts reasoning within the output, and xAI beside it, as the total shows. */
static void add_reasoning_tokens(const ReplyReader *reader) {
    Usage *usage = &reader->reply->usage;
    const Json *reasoning = json_member(reader->output_details, TEXT("reasoning_tokens"));
    uint64_t count, total;
    if (reasoning && is_set(reasoning) && json_count(reasoning, &count) &&
        json_count(pointer_get(reader->reply->response, TEXT("/usage/total_tokens")), &total) &&
        total == usage->input_tokens + usage->output_tokens + count)
        add_tokens(reasoning, &usage->has_output, &usage->output_tokens);
}

/* A dump that spells out defaults gives every response a reason. */
static bool is_blocked(const Reply *reply, const Json *reason) {
    return reason && is_set(reason) &&
           !(reply->answers.count && text_ends_with(json_string(reason), TEXT("_UNSPECIFIED")));
}

/* By its label, since some servers put a `delta` in a finished answer too. */
static bool is_chunk(const Json *response) {
    return text_is(json_string(json_get(response, "object")), "chat.completion.chunk");
}

static void read_response(ReplyReader *reader) {
    Reply *reply = reader->reply;
    read_members(reader, reply->response, reply->shape->fields);
    end_choice(reader);
    add_tokens(reader->cache_read, &reply->usage.has_input, &reply->usage.input_tokens);
    add_tokens(reader->cache_write, &reply->usage.has_input, &reply->usage.input_tokens);
    if (reader->output_details)
        add_reasoning_tokens(reader);
    if (is_blocked(reply, reader->block_reason))
        reply->refusal = reader->block_reason;
    if (!reply->answers.count && is_chunk(reply->response))
        note_stop(reader, STOP_UNFINISHED, NULL);
}

void reply_read(Reply *reply, const Json *line, JsonParser *parser, Arena *arena) {
    *reply = (Reply){.response = line};
    if (line->type != JSON_OBJECT)
        return;
    ReplyReader reader = {reply, parser, arena};
    read_members(&reader, line, wrapper_fields);
    reply->shape = shape_of(reply->response);
    bool may_be_predicted = !reply->shape || reply->shape->fields->role == ROLE_PREDICTIONS;
    const Json *predicted = may_be_predicted ? predicted_response(line) : NULL;
    if (predicted)
        reply->shape = shape_of(reply->response = predicted);
    else if (!reply->shape)
        look_further(&reader, line);
    if (reply->shape)
        read_response(&reader);
    if (!reply->error && !reply->answers.count && reply->stop == STOP_ABSENT)
        reply->error = unlabelled_error(line, reply->response);
    if (reply->error)
        tell_refusal_from_failure(reply);
    const Json *id = request_id_of(line);
    if (id)
        reply->id = id;
    else
        reply->batch_result = NULL; /* any line may have a `result` with a `type` */
}

const Json *reply_reasoning(const Reply *reply) {
    static const char *const places[] = {
        "/message/thinking",
        "/thinking",
        "/choices/0/message/reasoning_content",
        "/choices/0/message/reasoning",
        "/output/choices/0/message/reasoning_content",
        "/content/0/thinking",
        "/output/0/summary/0/text",
        "/output/message/content/0/reasoningContent/reasoningText/text"};
    for (size_t i = 0; reply->shape && i < COUNT_OF(places); i++) {
        const Json *found = pointer_get(reply->response, text_of(places[i]));
        if (json_is(found, JSON_STRING) && text_trim(json_text(found)).length)
            return found;
    }
    return reply->thought;
}
