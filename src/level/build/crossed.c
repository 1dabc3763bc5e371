/* Filling an outline that crosses itself, as the editor paints it.
 *
 * Upright cuts through every vertex and every crossing leave slabs in which no two edges cross.
 * There, every second gap between edges is a trapezoid of the fill. Neighbouring slabs share their
 * cut exactly, so the union has no cracks. */
#include "level/build/geometry.h"

/* The work grows with the cube of these. */
enum { MAX_POINTS = 256, MAX_CUTS = 1024 };

typedef struct outline {
    const c2d_vec2 *points;
    size_t count;
    float cuts[MAX_CUTS]; /* ascending, without repeats */
    size_t cut_count;
} outline;

/* An edge within a slab: its heights at the two cuts. */
typedef struct span {
    double left, right;
} span;

static bool add_cut(outline *o, float x) {
    size_t place = 0;
    while (place < o->cut_count && o->cuts[place] < x) {
        place++;
    }
    if (place < o->cut_count && o->cuts[place] == x) {
        return true;
    }
    if (o->cut_count == MAX_CUTS) {
        return false;
    }
    for (size_t i = o->cut_count++; i > place; i--) {
        o->cuts[i] = o->cuts[i - 1];
    }
    o->cuts[place] = x;
    return true;
}

static double side(c2d_vec2 a, c2d_vec2 b, c2d_vec2 p) {
    return ((double)b.x - a.x) * ((double)p.y - a.y) - ((double)b.y - a.y) * ((double)p.x - a.x);
}

static bool find_cuts(outline *o) {
    for (size_t i = 0; i < o->count; i++) {
        c2d_vec2 a = o->points[i];
        c2d_vec2 b = o->points[(i + 1) % o->count];
        if (!add_cut(o, a.x)) {
            return false;
        }
        for (size_t j = 0; j < i; j++) {
            c2d_vec2 c = o->points[j];
            c2d_vec2 d = o->points[j + 1];
            double from = side(c, d, a);
            double to = side(c, d, b);
            if (from * to < 0 && side(a, b, c) * side(a, b, d) < 0 &&
                !add_cut(o, (float)(a.x + ((double)b.x - a.x) * (from / (from - to))))) {
                return false;
            }
        }
    }
    return true;
}

static double height_at(c2d_vec2 a, c2d_vec2 b, float x) {
    return x == b.x ? b.y : a.y + ((double)b.y - a.y) * (((double)x - a.x) / ((double)b.x - a.x));
}

/* Lists the edges that span a slab, from the top down. There is an even number. */
static size_t find_spans(const outline *o, float left, float right, span *spans) {
    size_t count = 0;
    for (size_t i = 0; i < o->count; i++) {
        c2d_vec2 p = o->points[i];
        c2d_vec2 q = o->points[(i + 1) % o->count];
        c2d_vec2 a = p.x < q.x ? p : q;
        c2d_vec2 b = p.x < q.x ? q : p;
        if (a.x > left || b.x < right) {
            continue;
        }
        span s = {height_at(a, b, left), height_at(a, b, right)};
        size_t place = count++;
        for (; place > 0 && spans[place - 1].left + spans[place - 1].right > s.left + s.right;
             place--) {
            spans[place] = spans[place - 1];
        }
        spans[place] = s;
    }
    return count;
}

static bool fill_slab(c2d_loader *loader, const outline *o, size_t slab, uint32_t line,
                      c2d_pointers *parts) {
    float left = o->cuts[slab];
    float right = o->cuts[slab + 1];
    span spans[MAX_POINTS];
    size_t count = find_spans(o, left, right, spans);
    for (size_t i = 0; i + 1 < count; i += 2) {
        const c2d_vec2 corners[] = {{left, (float)spans[i].left},
                                    {right, (float)spans[i].right},
                                    {right, (float)spans[i + 1].right},
                                    {left, (float)spans[i + 1].left}};
        c2d_shape *part = c2d_loader_spend_shapes(loader, 1, line)
                              ? c2d_loader_own(loader, c2d_hull_new(corners, 4, 0), line)
                              : NULL;
        if (!part || !c2d_loader_append(loader, parts, part)) {
            return false;
        }
    }
    return true;
}

c2d_shape *c2d_fill_crossed(c2d_loader *loader, const c2d_vec2 *points, size_t count,
                            uint32_t line) {
    outline o = {.points = points, .count = count};
    /* The search for crossings is paid for too, or a template could repeat it without end. */
    if (count > MAX_POINTS || !c2d_loader_spend_shapes(loader, count * count / 64, line) ||
        !find_cuts(&o)) {
        return NULL;
    }
    c2d_pointers parts = {0};
    for (size_t slab = 0; slab + 1 < o.cut_count; slab++) {
        if (!fill_slab(loader, &o, slab, line, &parts)) {
            return NULL;
        }
    }
    return parts.count ? c2d_loader_union(loader, &parts, line) : NULL;
}
