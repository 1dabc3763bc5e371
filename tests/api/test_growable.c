/* Programs built against older headers pass shorter structs, and newer ones longer. */
#include "support/test.h"

#ifdef WITH_LEVEL
#include <collide2d/level.h>
#endif

enum { ROOM = 512, JUNK = 0xFF, SIZE_FIELD = 4 };

typedef struct block {
    _Alignas(8) unsigned char bytes[ROOM];
} block;

static c2d_shape *map;
static c2d_shape *ball;
static c2d_world *world;
static c2d_id mover;
static c2d_svg *picture;

static void ignore_segment(void *context, float x1, float y1, float x2, float y2, uint32_t color) {
    (void)context, (void)x1, (void)y1, (void)x2, (void)y2, (void)color;
}

/* Each call that reads or fills a growable struct. */
static bool define_tile(void *s) { return c2d_tilemap_define(map, 1, NULL, s); }
static bool read_tile(void *s) { return c2d_tilemap_definition(map, 1, NULL, s); }
static bool set_world(void *s) { return c2d_world_set_options(world, s); }
static bool add_collider(void *s) { return c2d_world_add(world, ball, &(c2d_pose){.y = 9}, s); }
static bool set_collider(void *s) { return c2d_world_set_collider(world, mover, s); }
static bool read_collider(void *s) { return c2d_world_get_collider(world, mover, s); }
static bool query(void *s) { return c2d_world_query_point(world, 0, 0, s, NULL, 0) == 1; }
static bool separate(void *s) { return c2d_world_separate(world, &mover, 1, s); }
static bool move_with(void *s) { return c2d_world_move(world, mover, 0, 0, s, NULL); }
static bool move_into(void *s) { return c2d_world_move(world, mover, 0, 0, NULL, s); }
static bool paint(void *s) { return c2d_svg_point(picture, 0, 0, s); }
static bool point_renderer(void *s) { return c2d_svg_renderer(picture, s); }

static bool new_world(void *s) {
    c2d_world *made = c2d_world_new(s);
    bool worked = made != NULL;
    c2d_world_free(made);
    return worked;
}

static bool new_picture(void *s) {
    c2d_svg *made = c2d_svg_new(s);
    bool worked = made != NULL;
    c2d_svg_free(made);
    return worked;
}

static bool draw(void *s) {
    ((c2d_renderer *)s)->segment = ignore_segment;
    return c2d_draw_shape(s, ball, NULL, 1);
}

#define DEFINE_INIT(type)                                                                          \
    static bool init_##type(void *s, size_t size) { return c2d_##type##_init(s, size); }
DEFINE_INIT(tile_options)
DEFINE_INIT(world_options)
DEFINE_INIT(collider_options)
DEFINE_INIT(filter)
DEFINE_INIT(separate_options)
DEFINE_INIT(move_options)
DEFINE_INIT(move_result)
DEFINE_INIT(renderer)
DEFINE_INIT(svg_options)
DEFINE_INIT(svg_style)

#ifdef WITH_LEVEL
DEFINE_INIT(level_options)

static bool load_level(void *s) {
    c2d_level_file *file = c2d_level_file_parse("-1,0\n", 5, "level.csv", s);
    bool worked = file != NULL;
    c2d_level_file_free(file);
    return worked;
}
#endif

typedef struct use {
    const char *name;
    size_t size;
    bool (*init)(void *s, size_t size);
    bool (*call)(void *s);
    bool is_output;
    size_t least; /* the size that holds its required fields, if it has any */
} use;

#define USE(type, function) #function, sizeof(c2d_##type), init_##type, .call = function
static const use uses[] = {
    {USE(tile_options, define_tile)},
    {USE(tile_options, read_tile), .is_output = true},
    {USE(world_options, new_world)},
    {USE(world_options, set_world)},
    {USE(collider_options, add_collider)},
    {USE(collider_options, set_collider)},
    {USE(collider_options, read_collider), .is_output = true},
    {USE(filter, query)},
    {USE(separate_options, separate)},
    {USE(move_options, move_with)},
    {USE(move_result, move_into), .is_output = true},
    {USE(renderer, draw), .least = offsetof(c2d_renderer, circle)},
    {USE(renderer, point_renderer), .is_output = true},
    {USE(svg_options, new_picture)},
    {USE(svg_style, paint)},
#ifdef WITH_LEVEL
    {USE(level_options, load_level)},
#endif
};

/* The junk after the struct is NaNs, unknown flags and wild pointers to a call that reads on. */
static block start(const use *u, size_t size) {
    block s;
    memset(&s, JUNK, sizeof s);
    assert_true(size < ROOM && u->init(&s, size));
    return s;
}

static void assert_works_within(const use *u, block *s, size_t size) {
    if (!u->call(s)) {
        fail_msg("%s at size %u: %s", u->name, (unsigned)size, c2d_last_error_message());
    }
    uint32_t stated;
    memcpy(&stated, s, sizeof stated);
    assert_int_equal(stated, size);
    for (size_t i = size; i < ROOM; i++) {
        assert_int_equal(s->bytes[i], JUNK);
    }
}

static void a_shorter_struct_is_read_and_written_no_further_than_its_size(void **state) {
    (void)state;
    for (const use *u = uses; u < uses + COUNT_OF(uses); u++) {
        block whole = start(u, u->size);
        assert_works_within(u, &whole, u->size);
        for (size_t size = u->least ? u->least : SIZE_FIELD; size < u->size; size += SIZE_FIELD) {
            block part = start(u, size);
            assert_works_within(u, &part, size);
            assert_memory_equal(part.bytes + SIZE_FIELD, whole.bytes + SIZE_FIELD,
                                size - SIZE_FIELD);
        }
    }
}

static void missing_fields_take_their_defaults_rather_than_zero(void **state) {
    (void)state;
    c2d_collider_options old = {.size = 8, .flags = C2D_COLLIDER_STATIC, .category = 77};
    c2d_collider_options now = {.size = sizeof now};
    c2d_id id = c2d_world_add(world, ball, &(c2d_pose){.y = 9}, &old);
    assert_true(c2d_world_get_collider(world, id, &now));
    assert_true(now.flags == C2D_COLLIDER_STATIC && now.category == 1 && now.mask == UINT64_MAX);
}

static void a_longer_struct_works_if_its_unknown_tail_is_zero(void **state) {
    (void)state;
    for (const use *u = uses; u < uses + COUNT_OF(uses); u++) {
        size_t size = u->size + 16;
        block s = start(u, size);
        assert_works_within(u, &s, size);
        assert_memory_equal(s.bytes + u->size, (char[16]){0}, 16);
        if (!u->is_output) {
            s.bytes[size - 1] = 1;
            assert_false(u->call(&s));
            assert_failed_with(C2D_ERROR_ARGUMENT, "that this version does not have");
        }
    }
}

static void a_struct_with_no_size_is_refused(void **state) {
    (void)state;
    for (const use *u = uses; u < uses + COUNT_OF(uses); u++) {
        block s = {{0}};
        assert_false(u->init(&s, SIZE_FIELD - 1));
        assert_failed_with(C2D_ERROR_ARGUMENT, "size");
        assert_false(u->call(&s));
        assert_failed_with(C2D_ERROR_ARGUMENT, "size");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shorter_struct_is_read_and_written_no_further_than_its_size),
        cmocka_unit_test(missing_fields_take_their_defaults_rather_than_zero),
        cmocka_unit_test(a_longer_struct_works_if_its_unknown_tail_is_zero),
        cmocka_unit_test(a_struct_with_no_size_is_refused),
    };
    map = c2d_tilemap_new(1, 1, 1, 1);
    ball = c2d_circle_new(0, 0, 1);
    world = c2d_world_new(NULL);
    mover = c2d_world_add(world, ball, NULL, NULL);
    picture = c2d_svg_new(NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    c2d_svg_free(picture);
    c2d_world_free(world);
    c2d_shape_release(ball);
    c2d_shape_release(map);
    return failures;
}
