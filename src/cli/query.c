/* collide2d query: what a shape overlaps, or what stops a ray. */
#include "cli/cli.h"

#include <stdio.h>

typedef struct report {
    bool json;
    size_t count;
} report;

/* Starts the next field of a hit. */
static void print_key(const report *r, const char *key) {
    printf(r->json ? ", \"%s\": " : ", %s ", key);
}

static void print_item(const report *r, const char *key, const c2d_level_item *item) {
    if (!item) {
        return;
    }
    print_key(r, key);
    printf(r->json ? "{\"id\": %lu" : "%lu", (unsigned long)item->id);
    if (r->json || *item->name) {
        printf("%s", r->json ? ", \"name\": " : " ");
        c2d_print_text(item->name);
    }
    if (r->json || (*item->class_name && item->class_name != item->name)) {
        printf("%s", r->json ? ", \"class\": " : " of class ");
        c2d_print_text(item->class_name);
    }
    if (r->json || item->property_count > 0) {
        printf("%s", r->json ? ", \"properties\": " : " ");
        c2d_print_properties(item);
    }
    printf("%s", r->json ? "}" : "");
}

static void print_hit(report *r, const c2d_level *level, const c2d_level_source *source,
                      const c2d_hit *ray) {
    printf("%s", !r->json ? "" : r->count ? ",\n  " : "\n  ");
    r->count++;
    printf(r->json ? "{\"role\": \"%s\"" : "%s", c2d_level_role_name(source->role));
    print_key(r, "level");
    c2d_print_path(c2d_level_info(level));
    print_key(r, "layer");
    c2d_print_path(source->layer);
    if (!source->object) {
        print_key(r, "cell");
        printf(r->json ? "[%ld, %ld]" : "(%ld, %ld)", (long)source->col, (long)source->row);
    }
    print_item(r, "object", source->object);
    print_item(r, "tile", source->tile);
    print_item(r, "shape", source->shape);
    if (ray) {
        print_key(r, "fraction");
        c2d_print_number(ray->fraction);
        print_key(r, "point");
        c2d_print_pair(ray->point, r->json);
        print_key(r, "normal");
        c2d_print_pair(ray->normal, r->json);
    }
    printf(r->json ? ", \"reason\": \"%s\"}" : ": %s\n", source->reason);
}

static bool print_part(report *r, const c2d_level *level, const c2d_level_collider *collider,
                       size_t part) {
    c2d_level_source source;
    if (!c2d_level_collider_source(collider, (uint32_t)part, C2D_NO_PART, &source)) {
        return false;
    }
    print_hit(r, level, &source, NULL);
    return true;
}

static bool overlap_cells(report *r, const c2d_level *level, const c2d_level_collider *collider,
                          const c2d_shape *probe) {
    const c2d_shape *map = collider->shape;
    size_t count = c2d_tilemap_cells(map, &collider->pose, probe, NULL, UINT64_MAX, NULL, 0);
    c2d_cell *cells = c2d_realloc(NULL, count * sizeof *cells);
    int32_t cols = 0;
    bool listed = cells && c2d_tilemap_size(map, &cols, NULL, NULL, NULL);
    if (listed) {
        c2d_tilemap_cells(map, &collider->pose, probe, NULL, UINT64_MAX, cells, count);
    }
    for (size_t i = 0; listed && i < count; i++) {
        size_t part = (size_t)cells[i].row * (size_t)cols + (size_t)cells[i].col;
        listed = print_part(r, level, collider, part);
    }
    c2d_free(cells);
    return listed;
}

static bool overlap_children(report *r, const c2d_level *level, const c2d_level_collider *collider,
                             const c2d_shape *probe) {
    size_t count = c2d_shape_children(collider->shape, NULL, 0);
    const c2d_shape **children = c2d_realloc(NULL, count * sizeof(c2d_shape *));
    bool listed = children && c2d_shape_children(collider->shape, children, count) == count;
    for (size_t i = 0; listed && i < count; i++) {
        if (c2d_overlap(probe, NULL, children[i], &collider->pose)) {
            listed = print_part(r, level, collider, i);
        }
    }
    c2d_free((void *)children);
    return listed;
}

static bool overlap_collider(report *r, const c2d_level *level, const c2d_level_collider *collider,
                             const c2d_shape *probe) {
    if (c2d_shape_kind(collider->shape) == C2D_KIND_TILEMAP) {
        return overlap_cells(r, level, collider, probe);
    }
    if (!c2d_overlap(probe, NULL, collider->shape, &collider->pose)) {
        return true;
    }
    return collider->item->kind == C2D_ITEM_TILE_LAYER
               ? overlap_children(r, level, collider, probe)
               : print_part(r, level, collider, C2D_NO_PART);
}

static c2d_shape *make_probe(const c2d_request *request) {
    const float *n = request->numbers;
    switch (request->probe) {
    case C2D_PROBE_CIRCLE:
        return c2d_circle_new(n[0], n[1], n[2]);
    case C2D_PROBE_RECT:
        return c2d_rect_new(n[0], n[1], n[2], n[3]);
    case C2D_PROBE_CAPSULE:
        return c2d_capsule_new(n[0], n[1], n[2], n[3], n[4]);
    case C2D_PROBE_SEGMENT:
        return c2d_segment_new(n[0], n[1], n[2], n[3]);
    default:
        return c2d_point_new(n[0], n[1]);
    }
}

static bool overlap_level(report *r, const c2d_level *level, const c2d_shape *probe) {
    size_t count = 0;
    const c2d_level_collider **colliders = c2d_list_colliders(level, &count);
    bool listed = colliders != NULL;
    for (size_t i = 0; listed && i < count; i++) {
        listed = overlap_collider(r, level, colliders[i], probe);
    }
    c2d_free((void *)colliders);
    return listed;
}

typedef struct nearest {
    const c2d_level *level; /* NULL until something is hit */
    c2d_level_source source;
    c2d_hit hit;
} nearest;

static bool cast_in_level(const c2d_level *level, const float *ray, nearest *best) {
    size_t count = 0;
    const c2d_level_collider **colliders = c2d_list_colliders(level, &count);
    bool cast = colliders != NULL;
    for (size_t i = 0; cast && i < count; i++) {
        const c2d_level_collider *c = colliders[i];
        c2d_hit hit;
        if ((c->role == C2D_ROLE_SOLID || c->role == C2D_ROLE_ONE_WAY) &&
            c2d_raycast(c->shape, &c->pose, ray[0], ray[1], ray[2], ray[3], &hit) &&
            (!best->level || hit.fraction < best->hit.fraction)) {
            best->level = level;
            best->hit = hit;
            cast = c2d_level_collider_source(c, hit.part_b, hit.subpart_b, &best->source);
        }
    }
    c2d_free((void *)colliders);
    return cast;
}

/* Worlds have coordinates of their own, so each has its own first hit. */
static bool cast_ray(report *r, const c2d_selection *selection, const float *ray) {
    nearest best = {0};
    for (size_t i = 0; i < selection->count; i++) {
        if (!cast_in_level(selection->levels[i], ray, &best)) {
            return false;
        }
        if (best.level && c2d_ends_world(selection, i)) {
            print_hit(r, best.level, &best.source, &best.hit);
            best.level = NULL;
        }
    }
    return true;
}

bool c2d_run_query(const c2d_request *request, const c2d_selection *selection) {
    report r = {.json = request->json};
    c2d_shape *probe = make_probe(request);
    if (!probe) {
        return false;
    }
    printf("%s", r.json ? "{\"hits\": [" : "");
    bool done = request->probe != C2D_PROBE_RAY || cast_ray(&r, selection, request->numbers);
    for (size_t i = 0; request->probe != C2D_PROBE_RAY && done && i < selection->count; i++) {
        done = overlap_level(&r, selection->levels[i], probe);
    }
    c2d_shape_release(probe);
    printf("%s", r.json ? "]}\n" : r.count ? "" : "no hit\n");
    return done && c2d_last_error() == C2D_OK;
}
