/* The shortest push of an upright box out of full cells, exactly.
 *
 * Along each axis, such a push is either zero or leaves a side of the box on a grid line. The
 * search tries those shifts along y, nearest first. For each, the union of the rows under the box
 * gives the nearest shift along x. Other tiles are left out, which can only shorten the push, so it
 * stands if it ends clear of them. */
#include "collide/kernels.h"
#include "collide/tiles/cells.h"
#include "collide/tiles/results.h"

/* The columns that are read start this far before the box. */
enum { WINDOW_LEAD = 16, WIDEST_PUSHED_BOX = C2D_BIT_RUN - 2 * WINDOW_LEAD };

/* Sides are numbered as extents are. Runs here may reach beyond the map. */
typedef struct pushed_box {
    const c2d_tilemap *map;
    double extents[4];
    double sunk[4];       /* how far each side is into its outermost cells: up to one whole cell */
    c2d_cell_run own[2];  /* the columns and the rows that it is in, and not only touches */
    int32_t aligned[2];   /* how many it is in while a side is on a grid line */
    uint32_t window_col;  /* the window's first column in the map, */
    uint32_t window_skip; /* how many of its columns come before that, */
    uint64_t window_mask; /* and which are in the map */
} pushed_box;

typedef struct box_shift {
    double length_squared;
    double along[2];
    c2d_cell_run cells[2];
} box_shift;

/* False unless the box is exactly placed, over the map, and not too large. */
C2D_INLINE bool pushed_box_init(pushed_box *box, const c2d_box *core, const c2d_pose *pose,
                                const c2d_tilemap *map, const c2d_pose *map_pose) {
    uint32_t exact = 15;
    c2d_d4 extents = c2d_place_box(core, pose, map_pose, &exact);
    c2d_d4 sizes = c2d_add_exactly(extents, c2d_d4_swap_halves(extents), &exact);
    c2d_d4 outermost = c2d_outermost_cells(map, extents, C2D_TIE_BREAK);
    c2d_d4 spanned = c2d_outermost_cells(map, sizes, C2D_TIE_BREAK);
    c2d_d4 outside = c2d_d4_sub(c2d_d4_set(-map->cols, -map->rows, 0, 0), outermost);
    if (exact != 15 || c2d_d4_greatest(outside) > 0 ||
        c2d_d4_greatest(spanned) >= WIDEST_PUSHED_BOX - 1) {
        return false;
    }
    int32_t cells[4];
    int32_t spans[4];
    c2d_d4_truncate(cells, outermost);
    c2d_d4_truncate(spans, spanned);
    box->map = map;
    c2d_d4_store(box->extents, extents);
    c2d_d4_store(box->sunk,
                 c2d_d4_sub(extents, c2d_d4_mul(outermost, c2d_d4_load_twice(&map->tile_size))));
    for (int axis = 0; axis < 2; axis++) {
        box->own[axis] = (c2d_cell_run){-1 - cells[axis], cells[axis + 2]};
        box->aligned[axis] = spans[axis] + 1;
    }
    int32_t first = box->own[0].first - WINDOW_LEAD;
    int32_t left = map->cols - first;
    box->window_skip = first < 0 ? (uint32_t)-first : 0;
    box->window_col = (uint32_t)first + box->window_skip;
    box->window_mask = c2d_low_bits(left < C2D_BIT_RUN ? (uint32_t)left : C2D_BIT_RUN);
    return true;
}

/* The window's columns in which any of some rows has a cell of a plane. */
C2D_INLINE uint64_t window_columns(const pushed_box *box, c2d_tile_plane plane, c2d_cell_run rows) {
    int32_t first = rows.first > 0 ? rows.first : 0;
    int32_t last = rows.last < box->map->rows ? rows.last : box->map->rows - 1;
    if (C2D_UNLIKELY(first > last)) {
        return 0;
    }
    uint64_t columns = c2d_bit_rows_union(&box->map->planes[plane], box->window_col,
                                          (uint32_t)first, (uint32_t)last);
    return columns << box->window_skip & box->window_mask;
}

C2D_INLINE uint64_t window_run(const pushed_box *box, c2d_cell_run cols) {
    return c2d_run_mask(cols) << (cols.first - box->own[0].first + WINDOW_LEAD);
}

/* The cells that the box is in once it has drawn a side back by `lines` more grid lines than one.
 */
C2D_INLINE c2d_cell_run run_after_retreat(const pushed_box *box, int32_t side, int32_t lines) {
    c2d_cell_run own = box->own[side % 2];
    int32_t count = box->aligned[side % 2];
    int32_t first = side < 2 ? own.first + 1 + lines : own.last - lines - count;
    return (c2d_cell_run){first, first + count - 1};
}

/* Offers the nearest free place in some rows. The search along x stops short of the window's ends,
 * as if there were room there. */
C2D_INLINE void try_rows(const pushed_box *box, c2d_cell_run rows, double dy, box_shift *best) {
    uint64_t columns = window_columns(box, C2D_PLANE_FULL, rows);
    box_shift shift = {dy * dy, {0, dy}, {box->own[0], rows}};
    if (columns & window_run(box, box->own[0])) {
        uint64_t blocked = columns; /* the first columns of the places that are not free */
        for (int32_t i = 1; i < box->aligned[0]; i++) {
            blocked |= columns >> i;
        }
        int32_t back = WINDOW_LEAD + box->own[0].last - box->own[0].first - box->aligned[0];
        int32_t lines[2] = {
            (int32_t)c2d_lowest_bit64(~blocked >> (WINDOW_LEAD + 1) | 1U << (WINDOW_LEAD - 2)),
            63 - (int32_t)c2d_highest_bit64(~blocked << (63 - back) | 1ULL << (65 - WINDOW_LEAD))};
        double lengths[2] = {box->sunk[0] + lines[0] * box->map->tile_size.x,
                             box->sunk[2] + lines[1] * box->map->tile_size.x};
        int32_t leftward = lengths[1] < lengths[0];
        shift.along[0] = (1 - 2 * leftward) * lengths[leftward];
        shift.length_squared += lengths[leftward] * lengths[leftward];
        shift.cells[0] = run_after_retreat(box, 2 * leftward, lines[leftward]);
    }
    const box_shift *both[2] = {best, &shift};
    *best = *both[shift.length_squared < best->length_squared];
}

/* False if the push may be longer than the window allows. */
C2D_INLINE bool find_box_push(const pushed_box *box, box_shift *best) {
    c2d_dvec size = box->map->tile_size;
    double reach = (WINDOW_LEAD - 2) * c2d_min(size.x, size.y);
    double next[2] = {box->sunk[1], box->sunk[3]};
    int32_t lines[2] = {0, 0};
    *best = (box_shift){.length_squared = reach * reach};
    try_rows(box, box->own[1], 0, best);
    for (;;) {
        int32_t downward = next[1] < next[0];
        double length = next[downward];
        if (length * length >= best->length_squared) {
            return best->length_squared < reach * reach;
        }
        try_rows(box, run_after_retreat(box, 1 + 2 * downward, lines[downward]++),
                 (1 - 2 * downward) * length, best);
        next[downward] += size.y;
    }
}

/* The stretch of one side of the pushed box that lies against full cells. */
typedef struct box_face {
    c2d_dvec ends[2];
    uint32_t cell;
} box_face;

/* The side must be on a grid line. False if no full cell is against it. */
static bool find_box_face(const pushed_box *box, const box_shift *shift, int32_t side,
                          box_face *out) {
    const c2d_tilemap *map = box->map;
    int32_t axis = side % 2;
    int32_t counts[2] = {map->cols, map->rows};
    int32_t strides[2] = {1, map->cols};
    double sizes[2] = {map->tile_size.x, map->tile_size.y};
    int32_t line = side < 2 ? shift->cells[axis].first : shift->cells[axis].last + 1;
    int32_t across = line - (side < 2);
    c2d_cell_run run = shift->cells[!axis];
    run.first = run.first > 0 ? run.first : 0;
    run.last = run.last < counts[!axis] ? run.last : counts[!axis] - 1;
    uint64_t filled = 0;
    for (int32_t i = run.last; i >= run.first && across >= 0 && across < counts[axis]; i--) {
        uint32_t cell = (uint32_t)(across * strides[axis] + i * strides[!axis]);
        filled = 2 * filled + (c2d_bit_rows_run(&map->planes[C2D_PLANE_FULL], cell) & 1);
    }
    if (filled == 0) {
        return false;
    }
    int32_t first = run.first + (int32_t)c2d_lowest_bit64(filled);
    int32_t end = run.first + (int32_t)c2d_highest_bit64(filled) + 1;
    double ends[2][2];
    ends[0][axis] = ends[1][axis] = line * sizes[axis];
    ends[0][!axis] = c2d_max(first * sizes[!axis], shift->along[!axis] - box->extents[!axis]);
    ends[1][!axis] = c2d_min(end * sizes[!axis], shift->along[!axis] + box->extents[2 + !axis]);
    *out = (box_face){{{ends[0][0], ends[0][1]}, {ends[1][0], ends[1][1]}},
                      (uint32_t)(across * strides[axis] + first * strides[!axis])};
    return true;
}

/* Each part of a shortest push ends against a face. Of two faces, the far ends are the outermost.
 */
C2D_INLINE bool find_pushed_faces(const pushed_box *box, const box_shift *shift, box_face *out) {
    int32_t longer = fabs(shift->along[1]) > fabs(shift->along[0]);
    int32_t sides[2] = {shift->along[0] > 0 ? 0 : 2, shift->along[1] > 0 ? 1 : 3};
    box_face other;
    if (!find_box_face(box, shift, sides[longer], out)) {
        return false;
    }
    if (shift->along[!longer] != 0 && find_box_face(box, shift, sides[!longer], &other)) {
        out->ends[sides[!longer] >= 2] = other.ends[sides[longer] < 2];
    }
    return true;
}

/* For a box that penetrates nothing: a side that rests against full cells, or -1. */
C2D_INLINE int32_t find_resting_face(const pushed_box *box, const box_shift *shift, box_face *out) {
    c2d_d4 sizes = c2d_d4_load_twice(&box->map->tile_size);
    c2d_d4 lines = c2d_d4_add(
        c2d_outermost_cells(box->map, c2d_d4_load(box->extents), C2D_TIE_BREAK), c2d_d4_splat(1));
    uint32_t on_lines = c2d_d4_equal_bits(c2d_d4_mul(lines, sizes), c2d_d4_load(box->extents));
    for (; on_lines; on_lines &= on_lines - 1) {
        int32_t side = (int32_t)c2d_lowest_bit(on_lines);
        if (find_box_face(box, shift, side, out)) {
            return side;
        }
    }
    return -1;
}

bool c2d_collide_rect_tilemap(C2D_PAIR_PARAMETERS, c2d_contact *out) {
    const c2d_tilemap *map = c2d_tilemap_of(b);
    pushed_box box;
    box_shift shift;
    box_face face;
    if (b->convex.tag != C2D_TAG_TILEMAP || c2d_upright_bits(pa, pb) != C2D_BOTH_ARE_UPRIGHT ||
        map->has_overhang || !pushed_box_init(&box, &a->convex.core, pa, map, pb) ||
        !find_box_push(&box, &shift) ||
        (map->has_custom_tiles && window_columns(&box, C2D_PLANE_CUSTOM, shift.cells[1]) &
                                      window_run(&box, shift.cells[0]))) {
        return c2d_collide_convex_tilemap(a, pa, b, pb, out);
    }
    double depth = sqrt(shift.length_squared);
    c2d_dvec push = {shift.along[0], shift.along[1]};
    c2d_dvec normal;
    if (depth > 0 && find_pushed_faces(&box, &shift, &face)) {
        normal = (c2d_dvec){-push.x / depth, -push.y / depth};
    } else {
        int32_t side = depth > 0 ? -1 : find_resting_face(&box, &shift, &face);
        if (side < 0) {
            return c2d_intersect_rect_tilemap(a, pa, b, pb, false) &&
                   c2d_collide_convex_tilemap(a, pa, b, pb, out);
        }
        normal = c2d_axis_normal((uint32_t)side);
    }
    c2d_write_tile_contact(out, normal, depth, face.ends, pb, face.cell);
    return true;
}
