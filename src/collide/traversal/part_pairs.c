/* Searches where both sides may have many parts.
 *
 * One shape is walked as usual, and each box that the walk would open is first held against the
 * other shape, whose own boxes are opened only down to the same size. So the cost follows the
 * places where the two are near each other, and not the product of their sizes. */
#include "collide/traversal/descent.h"
#include "shape/composite.h"
#include "shape/tile_storage.h"
#include "spatial/box.h"

static c2d_vec2 reversed(c2d_vec2 motion) { return (c2d_vec2){-motion.x, -motion.y}; }

static double longer_side(const c2d_dbox *box) {
    return c2d_max(box->high.x - box->low.x, box->high.y - box->low.y);
}

/* A search of the other shape for the least rank that a box can have. */
typedef struct rank_search {
    c2d_search search;
    c2d_scope outer; /* the scope that the box is wanted in */
    const c2d_dbox *box;
    double least; /* negative until something is found */
} rank_search;

static void record_rank(rank_search *state, double rank) {
    c2d_scope *scope = &state->search.scope;
    if (scope->motion.x != 0 || scope->motion.y != 0) {
        scope->limit = state->outer.limit = rank;
    } else {
        scope->margin = state->outer.margin = rank;
    }
    state->least = rank;
}

static bool rank_by_part(c2d_search *search, const c2d_part *part) {
    rank_search *state = (rank_search *)search;
    c2d_query_volume volume;
    double rank;
    c2d_volume_init(&volume, &state->outer, part, &search->probe->frame,
                    longer_side(state->box) / 4, search->probe->magnitude);
    if (c2d_volume_test_box(&volume, state->box, &rank)) {
        record_rank(state, rank);
    }
    return state->least != 0;
}

/* A box no larger than the one being ranked stands for all that it holds. */
static bool rank_by_box(c2d_descent *walk, const c2d_dbox *box, double *rank) {
    rank_search *state = (rank_search *)walk->search;
    if (state->least == 0) {
        return false;
    }
    if (longer_side(box) > longer_side(state->box)) {
        return true;
    }
    record_rank(state, *rank);
    return false;
}

typedef struct culled_descent {
    c2d_descent walk;
    const c2d_shape *other;
    const c2d_pose *other_pose;
    c2d_tile_filter other_tiles;
} culled_descent;

static bool cull_by_other(c2d_descent *walk, const c2d_dbox *box, double *rank) {
    const culled_descent *state = (const culled_descent *)walk;
    c2d_vec2 corners[4];
    c2d_part probe =
        c2d_part_of_box(c2d_box_around(box->low, box->high), &walk->part.frame, corners);
    rank_search found = {
        .search = {.scope = walk->search->scope, .probe = &probe, .visit = rank_by_part},
        .outer = walk->search->scope,
        .box = box,
        .least = -1};
    found.search.scope.motion = reversed(found.outer.motion);
    found.search.scope.tiles = state->other_tiles;
    c2d_descent inner = {.search = &found.search, .probe = &probe, .cull = rank_by_box};
    c2d_descend_shape(&inner, state->other, state->other_pose);
    *rank = c2d_max(*rank, found.least);
    return found.least >= 0;
}

bool c2d_visit_parts_near(const c2d_shape *shape, const c2d_pose *pose, const c2d_shape *other,
                          const c2d_pose *other_pose, c2d_tile_filter other_tiles,
                          c2d_search *search) {
    c2d_part probe;
    c2d_vec2 corners[4];
    culled_descent state = {{.search = search, .probe = &probe}, other, other_pose, other_tiles};
    if (c2d_shape_is_convex(other)) {
        probe = c2d_convex_part(&other->convex, other_pose);
    } else {
        c2d_box extent = c2d_shape_extent(other);
        if (c2d_box_is_empty(extent)) {
            return true;
        }
        c2d_frame frame = c2d_frame_of(other_pose);
        probe = c2d_part_of_box(extent, &frame, corners);
        state.walk.cull = cull_by_other;
    }
    return c2d_descend_shape(&state.walk, shape, pose);
}

/* One level of a search for pairs. The outer level finds parts of one shape, and the inner level
 * the parts of the other that are near each of them. */
typedef struct pairing {
    c2d_search search;
    c2d_pair_search *pairs;
    const c2d_shape *inner;
    const c2d_pose *inner_pose;
    bool outer_is_a;
} pairing;

static void follow_scope(pairing *level) {
    level->search.scope.limit = level->pairs->scope.limit;
    level->search.scope.margin = level->pairs->scope.margin;
}

static bool visit_inner(c2d_search *search, const c2d_part *part) {
    pairing *level = (pairing *)search;
    c2d_pair_search *pairs = level->pairs;
    bool going = level->outer_is_a ? pairs->visit(pairs, search->probe, part)
                                   : pairs->visit(pairs, part, search->probe);
    follow_scope(level);
    return going;
}

static bool visit_outer(c2d_search *search, const c2d_part *part) {
    pairing *level = (pairing *)search;
    pairing inner = *level;
    inner.search.scope.motion = reversed(search->scope.motion);
    inner.search.probe = part;
    inner.search.visit = visit_inner;
    bool going = c2d_visit_parts(level->inner, level->inner_pose, &inner.search);
    follow_scope(level);
    return going;
}

/* 0 for a convex shape, and otherwise more than its parts or cells. */
static uint32_t complexity(const c2d_shape *shape) {
    if (c2d_shape_is_grid(shape)) {
        return (uint32_t)(c2d_tilemap_of(shape)->cols * c2d_tilemap_of(shape)->rows) + 1;
    }
    return c2d_shape_is_convex(shape) ? 0 : c2d_composite_of(shape)->part_count + 1;
}

bool c2d_visit_pairs(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                     c2d_pair_search *search) {
    bool outer_is_a = complexity(a) <= complexity(b);
    const c2d_shape *outer = outer_is_a ? a : b;
    const c2d_pose *outer_pose = outer_is_a ? pa : pb;
    pairing level = {.search = {.scope = search->scope, .visit = visit_outer},
                     .pairs = search,
                     .inner = outer_is_a ? b : a,
                     .inner_pose = outer_is_a ? pb : pa,
                     .outer_is_a = outer_is_a};
    /* The motion of a search is always that of its probe. */
    if (outer_is_a) {
        level.search.scope.motion = reversed(search->scope.motion);
    }
    if (c2d_shape_is_convex(outer)) {
        c2d_part part = c2d_convex_part(&outer->convex, outer_pose);
        return visit_outer(&level.search, &part);
    }
    return c2d_visit_parts_near(outer, outer_pose, level.inner, level.inner_pose,
                                search->scope.tiles, &level.search);
}
