/* The static hierarchy holds every item once, tightly and within its depth, whatever the layout. */
#include "support/test.h"

#include "spatial/box.h"
#include "spatial/static_bvh.h"

enum { MOST_ITEMS = 3000 };

static c2d_box boxes[MOST_ITEMS];
static uint32_t times_seen[MOST_ITEMS];

/* Returns the bounds of the items below a node. */
static c2d_box check_node(const c2d_static_bvh *bvh, uint32_t index, uint32_t depth) {
    assert_in_range(depth, 1, C2D_STATIC_BVH_MAX_DEPTH);
    assert_in_range(index, 0, bvh->node_count - 1);
    const c2d_static_bvh_node *node = &bvh->nodes[index];
    c2d_box bounds = c2d_box_empty();
    for (uint32_t i = 0; i < 4; i++) {
        if (node->children[i] == 0) {
            /* Traversals rely on an unused child failing every comparison. */
            assert_true(isnan(node->min_x[i]) && isnan(node->min_y[i]));
            assert_true(isnan(node->max_x[i]) && isnan(node->max_y[i]));
            continue;
        }
        uint32_t id = node->children[i] & ~C2D_STATIC_BVH_LEAF;
        bool is_item = node->children[i] & C2D_STATIC_BVH_LEAF;
        c2d_box below = is_item ? boxes[id] : check_node(bvh, id, depth + 1);
        c2d_box stored = c2d_static_bvh_child_box(node, i);
        assert_memory_equal(&stored, &below, sizeof stored);
        times_seen[id] += is_item;
        bounds = c2d_box_union(bounds, below);
    }
    return bounds;
}

/* Scattered, all alike, in pairs, or spaced so that every cut at the middle parts off very few. */
static c2d_box box_in_layout(rng *r, int layout, uint32_t i) {
    float x = layout == 0   ? rng_float(r, 1, 100)
              : layout == 1 ? 1
              : layout == 2 ? (float)(i | 1) + 0.01F * (float)(i % 2)
                            : ldexpf(1, 29 - (int)(i % 150));
    return (c2d_box){{x, 1}, {x, layout == 0 ? rng_float(r, 1, 50) : 1}};
}

static void every_item_is_held_once_in_tight_boxes(void **state) {
    (void)state;
    static c2d_static_bvh_item items[MOST_ITEMS];
    rng r = rng_seeded(1);
    for (int layout = 0; layout < 4; layout++) {
        for (uint32_t count = 1; count <= MOST_ITEMS; count += 1 + count / 20) {
            for (uint32_t i = 0; i < count; i++) {
                boxes[i] = box_in_layout(&r, layout, i);
                items[i] = (c2d_static_bvh_item){boxes[i], i};
                times_seen[i] = 0;
            }
            c2d_static_bvh bvh;
            assert_true(c2d_static_bvh_build(__func__, &bvh, items, count));
            check_node(&bvh, 0, 1);
            for (uint32_t i = 0; i < count; i++) {
                assert_int_equal(times_seen[i], 1);
            }
            c2d_static_bvh_free(&bvh);
        }
    }
}

static void a_box_around_doubles_holds_them(void **state) {
    (void)state;
    rng r = rng_seeded(2);
    for (int i = 0; i < 10000; i++) {
        double fraction = (double)rng_next(&r) * 0x1p-63 - 1;
        double value = ldexp(fraction, rng_int(&r, -160, 40));
        c2d_box box = c2d_box_around((c2d_dvec){value, value}, (c2d_dvec){value, value});
        assert_true(box.min.x <= value && value <= box.max.y);
        assert_near(box.max.x, value, fabs(value) * 0x1p-22 + 2 * FLT_MIN);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_held_once_in_tight_boxes),
        cmocka_unit_test(a_box_around_doubles_holds_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
