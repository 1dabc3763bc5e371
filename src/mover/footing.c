/* The floor that bears a mover is the one under the middle of its feet, or else the nearest to it.
 *
 * Platforms that travel together are moved one after another, so in between the joint is out of
 * place, and a mover on it could be carried by both or neither. So all floors near the middle count
 * as under it, and of those the least id bears, static ones last. */
#include "mover/footing.h"

#include "collide/general/posed_shape.h"
#include "convex/pair.h"
#include "mover/surface.h"

/* The share of the mover's width, each way, that counts as its middle. */
#define MIDDLE_OF_FEET 0.2

bool c2d_stands_on(c2d_mover *m, c2d_id collider, c2d_move_contact *floor) {
    c2d_checkpoint start = c2d_mover_save(m);
    c2d_id only = m->neighbours.only;
    c2d_mover_surface surface;
    m->neighbours.only = collider;
    c2d_neighbours_invalidate(&m->neighbours);
    bool standing =
        m->upright &&
        c2d_snap_to_floor(m, c2d_max(C2D_TOUCHING_ULPS * c2d_mover_ulp(m), c2d_touching_depth(m)),
                          &surface);
    c2d_mover_restore(m, &start);
    m->neighbours.only = only;
    if (standing) {
        *floor = c2d_describe_contact(m, &surface, C2D_ON_FLOOR);
    }
    return standing;
}

static c2d_dvec middle_of_feet(const c2d_mover *m) {
    c2d_dvec down = c2d_neg(m->neighbours.transaction->up);
    double aside = (c2d_mover_extent_along(&m->neighbours.shape, c2d_left(down)) -
                    c2d_mover_extent_along(&m->neighbours.shape, c2d_right(down))) /
                   2;
    c2d_dvec middle = c2d_add_scaled(c2d_widen(m->at), c2d_left(down), aside);
    return c2d_add_scaled(middle, down, c2d_mover_extent_along(&m->neighbours.shape, down));
}

/* The part of a collider that is nearest to the middle of the feet, of those beside the mover. */
typedef struct underfoot_search {
    c2d_search search;
    c2d_part middle;
    double distance;
    uint32_t tile;
} underfoot_search;

static bool keep_nearest_underfoot(c2d_search *search, const c2d_part *part) {
    underfoot_search *s = (underfoot_search *)search;
    double distance = c2d_parts_distance(&s->middle, part, NULL);
    if (distance < s->distance) {
        s->distance = distance;
        s->tile = search->tile;
    }
    return true;
}

/* How far a floor is from the middle of the feet. Names the tile that is nearest to it. */
static double measure_footing(const c2d_mover *m, const c2d_collider *collider,
                              c2d_move_contact *floor) {
    const c2d_collider *self = &m->neighbours.self;
    c2d_pose pose = {m->at.x, m->at.y, self->pose.c, self->pose.s};
    uint64_t mask = self->options.mask;
    c2d_vec2 storage;
    underfoot_search s = {{.scope = {.limit = 1,
                                     .margin = C2D_STATIONARY_ULPS * c2d_mover_ulp(m),
                                     .tiles = {.by_category = mask != UINT64_MAX, .mask = mask}},
                           .visit = keep_nearest_underfoot},
                          c2d_point_part_near(middle_of_feet(m), &storage),
                          INFINITY,
                          floor->tile};
    c2d_visit_parts_near(collider->shape, &collider->pose, self->shape, &pose, (c2d_tile_filter){0},
                         &s.search);
    floor->tile = s.tile;
    return s.distance;
}

typedef struct footing_search {
    c2d_mover *mover;
    c2d_footings *out;
    double offset; /* of the floor that bears so far */
    bool is_static;
} footing_search;

/* Colliders come by ascending id. */
static bool add_footing(void *context, const c2d_collider *collider) {
    footing_search *s = context;
    c2d_footings *out = s->out;
    c2d_move_contact floor;
    if (!c2d_stands_on(s->mover, collider->id, &floor)) {
        return true;
    }
    double offset =
        c2d_max(measure_footing(s->mover, collider, &floor), MIDDLE_OF_FEET * s->mover->width);
    bool is_static = collider->options.flags & C2D_COLLIDER_STATIC;
    bool bears = out->count == 0 || offset < s->offset ||
                 (offset == s->offset && s->is_static && !is_static);
    out->count += out->count < C2D_MAX_FOOTINGS;
    out->floors[out->count - 1] = floor;
    if (bears) {
        out->floors[out->count - 1] = out->floors[0];
        out->floors[0] = floor;
        s->offset = offset;
        s->is_static = is_static;
    }
    return true;
}

void c2d_find_footings(c2d_mover *m, c2d_footings *out) {
    const c2d_neighbours *neighbours = &m->neighbours;
    c2d_dvec at = c2d_widen(m->at);
    c2d_mover_aabb near = c2d_mover_aabb_around(at, at, C2D_STATIONARY_ULPS * c2d_mover_ulp(m));
    c2d_box region = c2d_mover_swept_box(&neighbours->shape, &near);
    out->count = 0;
    c2d_transaction_visit(neighbours->transaction, &region, neighbours->self.options.mask,
                          neighbours->self.id, add_footing, &(footing_search){m, out, 0, false});
}

/* A walk turns a level motion into one along the floor. The belt's way is judged as if it were
 * level too, so that round feet do not stall on the corner where it ends. */
c2d_dvec c2d_ride_conveyor(c2d_mover *m, c2d_dvec motion) {
    c2d_transaction *transaction = m->neighbours.transaction;
    c2d_footings footings;
    c2d_find_footings(m, &footings);
    if (footings.count > 0) {
        c2d_collider floor;
        c2d_dvec normal = c2d_widen(footings.floors[0].normal);
        c2d_transaction_read(transaction, footings.floors[0].collider, &floor);
        double run = transaction->options.time_step *
                     c2d_conveyor_speed(&floor, footings.floors[0].tile, transaction->up);
        run *= transaction->options.flags & C2D_MOVE_LEVEL_SPEED ? c2d_dot(normal, transaction->up)
                                                                 : 1;
        motion = c2d_add_scaled(motion, c2d_left(transaction->up), run);
    }
    if (!c2d_check_move_position(transaction->function, c2d_add(c2d_widen(m->at), motion))) {
        transaction->failed = true;
        return (c2d_dvec){0, 0};
    }
    c2d_mover_look_ahead(m, motion);
    return motion;
}
