/* A picture is a list of items, kept until it is written because the view may have to fit them. */
#ifndef C2D_DRAW_SVG_H
#define C2D_DRAW_SVG_H

#include "base/vec.h"

#include <collide2d/draw.h>

typedef enum c2d_svg_item_kind {
    C2D_SVG_SHAPE,
    C2D_SVG_SEGMENT,
    C2D_SVG_ARROW,
    C2D_SVG_CIRCLE, /* a dot if it has no radius */
    C2D_SVG_LABEL,
    C2D_SVG_LEGEND
} c2d_svg_item_kind;

typedef struct c2d_svg_item {
    c2d_svg_item_kind kind;
    c2d_svg_style style;
    c2d_dvec at, motion;
    double radius;
    c2d_pose pose;
    c2d_shape *shape; /* owned */
    char *text;       /* owned */
} c2d_svg_item;

struct c2d_svg {
    c2d_svg_options options;
    c2d_svg_item *items;
    size_t count, capacity;
    bool incomplete; /* a renderer's callback could not add its item */
};

C2D_INLINE bool c2d_svg_fits_content(const c2d_svg_options *options) {
    return options->view.min.x > options->view.max.x || options->view.min.y > options->view.max.y;
}

#endif
