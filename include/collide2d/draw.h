/** @file
 * Debugging by looking: shapes' outlines for a game's own renderer, and pictures in SVG.
 *
 * A colour is 0xRRGGBBAA, so 0 is invisible. Coordinates are those of the world.
 */
#ifndef C2D_DRAW_H
#define C2D_DRAW_H

#include <collide2d/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Draws a straight line from (x1, y1) to (x2, y2). */
typedef void (*c2d_segment_drawer)(void *context, float x1, float y1, float x2, float y2,
                                   uint32_t color);

/** Draws the outline of a circle. A radius of 0 asks for a dot that can be seen. */
typedef void (*c2d_circle_drawer)(void *context, float x, float y, float radius, uint32_t color);

/** Where outlines go. Start from c2d_renderer_init(), then set #segment. */
typedef struct c2d_renderer {
    uint32_t size; /**< The struct's size in bytes. */
    /** How far the segments that stand for a curve may stray from it. Default: 0, which asks for
     * a 500th of its radius. */
    float tolerance;
    /** What can be seen. Segments and lines are clipped to it, and parts outside it are skipped.
     * Default: all within ::C2D_MAX_COORDINATE. */
    c2d_box view;
    void *context;              /**< Passed to each callback. Default: NULL. */
    c2d_segment_drawer segment; /**< Required. */
    /** Default: NULL, and then a circle comes as segments, and a point as one of no length. */
    c2d_circle_drawer circle;
} c2d_renderer;

/** Sets the defaults in @p renderer, whose size in bytes is @p size.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any. */
C2D_API bool c2d_renderer_init(c2d_renderer *renderer, size_t size);

/** Hands the outline of @p shape to @p renderer, without allocating.
 *
 * A composite is drawn as the union of its parts, with no seams. A tile map's one-way tiles are
 * outlined apart from the rest, and so are its sensors, at half the opacity. The callbacks must not
 * change the shape.
 * @fails On NULL, a bad pose, or a renderer with no segment callback, a bad view or a bad
 * tolerance.
 * @threads Any, if the callbacks allow. */
C2D_API bool c2d_draw_shape(const c2d_renderer *renderer, const c2d_shape *shape,
                            const c2d_pose *pose, uint32_t color);

/** Hands @p renderer an arrow from (x, y) to (x + dx, y + dy): a normal, a ray or a motion.
 * @fails On a bad number, and on a renderer that c2d_draw_shape() refuses.
 * @threads Any, if the callbacks allow. */
C2D_API bool c2d_draw_arrow(const c2d_renderer *renderer, float x, float y, float dx, float dy,
                            uint32_t color);

/** Hands @p renderer the outlines of a world's enabled colliders that are in view, by ascending id.
 *
 * Static ones are blue, sensors orange and the rest green, and an arrow shows a one-way side. The
 * callbacks may query the world, but not change it.
 * @fails On a NULL world, and on a renderer that c2d_draw_shape() refuses.
 * @threads Any, if the callbacks allow, while none changes the world. */
C2D_API bool c2d_draw_world(const c2d_renderer *renderer, const c2d_world *world);

/** A picture being put together. Things are painted in the order in which they are added. */
typedef struct c2d_svg c2d_svg;

/** Flags for ::c2d_svg_options. */
enum c2d_svg_flag {
    C2D_SVG_Y_UP = 1 /**< y grows toward the top of the picture, rather than the bottom. */
};

/** How a picture is framed. Start from c2d_svg_options_init(). */
typedef struct c2d_svg_options {
    uint32_t size;  /**< The struct's size in bytes. */
    uint32_t flags; /**< ::c2d_svg_flag bits. Default: 0. */
    /** The part of the world to show. Default: an empty box, which fits all that is added. */
    c2d_box view;
    float pixels;        /**< The view's longer side in pixels, 16 to 1e6. Default: 1200. */
    uint32_t background; /**< Its colour. Default: white. */
} c2d_svg_options;

/** How one thing is painted. Start from c2d_svg_style_init(). */
typedef struct c2d_svg_style {
    uint32_t size;   /**< The struct's size in bytes. */
    uint32_t stroke; /**< The colour of outlines, arrows, points and labels. Default: black. */
    uint32_t fill;   /**< The colour of a shape's inside. Default: a faint grey. */
    float width;     /**< The width of a stroke in pixels, 0 to 1000. Default: 1.5. */
    float dash;      /**< The length of a dash in pixels, 0 to 1000. Default: 0, unbroken. */
} c2d_svg_style;

/** Sets the defaults in @p options, whose size in bytes is @p size.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any. */
C2D_API bool c2d_svg_options_init(c2d_svg_options *options, size_t size);

/** Sets the defaults in @p style, whose size in bytes is @p size.
 * @fails On NULL or a size too small to hold itself.
 * @threads Any. */
C2D_API bool c2d_svg_style_init(c2d_svg_style *style, size_t size);

/** Makes an empty picture, which the caller frees with c2d_svg_free(). @p options may be NULL.
 * @fails With NULL on an invalid option or if memory runs out.
 * @threads Any. */
C2D_API c2d_svg *c2d_svg_new(const c2d_svg_options *options);

/** Frees a picture and gives up its shapes. NULL is ignored.
 * @fails Never.
 * @threads One, while no other uses the picture. */
C2D_API void c2d_svg_free(c2d_svg *svg);

/** Adds a shape, filled and outlined as by c2d_draw_shape(). A NULL @p style is the default.
 *
 * The picture keeps a reference, so a tile map appears as it stands when the picture is written.
 * @fails On NULL, a bad pose or an invalid style, or if memory runs out.
 * @threads One, while no other uses the picture. */
C2D_API bool c2d_svg_shape(c2d_svg *svg, const c2d_shape *shape, const c2d_pose *pose,
                           const c2d_svg_style *style);

/** Adds an arrow from (x, y) to (x + dx, y + dy). A NULL @p style is the default.
 * @fails On NULL, a bad number or an invalid style, or if memory runs out.
 * @threads One, while no other uses the picture. */
C2D_API bool c2d_svg_arrow(c2d_svg *svg, float x, float y, float dx, float dy,
                           const c2d_svg_style *style);

/** Adds a dot at (x, y).
 * @fails As c2d_svg_arrow() does.
 * @threads One, while no other uses the picture. */
C2D_API bool c2d_svg_point(c2d_svg *svg, float x, float y, const c2d_svg_style *style);

/** Adds a copy of @p text, centred just above (x, y).
 *
 * Text is UTF-8 and is never read as markup. What XML cannot hold appears as U+FFFD.
 * @fails As c2d_svg_arrow() does.
 * @threads One, while no other uses the picture. */
C2D_API bool c2d_svg_label(c2d_svg *svg, float x, float y, const char *text,
                           const c2d_svg_style *style);

/** Adds an entry to the legend below the view: a sample of @p style, and a copy of @p text.
 * @fails On NULL or an invalid style, or if memory runs out.
 * @threads One, while no other uses the picture. */
C2D_API bool c2d_svg_legend(c2d_svg *svg, const char *text, const c2d_svg_style *style);

/** Makes @p renderer, which must have its size set, add to the picture all that it is handed.
 *
 * It serves for as long as the picture lives. If memory runs out in one of its callbacks, the
 * picture is incomplete, and writing it fails from then on.
 * @fails On NULL or a bad size.
 * @threads One, while no other uses the picture; the same goes for the renderer. */
C2D_API bool c2d_svg_renderer(c2d_svg *svg, c2d_renderer *renderer);

/** Writes the picture as text and returns its whole length, as snprintf() does.
 *
 * At most @p capacity bytes are written, the closing zero included. The locale has no effect.
 * @fails With 0 on NULL or an incomplete picture.
 * @threads Any, while none changes the picture. */
C2D_API size_t c2d_svg_text(const c2d_svg *svg, char *text, size_t capacity);

/** Writes the picture to the file at @p path, replacing what it held.
 * @fails On NULL or an incomplete picture, and with ::C2D_ERROR_IO if the file cannot be written.
 * @threads Any, while none changes the picture. */
C2D_API bool c2d_svg_save(const c2d_svg *svg, const char *path);

#ifdef __cplusplus
}
#endif

#endif
