/* What collides: the conventions, and the caller's rules and classifier. */
#include "level/levels.h"

#define SHAPES(attributes, inside)                                                                 \
    "<objectgroup><object width='16' height='16' " attributes ">" inside "</object></objectgroup>"
#define COLLIDES(value) PROPERTY("collides", value)

/* One tile in a layer in a group. Each is given as its attributes, ">" and its children. */
static int32_t role_of(const char *group, const char *layer, const char *tile,
                       const c2d_level_options *options) {
    char text[1024];
    (void)snprintf(text, sizeof text,
                   MAP("width='1' height='1'",
                       TILESET("<tile id='0' %s</tile>") "<group %s<layer %s<data "
                                                         "encoding='csv'>1</data></layer></group>"),
                   tile, group, layer);
    c2d_level_file *file = loaded(try_text(text, options));
    int32_t role = role_at(c2d_level_at(file, 0), 8, 8);
    bool blocks = role == C2D_ROLE_SOLID || role == C2D_ROLE_ONE_WAY;
    assert_int_equal(warnings_with(file, "nothing in level \"text\" is solid: name a layer"),
                     !blocks);
    c2d_level_file_free(file);
    return role;
}

static void the_conventions_give_each_role(void **state) {
    (void)state;
    static const struct {
        const char *group, *layer, *tile;
        int32_t role;
    } cases[] = {{">", "name='Ground'>", ">", C2D_ROLE_NONE},
                 {">", "name='Collectibles'>", ">", C2D_ROLE_NONE},
                 {">", "name='Collie'>", ">", C2D_ROLE_NONE},
                 {">", "name='Stone way'>", ">", C2D_ROLE_NONE},
                 {">", "name='OneWaypoint'>", ">", C2D_ROLE_NONE},
                 {">", "name='SolidColor'>", ">", C2D_ROLE_NONE},
                 {">", "name='SemiSolid'>", ">", C2D_ROLE_NONE},
                 {">", "name='Platforms'>", ">", C2D_ROLE_NONE},
                 {">", "name='tilecollisions'>", ">", C2D_ROLE_SOLID},
                 {">", "name='CasinoCollision'>", ">", C2D_ROLE_SOLID},
                 {">", "name='solid_ground'>", ">", C2D_ROLE_SOLID},
                 {">", "name='game:Walls 2'>", ">", C2D_ROLE_SOLID},
                 {">", "name='ONEWAYPLATFORMS'>", ">", C2D_ROLE_ONE_WAY},
                 {">", "name='uncollidable'>", ">" SHAPES("", ""), C2D_ROLE_NONE},
                 {">", "name='non-solid'>", ">" SHAPES("", ""), C2D_ROLE_NONE},
                 {">", ">", ">" PROPERTY("ge_collide", "true"), C2D_ROLE_SOLID},
                 {">", ">", ">" PROPERTY("game.hasCollision", "on"), C2D_ROLE_SOLID},
                 {">", ">", ">" PROPERTY("showCollision", "true"), C2D_ROLE_NONE},
                 {">", "name='Solid'>", ">" PROPERTY("bullet_collides", "false"), C2D_ROLE_SOLID},
                 {">", "name='Solid'>", ">" COLLIDES("no"), C2D_ROLE_NONE},
                 {">", "name='Solid'>", ">" PROPERTY("noCollide", "false"), C2D_ROLE_SOLID},
                 {">", "name='Solid'>", ">" PROPERTY("one_way_margin", "1"), C2D_ROLE_SOLID},
                 {">", "name='Solid'>", ">" PROPERTY("in_water", "true"), C2D_ROLE_SOLID},
                 {">", "name='Solid'>", ">" PROPERTY("trigger", "1"), C2D_ROLE_SOLID},
                 {">", "name='Wallpaper'>", ">", C2D_ROLE_NONE},
                 {">", "name='my COLLIDERS' visible='0'>", ">", C2D_ROLE_SOLID},
                 {">", "name='Walls'>", ">", C2D_ROLE_SOLID},
                 {">", "class='solid'>", ">", C2D_ROLE_SOLID},
                 {"name='Collision'>", "name='Ground'>", ">", C2D_ROLE_SOLID},
                 {">", "name='No collision'>", ">" SHAPES("", ""), C2D_ROLE_NONE},
                 {">", ">", ">" SHAPES("", ""), C2D_ROLE_SOLID},
                 {">", ">", ">" SHAPES("", "<point/>"), C2D_ROLE_NONE},
                 {">", ">", ">" SHAPES("type='navigation'", ""), C2D_ROLE_NONE},
                 {">", ">", ">" SHAPES("class='one-way'", ""), C2D_ROLE_ONE_WAY},
                 {">", ">", ">" COLLIDES("true"), C2D_ROLE_SOLID},
                 {">", ">" PROPERTY("collidable", "true"), ">", C2D_ROLE_SOLID},
                 {">" PROPERTY("Solid", "1"), ">", ">", C2D_ROLE_SOLID},
                 {">", ">", ">" PROPERTY("isSolid", "true"), C2D_ROLE_SOLID},
                 {">", "name='Walls'>", ">" COLLIDES("false"), C2D_ROLE_NONE},
                 {">", ">" COLLIDES("false"), ">" SHAPES("", ""), C2D_ROLE_NONE},
                 {">", ">" COLLIDES("false"), "type='water'>", C2D_ROLE_NONE},
                 {">", ">" COLLIDES("false"), ">" COLLIDES("true"), C2D_ROLE_SOLID},
                 {">" COLLIDES("false"), "name='Walls'>", ">", C2D_ROLE_NONE},
                 {">", ">", ">" COLLIDES("true") SHAPES("", COLLIDES("false")), C2D_ROLE_NONE},
                 {">", "name='One Way platforms'>", ">" COLLIDES("true"), C2D_ROLE_ONE_WAY},
                 {">", ">", ">" PROPERTY("oneWay", "true"), C2D_ROLE_ONE_WAY},
                 {">", "name='Ladders'>", ">", C2D_ROLE_LADDER},
                 {">", ">" COLLIDES("true"), "type='ladder'>", C2D_ROLE_LADDER},
                 {">", ">", "type='ladder'>" COLLIDES("false"), C2D_ROLE_LADDER},
                 {">", "name='Walls'>", "type='deepWater2'>", C2D_ROLE_WATER},
                 {">", ">", "type='water'>" COLLIDES("true"), C2D_ROLE_SOLID},
                 {">", ">", "type='WaterBottle'>", C2D_ROLE_NONE},
                 {">", ">",
                  "><properties><property name='sensor' value='true'/>"
                  "<property name='collidable' value='true'/></properties>",
                  C2D_ROLE_SENSOR},
                 {">", "name='Walls'>", ">" PROPERTY("sensor", "false"), C2D_ROLE_SOLID}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int32_t role = role_of(cases[i].group, cases[i].layer, cases[i].tile, NULL);
        if (role != cases[i].role) {
            fail_msg("case %d is %s", (int)i, c2d_level_role_name(role));
        }
    }
}

static int32_t role_under(const c2d_level_rule *rules, size_t count, uint32_t flags) {
    c2d_level_options options = default_options();
    options.rules = rules;
    options.rule_count = count;
    options.flags = flags;
    return role_of("name='World'>", "name='Walls'>" PROPERTY("depth", "far"),
                   "class='ice'>" PROPERTY("depth", "near"), &options);
}

static void the_first_rule_that_matches_comes_before_the_conventions(void **state) {
    (void)state;
    static const c2d_level_rule matching[] = {
        {.role = C2D_ROLE_WATER, .layer = "walls"},
        {.role = C2D_ROLE_NONE, .layer = "World/Walls"},
        {.role = C2D_ROLE_LADDER, .layer = "World"},
        {.role = C2D_ROLE_SENSOR, .class_name = "Ice"},
        {.role = C2D_ROLE_ONE_WAY, .property = "depth"},
        {.role = C2D_ROLE_WATER, .class_name = "ice", .property = "depth", .value = "near"},
        {.role = C2D_ROLE_NONE}};
    static const c2d_level_rule others[] = {{.layer = "alls"},
                                            {.layer = "Other/Walls"},
                                            {.layer = "Walls", .class_name = "fire"},
                                            {.property = "height"},
                                            {.property = "depth", .value = "far"}};
    for (size_t i = 0; i < COUNT_OF(matching); i++) {
        assert_int_equal(role_under(&matching[i], COUNT_OF(matching) - i, 0), matching[i].role);
    }
    assert_int_equal(role_under(others, COUNT_OF(others), 0), C2D_ROLE_SOLID);
    assert_int_equal(role_under(NULL, 0, C2D_LEVEL_NO_CONVENTIONS), C2D_ROLE_NONE);
}

static int32_t answer(void *context, const c2d_level_source *source) {
    assert_int_equal(source->role, C2D_ROLE_SOLID);
    assert_string_equal(source->layer->name, "Walls");
    assert_string_equal(source->tile->class_name, "ice");
    return *(int32_t *)context;
}

static void the_classifier_has_the_last_word(void **state) {
    (void)state;
    int32_t role = C2D_ROLE_LADDER;
    c2d_level_options options = default_options();
    options.classify = answer;
    options.context = &role;
    assert_int_equal(role_of(">", "name='Walls'>", "class='ice'>", &options), C2D_ROLE_LADDER);
    role = 99;
    assert_null(
        try_text(MAP("width='1' height='1'",
                     TILESET("<tile id='0' type='ice'/>") "<layer name='Walls'><data "
                                                          "encoding='csv'>1</data></layer>"),
                 &options));
    assert_failed_with(C2D_ERROR_ARGUMENT, "options.classify returned 99");
}

static void an_object_speaks_before_its_tile(void **state) {
    (void)state;
    c2d_level_file *file = parse(MAP(
        "",
        TILESET("<tile id='0' type='water'>" COLLIDES(
            "true") "</tile>") "<objectgroup><object name='plain' gid='1'/><object name='wall' "
                               "width='9' height='9'/>"
                               "<object name='ghost' gid='1'>" COLLIDES(
                                   "false") "</object>"
                                            "<object name='dot' "
                                            "class='collision'><point/></object></objectgroup>"));
    const c2d_level *level = c2d_level_at(file, 0);
    assert_int_equal(object_named(level, "plain")->role, C2D_ROLE_SOLID);
    assert_int_equal(object_named(level, "ghost")->role, C2D_ROLE_NONE);
    assert_int_equal(object_named(level, "wall")->role, C2D_ROLE_NONE);
    assert_int_equal(object_named(level, "dot")->role, C2D_ROLE_NONE);
    c2d_level_file_free(file);
}

static void tallies_say_how_many_and_why(void **state) {
    (void)state;
    c2d_level_file *file = load(FIXTURE("cave.tmx"));
    c2d_level_tally tallies[8];
    size_t count = c2d_level_tallies(layer_named(c2d_level_at(file, 0), "Terrain"), tallies, 8);
    uint32_t totals[6] = {0};
    assert_int_equal(count, 7);
    for (size_t i = 0; i < count; i++) {
        totals[tallies[i].role] += tallies[i].count;
    }
    assert_memory_equal(totals, ((uint32_t[]){1, 11, 2, 3, 1, 1}), sizeof totals);
    assert_string_equal(source_at(c2d_level_at(file, 0), 88, 56).reason,
                        "the tile has collision shapes");
    c2d_level_file_free(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_conventions_give_each_role),
        cmocka_unit_test(the_first_rule_that_matches_comes_before_the_conventions),
        cmocka_unit_test(the_classifier_has_the_last_word),
        cmocka_unit_test(an_object_speaks_before_its_tile),
        cmocka_unit_test(tallies_say_how_many_and_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
