#include "expr/access.h"

#include "expr/set.h"

enum { FEW_ITEMS = 32, STEPS_BEFORE_INDEXING = 1000 };

/* The set's nodes are an array's elements, or an object's keys. */
static ValueSet *new_index(Run *run, const Json *container) {
    const Json **nodes = ARENA_ARRAY(&run->index_arena, const Json *, container->length);
    const Json *node = container + 1;
    for (size_t i = 0; i < container->length; i++) {
        nodes[i] = node;
        node = json_next(node + (container->type == JSON_OBJECT));
    }
    ValueSet *index = ARENA_NEW(&run->index_arena, ValueSet);
    index->nodes = nodes;
    return index;
}

/* NULL if the collection is not worth one, or may not outlast this run. */
static ValueSet *index_of(Run *run, const Value *collection) {
    const Json *container = collection->node;
    if (collection->count <= FEW_ITEMS || run->cost.steps < STEPS_BEFORE_INDEXING ||
        !(tape_holds(run->input->root, container) || tape_holds(run->input->line, container) ||
          tape_holds(run->input->request, container)))
        return NULL;
    MapEntry *entry = map_put(&run->indexes, (Text){(const char *)&container, sizeof container});
    if (!entry->value)
        entry->value = new_index(run, container);
    return entry->value;
}

/* The element or key that equals `wanted`, or NULL. */
static const Json *search_index(Run *run, ValueSet *index, size_t count, const Value *wanted) {
    if (!index->slots) {
        value_set_open(index, count, &run->index_arena);
        for (uint32_t i = 0; i < count; i++) {
            Value value;
            value_read(&value, index->nodes[i]);
            *value_set_slot(index, &value, &run->scratch) = i + 1;
        }
    }
    uint32_t slot = *value_set_slot(index, wanted, &run->scratch);
    return slot ? index->nodes[slot - 1] : NULL;
}

/* Out of line, so that `found` needs no frame. */
__attribute__((noinline)) static bool found_long_number(Run *run, Value *result) {
    value_read_long(result);
    return run_spend(run, value_reading_steps(result));
}

/* Each `find_` function gives KIND_NONE if there is nothing, and fails only with a fault. */
static inline bool found(Run *run, Value *result, const Json *node) {
    if (node)
        return value_read_short(result, node) || found_long_number(run, result);
    *result = (Value){.kind = KIND_NONE};
    return true;
}

static bool find_by_index(Run *run, ValueSet *index, const Value *collection, const Value *wanted,
                          Value *result) {
    if (!run_spend(run, value_weight(wanted)))
        return false;
    const Json *node = search_index(run, index, collection->count, wanted);
    return run_spend(run, tape_weight(node)) &&
           found(run, result, node && collection->kind == KIND_MAP ? json_value_of(node) : node);
}

static bool find_on_tape(Run *run, const Json *container, const Value *wanted, Value *result) {
    bool is_map = container->type == JSON_OBJECT;
    for (const Json *node = container + 1; node < json_next(container);
         node = json_next(node + is_map)) {
        if (!found(run, result, node) || !run_spend(run, value_comparing_steps(wanted, result)))
            return false;
        if (value_equal(wanted, result, &run->scratch))
            return !is_map || found(run, result, json_value_of(node));
    }
    return found(run, result, NULL);
}

static bool find_in_items(Run *run, const Value *collection, const Value *wanted, Value *result) {
    bool is_map = collection->kind == KIND_MAP;
    const Value *item = collection->items;
    for (size_t left = collection->count; left--; item += 1 + is_map) {
        if (!run_spend(run, value_comparing_steps(wanted, item)))
            return false;
        if (value_equal(wanted, item, &run->scratch)) {
            *result = item[is_map];
            return true;
        }
    }
    return found(run, result, NULL);
}

/* Looks among a list's elements or a map's keys, and gives the element or the key's value. */
static inline bool find_equal(Run *run, const Value *collection, const Value *wanted,
                              Value *result) {
    if (!collection->node)
        return find_in_items(run, collection, wanted, result);
    ValueSet *index = index_of(run, collection);
    return index ? find_by_index(run, index, collection, wanted, result)
                 : find_on_tape(run, collection->node, wanted, result);
}

static bool find_element(Run *run, const Value *list, const Value *position, Value *result) {
    int64_t at;
    if (!number_to_int64(&position->number, &at) || (uint64_t)at >= list->count)
        return found(run, result, NULL);
    if (!list->node) {
        *result = list->items[at];
        return true;
    }
    const ValueSet *index = index_of(run, list);
    if (index)
        return found(run, result, index->nodes[at]);
    return run_spend(run, at) && found(run, result, json_element(list->node, (size_t)at));
}

/* Unless `wants_row`, any row is given as null. */
static bool find_row(Run *run, const ExprNode *table, const Value *key, bool wants_row,
                     Value *result) {
    static const Json any_row = {.type = JSON_NULL, .span = 1};
    if (!(key->kind & KIND_KEY))
        return found(run, result, NULL);
    if (!run_spend(run, value_weight(key)))
        return false;
    RunMark mark = run_mark(run);
    Value computed = *key; /* so that a number is spelt afresh */
    computed.node = NULL;
    const Json *row = &any_row;
    LookupAnswer answer =
        run->lookup(run->context, table->index, value_to_json(&computed, &run->scratch),
                    wants_row ? &row : NULL);
    run_rewind(run, &mark);
    if (answer == LOOKUP_PENDING || answer == LOOKUP_DOWN)
        return run_give_up(run, answer == LOOKUP_DOWN ? EXPR_DOWN : EXPR_PENDING, table,
                           "cannot be read");
    return found(run, result, answer == LOOKUP_FOUND ? row : NULL);
}

static bool find_selected(Run *run, const ExprNode *node, const Value *from, const Value *key,
                          Value *result) {
    if (node->operands[0]->op == OP_TABLE)
        return find_row(run, node->operands[0], key, true, result);
    if (from->kind == KIND_MAP && from->node && from->count <= FEW_ITEMS &&
        key->kind == KIND_STRING)
        return run_spend(run, value_weight(key) - 1) &&
               found(run, result, json_member(from->node, key->text));
    if (from->kind == KIND_MAP)
        return find_equal(run, from, key, result);
    if (from->kind == KIND_LIST && key->kind == KIND_NUMBER)
        return find_element(run, from, key, result);
    if (node->optional && from->kind & (KIND_NONE | KIND_NULL))
        return found(run, result, NULL);
    if (from->kind == KIND_LIST && !node_string(node->operands[1]).data)
        return run_want(run, node->operands[1], key, KIND_NUMBER);
    run_want(run, node->operands[0], from, key->kind == KIND_NUMBER ? KIND_LIST : KIND_MAP);
    Text name = node_string(node->operands[1]);
    bool wants_size = text_is(name, "size") || text_is(name, "length");
    return wants_size && from->kind & (KIND_LIST | KIND_STRING) && run_advise(run, "use size()");
}

/* Out of line, so that the short ways below do not pay for its frame. */
__attribute__((noinline)) static bool select_any(Run *run, const ExprNode *node, Value *result) {
    Value operands[2];
    const Value *from = &operands[0], *key = &operands[1];
    if (!evaluate_operands(run, node, 2, operands) || !find_selected(run, node, from, key, result))
        return false;
    if (node->op == OP_HAS)
        return set_bool(result, result->kind != KIND_NONE);
    if (result->kind != KIND_NONE || node->optional)
        return true;
    run_refuse(run, node->operands[1], key, NULL);
    run->fault.selection = node;
    run->fault.within = from->node;
    return false;
}

/* Most of a rule is `self.name` and `item.name`, on a small object that has the member. */
static inline bool select_named(Run *run, const ExprNode *node, const Json *object, Value *result) {
    const Json *member = object && object->length <= FEW_ITEMS
                             ? json_member(object, node->operands[1]->constant.text)
                             : NULL;
    return member ? found(run, result, member) : select_any(run, node, result);
}

static bool select_from_self(Run *run, const ExprNode *node, Value *result) {
    return select_named(run, node, run->input->self, result);
}

static bool select_from_local(Run *run, const ExprNode *node, Value *result) {
    return select_named(run, node, run->locals[node->operands[0]->index].node, result);
}

static bool test_membership(Run *run, const ExprNode *node, Value *result) {
    Value operands[2];
    const Value *wanted = &operands[0], *among = &operands[1];
    if (!evaluate_operands(run, node, 2, operands))
        return false;
    if (!(among->kind & KIND_COLLECTION)) {
        run_want(run, node->operands[1], among, KIND_COLLECTION);
        return among->kind == KIND_STRING && run_advise(run, ADVICE_FOR_IN);
    }
    bool ok = node->operands[1]->op == OP_TABLE
                  ? find_row(run, node->operands[1], wanted, false, result)
                  : find_equal(run, among, wanted, result);
    return ok && set_bool(result, result->kind != KIND_NONE);
}

Evaluation *access_evaluation(const ExprNode *node) {
    const ExprNode *from = node->operands[0];
    if (node->op == OP_IN)
        return test_membership;
    if (node->op == OP_HAS || !node_string(node->operands[1]).data)
        return select_any;
    if (from->op == OP_VARIABLE && from->index == EXPR_SELF)
        return select_from_self;
    return from->op == OP_LOCAL ? select_from_local : select_any;
}
