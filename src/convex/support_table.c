#include "convex/support_table.h"

static c2d_dvec stored_edge_normal(const c2d_vec2 *points, uint32_t count, uint32_t edge) {
    return c2d_right(
        c2d_sub(c2d_widen(points[(edge + 1) % count]), c2d_widen(points[edge % count])));
}

void c2d_support_table_fill(uint32_t *table, const c2d_vec2 *points, uint32_t count) {
    size_t entries = c2d_support_table_entries(count);
    if (entries == 0) {
        return;
    }
    /* The angles fall only where they pass a whole turn, and there by at least half of one. */
    uint32_t first = 0;
    for (uint32_t edge = 1; edge < count; edge++) {
        if (c2d_pseudo_angle(stored_edge_normal(points, count, edge)) <
            c2d_pseudo_angle(stored_edge_normal(points, count, edge - 1)) - 1) {
            first = edge;
        }
    }
    size_t filled = 0;
    for (uint32_t edge = first; edge < first + count; edge++) {
        for (size_t sector =
                 c2d_support_table_sector(stored_edge_normal(points, count, edge), count);
             filled <= sector; filled++) {
            table[filled] = edge;
        }
    }
    for (; filled < entries; filled++) {
        table[filled] = first + count;
    }
}
