#include "convex/convex_data.h"

#include "base/cpu.h"
#include "convex/face.h"
#include "convex/support_table.h"

#include <collide2d/shape.h>
#include <string.h>

static uint32_t edge_blocks_for(uint32_t count) {
    return count > 1 && count <= C2D_MAX_SHORT_COUNT ? (count + 7) / 8 : 0;
}

static c2d_box bounds_of_core(const c2d_vec2 *points, uint32_t count) {
    c2d_box box = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) {
        box.min = (c2d_vec2){c2d_minf(box.min.x, points[i].x), c2d_minf(box.min.y, points[i].y)};
        box.max = (c2d_vec2){c2d_maxf(box.max.x, points[i].x), c2d_maxf(box.max.y, points[i].y)};
    }
    return box;
}

static bool is_upright_rect(const c2d_vec2 *points, uint32_t count, float radius) {
    if (count != 4 || radius > 0) {
        return false;
    }
    c2d_box box = bounds_of_core(points, 4);
    bool fills = true;
    for (uint32_t i = 0; fills && i < 4; i++) {
        c2d_vec2 p = points[i];
        fills = (p.x == box.min.x || p.x == box.max.x) && (p.y == box.min.y || p.y == box.max.y);
    }
    return fills;
}

static c2d_tag tag_of(int32_t kind, const c2d_vec2 *points, uint32_t count, float radius) {
    if (count == 1) {
        return radius > 0 ? C2D_TAG_CIRCLE : C2D_TAG_POINT;
    }
    if (count == 2) {
        return kind == C2D_KIND_LINE ? C2D_TAG_LINE : C2D_TAG_SEGMENT;
    }
    if (is_upright_rect(points, count, radius)) {
        return C2D_TAG_RECT;
    }
    return count <= 8 ? C2D_TAG_POLYGON : C2D_TAG_LARGE_POLYGON;
}

size_t c2d_convex_storage_size(const c2d_vec2 *points, uint32_t count, float radius) {
    if (count == 1) {
        return 0;
    }
    if (is_upright_rect(points, count, radius)) {
        return sizeof(c2d_edge_block);
    }
    size_t head = count <= C2D_MAX_SHORT_COUNT ? edge_blocks_for(count) * sizeof(c2d_edge_block)
                                               : sizeof(c2d_long_core);
    return head + count * sizeof *points + c2d_support_table_entries(count) * sizeof(uint32_t);
}

/* Never below the value, even where floats are denormal. */
static float rounded_up(double value) {
    float rounded = (float)value;
    return rounded >= value ? rounded : (float)(value * (1 + 0x1p-23) + 0x1p-149);
}

static void measure_convex(c2d_convex *convex, const c2d_vec2 *points, uint32_t count) {
    c2d_dvec centre = c2d_convex_centre(convex);
    double reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        c2d_dvec arm = c2d_sub(c2d_widen(points[i]), centre);
        c2d_dvec rounded_arm = c2d_sub(c2d_widen(points[i]), c2d_widen(c2d_narrow(centre)));
        reach = c2d_max(reach, c2d_max(c2d_dot(arm, arm), c2d_dot(rounded_arm, rounded_arm)));
    }
    convex->bounding_radius = rounded_up((sqrt(reach) + convex->radius) * (1 + 0x1p-50));
    double offset = c2d_norm1(centre);
    convex->centre_offset = offset > 2.0 * convex->bounding_radius
                                ? C2D_REMOTE
                                : (offset > 0 ? C2D_NEAR_ZERO : C2D_AT_ZERO);
}

static void fill_edge_blocks(c2d_convex *convex, const c2d_vec2 *points, uint32_t count) {
    c2d_edge_block *lanes = (c2d_edge_block *)c2d_convex_edges(convex);
    for (uint32_t lane = 0; lane < 8 * edge_blocks_for(count); lane++) {
        /* A capsule's lanes go: side, end, side, end. A polygon's spare lanes repeat its first
         * edges, so that the lane after the last edge still holds that edge's end. */
        bool is_end = count == 2 && lane % 2 == 1;
        uint32_t i = (count == 2 ? lane / 2 : lane) % count;
        c2d_dvec start = c2d_widen(points[i]);
        c2d_dvec end = c2d_widen(points[(i + 1) % count]);
        c2d_dvec edge = c2d_sub(end, start);
        c2d_vec2 corner = c2d_narrow(c2d_sub(is_end ? end : start, c2d_convex_centre(convex)));
        c2d_vec2 normal = c2d_narrow(c2d_unit(is_end ? edge : c2d_right(edge)));
        c2d_edge_block *block = &lanes[lane / 8];
        block->x[lane % 8] = corner.x;
        block->y[lane % 8] = corner.y;
        block->nx[lane % 8] = normal.x;
        block->ny[lane % 8] = normal.y;
        if (convex->tag != C2D_TAG_RECT) {
            block->length[lane % 8] = is_end ? 0 : (float)c2d_length(edge);
        }
    }
}

void c2d_convex_init(c2d_convex *convex, int32_t kind, const c2d_vec2 *points, uint32_t count,
                     float radius) {
    c2d_box box = bounds_of_core(points, count);
    *convex = (c2d_convex){.tag = (uint8_t)tag_of(kind, points, count, radius),
                           .simd = (uint8_t)c2d_simd_level(),
                           .short_count = (uint8_t)(count <= C2D_MAX_SHORT_COUNT ? count : 0),
                           .kind = (uint32_t)kind % 16,
                           .references = 1,
                           .radius = radius + 0.0F,
                           .core = box};
    const c2d_vec2 corners[4] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    c2d_vec2 *copy = (c2d_vec2 *)c2d_convex_points(convex);
    memcpy(copy, convex->tag == C2D_TAG_RECT ? corners : points, count * sizeof *points);
    measure_convex(convex, copy, count);
    fill_edge_blocks(convex, copy, count);
    c2d_support_table_fill((uint32_t *)(copy + count), copy, count);
    if (count > C2D_MAX_SHORT_COUNT) {
        c2d_long_core *long_core = (c2d_long_core *)c2d_convex_storage(convex);
        long_core->count = count;
        for (uint32_t side = 0; side < 4; side++) {
            long_core->faces[side] = c2d_scan_for_face(convex, side);
        }
    }
}

void c2d_convex_init_point(c2d_convex *convex, c2d_vec2 point) {
    *convex = (c2d_convex){.tag = C2D_TAG_POINT,
                           .simd = (uint8_t)c2d_simd_level(),
                           .short_count = 1,
                           .centre_offset = point.x != 0 || point.y != 0 ? C2D_REMOTE : C2D_AT_ZERO,
                           .kind = C2D_KIND_POINT,
                           .references = 1,
                           .core = {point, point}};
}

void c2d_convex_init_composite(c2d_convex *convex, int32_t kind, c2d_tag tag) {
    *convex = (c2d_convex){.tag = (uint8_t)tag,
                           .simd = (uint8_t)c2d_simd_level(),
                           .kind = (uint32_t)kind % 16,
                           .references = 1};
}
