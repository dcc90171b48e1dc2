/* The `numbers` repair. */
#include "schema/walk.h"
#include "json/pointer.h"

typedef struct {
    Judgement *judgement;
    Json *copy; /* of the tape, made at the first change */
    size_t listed, path_bytes;
} Unquoting;

static bool is_quoted_number(const Json *scalar) {
    return scalar->type == JSON_STRING && number_is_valid(json_text(scalar));
}

static unsigned possible_types(const Node *node) {
    return node->possible;
}

static void visit_string(SchemaWalk *walk, Formula formula, const Json *string) {
    Types types = walk_fold(walk, formula, possible_types);
    if (!(types & TYPE_INTEGER) || (types & JSON_TYPE_BIT(JSON_STRING)))
        return;
    Unquoting *unquoting = walk->visitor->context;
    Arena *arena = walk->checker->run.arena;
    const Json *root = walk->checker->run.root;
    if (!unquoting->copy)
        unquoting->copy = json_copy(root, arena);
    unquoting->copy[string - root].type = JSON_NUMBER;
    if (unquoting->listed == LISTED_OF_ONE_REPAIR ||
        unquoting->path_bytes / PATH_ALLOWANCE >= LISTED_OF_ONE_REPAIR)
        return;
    Text path = pointer_of(root, string, arena);
    repairs_add(&unquoting->judgement->repairs, REPAIR_NUMBERS, arena)->path = path;
    unquoting->listed++;
    unquoting->path_bytes += path.length;
}

void unquote_numbers(SchemaChecker *checker, const Node *root, Judgement *judgement) {
    /* Most records hold no such string, and need no walk. */
    const Json *node = judgement->value;
    const Json *end = json_next(node);
    while (node < end && !is_quoted_number(node))
        node++;
    if (node == end)
        return;

    Unquoting unquoting = {judgement};
    walk_run(checker, root, &(Visitor){is_quoted_number, visit_string, .context = &unquoting});
    if (unquoting.copy)
        judgement->value = unquoting.copy;
}
