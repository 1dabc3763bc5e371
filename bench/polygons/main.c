/* Concave polygons beside GEOS: point queries, building, and memory.
 *
 * Outlines are seeded coastlines, and the "spiky" one has far more noise at the finest scales. The
 * 4,096 points are spread evenly over the outline's bounds, and GEOS must agree on each. collide2d
 * answers through c2d_overlap(), with the point given by a pose. GEOS gets a prepared polygon and
 * its fastest call: the one that takes coordinates where it exists, or else points made beforehand.
 *
 * A build is c2d_polygon_new(), which checks the outline, splits it and indexes it. For GEOS it is
 * preparing a polygon made beforehand, and the first two queries, since it builds its index lazily.
 * Memory is what the allocator is asked for, the copy of the points included. */
#include "harness/bench.h"
#include "support/allocator.h"
#include "support/coastline.h"

#include <collide2d/collide2d.h>
#include <geos_c.h>
#include <stdio.h>

enum { QUERIES = 4096 };

typedef struct scene {
    c2d_vec2 *outline;
    size_t count;
    c2d_shape *polygon, *point;
    c2d_pose pose, places[QUERIES];

    GEOSContextHandle_t geos;
    GEOSGeometry *geometry, *points[QUERIES];
    const GEOSPreparedGeometry *prepared;
} scene;

static bool geos_hits(const scene *s, uint32_t i) {
#if GEOS_VERSION_MAJOR > 3 || GEOS_VERSION_MINOR >= 12
    return GEOSPreparedIntersectsXY_r(s->geos, s->prepared, s->places[i].x, s->places[i].y) == 1;
#else
    return GEOSPreparedIntersects_r(s->geos, s->prepared, s->points[i]) == 1;
#endif
}

static uint64_t query_ours(void *context, const uint32_t *order, size_t count) {
    const scene *s = context;
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        hits += c2d_overlap(s->point, &s->places[order[i]], s->polygon, &s->pose);
    }
    return hits;
}

static uint64_t query_geos(void *context, const uint32_t *order, size_t count) {
    uint64_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        hits += geos_hits(context, order[i]);
    }
    return hits;
}

static uint64_t build_ours(void *context, const uint32_t *order, size_t count) {
    (void)order, (void)count;
    scene *s = context;
    s->polygon = c2d_polygon_new(s->outline, s->count);
    bench_require(s->polygon != NULL, "%s", c2d_last_error_message());
    return s->count;
}

static uint64_t build_geos(void *context, const uint32_t *order, size_t count) {
    (void)order, (void)count;
    scene *s = context;
    s->prepared = GEOSPrepare_r(s->geos, s->geometry);
    uint64_t hits = geos_hits(s, 0);
    return hits + geos_hits(s, 1);
}

static void free_ours(void *context) {
    scene *s = context;
    c2d_shape_release(s->polygon);
    s->polygon = NULL;
}

static void free_geos(void *context) {
    scene *s = context;
    if (s->prepared) {
        GEOSPreparedGeom_destroy_r(s->geos, s->prepared);
    }
    s->prepared = NULL;
}

/* GEOS has no poses, so it gets the outline already turned. */
static void place_queries(scene *s) {
    GEOSCoordSequence *ring = GEOSCoordSeq_create_r(s->geos, (unsigned)s->count + 1, 2);
    c2d_box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i <= s->count; i++) {
        c2d_vec2 p = s->outline[i % s->count];
        double x = (double)s->pose.c * p.x - (double)s->pose.s * p.y;
        double y = (double)s->pose.s * p.x + (double)s->pose.c * p.y;
        GEOSCoordSeq_setXY_r(s->geos, ring, (unsigned)i, x, y);
        box = (c2d_box){{fminf(box.min.x, (float)x), fminf(box.min.y, (float)y)},
                        {fmaxf(box.max.x, (float)x), fmaxf(box.max.y, (float)y)}};
    }
    s->geometry =
        GEOSGeom_createPolygon_r(s->geos, GEOSGeom_createLinearRing_r(s->geos, ring), NULL, 0);
    rng random = {7};
    for (size_t i = 0; i < QUERIES; i++) {
        s->places[i] = (c2d_pose){.x = rng_float(&random, box.min.x, box.max.x), .c = 1};
        s->places[i].y = rng_float(&random, box.min.y, box.max.y);
        s->points[i] = GEOSGeom_createPointFromXY_r(s->geos, s->places[i].x, s->places[i].y);
    }
}

static scene *scene_new(size_t count, double roughness, float angle) {
    scene *s = calloc(1, sizeof *s);
    c2d_vec2 *outline = malloc(count * sizeof *outline);
    if (!s || !outline) {
        abort();
    }
    coastline(outline, count, 1, roughness);
    s->outline = outline;
    s->count = count;
    s->point = c2d_point_new(0, 0);
    c2d_pose_set(&s->pose, 0, 0, angle);
    s->geos = GEOS_init_r();
    place_queries(s);
    return s;
}

static void scene_free(scene *s) {
    free_ours(s);
    free_geos(s);
    for (size_t i = 0; i < QUERIES; i++) {
        GEOSGeom_destroy_r(s->geos, s->points[i]);
    }
    GEOSGeom_destroy_r(s->geos, s->geometry);
    GEOS_finish_r(s->geos);
    c2d_shape_release(s->point);
    free(s->outline);
    free(s);
}

static void run_queries(const char *name, size_t count, double roughness, float angle,
                        double target) {
    if (!bench_wanted(name)) {
        return;
    }
    scene *s = scene_new(count, roughness, angle);
    build_ours(s, NULL, 0);
    build_geos(s, NULL, 0);
    for (uint32_t i = 0; i < QUERIES; i++) {
        bench_require(query_ours(s, &i, 1) == query_geos(s, &i, 1), "%s: GEOS differs on point %u",
                      name, i);
    }
    bench_run(&(bench_row){.name = name,
                           .inputs = QUERIES,
                           .passes = 50,
                           .target = target,
                           .contestants = {{.name = "collide2d", .run = query_ours, .context = s},
                                           {.name = BENCH_GEOS, .run = query_geos, .context = s}}});
    scene_free(s);
}

static double run_build(size_t count, int passes, double target) {
    char name[64];
    (void)snprintf(name, sizeof name, "build %zu vertices", count);
    scene *s = scene_new(count, 0.6, 0);
    bench_row row = {.name = name,
                     .unit = BENCH_MS_PER_PASS,
                     .passes = passes,
                     .target = target,
                     .contestants = {{"collide2d", build_ours, s, free_ours},
                                     {BENCH_GEOS, build_geos, s, free_geos}}};
    double times[BENCH_MAX_CONTESTANTS];
    bench_measure(&row, times);
    bench_report(&row, times);
    scene_free(s);
    return times[0];
}

static void run_builds(void) {
    double small = run_build(10000, 10, 0);
    double large = run_build(100000, 10, 0.1);
    bench_report_limit("build 100000 over 10000", large / small, "x", 15);
    if (!bench_quick()) {
        bench_report_limit("build 1000000 over 100000", run_build(1000000, 10, 0) / large, "x", 15);
    }
}

/* The best of three times, in ms, to fill a zigzag of long slanted edges whose boxes all overlap.
 * The edge that closes it crosses every one of them. */
static double time_fill(size_t count) {
    c2d_vec2 *points = malloc(count * sizeof *points);
    if (!points) {
        abort();
    }
    for (size_t i = 0; i < count; i++) {
        float reach = i % 2 ? (float)count : 0;
        points[i] = (c2d_vec2){(float)i + reach, reach};
    }
    double best = INFINITY;
    for (int pass = 0; pass < 3; pass++) {
        double start = bench_now();
        c2d_shape_release(c2d_polygon_filled(points, &count, 1, C2D_FILL_EVEN_ODD));
        best = fmin(best, 1e3 * (bench_now() - start));
    }
    free(points);
    return best;
}

static void run_fills(void) {
    double small = time_fill(10000);
    bench_report_limit("fill 10000 crossed edges", small, "ms", 0);
    bench_report_limit("fill 100000 over 10000", time_fill(100000) / small, "x", 15);
}

static void run_memory(void) {
    scene *s = scene_new(100000, 0.6, 0);
    heap counted = {0};
    heap_install(&counted);
    build_ours(s, NULL, 0);
    double count = (double)s->count;
    bench_report_limit("memory kept, 100000", (double)counted.bytes / count, "B/vertex", 200);
    bench_report_limit("memory at peak, 100000", (double)counted.peak_bytes / count, "B/vertex",
                       200);
    free_ours(s);
    heap_uninstall();
    scene_free(s);
}

int main(int argc, char **argv) {
    bench_start(argc, argv);
    run_queries("point in 16 vertices", 16, 0.6, 0, 2);
    run_queries("point in 1000 vertices", 1000, 0.6, 0, 2);
    run_queries("point in 100000 vertices", 100000, 0.6, 0, 2.5);
    run_queries("point in 1000 vertices, rotated", 1000, 0.6, 0.7F, 0);
    run_queries("point in 10000 vertices, spiky", 10000, 0.9, 0, 0);
    if (bench_wanted("build")) {
        run_builds();
    }
    if (bench_wanted("fill")) {
        run_fills();
    }
    if (bench_wanted("memory")) {
        run_memory();
    }
    return bench_finish();
}
