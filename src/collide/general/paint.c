/* Painting a shape into a map, by scan conversion of each convex part.
 *
 * The part is taken into the map's frame in doubles, which puts its boundary off by at most some
 * error e, and is grown by 4 e. So the span that it has in a row holds every centre that the true
 * part does. If both ends of the span are well inside, so is the rest, as the part is convex.
 * Otherwise the ends are moved in until an exact test holds. */
#include "base/error.h"
#include "collide/general/posed_shape.h"
#include "convex/pair.h"
#include "shape/tile_index.h"

#include <collide2d/bitmap.h>

/* Columns and rows from the first up to the end, which is not included. */
typedef struct painted_block {
    int32_t col, row, end_col, end_row;
} painted_block;

static const painted_block nothing_painted = {INT32_MAX, INT32_MAX, 0, 0};

C2D_INLINE void widen_painted_block(painted_block *block, painted_block more) {
    block->col = more.col < block->col ? more.col : block->col;
    block->row = more.row < block->row ? more.row : block->row;
    block->end_col = more.end_col > block->end_col ? more.end_col : block->end_col;
    block->end_row = more.end_row > block->end_row ? more.end_row : block->end_row;
}

static c2d_cell_region region_of_block(painted_block b) {
    return b.end_col == 0 ? (c2d_cell_region){0, 0, 0, 0}
                          : (c2d_cell_region){b.col, b.row, b.end_col - b.col, b.end_row - b.row};
}

typedef struct painter {
    c2d_search search;
    c2d_tilemap *map;
    c2d_pose pose; /* the map's */
    uint32_t tile;
    painted_block changed;
} painter;

/* Spans */

/* It leaves the bitmap to be indexed. */
C2D_INLINE void paint_pixels(c2d_bit_rows plane, uint64_t fill, int32_t row, int32_t first,
                             int32_t end, painted_block *changed) {
    int32_t start = row * (int32_t)plane.cols;
    uint32_t last = (uint32_t)(start + end - 1);
    uint64_t mask = UINT64_MAX << (uint32_t)(start + first) % 64;
    for (uint32_t word = (uint32_t)(start + first) / 64; word <= last / 64; word++) {
        uint8_t *bytes = plane.bytes + 8 * (size_t)word;
        uint64_t bits = c2d_load_bits(bytes);
        mask &= word == last / 64 ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX;
        uint64_t flips = (bits ^ fill) & mask;
        if (flips) {
            int32_t col = 64 * (int32_t)word - start;
            c2d_store_bits(bytes, bits ^ flips);
            widen_painted_block(
                changed, (painted_block){col + (int32_t)c2d_lowest_bit64(flips), row,
                                         col + (int32_t)c2d_highest_bit64(flips) + 1, row + 1});
        }
        mask = UINT64_MAX;
    }
}

static C2D_NOINLINE void paint_tiles(painter *p, int32_t row, int32_t first, int32_t end) {
    enum { TILES_PER_STORE = 64 };
    const uint32_t *cells = p->map->cells + (size_t)row * (size_t)p->map->cols;
    while (first < end && cells[first] == p->tile) {
        first++;
    }
    while (first < end && cells[end - 1] == p->tile) {
        end--;
    }
    uint32_t tiles[TILES_PER_STORE];
    for (int i = 0; i < TILES_PER_STORE; i++) {
        tiles[i] = p->tile;
    }
    for (int32_t col = first; col < end; col += TILES_PER_STORE) {
        int32_t count = end - col < TILES_PER_STORE ? end - col : TILES_PER_STORE;
        c2d_tile_index_store(p->map, (uint32_t)col, (uint32_t)row, (uint32_t)count, tiles);
        widen_painted_block(&p->changed, (painted_block){col, row, col + count, row + 1});
    }
}

static C2D_NOINLINE bool holds_cell_centre(const painter *p, const c2d_part *part, int32_t col,
                                           int32_t row) {
    c2d_vec2 centre = c2d_narrow(c2d_scale(p->map->tile_size, 0.5));
    c2d_frame frame = c2d_frame_of(&p->pose);
    frame.origin = c2d_cell_start(p->map, col, row);
    c2d_part point = c2d_thin_part(&frame, &centre, 1);
    return c2d_parts_relate(&point, part) != C2D_APART;
}

/* The sides of a part */

/* A part in the map's frame, measured from the start of the first cell. */
typedef struct brush {
    const c2d_part *part;
    c2d_dvec back;            /* the rotation whose transpose undoes the map's */
    c2d_dvec origin;          /* of the part's frame */
    double radius;            /* grown by 4 e */
    double error;             /* e */
    uint32_t lowest, highest; /* vertices */
} brush;

C2D_INLINE c2d_dvec turn_into_map(const brush *b, c2d_dvec v) {
    return (c2d_dvec){c2d_dot(b->back, v), c2d_cross(b->back, v)};
}

C2D_INLINE c2d_dvec brush_vertex(const brush *b, uint32_t i) {
    c2d_dvec turned = c2d_frame_turn(&b->part->frame, c2d_widen(c2d_part_point(b->part, i)));
    return c2d_add(b->origin, turn_into_map(b, turned));
}

/* A place takes under 32 roundings, of terms that add up to no more than the scale. */
static brush brush_of(const painter *p, const c2d_part *part) {
    const c2d_tilemap *map = p->map;
    c2d_dvec turn = {p->pose.c, p->pose.s};
    c2d_dvec apart = c2d_sub(c2d_frame_position(&part->frame), (c2d_dvec){p->pose.x, p->pose.y});
    c2d_dvec start = c2d_cell_start(map, 0, 0);
    double scale = c2d_norm1(apart) + c2d_norm1(part->frame.origin) + part->magnitude +
                   part->radius + c2d_norm1(start) + map->cell_magnitude;
    brush b = {part, c2d_scale(turn, 1 / c2d_dot(turn, turn)), .error = 0x1p-46 * scale};
    b.origin = c2d_sub(turn_into_map(&b, c2d_add(apart, c2d_frame_offset(&part->frame))), start);
    b.radius = part->radius * c2d_length(b.back) + 4 * b.error;
    double low = INFINITY;
    double high = -INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        double y = brush_vertex(&b, i).y;
        b.lowest = y < low ? i : b.lowest;
        b.highest = y >= high ? i : b.highest;
        low = c2d_min(low, y);
        high = c2d_max(high, y);
    }
    return b;
}

/* A walk up one side of a brush: round a vertex, and then along the edge from there. */
typedef struct brush_side {
    uint32_t next; /* the vertex that the edge leads to */
    c2d_dvec vertex;
    c2d_dvec from, to; /* the edge, moved out by the radius; infinitely high if there is none */
} brush_side;

static brush_side side_from_vertex(const brush *b, uint32_t i, bool is_right) {
    const c2d_part *part = b->part;
    brush_side side = {is_right ? c2d_part_next(part, i) : c2d_part_previous(part, i),
                       brush_vertex(b, i),
                       {0, INFINITY},
                       {0, INFINITY}};
    if (i != b->highest) {
        c2d_dvec edge = turn_into_map(b, c2d_part_edge(part, is_right ? i : side.next));
        c2d_dvec outward = c2d_scale(c2d_unit(c2d_right(edge)), b->radius);
        side.from = c2d_add(side.vertex, outward);
        side.to = c2d_add(brush_vertex(b, side.next), outward);
    }
    return side;
}

/* Where a side is at height y, which never falls from one call to the next. */
C2D_INLINE double follow_side(const brush *b, brush_side *side, bool is_right, double y) {
    while (C2D_UNLIKELY(y >= side->to.y)) {
        *side = side_from_vertex(b, side->next, is_right);
    }
    if (y >= side->from.y) {
        double share = (y - side->from.y) / (side->to.y - side->from.y);
        return side->from.x + share * (side->to.x - side->from.x);
    }
    double rise = y - side->vertex.y;
    double reach = sqrt(c2d_max((b->radius - rise) * (b->radius + rise), 0));
    return is_right ? side->vertex.x + reach : side->vertex.x - reach;
}

/* How many of `count` cells have their centres before a place. */
C2D_INLINE int32_t centres_before(double place, double per_cell, int32_t count) {
    return (int32_t)c2d_clamp(place * per_cell + 0.5, 0, count);
}

/* A centre is in the true part if a disc of 6 e round it is in the brush. The sides of a convex
 * shape of size S have a slope of at most S / d at a distance d from its top and bottom. So the
 * disc fits if d times the room to either side is more than 24 e S. */
static bool paint_part(c2d_search *search, const c2d_part *part) {
    painter *p = (painter *)search;
    c2d_tilemap *map = p->map;
    const brush b = brush_of(p, part);
    const c2d_dvec size = map->tile_size;
    const c2d_dvec per_cell = map->inverse_size;
    const c2d_bit_rows plane = map->planes[C2D_PLANE_FULL];
    const uint64_t fill = p->tile ? UINT64_MAX : 0;
    brush_side left = side_from_vertex(&b, b.lowest, false);
    brush_side right = side_from_vertex(&b, b.lowest, true);
    double bottom = left.vertex.y - b.radius + 2 * b.error;
    double top = brush_vertex(&b, b.highest).y + b.radius - 2 * b.error;
    double doubt = 24 * b.error * 4 * (part->magnitude + b.radius);
    int32_t end_row = centres_before(top, per_cell.y, map->rows);
    painted_block pixels = nothing_painted;
    for (int32_t row = centres_before(bottom, per_cell.y, map->rows); row < end_row; row++) {
        double y = (row + 0.5) * size.y;
        double low = follow_side(&b, &left, false, y);
        double high = follow_side(&b, &right, true, y);
        int32_t first = centres_before(low, per_cell.x, (int32_t)plane.cols);
        int32_t end = centres_before(high, per_cell.x, (int32_t)plane.cols);
        double room = c2d_min((first + 0.5) * size.x - low, high - (end - 0.5) * size.x);
        if (C2D_UNLIKELY(room * c2d_min(y - bottom, top - y) <= doubt)) {
            while (first < end && !holds_cell_centre(p, part, first, row)) {
                first++;
            }
            while (first + 1 < end && !holds_cell_centre(p, part, end - 1, row)) {
                end--;
            }
        }
        if (first < end && map->cells) {
            paint_tiles(p, row, first, end);
        } else if (first < end) {
            paint_pixels(plane, fill, row, first, end, &pixels);
        }
    }
    c2d_cell_region r = region_of_block(pixels);
    if (r.cols > 0) {
        c2d_tile_index_pixels(map, (uint32_t)r.col, (uint32_t)r.row, (uint32_t)r.cols,
                              (uint32_t)r.rows);
        widen_painted_block(&p->changed, pixels);
    }
    return true;
}

static bool check_brush(const char *function, const c2d_shape *map, const c2d_shape *shape,
                        uint32_t tile) {
    if (!c2d_check_pointer(function, "shape", shape)) {
        return false;
    }
    if (shape == map || shape->convex.tag == C2D_TAG_LINE) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "shape is %s",
                        shape == map ? "the map itself" : "a line, which has no inside to paint");
    }
    return !(tile & (C2D_TILE_ID_MASK + 1)) ||
           c2d_fail(C2D_ERROR_ARGUMENT, function,
                    "tile is 0x%08X, whose bit 28 is neither id nor flip", (unsigned)tile);
}

bool c2d_tilemap_paint(c2d_shape *map, const c2d_pose *map_pose, const c2d_shape *shape,
                       const c2d_pose *pose, uint32_t tile, c2d_cell_region *changed) {
    painter p = {.search.visit = paint_part,
                 .map = (c2d_tilemap *)map,
                 .tile = tile & C2D_TILE_ID_MASK ? tile : 0,
                 .changed = nothing_painted};
    c2d_pose placed;
    if (!c2d_check_tilemap(__func__, map) ||
        !c2d_check_pose(__func__, "map_pose", map_pose, &p.pose) ||
        !check_brush(__func__, map, shape, tile) ||
        !c2d_check_pose(__func__, "pose", pose, &placed)) {
        return false;
    }
    c2d_box box = c2d_shape_extent(map);
    c2d_vec2 corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    c2d_part extent = c2d_part_of(corners, 4, 0, &p.pose);
    p.search.probe = &extent;
    c2d_visit_parts(shape, &placed, &p.search);
    if (changed) {
        *changed = region_of_block(p.changed);
    }
    return true;
}
