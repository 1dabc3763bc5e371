/* c2d_contacts(): a contact manifold for each pair of convex parts that overlap.
 *
 * A pair's own minimum translation may cross an internal edge (a seam), which gives ghost
 * collisions. Such a pair takes the shallowest SAT axis that is a normal of the whole shapes'
 * boundaries, or else the normal of c2d_collide(). Whichever it takes, the depth and the points
 * are the pair's own, never a neighbour's.
 *
 * That axis may be no deeper than the whole push, which can be costly, so it is found only when the
 * deepest pair does not show that much. The walk over the pairs stops meanwhile and then resumes,
 * so that the two never share the stack. */
#include "base/error.h"
#include "base/heap.h"
#include "collide/composite/boundary_normal.h"
#include "collide/composite/circle_contacts.h"
#include "collide/general/operands.h"
#include "collide/seams/boundary_points.h"

/* How much is known of the whole push. */
typedef enum whole_knowledge { KNOWS_NOTHING, KNOWS_LEAST_DEPTH, KNOWS_WHOLE } whole_knowledge;

typedef struct contact_list {
    c2d_pair_search search;
    const c2d_operands *pair;
    whole_knowledge known;
    c2d_contact whole; /* that of c2d_collide(); until it is known, the deepest pair's depth */
    /* The pairs that this walk has offered, and those that are dealt with. */
    size_t offered, done;
    bool is_waiting; /* the next pair needs more to be known */
    /* The first contacts in order, of those so far. Once full, the array is a heap. */
    c2d_contact *contacts;
    size_t capacity, count;
} contact_list;

/* Order */

C2D_INLINE uint64_t whole_name(uint32_t part, uint32_t subpart) {
    return (uint64_t)part << 32 | subpart;
}

/* Pieces of one polygon may share a part id, so the numbers break ties. */
static bool contact_precedes(const void *first, const void *second, const void *context) {
    (void)context;
    const c2d_contact *p = first;
    const c2d_contact *q = second;
    uint64_t names[][2] = {
        {whole_name(p->part_a, p->subpart_a), whole_name(q->part_a, q->subpart_a)},
        {whole_name(p->part_b, p->subpart_b), whole_name(q->part_b, q->subpart_b)}};
    size_t first_to_differ = names[0][0] == names[0][1];
    if (names[first_to_differ][0] != names[first_to_differ][1]) {
        return names[first_to_differ][0] < names[first_to_differ][1];
    }
    float keys[][2] = {{p->points[0].x, q->points[0].x},
                       {p->points[0].y, q->points[0].y},
                       {p->points[1].x, q->points[1].x},
                       {p->points[1].y, q->points[1].y},
                       {p->normal.x, q->normal.x},
                       {p->normal.y, q->normal.y},
                       {p->depth, q->depth}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1];
        }
    }
    return p->point_count < q->point_count;
}

static c2d_heap contact_heap(const contact_list *list, c2d_contact *spare) {
    size_t stored = list->count < list->capacity ? list->count : list->capacity;
    return (c2d_heap){list->contacts, stored, sizeof *spare, contact_precedes, spare, NULL};
}

/* The least name that a contact on a part can have. A piece's edges have their own names, which
 * fill the first level that the piece leaves empty. */
static uint64_t least_name(const c2d_part *part) {
    if (!part->labels || part->ids[1] != C2D_NO_PART) {
        return whole_name(part->ids[0], part->ids[1]);
    }
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < part->count; i++) {
        uint32_t label = part->labels[i] & ~C2D_LABEL_SEAM;
        least = label < least ? label : least;
    }
    return part->ids[0] == C2D_NO_PART ? whole_name(least, C2D_NO_PART)
                                       : whole_name(part->ids[0], least);
}

/* False if a pair's names alone put it after all of a full list. */
static bool may_be_stored(const contact_list *list, const c2d_part *a, const c2d_part *b) {
    if (list->capacity == 0 || list->count <= list->capacity) {
        return list->capacity > 0;
    }
    uint64_t least[2] = {least_name(a), least_name(b)};
    const c2d_contact *last = list->contacts;
    uint64_t last_of_a = whole_name(last->part_a, last->subpart_a);
    return least[0] != last_of_a ? least[0] < last_of_a
                                 : least[1] <= whole_name(last->part_b, last->subpart_b);
}

static void store_contact(contact_list *list, const c2d_contact *contact) {
    if (list->count < list->capacity) {
        list->contacts[list->count] = *contact;
    } else if (list->capacity > 0) {
        c2d_contact spare;
        if (list->count == list->capacity) {
            c2d_heap_make(contact_heap(list, &spare));
        }
        c2d_heap_offer(contact_heap(list, &spare), contact);
    }
    list->count++;
}

/* Normals */

/* Two parts that overlap, one of each shape. Index 0 is A's and 1 is B's. */
typedef struct contact_pair {
    const c2d_part *parts[2];
    c2d_posed_shape shapes[2];
    c2d_cspace_obstacle obstacle;
    bool only_touches; /* decided exactly */
} contact_pair;

/* What a concave polygon's edges alone tell of is_boundary_normal(), far more quickly. */
static c2d_exposure exposure_by_edges(const contact_pair *pair, int side, c2d_dvec point,
                                      c2d_dvec normal) {
    const c2d_posed_shape *shape = &pair->shapes[side];
    return shape->shape->convex.tag == C2D_TAG_CONCAVE
               ? c2d_polygon_exposure(shape->shape, shape->pose, point,
                                      C2D_POINT_ERROR * pair->obstacle.tolerance,
                                      side ? c2d_neg(normal) : normal)
               : C2D_MAYBE_EXPOSED;
}

/* Whether one shape's boundary has, at a point, its side of a normal that runs from A to B, given
 * what its edges tell. */
static bool is_boundary_normal(const contact_pair *pair, int side, c2d_dvec point, c2d_dvec normal,
                               c2d_exposure found) {
    return found == C2D_MAYBE_EXPOSED
               ? c2d_boundary_has_normal(&pair->shapes[side], point,
                                         C2D_POINT_ERROR * pair->obstacle.tolerance,
                                         side ? c2d_neg(normal) : normal)
               : found == C2D_EXPOSED;
}

/* The contact points once A has been pushed out along the axis. Returns their count. */
static uint32_t points_after_push(const contact_pair *pair, c2d_axis axis, c2d_dvec points[2]) {
    c2d_dvec shift = c2d_scale(axis.normal, axis.separation);
    axis.separation = 0;
    return c2d_parts_contact_points(pair->parts[0], shift, pair->parts[1], &axis, points);
}

/* Whether a push along the axis ends on the boundaries of both shapes, and so crosses no seam.
 * If it brings the parts together, as the pair's own axis does, a convex shape needs no check. */
static bool ends_on_boundaries(const contact_pair *pair, const c2d_axis *axis, bool parts_meet) {
    c2d_dvec points[2];
    uint32_t count = points_after_push(pair, *axis, points);
    c2d_dvec on_b = c2d_scale(c2d_add(points[0], points[count - 1]), 0.5);
    c2d_dvec on_a = c2d_add_scaled(on_b, axis->normal, -axis->separation);
    c2d_exposure found[2];
    for (int side = 1; side >= 0; side--) {
        found[side] = parts_meet && c2d_shape_is_convex(pair->shapes[side].shape)
                          ? C2D_EXPOSED
                          : exposure_by_edges(pair, side, side ? on_b : on_a, axis->normal);
        if (found[side] == C2D_HIDDEN) {
            return false;
        }
    }
    /* A convex shape seldom hides the point, and may have many vertices to look at. */
    int first = !c2d_shape_is_convex(pair->shapes[1].shape);
    return is_boundary_normal(pair, first, first ? on_b : on_a, axis->normal, found[first]) &&
           is_boundary_normal(pair, !first, first ? on_a : on_b, axis->normal, found[!first]);
}

/* Whether one part shows the axis an edge, and all of the other's feature lies past an end of it,
 * so that a push along the axis does not bring the two together. Writes that end's vertex. */
static bool passes_edge_end(const contact_pair *pair, const c2d_axis *axis, int side,
                            uint32_t *vertex) {
    const c2d_part *part = pair->parts[side];
    const c2d_part *other = pair->parts[1 - side];
    c2d_feature reference = side ? axis->feature_b : axis->feature_a;
    c2d_feature incident = side ? axis->feature_a : axis->feature_b;
    if (!reference.is_edge || part->infinite || other->infinite) {
        return false;
    }
    c2d_exact_vec edge = c2d_part_exact_edge(part, reference.index);
    for (int sign = -1; sign <= 1; sign += 2) {
        *vertex = sign < 0 ? reference.index : c2d_part_next(part, reference.index);
        c2d_exact_point end = c2d_part_exact_point(part, *vertex);
        uint32_t last = incident.is_edge ? c2d_part_next(other, incident.index) : incident.index;
        c2d_exact_vec to_first =
            c2d_exact_vec_between(end, c2d_part_exact_point(other, incident.index));
        c2d_exact_vec to_last = c2d_exact_vec_between(end, c2d_part_exact_point(other, last));
        if (c2d_dot_sign(&edge, &to_first) == sign && c2d_dot_sign(&edge, &to_last) == sign) {
            return true;
        }
    }
    return false;
}

/* A push that passes the end of an edge lands on some other part in line with it, perhaps beyond a
 * gap. Its normal is this pair's only if the boundary has it at that end too. */
static bool is_boundary_axis(const contact_pair *pair, const c2d_axis *axis, bool parts_meet,
                             bool *overhangs) {
    *overhangs = false;
    if (!ends_on_boundaries(pair, axis, parts_meet)) {
        return false;
    }
    for (int side = 0; side < 2; side++) {
        const c2d_part *part = pair->parts[side];
        uint32_t vertex;
        if (passes_edge_end(pair, axis, side, &vertex)) {
            *overhangs = true;
            c2d_dvec end = c2d_add_scaled(c2d_part_vertex(part, vertex), axis->normal,
                                          side ? -part->radius : part->radius);
            if (!is_boundary_normal(pair, side, end, axis->normal,
                                    exposure_by_edges(pair, side, end, axis->normal))) {
                return false;
            }
        }
    }
    return true;
}

/* The depth is 0 exactly when the parts only touch, whatever rounding made of it. */
static double consistent_depth(const contact_pair *pair, double depth) {
    return pair->only_touches ? 0 : c2d_max(depth, 0x1p-149);
}

/* Many sides of a large polygon end their pushes on each corner of a small part, one after another.
 * The boundary there is looked at once for them all. */
typedef struct corner_view {
    uint32_t vertex; /* UINT32_MAX at first */
    bool is_on_boundary;
    c2d_cone_union around;
} corner_view;

static bool ends_on_hidden_corner(const contact_pair *pair, c2d_dvec normal, corner_view *view) {
    enum { FEW_VERTICES = 16 };
    int side = pair->parts[0]->count > FEW_VERTICES;
    const c2d_part *part = pair->parts[side];
    if (pair->parts[1 - side]->count <= FEW_VERTICES || part->count > FEW_VERTICES ||
        part->radius > 0 || part->infinite) {
        return false;
    }
    c2d_dvec outward = side ? c2d_neg(normal) : normal;
    c2d_feature feature = c2d_axis_along(part, part, outward).feature_a;
    if (feature.is_edge) {
        return false;
    }
    if (feature.index != view->vertex) {
        c2d_vec2 storage;
        c2d_dvec point = c2d_exact_point_position(c2d_part_exact_point(part, feature.index));
        c2d_part anchor = c2d_point_part_near(point, &storage);
        c2d_anchored_point corner = {&anchor,
                                     {0, 0},
                                     C2D_POINT_ERROR * pair->obstacle.tolerance +
                                         0x1p-46 * c2d_norm1(point)};
        view->vertex = feature.index;
        view->is_on_boundary = c2d_is_on_boundary(&pair->shapes[side], &corner, &view->around);
    }
    return !view->is_on_boundary || !c2d_cone_union_has_normal(&view->around, outward);
}

/* How far past an end of a side the push through it lands. */
static double overshoot_of(const c2d_cspace_side *side) {
    double foot = -c2d_dot(side->start, side->direction);
    return fabs(foot - c2d_clamp(foot, side->from, side->to));
}

/* A push that passes the end of a convex shape's edge has no other part of it to land on. Only a
 * large obstacle tells whose edge a side is. */
static bool slips_off_convex_shape(const contact_pair *pair, const c2d_cspace_sides *walk) {
    const c2d_side *side = &walk->merge.edges.side;
    return pair->obstacle.side_count > C2D_STORED_SIDES && side->on_a != side->on_b &&
           c2d_shape_is_convex(pair->shapes[side->on_b].shape) &&
           overshoot_of(&walk->side) > C2D_SAME_CONTACT * pair->obstacle.tolerance;
}

/* The shallowest SAT axis that is a normal of both boundaries and no deeper than `whole_depth`. */
static bool find_boundary_axis(const contact_pair *pair, double whole_depth, c2d_axis *axis,
                               bool *overhangs) {
    const c2d_cspace_obstacle *obstacle = &pair->obstacle;
    double limit = whole_depth * (1 + 0x1p-20) + obstacle->tolerance;
    c2d_dvec own_normal = axis->normal;
    corner_view corner;
    corner.vertex = UINT32_MAX;
    corner.is_on_boundary = false;
    bool found = false;
    for (c2d_cspace_sides walk = c2d_cspace_sides_of(obstacle); c2d_cspace_next_side(&walk);) {
        c2d_dvec outward = c2d_right(walk.side.direction);
        double depth = c2d_dot(walk.side.start, outward) + obstacle->radius;
        /* Parts that only touch get a depth of 0, which is no push through to the far side. */
        bool passes_through = pair->only_touches && depth > obstacle->tolerance &&
                              c2d_dot(outward, own_normal) > 1 - C2D_SAME_ANGLE;
        if (depth > limit || passes_through || slips_off_convex_shape(pair, &walk) ||
            ends_on_hidden_corner(pair, c2d_neg(outward), &corner)) {
            continue;
        }
        c2d_axis candidate = c2d_axis_along(pair->parts[0], pair->parts[1], c2d_neg(outward));
        candidate.separation = -c2d_max(depth, 0x1p-149);
        bool candidate_overhangs;
        if (is_boundary_axis(pair, &candidate, overshoot_of(&walk.side) == 0,
                             &candidate_overhangs)) {
            *axis = candidate;
            *overhangs = candidate_overhangs;
            limit = depth;
            found = true;
        }
    }
    return found;
}

/* Gives a contact another normal, and as its depth the way along that to where the pair parts,
 * which is at most `limit`. The points stay where the parts overlap. */
static void redirect_contact(const contact_pair *pair, c2d_dvec normal, double limit,
                             c2d_contact *contact) {
    c2d_dvec direction = c2d_neg(c2d_unit(normal));
    c2d_path ray = {{0, 0}, c2d_right(direction), direction, 0};
    double exit = c2d_cspace_exit(&pair->obstacle, 0, &ray, -pair->obstacle.tolerance);
    contact->normal = c2d_narrow(normal);
    contact->depth = (float)consistent_depth(pair, c2d_min(exit < INFINITY ? exit : 0, limit));
}

/* The manifold of an axis whose features meet: where the push ends, half of it back. */
static void contact_on_axis(const contact_pair *pair, const c2d_axis *axis, c2d_contact *contact) {
    c2d_dvec points[2];
    c2d_parts_contact(pair->parts[0], pair->parts[1], axis, contact);
    contact->point_count = points_after_push(pair, *axis, points);
    for (uint32_t i = 0; i < 2; i++) {
        c2d_dvec end = points[i < contact->point_count ? i : 0];
        contact->points[i] = c2d_narrow(c2d_add_scaled(end, axis->normal, -axis->separation / 2));
    }
}

/* False if too little is known of the whole push. */
static bool make_pair_contact(const contact_list *list, const c2d_part *a, const c2d_part *b,
                              c2d_axis axis, c2d_contact *out) {
    const c2d_operands *shapes = list->pair;
    c2d_parts_contact(a, b, &axis, out);
    if (c2d_both_convex(shapes)) {
        return true;
    }
    contact_pair pair = {.parts = {a, b},
                         .shapes = {{shapes->a, &shapes->pa, shapes->tiles},
                                    {shapes->b, &shapes->pb, shapes->tiles}},
                         .only_touches = axis.relation == C2D_TOUCHING};
    c2d_cspace_init(&pair.obstacle, a, b);
    if (ends_on_boundaries(&pair, &axis, true)) {
        return true;
    }
    bool overhangs = false;
    if (list->known == KNOWS_NOTHING ||
        !find_boundary_axis(&pair, list->whole.depth, &axis, &overhangs)) {
        if (list->known != KNOWS_WHOLE) {
            return false;
        }
        redirect_contact(&pair, c2d_widen(list->whole.normal), list->whole.depth, out);
    } else if (overhangs || pair.only_touches) {
        redirect_contact(&pair, axis.normal, -axis.separation, out);
    } else {
        contact_on_axis(&pair, &axis, out);
    }
    return true;
}

/* The first walk goes on even if it must wait, to find a deep pair. Past this many more, the whole
 * push costs no more than the rest of the walk. */
enum { MOST_PAIRS_AHEAD = 1024 };

static bool list_pair_contact(c2d_pair_search *search, const c2d_part *a, const c2d_part *b) {
    contact_list *list = (contact_list *)search;
    if (list->offered++ < list->done) {
        return true;
    }
    if (list->known == KNOWS_WHOLE && !may_be_stored(list, a, b)) {
        list->count += c2d_parts_relate(a, b) != C2D_APART;
        list->done++;
        return true;
    }
    c2d_axis axis = c2d_parts_overlap_axis(a, b);
    if (axis.relation != C2D_APART && list->known == KNOWS_NOTHING) {
        list->whole.depth = c2d_maxf(list->whole.depth, (float)-axis.separation);
    }
    if (axis.relation != C2D_APART && !list->is_waiting) {
        c2d_contact contact;
        if (!may_be_stored(list, a, b)) {
            list->count++;
        } else if (make_pair_contact(list, a, b, axis, &contact)) {
            store_contact(list, &contact);
        } else {
            list->is_waiting = true;
        }
    }
    list->done += !list->is_waiting;
    return !list->is_waiting ||
           (list->known == KNOWS_NOTHING && list->offered - list->done < MOST_PAIRS_AHEAD);
}

static void list_pairs(contact_list *list) {
    const c2d_operands *pair = list->pair;
    c2d_visit_operands(pair, &list->search);
    while (list->is_waiting) {
        list->known = list->known == KNOWS_NOTHING ? KNOWS_LEAST_DEPTH : KNOWS_WHOLE;
        if (list->known == KNOWS_WHOLE) {
            c2d_collide(pair->a, &pair->pa, pair->b, &pair->pb, &list->whole);
        }
        list->is_waiting = false;
        list->offered = 0;
        c2d_visit_operands(pair, &list->search);
    }
}

/* False if the shapes are not a circle and an outline, or the filter for those is unsure. */
static C2D_NOINLINE bool list_circle_contacts(contact_list *list) {
    c2d_contact found[C2D_MOST_CIRCLE_CONTACTS];
    uint32_t count;
    if (!c2d_find_circle_contacts(list->pair, found, &count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        store_contact(list, &found[i]);
    }
    return true;
}

size_t c2d_contacts(const c2d_shape *a, const c2d_pose *pa, const c2d_shape *b, const c2d_pose *pb,
                    c2d_contact *contacts, size_t capacity) {
    const char *function = "c2d_contacts";
    c2d_operands pair;
    if (!c2d_check_operands(function, a, pa, b, pb, &pair) ||
        !c2d_check_list(function, "contacts", contacts, capacity)) {
        return 0;
    }
    contact_list list = {.search.visit = list_pair_contact,
                         .pair = &pair,
                         .contacts = contacts,
                         .capacity = capacity};
    if (!list_circle_contacts(&list)) {
        list_pairs(&list);
    }
    c2d_contact spare;
    c2d_heap_sort(contact_heap(&list, &spare));
    return list.count;
}
