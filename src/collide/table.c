/* The dispatch table of one instruction set, one line a pair. Each compilation takes one column.
 *
 * A word in a column names a function: `circle_polygon` under "collide" is
 * c2d_collide_circle_polygon(). `general` is the exact path through the shapes' convex parts. */
#include "collide/kernels.h"

#if C2D_BUILDS(INTERSECT)
#define TABLE c2d_intersect_row C2D_KERNEL(c2d_intersect_table)
#define CELL(intersect, collide, distance, sweep) c2d_intersect_##intersect
#elif C2D_BUILDS(COLLIDE)
#define TABLE c2d_collide_row C2D_KERNEL(c2d_collide_table)
#define CELL(intersect, collide, distance, sweep) c2d_collide_##collide
#elif C2D_BUILDS(DISTANCE)
#define TABLE c2d_distance_row C2D_KERNEL(c2d_distance_table)
#define CELL(intersect, collide, distance, sweep) c2d_distance_##distance
#elif C2D_BUILDS(SWEEP)
#define TABLE c2d_sweep_row C2D_KERNEL(c2d_sweep_table)
#define CELL(intersect, collide, distance, sweep) c2d_sweep_##sweep
#endif
#define SAME(a, i, c, d, s) [C2D_TAG_##a][C2D_TAG_##a] = CELL(i, c, d, s)
#define PAIR(a, b, i, c, d, s)                                                                     \
    [C2D_TAG_##a][C2D_TAG_##b] = CELL(i, c, d, s), [C2D_TAG_##b][C2D_TAG_##a] = CELL(i, c, d, s)

/* clang-format off */
#if defined(TABLE)
TABLE[C2D_TAG_COUNT] = {
/*                                 intersect        collide         distance        sweep */
SAME(POINT,                        circle_circle,   circle_circle,  circle_circle,  circle_circle),
PAIR(POINT,         CIRCLE,        circle_circle,   circle_circle,  circle_circle,  circle_circle),
PAIR(POINT,         SEGMENT,       circle_polygon,  circle_polygon, circle_polygon, circle_polygon),
PAIR(POINT,         RECT,          circle_rect,     circle_polygon, circle_polygon, circle_polygon),
PAIR(POINT,         POLYGON,       circle_polygon,  circle_polygon, circle_polygon, circle_polygon),
PAIR(POINT,         LARGE_POLYGON, circle_large,    circle_large,   circle_large,   circle_large),
PAIR(POINT,         LINE,          general,         general,        general,        general),
PAIR(POINT,         CONCAVE,       point_concave,   circle_outline, general,        general),
PAIR(POINT,         POLYLINE,      composite,       general,        general,        general),
PAIR(POINT,         COMPOUND,      composite,       general,        general,        general),
PAIR(POINT,         TILEMAP,       convex_tilemap,  general,        general,        convex_tilemap),
PAIR(POINT,         SHIFTED_BITMAP, convex_shifted, general,        general,        general),

SAME(CIRCLE,                       circle_circle,   circle_circle,  circle_circle,  circle_circle),
PAIR(CIRCLE,        SEGMENT,       circle_polygon,  circle_polygon, circle_polygon, circle_polygon),
PAIR(CIRCLE,        RECT,          circle_rect,     circle_polygon, circle_polygon, circle_polygon),
PAIR(CIRCLE,        POLYGON,       circle_polygon,  circle_polygon, circle_polygon, circle_polygon),
PAIR(CIRCLE,        LARGE_POLYGON, circle_large,    circle_large,   circle_large,   circle_large),
PAIR(CIRCLE,        LINE,          general,         general,        general,        general),
PAIR(CIRCLE,        CONCAVE,       circle_outline,  circle_outline, general,        general),
PAIR(CIRCLE,        POLYLINE,      circle_outline,  circle_outline, general,        general),
PAIR(CIRCLE,        COMPOUND,      composite,       compound,       general,        general),
PAIR(CIRCLE,        TILEMAP,       circle_tilemap,  convex_tilemap, general,        convex_tilemap),
PAIR(CIRCLE,        SHIFTED_BITMAP, convex_shifted, general,        general,        general),

SAME(SEGMENT,                      segment_segment, polygons,       polygons,       polygons),
PAIR(SEGMENT,       RECT,          segment_polygon, polygons,       polygons,       polygons),
PAIR(SEGMENT,       POLYGON,       segment_polygon, polygons,       polygons,       polygons),
PAIR(SEGMENT,       LARGE_POLYGON, large,           large,          large,          large),
PAIR(SEGMENT,       LINE,          general,         general,        general,        general),
PAIR(SEGMENT,       CONCAVE,       composite,       composite,      general,        general),
PAIR(SEGMENT,       POLYLINE,      composite,       composite,      general,        general),
PAIR(SEGMENT,       COMPOUND,      composite,       compound,       general,        general),
PAIR(SEGMENT,       TILEMAP,       convex_tilemap,  convex_tilemap, general,        convex_tilemap),
PAIR(SEGMENT,       SHIFTED_BITMAP, convex_shifted, general,        general,        general),

SAME(RECT,                         rect_rect,       rect_rect,      polygons,       rect_rect),
PAIR(RECT,          POLYGON,       polygons,        polygons,       polygons,       polygons),
PAIR(RECT,          LARGE_POLYGON, large,           large,          large,          large),
PAIR(RECT,          LINE,          general,         general,        general,        general),
PAIR(RECT,          CONCAVE,       composite,       composite,      general,        general),
PAIR(RECT,          POLYLINE,      composite,       composite,      general,        general),
PAIR(RECT,          COMPOUND,      composite,       compound,       general,        general),
PAIR(RECT,          TILEMAP,       rect_tilemap,    rect_tilemap,   general,        convex_tilemap),
PAIR(RECT,          SHIFTED_BITMAP, convex_shifted, general,        general,        general),

SAME(POLYGON,                      polygons,        polygons,       polygons,       polygons),
PAIR(POLYGON,       LARGE_POLYGON, large,           large,          large,          large),
PAIR(POLYGON,       LINE,          general,         general,        general,        general),
PAIR(POLYGON,       CONCAVE,       composite,       composite,      general,        general),
PAIR(POLYGON,       POLYLINE,      composite,       composite,      general,        general),
PAIR(POLYGON,       COMPOUND,      composite,       compound,       general,        general),
PAIR(POLYGON,       TILEMAP,       convex_tilemap,  convex_tilemap, general,        convex_tilemap),
PAIR(POLYGON,       SHIFTED_BITMAP, convex_shifted, general,        general,        general),

SAME(LARGE_POLYGON,                large,           large,          large,          large),
PAIR(LARGE_POLYGON, LINE,          general,         general,        general,        general),
PAIR(LARGE_POLYGON, CONCAVE,       composite,       composite,      general,        general),
PAIR(LARGE_POLYGON, POLYLINE,      composite,       composite,      general,        general),
PAIR(LARGE_POLYGON, COMPOUND,      composite,       compound,       general,        general),
PAIR(LARGE_POLYGON, TILEMAP,       general,         general,        general,        general),
PAIR(LARGE_POLYGON, SHIFTED_BITMAP, general,        general,        general,        general),

SAME(LINE,                         general,         general,        general,        general),
PAIR(LINE,          CONCAVE,       general,         general,        general,        general),
PAIR(LINE,          POLYLINE,      general,         general,        general,        general),
PAIR(LINE,          COMPOUND,      general,         general,        general,        general),
PAIR(LINE,          TILEMAP,       general,         general,        general,        general),
PAIR(LINE,          SHIFTED_BITMAP, general,        general,        general,        general),

SAME(CONCAVE,                      composite,       composite,      general,        general),
PAIR(CONCAVE,       POLYLINE,      composite,       composite,      general,        general),
PAIR(CONCAVE,       COMPOUND,      composite,       composite,      general,        general),
PAIR(CONCAVE,       TILEMAP,       general,         general,        general,        general),
PAIR(CONCAVE,       SHIFTED_BITMAP, general,        general,        general,        general),

SAME(POLYLINE,                     composite,       composite,      general,        general),
PAIR(POLYLINE,      COMPOUND,      composite,       composite,      general,        general),
PAIR(POLYLINE,      TILEMAP,       general,         general,        general,        general),
PAIR(POLYLINE,      SHIFTED_BITMAP, general,        general,        general,        general),

SAME(COMPOUND,                     composite,       compound,       general,        general),
PAIR(COMPOUND,      TILEMAP,       general,         general,        general,        general),
PAIR(COMPOUND,      SHIFTED_BITMAP, general,        general,        general,        general),

SAME(TILEMAP,                      grids,           general,        general,        general),
PAIR(TILEMAP,       SHIFTED_BITMAP, grids,          general,        general,        general),

SAME(SHIFTED_BITMAP,               grids,           general,        general,        general),
};
#endif

#if C2D_BUILDS(RAYCAST)
c2d_raycast_fn *const C2D_KERNEL(c2d_raycast_table)[C2D_TAG_COUNT] = {
[C2D_TAG_POINT]         = c2d_raycast_circle,
[C2D_TAG_CIRCLE]        = c2d_raycast_circle,
[C2D_TAG_SEGMENT]       = c2d_raycast_large,
[C2D_TAG_RECT]          = c2d_raycast_polygon,
[C2D_TAG_POLYGON]       = c2d_raycast_polygon,
[C2D_TAG_LARGE_POLYGON] = c2d_raycast_large,
[C2D_TAG_LINE]          = c2d_raycast_general,
[C2D_TAG_CONCAVE]       = c2d_raycast_general,
[C2D_TAG_POLYLINE]      = c2d_raycast_general,
[C2D_TAG_COMPOUND]      = c2d_raycast_general,
[C2D_TAG_TILEMAP]       = c2d_raycast_tilemap,
[C2D_TAG_SHIFTED_BITMAP] = c2d_raycast_general,
};
#endif
/* clang-format on */
