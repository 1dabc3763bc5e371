/* A polygon's support vertex: by a scan if it has few, and otherwise from its support table or by
 * a search on the unimodal heights of its vertices along the direction. */
#include "convex/support.h"

C2D_INLINE uint32_t wrap(uint32_t i, uint32_t count) { return i >= count ? i - count : i; }

C2D_INLINE c2d_dvec stored_edge(const c2d_part *part, uint32_t i) {
    return c2d_sub(c2d_widen(part->points[wrap(i + 1, part->count)]), c2d_widen(part->points[i]));
}

/* How heights run from the start of a search. Between two support points they are unimodal; round
 * a whole polygon they may fall first. */
typedef enum height_trend { UNIMODAL, RISES, FALLS } height_trend;

/* Heights round a convex polygon rise once and fall once. From a start that is rising, the top
 * comes after every rising point that is no lower; from one that is falling, also after every
 * lower. */
C2D_INLINE uint32_t narrow_to_support(const c2d_part *part, c2d_dvec direction, uint32_t start,
                                      uint32_t edges, height_trend from_start) {
    c2d_dvec first = c2d_widen(part->points[start]);
    uint32_t low = 0;
    /* Three probes at a time: they run side by side, where halvings would wait for each other. */
    for (uint32_t left = edges + 1; left > 1;) {
        left = (left + 3) / 4;
        uint32_t passed = 0;
        for (uint32_t probe = 1; probe <= 3; probe++) {
            uint32_t step = low + probe * left - 1;
            uint32_t i = wrap(start + (step < edges ? step : 0), part->count);
            bool rising = c2d_dot(direction, stored_edge(part, i)) > 0;
            double height = c2d_dot(direction, c2d_sub(c2d_widen(part->points[i]), first));
            bool before_top = from_start == FALLS
                                  ? rising | (height <= 0)
                                  : rising & ((height >= 0) | (from_start == UNIMODAL));
            passed += before_top & (step < edges);
        }
        low += passed * left;
    }
    return wrap(start + low, part->count);
}

/* The search above trusts rounded signs, so its answer is checked: neither neighbour is higher by
 * more than 2^-40 of its distance, and the point is not in the middle of a flat bottom. */
C2D_INLINE bool is_support(const c2d_part *part, c2d_dvec direction, uint32_t i) {
    c2d_dvec arriving = stored_edge(part, c2d_part_previous(part, i));
    c2d_dvec leaving = stored_edge(part, i);
    double flat = 0x1p-40 * c2d_norm1(direction);
    double rise = c2d_dot(direction, arriving);
    double fall = -c2d_dot(direction, leaving);
    double rise_limit = flat * c2d_norm1(arriving);
    double fall_limit = flat * c2d_norm1(leaving);
    return (rise >= -rise_limit) & (fall >= -fall_limit) &
           ((rise > rise_limit) | (fall > fall_limit) | (part->count <= 2));
}

C2D_INLINE c2d_dvec in_frame_of(const c2d_part *part, c2d_dvec world) {
    return (c2d_dvec){c2d_dot(world, part->frame.x_axis), c2d_dot(world, part->frame.y_axis)};
}

/* A run of stored points, from the first to the one that many edges later. */
typedef struct vertex_range {
    uint32_t start, edges;
} vertex_range;

C2D_INLINE bool is_in_vertex_range(const c2d_part *part, vertex_range range, uint32_t i) {
    return wrap(i + part->count - range.start, part->count) <= range.edges;
}

C2D_INLINE vertex_range sector_of(const c2d_part *part, c2d_dvec direction) {
    const uint32_t *table = (const uint32_t *)(part->points + part->count);
    const uint32_t *sector = &table[c2d_support_table_sector(direction, part->count)];
    return (vertex_range){wrap(sector[0], part->count), sector[1] - sector[0]};
}

static C2D_NOINLINE uint32_t bisect_for_support(c2d_support_map *s, const c2d_part *part,
                                                c2d_dvec direction, vertex_range range) {
    if (part->has_support_table) {
        vertex_range sector = sector_of(part, direction);
        uint32_t guess = narrow_to_support(part, direction, sector.start, sector.edges, UNIMODAL);
        if (is_in_vertex_range(part, range, guess) && is_support(part, direction, guess)) {
            return guess;
        }
    }
    uint32_t found;
    if (range.edges < part->count) {
        found = narrow_to_support(part, direction, range.start, range.edges, UNIMODAL);
    } else if (c2d_dot(direction, stored_edge(part, 0)) > 0) {
        found = narrow_to_support(part, direction, 0, range.edges, RISES);
    } else {
        found = narrow_to_support(part, direction, 0, range.edges, FALLS);
    }
    s->failed |= !is_support(part, direction, found);
    return found;
}

C2D_INLINE uint32_t support_vertex(c2d_support_map *s, const c2d_part *part, c2d_dvec world,
                                   const uint32_t *from, const uint32_t *to) {
    if (part->count == 1) {
        return 0;
    }
    c2d_dvec direction = in_frame_of(part, world);
    if (part->count <= C2D_FEW_POINTS) {
        return c2d_scan_for_support(part, direction);
    }
    vertex_range range = {0, part->count};
    if (from) {
        range.start = part->mirrored ? *to : *from;
        range.edges = wrap((part->mirrored ? *from : *to) + part->count - range.start, part->count);
    }
    if (part->has_support_table) {
        /* With one edge to pass or none, it is the support to within the table's rounding. */
        vertex_range sector = sector_of(part, direction);
        bool passes =
            (sector.edges != 0) & (c2d_dot(direction, stored_edge(part, sector.start)) > 0);
        uint32_t found = wrap(sector.start + passes, part->count);
        if (C2D_LIKELY(sector.edges <= 1 && is_in_vertex_range(part, range, found))) {
            return found;
        }
    }
    return bisect_for_support(s, part, direction, range);
}

uint32_t c2d_search_for_support(const c2d_part *part, c2d_dvec direction) {
    c2d_support_map check = {.failed = false};
    uint32_t found = bisect_for_support(&check, part, direction, (vertex_range){0, part->count});
    return check.failed ? c2d_scan_for_support(part, direction) : found;
}

c2d_support_point c2d_support(c2d_support_map *s, c2d_dvec direction, const c2d_support_point *from,
                              const c2d_support_point *to) {
    uint32_t a =
        support_vertex(s, s->a, c2d_neg(direction), from ? &from->a : NULL, from ? &to->a : NULL);
    uint32_t b = support_vertex(s, s->b, direction, from ? &from->b : NULL, from ? &to->b : NULL);
    c2d_dvec turned = c2d_sub(c2d_frame_turn(&s->b->frame, c2d_widen(s->b->points[b])),
                              c2d_frame_turn(&s->a->frame, c2d_widen(s->a->points[a])));
    return (c2d_support_point){c2d_add(turned, s->offset), a, b};
}

bool c2d_is_support_point(const c2d_support_map *s, const c2d_support_point *corner,
                          c2d_dvec direction) {
    return (s->a->count == 1 ||
            is_support(s->a, in_frame_of(s->a, c2d_neg(direction)), corner->a)) &&
           (s->b->count == 1 || is_support(s->b, in_frame_of(s->b, direction), corner->b));
}

c2d_dvec c2d_support_normal(c2d_support_map *s, const c2d_support_point *from,
                            const c2d_support_point *to) {
    bool on_b = from->b != to->b;
    const c2d_part *part = on_b ? s->b : s->a;
    uint32_t start = c2d_vertex_of_stored(part, on_b ? from->b : from->a);
    uint32_t end = c2d_vertex_of_stored(part, on_b ? to->b : to->a);
    if (start == end || end != c2d_part_next(part, start)) {
        s->failed = true;
        return (c2d_dvec){1, 0};
    }
    /* The other part's points were supports for the simplex edge, whose direction is less exact. */
    c2d_dvec outward = c2d_right(c2d_part_edge(part, start));
    const c2d_part *other = on_b ? s->a : s->b;
    if (other->count > 1) {
        c2d_dvec facing = in_frame_of(other, c2d_neg(outward));
        s->failed |= !is_support(other, facing, on_b ? from->a : from->b);
        if (on_b && from->a != to->a) {
            s->failed |= !is_support(other, facing, to->a) ||
                         c2d_vertex_of_stored(other, to->a) !=
                             c2d_part_next(other, c2d_vertex_of_stored(other, from->a));
        }
    }
    return c2d_unit(on_b ? outward : c2d_neg(outward));
}

static bool is_normal_of_edge(const c2d_part *part, uint32_t edge, c2d_dvec direction) {
    c2d_dvec along = c2d_part_edge(part, edge);
    return fabs(c2d_dot(along, direction)) < 0x1p-48 * c2d_cross(direction, along);
}

c2d_feature c2d_support_feature(const c2d_part *part, uint32_t from, uint32_t to,
                                c2d_dvec direction) {
    uint32_t vertex = c2d_vertex_of_stored(part, from);
    if (part->count == 1 || from != to) {
        return (c2d_feature){vertex, from != to};
    }
    uint32_t previous = c2d_part_previous(part, vertex);
    if (is_normal_of_edge(part, previous, direction)) {
        return (c2d_feature){previous, true};
    }
    return (c2d_feature){vertex, is_normal_of_edge(part, vertex, direction)};
}
