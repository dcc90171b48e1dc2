/* The tables for a terminal: the members, and the dirt. */
#include <inttypes.h>
#include <stdlib.h>

#include "display/numbers.h"
#include "display/table.h"
#include "infer/member_order.h"
#include "infer/views.h"
#include "json/write.h"

enum { BAR_WIDTH = 10, WIDEST_CELL = 60, COMMONEST = 3, LONGEST_VALUE = 24 };

static Text shown_pointer(Text pointer) {
    return pointer.length ? pointer : TEXT("(record)");
}

static int compare_dirt(const void *left, const void *right) {
    const Dirt *a = left, *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    int order = text_compare(a->pointer, b->pointer);
    return order ? order : text_compare(a->what, b->what);
}

void table_view_write_dirt(Buffer *out, const Evidence *evidence) {
    Arena *arena = evidence->arena;
    qsort(evidence->dirt, evidence->dirt_count, sizeof *evidence->dirt, compare_dirt);
    TextTable table = {arena, "rl"};
    table_add_headings(&table, "Count\tMember\tWhat is rare\tFirst at");
    for (const Dirt *dirt = evidence->dirt; dirt < evidence->dirt + evidence->dirt_count; dirt++) {
        table_add_count(&table, dirt->count);
        table_add(&table, shown_pointer(dirt->pointer));
        table_add(&table, dirt->what);
        table_add(&table, sample_place(evidence->sample, dirt->example, arena));
        table_end_row(&table);
    }
    table_write(out, &table, 2);
}

/* Only all fills it, and only none leaves it empty. */
static Text bar_of(uint64_t part, uint64_t whole, Arena *arena) {
    size_t filled = 1 + (size_t)((double)part / (double)whole * (BAR_WIDTH - 1));
    Buffer bar = buffer_in(arena);
    for (size_t i = 0; i < BAR_WIDTH; i++)
        buffer_add_string(&bar, i < filled ? "█" : "·");
    return buffer_text(&bar);
}

static void start_item(Buffer *list) {
    if (list->length)
        buffer_add(list, TEXT(", "));
}

static int compare_shapes(const void *left, const void *right) {
    const ShapeCount *a = left, *b = right;
    if (a->seen.values != b->seen.values)
        return a->seen.values > b->seen.values ? -1 : 1;
    return (int)a->shape - (int)b->shape;
}

static Text types_of_node(const PathNode *node, Arena *arena) {
    const ValueStats *stats = &node->details->stats;
    size_t count = stats->shape_count;
    ShapeCount *shapes = ARENA_ARRAY(arena, ShapeCount, count);
    qsort(memcpy(shapes, stats->shapes, count * sizeof *shapes), count, sizeof *shapes,
          compare_shapes);
    Buffer types = buffer_in(arena);
    for (size_t i = 0; i < count; i++) {
        start_item(&types);
        buffer_add_string(&types, shape_names[shapes[i].shape]);
        if (count > 1)
            buffer_printf(&types, " %s",
                          format_share(shapes[i].seen.values, node->values, arena).data);
    }
    return buffer_text(&types);
}

static void add_lengths(Buffer *ranges, const ValueStats *stats, bool of_array) {
    start_item(ranges);
    if (stats->shortest[of_array] < stats->longest[of_array])
        buffer_printf(ranges, "%" PRIu32 " to ", stats->shortest[of_array]);
    buffer_printf(ranges, "%" PRIu32 " %s%s", stats->longest[of_array], of_array ? "item" : "byte",
                  stats->longest[of_array] == 1 ? "" : "s");
}

static Text ranges_of(const ValueStats *stats, Arena *arena) {
    Buffer ranges = buffer_in(arena);
    Text least = json_text(&stats->least), greatest = json_text(&stats->greatest);
    if (!text_equal(least, greatest))
        buffer_printf(&ranges, "%.*s to ", TEXT_ARG(least));
    if (greatest.data)
        buffer_add(&ranges, greatest);
    if (value_stats_between(stats, SHAPE_STRING, SHAPE_COUNT).values)
        add_lengths(&ranges, stats, false);
    if (value_stats_of(stats, SHAPE_ARRAY).values)
        add_lengths(&ranges, stats, true);
    return buffer_text(&ranges);
}

/* A tie goes by the place in the node's own list. */
static int compare_commonness(const void *left, const void *right) {
    const ScalarCount *a = *(const ScalarCount *const *)left;
    const ScalarCount *b = *(const ScalarCount *const *)right;
    if (a->seen.values != b->seen.values)
        return a->seen.values > b->seen.values ? -1 : 1;
    return (a > b) - (a < b);
}

static Text commonest_of(const PathNode *node, Arena *arena) {
    const ValueStats *stats = &node->details->stats;
    if (stats->has_many_scalars)
        return TEXT("(many, or long)");
    size_t count = stats->scalar_count, shown = 0;
    const ScalarCount **scalars = ARENA_ARRAY(arena, const ScalarCount *, count);
    for (size_t i = 0; i < count; i++)
        scalars[i] = &stats->scalars[i];
    qsort(scalars, count, sizeof(ScalarCount *), compare_commonness);
    Buffer list = buffer_in(arena);
    for (; shown < count && shown < COMMONEST && list.length < LONGEST_VALUE + 8; shown++) {
        start_item(&list);
        buffer_add(&list, json_abridge(&scalars[shown]->value, LONGEST_VALUE, &(bool){0}, arena));
        buffer_printf(&list, " %s",
                      format_share(scalars[shown]->seen.values, node->values, arena).data);
    }
    if (shown < count)
        buffer_printf(&list, ", %zu more", count - shown);
    return buffer_text(&list);
}

/* Presence is a member's share of the objects that could have had it; `objects` is 0 for a `*`. */
static void add_rows(TextTable *table, const SampledPath *path, uint64_t objects) {
    const PathNode *node = path->node;
    Arena *arena = table->arena;
    table_add(table, shown_pointer(path->pointer));
    table_add(table, objects ? bar_of(node->values, objects, arena) : TEXT(""));
    table_add(table, objects ? format_share(node->values, objects, arena) : TEXT(""));
    table_add_count(table, node->values);
    table_add(table, types_of_node(node, arena));
    table_add(table, ranges_of(&node->details->stats, arena));
    table_add(table, commonest_of(node, arena));
    table_end_row(table);

    const PathNode **members = members_in_order(node, arena);
    for (size_t i = 0; i < node->member_count; i++) {
        SampledPath member = path_of_child(path, members[i], arena);
        add_rows(table, &member, value_stats_of(&node->details->stats, SHAPE_OBJECT).values);
    }
    const PathNode *unnamed[] = {node->others, node->items};
    for (size_t i = 0; i < COUNT_OF(unnamed); i++)
        if (unnamed[i]) {
            SampledPath child = path_of_child(path, unnamed[i], arena);
            add_rows(table, &child, 0);
        }
}

void table_view_write_members(Buffer *out, const PathNode *root, Arena *arena) {
    TextTable table = {arena, "llrrl", WIDEST_CELL};
    table_add_headings(&table, "Member\tPresent\t\tValues\tTypes\tRange\tCommonest");
    SampledPath path = path_of_root(root);
    add_rows(&table, &path, 0);
    table_write(out, &table, 0);
}
