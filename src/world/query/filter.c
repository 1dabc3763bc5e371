/* Filtered searches of the trees, and their results in order of id. */
#include "world/query/filter.h"

#include "base/error.h"
#include "base/heap.h"
#include "base/options.h"
#include "base/simd.h"

static const c2d_filter default_filter = {
    .size = sizeof(c2d_filter), .mask = UINT64_MAX, .tile_mask = UINT64_MAX};

bool c2d_filter_init(c2d_filter *filter, size_t size) {
    return c2d_options_init(__func__, filter, size, &default_filter, sizeof default_filter);
}

bool c2d_world_search_read_filter(const char *function, const c2d_world *world,
                                  const c2d_filter *filter, c2d_world_search *search) {
    c2d_filter known;
    if (!world) {
        return c2d_check_pointer(function, "world", world);
    }
    if (!filter) {
        filter = &default_filter;
    } else if (filter->size == offsetof(c2d_filter, accept)) {
        /* Programs built against 1.0 pass this on every query, so it has a quick way. */
        known = default_filter;
        filter = memcpy(&known, filter, offsetof(c2d_filter, accept));
    } else if (filter->size != sizeof known) {
        known = default_filter;
        if (!c2d_options_read(function, "filter", filter, &known, sizeof known)) {
            return false;
        }
        filter = &known;
    }
    if (filter->flags >= 2 * C2D_FILTER_SKIP_START) {
        return c2d_fail(C2D_ERROR_ARGUMENT, function, "filter.flags has an unknown bit (0x%x)",
                        (unsigned)filter->flags);
    }
    c2d_world_search_set_filter(search, world, filter);
    return true;
}

bool c2d_world_search_accepts(const c2d_world_search *search, uint32_t slot) {
    c2d_world_begin_callbacks(search->world);
    bool accepted = search->accept(search->accept_context, c2d_world_search_id(search, slot),
                                   search->world->user_data[slot]);
    c2d_world_end_callbacks(search->world);
    return accepted;
}

C2D_INLINE bool search_trees(c2d_world_search *search) {
    const c2d_world *world = search->world;
    return c2d_dynamic_bvh_search(world->searches, &world->trees[C2D_STATIC_TREE],
                                  &search->query) &&
           c2d_dynamic_bvh_search(world->searches, &world->trees[C2D_MOVING_TREE], &search->query);
}

static C2D_NOINLINE bool search_maps_apart(c2d_world_search *search) {
    const c2d_world *world = search->world;
    search->hidden_flags |= C2D_PROXY_MAP;
    bool going = search_trees(search);
    search->hidden_flags &= ~(uint32_t)C2D_PROXY_MAP;
    for (uint32_t i = 0; going && i < world->counters.map_count; i++) {
        going = search->query.visit(&search->query, &world->maps[i].slot, 1);
    }
    return going;
}

bool c2d_world_search_run(c2d_world_search *search) {
    return c2d_maps_may_have_grown(search->world) ? search_maps_apart(search)
                                                  : search_trees(search);
}

static bool id_is_less(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const c2d_id *)a < *(const c2d_id *)b;
}

void c2d_id_list_overflow(c2d_id_list *list, c2d_id id) {
    c2d_id spare;
    c2d_heap heap = {list->ids, list->capacity, sizeof id, id_is_less, &spare, NULL};
    if (list->count == list->capacity) {
        c2d_heap_make(heap);
    }
    c2d_heap_offer(heap, &id);
}

enum { SHORT_LIST = 64 };

/* Counts how many slots precede each, which takes no branch. Set among the bits of a normal float,
 * slots keep their order. */
static void sort_by_rank(c2d_id *ids, size_t count) {
    c2d_id unsorted[SHORT_LIST];
    float keys[SHORT_LIST];
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = c2d_slot_of_id(ids[i]) | 0x40000000U;
        memcpy(&keys[i], &bits, sizeof bits);
        unsorted[i] = ids[i];
    }
    for (size_t first = 0; first < count; first += 4) {
        /* Past the end, the last is placed again. */
        size_t own[4];
        for (size_t k = 0; k < 4; k++) {
            own[k] = first + k < count ? first + k : count - 1;
        }
        c2d_f4 four = c2d_f4_set(keys[own[0]], keys[own[1]], keys[own[2]], keys[own[3]]);
        c2d_f4 sums = c2d_f4_splat(0);
        for (size_t i = 0; i < count; i++) {
            sums = c2d_f4_add(
                sums, c2d_f4_and(c2d_f4_less(c2d_f4_splat(keys[i]), four), c2d_f4_splat(1)));
        }
        float ranks[4];
        c2d_f4_store(ranks, sums);
        for (size_t k = 0; k < 4; k++) {
            ids[(int32_t)ranks[k]] = unsorted[own[k]];
        }
    }
}

size_t c2d_id_list_sort(c2d_id_list *list) {
    size_t count = list->count < list->capacity ? list->count : list->capacity;
    if (count > SHORT_LIST) {
        c2d_id spare;
        c2d_heap_sort((c2d_heap){list->ids, count, sizeof spare, id_is_less, &spare, NULL});
    } else if (count > 1) {
        sort_by_rank(list->ids, count);
    }
    return count;
}

/* A visit in order takes the ids a page at a time, and searches again for each. */
typedef struct id_page {
    c2d_world_search base;
    c2d_id after;
    c2d_id_list list;
} id_page;

static bool fill_page(c2d_bvh_query *query, const uint32_t *slots, uint32_t count) {
    id_page *p = (id_page *)query;
    for (uint32_t i = 0; i < count; i++) {
        c2d_id id = c2d_world_search_id(&p->base, slots[i]);
        if (id > p->after && c2d_world_search_admits(&p->base, slots[i]) &&
            c2d_box_meets(c2d_tight_box(p->base.world, slots[i]), query->box)) {
            c2d_id_list_offer(&p->list, id);
        }
    }
    return true;
}

/* Where much of the world is in the region, reading every slot beats many more searches. */
static bool visit_rest(const id_page *p, c2d_slot_visitor visit, void *context) {
    const c2d_world *world = p->base.world;
    for (uint32_t slot = c2d_slot_of_id(p->after) + 1; slot < world->counters.slot_count; slot++) {
        if ((world->proxies[slot].flags & C2D_PROXY_LIVE) &&
            c2d_world_search_admits(&p->base, slot) &&
            c2d_box_meets(c2d_tight_box(world, slot), p->base.query.box) && !visit(context, slot)) {
            return false;
        }
    }
    return true;
}

bool c2d_world_search_visit(const c2d_world_search *search, c2d_box region, c2d_slot_visitor visit,
                            void *context) {
    enum { PAGE = 256 };
    c2d_id ids[PAGE];
    id_page p = {.base = *search};
    p.base.query.kind = C2D_BVH_REGION;
    p.base.query.box = c2d_box_clamped(region);
    p.base.query.visit = fill_page;
    for (;;) {
        p.list = (c2d_id_list){ids, PAGE, 0};
        c2d_world_search_run(&p.base);
        for (size_t i = 0, count = c2d_id_list_sort(&p.list); i < count; i++) {
            if (!visit(context, c2d_slot_of_id(ids[i]))) {
                return false;
            }
        }
        if (p.list.count <= PAGE) {
            return true;
        }
        p.after = ids[PAGE - 1];
        if (p.list.count / PAGE > search->world->counters.slot_count / p.list.count) {
            return visit_rest(&p, visit, context);
        }
    }
}
