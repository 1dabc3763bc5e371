#include "convex/part.h"

c2d_part c2d_part_of(const c2d_vec2 *points, uint32_t count, float radius, const c2d_pose *pose) {
    float magnitude = 0;
    for (uint32_t i = 0; i < count; i++) {
        magnitude = c2d_maxf(magnitude, fabsf(points[i].x) + fabsf(points[i].y));
    }
    return (c2d_part){.frame = c2d_frame_of(pose),
                      .points = points,
                      .count = count,
                      .radius = radius,
                      .magnitude = magnitude * (1 + 0x1p-22F),
                      .ids = {C2D_NO_PART, C2D_NO_PART}};
}

/* Read backward, an edge starts at the stored point after the one that carries its label. */
static uint32_t label_of(const c2d_part *part, c2d_feature feature) {
    if (!part->mirrored) {
        return part->labels[feature.index];
    }
    uint32_t stored = part->count - 1 - feature.index;
    return part->labels[feature.is_edge ? c2d_part_previous(part, stored) : stored];
}

bool c2d_part_edge_is_seam(const c2d_part *part, uint32_t i) {
    return part->labels && (label_of(part, (c2d_feature){i, true}) & C2D_LABEL_SEAM) != 0;
}

void c2d_part_feature_ids(const c2d_part *part, c2d_feature feature, uint32_t *id,
                          uint32_t *sub_id) {
    *id = part->ids[0];
    *sub_id = part->ids[1];
    if (part->labels && *sub_id == C2D_NO_PART) {
        *(*id == C2D_NO_PART ? id : sub_id) = label_of(part, feature) & ~C2D_LABEL_SEAM;
    }
}
