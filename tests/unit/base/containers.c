/* The heap against sorting, and disjoint sets against relabelling. */
#include <stdlib.h>

#include "base/hash.h"
#include "base/heap.h"
#include "base/sets.h"
#include "support/check.h"

enum { COUNT = 300 };

typedef struct {
    int key, order, padding;
} Item;

static int compare_items(const void *first, const void *second) {
    const Item *a = first, *b = second;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->order, b->order);
}

static bool precedes(const void *first, const void *second) {
    return compare_items(first, second) < 0;
}

static void a_heap_gives_the_least_whatever_the_pushes_and_pops(void **state) {
    List heap = {0};
    Item waiting[COUNT], got;
    int count = 0;
    for (int i = 0; i < COUNT || count; i++) {
        if (i < COUNT) {
            waiting[count] = (Item){(int)(hash_at(1, i, 0) % 40), i, -i};
            heap_push(&heap, &waiting[count++], sizeof(Item), precedes);
        }
        if (i < COUNT && hash_at(2, i, 0) % 3)
            continue;
        qsort(waiting, count, sizeof(Item), compare_items);
        heap_pop(&heap, &got, sizeof got, precedes);
        assert_memory_equal(&got, waiting, sizeof got);
        waiting[0] = waiting[--count];
    }
    assert_int_equal(heap.count, 0);
    assert_succeeds(list_end(&heap));
}

static void a_queue_orders_by_cost_and_then_by_number(void **state) {
    const float costs[] = {2, -1.5F, 0, 2, -0.0F};
    const int expected[] = {1, 2, 4, 0, 3};
    List queue = {0};
    for (int i = COUNT_OF(costs); i--;)
        queue_push(&queue, costs[i], i);
    for (int i = 0; i < COUNT_OF(costs); i++) {
        float cost;
        assert_int_equal(queue_pop(&queue, &cost), expected[i]);
        assert_true(cost == costs[expected[i]]);
    }
    list_free(&queue);
}

static void the_root_of_a_set_is_its_least_item(void **state) {
    uint32_t parents[COUNT], labels[COUNT];
    sets_start(parents, COUNT);
    sets_start(labels, COUNT);
    for (int join = 0; join < COUNT; join++) {
        const int a = hash_at(3, join, 0) % COUNT, b = hash_at(4, join, 0) % COUNT;
        const int64_t low = min_i64(labels[a], labels[b]), high = max_i64(labels[a], labels[b]);
        sets_join(parents, a, b);
        for (int i = 0; i < COUNT; i++)
            labels[i] = labels[i] == high ? low : labels[i];
        for (int i = join % 7; i < COUNT; i += 7)
            assert_int_equal(sets_root(parents, i), labels[i]);
    }
}

static void parents_may_be_members_of_structs(void **state) {
    struct {
        double other;
        uint32_t parent;
    } items[] = {{7, 0}, {7, 0}, {7, 1}, {7, 2}, {7, 4}};
    assert_int_equal(sets_root_among(&items->parent, sizeof *items, 3), 0);
    assert_int_equal(sets_root_among(&items->parent, sizeof *items, 4), 4);
    assert_true(items[3].parent < 2 && items[3].other == 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_gives_the_least_whatever_the_pushes_and_pops),
        cmocka_unit_test(a_queue_orders_by_cost_and_then_by_number),
        cmocka_unit_test(the_root_of_a_set_is_its_least_item),
        cmocka_unit_test(parents_may_be_members_of_structs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
