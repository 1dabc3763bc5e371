/* The rules of general/contacts.c, for a circle whose centre is outside an outline.
 *
 * The parts that it overlaps are those of the edges that it overlaps, and whichever it reaches from
 * them across seams. A part keeps its own contact if its nearest point is on the boundary with that
 * normal, and otherwise takes the direction of the whole push. Wherever a tolerance of the general
 * path could decide between the two, this is unsure. */
#include "collide/composite/circle_contacts.h"

#include "collide/composite/boundary_normal.h"
#include "collide/composite/circle_edges.h"
#include "collide/composite/shallow_push.h"

enum { MOST_ITEM_SIDES = 8 };

/* The greatest margin of an item, as a share of the radius. */
#define MOST_MARGIN 0x1p-10

typedef struct circle_search {
    const c2d_operands *pair;
    c2d_circle_view view;
    const c2d_composite *outline;
    double thickness; /* the outline's radius, in its own frame */
    double least_margin;
    bool has_whole;
    c2d_contact whole;
    c2d_dvec way_out; /* the circle's, by the whole push, in the outline's frame */
    /* The edges within a margin of the circle, which alone can hide a point that it covers. */
    uint32_t close_count;
    const c2d_circle_edge *close[C2D_MOST_CIRCLE_EDGES];
    bool is_unsure; /* of the list of items */
    uint32_t count;
    uint32_t items[C2D_MOST_CIRCLE_CONTACTS];
} circle_search;

/* A polygon's piece or a polyline's edge, as seen from the centre. */
typedef struct seen_item {
    uint32_t item;
    const c2d_vec2 *points;
    const uint32_t *labels; /* NULL for a polyline */
    uint32_t count, nearest;
    double distance;
    double margin; /* well above the general path's tolerance of a contact point */
    c2d_seen_edge sides[MOST_ITEM_SIDES];
} seen_item;

/* Finding the parts */

static void note_item(circle_search *s, uint32_t item) {
    bool is_known = false;
    for (uint32_t i = 0; i < s->count; i++) {
        is_known |= s->items[i] == item;
    }
    s->items[s->count] = item;
    s->count += !is_known;
    s->is_unsure |= s->count == C2D_MOST_CIRCLE_CONTACTS;
    s->count -= s->count == C2D_MOST_CIRCLE_CONTACTS;
}

/* Whether the circle overlaps an edge. */
C2D_INLINE bool reaches_edge(circle_search *s, const c2d_seen_edge *edge) {
    const c2d_circle_view *view = &s->view;
    double error = view->resolution + 0x1p-36 * (c2d_norm1(edge->from) + c2d_norm1(edge->along));
    double excess = edge->square - view->radius * view->radius;
    s->is_unsure |= fabs(excess) <= error * (2 * view->radius + error);
    return excess < 0;
}

static void note_close_edges(circle_search *s) {
    const c2d_circle_view *view = &s->view;
    double reach = (1 + MOST_MARGIN) * view->radius;
    uint32_t count = 0;
    for (const c2d_circle_edge *edge = view->edges; edge < view->edges + view->count; edge++) {
        s->close[count] = edge;
        count += edge->seen.square <= reach * reach;
    }
    s->close_count = count;
    s->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const c2d_circle_edge *edge = s->close[i];
        if (reaches_edge(s, &edge->seen)) {
            note_item(s, edge->run->items[edge->lane]);
        }
    }
}

/* The name of a side's nearest point may change at its ends and at its middle. */
static bool has_plain_name(const c2d_seen_edge *side, double margin) {
    double off_middle = fabs(side->share - 0.5);
    double room = c2d_min(off_middle, 0.5 - off_middle) + (off_middle == 0.5);
    return room * c2d_norm1(side->along) > margin;
}

/* Measures an item, and notes its neighbours. */
static bool see_item(circle_search *s, uint32_t item, seen_item *seen) {
    const c2d_pieces *pieces = &s->outline->pieces;
    seen->item = item;
    seen->points = c2d_composite_core(s->outline, item, &seen->count);
    seen->labels = pieces->labels ? pieces->labels + pieces->starts[item] : NULL;
    seen->nearest = 0;
    if (seen->count < 2 || seen->count > MOST_ITEM_SIDES) {
        return false;
    }
    double size = s->view.radius;
    double least = INFINITY;
    uint32_t crossed = 0; /* a bit for each seam that the circle overlaps */
    for (uint32_t i = 0; i < seen->count; i++) {
        c2d_seen_edge *side = &seen->sides[i];
        *side = c2d_see_stored_edge(&s->view, seen->points[i],
                                    seen->points[i + 1 < seen->count ? i + 1 : 0]);
        size += c2d_norm1(side->along);
        seen->nearest = side->square < least ? i : seen->nearest;
        least = c2d_min(least, side->square);
        if (seen->labels) {
            crossed |= (uint32_t)(reaches_edge(s, side) & (seen->labels[i] >= C2D_LABEL_SEAM)) << i;
        }
    }
    for (; crossed; crossed &= crossed - 1) {
        note_item(s, pieces->neighbours[pieces->starts[item] + c2d_lowest_bit(crossed)]);
    }
    seen->distance = sqrt(least);
    /* That tolerance is 2^-28 of the obstacle's size and distance, which come to under 7 sizes. */
    seen->margin = 0x1p-24 * size + s->least_margin;
    double most = MOST_MARGIN * s->view.radius;
    return seen->margin < most && seen->distance > s->thickness + 2 * most &&
           has_plain_name(&seen->sides[seen->nearest], seen->margin);
}

/* A part's own contact */

C2D_INLINE bool edge_has_end(const c2d_circle_edge *edge, uint32_t end, c2d_vec2 point) {
    return (edge->run->x[edge->lane + 1 + end] == point.x) &
           (edge->run->y[edge->lane + 1 + end] == point.y);
}

/* Whether an edge passes within the margin of a point on the outline's surface, or over it. */
C2D_INLINE bool may_cover(const circle_search *s, const seen_item *item,
                          const c2d_circle_edge *edge, c2d_dvec point) {
    double reach = s->thickness + item->margin;
    return c2d_seen_square_from(&edge->seen, point) <= reach * reach;
}

static bool starts_at_reflex_vertex(const c2d_circle_edge *edge) {
    c2d_dvec before = c2d_sub(c2d_widen(c2d_run_point(edge->run, edge->lane + 1)),
                              c2d_widen(c2d_run_point(edge->run, edge->lane)));
    return c2d_cross(before, edge->seen.along) <= 0;
}

/* A vertex faces the centre unless an edge leads from it toward that side. A polygon's edges part
 * solid from empty, so only one that passes by can be in the way. The tip of a slit has no edges:
 * it is a vertex of the pieces alone. */
static c2d_exposure expose_vertex(const circle_search *s, const seen_item *item, c2d_vec2 vertex,
                                  c2d_dvec surface) {
    c2d_dvec inward = c2d_sub(c2d_widen(vertex), s->view.centre);
    /* Beside a radius, an edge that leads out at an angle a covers the point by only a a / 2. */
    double least = C2D_DISTINCT_ANGLE * C2D_DISTINCT_ANGLE;
    least += s->thickness > 0 ? 4 * item->margin / s->thickness : 0;
    bool is_hidden = false;
    bool is_plain = true;
    bool has_edge = false;
    for (uint32_t i = 0; i < s->close_count; i++) {
        const c2d_circle_edge *edge = s->close[i];
        bool starts_here = edge_has_end(edge, 0, vertex);
        if (!starts_here && !edge_has_end(edge, 1, vertex)) {
            is_plain = is_plain && !may_cover(s, item, edge, surface);
            continue;
        }
        has_edge = true;
        double rise = c2d_dot(edge->seen.along, inward);
        if (rise * rise <=
            least * c2d_dot(edge->seen.along, edge->seen.along) * c2d_dot(inward, inward)) {
            return C2D_MAYBE_EXPOSED;
        }
        is_hidden |= starts_here == (rise < 0);
        is_plain = is_plain && !(item->labels && starts_here && starts_at_reflex_vertex(edge));
    }
    return is_hidden && (item->labels || is_plain) ? C2D_HIDDEN
           : is_plain && has_edge                  ? C2D_EXPOSED
                                                   : C2D_MAYBE_EXPOSED;
}

/* A polygon's edge is exposed all along, but a polyline may run over itself. */
static c2d_exposure expose_edge(const circle_search *s, const seen_item *item, c2d_dvec surface) {
    if (item->labels && !(item->labels[item->nearest] & C2D_LABEL_SEAM)) {
        return C2D_EXPOSED;
    }
    for (uint32_t i = 0; i < s->close_count; i++) {
        const c2d_circle_edge *edge = s->close[i];
        if ((item->labels || edge->run->items[edge->lane] != item->item) &&
            may_cover(s, item, edge, surface)) {
            return C2D_MAYBE_EXPOSED;
        }
    }
    return item->labels ? C2D_HIDDEN : C2D_EXPOSED;
}

/* Writes the contact, and tells whether the boundary has its normal. */
static c2d_exposure own_contact(const circle_search *s, const seen_item *item, c2d_contact *out) {
    const c2d_seen_edge *side = &item->sides[item->nearest];
    uint32_t next = item->nearest + 1 < item->count ? item->nearest + 1 : 0;
    bool is_within = side->share > 0 && side->share < 1;
    /* As c2d_part_ids_near() names it. */
    uint32_t part = item->item;
    if (item->labels) {
        bool is_edge = is_within && !(item->labels[item->nearest] & C2D_LABEL_SEAM);
        part = item->labels[is_edge || side->share <= 0.5 ? item->nearest : next] & ~C2D_LABEL_SEAM;
    }
    c2d_circle_contact(&s->view, side, item->distance, part, out);
    c2d_dvec surface = c2d_scale(c2d_seen_point(side), 1 - s->thickness / item->distance);
    return is_within ? expose_edge(s, item, surface)
                     : expose_vertex(s, item, item->points[side->share > 0 ? next : item->nearest],
                                     surface);
}

/* The whole push */

static bool find_whole_push(circle_search *s) {
    if (s->has_whole) {
        return true;
    }
    if (!c2d_circle_push(&s->view, &s->whole) && !c2d_find_shallow_push(s->pair, &s->whole)) {
        return false;
    }
    c2d_dvec normal = c2d_widen(s->whole.normal);
    s->way_out = c2d_unit(c2d_turn_by(c2d_pose_inverse_rotation(s->view.pose),
                                      s->view.swapped ? normal : c2d_neg(normal)));
    s->has_whole = true;
    return s->whole.depth < 0.99 * s->view.circle->convex.radius;
}

/* Whether a push along a side's normal may end on the boundary, in line with the side. That changes
 * nothing if it is the whole push again. The centre is `height` in front of the side. */
static bool side_may_lead_out(const circle_search *s, const seen_item *item, c2d_dvec normal,
                              double height) {
    double limit = (1 + 0x1p-10) * s->whole.depth + item->margin;
    if (s->view.radius - height > limit || c2d_norm1(c2d_sub(normal, s->way_out)) < 0x1p-22) {
        return false;
    }
    c2d_dvec surface = c2d_scale(normal, s->thickness - height);
    double inner = c2d_max(s->thickness - item->margin, 0);
    double outer = s->thickness + item->margin;
    double least = INFINITY;
    for (uint32_t i = 0; i < s->close_count; i++) {
        least = c2d_min(least, c2d_seen_square_from(&s->close[i]->seen, surface));
    }
    return least >= inner * inner && least <= outer * outer;
}

/* Gives a contact the whole push's normal. Its depth is then the furthest that the centre can go
 * that way and be at the radius from a vertex or a side. */
static bool follow_whole_push(const circle_search *s, const seen_item *item, c2d_contact *out) {
    double radius = s->view.radius;
    double exit = 0;
    for (const c2d_seen_edge *side = item->sides; side < item->sides + item->count; side++) {
        double aside = c2d_cross(s->way_out, side->from);
        double room = radius * radius - aside * aside;
        double past_vertex = c2d_dot(s->way_out, side->from) + sqrt(fabs(room));
        double length = c2d_length(side->along);
        c2d_dvec normal = c2d_scale(c2d_right(side->along), 1 / length);
        double height = -c2d_dot(normal, side->from);
        double speed = c2d_dot(normal, s->way_out);
        double past_side = (radius - height) / (fabs(speed) + 0x1p-200);
        double place = c2d_cross(normal, c2d_sub(c2d_scale(s->way_out, past_side), side->from));
        bool leaves_side = (speed > 0) & (place >= 0) & (place <= length);
        exit = c2d_max(exit, c2d_max(past_vertex * (room >= 0), past_side * leaves_side));
        if (side_may_lead_out(s, item, normal, height)) {
            return false;
        }
    }
    out->normal = s->whole.normal;
    out->depth = c2d_minf((float)(exit * s->view.stretch), s->whole.depth);
    return out->depth > 0;
}

bool c2d_find_circle_contacts(const c2d_operands *pair,
                              c2d_contact contacts[C2D_MOST_CIRCLE_CONTACTS], uint32_t *count) {
    if (!(pair->a->convex.tag == C2D_TAG_CIRCLE && c2d_is_outline(pair->b)) &&
        !(pair->b->convex.tag == C2D_TAG_CIRCLE && c2d_is_outline(pair->a))) {
        return false;
    }
    circle_search s;
    c2d_circle_view *view = &s.view;
    c2d_finding found = c2d_view_from_circle(view, pair, true);
    *count = 0;
    if (found != C2D_FOUND_PENETRATION || !view->is_outside ||
        view->resolution > 0x1p-20 * view->radius) {
        return found == C2D_FOUND_APART;
    }
    s.pair = pair;
    s.outline = c2d_composite_of(view->outline);
    s.thickness = view->outline->convex.radius / view->stretch;
    s.least_margin = view->resolution + 0x1p-30 * c2d_norm1(view->centre) +
                     0x1p-30 * c2d_norm1(c2d_widen(view->circle->convex.core.min)) +
                     0x1p-44 * c2d_norm1((c2d_dvec){view->pose->x, view->pose->y});
    s.has_whole = s.is_unsure = false;
    note_close_edges(&s);
    for (uint32_t i = 0; i < s.count; i++) {
        seen_item item;
        c2d_exposure own = see_item(&s, s.items[i], &item) ? own_contact(&s, &item, &contacts[i])
                                                           : C2D_MAYBE_EXPOSED;
        if (own == C2D_MAYBE_EXPOSED ||
            (own == C2D_HIDDEN &&
             !(find_whole_push(&s) && follow_whole_push(&s, &item, &contacts[i])))) {
            return false;
        }
    }
    *count = s.count;
    return !s.is_unsure;
}
