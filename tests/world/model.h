/* A world beside a plain list of the same colliders, which answers every question by brute force.
 */
#ifndef C2D_TESTS_WORLD_MODEL_H
#define C2D_TESTS_WORLD_MODEL_H

#include "support/test.h"

enum { MODEL_CAPACITY = 700, MODEL_SHAPES = 20, MODEL_MAX_PAIRS = 60000 };

typedef struct member {
    c2d_id id;
    const c2d_shape *given, *shape; /* the second is the first, or its mirror image */
    c2d_pose pose;
    c2d_vec2 start, start_rotation; /* of its path */
    c2d_vec2 corners[C2D_MAX_PATH_CORNERS];
    size_t corner_count; /* which may be more than are kept */
    c2d_id parent;
    c2d_pose local;
    bool mirrored;
    c2d_vec2 velocity;
    c2d_collider_options options;
} member;

/* All that a rollback brings back. */
typedef struct model_state {
    member members[MODEL_CAPACITY]; /* by ascending id */
    size_t count;
    c2d_event pairs[MODEL_MAX_PAIRS]; /* of the last update, with the latest user data */
    size_t pair_count;
    c2d_tile_pair tile_pairs[MODEL_CAPACITY]; /* those that touch */
    size_t tile_pair_count;
} model_state;

/* Where and how a model's colliders are scattered. */
typedef struct terrain {
    float centre; /* on both axes */
    float unit;   /* the size of a small shape */
    float span;   /* in units */
    size_t population;
    bool lattice; /* whole units and quarter turns, so that ties are common */
    bool all_discs;
    bool beams;  /* many long thin shapes as well */
    bool extras; /* margins, true paths, kinds of tile and attached colliders */
} terrain;

typedef struct model {
    c2d_world *world;
    terrain terrain;
    rng rng;
    c2d_shape *shapes[MODEL_SHAPES], *mirror_images[MODEL_SHAPES];
    c2d_shape *map; /* one of the shapes */
    model_state state;
    size_t pairs_seen, events_seen, hits_seen, tile_pairs_seen, doubts;
} model;

model *model_new(terrain t, uint64_t seed);
void model_free(model *m);

/* Makes one random change, or a run of like ones, to the world and to the list. */
void model_change(model *m);

/* Each asks the world and the list, and asserts that they agree. */
void model_check_update(model *m);
void model_check_colliders(const model *m);
void model_check_queries(model *m);

c2d_pose model_random_pose(model *m);
const c2d_shape *model_random_shape(model *m);
float model_random_length(model *m, float units);

/* What the two halves of the model ask of each other. */

typedef enum verdict { APART, MEET, IN_DOUBT } verdict;

verdict model_judge(const model *m, const member *a, const member *b);
void model_check_tile_pairs(model *m);
void model_check_contacts(model *m);

void model_start_path(member *c);
/* A collider hangs from itself. */
bool model_hangs_from(model *m, const member *c, c2d_id ancestor);
c2d_id model_root_of(model *m, const member *c);
/* Brings attached colliders up to date. The paths start afresh from `restarted` down, if not 0. */
void model_follow_parents(model *m, c2d_id restarted);
void model_attach_one(model *m, member *c, const member *parent);
void model_bounce_one(model *m, member *c);

#endif
