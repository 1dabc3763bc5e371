/* Weighing a level's marks, and warning where the result is a guess. */
#include "level/levels.h"

#define MARKS(name) FIXTURE("marks/" name)
#define ROOM(tiles, ...) MAP("width='4' height='4'", TILESET(tiles) __VA_ARGS__)
#define ROW(name, cells)                                                                           \
    "<layer name='" name "'><data encoding='csv'>0,0,0,0, 0,0,0,0, 0,0,0,0, " cells                \
    "</data></layer>"
#define FILLED(name, last)                                                                         \
    "<layer name='" name "'><data encoding='csv'>1,1,1,1, 1,1,1,1, 1,1,1,1, 1,1,1," last           \
    "</data></layer>"
#define BOXES(name, attributes)                                                                    \
    "<objectgroup name='" name "'><object width='64' height='16' " attributes "/></objectgroup>"
/* What cells with GID 2 show. */
#define TILE(attributes, inside) "<tile id='1' " attributes ">" inside "</tile>"
#define SHAPED TILE("", "<objectgroup><object width='16' height='8'/></objectgroup>")

/* An LDtk level of IntGrids, each with the values 1, which is called `first`, and 2. */
#define GRIDS(first, grids)                                                                        \
    "{\"defs\":{\"layers\":[{\"uid\":1,\"intGridValues\":[{\"value\":1,\"identifier\":\"" first    \
    "\"}]}]},\"levels\":[{\"layerInstances\":[" grids "]},{\"layerInstances\":[" grids "]}]}"
#define GRID(name, cells)                                                                          \
    "{\"__type\":\"IntGrid\",\"__identifier\":\"" name "\",\"layerDefUid\":1,\"__gridSize\":8,"    \
    "\"__cWid\":2,\"__cHei\":1,\"intGridCsv\":[" cells "]}"

typedef struct outcome {
    const char *level; /* a path, or the text itself */
    uint32_t solid, one_way, water;
    const char *warnings[2]; /* words from each that there should be */
} outcome;

static void check_outcomes(const outcome *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const outcome *c = &cases[i];
        c2d_level_file *file = strchr("<{", *c->level) ? parse(c->level) : load(c->level);
        const char *first = "";
        size_t unexpected = c2d_level_file_warnings(file, &first, 1);
        bool right = count_role(file, C2D_ROLE_SOLID) == c->solid &&
                     count_role(file, C2D_ROLE_ONE_WAY) == c->one_way &&
                     count_role(file, C2D_ROLE_WATER) == c->water;
        for (size_t w = 0; w < 2 && c->warnings[w]; w++, unexpected--) {
            right = right && warnings_with(file, c->warnings[w]) == 1;
        }
        if (!right || unexpected) {
            fail_msg("case %d has %d solid, and first warns \"%s\"", (int)i,
                     (int)count_role(file, C2D_ROLE_SOLID), first);
        }
        c2d_level_file_free(file);
    }
}

static void weak_evidence_yields_to_a_collision_layer_in_silence(void **state) {
    (void)state;
    static const outcome cases[] = {
        {MARKS("backdrop_wall.tmx"), .solid = 4},
        {MARKS("second_int_grid.ldtk"), .solid = 4},
        {ROOM("", FILLED("Walls", "1") BOXES("Collision", "")), .solid = 1},
        {ROOM(TILE("type='wall'", ""), ROW("Back", "2,2,2,2") ROW("Solid", "1,0,0,0")), .solid = 1},
        {GRIDS("walls", GRID("Back", "1,1") "," GRID("Collisions", "2,0")), .solid = 1}};
    check_outcomes(cases, COUNT_OF(cases));
}

static void weak_evidence_stands_where_nothing_speaks_against_it(void **state) {
    (void)state;
    static const outcome cases[] = {
        {ROOM("", BOXES("Walls", "") ROW("Collision", "1,0,0,0")), .solid = 2},
        {ROOM(SHAPED, ROW("Walls", "1,1,1,2") BOXES("Collision", "")), .solid = 5},
        {ROOM(SHAPED, ROW("Walls", "1,1,1,2") BOXES("OneWayCollision", "")), 4, .one_way = 1},
        {ROOM(SHAPED, ROW("Walls", "1,1,1,2") BOXES("Crates", "type='solid'")), .solid = 5},
        {GRIDS("walls", GRID("Map", "1,1")), .solid = 2},
        {MARKS("value_groups.ldtk"), .solid = 4, .one_way = 2, .water = 2}};
    check_outcomes(cases, COUNT_OF(cases));
}

static void a_guess_is_told_once_with_the_options_that_settle_it(void **state) {
    (void)state;
    static const outcome cases[] = {
        {ROOM("", FILLED("wall", "1")), 16, .warnings = {"pass --solid wall or --ignore wall"}},
        {ROOM(TILE("type='water'", ""), ROW("Walls", "1,1,1,2")), 3, .water = 1,
         .warnings = {"pass --solid Walls,marked:no or --ignore Walls,marked:no"}},
        {ROOM(TILE("type='wall'", ""), ROW("A", "2,2,0,0") ROW("B", "2,0,0,0")), 3,
         .warnings = {"pass --solid class:wall or --ignore class:wall"}},
        {GRIDS("dirt", GRID("Map", "1,2")), 2, .warnings = {"only because it is an IntGrid"}},
        {GRIDS("solid", GRID("Map", "1,2")), 1, .warnings = {"--solid Map,marked:no or"}},
        {ROOM(TILE("", PROPERTY("solid", "true")), FILLED("Walls", "1") ROW("Floor", "2,2,2,1")), 3,
         .warnings = {"layer \"Walls\" has unmarked tiles"}},
        {ROOM("", FILLED("Walls", "1") ROW("Collision", "1,0,0,0")), 1,
         .warnings = {"has a collision layer, which covers little: pass --solid Walls or"}},
        {ROOM(TILE("", PROPERTY("enemy_collides", "true")), ROW("Map", "1,1,1,2")), 1,
         .warnings = {"--ignore property:enemy_collides"}}};
    check_outcomes(cases, COUNT_OF(cases));
}

static void a_lopsided_layer_is_named(void **state) {
    (void)state;
    static const outcome cases[] = {
        {MARKS("partial_shapes.tmx"), 2,
         .warnings = {"layer \"Platforms\" collides only in part, since 4 of its 5 cells have no "
                      "collision shapes: pass --solid Platforms or --ignore Platforms,marked:no",
                      "pass --sensor Coins or"}},
        {ROOM(SHAPED, ROW("Ground", "1,1,1,2")), 1, .warnings = {"3 of its 4 cells"}},
        {ROOM(SHAPED, ROW("Background", "2,2,2,2") ROW("Ground", "2,2,0,0")), 6,
         .warnings = {"pass --ignore Background or --solid Background"}},
        {ROOM(SHAPED, ROW("Background", "2,2,2,2")), .solid = 4},
        {ROOM(SHAPED, ROW("Ground", "1,2,2,2")), .solid = 3},
        {ROOM(SHAPED, FILLED("Meadow", "2")), .solid = 1},
        {ROOM(SHAPED, ROW("Trees", "1,1,1,2") ROW("Collision", "1,0,0,0")), .solid = 2},
        {ROOM(TILE("", PROPERTY("collides", "true")), ROW("World", "1,1,1,2")), .solid = 1}};
    check_outcomes(cases, COUNT_OF(cases));
}

static void platforms_and_slopes_are_not_guessed_at(void **state) {
    (void)state;
#define FLOOR ROW("Collision", "1,1,1,2")
    static const outcome cases[] = {
        {MARKS("platform_class.tmx"), 2, .warnings = {"pass --one-way class:Platform or"}},
        {ROOM(TILE("", PROPERTY("kind", "oneway")), FLOOR), 4,
         .warnings = {"pass --one-way property:kind=oneway or"}},
        {ROOM(TILE("", PROPERTY("one_way", "up")), FLOOR), 4,
         .warnings = {"pass --one-way property:one_way=up or"}},
        {ROOM("", FLOOR BOXES("Platforms", "")), 4, .warnings = {"pass --one-way Platforms or"}},
        {ROOM("", FLOOR BOXES("PlatformCollision", "")), 5,
         .warnings = {"pass --one-way PlatformCollision or"}},
        {GRIDS("", GRID("Platforms", "1,1") "," GRID("Collisions", "1,0")), 1,
         .warnings = {"pass --one-way Platforms or"}},
        {ROOM(TILE("", PROPERTY("nez:isSlope", "true")), FLOOR), 4,
         .warnings = {"\"nez:isSlope\" marks a slope that has no collision shape"}},
        {ROOM(TILE("type='platform'", PROPERTY("one_way", "false")), FLOOR), .solid = 4},
        {ROOM(TILE("type='slope'", "<objectgroup><object width='9' height='9'/></objectgroup>"),
              FLOOR),
         .solid = 4},
        {ROOM("", FLOOR ROW("Platforms", "1,1,0,0") BOXES("Actors", "type='platform'")),
         .solid = 4}};
    check_outcomes(cases, COUNT_OF(cases));
}

static void marks_are_whole_words_and_flags_are_true_or_false(void **state) {
    (void)state;
    static const outcome cases[] = {
        {MARKS("prefixed_one_way.tmx"), .solid = 4, .one_way = 4},
        {MARKS("parts_of_words.tmx"), .solid = 4},
        {MARKS("no_collide.tmx"), .solid = 4},
        {MARKS("empty_flag.tmx"), 1, .warnings = {"pass --solid has:solid or"}},
        {MARKS("solid_water.tmx"), 5, .water = 2,
         .warnings = {"or --solid class:water", "or --solid class:Water"}}};
    check_outcomes(cases, COUNT_OF(cases));
}

static void a_level_with_nothing_solid_lists_what_to_choose_from(void **state) {
    (void)state;
    static const outcome cases[] = {
        {ROOM(TILE("type='rock'", PROPERTY("blocked", "true")),
              ROW("Tile Layer 1", "1,2,2,1") ROW("Empty", "0,0,0,0")
                  BOXES("Things", "name='gate'")),
         .warnings = {"any of: 'Tile Layer 1' Things class:rock property:blocked name:gate"}}};
    check_outcomes(cases, COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weak_evidence_yields_to_a_collision_layer_in_silence),
        cmocka_unit_test(weak_evidence_stands_where_nothing_speaks_against_it),
        cmocka_unit_test(a_guess_is_told_once_with_the_options_that_settle_it),
        cmocka_unit_test(a_lopsided_layer_is_named),
        cmocka_unit_test(platforms_and_slopes_are_not_guessed_at),
        cmocka_unit_test(marks_are_whole_words_and_flags_are_true_or_false),
        cmocka_unit_test(a_level_with_nothing_solid_lists_what_to_choose_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
