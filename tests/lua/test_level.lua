local c2d = require("collide2d")
local levels = require("collide2d.level")
local suite = require("suite")

local test, expect, raises = suite.test, suite.expect, suite.raises

local fixtures = "../level/fixtures/"

local function read(path)
    local file = io.open(fixtures .. path, "rb")
    local text = file and file:read("*a")
    return file and file:close() and text
end

test("a level's objects come with their properties", function()
    local cave = levels.load(fixtures .. "cave.tmx").levels[1]
    expect(cave.info, { kind = "level", width = 128, properties = { music = "drip.ogg" } })
    local start = cave:objects("player")[1]
    expect(start, { name = "start", class = "player", x = 24.5, y = 60, parent = { name = "Things" } })
    expect(start.properties, { greeting = "Hello,\ncave", stats = { speed = 1.5 }, keys = { "red", 7 } })
    expect(start.shape:kind(), "point")
    assert(cave:objects("start")[1] == start and cave:layers("Things")[1] == start.parent)
    expect(cave:objects("nobody"), {})
    expect(#cave:layers(), 3)
end)

test("an object has its template's properties", function()
    local slime = levels.load(fixtures .. "editors/template_property.tmx").levels[1]:objects("slime")[1]
    expect(slime.properties, { hp = 5 })
    local map = "<map tilewidth='8' tileheight='8'><objectgroup><object template='slime.tx'>"
        .. "<properties><property name='hp' type='int' value='9'/></properties></object></objectgroup></map>"
    slime = levels.parse(map, "editors/own.tmx", { read = read }).levels[1]:objects()[1]
    expect(slime.properties, { hp = 9 })
end)

test("a hit in a world is traced to its cell, which can be changed", function()
    local cave, world = levels.load(fixtures .. "cave.tmx").levels[1], c2d.world()
    cave:add_to(world)
    collectgarbage()
    local terrain = cave:layers("Terrain")[1]
    local hit = world:raycast(40, 50, 0, 40)
    local source = cave:identify(hit.id, hit.part_b, hit.subpart_b)
    expect(source, { role = "solid", col = 2, row = 4, cell = 1, tile = { id = 0 } })
    assert(source.layer == terrain and source.object == nil)
    expect(cave:identify(world:add(c2d.point(-9, -9))), nil)
    expect(cave:get_cell(terrain, 0, 3), { cell = 2147483650 })
    cave:set_cell(terrain, 2, 4, 0)
    expect(cave:get_cell(terrain, 2, 4), nil)
    expect(world:raycast(40, 50, 0, 40), nil)
    expect(#world:colliders(), #cave:colliders() + 1)
    for _, collider in ipairs(cave:colliders()) do
        assert(world:shape(collider.id) == collider.shape)
        expect({ world:position(collider.id) }, { collider.pose.x, collider.pose.y })
    end
    cave:remove_from(world)
    expect(#world:colliders(), 1)
end)

test("rules and categories choose what collides", function()
    local cave = levels.load(fixtures .. "cave.tmx", {
        no_conventions = true,
        rules = { { role = "water", class = "trigger" } },
        categories = { water = 64 },
    }).levels[1]
    local world = c2d.world()
    cave:add_to(world)
    expect(world:query_box(0, 0, 300, 300), {})
    local found = world:query_box(0, 0, 300, 300, { sensors = true, mask = 64 })
    expect(cave:identify(found[1]), { role = "water", object = { name = "exit" } })
    expect(levels.category.one_way, 2)
end)

local function roles_under(rules)
    local level = levels.load(fixtures .. "marks/named_objects.tmx", { rules = rules }).levels[1]
    return { level:objects("blocker")[1].role, level:objects("portal")[1].role }
end

test("a rule is text or a table, and the first to match decides", function()
    expect(roles_under({ { role = "solid", name = "blocker" } }), { "solid", "none" })
    expect(roles_under({ "sensor name:portal", { role = "one_way" } }), { "one_way", "sensor" })
    expect(roles_under({ { role = "none", name = "portal" }, "solid Things" }), { "solid", "none" })
    local function role_of_tile_4(rule)
        local level = levels.load(fixtures .. "marks/plain_tiles.tmx", { rules = { rule } }).levels[1]
        return level:get_cell(level:layers()[1], 1, 1).role
    end
    expect(role_of_tile_4({ role = "one_way", tile = 4, marked = false }), "one_way")
    expect(role_of_tile_4({ role = "water", tile = { 1, "3-5" }, layer = "collision" }), "water")
    expect(role_of_tile_4({ role = "water", gid = 4 }), "solid")
end)

test("the names and values in a table are taken literally", function()
    local map = [[<map tilewidth='8' tileheight='8'><objectgroup name='a,tile:1\'><object width='1' height='1'>
        <properties><property name='x=y' type='bool' value='true'/></properties></object></objectgroup></map>]]
    local rule = { role = "solid", layer = "a,tile:1\\", property = "x=y", value = true }
    local file = levels.parse(map, "odd.tmx", { rules = { rule } })
    expect({ file.levels[1]:objects()[1].role, file.warnings }, { "solid", {} })
end)

test("a mistake in a rule is an error that names it", function()
    raises('unknown key "class_name"', function() roles_under({ { role = "solid", class_name = "x" } }) end)
    raises("rules must be a list", function() roles_under({ role = "solid", layer = "Things" }) end)
    raises("rules must be a list", function() roles_under("solid Things") end)
    raises("a rule's layer cannot be a table", function() roles_under({ { role = "solid", layer = {} } }) end)
    raises("a value but no property", function() roles_under({ { role = "solid", value = 1 } }) end)
    raises("needs numbers", function() roles_under({ "solid tile:x" }) end)
end)

test("files can come from a function, and text from memory", function()
    for _ = 1, 100 do
        expect(#levels.load("cave.tmx", { read = read }).levels[1]:objects(), 6)
    end
    expect(#levels.parse(read("cave.tmx"), "cave.tmx", { read = read }).levels[1]:objects(), 6)
    local grid = levels.parse("1,0\n1,1\n", "grid.csv", { csv_convention = "ldtk", csv_cell = { 4, 8 } })
    expect({ grid.levels[1]:colliders()[1].shape:size() }, { 2, 2, 4, 8 })
    expect(type(levels.parse("1,0\n1,1\n", "grid.csv").warnings[1]), "string")
end)

test("levels are found by name", function()
    local castle = levels.load(fixtures .. "castle.ldtk")
    local last = castle.levels[#castle.levels]
    assert(#castle.levels > 1 and castle:find(last.info.name) == last)
    raises("c2d_level_find", function() castle:find("moat") end)
end)

test("failures are errors", function()
    raises("missing.tmx", function() levels.load("missing.tmx") end)
    raises("broken.tmx", function() levels.parse("<map", "broken.tmx") end)
    raises("disk on fire", function()
        levels.load("cave.tmx", { read = function() error("disk on fire") end })
    end)
    raises("role cannot be", function() levels.load("cave.tmx", { rules = { { role = "lava" } } }) end)
    raises("c2d_level_file_load", function() levels.load(fixtures .. "cave.tmx", { root = "." }) end)
    local cave = levels.load(fixtures .. "cave.tmx").levels[1]
    raises("not one of this file's items", function() cave:get_cell({}, 0, 0) end)
    raises("c2d_level_set_cell", function() cave:set_cell(cave:layers()[1], 99, 0, 1) end)
end)

test("the module may be required with slashes too", function()
    assert(require("collide2d/level").C == levels.C)
end)

suite.finish()
