/* All of a compound's parts are in one frame, so comparing their floats is exact. */
#include "collide/penetration/rect_block.h"

#include "base/pose.h"
#include "collide/traversal/descent.h"

/* Enough for a block of about ten children each way. */
enum { MOST_BLOCK_LOOKUPS = 128 };

/* A rectangle, as how far it goes along +x, +y, -x and -y. */
typedef struct rect_sides {
    float out[4];
} rect_sides;

static bool read_rect_sides(const c2d_part *part, rect_sides *rect) {
    const c2d_vec2 *p = part->points;
    if (part->count != 4 || part->radius > 0) {
        return false;
    }
    for (uint32_t i = 0; i < 4; i++) {
        if (p[i].x != p[(i + 1) % 4].x && p[i].y != p[(i + 1) % 4].y) {
            return false;
        }
    }
    *rect = (rect_sides){{c2d_maxf(p[0].x, p[2].x), c2d_maxf(p[0].y, p[2].y),
                          -c2d_minf(p[0].x, p[2].x), -c2d_minf(p[0].y, p[2].y)}};
    return true;
}

/* The search for a rectangle that goes on from a point of a block's side, outward and along it. */
typedef struct side_cover {
    c2d_search search;
    uint32_t side;
    float out, along;
    rect_sides found;
} side_cover;

static bool seek_side_cover(c2d_search *search, const c2d_part *part) {
    side_cover *s = (side_cover *)search;
    const float *out = s->found.out;
    return !(read_rect_sides(part, &s->found) && out[s->side] > s->out &&
             -out[(s->side + 2) % 4] <= s->out && out[(s->side + 1) % 4] > s->along &&
             -out[(s->side + 3) % 4] <= s->along);
}

/* Moves a side out by as much as rectangles cover all of its length. */
static bool push_block_side(const c2d_shape *shape, rect_sides *block, uint32_t side,
                            int *lookups) {
    side_cover s = {.search.visit = seek_side_cover,
                    .side = side,
                    .out = block->out[side],
                    .along = -block->out[(side + 3) % 4]};
    float least = INFINITY;
    for (; s.along < block->out[(side + 1) % 4]; s.along = s.found.out[(side + 1) % 4]) {
        c2d_vec2 point = side % 2 ? (c2d_vec2){-s.along, s.out} : (c2d_vec2){s.out, s.along};
        point = side < 2 ? point : (c2d_vec2){-point.x, -point.y};
        c2d_part probe = c2d_part_of(&point, 1, 0, &c2d_identity_pose);
        s.search.probe = &probe;
        if (--*lookups < 0 || c2d_visit_parts(shape, &c2d_identity_pose, &s.search)) {
            return false;
        }
        least = c2d_minf(least, s.found.out[side]);
    }
    block->out[side] = least;
    return true;
}

bool c2d_grow_rect_block(const c2d_shape *shape, double reach, c2d_part *part,
                         c2d_vec2 corners[4]) {
    rect_sides block;
    if (shape->convex.kind != C2D_KIND_COMPOUND || !read_rect_sides(part, &block) ||
        c2d_maxf(block.out[0] + block.out[2], block.out[1] + block.out[3]) >= reach) {
        return false;
    }
    bool grew = false;
    int lookups = MOST_BLOCK_LOOKUPS;
    for (uint32_t side = 0, open = 15; open; side = (side + 1) % 4) {
        if (open >> side & 1 && push_block_side(shape, &block, side, &lookups)) {
            grew = true;
        } else {
            open &= ~(1U << side);
        }
    }
    if (grew) {
        c2d_box box = {{-block.out[2], -block.out[3]}, {block.out[0], block.out[1]}};
        *part = c2d_part_of_box(box, &part->frame, corners);
    }
    return grew;
}
