/* Who rides a platform: the movers that it bears, and those that they bear, tier upon tier. */
#include "mover/footing.h"
#include "mover/platform.h"

static bool goes_with_platform(const c2d_platform_move *move, c2d_id id) {
    const c2d_platform_passenger *passenger = c2d_find_passenger(move, id);
    return id == move->platform.id || (passenger && passenger->step.host);
}

/* Of the floors under the current mover, the one that is highest after the step bears it. So one
 * that rises takes it off the rest, one that sinks leaves it on them, and otherwise its footing
 * decides.
 */
static bool bears_mover(c2d_platform_move *move, const c2d_move_contact *floor, c2d_vec2 grip) {
    double rise = c2d_dot(c2d_platform_drift(move, c2d_widen(grip)), c2d_widen(floor->normal));
    double level = C2D_TOUCHING_ULPS * c2d_mover_ulp_along(&move->mover, c2d_widen(floor->normal));
    if (rise > level) {
        return true;
    }
    c2d_footings footings;
    c2d_find_footings(&move->mover, &footings);
    for (uint32_t i = 0; i < footings.count; i++) {
        if ((i == 0 || rise < -level) && !goes_with_platform(move, footings.floors[i].collider)) {
            return false;
        }
    }
    return true;
}

/* Takes a collider on board if it rides a host, which is a passenger or, if NULL, the platform. */
static bool offer_ride(c2d_platform_move *move, const c2d_collider *collider,
                       const c2d_platform_passenger *host) {
    c2d_platform_passenger *known = c2d_find_passenger(move, collider->id);
    c2d_move_contact floor;
    if (!c2d_can_be_passenger(move, collider) ||
        (known && (known->step.host || (known->report.state & C2D_CRUSHED))) ||
        !c2d_stands_on(c2d_load_passenger(move, collider->id, 0),
                       host ? host->report.collider : move->platform.id, &floor)) {
        return true;
    }
    c2d_platform_passenger rider = known ? *known : c2d_new_passenger(collider);
    if (host) {
        c2d_pass_on_surface(move, host, &floor, &rider);
    } else {
        c2d_note_platform_surface(move, &rider, &floor);
    }
    rider.step.grip = host ? host->step.grip : rider.surface.point;
    if (!bears_mover(move, &floor, rider.step.grip)) {
        return true;
    }
    rider.report.state |= C2D_ON_FLOOR;
    rider.step.host = floor.collider;
    rider.step.floor = floor.normal;
    rider.step.tier = host ? host->step.tier + 1 : 1;
    move->tiers = rider.step.tier;
    rider.step.task = C2D_TASK_CARRY;
    if (known) {
        *known = rider;
    }
    return known || c2d_add_passenger(move, &rider);
}

static bool offer_ride_on_platform(void *context, const c2d_collider *collider) {
    return offer_ride(context, collider, NULL);
}

typedef struct host_search {
    c2d_platform_move *move;
    c2d_platform_passenger host; /* a copy, since the list may move */
} host_search;

static bool offer_ride_on_host(void *context, const c2d_collider *collider) {
    host_search *s = context;
    return offer_ride(s->move, collider, &s->host);
}

void c2d_find_riders(c2d_platform_move *move) {
    move->tiers = 0;
    if (!c2d_transaction_has_up(&move->transaction)) {
        return;
    }
    c2d_visit_box_neighbours(move, c2d_posed_box(move->platform.shape, &move->from),
                             offer_ride_on_platform, move);
    for (uint32_t tier = 1; tier <= move->tiers; tier++) {
        for (size_t i = 0; i < move->count; i++) {
            if (move->list[i].step.tier == tier) {
                host_search s = {move, move->list[i]};
                c2d_collider host;
                c2d_world_read(move->world, s.host.report.collider, &host);
                c2d_visit_box_neighbours(move, c2d_posed_box(host.shape, &host.pose),
                                         offer_ride_on_host, &s);
            }
        }
    }
}
