/* A one-way part stops a cast only where the cast arrives from outside, on a surface that faces the
 * part's side. These are the mover's rules too. */
#include "world/query/part_cast.h"

#include "base/error.h"
#include "shape/tile_storage.h"
#include "world/family.h"
#include "world/query/cast_tolerances.h"

static bool has_direction(c2d_vec2 v) { return v.x != 0 || v.y != 0; }

static c2d_vec2 own_side(const c2d_world *world, uint32_t slot) {
    return c2d_settings_of(world, slot)->one_way;
}

bool c2d_has_one_way_side(const c2d_world *world, uint32_t slot) {
    const c2d_shape *shape = world->shapes[slot];
    return has_direction(own_side(world, slot)) ||
           (c2d_shape_is_grid(shape) && c2d_tilemap_of(shape)->has_custom_tiles);
}

typedef struct part_cast_walk {
    c2d_pair_search search;
    const c2d_part_cast *cast;
    uint32_t slot;
    bool one_way_only;
    c2d_earliest_hit *first;
    bool improved;
} part_cast_walk;

c2d_dvec c2d_one_way_side(const c2d_world *world, uint32_t slot, const c2d_part *part) {
    const c2d_shape *shape = world->shapes[slot];
    c2d_vec2 side = c2d_flipped_with(c2d_kin_of(world, slot), own_side(world, slot));
    if (c2d_shape_is_grid(shape)) {
        const c2d_tilemap *map = c2d_tilemap_of(shape);
        uint32_t cell = c2d_tilemap_cell(map, part->ids[0]);
        c2d_vec2 tile_side = c2d_tilemap_tile(map, cell)->options.one_way;
        side = has_direction(tile_side) ? c2d_tile_flip_direction(cell, tile_side) : side;
    }
    c2d_frame frame = c2d_frame_of(&part->frame.pose);
    return has_direction(side) ? c2d_unit(c2d_frame_turn(&frame, c2d_widen(side)))
                               : (c2d_dvec){0, 0};
}

static c2d_dvec side_of_part(const part_cast_walk *walk, const c2d_part *part) {
    const c2d_world_search *search = walk->cast->search;
    return search->one_way ? c2d_one_way_side(search->world, walk->slot, part) : (c2d_dvec){0, 0};
}

static bool impact_of(const c2d_part_cast *cast, const c2d_part *a, const c2d_part *b,
                      bool penetrating, c2d_impact *out) {
    return cast->end ? c2d_parts_sweep_to(a, *cast->end, b, penetrating, out)
                     : c2d_parts_sweep(a, cast->motion, b, penetrating, out);
}

/* For a cast that starts by touching a part and then runs along its outline, as a ray does down the
 * seam between two tiles: whether, coming from further back, it would first touch it there. */
static bool arrives_at_start(const c2d_part_cast *cast, const c2d_part *a, const c2d_part *b,
                             c2d_impact *out) {
    c2d_vec2 start = {a->frame.pose.x, a->frame.pose.y};
    c2d_part behind = *a;
    behind.frame.pose.x -= cast->motion.x;
    behind.frame.pose.y -= cast->motion.y;
    bool arrives = c2d_in_range(behind.frame.pose.x) && c2d_in_range(behind.frame.pose.y) &&
                   c2d_parts_sweep_to(&behind, start, b, false, out) && !out->started &&
                   out->fraction + out->error >= 1;
    out->fraction = out->error = 0;
    return arrives;
}

/* A cast that starts by touching a one-way part is stopped only if it heads into it. */
static bool one_way_impact(const c2d_part_cast *cast, const c2d_part *a, const c2d_part *b,
                           c2d_impact *out) {
    return impact_of(cast, a, b, cast->penetrating, out) &&
           (!out->started || cast->penetrating || impact_of(cast, a, b, true, out) ||
            arrives_at_start(cast, a, b, out));
}

static bool lands_on_side(const c2d_part *part, c2d_dvec side, const c2d_impact *impact) {
    return !impact->started && c2d_dot(impact->normal, side) > C2D_CAST_LEAST_FACING &&
           !(impact->feature_b.is_edge && c2d_part_edge_is_seam(part, impact->feature_b.index));
}

typedef struct joint_search {
    c2d_search search; /* its probe is the part whose corner was hit */
    const part_cast_walk *walk;
    const c2d_part *moving;
    double fraction;
} joint_search;

/* Stops at an adjoining one-way part that the cast meets sooner. Unless that ends the cast anyway,
 * it is passing through. */
static bool is_not_passed_through(c2d_search *search, const c2d_part *part) {
    const joint_search *joint = (const joint_search *)search;
    c2d_impact impact;
    return c2d_norm1(side_of_part(joint->walk, part)) == 0 ||
           !one_way_impact(joint->walk->cast, joint->moving, part, &impact) ||
           (!impact.started && impact.fraction + impact.error >= joint->fraction) ||
           c2d_parts_relate(part, search->probe) == C2D_APART;
}

/* A shape that is part-way through one piece of a platform must not catch on the next's corner. */
static bool is_at_joint(const part_cast_walk *walk, const c2d_part *a, const c2d_part *b,
                        const c2d_impact *impact) {
    const c2d_world_search *search = walk->cast->search;
    joint_search joint = {
        {.scope.tiles = search->tiles, .probe = b, .visit = is_not_passed_through},
        walk,
        a,
        impact->fraction - impact->error};
    return !impact->feature_b.is_edge && !b->infinite &&
           !c2d_visit_parts(search->world->shapes[walk->slot], &b->frame.pose, &joint.search);
}

static bool offer_impact(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    part_cast_walk *walk = (part_cast_walk *)search;
    const c2d_part_cast *cast = walk->cast;
    c2d_dvec side = side_of_part(walk, b);
    c2d_impact impact;
    bool stops = c2d_norm1(side) == 0
                     ? !walk->one_way_only && impact_of(cast, a, b, cast->penetrating, &impact)
                     : one_way_impact(cast, a, b, &impact) && lands_on_side(b, side, &impact) &&
                           !is_at_joint(walk, a, b, &impact);
    if (stops) {
        walk->improved |= c2d_earliest_hit_offer(walk->first, a, cast->motion, b, &impact);
        search->scope.limit = c2d_earliest_hit_limit(walk->first);
    }
    return true;
}

static bool offer_impacts(const c2d_part_cast *cast, uint32_t slot, bool one_way_only,
                          c2d_earliest_hit *first) {
    c2d_operands pair = c2d_world_search_operands(cast->search, cast->shape, &cast->pose, slot);
    part_cast_walk walk = {.search = {.scope = {.motion = cast->motion,
                                                .limit = c2d_earliest_hit_limit(first),
                                                .margin = c2d_part_cast_stray(cast)},
                                      .visit = offer_impact},
                           .cast = cast,
                           .slot = slot,
                           .one_way_only = one_way_only,
                           .first = first};
    c2d_visit_operands(&pair, &walk.search);
    return walk.improved;
}

bool c2d_part_cast_offer(const c2d_part_cast *cast, uint32_t slot, c2d_earliest_hit *first) {
    return offer_impacts(cast, slot, false, first);
}

/* A map's two-way tiles are swept as one shape, since only that knows all of their seams. */
bool c2d_sweep_one_way(const c2d_part_cast *cast, uint32_t slot, c2d_hit *out) {
    c2d_operands pair = c2d_world_search_operands(cast->search, cast->shape, &cast->pose, slot);
    pair.tiles.two_way_only = true;
    bool solid = !has_direction(own_side(cast->search->world, slot)) &&
                 c2d_shapes_sweep(&pair, cast->motion, cast->penetrating, out);
    if (solid && !out) {
        return true;
    }
    c2d_earliest_hit first = {.found = false};
    if (offer_impacts(cast, slot, true, &first) && out) {
        c2d_hit hit;
        c2d_parts_hit(&first.a, cast->motion, &first.b, &first.impact, &hit);
        *out = solid && out->fraction <= hit.fraction ? *out : hit;
    }
    return solid || first.found;
}
