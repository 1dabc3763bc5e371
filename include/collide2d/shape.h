/** @file
 * Shapes: making them, sharing them and reading them back.
 *
 * A shape is closed and solid, lives in its own frame, and never changes (tile maps and bitmaps
 * aside), so one shape serves any number of poses, worlds and threads. Zero lengths, sizes and
 * radii are valid.
 *
 * Each call that makes a shape copies the numbers it is given and returns one reference, which the
 * caller gives up with c2d_shape_release(). Each fails with NULL on a number that is not finite or
 * is beyond ::C2D_MAX_COORDINATE, on a negative radius, and when memory runs out.
 */
#ifndef C2D_SHAPE_H
#define C2D_SHAPE_H

#include <collide2d/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A shape of any kind, reference-counted. */
typedef struct c2d_shape c2d_shape;

/** What a shape was made as. Later versions may add kinds. */
enum c2d_kind {
    C2D_KIND_NONE = 0,     /**< No shape: the answer for NULL. */
    C2D_KIND_POINT = 1,    /**< One point. */
    C2D_KIND_LINE = 2,     /**< The infinite line through two points. */
    C2D_KIND_SEGMENT = 3,  /**< Two ends. */
    C2D_KIND_CIRCLE = 4,   /**< A centre and a radius. */
    C2D_KIND_CAPSULE = 5,  /**< Two ends and a radius. */
    C2D_KIND_RECT = 6,     /**< Its least and its greatest corner. */
    C2D_KIND_POLYGON = 7,  /**< An outline and any holes; a convex one may have a radius. */
    C2D_KIND_POLYLINE = 8, /**< A chain of points and a radius; closed, it repeats its first. */
    C2D_KIND_COMPOUND = 9, /**< The union of its children. */
    C2D_KIND_TILEMAP = 10, /**< A grid of tiles. */
    C2D_KIND_BITMAP = 11   /**< A grid of pixels, each solid or empty. @since 1.1 */
};

/** Limits on shapes. */
enum c2d_shape_limit {
    C2D_MAX_POINTS = 16777216,   /**< Most points in a polygon, a polyline or a hull's input. */
    C2D_MAX_CHILDREN = 16777216, /**< Most convex parts in a compound, counted at every level. */
    C2D_MAX_NESTING = 8          /**< Most levels of compounds within compounds. */
};

/** Makes a point.
 * @fails As every constructor does.
 * @threads Any. */
C2D_API c2d_shape *c2d_point_new(float x, float y);

/** Makes the infinite line through two points.
 * @fails As every constructor does, and if the points are the same.
 * @threads Any. */
C2D_API c2d_shape *c2d_line_new(float x1, float y1, float x2, float y2);

/** Makes a segment.
 * @fails As every constructor does.
 * @threads Any. */
C2D_API c2d_shape *c2d_segment_new(float x1, float y1, float x2, float y2);

/** Makes a solid circle centred on (@p x, @p y).
 * @fails As every constructor does.
 * @threads Any. */
C2D_API c2d_shape *c2d_circle_new(float x, float y, float radius);

/** Makes a capsule: all that lies within @p radius of a segment.
 * @fails As every constructor does.
 * @threads Any. */
C2D_API c2d_shape *c2d_capsule_new(float x1, float y1, float x2, float y2, float radius);

/** Makes a rect with corners (x, y) and the float sums (x + w, y + h). Sizes may be negative.
 * @fails As every constructor does, and if a sum is out of range.
 * @threads Any. */
C2D_API c2d_shape *c2d_rect_new(float x, float y, float w, float h);

/** Makes a rect from any two opposite corners.
 * @fails As every constructor does.
 * @threads Any. */
C2D_API c2d_shape *c2d_rect_from_corners(float x1, float y1, float x2, float y2);

/** Makes a polygon, convex or concave, in either winding.
 *
 * Points may repeat, be collinear or close the outline, and the outline may touch itself. Where it
 * encloses no area it acts as its segments. Edge i runs from point i to the next.
 * @fails As every constructor does, if @p count is 0 or past ::C2D_MAX_POINTS, and with
 * ::C2D_ERROR_GEOMETRY, naming two edges, if the outline crosses itself: see c2d_polygon_filled().
 * @threads Any. */
C2D_API c2d_shape *c2d_polygon_new(const c2d_vec2 *points, size_t count);

/** Makes a polygon with holes from @p ring_count rings laid end to end in @p points.
 *
 * Ring 0 is the outline, the others are holes, and @p ring_sizes counts the points of each. Rings
 * may touch, and each may have either winding. A hole's edges belong to the polygon. An edge is
 * numbered by the place of its first point in @p points, and a hole by its ring.
 * @fails As c2d_polygon_new() does, and with ::C2D_ERROR_GEOMETRY, naming the hole, if one crosses
 * another ring, lies outside the outline or lies in another hole.
 * @threads Any. */
C2D_API c2d_shape *c2d_polygon_with_holes(const c2d_vec2 *points, const size_t *ring_sizes,
                                          size_t ring_count);

/** Which regions are solid, by how many times the rings wind around them. @since 1.1 */
enum c2d_fill_rule {
    C2D_FILL_EVEN_ODD = 0, /**< An odd number of times. */
    C2D_FILL_NON_ZERO = 1  /**< More times one way than the other. */
};

/** Makes the polygon that any rings enclose under @p rule, a ::c2d_fill_rule.
 *
 * The rings are laid out and their edges numbered as for c2d_polygon_with_holes(), but they may
 * cross, nest or lie apart. An edge with solid on both sides is interior, and one with none acts as
 * a segment. A ring that is one point adds nothing; if all are, the polygon is the first point.
 *
 * If no two edges cross between their ends, nothing is rounded. Otherwise all points and crossings
 * are rounded to a grid, whose step along each axis is one ulp of the greatest coordinate there,
 * and no edge moves by more than one step. The points read back as given.
 * @fails As c2d_polygon_with_holes() does, but never with ::C2D_ERROR_GEOMETRY; on an unknown rule;
 * and if the points with their crossings are past ::C2D_MAX_POINTS.
 * @threads Any.
 * @since 1.1 */
C2D_API c2d_shape *c2d_polygon_filled(const c2d_vec2 *points, const size_t *ring_sizes,
                                      size_t ring_count, int32_t rule);

/** Makes a convex polygon grown by @p radius, which rounds its corners.
 * @fails As c2d_hull_new() does, and with ::C2D_ERROR_GEOMETRY unless the points lie on one line or
 * go once around a convex outline without doubling back.
 * @threads Any. */
C2D_API c2d_shape *c2d_rounded_polygon_new(const c2d_vec2 *points, size_t count, float radius);

/** Makes the convex hull of a set of points, as a polygon grown by @p radius.
 *
 * Its points read back as the hull's corners, in the order that turns from +x toward +y.
 * @fails As every constructor does, and if @p count is 0 or past ::C2D_MAX_POINTS.
 * @threads Any. */
C2D_API c2d_shape *c2d_hull_new(const c2d_vec2 *points, size_t count, float radius);

/** Makes a chain of segments grown by @p radius. It may cross itself.
 *
 * If @p closed, a last edge returns to the first point; what the chain surrounds stays empty.
 * @fails As every constructor does, and if @p count is 0 or past ::C2D_MAX_POINTS.
 * @threads Any. */
C2D_API c2d_shape *c2d_polyline_new(const c2d_vec2 *points, size_t count, float radius,
                                    bool closed);

/** Makes a polygon within @p tolerance of the ellipse with centre (x, y) and semi-axes rx and ry.
 * @fails As every constructor does, and if @p tolerance is not positive or is finer than floats
 * can hold at these coordinates: about 5e-7 of the greatest.
 * @threads Any. */
C2D_API c2d_shape *c2d_ellipse_new(float x, float y, float rx, float ry, float tolerance);

/** Makes a polygon within @p tolerance of a sector of a circle: a view cone.
 *
 * The apex is (x, y). The sector is @p spread radians wide, from 0 to a full turn, and is centred
 * on the angle @p direction.
 * @fails As c2d_ellipse_new() does, and if @p spread is out of range.
 * @threads Any. */
C2D_API c2d_shape *c2d_sector_new(float x, float y, float radius, float direction, float spread,
                                  float tolerance);

/** Makes the union of @p count shapes that share one frame, and keeps a reference to each.
 *
 * They may overlap. With no children the compound is empty. c2d_shape_transformed() places a child.
 * Children are never changed. To use one that was lent as const, pass c2d_shape_retain() of it, and
 * release that afterwards.
 * @fails As every constructor does, if a child is a line or a tile map, and past
 * ::C2D_MAX_CHILDREN or ::C2D_MAX_NESTING.
 * @threads Any. */
C2D_API c2d_shape *c2d_compound_new(c2d_shape *const *children, size_t count);

/** An affine map. It sends (u, v) to (xx u + xy v + x, yx u + yy v + y). */
typedef struct c2d_affine {
    float xx; /**< What u adds to x. */
    float yx; /**< What u adds to y. */
    float xy; /**< What v adds to x. */
    float yy; /**< What v adds to y. */
    float x;  /**< Translation along x. */
    float y;  /**< Translation along y. */
} c2d_affine;

/** Makes the image of @p shape under @p map, with each point rounded to float.
 *
 * Kinds and part numbers are kept where they can be; a rect that leaves the axes becomes a polygon.
 * A map that scales evenly scales radii too. Under any other a circle would be an ellipse, so each
 * round shape is replaced by polygons within @p tolerance of its true image: one for a convex
 * shape, and for a polyline a compound with one for each edge. A convex polygon stays convex.
 * A polygon that is flattened to a line loses its holes. A bitmap gives a new one, whose pixel size
 * is what is rounded: @p map must keep or swap its axes, and move it by whole pixels of the image.
 * @fails As every constructor does, on a tile map, if a line collapses to a point, if a round shape
 * needs @p tolerance and c2d_ellipse_new() would refuse it, and with ::C2D_ERROR_GEOMETRY if
 * rounding makes an outline cross itself.
 * @threads Any. */
C2D_API c2d_shape *c2d_shape_transformed(const c2d_shape *shape, const c2d_affine *map,
                                         float tolerance);

/** Makes @p shape scaled about its origin. A negative factor mirrors: (-1, 1) turns a sprite round.
 * @fails As c2d_shape_transformed() does.
 * @threads Any. */
C2D_API c2d_shape *c2d_shape_scaled(const c2d_shape *shape, float sx, float sy, float tolerance);

/** Adds a reference, which the caller then owns, and returns @p shape. NULL gives NULL.
 * @fails Never.
 * @threads Any. */
C2D_API c2d_shape *c2d_shape_retain(const c2d_shape *shape);

/** Gives up a reference, and frees the shape with its last. NULL is ignored.
 * @fails Never.
 * @threads Any. */
C2D_API void c2d_shape_release(c2d_shape *shape);

/** Gives the shape's ::c2d_kind.
 * @fails With ::C2D_KIND_NONE on NULL.
 * @threads Any. */
C2D_API int32_t c2d_shape_kind(const c2d_shape *shape);

/** Gives the radius that the shape's points are grown by, which is 0 for most kinds.
 * @fails With a negative number on NULL.
 * @threads Any. */
C2D_API float c2d_shape_radius(const c2d_shape *shape);

/** Copies up to @p capacity of the points that define a shape, and returns how many it has.
 *
 * ::c2d_kind says what they are; a polygon's come as they were given. Compounds and tile maps have
 * none. They are in the shape's own frame.
 * @fails With 0 on NULL.
 * @threads Any. */
C2D_API size_t c2d_shape_points(const c2d_shape *shape, c2d_vec2 *points, size_t capacity);

/** Copies up to @p capacity of a polygon's ring sizes, outline first, and returns how many rings
 * it has. Other kinds have none.
 * @fails With 0 on NULL.
 * @threads Any. */
C2D_API size_t c2d_shape_rings(const c2d_shape *shape, size_t *ring_sizes, size_t capacity);

/** Lends up to @p capacity of a compound's children, and returns how many it has.
 *
 * They last as long as the compound does. Other kinds have none.
 * @fails With 0 on NULL.
 * @threads Any. */
C2D_API size_t c2d_shape_children(const c2d_shape *shape, const c2d_shape **children,
                                  size_t capacity);

/** Writes the tight bounds of @p shape under @p pose, rounded outward.
 *
 * A line's are infinite, but for the thin side of one that lies along an axis. An empty shape gives
 * an empty box. A tile map's are those of its blocking tiles, found by reading its cells.
 * @fails On NULL or a bad pose.
 * @threads Any. */
C2D_API bool c2d_shape_bounds(const c2d_shape *shape, const c2d_pose *pose, c2d_box *out);

/** Gives the area that @p shape covers. Where parts overlap, it is counted once.
 *
 * Each call measures anew, at a cost that follows the parts and the pairs of them that overlap.
 * @fails With a negative number on NULL.
 * @threads Any. */
C2D_API float c2d_shape_area(const c2d_shape *shape);

/** Writes the centre of the shape's area under @p pose, or of its length or points if it has none.
 * @fails On NULL, a bad pose, a line or an empty shape.
 * @threads Any. */
C2D_API bool c2d_shape_centroid(const c2d_shape *shape, const c2d_pose *pose, c2d_vec2 *out);

#ifdef __cplusplus
}
#endif

#endif
