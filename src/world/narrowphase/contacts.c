/* The contacts of a list of pairs. */
#include "base/error.h"
#include "collide/simd/staged.h"
#include "world/narrowphase/cell_groups.h"
#include "world/narrowphase/encounter.h"

static void reverse_contact(c2d_contact *c) {
    c2d_contact was = *c;
    c->normal = (c2d_vec2){0 - was.normal.x, 0 - was.normal.y};
    c->part_a = was.part_b;
    c->part_b = was.part_a;
    c->subpart_a = was.subpart_b;
    c->subpart_b = was.subpart_a;
}

/* The paths are those since the last update or, until either has one, those that it saw. */
static C2D_NOINLINE bool contact_of_encounter(const c2d_world *world, uint32_t a, uint32_t b,
                                              c2d_pair_contact *out) {
    uint32_t frame = world->counters.frame;
    frame -= !c2d_has_travelled(world, a, frame) && !c2d_has_travelled(world, b, frame);
    c2d_encounter e;
    c2d_encounter_init(&e, world, a, b, frame);
    if (!c2d_encounter_contact(&e, &out->contact, &out->fraction)) {
        return false;
    }
    if (e.slots[0] != a) {
        reverse_contact(&out->contact);
    }
    return true;
}

/* Pairs that wait to be tested together. */
typedef struct contact_queue {
    uint32_t count;
    uint32_t missed; /* of all the pairs so far, queued or not */
    c2d_staged_pair pairs[C2D_STAGED_PAIRS];
    c2d_pair_contact *results[C2D_STAGED_PAIRS];
} contact_queue;

C2D_INLINE void note_miss(contact_queue *queue, c2d_pair_contact *out) {
    out->a = 0;
    queue->missed++;
}

#define STAGED_KERNEL(set) c2d_collide_staged_##set,

static void flush_contacts(contact_queue *queue) {
    static c2d_staged_fn *const kernels[] = {C2D_FOR_EACH_SIMD(STAGED_KERNEL)};
    uint32_t apart = kernels[queue->pairs->a->convex.simd](queue->pairs, queue->count);
    for (; apart; apart &= apart - 1) {
        note_miss(queue, queue->results[c2d_lowest_bit(apart)]);
    }
    queue->count = 0;
}

/* Finds the contact of the pair that `out` names, now or when the queue is flushed. */
C2D_INLINE void request_contact(const c2d_world *world, contact_queue *queue, bool staged,
                                c2d_pair_contact *out) {
    uint32_t a = c2d_slot_of_id(out->a);
    uint32_t b = c2d_slot_of_id(out->b);
    uint32_t flags = world->proxies[a].flags | world->proxies[b].flags;
    if ((flags & (C2D_PROXY_DISABLED | C2D_PROXY_FAST)) || c2d_needs_encounter(world, a, b)) {
        if ((flags & C2D_PROXY_DISABLED) || !contact_of_encounter(world, a, b, out)) {
            note_miss(queue, out);
        }
        return;
    }
    c2d_staged_pair *p = &queue->pairs[queue->count];
    p->a = world->shapes[a];
    p->b = world->shapes[b];
    c2d_fetch_pose(world, a, &p->pa);
    c2d_fetch_pose(world, b, &p->pb);
    p->out = &out->contact;
    out->fraction = 1;
    if (staged) {
        queue->results[queue->count++] = out;
        if (queue->count == C2D_STAGED_PAIRS) {
            flush_contacts(queue);
        }
    } else if (!c2d_collide(p->a, &p->pa, p->b, &p->pb, p->out)) {
        note_miss(queue, out);
    }
}

/* Moves up the contacts that were found, over those whose first id is 0. */
static void close_gaps(c2d_pair_contact *contacts, uint32_t count) {
    c2d_pair_contact *out = contacts;
    for (uint32_t i = 0; i < count; i++) {
        if (contacts[i].a != 0) {
            *out++ = contacts[i];
        }
    }
}

/* In a world's own list the first ids ascend, so only the second are scattered. */
C2D_INLINE void prefetch_pair(const c2d_world *world, c2d_pair pair, const c2d_pair_contact *out) {
    if (pair.b >> C2D_GENERATION_BITS < world->counters.slot_count) {
        uint32_t slot = c2d_slot_of_id(pair.b);
        C2D_PREFETCH(&world->proxies[slot]);
        C2D_PREFETCH(&world->user_data[slot]);
        c2d_prefetch_operand(world, slot);
    }
    C2D_PREFETCH(out);
    C2D_PREFETCH(&out->contact.points);
}

/* Each contact is written at its pair's own place, since after an update all the pairs touch. */
static uint32_t contacts_of_batch(const c2d_world *world, const c2d_pair *pairs, uint32_t count,
                                  c2d_pair_contact *contacts) {
    enum { AHEAD = 12 };
    c2d_cell_groups groups;
    uint32_t live = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + AHEAD < count) {
            prefetch_pair(world, pairs[i + AHEAD], &contacts[live + AHEAD]);
        }
        c2d_pair pair = pairs[i];
        if (c2d_is_live(world, pair.a) && c2d_is_live(world, pair.b)) {
            uint32_t a = c2d_slot_of_id(pair.a);
            uint32_t b = c2d_slot_of_id(pair.b);
            c2d_pair_contact *out = &contacts[live];
            out->a = pair.a;
            out->b = pair.b;
            out->user_data_a = world->user_data[a];
            out->user_data_b = world->user_data[b];
            out->reserved = 0;
            c2d_note_group(&groups, world, live++, a, b);
        }
    }
    c2d_link_groups(&groups, live);
    contact_queue queue;
    queue.count = queue.missed = 0;
    while (groups.occupied) {
        uint32_t group = c2d_lowest_bit64(groups.occupied);
        bool staged = c2d_can_be_staged(group / C2D_GROUPED_TAGS, group % C2D_GROUPED_TAGS);
        for (uint32_t link = c2d_take_group(&groups); link; link = groups.links[link - 1]) {
            request_contact(world, &queue, staged, &contacts[link - 1]);
        }
    }
    if (queue.count > 0) {
        flush_contacts(&queue);
    }
    if (queue.missed > 0) {
        close_gaps(contacts, live);
    }
    return live - queue.missed;
}

static bool check_pair_list(const char *function, const c2d_pair *pairs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (pairs[i].a == pairs[i].b) {
            return c2d_fail(C2D_ERROR_ARGUMENT, function, "pairs[%.0f] names one collider twice",
                            (double)i);
        }
    }
    return true;
}

size_t c2d_world_contacts(const c2d_world *world, const c2d_pair *pairs, size_t count,
                          c2d_pair_contact *contacts) {
    if (!c2d_check_pointer(__func__, "world", world) ||
        !c2d_check_list(__func__, "pairs", pairs, count) ||
        !c2d_check_list(__func__, "contacts", contacts, count) ||
        !check_pair_list(__func__, pairs, count)) {
        return 0;
    }
    size_t found = 0;
    for (size_t i = 0; i < count; i += C2D_GROUPED_PAIRS) {
        uint32_t size = count - i < C2D_GROUPED_PAIRS ? (uint32_t)(count - i) : C2D_GROUPED_PAIRS;
        found += contacts_of_batch(world, pairs + i, size, contacts + found);
    }
    return found;
}
