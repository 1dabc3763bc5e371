#include "mover/neighbours.h"

#include "base/error.h"
#include "shape/tile_storage.h"

const c2d_placement *c2d_stage_find(const c2d_stage *stage, c2d_id collider) {
    for (uint32_t i = 0; i < stage->moved_count; i++) {
        if (stage->moved[i].collider == collider) {
            return &stage->moved[i];
        }
    }
    return NULL;
}

void c2d_stage_move(c2d_stage *stage, c2d_id collider, c2d_vec2 position) {
    const c2d_placement *known = c2d_stage_find(stage, collider);
    size_t i = known ? (size_t)(known - stage->moved) : stage->moved_count++;
    stage->moved[i] = (c2d_placement){collider, position};
}

void c2d_stage_read(const c2d_stage *stage, c2d_id collider, c2d_collider *out) {
    c2d_world_read(stage->world, collider, out);
    const c2d_placement *moved = c2d_stage_find(stage, collider);
    if (moved) {
        out->pose.x = moved->position.x;
        out->pose.y = moved->position.y;
    }
}

typedef struct staged_visit {
    const c2d_stage *stage;
    c2d_collider_visitor visit;
    void *context;
} staged_visit;

static bool visit_unmoved(void *context, const c2d_collider *collider) {
    const staged_visit *staged = context;
    return c2d_stage_find(staged->stage, collider->id) || staged->visit(staged->context, collider);
}

bool c2d_stage_visit(const c2d_stage *stage, const c2d_box *region, uint64_t mask, c2d_id ignore,
                     c2d_collider_visitor visit, void *context) {
    if (stage->moved_count == 0) {
        return c2d_world_visit(stage->world, region, mask, ignore, visit, context);
    }
    staged_visit staged = {stage, visit, context};
    bool going = c2d_world_visit(stage->world, region, mask, ignore, visit_unmoved, &staged);
    for (uint32_t i = 0; going && i < stage->moved_count; i++) {
        c2d_collider collider;
        c2d_stage_read(stage, stage->moved[i].collider, &collider);
        if (collider.id != ignore && !(collider.options.flags & C2D_COLLIDER_DISABLED)) {
            going = visit(context, &collider);
        }
    }
    return going;
}

void c2d_vicinity_forget(c2d_vicinity *around) {
    around->region = (c2d_zone){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, false};
    around->count = 0;
}

void c2d_vicinity_init(c2d_vicinity *around, c2d_stage *stage, const c2d_collider *self) {
    around->stage = stage;
    around->self = *self;
    c2d_body_init(&around->body, self->shape, &self->pose);
    around->only = 0;
    around->passive = false;
    around->crossable = false;
    c2d_vicinity_forget(around);
}

c2d_box c2d_body_cover(const c2d_body *body, const c2d_zone *region) {
    c2d_dvec low = c2d_add(region->min, body->bounds.min);
    c2d_dvec high = c2d_add(region->max, body->bounds.max);
    c2d_dvec size = c2d_greatest(c2d_neg(low), high);
    c2d_dvec spare = c2d_add_scaled((c2d_dvec){FLT_MIN, FLT_MIN}, size, 0x1p-22);
    return (c2d_box){c2d_narrow(c2d_sub(low, spare)), c2d_narrow(c2d_add(high, spare))};
}

/* A search of the parts of one collider after another. */
typedef struct survey {
    c2d_search parts;
    c2d_vicinity *around;
    c2d_piece_search *pieces; /* NULL to keep the barriers */
    const c2d_collider *collider;
    int32_t response; /* to the collider, unless it is a tile map */
} survey;

static int32_t ask_response(const c2d_vicinity *around, c2d_id other, uint32_t tile) {
    c2d_stage *stage = around->stage;
    int32_t response = stage->options.response;
    if (stage->options.filter) {
        response =
            stage->options.filter(stage->options.filter_context, around->self.id, other, tile);
    }
    if (response < C2D_RESPONSE_SLIDE || response > C2D_RESPONSE_IGNORE) {
        if (!stage->failed) {
            c2d_fail(C2D_ERROR_ARGUMENT, stage->function,
                     "options->filter returned %d, which is no response", (int)response);
        }
        stage->failed = true;
        return C2D_RESPONSE_STOP;
    }
    return around->passive && response < C2D_RESPONSE_PASS ? C2D_RESPONSE_SLIDE : response;
}

static int32_t response_to_part(const survey *s) {
    const c2d_tile_options *tile = s->parts.tile_options;
    if (!tile || s->response == C2D_RESPONSE_PASS) {
        return s->response;
    }
    return tile->flags & C2D_TILE_SENSOR ? C2D_RESPONSE_PASS
                                         : ask_response(s->around, s->collider->id, s->parts.tile);
}

/* The side of the current part that blocks, in the world: the tile's own, or else the collider's.
 */
static c2d_dvec blocking_side(const survey *s) {
    c2d_vec2 side = s->collider->options.one_way;
    const c2d_tile_options *tile = s->parts.tile_options;
    if (tile && (tile->one_way.x != 0 || tile->one_way.y != 0)) {
        side = c2d_tile_flip_direction(s->parts.tile, tile->one_way);
    }
    if (side.x == 0 && side.y == 0) {
        return (c2d_dvec){0, 0};
    }
    c2d_frame frame = c2d_frame_of(&s->collider->pose);
    return c2d_unit(c2d_frame_turn(&frame, c2d_widen(side)));
}

static bool gives_way(const survey *s) {
    const c2d_collider *collider = s->collider;
    uint32_t pushable = s->around->stage->pushable;
    if (s->parts.tile_options) {
        return pushable && collider->editable_map &&
               (s->parts.tile_options->flags & C2D_TILE_MOVABLE);
    }
    return (collider->options.flags & pushable) && c2d_shape_can_move(collider->shape);
}

static bool drops_through(const c2d_stage *stage, const c2d_piece *piece) {
    return (stage->options.flags & C2D_MOVE_DROP_THROUGH) && c2d_is_one_way(piece) &&
           (!c2d_stage_has_up(stage) || c2d_dot(piece->one_way, stage->up) >= stage->floor_cosine);
}

static bool survey_part(c2d_search *search, const c2d_part *part) {
    survey *s = (survey *)search;
    c2d_vicinity *around = s->around;
    int32_t response = response_to_part(s);
    bool crossing = response == C2D_RESPONSE_PASS;
    around->crossable |= crossing;
    if (response == C2D_RESPONSE_IGNORE || crossing != (s->pieces && s->pieces->crossings)) {
        return true;
    }
    if (!s->pieces && around->count == C2D_KEPT_BARRIERS) {
        return false;
    }
    c2d_barrier passing;
    c2d_barrier *barrier = s->pieces ? &passing : &around->barriers[around->count];
    c2d_piece *piece = &barrier->piece;
    piece->part = *part;
    piece->collider = s->collider->id;
    piece->user_data = s->collider->options.user_data;
    piece->one_way = blocking_side(s);
    piece->tile = search->tile;
    piece->response = (uint8_t)response;
    piece->pushable = gives_way(s);
    if (!crossing && drops_through(around->stage, piece)) {
        return true;
    }
    if (!s->pieces) {
        c2d_barrier_init(barrier, &around->body);
        around->count++;
        return true;
    }
    bool going = s->pieces->visit(s->pieces, barrier);
    search->scope.limit = c2d_min(search->scope.limit, s->pieces->scope.limit);
    search->scope.margin = c2d_min(search->scope.margin, s->pieces->scope.margin);
    return going;
}

static bool survey_collider(void *context, const c2d_collider *collider) {
    survey *s = context;
    c2d_vicinity *around = s->around;
    if (collider->id == around->stage->ignored || (around->only && collider->id != around->only) ||
        !c2d_colliders_meet(&around->self.options, &collider->options)) {
        return true;
    }
    s->response = C2D_RESPONSE_SLIDE;
    if (collider->options.flags & C2D_COLLIDER_SENSOR) {
        s->response = C2D_RESPONSE_PASS;
    } else if (collider->shape->kind != C2D_KIND_TILEMAP) {
        s->response = ask_response(around, collider->id, 0);
    }
    if (s->response == C2D_RESPONSE_PASS && !(s->pieces && s->pieces->crossings)) {
        around->crossable = true;
        return true;
    }
    s->collider = collider;
    bool going = c2d_visit_parts(collider->shape, &collider->pose, &s->parts);
    s->collider = NULL;
    return going;
}

static bool run_survey(c2d_vicinity *around, c2d_piece_search *pieces, const c2d_part *probe,
                       const c2d_box *cover) {
    uint64_t mask = around->self.options.mask;
    survey s = {.parts = {.scope = {.limit = 1}, .probe = probe, .visit = survey_part},
                .around = around,
                .pieces = pieces};
    if (pieces) {
        s.parts.scope = pieces->scope;
    }
    s.parts.scope.tiles = (c2d_tile_filter){true, mask != UINT64_MAX, mask};
    return c2d_stage_visit(around->stage, cover, mask, around->self.id, survey_collider, &s);
}

void c2d_vicinity_keep(c2d_vicinity *around, const c2d_zone *region) {
    c2d_box cover = c2d_body_cover(&around->body, region);
    c2d_vec2 corners[4] = {
        cover.min, {cover.max.x, cover.min.y}, cover.max, {cover.min.x, cover.max.y}};
    c2d_part probe = {.frame = c2d_world_frame,
                      .points = corners,
                      .count = 4,
                      .magnitude = 2 * (c2d_maxf(-cover.min.x, cover.max.x) +
                                        c2d_maxf(-cover.min.y, cover.max.y)),
                      .ids = {C2D_NO_PART, C2D_NO_PART}};
    around->count = 0;
    around->region = *region;
    if (!run_survey(around, NULL, &probe, &cover)) {
        c2d_vicinity_forget(around);
    }
}

bool c2d_visit_pieces(c2d_vicinity *around, c2d_piece_search *search) {
    c2d_dvec from = c2d_widen(search->from);
    c2d_dvec to = c2d_add_scaled(from, c2d_widen(search->scope.motion), search->scope.limit);
    c2d_zone region = c2d_zone_around(from, to, search->scope.margin);
    c2d_box cover = c2d_body_cover(&around->body, &region);
    c2d_part probe = c2d_body_at(&around->body, search->from);
    return run_survey(around, search, &probe, &cover);
}

typedef struct leg_search {
    c2d_piece_search pieces;
    const c2d_body *body;
    c2d_zone span;
    c2d_barrier_visitor visit;
    void *context;
} leg_search;

static bool visit_on_leg(c2d_piece_search *search, c2d_barrier *barrier) {
    const leg_search *leg = (const leg_search *)search;
    c2d_barrier_init(barrier, leg->body);
    return !c2d_zone_enters(&leg->span, &barrier->zone) ||
           leg->visit(leg->context, barrier, &search->scope.limit);
}

bool c2d_find_barriers(c2d_vicinity *around, c2d_vec2 from, c2d_vec2 to, c2d_barrier_visitor visit,
                       void *context) {
    c2d_dvec motion = c2d_sub(c2d_widen(to), c2d_widen(from));
    /* The margin makes up for rounding the motion. */
    c2d_scope scope = {
        .motion = c2d_narrow(motion), .limit = 1, .margin = 0x1p-22 * c2d_norm1(motion)};
    leg_search search = {{scope, from, false, visit_on_leg},
                         &around->body,
                         c2d_zone_around(c2d_widen(from), c2d_widen(to), 0),
                         visit,
                         context};
    return c2d_visit_pieces(around, &search.pieces);
}
