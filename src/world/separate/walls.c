/* The walls near a crowd. Each steers the solver by a plane, and then checks the result exactly. */
#include "base/memory.h"
#include "base/pose.h"
#include "collide/penetration/tile_block.h"
#include "shape/tile_storage.h"
#include "world/family.h"
#include "world/query/cast_tolerances.h"
#include "world/query/part_cast.h"
#include "world/separate/crowd.h"
#include "world/separate/tolerances.h"

/* A search for the walls near a run of bodies that lie close together. */
typedef struct wall_search {
    c2d_search parts;
    c2d_crowd *crowd;
    uint32_t first, end;
    c2d_part probe; /* holds their ranges */
    c2d_vec2 corners[4];
    uint32_t slot; /* of the collider whose parts are being visited */
    /* Its shape, if that is a map whose inner cells some of the bodies, or all, can ignore. */
    const c2d_shape *map;
    bool all_ignore_inner;
} wall_search;

static double ulp_of_body(const c2d_crowd *crowd, uint32_t body) {
    const c2d_proxy *proxy = &crowd->world->proxies[crowd->bodies[body].slot];
    return 0x1p-23 * (c2d_maxf(fabsf(proxy->x), fabsf(proxy->y)) + crowd->bodies[body].reach);
}

/* Rounding a goal adds under an ulp to a move, and a pose may stretch a shape by 5e-5. */
static double wall_range(const c2d_crowd *crowd, uint32_t body) {
    const c2d_crowd_body *b = &crowd->bodies[body];
    return b->reach + 2 * ulp_of_body(crowd, body) + C2D_BOX_SLACK * b->radius;
}

/* Lengths are good to 1e-5 of the parts' sizes and their gap, and a normal to 1e-5 radians, over a
 * move of at most a radius and an ulp. This is several times their sum. */
static double gap_error(const c2d_crowd *crowd, uint32_t body, double wall_size) {
    return 0x1p-13 * (wall_size + crowd->bodies[body].radius + ulp_of_body(crowd, body));
}

static c2d_box box_within_range(const c2d_crowd *crowd, uint32_t body) {
    const c2d_crowd_body *b = &crowd->bodies[body];
    if (!b->is_crowded || b->mobility == 0) {
        return c2d_box_empty();
    }
    double half = b->radius + wall_range(crowd, body);
    c2d_dvec corner = {half, half};
    return c2d_box_around(c2d_sub(b->centre, corner), c2d_add(b->centre, corner));
}

/* How far a part reaches along a unit direction. */
static double reach_along(const c2d_part *part, c2d_dvec direction) {
    double reach = part->infinite ? INFINITY : -INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        reach = c2d_max(reach, c2d_dot(c2d_part_vertex(part, i), direction));
    }
    return reach + part->radius;
}

static c2d_box box_of_wall(const c2d_part *part) {
    c2d_dvec low = {INFINITY, INFINITY};
    c2d_dvec high = c2d_neg(low);
    if (part->infinite) {
        return (c2d_box){{-FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX}};
    }
    for (uint32_t i = 0; i < part->count; i++) {
        c2d_dvec at = c2d_part_vertex(part, i);
        low = (c2d_dvec){c2d_min(low.x, at.x), c2d_min(low.y, at.y)};
        high = (c2d_dvec){c2d_max(high.x, at.x), c2d_max(high.y, at.y)};
    }
    /* Placing a vertex rounds by far less than this share of the terms that go into it. */
    double error = 0x1p-40 * (part->magnitude + c2d_norm1(part->frame.origin));
    c2d_dvec margin = {part->radius + error, part->radius + error};
    return c2d_box_around(c2d_sub(low, margin), c2d_add(high, margin));
}

/* By the rules for a mover. */
static bool blocks_body(const wall_search *s, uint32_t body) {
    const c2d_world *world = s->crowd->world;
    const c2d_filter_bits *own = c2d_filter_bits_of(world, s->crowd->bodies[body].slot);
    const c2d_tile_options *tile = s->parts.tile_options;
    return c2d_filter_bits_meet(own, c2d_filter_bits_of(world, s->slot)) &&
           (!tile || own->mask == UINT64_MAX || (tile->category & own->mask));
}

/* Whether the cells of a map are so small that a body covers many. */
static bool has_fine_cells(const c2d_shape *map, const c2d_crowd_body *body) {
    c2d_dvec size = c2d_tilemap_of(map)->tile_size;
    return C2D_CROWD_FINE_CELLS * c2d_min(size.x, size.y) < body->radius;
}

static bool offer_wall(c2d_search *search, const c2d_part *part) {
    wall_search *s = (wall_search *)search;
    c2d_crowd *crowd = s->crowd;
    bool is_inner = s->map && c2d_is_inner_cell(s->map, part->ids[0]);
    if (is_inner && s->all_ignore_inner) {
        return true;
    }
    c2d_box box = box_of_wall(part);
    c2d_crowd_wall *wall = NULL;
    for (uint32_t i = s->first; i < s->end && !crowd->failed; i++) {
        if ((is_inner && has_fine_cells(s->map, &crowd->bodies[i])) ||
            !c2d_box_meets(box, crowd->bodies[i].range) || !blocks_body(s, i)) {
            continue;
        }
        c2d_part body = c2d_crowd_part(crowd, i);
        c2d_axis axis = c2d_parts_axis(part, &body);
        double size = part->infinite ? INFINITY : c2d_box_longer_side(box);
        if (axis.separation > wall_range(crowd, i) + gap_error(crowd, i, size)) {
            continue;
        }
        if (!wall && (wall = c2d_crowd_append(crowd, &crowd->walls, sizeof *wall)) != NULL) {
            *wall = (c2d_crowd_wall){*part, c2d_one_way_side(crowd->world, s->slot, part), size};
        }
        c2d_near_wall *near_wall = c2d_crowd_append(crowd, &crowd->near_walls, sizeof *near_wall);
        if (near_wall) {
            *near_wall =
                (c2d_near_wall){axis.normal, axis.separation, (uint32_t)crowd->walls.count - 1, i};
        }
    }
    return !crowd->failed;
}

static bool misses_probe(c2d_search *search, const c2d_part *part) {
    return c2d_parts_relate(search->probe, part) != C2D_PENETRATING;
}

static bool is_sunk_in_map(const wall_search *s, uint32_t body, const c2d_pose *pose) {
    const c2d_world *world = s->crowd->world;
    const c2d_filter_bits *own = c2d_filter_bits_of(world, s->crowd->bodies[body].slot);
    c2d_part part = c2d_crowd_part(s->crowd, body);
    c2d_tile_filter tiles = {
        .by_category = own->mask != UINT64_MAX, .two_way_only = true, .mask = own->mask};
    c2d_search search = {.scope.tiles = tiles, .probe = &part, .visit = misses_probe};
    return c2d_filter_bits_meet(own, c2d_filter_bits_of(world, s->slot)) &&
           !c2d_visit_parts(world->shapes[s->slot], pose, &search);
}

/* A body that is sunk in fine cells could hardly move without entering another, and to learn how
 * far would take a look at each. So it stays put, and those that are clear meet only the outline.
 */
static void hold_sunk_bodies(wall_search *s, const c2d_shape *map, const c2d_pose *pose) {
    s->all_ignore_inner = true;
    for (uint32_t i = s->first; i < s->end; i++) {
        c2d_crowd_body *body = &s->crowd->bodies[i];
        if (c2d_box_is_empty(body->range)) {
            continue;
        }
        if (!has_fine_cells(map, body)) {
            s->all_ignore_inner = false;
            continue;
        }
        s->map = map;
        if (is_sunk_in_map(s, i, pose)) {
            body->reach = 0;
            body->range = c2d_box_empty();
        }
    }
}

static c2d_box range_of_run(const wall_search *s) {
    c2d_box region = c2d_box_empty();
    for (uint32_t i = s->first; i < s->end; i++) {
        region = c2d_box_union(region, s->crowd->bodies[i].range);
    }
    return region;
}

static void aim_at_region(wall_search *s, c2d_box region) {
    uint32_t count = c2d_rect_core(region.min, region.max, s->corners);
    s->probe = c2d_part_of(s->corners, count, 0, &c2d_identity_pose);
    s->parts.probe = &s->probe;
}

static bool offer_walls_of(void *context, uint32_t slot) {
    wall_search *s = context;
    const c2d_world *world = s->crowd->world;
    c2d_pose pose = c2d_pose_of(world, slot);
    const c2d_shape *shape = world->shapes[slot];
    s->slot = slot;
    s->map = NULL;
    if (c2d_shape_is_grid(shape) &&
        c2d_norm1(c2d_widen(c2d_settings_of(world, slot)->one_way)) == 0) {
        hold_sunk_bodies(s, shape, &pose);
    }
    if (s->map) {
        c2d_box region = range_of_run(s);
        if (c2d_box_is_empty(region)) {
            return false;
        }
        aim_at_region(s, region);
    }
    return c2d_visit_parts(shape, &pose, &s->parts);
}

/* What is attached to a body moves with it, and so is no wall. */
static bool is_outside_crowd(void *context, c2d_id id, uint64_t user_data) {
    (void)user_data;
    const c2d_crowd *crowd = context;
    const c2d_kin *kin = c2d_kin_of(crowd->world, c2d_slot_of_id(id));
    return !c2d_has_bit(crowd->members, kin ? kin->root : c2d_slot_of_id(id));
}

static void find_walls_of_run(c2d_crowd *crowd, uint32_t first, uint32_t end) {
    wall_search walls = {.parts.visit = offer_wall, .crowd = crowd, .first = first, .end = end};
    uint64_t mask = 0;
    for (uint32_t i = first; i < end; i++) {
        crowd->bodies[i].range = box_within_range(crowd, i);
        mask |= c2d_filter_bits_of(crowd->world, crowd->bodies[i].slot)->mask;
    }
    c2d_box region = range_of_run(&walls);
    if (c2d_box_is_empty(region)) {
        return;
    }
    aim_at_region(&walls, region);
    c2d_world_search search = {.world = crowd->world};
    c2d_world_search_set_filter(
        &search, crowd->world,
        &(c2d_filter){.mask = mask, .accept = is_outside_crowd, .accept_context = crowd});
    c2d_world_search_visit(&search, region, offer_walls_of, &walls);
}

/* Groups the near walls by body, and keeps their order within each. */
static void group_near_walls(c2d_crowd *crowd) {
    size_t count = crowd->near_walls.count;
    const c2d_near_wall *found = crowd->near_walls.items;
    size_t *starts = c2d_allocate_zeroed(crowd->function, crowd->count + 1, sizeof *starts);
    c2d_near_wall *grouped = starts ? c2d_allocate(crowd->function, count, sizeof *grouped) : NULL;
    crowd->failed = !grouped;
    if (grouped) {
        for (size_t i = 0; i < count; i++) {
            starts[found[i].body + 1]++;
        }
        for (uint32_t body = 0; body < crowd->count; body++) {
            starts[body + 1] += starts[body];
        }
        for (size_t i = 0; i < count; i++) {
            grouped[starts[found[i].body]++] = found[i];
        }
        c2d_free(crowd->near_walls.items);
        crowd->near_walls = (c2d_crowd_list){grouped, count, count};
    }
    c2d_free(starts);
}

static size_t end_of_group(const c2d_crowd *crowd, size_t first) {
    const c2d_near_wall *all = crowd->near_walls.items;
    size_t end = first + 1;
    while (end < crowd->near_walls.count && all[end].body == all[first].body) {
        end++;
    }
    return end;
}

static const c2d_crowd_wall *wall_of(const c2d_crowd *crowd, const c2d_near_wall *near_wall) {
    return (const c2d_crowd_wall *)crowd->walls.items + near_wall->wall;
}

/* Whether a body that is outside a wall is stopped where the wall has this normal. */
static bool stops_at(const c2d_crowd_wall *wall, c2d_dvec normal) {
    return c2d_norm1(wall->one_way) == 0 || c2d_dot(normal, wall->one_way) > C2D_CAST_LEAST_FACING;
}

/* Whether the plane of one wall keeps a body off another too, as along a flat row of tiles. The
 * other's own plane would make their seam felt. */
static bool hides_wall(const c2d_crowd *crowd, const c2d_near_wall *own,
                       const c2d_near_wall *other) {
    const c2d_part *part = &wall_of(crowd, own)->part;
    return !part->infinite &&
           reach_along(&wall_of(crowd, other)->part, own->normal) <=
               reach_along(part, own->normal) + C2D_CROWD_FLUSH * crowd->bodies[own->body].radius;
}

/* A goal is rounded, so a plane keeps it 2 ulps off a wall. Along an axis it need not be lifted
 * that far, and so a body still slides along a corridor of exactly its width. A body that starts in
 * a wall is only kept from going deeper. */
static void add_plane(c2d_crowd *crowd, const c2d_near_wall *near_wall) {
    c2d_dvec normal = near_wall->normal;
    double gap = c2d_max(near_wall->gap, 0) - 2 * ulp_of_body(crowd, near_wall->body);
    c2d_crowd_plane *plane = c2d_crowd_append(crowd, &crowd->planes, sizeof *plane);
    if (plane) {
        bool on_axis = normal.x == 0 || normal.y == 0;
        *plane = (c2d_crowd_plane){normal, on_axis ? c2d_max(gap, 0) : gap, 0, near_wall->body};
    }
}

/* Chooses the nearest of one body's walls that no other hides. */
static void choose_planes(c2d_crowd *crowd, const c2d_near_wall *walls, size_t count) {
    const c2d_near_wall *chosen[C2D_CROWD_PLANES];
    size_t chosen_count = 0;
    for (const c2d_near_wall *next = walls; next < walls + count; next++) {
        const c2d_crowd_wall *wall = wall_of(crowd, next);
        bool wanted = next->gap < 0 ? c2d_norm1(wall->one_way) == 0 : stops_at(wall, next->normal);
        for (size_t k = 0; wanted && k < chosen_count; k++) {
            wanted = !hides_wall(crowd, chosen[k], next);
        }
        if (!wanted) {
            continue;
        }
        size_t kept = 0;
        size_t furthest = 0;
        for (size_t k = 0; k < chosen_count; k++) {
            if (!hides_wall(crowd, next, chosen[k])) {
                chosen[kept] = chosen[k];
                furthest = chosen[kept]->gap > chosen[furthest]->gap ? kept : furthest;
                kept++;
            }
        }
        chosen_count = kept;
        if (kept < C2D_CROWD_PLANES) {
            chosen[chosen_count++] = next;
        } else if (next->gap < chosen[furthest]->gap) {
            chosen[furthest] = next;
        }
    }
    for (size_t k = 0; k < chosen_count; k++) {
        add_plane(crowd, chosen[k]);
    }
}

void c2d_crowd_find_walls(c2d_crowd *crowd) {
    for (uint32_t first = 0, end = 0; first < crowd->count && !crowd->failed; first = end) {
        c2d_dvec start = crowd->bodies[first].centre;
        while (end < crowd->count &&
               fabs(crowd->bodies[end].centre.y - start.y) < crowd->cell_size &&
               fabs(crowd->bodies[end].centre.x - start.x) < C2D_CROWD_RUN * crowd->cell_size) {
            end++;
        }
        find_walls_of_run(crowd, first, end);
    }
    if (!crowd->failed && crowd->near_walls.count > 0) {
        group_near_walls(crowd);
    }
    for (size_t first = 0, end; first < crowd->near_walls.count && !crowd->failed; first = end) {
        end = end_of_group(crowd, first);
        choose_planes(crowd, (const c2d_near_wall *)crowd->near_walls.items + first, end - first);
    }
}

/* How much of the straight way to its goal a body can go, or 2 for all of it. */
static double clear_fraction(const c2d_crowd *crowd, const c2d_near_wall *walls, size_t count) {
    c2d_part body = c2d_crowd_part(crowd, walls->body);
    c2d_vec2 goal = c2d_crowd_goal(crowd, walls->body);
    c2d_dvec way = c2d_sub(c2d_widen(goal), c2d_frame_position(&body.frame));
    double fraction = 2;
    for (const c2d_near_wall *next = walls; next < walls + count && c2d_norm1(way) > 0; next++) {
        const c2d_crowd_wall *wall = wall_of(crowd, next);
        c2d_impact impact;
        /* The distance between convex parts falls no faster than it does at the start. */
        if (next->gap + c2d_min(c2d_dot(way, next->normal), 0) >
                gap_error(crowd, next->body, wall->size) ||
            !c2d_parts_sweep_to(&body, goal, &wall->part, true, &impact)) {
            continue;
        }
        if (!impact.started) {
            fraction =
                stops_at(wall, impact.normal) ? c2d_min(fraction, impact.fraction) : fraction;
        } else if (c2d_norm1(wall->one_way) == 0 && c2d_dot(way, next->normal) < 0) {
            fraction = 0;
        }
    }
    return fraction;
}

/* A blocked body tries once more, well short of what stopped it, and otherwise stays. */
void c2d_crowd_stop_at_walls(c2d_crowd *crowd) {
    for (size_t first = 0, end; first < crowd->near_walls.count; first = end) {
        const c2d_near_wall *walls = (const c2d_near_wall *)crowd->near_walls.items + first;
        c2d_dvec *move = &crowd->moves[walls->body];
        end = end_of_group(crowd, first);
        double fraction = clear_fraction(crowd, walls, end - first);
        if (fraction <= 1) {
            *move = c2d_scale(*move, fraction / 2);
            *move = clear_fraction(crowd, walls, end - first) <= 1 ? (c2d_dvec){0, 0} : *move;
        }
    }
}
