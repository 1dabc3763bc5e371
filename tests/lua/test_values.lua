-- The Lua values that colliders carry, accept functions, drawing, and errors about types.

local c2d = require("collide2d")
local suite = require("suite")

local test, expect, raises = suite.test, suite.expect, suite.raises

local box = c2d.rect(0, 0, 10, 10)

local function scene()
    local world, hero, wall = c2d.world(), {}, {}
    hero.id = world:add(box, nil, { value = hero })
    wall.id = world:add(box, c2d.pose(30, 0), { value = wall })
    return world, hero, wall
end

test("hits, contacts and filters give a collider's value", function()
    local world, hero, wall = scene()
    assert(world:value(hero.id) == hero and world:raycast(20, 5, 20, 0).value == wall)
    assert(world:raycast_all(-5, 5, 50, 0)[2].value == wall)
    assert(world:sweep(box, c2d.pose(15, 0), 20, 0).value == wall)
    assert(world:nearest(box, c2d.pose(50, 0)).value == wall)
    local seen
    local mover = world:mover(hero.id, { up = { -1, 0 }, filter = function(_, _, value) seen = value end })
    mover:move(40, 0)
    assert(seen == wall and mover.contacts[1].value == wall and mover.floor.value == wall)
    world:set(wall.id, "value", false)
    assert(world:raycast(50, 5, -20, 0).value == false)
    local bare = c2d.world()
    bare:add(box)
    assert(bare:raycast(-5, 5, 10, 0).value == nil)
    raises("cannot hold a value", function() c2d.collider_options({ value = 1 }) end)
end)

test("a removed collider's value lasts for its last event", function()
    local world, hero, wall = scene()
    world:set_position(hero.id, 25, 0)
    world:update()
    assert(world:contact(wall.id, hero.id).value_a == wall)
    world:remove(wall.id)
    assert(world:pairs()[1].value_a == hero and world:began()[1].value_b == wall)
    world:update()
    assert(world:ended()[1].value_b == wall)
    world:update()
    assert(world:value(wall.id) == nil and world:value(hero.id) == hero)
end)

test("a world that is never updated lets go of values, attached ones too", function()
    local world, hero, wall = scene()
    local sword = world:add(box, nil, { value = "sword" })
    world:attach(sword, hero.id)
    world:remove(hero.id)
    assert(world:value(hero.id) == nil and world:value(sword) == nil and world:value(wall.id) == wall)
end)

test("values are copied and rolled back", function()
    local world, hero, wall = scene()
    local saved = world:copy()
    world:remove(wall.id)
    world:set(hero.id, "value", "ghost")
    local late = world:add(box, nil, { value = "late" })
    world:restore(saved)
    world:restore(world)
    world:update()
    world:update()
    assert(world:value(hero.id) == hero and world:value(wall.id) == wall and world:value(late) == nil)
end)

test("a world that its values lead back to is collected once it drops them", function()
    local watch = setmetatable({}, { __mode = "v" })
    local function play()
        local world = c2d.world()
        watch.value = { world = world }
        world:add(box, nil, { value = watch.value })
        collectgarbage()
        assert(watch.value)
        world:drop_values()
    end
    play()
    collectgarbage()
    assert(watch.value == nil)
end)

test("an accept function sifts queries, even ones that have been compiled", function()
    local world, _, wall = scene()
    local walls = c2d.filter({ accept = function(_, value) return value == wall end })
    for i = 1, 600 do
        expect(world:raycast(-5, 5, 100, 0, i > 400 and walls or nil).x, i > 400 and 30 or 0)
    end
    expect(world:query_box(0, 0, 50, 50, walls), { wall.id })
    raises("no way", function() world:query_point(1, 1, { accept = function() error("no way") end }) end)
    raises("cannot make a scene query", function()
        world:query_point(1, 1, { accept = function() world:query_point(1, 1) end })
    end)
    raises("accept must be a function", function() c2d.filter({ accept = 1 }) end)
    expect(#world:query_box(0, 0, 50, 50), 2)
end)

test("a mover's position follows its collider", function()
    local world, hero = scene()
    local mover, saved = world:mover(hero.id), world:copy()
    world:teleport(hero.id, c2d.pose(-50, 7))
    expect(mover, { x = -50, y = 7 })
    world:restore(saved)
    expect(mover, { x = 0, y = 0 })
    mover.x = 99
    mover:set("dry_run", true)
    mover:move(100, 0)
    expect(mover, { x = 20, y = 0 })
    world:set_position(hero.id, 3, 4)
    expect(mover, { x = 3, y = 4 })
    world:remove(hero.id)
    expect(mover, { x = 3, y = 4 })
    c2d.check()
end)

test("drawing hands over outlines and colours", function()
    local length, circles = 0, {}
    local pen = {
        segment = function(x1, y1, x2, y2) length = length + math.abs(x2 - x1) + math.abs(y2 - y1) end,
        circle = function(...) circles[#circles + 1] = { ... } end,
        view = { -5, -5, 20, 20 },
        color = 0xFF0033FF,
    }
    scene():draw(pen)
    expect(length, 40)
    c2d.circle(0, 0, 2):draw(c2d.pose(3, 4), pen)
    expect(circles, { { 3, 4, 2, 1, 0, 0.2, 1 } })
    raises("no ink", function() box:draw(nil, { segment = function() error("no ink") end }) end)
    raises("needs a segment function", function() box:draw() end)
end)

test("a wrong type is named, at the caller's line", function()
    local world, hero = scene()
    local mover = world:mover(hero.id)
    raises("argument 'pose' to 'add' (pose expected, got table)", function() world:add(box, { x = 1 }) end)
    raises("argument #3 to 'circle' (number expected, got string)", function() c2d.circle(0, 0, "big") end)
    raises("'circle' (wrong number of arguments", function() c2d.circle(0, 0) end)
    raises("'add' (world expected, got shape)", function() world.add(box) end)
    raises("'overlap' (pose expected, got shape)", function() c2d.overlap(box, box) end)
    raises("'id' to 'remove' (number expected, got table)", function() world:remove(hero) end)
    raises("'move' (number expected, got nil)", function() mover:move(1) end)
    raises("'raycast' (number expected, got nil)", function() world:raycast(1, 2) end)
    raises("'polygon' (number expected, got string)", function() c2d.polygon({ 0, 0, 1, "a" }) end)
    raises("'ids' to 'separate' (unexpected number)", function() world:separate(1) end)
    raises("'set' (number expected, got string)", function() c2d.pose():set("a", 1) end)
    raises("'turn' (number expected, got string)", function() mover:turn("left") end)
    raises("filter must be a function", function() mover:set("filter", "slide") end)
end)

test("a caller's own errors are left alone, whatever its folder is called", function()
    local game = loadstring("local c2d = ...; c2d.circle(0, 0, -1)", "@my-collide2d/main.lua")
    expect(select(2, pcall(game, c2d)), "my-collide2d/main.lua:1: c2d_circle_new: radius is negative (-1)")
end)

suite.finish()
