/* The calls that the hunt times. */
#ifndef C2D_BENCH_STALLS_HUNTED_CALLS_H
#define C2D_BENCH_STALLS_HUNTED_CALLS_H

#include "stalls/content.h"

typedef struct hunt_scene {
    const c2d_shape *a, *b;
    c2d_pose pose; /* A's */
    c2d_vec2 motion;
    const stall_content *content; /* B's */
    uint32_t size;
    c2d_world *world; /* NULL, unless the call is prepared with one */
    c2d_id mover;
} hunt_scene;

typedef struct hunted_call {
    const char *name;
    void (*call)(const hunt_scene *s);
    bool takes_two;
    void (*prepare)(hunt_scene *s); /* NULL, or what comes first and is not timed */
} hunted_call;

extern const hunted_call hunted_calls[];
extern const size_t hunted_call_count;

#endif
