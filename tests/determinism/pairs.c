/* The acts that need no world. */
#include "determinism/scenario.h"

static void note_shape(run *r, const c2d_shape *shape, const c2d_pose *pose) {
    c2d_vec2 points[LIST_ROOM];
    c2d_box bounds = {{0, 0}, {0, 0}};
    note_list(r, c2d_shape_points(shape, points, LIST_ROOM), points, sizeof *points);
    c2d_shape_bounds(shape, pose, &bounds);
    note_bytes(r, &bounds, sizeof bounds);
    note_float(r, c2d_shape_radius(shape));
    note_float(r, c2d_shape_area(shape));
    if (c2d_shape_kind(shape) != C2D_KIND_LINE) {
        c2d_shape_centroid(shape, pose, points);
        note_bytes(r, points, sizeof *points);
    }
}

static void note_picture(run *r, const c2d_shape *shape, const c2d_pose *pose) {
    static char text[1 << 16];
    c2d_svg *svg = c2d_svg_new(NULL);
    c2d_svg_shape(svg, shape, pose, NULL);
    size_t length = c2d_svg_text(svg, text, sizeof text);
    note_bytes(r, text, length < sizeof text ? length : sizeof text);
    c2d_svg_free(svg);
}

void act_shapes(run *r) {
    for (int i = 0; i < 3 * SHAPE_KINDS; i++) {
        c2d_shape *shape = some_shape(r, i % SHAPE_KINDS);
        c2d_pose pose = some_pose(r, 9);
        note_bytes(r, &pose, sizeof pose);
        note_shape(r, shape, &pose);
        note_picture(r, shape, &pose);
        c2d_vec2 normal = {0, 0};
        c2d_smooth_normal(shape, &pose, pose.x, pose.y, 2 * r->unit, &normal);
        note_bytes(r, &normal, sizeof normal);
        c2d_affine shear = {1.5F, 0.25F, -0.5F, -2, r->unit, 0};
        c2d_shape *image = c2d_shape_kind(shape) >= C2D_KIND_TILEMAP
                               ? c2d_tilemap_trace(shape, r->unit)
                               : c2d_shape_transformed(shape, &shear, r->unit / 32);
        note_shape(r, image, &pose);
        c2d_shape_release(image);
        c2d_shape_release(shape);
    }
}

static void note_pair(run *r, const c2d_shape *a, const c2d_shape *b) {
    c2d_pose pa = some_pose(r, 2.5);
    c2d_pose pb = some_pose(r, 1);
    c2d_vec2 motion = some_vector(r, 6);
    c2d_contact contacts[LIST_ROOM];
    c2d_hit hits[LIST_ROOM];
    c2d_vec2 points[LIST_ROOM];
    c2d_nearest nearest = {0};
    note(r, c2d_overlap(a, &pa, b, &pb));
    note(r, c2d_penetrates(a, &pa, b, &pb));
    note(r, c2d_contains(a, &pa, b, &pb));
    note_list(r, c2d_collide(a, &pa, b, &pb, contacts), contacts, sizeof *contacts);
    note_list(r, c2d_contacts(a, &pa, b, &pb, contacts, LIST_ROOM), contacts, sizeof *contacts);
    note_list(r, c2d_crossings(a, &pa, b, &pb, points, LIST_ROOM), points, sizeof *points);
    note_float(r, c2d_distance(a, &pa, b, &pb, &nearest));
    note_bytes(r, &nearest, sizeof nearest);
    note_list(r, c2d_raycast(b, &pb, pa.x, pa.y, motion.x, motion.y, hits), hits, sizeof *hits);
    note_list(r, c2d_raycast_all(b, &pb, pa.x, pa.y, motion.x, motion.y, hits, LIST_ROOM), hits,
              sizeof *hits);
    for (uint32_t flags = 0; flags <= C2D_SWEEP_PENETRATING; flags++) {
        note_list(r, c2d_sweep(a, &pa, motion.x, motion.y, b, &pb, flags, hits), hits,
                  sizeof *hits);
    }
    float radians = rng_float(&r->random, -8, 8);
    note_list(r, c2d_sweep_turning(a, &pa, motion.x, motion.y, radians, b, &pb, hits), hits,
              sizeof *hits);
}

void act_pairs(run *r) {
    for (int i = 0; i < SHAPE_KINDS * SHAPE_KINDS; i++) {
        c2d_shape *a = some_shape(r, i / SHAPE_KINDS);
        c2d_shape *b = some_shape(r, i % SHAPE_KINDS);
        note(r, (uint64_t)i);
        note_pair(r, a, b);
        note_pair(r, a, b);
        c2d_shape_release(a);
        c2d_shape_release(b);
    }
}

void act_plain(run *r) {
    for (int i = 0; i < 500; i++) {
        c2d_pose a = some_pose(r, 1.5);
        c2d_pose b = some_pose(r, 1.5);
        c2d_pose a2 = some_pose(r, 1.5);
        c2d_pose b2 = some_pose(r, 1.5);
        c2d_vec2 size = some_vector(r, 2);
        float radius = some_length(r, 0, 1);
        note(r, c2d_overlap_point_point(a.x, a.y, b.x, b.y));
        note(r, c2d_overlap_point_segment(a.x, a.y, b.x, b.y, b2.x, b2.y));
        note(r, c2d_overlap_point_circle(a.x, a.y, b.x, b.y, radius));
        note(r, c2d_overlap_point_rect(a.x, a.y, b.x, b.y, size.x, size.y));
        note(r, c2d_overlap_segment_segment(a.x, a.y, a2.x, a2.y, b.x, b.y, b2.x, b2.y));
        note(r, c2d_overlap_segment_circle(a.x, a.y, a2.x, a2.y, b.x, b.y, radius));
        note(r, c2d_overlap_segment_rect(a.x, a.y, a2.x, a2.y, b.x, b.y, size.x, size.y));
        note(r, c2d_overlap_circle_circle(a.x, a.y, radius, b.x, b.y, radius));
        note(r, c2d_overlap_circle_rect(a.x, a.y, radius, b.x, b.y, size.x, size.y));
        note(r, c2d_overlap_rect_rect(a.x, a.y, size.y, size.x, b.x, b.y, size.x, size.y));
    }
}

void act_batches(run *r) {
    enum { COUNT = 61 };
    float x[COUNT];
    float y[COUNT];
    float radius[COUNT];
    float dx[COUNT];
    float dy[COUNT];
    uint32_t hits[LIST_ROOM];
    for (int kind = 0; kind < 4 * SHAPE_KINDS; kind++) {
        c2d_shape *shape = some_shape(r, kind % SHAPE_KINDS);
        c2d_pose pose = some_pose(r, 1);
        for (int i = 0; i < COUNT; i++) {
            c2d_pose at = some_pose(r, 3);
            x[i] = at.x;
            y[i] = at.y;
            radius[i] = some_length(r, 0, 1);
            dx[i] = some_length(r, -2, 2);
            dy[i] = some_length(r, -2, 2);
        }
        size_t count = c2d_batch_points(shape, &pose, x, y, COUNT, hits, LIST_ROOM);
        note_list(r, count, hits, sizeof *hits);
        count = c2d_batch_circles(shape, &pose, x, y, radius, COUNT, hits, LIST_ROOM);
        note_list(r, count, hits, sizeof *hits);
        count = c2d_batch_rects(shape, &pose, x, y, dx, dy, COUNT, hits, LIST_ROOM);
        note_list(r, count, hits, sizeof *hits);
        count =
            c2d_batch_moving_circles(shape, &pose, x, y, radius, dx, dy, COUNT, hits, LIST_ROOM);
        note_list(r, count, hits, sizeof *hits);
        c2d_shape_release(shape);
    }
}

void act_tiles(run *r) {
    c2d_shape *map = some_map(r, 12, 9);
    for (int i = 0; i < 4 * SHAPE_KINDS; i++) {
        c2d_shape *shape = some_shape(r, i % SHAPE_KINDS);
        c2d_pose map_pose = some_pose(r, 1);
        c2d_pose pose = some_pose(r, 6);
        c2d_cell cells[LIST_ROOM];
        note_list(r, c2d_tilemap_cell_at(map, &map_pose, pose.x, pose.y, cells), cells,
                  sizeof *cells);
        note_list(r, c2d_tilemap_cells(map, &map_pose, shape, &pose, UINT64_MAX, cells, LIST_ROOM),
                  cells, sizeof *cells);
        note(r, c2d_tilemap_push(map, i % 12, i % 9, 1, 0));
        c2d_shape_release(shape);
    }
    c2d_shape_release(map);
}
