#include "pipeline/drift.h"

#include "profile/ids.h"
#include "schema/scope.h"
#include "json/pointer.h"

typedef struct {
    Profile *profile;
    const KnownNames *shown_names; /* NULL unless it redacts */
    Summary *summary;
    Text schema;
    Buffer path;
    Arena arena;
} MemberListing;

/* One object, for `is_unlisted`. */
typedef struct {
    MemberListing *listing;
    const SchemaScope *scope;
    DataKeys data;
} ListedObject;

Profile *drift_profile_new(const Contract *contract) {
    return profile_new(DETAIL_PATHS, contract->selection != SELECT_NONE);
}

static bool counts_for(const SchemaNames *names, Text tool) {
    return (names->first.data && text_equal(names->first, tool)) ||
           text_list_has(&names->others, tool);
}

void drift_count(Profile *profile, const Contract *contract, const Judgement *judgement,
                 uint64_t serial) {
    const Json *value = judgement->unfilled ? judgement->unfilled : judgement->value;
    RecordOrigin origin = {.order = serial};
    if (!value || reason_verdict(judgement->reason) == VERDICT_DEAD_LETTER)
        return;
    if (!contract->payload.wants_calls) {
        profile_add(profile, judgement->schemas.first, value, origin);
    } else if (value->type == JSON_ARRAY) {
        JSON_EACH_ELEMENT (call, value) {
            Text tool = json_string(json_get(call, "name"));
            const Json *arguments = json_get(call, "arguments");
            if (arguments && counts_for(&judgement->schemas, tool))
                profile_add(profile, tool, arguments, origin);
        }
    }
}

static bool is_unlisted(const PathNode *member, const void *context) {
    const ListedObject *object = context;
    const KnownNames *shown = object->listing->shown_names;
    if (shown && !shown->knows(shown->context, member->key))
        return true;
    SchemaScope scope = scope_of_member(object->scope, member->key, &object->listing->arena);
    return !scope.is_named && (scope.is_declared || key_is_data(member, &object->data));
}

static void list_below(MemberListing *listing, PathNode *node, const SchemaScope *scope,
                       uint64_t count, bool is_exact);

/* `most` is the count of its object. An absent key stands for all that have no node. */
static void list_member(MemberListing *listing, PathNode *member, Text key,
                        const SchemaScope *object, uint64_t most, bool is_exact) {
    SchemaScope scope = scope_of_member(object, key, &listing->arena);
    uint64_t count = is_exact ? member->records : member->values < most ? member->values : most;
    size_t length = listing->path.length;
    pointer_add_key(&listing->path, key.data ? key : TEXT("*"));
    summary_add_member(
        listing->summary,
        &(MemberCount){listing->schema, buffer_text(&listing->path), count, scope.is_declared});
    list_below(listing, member, &scope, count, is_exact);
    listing->path.length = length;
}

static void list_below(MemberListing *listing, PathNode *node, const SchemaScope *scope,
                       uint64_t count, bool is_exact) {
    /* Keys with digits are the first to go, so only then has a name been lost. */
    if (profile_overflowed(listing->profile, node) &&
        !node->members[node->member_count - 1]->key_has_digit)
        listing->summary->members_cut = true;
    ListedObject object = {listing, scope, data_keys_of(listing->profile, node)};
    profile_fold(listing->profile, node, is_unlisted, &object);
    for (size_t i = 0; i < node->member_count; i++)
        list_member(listing, node->members[i], node->members[i]->key, scope, count, is_exact);
    if (node->others)
        list_member(listing, node->others, NO_TEXT, scope, count, false);
    if (node->items) {
        SchemaScope items = scope_of_items(scope, &listing->arena);
        size_t length = listing->path.length;
        pointer_add_key(&listing->path, TEXT("*"));
        list_below(listing, node->items, &items, count, is_exact);
        listing->path.length = length;
    }
}

static void list_group(MemberListing *listing, PathNode *root, Text name, const Schema *schema) {
    SchemaScope scope = schema ? scope_of_root(schema, &listing->arena) : (SchemaScope){0};
    listing->schema = name;
    list_below(listing, root, &scope, root->records, true);
    arena_reset(&listing->arena);
}

void drift_summarize(Profile *profile, const Contract *contract, bool redacts, Summary *summary) {
    KnownNames names = contract_names(contract);
    MemberListing listing = {profile, redacts ? &names : NULL, summary};
    const PathNode *groups = profile->groups;
    summary->has_members = true;
    summary->members_cut = profile->narrowings || profile->is_too_deep;
    for (size_t i = 0; i < groups->member_count; i++) {
        Text name = groups->members[i]->key;
        const MapEntry *named = map_find(&contract->set.schemas, name);
        list_group(&listing, groups->members[i], name,
                   named ? ((const NamedSchema *)named->value)->schema : NULL);
    }
    if (profile_overflowed(profile, groups))
        summary->members_cut = true;
    else if (groups->others)
        list_group(&listing, groups->others, NO_TEXT, contract->schema);
    buffer_free(&listing.path);
    arena_free(&listing.arena);
}
