#include "convex/convex_data.h"

#include "base/cpu.h"
#include "convex/support_table.h"

#include <string.h>

static uint32_t edge_blocks_for(uint32_t count) { return count > 1 ? (count + 7) / 8 : 0; }

size_t c2d_convex_storage_size(uint32_t count) {
    return edge_blocks_for(count) * sizeof(c2d_edge_block) + count * sizeof(c2d_vec2) +
           c2d_support_table_entries(count) * sizeof(uint32_t);
}

static c2d_box bounds_of_core(const c2d_vec2 *points, uint32_t count) {
    c2d_box box = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) {
        box.min = (c2d_vec2){c2d_minf(box.min.x, points[i].x), c2d_minf(box.min.y, points[i].y)};
        box.max = (c2d_vec2){c2d_maxf(box.max.x, points[i].x), c2d_maxf(box.max.y, points[i].y)};
    }
    return box;
}

static bool fills_its_bounds(const c2d_convex *convex) {
    const c2d_box *box = &convex->core;
    bool fills = convex->count == 4;
    for (uint32_t i = 0; fills && i < 4; i++) {
        c2d_vec2 p = convex->points[i];
        fills =
            (p.x == box->min.x || p.x == box->max.x) && (p.y == box->min.y || p.y == box->max.y);
    }
    return fills;
}

static c2d_tag tag_of(const c2d_convex *convex, bool infinite) {
    if (convex->count <= 2) {
        if (infinite) {
            return C2D_TAG_LINE;
        }
        if (convex->count == 2) {
            return C2D_TAG_SEGMENT;
        }
        return convex->radius > 0 ? C2D_TAG_CIRCLE : C2D_TAG_POINT;
    }
    if (convex->radius == 0 && fills_its_bounds(convex)) {
        return C2D_TAG_RECT;
    }
    return convex->count <= 8 ? C2D_TAG_POLYGON : C2D_TAG_LARGE_POLYGON;
}

/* Never below the value, even where floats are denormal. */
static float rounded_up(double value) {
    float rounded = (float)value;
    return rounded >= value ? rounded : (float)(value * (1 + 0x1p-23) + 0x1p-149);
}

static void measure_convex(c2d_convex *convex) {
    c2d_dvec low = c2d_widen(convex->core.min);
    c2d_dvec high = c2d_widen(convex->core.max);
    c2d_dvec span = convex->count == 2
                        ? c2d_sub(c2d_widen(convex->points[1]), c2d_widen(convex->points[0]))
                        : c2d_sub(high, low);
    convex->centre = c2d_narrow(c2d_convex_centre(convex));
    convex->half = c2d_narrow(c2d_scale(span, 0.5));

    double reach = 0;
    double magnitude = 0;
    for (uint32_t i = 0; i < convex->count; i++) {
        c2d_dvec point = c2d_widen(convex->points[i]);
        c2d_dvec arm = c2d_sub(point, c2d_convex_centre(convex));
        c2d_dvec rounded_arm = c2d_sub(point, c2d_widen(convex->centre));
        reach = c2d_max(reach, c2d_max(c2d_dot(arm, arm), c2d_dot(rounded_arm, rounded_arm)));
        magnitude = c2d_max(magnitude, c2d_norm1(point));
    }
    convex->bounding_radius = rounded_up((sqrt(reach) + convex->radius) * (1 + 0x1p-50));
    convex->magnitude = rounded_up((magnitude + convex->radius) * (1 + 0x1p-50));
    double offset = c2d_norm1(c2d_convex_centre(convex));
    convex->centre_offset = offset > 2.0 * convex->bounding_radius
                                ? C2D_REMOTE
                                : (offset > 0 ? C2D_NEAR_ZERO : C2D_AT_ZERO);
}

static void find_faces(c2d_convex *convex) {
    const float sides[4] = {convex->core.min.x, convex->core.min.y, convex->core.max.x,
                            convex->core.max.y};
    for (int side = 0; side < 4; side++) {
        float start = FLT_MAX;
        float end = -FLT_MAX;
        for (uint32_t i = 0; i < convex->count; i++) {
            c2d_vec2 p = convex->points[i];
            if ((side % 2 ? p.y : p.x) == sides[side]) {
                start = c2d_minf(start, side % 2 ? p.x : p.y);
                end = c2d_maxf(end, side % 2 ? p.x : p.y);
            }
        }
        convex->face_start[side] = start;
        convex->face_end[side] = end;
    }
}

static void fill_edge_blocks(const c2d_convex *convex, c2d_edge_block *lanes) {
    uint32_t count = convex->count;
    for (uint32_t lane = 0; lane < 8 * edge_blocks_for(count); lane++) {
        /* A capsule's lanes go: side, end, side, end. A polygon's spare lanes repeat its first
         * edges, so that the lane after the last edge still holds that edge's end. */
        bool is_end = count == 2 && lane % 2 == 1;
        uint32_t i = (count == 2 ? lane / 2 : lane) % count;
        c2d_dvec start = c2d_widen(convex->points[i]);
        c2d_dvec end = c2d_widen(convex->points[(i + 1) % count]);
        c2d_dvec edge = c2d_sub(end, start);
        c2d_vec2 corner = c2d_narrow(c2d_sub(is_end ? end : start, c2d_convex_centre(convex)));
        c2d_vec2 normal = c2d_narrow(c2d_unit(is_end ? edge : c2d_right(edge)));
        c2d_edge_block *block = &lanes[lane / 8];
        block->x[lane % 8] = corner.x;
        block->y[lane % 8] = corner.y;
        block->nx[lane % 8] = normal.x;
        block->ny[lane % 8] = normal.y;
        block->length[lane % 8] = is_end ? 0 : (float)c2d_length(edge);
    }
}

void c2d_convex_init(c2d_convex *convex, void *storage, const c2d_vec2 *points, uint32_t count,
                     float radius, bool infinite) {
    c2d_edge_block *lanes = storage;
    c2d_vec2 *copy = (c2d_vec2 *)(lanes + edge_blocks_for(count));
    memmove(copy, points, count * sizeof *points);
    *convex = (c2d_convex){.simd = (uint8_t)c2d_simd_level(),
                           .radius = radius + 0.0F,
                           .core = bounds_of_core(copy, count),
                           .count = count,
                           .points = copy,
                           .edge_blocks = lanes};
    convex->tag = (uint8_t)tag_of(convex, infinite);
    if (convex->tag == C2D_TAG_RECT) {
        c2d_box box = convex->core;
        memcpy(copy, (c2d_vec2[]){box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}},
               4 * sizeof *copy);
    }
    if (count <= UINT8_MAX) {
        convex->lane_count = (uint8_t)(count == 2 ? 4 : count);
        convex->live_lanes = count < 32 ? (1U << convex->lane_count) - 1 : UINT32_MAX;
    }
    measure_convex(convex);
    find_faces(convex);
    fill_edge_blocks(convex, lanes);
    c2d_support_table_fill((uint32_t *)(copy + count), copy, count);
}

void c2d_convex_init_point(c2d_convex *convex, c2d_vec2 *storage, c2d_vec2 point) {
    float magnitude = (fabsf(point.x) + fabsf(point.y)) * (1 + 0x1p-22F);
    *storage = point;
    *convex = (c2d_convex){.tag = C2D_TAG_POINT,
                           .simd = (uint8_t)c2d_simd_level(),
                           .centre_offset = magnitude > 0 ? C2D_REMOTE : C2D_AT_ZERO,
                           .centre = point,
                           .magnitude = magnitude,
                           .core = {point, point},
                           .count = 1,
                           .points = storage,
                           .face_start = {point.y, point.x, point.y, point.x},
                           .face_end = {point.y, point.x, point.y, point.x}};
}

void c2d_convex_init_composite(c2d_convex *convex, c2d_tag tag) {
    *convex = (c2d_convex){.tag = (uint8_t)tag, .simd = (uint8_t)c2d_simd_level()};
}
