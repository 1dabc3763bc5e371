/* Where every surface lies along an axis, a move is a few casts on a grid of bits. This follows
 * advance.c, slide.c and walk.c step for step, and gives up wherever they might do more than slide:
 * at a corner hit head on, a ledge, a gap, or a ceiling that a jump might slip past.
 *
 * Vectors here are arrays, in the mirrored axes of cell_grid.h. */
#include "mover/grid_move.h"

#include "base/simd.h"
#include "mover/cell_grid.h"
#include "mover/ramp_move.h"
#include "mover/rounding.h"
#include "mover/tolerances.h"

enum { NO_AXIS = -1, MAX_GRID_TURNS = 4 };

typedef struct grid_mover {
    c2d_cell_grid grid;
    const c2d_move_options *options;
    const c2d_move_result *buffers;
    uint32_t state, contact_count, path_count;
    const c2d_collider *map;
    double signs[2];
    double at[2], ideal[2], wish[2], velocity[2];
    double extent[2]; /* its width and height, along x and y */
    int32_t next[2];  /* the cells after the last that it covers */
    double elapsed;
    int vertical; /* the axis of up, or NO_AXIS */
    bool rising;
    uint32_t reported; /* a bit for each axis that has a contact */
} grid_mover;

C2D_INLINE c2d_vec2 unmirrored(const grid_mover *g, const double v[2]) {
    return c2d_narrow((c2d_dvec){g->signs[0] * v[0], g->signs[1] * v[1]});
}

/* As c2d_mover_ulp(). */
C2D_INLINE double grid_mover_ulp(const grid_mover *g) {
    return 0x1p-23 * c2d_max(c2d_max(fabs(g->at[0]), fabs(g->at[1])), g->extent[0] + g->extent[1]);
}

C2D_INLINE void list_position(grid_mover *g, bool is_new) {
    if (g->path_count < g->buffers->path_capacity && is_new) {
        g->buffers->path[g->path_count] = unmirrored(g, g->at);
    }
    g->path_count += is_new;
}

/* Of the cells of a face that block, it names the first in the map. */
static void describe_face(const grid_mover *g, const c2d_cell_face *face, uint32_t state,
                          c2d_move_contact *out) {
    const c2d_tilemap *map = c2d_tilemap_of(g->map->shape);
    const c2d_cell_grid *grid = &g->grid;
    c2d_grid_block block =
        c2d_block_of(grid, face->axis, (c2d_cell_span){face->line, face->line}, face->across);
    uint64_t columns = c2d_window_columns(grid, block.cols);
    int32_t row = block.rows.first;
    while (!(c2d_blocking_cells(grid, face->axis, row) & columns)) {
        row++;
    }
    uint32_t cell = (uint32_t)(row * map->cols + grid->window.cols.first) +
                    c2d_lowest_bit64(c2d_blocking_cells(grid, face->axis, row) & columns);
    double normal[2] = {face->axis - 1, -face->axis};
    *out = (c2d_move_contact){.collider = g->map->id,
                              .user_data = g->map->options.user_data,
                              .normal = unmirrored(g, normal),
                              .position = unmirrored(g, g->at),
                              .fraction = (float)g->elapsed,
                              .part = cell,
                              .subpart = C2D_NO_PART,
                              .tile = c2d_tilemap_cell(map, cell),
                              .response = C2D_RESPONSE_SLIDE,
                              .state = state};
}

C2D_INLINE void report_face(grid_mover *g, const c2d_cell_face *face, uint32_t state) {
    uint32_t is_new = ~g->reported >> face->axis & 1;
    if (g->contact_count < g->buffers->contact_capacity && is_new) {
        describe_face(g, face, state, &g->buffers->contacts[g->contact_count]);
    }
    g->contact_count += is_new;
    g->state |= state;
    g->reported |= 1U << face->axis;
}

C2D_INLINE double flush_position(const grid_mover *g, int axis, int32_t line) {
    return -(double)c2d_least_float_from(-c2d_cell_entry(&g->grid.axes[axis], line));
}

C2D_INLINE void find_next_cells(grid_mover *g) {
    g->next[0] = c2d_leading_cell(&g->grid.axes[0], g->at[0]) + 1;
    g->next[1] = c2d_leading_cell(&g->grid.axes[1], g->at[1]) + 1;
}

C2D_INLINE c2d_cell_span covered_cells(const grid_mover *g, int axis) {
    return (c2d_cell_span){c2d_trailing_cell(&g->grid.axes[axis], g->at[axis]), g->next[axis] - 1};
}

/* Rounding may take the way to a contact past a corner that the way to the target missed. */
static C2D_NOINLINE bool is_clear_way(grid_mover *g, const double to[2]) {
    c2d_grid_hit hit;
    find_next_cells(g);
    return c2d_grid_cast(&g->grid, g->at, to, g->next, &hit) == C2D_CLIP_MISS;
}

/* As c2d_advance(). A mover that follows a face keeps its position on the axis `held`. */
C2D_INLINE c2d_clip_answer advance_on_grid(grid_mover *g, const double motion[2], int held,
                                           c2d_grid_hit *hit) {
    double target[2] = {g->ideal[0] + motion[0], g->ideal[1] + motion[1]};
    double to[2] = {(float)target[0], (float)target[1]};
    if (held != NO_AXIS) {
        to[held] = g->at[held];
    }
    int32_t next_before = g->next[0] + g->next[1];
    c2d_clip_answer answer = c2d_grid_cast(&g->grid, g->at, to, g->next, hit);
    if (answer == C2D_CLIP_HIT) {
        int a = hit->face.axis;
        int b = 1 - a;
        target[a] = c2d_cell_entry(&g->grid.axes[a], hit->face.line);
        target[b] = g->at[b] + (to[b] - g->at[b]) * hit->fraction;
        to[a] = flush_position(g, a, hit->face.line);
        to[b] = (float)target[b];
        bool passes_line = g->next[0] + g->next[1] != next_before ||
                           to[b] > c2d_cell_entry(&g->grid.axes[b], g->next[b]);
        bool grazes =
            motion[a] < 0x1p-20 * motion[b] || (hit->pinched && motion[b] < 0x1p-20 * motion[a]);
        if (C2D_UNLIKELY(grazes || (passes_line && !is_clear_way(g, to)))) {
            return C2D_CLIP_UNSURE;
        }
    }
    g->ideal[0] = target[0];
    g->ideal[1] = target[1];
    bool moves = (to[0] != g->at[0]) | (to[1] != g->at[1]);
    g->at[0] = to[0];
    g->at[1] = to[1];
    list_position(g, moves);
    return answer;
}

/* Whether the mover has had one full cell of a face beside it since it was at `start` along that
 * face, so that it passed no gap. */
C2D_INLINE bool passed_no_gap(const grid_mover *g, const c2d_cell_face *face, double start) {
    int b = 1 - face->axis;
    c2d_cell_span shared = c2d_cells_swept(&g->grid.axes[b], g->at[b], start);
    return shared.first <= shared.last &&
           c2d_line_is_blocked(&g->grid, face->axis, face->line, shared);
}

/* As deflect_in_crease(), for a face on an axis. */
C2D_INLINE void deflect_on_grid(double v[2], int a, bool in_crease) {
    int b = 1 - a;
    if (v[a] > 0) {
        v[b] = fabs(v[b]) > C2D_LEAST_SLIDE * (v[a] + fabs(v[b])) ? v[b] : 0;
        v[a] = 0;
    }
    if (in_crease && v[b] > C2D_GRAZING_SINE * (fabs(v[a]) + fabs(v[b]))) {
        v[0] = v[1] = 0;
    }
}

/* As choose_surface(): the face that the motion heads into less comes first, or the left one. */
static void stop_in_corner(grid_mover *g, const c2d_grid_hit *hit) {
    double along_x = (float)(g->at[0] + g->wish[0]) - g->at[0];
    double along_y = (float)(g->at[1] + g->wish[1]) - g->at[1];
    bool x_first = along_x == along_y ? g->signs[0] != g->signs[1] : along_y < along_x;
    report_face(g, x_first ? &hit->face : &hit->other, C2D_ON_WALL);
    report_face(g, x_first ? &hit->other : &hit->face, C2D_ON_WALL);
    deflect_on_grid(g->velocity, !x_first, true);
}

/* Most slides along an axis end before the next line, and need no cast. */
C2D_INLINE bool slide_within_cells(grid_mover *g, int axis, double distance) {
    double to = (float)(g->ideal[axis] + distance);
    if (to > c2d_cell_entry(&g->grid.axes[axis], g->next[axis])) {
        return false;
    }
    bool moves = to != g->at[axis];
    g->at[axis] = to;
    list_position(g, moves);
    return true;
}

/* As c2d_slide(). A hit means that it landed on `floor`. */
C2D_INLINE c2d_clip_answer slide_on_grid(grid_mover *g, c2d_cell_face *floor) {
    c2d_cell_face followed = {.axis = NO_AXIS};
    double heading[2] = {g->wish[0], g->wish[1]};
    for (int turn = 0; turn < MAX_GRID_TURNS; turn++) {
        double start[2] = {g->at[0], g->at[1]};
        double ideal_start = g->ideal[0] + g->ideal[1];
        c2d_grid_hit hit;
        c2d_clip_answer answer = advance_on_grid(g, heading, followed.axis, &hit);
        if (C2D_UNLIKELY(g->options->enter_gaps && turn > 0 &&
                         !passed_no_gap(g, &followed, start[1 - followed.axis]))) {
            return C2D_CLIP_UNSURE;
        }
        if (answer != C2D_CLIP_HIT) {
            return answer;
        }
        if (hit.pinched) {
            stop_in_corner(g, &hit);
            return g->vertical == NO_AXIS ? C2D_CLIP_MISS : C2D_CLIP_UNSURE;
        }
        int a = hit.face.axis;
        g->wish[0] *= 1 - hit.fraction;
        g->wish[1] *= 1 - hit.fraction;
        g->elapsed += (1 - g->elapsed) * hit.fraction;
        uint32_t kind = a != g->vertical ? C2D_ON_WALL : g->rising ? C2D_ON_CEILING : C2D_ON_FLOOR;
        report_face(g, &hit.face, kind);
        if (kind != C2D_ON_WALL && (!g->rising || g->options->corner_correction != 0)) {
            *floor = hit.face;
            return g->rising ? C2D_CLIP_UNSURE : C2D_CLIP_HIT;
        }
        bool in_crease = turn > 0 && ((g->at[0] == start[0] && g->at[1] == start[1]) ||
                                      g->ideal[0] + g->ideal[1] - ideal_start <=
                                          C2D_STATIONARY_ULPS * grid_mover_ulp(g));
        heading[0] = g->wish[0];
        heading[1] = g->wish[1];
        deflect_on_grid(heading, a, in_crease);
        deflect_on_grid(g->velocity, a, in_crease);
        if (heading[1 - a] == 0) {
            return C2D_CLIP_MISS;
        }
        followed = hit.face;
        if (!g->options->enter_gaps && slide_within_cells(g, 1 - a, heading[1 - a])) {
            return C2D_CLIP_MISS;
        }
    }
    return C2D_CLIP_UNSURE;
}

/* As c2d_snap_to_floor() at a touching depth, for a mover that is flush or well above the floor. */
C2D_INLINE c2d_clip_answer find_grid_floor(grid_mover *g, c2d_cell_face *floor) {
    int a = g->vertical;
    int b = 1 - a;
    const c2d_grid_axis *axis = &g->grid.axes[a];
    int32_t line = g->next[a];
    double level = c2d_cell_entry(axis, line);
    *floor = (c2d_cell_face){a, line, covered_cells(g, b)};
    if (level - g->at[a] > 2 * C2D_TOUCHING_ULPS * grid_mover_ulp(g) ||
        !c2d_line_is_blocked(&g->grid, a, line, floor->across)) {
        return C2D_CLIP_MISS;
    }
    g->ideal[a] = level;
    g->ideal[b] = g->at[b];
    return flush_position(g, a, line) == g->at[a]
               ? c2d_keep_flat_side(&g->grid, floor, g->at[b], true)
               : C2D_CLIP_UNSURE;
}

/* Whether a box that has walked into a wall has a full cell of it just above its step height. */
static bool is_too_high_to_step(const grid_mover *g, const c2d_cell_face *wall) {
    int a = g->vertical;
    float option = g->options->step_height;
    double step = option == C2D_MOVE_AUTO ? g->extent[a] / 4 : option;
    double lift = step + C2D_JITTER_ULPS * grid_mover_ulp(g);
    int32_t cell = c2d_leading_cell(&g->grid.axes[a], g->at[a] - lift);
    return step == 0 ||
           (g->grid.radius == 0 && lift < g->extent[a] &&
            c2d_line_is_blocked(&g->grid, wall->axis, wall->line, (c2d_cell_span){cell, cell}));
}

/* As walk_on_floor(), for one stride. A hit means that it still stands on `floor`. */
C2D_INLINE c2d_clip_answer walk_on_grid(grid_mover *g, c2d_cell_face *floor) {
    int b = 1 - g->vertical;
    double run = g->wish[b];
    if (run == 0) {
        return C2D_CLIP_HIT;
    }
    if (C2D_UNLIKELY(run > g->extent[b])) {
        return C2D_CLIP_UNSURE;
    }
    double start = g->at[b];
    double stride[2] = {0, 0};
    stride[b] = run;
    c2d_grid_hit hit;
    c2d_clip_answer answer = advance_on_grid(g, stride, g->vertical, &hit);
    if (C2D_UNLIKELY(answer == C2D_CLIP_UNSURE || !passed_no_gap(g, floor, start))) {
        return C2D_CLIP_UNSURE;
    }
    if (answer == C2D_CLIP_HIT) {
        if (C2D_UNLIKELY(!is_too_high_to_step(g, &hit.face))) {
            return C2D_CLIP_UNSURE;
        }
        g->elapsed += (1 - g->elapsed) * (run * hit.fraction / run);
        report_face(g, &hit.face, C2D_ON_WALL);
        g->velocity[b] = c2d_min(g->velocity[b], 0);
    }
    floor->across = covered_cells(g, b);
    return c2d_keep_flat_side(&g->grid, floor, g->at[b], true);
}

/* As c2d_travel(). A hit means that it ends on `floor`. */
C2D_INLINE c2d_clip_answer travel_on_grid(grid_mover *g, c2d_cell_face *floor) {
    bool may_land = g->vertical != NO_AXIS && !g->rising;
    c2d_clip_answer standing = may_land ? find_grid_floor(g, floor) : C2D_CLIP_MISS;
    if (standing == C2D_CLIP_HIT && g->wish[g->vertical] > 0) {
        report_face(g, floor, C2D_ON_FLOOR);
    } else if (standing == C2D_CLIP_MISS) {
        standing = slide_on_grid(g, floor);
    }
    if (standing == C2D_CLIP_HIT) {
        return walk_on_grid(g, floor);
    }
    return standing == C2D_CLIP_MISS && may_land ? find_grid_floor(g, floor) : standing;
}

/* `floor` may be NULL. */
C2D_INLINE void write_grid_result(grid_mover *g, const c2d_cell_face *floor,
                                  c2d_move_result *result) {
    c2d_empty_move_result(result);
    if (floor) {
        g->elapsed = 1;
        g->state |= C2D_ON_FLOOR;
        g->velocity[g->vertical] = c2d_min(g->velocity[g->vertical], 0);
        describe_face(g, floor, C2D_ON_FLOOR, &result->floor);
    }
    result->state = g->state;
    result->position = unmirrored(g, g->at);
    result->velocity = unmirrored(g, g->velocity);
    result->contact_count = g->contact_count;
    result->path_count = g->path_count;
}

/* Whether the options ask for nothing but slides, and any up lies along an axis. */
C2D_INLINE bool options_suit_grid(const c2d_move_options *options) {
    uint32_t harmless = C2D_MOVE_DRY_RUN | C2D_MOVE_DROP_THROUGH | C2D_MOVE_NO_PUSHING |
                        C2D_MOVE_LEVEL_SPEED | C2D_MOVE_STOP_AT_CEILINGS;
    return !(options->flags & ~harmless) && (options->up.x == 0 || options->up.y == 0) &&
           (options->filter || options->response == C2D_RESPONSE_SLIDE);
}

C2D_INLINE bool is_unrotated(const c2d_pose *pose) { return pose->c == 1 && pose->s == 0; }

/* Whether the shape's core is its own bounds. */
C2D_INLINE bool is_rounded_box(const c2d_convex *convex) {
    return convex->tag == C2D_TAG_RECT || convex->tag == C2D_TAG_CIRCLE ||
           (convex->tag == C2D_TAG_SEGMENT &&
            (convex->core.min.x == convex->core.max.x || convex->core.min.y == convex->core.max.y));
}

/* Mirrors one axis so that the motion along it is not negative. */
C2D_INLINE void orient_axis(grid_mover *g, int a, double position, double motion, double up,
                            double velocity) {
    double sign = copysign(1, C2D_LIKELY(motion != 0) ? motion : -up);
    g->signs[a] = sign;
    g->at[a] = g->ideal[a] = sign * position;
    g->wish[a] = fabs(motion);
    g->velocity[a] = sign * velocity;
    g->grid.axes[a].mirror = -(sign < 0);
}

/* `low` and `high` bound the mover's core about its position. */
C2D_INLINE void lay_axis(grid_mover *g, int a, const c2d_tilemap *map, double origin, double low,
                         double high) {
    c2d_grid_axis *axis = &g->grid.axes[a];
    double sign = g->signs[a];
    axis->size = a ? map->tile_size.y : map->tile_size.x;
    axis->inverse_size = a ? map->inverse_size.y : map->inverse_size.x;
    axis->entry = sign * origin - c2d_max(sign * low, sign * high) - g->grid.radius;
    axis->exit = sign * origin - c2d_min(sign * low, sign * high) + g->grid.radius + axis->size;
}

C2D_INLINE c2d_cell_span cells_near_move(const grid_mover *g, int a, double margin) {
    return c2d_cells_near(&g->grid.axes[a], g->at[a], g->at[a] + g->wish[a], margin);
}

/* Lays the grid on `g->map`. False unless that has only full cells near the move. */
C2D_INLINE bool lay_grid(grid_mover *g, const c2d_collider *self) {
    const c2d_convex *convex = &self->shape->convex;
    const c2d_pose *pose = &g->map->pose;
    const c2d_tilemap *map = c2d_tilemap_of(g->map->shape);
    c2d_dvec overhang = map->overhang_in_use;
    double reach = c2d_move_reach(convex, (c2d_dvec){g->wish[0], g->wish[1]});
    double magnitude = c2d_grid_magnitude(map, pose, &self->pose, reach);
    if (C2D_UNLIKELY(!c2d_grid_is_exact(map, pose, convex, magnitude))) {
        return false;
    }
    lay_axis(g, 0, map, pose->x, convex->core.min.x, convex->core.max.x);
    lay_axis(g, 1, map, pose->y, convex->core.min.y, convex->core.max.y);
    g->grid.epsilon = 0x1p-41 * magnitude + 0x1p-34 * reach;
    /* It covers 8 ulps of the position, and the margins of a cast. */
    double margin = 0x1p-20 * magnitude + 0x1p-12 * reach;
    g->grid.window = c2d_block_of(&g->grid, 0, cells_near_move(g, 0, margin + overhang.x),
                                  cells_near_move(g, 1, margin + overhang.y));
    /* A round corner can catch on a one-way cell from its open side. */
    bool takes_one_way =
        convex->radius == 0 && !g->options->filter && !(g->options->flags & C2D_MOVE_DROP_THROUGH);
    return c2d_load_window(&g->grid, map, takes_one_way ? self->options.mask : 0);
}

/* Lays the grid on the one map that has cells near the move, or on any if none has. */
C2D_INLINE bool choose_grid_map(grid_mover *g, const c2d_collider *self,
                                const c2d_near_maps *nearby) {
    uint32_t count = nearby->count;
    uint32_t filled = count;
    /* A map with cells is set aside, to be laid again once the others have proved empty. */
    uint32_t i = 0;
    do {
        g->map = &nearby->maps[i < count ? i : filled];
        if (C2D_UNLIKELY(!lay_grid(g, self))) {
            return false;
        }
        if (count > 1 && i < count &&
            (g->grid.has_one_way || c2d_block_has_bits(&g->grid, g->grid.rows, g->grid.window))) {
            if (C2D_UNLIKELY(filled < count)) {
                return false;
            }
            filled = i;
        }
    } while (++i < count + (filled < count));
    return c2d_is_plain_map(g->map, self->options.mask);
}

/* Whether the filter, which is asked once for each run of equal tiles, wants only slides. */
static bool filter_slides(const c2d_transaction *transaction, const grid_mover *g, c2d_id self) {
    const c2d_tilemap *map = c2d_tilemap_of(g->map->shape);
    c2d_grid_block window = g->grid.window;
    uint32_t asked = 0;
    bool slides = true;
    c2d_transaction_open(transaction);
    for (int32_t row = window.rows.first; slides && row <= window.rows.last; row++) {
        uint64_t bits = g->grid.rows[row - window.rows.first];
        for (; bits && slides; bits &= bits - 1) {
            int32_t col = window.cols.first + (int32_t)c2d_lowest_bit64(bits);
            uint32_t tile = c2d_tilemap_cell(map, (uint32_t)(row * map->cols + col));
            slides = tile == asked || g->options->filter(g->options->filter_context, self,
                                                         g->map->id, tile) == C2D_RESPONSE_SLIDE;
            asked = tile;
        }
    }
    c2d_transaction_close(transaction);
    return slides;
}

/* Holds the mover all along a motion, and `headroom` above and below, with 12 ulps to spare. */
C2D_INLINE c2d_box box_of_move(const c2d_collider *self, c2d_vec2 motion, float headroom) {
    const c2d_convex *convex = &self->shape->convex;
    c2d_f4 at = c2d_f4_set(self->pose.x, self->pose.y, self->pose.x, self->pose.y);
    c2d_f4 way = c2d_f4_set(motion.x, motion.y, motion.x, motion.y);
    c2d_f4 core = c2d_f4_load(&convex->core);
    c2d_f4 radius = c2d_f4_add(c2d_f4_splat(convex->radius), c2d_f4_set(0, headroom, 0, headroom));
    c2d_f4 size = c2d_f4_add(c2d_f4_add(c2d_f4_abs(at), c2d_f4_abs(way)),
                             c2d_f4_add(c2d_f4_abs(core), radius));
    size = c2d_f4_add(size, c2d_f4_swap_pairs(size));
    size = c2d_f4_add(size, c2d_f4_swap_halves(size));
    /* Negating the lower sides makes all four grow alike. */
    c2d_f4 lower = c2d_f4_set(-0.0F, -0.0F, 0, 0);
    c2d_f4 growth = c2d_f4_add(c2d_f4_max(c2d_f4_xor(way, lower), c2d_f4_splat(0)),
                               c2d_f4_add(radius, c2d_f4_mul(size, c2d_f4_splat(0x1p-19F))));
    c2d_box box;
    c2d_f4_store(&box, c2d_f4_add(c2d_f4_add(at, core), c2d_f4_xor(growth, lower)));
    return box;
}

/* False unless all that is near the move is a few unrotated maps. */
C2D_INLINE bool find_near_maps(const c2d_world *world, const c2d_collider *self, c2d_vec2 motion,
                               float headroom, c2d_near_maps *nearby) {
    nearby->region = box_of_move(self, motion, headroom);
    nearby->has_custom_tiles = false;
    c2d_id ids[C2D_MAX_NEAR_MAPS];
    nearby->count = c2d_world_neighbours(world, self->id, &nearby->region, ids, C2D_MAX_NEAR_MAPS);
    if (C2D_UNLIKELY(nearby->count == 0 || nearby->count > C2D_MAX_NEAR_MAPS)) {
        return false;
    }
    for (uint32_t i = 0; i < nearby->count; i++) {
        c2d_collider *map = &nearby->maps[i];
        c2d_world_read(world, ids[i], map);
        if (C2D_UNLIKELY(map->shape->convex.tag != C2D_TAG_TILEMAP || !is_unrotated(&map->pose))) {
            return false;
        }
        nearby->has_custom_tiles |= c2d_tilemap_of(map->shape)->has_custom_tiles;
    }
    return true;
}

C2D_INLINE void start_grid_mover(grid_mover *g, const c2d_transaction *transaction,
                                 const c2d_collider *self, c2d_vec2 motion) {
    const c2d_move_options *options = &transaction->options;
    const c2d_convex *convex = &self->shape->convex;
    g->options = options;
    orient_axis(g, 0, self->pose.x, motion.x, options->up.x, options->velocity.x);
    orient_axis(g, 1, self->pose.y, motion.y, options->up.y, options->velocity.y);
    g->grid.radius = convex->radius;
    g->extent[0] = (double)convex->core.max.x - convex->core.min.x + 2 * g->grid.radius;
    g->extent[1] = (double)convex->core.max.y - convex->core.min.y + 2 * g->grid.radius;
    g->elapsed = 0;
    g->vertical = options->up.y != 0 ? 1 : options->up.x != 0 ? 0 : NO_AXIS;
    g->rising = c2d_dot(c2d_widen(motion), transaction->up) > 0;
    g->state = g->contact_count = g->path_count = g->reported = 0;
}

/* It finds the maps unless `nearby` has them. Setting out first fills the waits of that search. */
static C2D_NOINLINE bool move_on_cells(const c2d_transaction *transaction, const c2d_collider *self,
                                       c2d_vec2 motion, c2d_near_maps *nearby,
                                       c2d_move_result *result) {
    grid_mover g;
    g.buffers = result;
    start_grid_mover(&g, transaction, self, motion);
    if (C2D_UNLIKELY(
            (nearby->count == 0 && !find_near_maps(transaction->world, self, motion, 0, nearby)) ||
            !choose_grid_map(&g, self, nearby))) {
        return false;
    }
    find_next_cells(&g);
    c2d_grid_block covered = c2d_block_of(&g.grid, 0, covered_cells(&g, 0), covered_cells(&g, 1));
    if (C2D_UNLIKELY(c2d_block_has_bits(&g.grid, g.grid.rows, covered) ||
                     (g.options->filter && !filter_slides(transaction, &g, self->id)))) {
        return false;
    }
    list_position(&g, true);
    c2d_cell_face floor;
    c2d_clip_answer standing = travel_on_grid(&g, &floor);
    if (standing != C2D_CLIP_UNSURE) {
        write_grid_result(&g, standing == C2D_CLIP_HIT ? &floor : NULL, result);
    }
    return standing != C2D_CLIP_UNSURE;
}

bool c2d_move_on_grid(c2d_transaction *transaction, const c2d_collider *self, c2d_vec2 motion,
                      c2d_move_result *result) {
    if (C2D_UNLIKELY(!is_rounded_box(&self->shape->convex) || !is_unrotated(&self->pose) ||
                     !options_suit_grid(&transaction->options))) {
        return false;
    }
    const c2d_convex *convex = &self->shape->convex;
    c2d_near_maps nearby;
    nearby.count = 0;
    if (convex->tag == C2D_TAG_RECT && convex->radius == 0 && transaction->up.y != 0) {
        if (C2D_UNLIKELY(
                !find_near_maps(transaction->world, self, motion, fabsf(motion.x), &nearby))) {
            return false;
        }
        if (nearby.has_custom_tiles &&
            c2d_move_on_ramps(transaction, self, motion, &nearby, result)) {
            return true;
        }
    }
    return move_on_cells(transaction, self, motion, &nearby, result);
}
