/* The slowest frame as a multiple of the mean. The same frames are played several times, and each
 * keeps its best time, so that what is left is the library's own unevenness. */
#include "even.h"

#include "harness/bench.h"
#include "scene.h"

#include <collide2d/collide2d.h>

enum { WARM_UP = 8, FRAMES = 96, RUNS = 3 };

typedef struct even_row {
    const char *name;
    double limit;
    float radius;      /* 1 gives each circle one neighbour */
    uint32_t respawns; /* in each frame, for every 100 circles */
    uint32_t fast;     /* the flags of every second circle */
    bool singly;       /* whether poses are set one at a time */
} even_row;

typedef struct even_run {
    const even_row *row;
    scene *scene;
    c2d_world *world;
    c2d_shape *circle;
    c2d_id *ids;
} even_run;

static void spawn(even_run *run, uint32_t i) {
    c2d_collider_options options;
    c2d_collider_options_init(&options, sizeof options);
    options.flags = i % 2 ? run->row->fast : 0;
    run->ids[i] = c2d_world_add(run->world, run->circle, &run->scene->poses[i], &options);
}

static double time_frame(even_run *run) {
    scene *s = run->scene;
    scene_step(s);
    double start = bench_now();
    for (uint32_t n = s->count / 100 * run->row->respawns; n > 0; n--) {
        uint32_t i = (uint32_t)rng_int(&s->random, 0, (int32_t)s->count - 1);
        c2d_world_remove(run->world, run->ids[i]);
        s->poses[i].x = rng_float(&s->random, 0, s->side);
        s->poses[i].y = rng_float(&s->random, 0, s->side);
        spawn(run, i);
    }
    for (uint32_t i = 0; run->row->singly && i < s->count; i++) {
        c2d_world_set_pose(run->world, run->ids[i], &s->poses[i]);
    }
    c2d_world_set_poses(run->world, run->ids, s->poses, run->row->singly ? 0 : s->count);
    bench_require(c2d_world_update(run->world), "an update fails");
    return bench_now() - start;
}

static void play_row(const even_row *row, int frames, double best[FRAMES], bool is_first) {
    even_run run = {row, scene_new(SCENE_EQUAL, bench_quick() ? 2000 : 100000), c2d_world_new(NULL),
                    c2d_circle_new(0, 0, row->radius), NULL};
    run.ids = scene_allocate(run.scene->count, sizeof *run.ids);
    for (uint32_t i = 0; i < run.scene->count; i++) {
        spawn(&run, i);
    }
    for (int frame = -WARM_UP; frame < frames; frame++) {
        double time = time_frame(&run);
        if (frame >= 0) {
            best[frame] = is_first ? time : fmin(best[frame], time);
        }
    }
    free(run.ids);
    c2d_shape_release(run.circle);
    c2d_world_free(run.world);
    scene_free(run.scene);
}

void run_even_frames(void) {
    static const even_row rows[] = {
        {"slowest frame of 100k", 1.5, 1, 0, 0, false},
        {"slowest frame of 100k, set singly", 1.5, 1, 0, 0, true},
        {"slowest frame of 100k, 2% respawning", 2, 1, 2, 0, false},
        {"slowest frame of 100k, 6 neighbours each", 2, 2.45F, 0, 0, false},
        {"slowest frame of 100k, half of them fast", 2, 1, 0, C2D_COLLIDER_FAST, false}};
    int frames = bench_quick() ? 3 : FRAMES;
    for (const even_row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        if (!bench_wanted(row->name)) {
            continue;
        }
        double best[FRAMES];
        for (int run = 0; run < (bench_quick() ? 1 : RUNS); run++) {
            play_row(row, frames, best, run == 0);
        }
        double mean = 0;
        double slowest = 0;
        for (int frame = 0; frame < frames; frame++) {
            mean += best[frame] / frames;
            slowest = fmax(slowest, best[frame]);
        }
        bench_report_limit(row->name, slowest / mean, "means", bench_quick() ? 0 : row->limit);
    }
}
