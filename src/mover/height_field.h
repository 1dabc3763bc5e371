/* The cells of an unrotated tile map under an upright box, as the height of the ground at each x.
 *
 * All is in configuration space, with y mirrored if need be so that it points up. Each obstacle is
 * taken to reach down for ever, so a box with a ceiling near it is not above the ground. */
#ifndef C2D_MOVER_HEIGHT_FIELD_H
#define C2D_MOVER_HEIGHT_FIELD_H

#include "collide/traversal/tile_cell.h"
#include "mover/cell_grid.h"

/* The obstacle of a cell: a level top, and perhaps a ramp that leads up to it. */
typedef struct c2d_ground_cell {
    c2d_dvec outline[3];   /* exact, from left to right; the second is on the top */
    c2d_slanted_side ramp; /* as c2d_mover_obstacle_init() has it, or level and infinitely high */
    double slope;
    uint32_t index;
} c2d_ground_cell;

enum { C2D_MAX_GROUND_CELLS = 16 };

typedef struct c2d_height_field {
    double up;        /* 1, or -1 if y is mirrored */
    c2d_dbox box;     /* the mover's bounds about its position */
    double top;       /* of the highest cell */
    double bottom;    /* nothing is known below this position */
    double magnitude; /* c2d_grid_magnitude() */
    uint32_t count;
    c2d_ground_cell cells[C2D_MAX_GROUND_CELLS];
} c2d_height_field;

/* Where a vertical cast meets the ground. */
typedef struct c2d_ground_hit {
    const c2d_ground_cell *cell;
    bool on_ramp;         /* rather than on its top */
    double before, after; /* the heights of the cast's ends over that side */
} c2d_ground_hit;

/* A box in the world that is given by two opposite corners, as an obstacle with a level top. */
C2D_INLINE void c2d_set_level_ground(c2d_height_field *field, c2d_dvec a, c2d_dvec b,
                                     c2d_ground_cell *out) {
    double top = c2d_max(field->up * a.y, field->up * b.y) - field->box.low.y;
    double left = c2d_min(a.x, b.x) - field->box.high.x;
    out->outline[0] = (c2d_dvec){left, top};
    out->outline[1] = (c2d_dvec){left, top};
    out->outline[2] = (c2d_dvec){c2d_max(a.x, b.x) - field->box.low.x, top};
    out->ramp = (c2d_slanted_side){{0, INFINITY}, {-1, 0}};
    out->slope = 0;
    field->top = c2d_max(field->top, top);
}

/* Cuts that obstacle by a counterclockwise edge in the world. False unless the edge faces up, and
 * slopes by at most 45 degrees. */
C2D_INLINE bool c2d_set_ground_ramp(const c2d_height_field *field, c2d_dvec from, c2d_dvec to,
                                    c2d_ground_cell *out) {
    c2d_dvec direction = {field->up * (to.x - from.x), to.y - from.y};
    /* The box rests on its left corner where the ramp falls to the right. */
    size_t falls = direction.y > 0;
    const double corners[2] = {field->box.high.x, field->box.low.x};
    const double xs[2] = {c2d_max(from.x, to.x) - corners[falls],
                          c2d_min(from.x, to.x) - corners[falls]};
    double y = field->up * from.y - field->box.low.y;
    out->outline[1].x = xs[falls];
    out->outline[2 * falls].y = out->outline[1].y - fabs(direction.y);
    out->ramp = (c2d_slanted_side){{from.x - corners[falls], y}, direction};
    out->slope = direction.y / direction.x;
    return fabs(direction.y) <= -direction.x;
}

/* False unless the tile only blocks, and is a rect, or a polygon with one slanted edge whose
 * coordinates keep the sums exact. `origin` is c2d_tile_origin() in the world. */
C2D_INLINE bool c2d_set_custom_ground(c2d_height_field *field, const c2d_tile *tile, uint32_t flips,
                                      c2d_dvec origin, c2d_ground_cell *out) {
    const c2d_tile_options *options = &tile->options;
    if (C2D_UNLIKELY(!tile->shape || !c2d_shape_is_convex(tile->shape) || options->flags ||
                     (options->one_way.x != 0) | (options->one_way.y != 0) |
                         (options->conveyor.x != 0) | (options->conveyor.y != 0))) {
        return false;
    }
    const c2d_convex *convex = &tile->shape->convex;
    const c2d_vec2 *points = c2d_convex_points(convex);
    uint32_t count = c2d_convex_count(convex);
    uint32_t slanted = 0;
    uint32_t end = 0;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        uint32_t is_slanted = (points[i].x != points[before].x) & (points[i].y != points[before].y);
        slanted += is_slanted;
        end += i * is_slanted;
    }
    if (C2D_UNLIKELY(count < 3 || convex->radius > 0 || slanted > 1)) {
        return false;
    }
    c2d_vec2 local[4] = {convex->core.min, convex->core.max, points[(end ? end : count) - 1],
                         points[end]};
    c2d_dvec placed[4];
    for (int i = 0; i < 4; i++) {
        placed[i] = c2d_add(origin, c2d_widen(c2d_tile_flip_direction(flips, local[i])));
    }
    c2d_vec2 diagonal = c2d_tile_flip_direction(flips, (c2d_vec2){1, 1});
    bool mirrored = (diagonal.x != diagonal.y) != ((flips & C2D_FLIP_DIAGONAL) != 0);
    c2d_set_level_ground(field, placed[0], placed[1], out);
    return c2d_are_coarse(c2d_f4_load(&local[0]), c2d_f4_load(&local[2]), field->magnitude) &&
           (!slanted ||
            c2d_set_ground_ramp(field, placed[2 + mirrored], placed[3 - mirrored], out));
}

/* Up to eight rows of eight cells, with a byte for each row. It reads four rows at a time and
 * repeats the last to fill them up, so that up to four take no branch. */
C2D_INLINE uint64_t c2d_read_cell_block(const c2d_bit_rows *plane, const uint32_t cols[2],
                                        const uint32_t rows[2]) {
    uint64_t wanted = c2d_low_bits(cols[1] - cols[0] + 1);
    uint32_t last = rows[1] - rows[0];
    uint64_t block = 0;
    uint32_t start = 0;
    do {
        for (uint32_t i = start; i < start + 4; i++) {
            uint32_t row = i < last ? i : last;
            block |= (c2d_bit_rows_read(plane, cols[0], rows[0] + row) & wanted) << 8 * row;
        }
        start += 4;
    } while (C2D_UNLIKELY(start <= last));
    return block;
}

/* Adds a map's cells in a region of the world, in the map's order. False if they do not fit, or if
 * any is no plain ground for a mover with this mask. */
C2D_INLINE bool c2d_load_ground(c2d_height_field *field, const c2d_tilemap *map, c2d_dvec place,
                                const c2d_box *region, uint64_t mask) {
    uint32_t cols[2];
    uint32_t rows[2];
    c2d_dvec low = c2d_sub(c2d_widen(region->min), place);
    c2d_dvec high = c2d_sub(c2d_widen(region->max), place);
    c2d_dvec per_cell = map->inverse_size;
    if (!c2d_cells_in_span(low.x * per_cell.x, high.x * per_cell.x, map->cols, cols) ||
        !c2d_cells_in_span(low.y * per_cell.y, high.y * per_cell.y, map->rows, rows)) {
        return true;
    }
    if (C2D_UNLIKELY(cols[1] - cols[0] >= 8 || rows[1] - rows[0] >= 8)) {
        return false;
    }
    uint64_t full = c2d_read_cell_block(&map->planes[C2D_PLANE_FULL], cols, rows);
    uint64_t bits = full;
    if (map->has_custom_tiles) {
        /* The tiles underfoot are wanted next, and are seldom in the cache. */
        uint32_t foot = field->up > 0 ? rows[0] : rows[1];
        uint32_t ankle = field->up > 0 ? foot + (foot < rows[1]) : foot - (foot > rows[0]);
        C2D_PREFETCH(&map->cells[foot * (uint32_t)map->cols + cols[0]]);
        C2D_PREFETCH(&map->cells[ankle * (uint32_t)map->cols + cols[0]]);
        bits |= c2d_read_cell_block(&map->planes[C2D_PLANE_CUSTOM], cols, rows);
        if (C2D_UNLIKELY(
                c2d_bit_rows_union(&map->planes[C2D_PLANE_SENSOR], cols[0], rows[0], rows[1]) &
                c2d_low_bits(cols[1] - cols[0] + 1))) {
            return false;
        }
    }
    for (; bits; bits &= bits - 1) {
        if (C2D_UNLIKELY(field->count == C2D_MAX_GROUND_CELLS)) {
            return false;
        }
        uint32_t bit = c2d_lowest_bit64(bits);
        uint32_t col = cols[0] + bit % 8;
        uint32_t row = rows[0] + bit / 8;
        c2d_ground_cell *cell = &field->cells[field->count++];
        cell->index = row * (uint32_t)map->cols + col;
        if (full >> bit & 1) {
            c2d_dvec corner = c2d_add(place, c2d_tile_origin(map, 0, col, row));
            c2d_set_level_ground(field, corner, c2d_add(corner, map->tile_size), cell);
            continue;
        }
        uint32_t flips = c2d_tilemap_cell(map, cell->index);
        const c2d_tile *tile = c2d_tilemap_tile(map, flips);
        c2d_dvec origin = c2d_add(place, c2d_tile_origin(map, flips, col, row));
        if (C2D_UNLIKELY(!(tile->options.category & mask) ||
                         !c2d_set_custom_ground(field, tile, flips, origin, cell))) {
            return false;
        }
    }
    return true;
}

/* c2d_mover_cast() straight down to the height `to`. Unsure if the start may not be clear.
 *
 * Estimates choose the highest side, and only that is clipped to. They have three roundings of
 * lengths below twice the magnitude. The margin also covers 16 times c2d_cast_epsilon() of a cast
 * no longer than 1,024 magnitudes, within which sides would tie, and the 2^-16 of a fraction inside
 * which clipping is unsure. Level tops of one height tie exactly, and the first cell's is hit. */
C2D_INLINE c2d_clip_answer c2d_cast_to_ground(const c2d_height_field *field, c2d_vec2 from,
                                              float to, c2d_ground_hit *hit) {
    double ramps[C2D_MAX_GROUND_CELLS];
    double levels[C2D_MAX_GROUND_CELLS];
    double level = field->bottom;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < field->count; i++) {
        const c2d_ground_cell *cell = &field->cells[i];
        /* The span is open, and adding zero turns -0 into 0. */
        double outside = c2d_max(cell->outline[0].x - from.x, from.x - cell->outline[2].x) + 0.0;
        ramps[i] = cell->ramp.start.y + cell->slope * (from.x - cell->ramp.start.x);
        levels[i] = c2d_min(c2d_min(ramps[i], cell->outline[1].y), -copysign(INFINITY, outside));
        highest = levels[i] > level ? i : highest;
        level = c2d_max(levels[i], level);
    }
    double margin = 0x1p-28 * field->magnitude + 0x1p-14 * fabs(from.y - level);
    if (to > level + margin) {
        return C2D_CLIP_MISS;
    }
    if (C2D_UNLIKELY(level - margin < field->bottom)) {
        return C2D_CLIP_UNSURE;
    }
    const c2d_ground_cell *cell = &field->cells[highest];
    double top = cell->outline[1].y;
    uint32_t rivals = 0;
    uint32_t unlike_top = 0;
    for (uint32_t i = 0; i < field->count; i++) {
        bool is_near = levels[i] > level - margin;
        rivals += is_near;
        unlike_top += (uint32_t)(is_near & ((levels[i] < level) | (ramps[i] <= level + margin)));
    }
    hit->cell = cell;
    hit->on_ramp = top > level + margin;
    double before = from.y - top;
    double after = to - top;
    bool sure = hit->on_ramp
                    ? rivals == 1 && c2d_half_plane_height(&cell->ramp, c2d_widen(from), &before) &&
                          c2d_half_plane_height(&cell->ramp, (c2d_dvec){from.x, to}, &after)
                    : unlike_top == 0;
    if (C2D_UNLIKELY(!sure || before < 0 ||
                     from.y - level > field->box.high.y - field->box.low.y)) {
        return C2D_CLIP_UNSURE;
    }
    hit->before = before;
    hit->after = after;
    return after < 0 ? C2D_CLIP_HIT : C2D_CLIP_MISS;
}

/* Whether a position, or a corner of the ground, is surely not below the line of a side. */
C2D_INLINE bool c2d_is_on_or_over(const c2d_slanted_side *side, c2d_dvec point) {
    double height;
    return c2d_half_plane_height(side, point, &height) && height >= 0;
}

/* Whether a segment whose ends are above the ground surely stays so: it passes over each corner. */
C2D_INLINE bool c2d_clears_ground(const c2d_height_field *field, c2d_vec2 from, c2d_vec2 to) {
    c2d_dvec left = c2d_widen(from.x < to.x ? from : to);
    c2d_dvec right = c2d_widen(from.x < to.x ? to : from);
    double lowest = c2d_min(left.y, right.y);
    if (lowest >= field->top) {
        return true;
    }
    bool clear = true;
    c2d_slanted_side underside = {left, c2d_checked_add(right, c2d_neg(left), &clear)};
    for (uint32_t i = 0; i < field->count; i++) {
        for (int j = 0; j < 3; j++) {
            c2d_dvec corner = field->cells[i].outline[j];
            if (C2D_UNLIKELY((corner.x >= left.x) & (corner.x <= right.x) & (corner.y > lowest))) {
                clear &= c2d_is_on_or_over(&underside, corner);
            }
        }
    }
    return clear;
}

#endif
