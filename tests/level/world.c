/* Levels in worlds, the way back from a hit, and editing cells. */
#include "level/levels.h"
#include "support/allocator.h"
#include "world/saved_bytes.h"

typedef struct scene {
    c2d_level_file *file;
    c2d_level *level;
    c2d_world *world;
} scene;

static scene enter(c2d_level_file *file) {
    scene s = {loaded(file), c2d_level_at(file, 0), c2d_world_new(NULL)};
    assert_true(c2d_level_add_to_world(s.level, s.world));
    return s;
}

static void leave(scene s) {
    c2d_level_file_free(s.file);
    c2d_world_free(s.world);
    assert_int_equal(c2d_last_error(), 0);
}

/* What a ray straight down from (x, y) hits first. */
static c2d_level_source below(scene s, float x, float y, const c2d_filter *filter) {
    c2d_world_hit hit;
    c2d_level_source source = {0};
    if (c2d_world_raycast(s.world, x, y, 0, 200, filter, &hit)) {
        assert_true(
            c2d_level_identify(s.level, hit.id, hit.hit.part_b, hit.hit.subpart_b, &source));
    }
    return source;
}

static const c2d_level_item *present(const c2d_level_item *item) {
    static const c2d_level_item none = {.name = "(none)", .class_name = "(none)", .parent = &none};
    return item ? item : &none;
}

static void a_hit_leads_back_to_its_layer_cell_tile_and_shape(void **state) {
    (void)state;
    scene s = enter(load(FIXTURE("cave.tmx")));
    c2d_level_source source = below(s, 78, 20, NULL);
    assert_ptr_equal(source.layer, layer_named(s.level, "H\xC3\xB6hle/Terrain"));
    assert_int_equal(source.col, 4);
    assert_int_equal(source.row, 3);
    assert_string_equal(present(source.tile)->class_name, "trap");
    assert_string_equal(present(source.tile)->parent->name, "cave");
    assert_string_equal(present(source.shape)->name, "right");
    assert_null(source.object);
    assert_string_equal(present(below(s, 66, 20, NULL).shape)->name, "left");
    assert_int_equal(below(s, 4, 20, NULL).cell, 2 | (uint32_t)C2D_FLIP_HORIZONTAL);
    assert_string_equal(present(below(s, 216, -9, NULL).object)->name, "keg");

    c2d_shape *stranger = c2d_point_new(0, 0);
    c2d_id id = c2d_world_add(s.world, stranger, NULL, NULL);
    assert_false(c2d_level_identify(s.level, id, 0, 0, &source));
    c2d_shape_release(stranger);
    leave(s);
}

static void sensors_are_seen_only_when_asked_for_by_category(void **state) {
    (void)state;
    c2d_level_options options = default_options();
    options.categories[C2D_ROLE_SENSOR] = 1U << 20;
    scene s = enter(c2d_level_file_load(FIXTURE("cave.tmx"), &options));
    assert_int_equal(below(s, 56, 0, NULL).row, 4);
    assert_int_equal(below(s, 120, 0, NULL).row, 3);
    c2d_filter filter;
    assert_true(c2d_filter_init(&filter, sizeof filter));
    filter.flags = C2D_FILTER_SENSORS | C2D_FILTER_SENSOR_TILES;
    filter.mask = filter.tile_mask = C2D_CATEGORY_LADDER;
    assert_int_equal(below(s, 56, 0, &filter).role, C2D_ROLE_LADDER);
    assert_int_equal(below(s, 120, 0, &filter).role, C2D_ROLE_NONE);
    filter.mask = filter.tile_mask = 1U << 20;
    assert_string_equal(present(below(s, 120, 0, &filter).object)->name, "exit");
    assert_string_equal(present(below(s, 72, 0, &filter).shape)->name, "tips");
    leave(s);
}

static void a_one_way_tile_faces_up_however_it_is_flipped(void **state) {
    (void)state;
    scene s = enter(load(FIXTURE("cave.tmx")));
    const c2d_level_collider *terrain = NULL;
    c2d_level_colliders(s.level, &terrain, 1);
    for (uint32_t flips = 0; flips < 8; flips++) {
        assert_true(c2d_level_set_cell(s.level, terrain->item, 0, 0, 3 | flips << 29));
        uint32_t stored = c2d_tilemap_get(terrain->shape, 0, 0);
        c2d_tile_options tile = {.size = sizeof tile};
        assert_true(c2d_tilemap_definition(terrain->shape, stored, NULL, &tile));
        assert_near(tile.one_way.y, -1, 0);
        assert_int_equal(stored & (C2D_FLIP_VERTICAL | C2D_FLIP_DIAGONAL), 0);
        assert_int_equal(cell_of(terrain->item, 0, 0).cell, 3 | flips << 29);
    }
    c2d_tile_options barrel = {.size = sizeof barrel};
    assert_true(c2d_tilemap_definition(terrain->shape, 7, NULL, &barrel));
    assert_int_equal(barrel.flags, C2D_TILE_MOVABLE);
    leave(s);
}

static void setting_cells_gives_what_loading_them_gives(void **state) {
    (void)state;
    scene whole = enter(load(FIXTURE("drawn/oblong_cells.tmx")));
    size_t size = 0;
    char *text = slurp(FIXTURE("drawn/oblong_cells.tmx"), &size);
    /* Every cell but one becomes 0, so that the other tiles and flips are new to the layer. */
    for (char *c = strstr(text, "csv\">\n1,") + 8; *c != '<'; c++) {
        *c = *c >= '0' && *c <= '9' ? '0' : *c;
    }
    char *tilesets[] = {slurp(FIXTURE("drawn/hook.tsx"), &size),
                        slurp(FIXTURE("drawn/collection.tsx"), &size)};
    const char *files[] = {"maps/hook.tsx", tilesets[0], "maps/collection.tsx", tilesets[1], NULL};
    c2d_level_options options = reading(files);
    scene edited = enter(try_text(text, &options));
    const c2d_level_item *layer = layer_named(edited.level, "tiles");
    assert_int_equal(layer->count, 1);
    for (int32_t i = 0; i < 9 * 8; i++) {
        c2d_level_source source = {0};
        c2d_level_get_cell(layer_named(whole.level, "tiles"), i % 9, i / 9, &source);
        assert_true(c2d_level_set_cell(edited.level, layer, i % 9, i / 9, source.cell));
    }
    rng r = rng_seeded(1);
    for (int i = 0; i < 2000; i++) {
        float x = rng_float(&r, 0, 216);
        float y = rng_float(&r, 0, 128);
        assert_int_equal(below(edited, x, y, NULL).cell, below(whole, x, y, NULL).cell);
    }
    leave(whole);
    leave(edited);
    free(text);
    free(tilesets[0]);
    free(tilesets[1]);
}

static void edits_through_the_core_are_believed(void **state) {
    (void)state;
    scene s = enter(load(FIXTURE("cave.tmx")));
    const c2d_level_collider *terrain = NULL;
    c2d_level_colliders(s.level, &terrain, 1);
    assert_int_equal(c2d_tilemap_get(terrain->shape, 7, 3), 2);
    assert_true(c2d_tilemap_push(terrain->shape, 5, 3, 1, 0));
    c2d_level_source source;
    assert_false(c2d_level_get_cell(terrain->item, 5, 3, &source));
    assert_string_equal(present(below(s, 104, 20, NULL).tile)->class_name, "barrel");
    assert_true(c2d_tilemap_set(terrain->shape, 0, 0, 500));
    source = below(s, 8, -5, NULL);
    assert_int_equal(source.cell, 500);
    assert_int_equal(source.role, C2D_ROLE_SOLID);
    leave(s);
}

static void a_cell_that_cannot_be_set_is_left_alone(void **state) {
    (void)state;
    scene s = enter(parse(MAP(
        "width='1' height='1'",
        "<tileset firstgid='5' tilewidth='16' tileheight='16'><tile id='1' type='wall'/></tileset>"
        "<layer name='Art'><data encoding='csv'>5</data></layer>"
        "<layer name='Walls'><data encoding='csv'>0</data></layer>")));
    const c2d_level_item *art = layer_named(s.level, "Art");
    assert_false(c2d_level_set_cell(s.level, art, 0, 0, 6));
    assert_failed_with(C2D_ERROR_ARGUMENT, "tile 6 needs 1 tile maps, and layer \"Art\" has 0");
    assert_false(c2d_level_set_cell(s.level, art, 0, 0, 4));
    assert_failed_with(C2D_ERROR_ARGUMENT, "belongs to no tileset");
    assert_false(c2d_level_set_cell(s.level, art, 1, 0, 0));
    assert_failed_with(C2D_ERROR_ARGUMENT, "cell (1, 0) is outside");
    assert_int_equal(cell_of(art, 0, 0).cell, 5);
    assert_true(c2d_level_set_cell(s.level, layer_named(s.level, "Walls"), 0, 0, C2D_TILE_ID_MASK));
    assert_int_equal(below(s, 8, -5, NULL).cell, C2D_TILE_ID_MASK);

    c2d_level_file *other = load(FIXTURE("drawn/isometric.tmx"));
    const c2d_level_item *diamonds = layer_named(c2d_level_at(other, 0), "Collision");
    assert_false(c2d_level_set_cell(s.level, diamonds, 0, 0, 0));
    assert_failed_with(C2D_ERROR_ARGUMENT, "another level");
    assert_false(c2d_level_set_cell(c2d_level_at(other, 0), diamonds, 0, 0, 0));
    assert_failed_with(C2D_ERROR_ARGUMENT, "not orthogonal");
    c2d_level_file_free(other);
    leave(s);
}

#define CHUNK(x, y) "<chunk x='" x "' y='" y "' width='2' height='2'>1,1,1,1</chunk>"

static void distant_chunks_take_no_more_memory_than_near_ones(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    scene s = enter(parse(
        MAP("infinite='1'", TILESET("") "<layer name='solid'><data encoding='csv'>" CHUNK("0", "0")
                                CHUNK("-50000000", "50000000") CHUNK("2", "0")
                                    CHUNK("1000000", "-2") "</data></layer>")));
    assert_int_equal(c2d_level_colliders(s.level, NULL, 0), 3);
    assert_int_equal(below(s, 16000008, -100, NULL).col, 1000000);
    assert_int_equal(cell_of(layer_named(s.level, "solid"), -49999999, 50000001).cell, 1);
    assert_in_range(h.peak_bytes, 1, 300000);
    leave(s);
    heap_uninstall();
}

static void blocks_meet_exactly_under_a_fractional_offset(void **state) {
    (void)state;
    scene s = enter(parse(
        MAP("infinite='1'",
            TILESET("") "<layer name='solid' offsetx='0.1'><data encoding='csv'>" CHUNK("0", "0")
                CHUNK("62", "0") CHUNK("64", "0") CHUNK("126", "0") "</data></layer>")));
    const c2d_level_collider *colliders[4];
    size_t count = c2d_level_colliders(s.level, colliders, 4);
    assert_int_equal(count, 4);
    for (size_t i = 0; i < count; i++) {
        assert_near((double)colliders[i]->pose.x - colliders[0]->pose.x, 16.0 * colliders[i]->col,
                    0);
    }
    assert_near(colliders[0]->pose.x, 0.1, 1.0 / 256);
    leave(s);
}

static void a_level_can_be_removed_or_outlived(void **state) {
    (void)state;
    scene s = enter(load(FIXTURE("cave.tmx")));
    const c2d_level_collider *first = NULL;
    assert_int_equal(c2d_level_colliders(s.level, &first, 1),
                     c2d_world_colliders(s.world, NULL, 0));
    assert_true(c2d_world_remove(s.world, first->id));
    assert_true(c2d_level_remove_from_world(s.level, s.world));
    assert_int_equal(c2d_world_colliders(s.world, NULL, 0), 0);
    assert_true(c2d_level_add_to_world(s.level, s.world));
    assert_int_equal(below(s, 8, 0, NULL).role, C2D_ROLE_SOLID);
    c2d_level_file_free(s.file);
    s.file = NULL;
    assert_true(c2d_world_raycast(s.world, 8, 0, 0, 200, NULL, NULL));
    leave(s);
}

static void a_level_adopts_a_loaded_world_with_its_edits(void **state) {
    (void)state;
    enum { MOST = 64 };
    scene first = enter(load(FIXTURE("cave.tmx")));
    /* Added again, it has ids that a fresh world would not give. */
    assert_true(c2d_level_remove_from_world(first.level, first.world));
    assert_true(c2d_level_add_to_world(first.level, first.world));
    c2d_level_source trap = below(first, 78, 20, NULL);
    assert_true(c2d_level_set_cell(first.level, trap.layer, 4, 2, trap.cell));
    const c2d_level_collider *colliders[MOST];
    c2d_id ids[MOST] = {0};
    size_t count = c2d_level_colliders(first.level, colliders, MOST);
    assert_in_range(count, 2, MOST);
    for (size_t i = 0; i < count; i++) {
        ids[i] = colliders[i]->id;
    }
    saved bytes = save_of(first.world);
    leave(first);

    scene s = {loaded(load(FIXTURE("cave.tmx"))), NULL,
               c2d_world_load(bytes.bytes, bytes.size, NULL)};
    s.level = c2d_level_at(s.file, 0);
    assert_false(c2d_level_adopt(s.level, s.world, ids, count - 1));
    assert_failed_with(C2D_ERROR_ARGUMENT, "count");
    c2d_id own = ids[0];
    ids[0] = ids[count - 1];
    assert_false(c2d_level_adopt(s.level, s.world, ids, count));
    assert_failed_with(C2D_ERROR_ARGUMENT, "ids[0] is not the tile map");
    ids[0] = own;
    assert_true(c2d_level_adopt(s.level, s.world, ids, count));
    trap = below(s, 78, 20, NULL);
    assert_int_equal(trap.row, 2);
    assert_string_equal(present(trap.tile)->class_name, "trap");
    assert_true(c2d_level_set_cell(s.level, trap.layer, 4, 2, 0));
    assert_int_equal(below(s, 78, 20, NULL).row, 3);
    free(bytes.bytes);
    leave(s);
}

static void adding_without_memory_leaves_the_world_empty(void **state) {
    (void)state;
    heap h = {0};
    heap_install(&h);
    c2d_level_file *file = load(FIXTURE("drawn/alignments.tmx"));
    bool added = false;
    size_t tries = 0;
    while (!added) {
        c2d_world *world = c2d_world_new(NULL);
        h.fail_at = h.requests + ++tries;
        added = c2d_level_add_to_world(c2d_level_at(file, 0), world);
        h.fail_at = 0;
        assert_int_equal(c2d_world_colliders(world, NULL, 0), added ? 18 : 0);
        c2d_world_free(world);
    }
    assert_true(tries > 2);
    assert_failed_with(C2D_ERROR_MEMORY, "memory");
    c2d_level_file_free(file);
    assert_int_equal(h.blocks, 0);
    heap_uninstall();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hit_leads_back_to_its_layer_cell_tile_and_shape),
        cmocka_unit_test(sensors_are_seen_only_when_asked_for_by_category),
        cmocka_unit_test(a_one_way_tile_faces_up_however_it_is_flipped),
        cmocka_unit_test(setting_cells_gives_what_loading_them_gives),
        cmocka_unit_test(edits_through_the_core_are_believed),
        cmocka_unit_test(a_cell_that_cannot_be_set_is_left_alone),
        cmocka_unit_test(distant_chunks_take_no_more_memory_than_near_ones),
        cmocka_unit_test(blocks_meet_exactly_under_a_fractional_offset),
        cmocka_unit_test(a_level_can_be_removed_or_outlived),
        cmocka_unit_test(a_level_adopts_a_loaded_world_with_its_edits),
        cmocka_unit_test(adding_without_memory_leaves_the_world_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
