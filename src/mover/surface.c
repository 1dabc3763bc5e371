#include "mover/surface.h"

#include "base/angle.h"
#include "base/error.h"
#include "collide/general/turning_sweep.h"
#include "mover/obstacle.h"
#include "mover/transaction.h"
#include "shape/tile_storage.h"

c2d_rigid_motion c2d_motion_between(const c2d_pose *from, const c2d_pose *to) {
    c2d_dvec first = {from->c, from->s};
    c2d_dvec second = {to->c, to->s};
    return (c2d_rigid_motion){
        {(double)to->x - from->x, (double)to->y - from->y},
        c2d_angle_of((c2d_dvec){c2d_dot(first, second), c2d_cross(first, second)})};
}

double c2d_conveyor_speed(const c2d_collider *collider, uint32_t tile, c2d_dvec normal) {
    c2d_dvec velocity = c2d_widen(collider->options.conveyor);
    if (tile && c2d_shape_is_grid(collider->shape)) {
        c2d_vec2 own = c2d_tilemap_tile(c2d_tilemap_of(collider->shape), tile)->options.conveyor;
        velocity = c2d_add(velocity, c2d_widen(c2d_tile_flip_direction(tile, own)));
    }
    c2d_dvec turned = c2d_rotate(velocity, (c2d_dvec){collider->pose.c, collider->pose.s});
    double along = c2d_cross(normal, turned);
    double speed = c2d_length(velocity);
    return fabs(along) > C2D_LEAST_FACING * speed ? copysign(speed, along) : 0;
}

typedef struct contact_point_search {
    c2d_pair_search search;
    c2d_dvec normal;
    double size, least_misfit;
    c2d_dvec point;
} contact_point_search;

/* A mover may touch a collider in several places, as in a corner. The one wanted faces along the
 * contact's normal. */
static bool fit_contact_point(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    contact_point_search *s = (contact_point_search *)search;
    c2d_axis axis = c2d_parts_axis(a, b);
    double misfit = fabs(axis.separation) / s->size + c2d_length(c2d_add(axis.normal, s->normal));
    if (misfit < s->least_misfit) {
        c2d_nearest nearest;
        c2d_parts_nearest(a, b, &axis, &nearest);
        s->least_misfit = misfit;
        s->point = c2d_widen(nearest.point_b);
    }
    return true;
}

c2d_dvec c2d_contact_point(const c2d_collider *mover, const c2d_collider *collider,
                           const c2d_move_contact *contact) {
    c2d_dvec position = c2d_widen(contact->position);
    c2d_box box = c2d_posed_box(mover->shape, &mover->pose);
    double size = c2d_norm1(c2d_sub(c2d_widen(box.max), c2d_widen(box.min)));
    double ulp = 0x1p-23 * (c2d_norm1(position) + c2d_shape_reach(mover->shape));
    c2d_operands pair = {
        mover->shape,
        collider->shape,
        {contact->position.x, contact->position.y, mover->pose.c, mover->pose.s},
        collider->pose,
        {.by_category = mover->options.mask != UINT64_MAX, .mask = mover->options.mask}};
    contact_point_search s = {{{.limit = 1, .margin = C2D_STRAY_ULPS * ulp}, fit_contact_point},
                              c2d_widen(contact->normal),
                              size,
                              INFINITY,
                              position};
    c2d_visit_operands(&pair, &s.search);
    return s.point;
}

c2d_surface c2d_surface_at(const c2d_collider *collider, const c2d_move_contact *contact,
                           c2d_dvec point, const c2d_rigid_motion *motion, double time_step) {
    c2d_dvec normal = c2d_widen(contact->normal);
    c2d_dvec arm = c2d_sub(point, (c2d_dvec){collider->pose.x, collider->pose.y});
    c2d_dvec own = c2d_add_scaled(motion->shift, c2d_left(arm), motion->radians);
    double belt = time_step * c2d_conveyor_speed(collider, contact->tile, normal);
    return (c2d_surface){c2d_narrow(point), contact->normal,
                         c2d_narrow(c2d_add_scaled(own, c2d_left(normal), belt))};
}

static bool check_move_contact(const char *function, const c2d_world *world,
                               const c2d_move_contact *contact) {
    if (!c2d_check_pointer(function, "contact", contact)) {
        return false;
    }
    if (!c2d_world_has(world, contact->collider)) {
        return c2d_fail(C2D_ERROR_STALE_ID, function,
                        "contact->collider (%.0f) names no collider of this world",
                        (double)contact->collider);
    }
    if (!c2d_check_coordinate(function, "contact->position.x", contact->position.x) ||
        !c2d_check_coordinate(function, "contact->position.y", contact->position.y)) {
        return false;
    }
    return fabs(c2d_length(c2d_widen(contact->normal)) - 1) <= 1e-4 ||
           c2d_fail(C2D_ERROR_ARGUMENT, function, "contact->normal is (%g, %g), no unit vector",
                    (double)contact->normal.x, (double)contact->normal.y);
}

bool c2d_world_surface_motion(const c2d_world *world, c2d_id id, const c2d_move_contact *contact,
                              const c2d_pose *from, const c2d_move_options *options,
                              c2d_surface *out) {
    c2d_transaction transaction;
    c2d_pose start;
    if (!c2d_world_check_id(__func__, world, id) || !check_move_contact(__func__, world, contact) ||
        !c2d_check_pose(__func__, "from", from, &start) ||
        !c2d_transaction_init(&transaction, __func__, world, options) ||
        !c2d_check_pointer(__func__, "out", out)) {
        return false;
    }
    c2d_collider mover;
    c2d_collider collider;
    c2d_world_read(world, id, &mover);
    c2d_world_read(world, contact->collider, &collider);
    if (!c2d_shape_can_move(mover.shape)) {
        return c2d_fail(C2D_ERROR_ARGUMENT, __func__, "id names no mover");
    }
    c2d_rigid_motion motion = c2d_motion_between(from ? &start : &collider.pose, &collider.pose);
    *out = c2d_surface_at(&collider, contact, c2d_contact_point(&mover, &collider, contact),
                          &motion, transaction.options.time_step);
    return true;
}
