/* Oriented bounds for the hierarchy of a polygon or a polyline.
 *
 * The box of a long, thin, slanted part is almost all empty, so among many spikes a point lies in a
 * fixed share of all the boxes. A strip along the spikes bounds them tightly, provided that the
 * tree groups neighbours. Boxes cannot tell which those are, but the order of the outline can. */
#include "shape/oriented_slabs.h"

#include "base/memory.h"
#include "spatial/box.h"

/* How many boxes must cover the average point of the extent for slabs to be worth their memory,
 * and for a tree in the order of the outline to be worth trying. */
#define CROWDED 1.25
#define VERY_CROWDED 8.0

static double area_of(c2d_box box) {
    return ((double)box.max.x - box.min.x) * ((double)box.max.y - box.min.y);
}

/* The points below the nodes that are being fitted, in the order met. */
typedef struct fitter {
    const c2d_composite *composite;
    const c2d_static_bvh *index;
    c2d_oriented_slabs *slabs;
    c2d_vec2 *points;
    size_t count;
    double cost; /* the area of all bounds so far, which the cost of a search follows */
} fitter;

static c2d_dvec longer_of(c2d_dvec a, c2d_dvec b) { return c2d_dot(b, b) > c2d_dot(a, a) ? b : a; }

/* Each of the next two adds points to the fitter, and returns the longest edge among them. */

static c2d_dvec add_item(fitter *fit, uint32_t item) {
    uint32_t count;
    const c2d_vec2 *core = c2d_composite_core(fit->composite, item, &count);
    c2d_dvec longest = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        longest =
            longer_of(longest, c2d_sub(c2d_widen(core[i]), c2d_widen(core[i ? i - 1 : count - 1])));
        fit->points[fit->count++] = core[i];
    }
    return longest;
}

/* Fits one strip along a direction to the points from `first` on, and returns its width. */
static double fit_strip(const fitter *fit, size_t first, c2d_dvec along, c2d_oriented_slabs *slabs,
                        uint32_t lane) {
    c2d_vec2 normal =
        c2d_norm1(along) > 0 ? c2d_narrow(c2d_unit(c2d_left(along))) : (c2d_vec2){1, 0};
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = first; i < fit->count; i++) {
        double offset = c2d_dot(c2d_widen(normal), c2d_widen(fit->points[i]));
        low = c2d_min(low, offset);
        high = c2d_max(high, offset);
    }
    double radius = fit->composite->shape.convex.radius * C2D_RADIUS_ALLOWANCE;
    slabs->nx[lane] = normal.x;
    slabs->ny[lane] = normal.y;
    slabs->low[lane] = (float)(low - radius);
    slabs->high[lane] = (float)(high + radius);
    return high - low + 2 * radius;
}

static c2d_dvec add_node(fitter *fit, uint32_t index) {
    const c2d_static_bvh_node *node = &fit->index->nodes[index];
    c2d_dvec longest = {0, 0};
    for (uint32_t i = 0; i < 4 && node->children[i]; i++) {
        uint32_t child = node->children[i];
        size_t first = fit->count;
        c2d_dvec along = child & C2D_STATIC_BVH_LEAF ? add_item(fit, child & ~C2D_STATIC_BVH_LEAF)
                                                     : add_node(fit, child);
        double width = fit_strip(fit, first, along, &fit->slabs[index], i);
        c2d_box box = c2d_static_bvh_child_box(node, i);
        fit->cost += c2d_min(area_of(box), width * c2d_box_longer_side(box));
        longest = longer_of(longest, along);
    }
    return longest;
}

/* Returns the slabs of a tree and writes its cost, or returns NULL. */
static c2d_oriented_slabs *fit_tree(const char *function, const c2d_composite *composite,
                                    const c2d_static_bvh *index, double *cost) {
    const c2d_pieces *pieces = &composite->pieces;
    size_t points =
        pieces->starts ? pieces->starts[pieces->count] : 2 * (size_t)composite->part_count;
    fitter fit = {composite, index, NULL, c2d_allocate(function, points, sizeof(c2d_vec2)), 0, 0};
    if (fit.points) {
        fit.slabs = c2d_allocate_zeroed(function, index->node_count, sizeof(c2d_oriented_slabs));
    }
    if (fit.slabs) {
        add_node(&fit, 0);
    }
    c2d_free(fit.points);
    *cost = fit.cost;
    return fit.slabs;
}

/* Where an item lies along the outline. A piece that joins far places is put at the second of them,
 * between the stretches of outline that it cuts off. */
static uint32_t place_of(const c2d_pieces *pieces, uint32_t item) {
    if (!pieces->starts) {
        return item;
    }
    uint32_t least = UINT32_MAX;
    uint32_t second = UINT32_MAX;
    for (uint32_t i = pieces->starts[item]; i < pieces->starts[item + 1]; i++) {
        uint32_t label = pieces->labels[i] & ~C2D_LABEL_SEAM;
        uint32_t greater = label > least ? label : least;
        second = greater < second ? greater : second;
        least = label < least ? label : least;
    }
    return second == UINT32_MAX ? least : second;
}

/* Builds a tree over the items in the order of the outline, which a counting sort gives. */
static bool build_along_outline(const char *function, const c2d_composite *composite,
                                const c2d_static_bvh_item *items, uint32_t count,
                                c2d_static_bvh *index) {
    size_t places = composite->input.point_count;
    uint32_t *starts = c2d_allocate_zeroed(function, places + 1, sizeof *starts);
    c2d_static_bvh_item *sorted = starts ? c2d_allocate(function, count, sizeof *sorted) : NULL;
    if (sorted) {
        for (uint32_t i = 0; i < count; i++) {
            starts[place_of(&composite->pieces, items[i].id) + 1]++;
        }
        for (size_t i = 1; i < places; i++) {
            starts[i] += starts[i - 1];
        }
        for (uint32_t i = 0; i < count; i++) {
            sorted[starts[place_of(&composite->pieces, items[i].id)]++] = items[i];
        }
    }
    bool built = sorted && c2d_static_bvh_build_in_order(function, index, sorted, count);
    c2d_free(starts);
    c2d_free(sorted);
    return built;
}

bool c2d_composite_fit_slabs(const char *function, c2d_composite *composite,
                             const c2d_static_bvh_item *items, uint32_t count) {
    double covered = 0;
    for (uint32_t i = 0; i < count; i++) {
        covered += area_of(items[i].box);
    }
    if (covered <= CROWDED * area_of(composite->extent)) {
        return true;
    }
    double cost;
    composite->slabs = fit_tree(function, composite, &composite->index, &cost);
    if (!composite->slabs || covered <= VERY_CROWDED * area_of(composite->extent)) {
        return composite->slabs != NULL;
    }
    c2d_static_bvh index;
    if (!build_along_outline(function, composite, items, count, &index)) {
        return false;
    }
    double other_cost;
    c2d_oriented_slabs *slabs = fit_tree(function, composite, &index, &other_cost);
    bool fitted = slabs != NULL;
    if (fitted && other_cost < cost) {
        c2d_static_bvh_free(&composite->index);
        c2d_free(composite->slabs);
        composite->index = index;
        composite->slabs = slabs;
    } else {
        c2d_static_bvh_free(&index);
        c2d_free(slabs);
    }
    return fitted;
}
