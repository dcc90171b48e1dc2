#include "report/sum.h"

#include "report/redact.h"
#include "report/selection.h"
#include "json/compare.h"

static void take_heading(Summary *summary, const Summary *first) {
    Arena *arena = &summary->arena;
    summary->program = arena_copy_if_present(arena, first->program);
    summary->time = arena_copy_if_present(arena, first->time);
    summary->contract = arena_copy_if_present(arena, first->contract);
    for (size_t i = 0; i < first->options.count; i++)
        text_list_add(&summary->options, arena_copy(arena, first->options.items[i]), arena);
    summary->replay = first->replay;
    summary->complete = first->complete;
    summary->has_status = first->has_status;
    summary->status = first->status;
    summary->is_timed = first->is_timed;
    summary->milliseconds = first->milliseconds;
    for (size_t i = 0; i < first->labels.count; i++)
        labels_set(&summary->labels, arena_copy(arena, first->labels.items[i].key),
                   json_copy(first->labels.items[i].value, arena), arena);
}

static void keep_common_labels(Labels *labels, const Labels *others, Arena *scratch) {
    size_t kept = 0;
    for (size_t i = 0; i < labels->count; i++) {
        const Json *other = labels_get(others, labels->items[i].key);
        if (other && json_equal(other, labels->items[i].value, scratch))
            labels->items[kept++] = labels->items[i];
    }
    labels->count = kept;
}

static Status worse_status(Status a, Status b) {
    return a == STATUS_FAILED || (b != STATUS_FAILED && a > b) ? a : b;
}

static void narrow_heading(Summary *summary, const Summary *part, Arena *scratch) {
    if (!text_equal(summary->program, part->program))
        summary->program = TEXT("jlsift-report");
    if (time_of(part->time) < time_of(summary->time))
        summary->time = arena_copy_if_present(&summary->arena, part->time);
    if (!text_equal(summary->contract, part->contract)) {
        summary->contract = NO_TEXT;
        summary->options = (TextList){0};
    }
    summary->replay &= part->replay;
    summary->complete &= part->complete;
    summary->has_status &= part->has_status;
    summary->status = worse_status(summary->status, part->status);
    summary->is_timed &= part->is_timed;
    summary->milliseconds += part->milliseconds;
    keep_common_labels(&summary->labels, &part->labels, scratch);
}

static void merge_redacted_members(Summary *summary, const Map *members, Arena *scratch) {
    Map declared = {0};
    for (size_t i = 0; i < members->count; i++) {
        const MemberCount *member = members->entries[i].value;
        if (member->declared)
            map_put(&declared, member_key(member->schema, member->path, scratch));
    }
    for (size_t i = 0; i < members->count; i++) {
        MemberCount member = *(const MemberCount *)members->entries[i].value;
        member.path = redacted_member_path(&member, &declared, scratch);
        summary_add_member(summary, &member);
    }
    map_free(&declared);
}

static void merge_redacted(Summary *summary, const Summary *part, Arena *scratch) {
    Summary rest = *part;
    rest.causes = rest.members = (Map){0};
    summary_merge(summary, &rest);
    merge_redacted_members(summary, &part->members, scratch);
    CauseCount *causes = summary_causes(part, scratch);
    for (size_t i = 0; i < part->causes.count; i++) {
        causes[i].path = redacted_path(&(Finding){.path = causes[i].path}, scratch);
        summary_add_cause(summary, &causes[i]);
    }
}

void sum_add(Sum *sum, const Summary *part, bool redact, Arena *scratch) {
    if (sum->parts++ == 0)
        take_heading(&sum->summary, part);
    else
        narrow_heading(&sum->summary, part, scratch);
    if (redact)
        merge_redacted(&sum->summary, part, scratch);
    else
        summary_merge(&sum->summary, part);
}

void sum_note_lost_part(Sum *sum) {
    sum->summary.complete = false;
    sum->summary.status = worse_status(sum->summary.status, STATUS_DEGRADED);
}
