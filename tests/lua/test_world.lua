local c2d = require("collide2d")
local suite = require("suite")

local test, expect, raises = suite.test, suite.expect, suite.raises

local ball, box = c2d.circle(0, 0, 1), c2d.rect(0, 0, 8, 16)

test("pairs begin, last and end", function()
    local world = c2d.world()
    local a, b = world:add(ball), world:add(ball, c2d.pose(2, 0))
    expect(type(a), "number")
    world:update()
    expect({ world:pairs(), world:began(), world:ended() },
        { { { a = a, b = b } }, { { a = a, b = b } }, {} })
    world:update()
    expect({ #world:pairs(), #world:began() }, { 1, 0 })
    world:set_position(b, 5, 0)
    world:update()
    expect({ world:pairs(), world:ended() }, { {}, { { a = a, b = b } } })
end)

test("ids keep all their bits, and lists grow", function()
    local world, ids = c2d.world(), {}
    local disabled = c2d.collider_options({ disabled = true })
    for _ = 1, 10000 do
        world:add(ball, nil, disabled)
    end
    for i = 1, 100 do
        ids[i] = world:add(ball)
    end
    table.sort(ids)
    assert(ids[100] > 2 ^ 32)
    world:update()
    expect({ unpack(world:colliders(), 10001) }, ids)
    expect(world:query_point(0, 0), ids)
    expect(#world:pairs(), 100 * 99 / 2)
    expect(world:pairs()[4950], { a = ids[99], b = ids[100] })
end)

test("colliders can be read and changed", function()
    local world = c2d.world()
    local id = world:add(ball, c2d.pose(1, 2, math.pi / 2), { category = 2 })
    world:set_position(id, 3, 4)
    expect({ world:position(id) }, { 3, 4 })
    expect(world:pose(id).s, 1)
    world:set_pose(id, c2d.pose(5, 5))
    world:set_shape(id, box)
    assert(world:shape(id) == box)
    world:teleport(id, nil)
    world:set(id, "sensor", true)
    expect(world:query_point(4, 8), {})
    expect(world:query_point(4, 8, { sensors = true, mask = 2 }), { id })
    expect(world:query_point(4, 8, { sensors = true, mask = 1 }), {})
    world:set(id, "sensor", false)
    world:set(id, "category", 0x8000000000000000ULL)
    expect(world:query_point(4, 8, c2d.filter({ mask = 0x8000000000000000ULL })), { id })
    expect(world:query_point(4, 8, { mask = require("bit").bnot(2) }), { id })
    world:set(id, "category", 2)
    expect(world:query_point(4, 8, { mask = require("bit").bnot(2) }), {})
    expect(world:query_point(4, 8, { mask = require("bit").bnot(1) }), { id })
    world:remove(id)
    expect(world:has(id), false)
end)

test("scene queries find the right colliders", function()
    local world = c2d.world()
    local near, far = world:add(ball, c2d.pose(5, 0)), world:add(ball, c2d.pose(9, 0))
    expect(world:query_box(0, 0, 4, 4), { near })
    expect(world:query_shape(ball, c2d.pose(7, 0)), { near, far })
    expect(world:raycast(0, 0, 10, 0), { id = near, fraction = 0.4, normal_x = -1 })
    expect(world:raycast(0, 0, 10, 0, { ignore = near }), { id = far, x = 8 })
    expect(world:raycast(0, 0, 0, 10), nil)
    expect(world:raycast_any(0, 0, 10, 0), true)
    expect(world:raycast_all(0, 0, 10, 0), { { id = near }, { id = far } })
    expect(world:sweep(ball, c2d.pose(0, 2), 10, 0), { id = near, fraction = 0.5 })
    expect(world:sweep(ball, c2d.pose(0, 2), 10, 0, true), nil)
    assert(world:sweep_turning(ball, c2d.pose(0, 1), 10, 0, 3)[1].id == near)
    expect(world:nearest(ball, nil), { id = near, distance = 3, ax = 1, bx = 4 })
    expect(world:nearest(ball, nil, 2), nil)
    local least = math.huge
    for _, point in ipairs(world:visibility(0, 0, 20, 1e-5 * 20)) do
        least = math.min(least, math.sqrt(point.x ^ 2 + point.y ^ 2))
    end
    assert(math.abs(least - 4) < 0.01)
end)

test("a copy restores poses and cells", function()
    local world, map = c2d.world(), c2d.tilemap(2, 2, 8)
    local id = world:add(ball)
    world:add_tilemap(map)
    local saved = world:copy()
    world:set_position(id, 9, 9)
    map:set(0, 0, 1)
    world:restore(saved)
    expect({ map:get(0, 0), world:position(id) }, { 0, 0, 0 })
end)

-- y points down. A floor at y = 100, a wall at x = 50, and a coin on the way to it.
local function room()
    local world = c2d.world()
    local ids = {
        floor = world:add(c2d.rect(-100, 100, 300, 10), nil, { static = true }),
        wall = world:add(c2d.rect(50, 0, 10, 100), nil, { static = true }),
        coin = world:add(ball, c2d.pose(30, 90), { sensor = true }),
        hero = world:add(box, c2d.pose(0, 50), { rider = true }),
    }
    return world, ids, world:mover(ids.hero, { up = { 0, -1 } })
end

test("a mover lands, slides and lists what it met", function()
    local world, ids, hero = room()
    expect({ hero.on_floor, hero:move(0, 100, 3, 60) }, { false, 0, 84 })
    expect(hero, { on_floor = true, on_wall = false, dy = 34, vx = 3, vy = 0 })
    expect(hero.floor, { id = ids.floor, normal_y = -1 })
    hero:move(100, 0)
    expect(hero, { x = 42, y = 84, on_wall = true, crossings = { { id = ids.coin } } })
    expect(hero.contacts[#hero.contacts], { id = ids.wall, normal_x = -1, response = "slide" })
    expect(hero.path[#hero.path], { x = 42, y = 84 })
    hero:move(-1, -30)
    assert(not hero.on_floor and hero.floor == nil and #hero.contacts == 0)
    hero:set("dry_run", true)
    expect({ hero:move(-10, 0) }, { 31, 54 })
    expect({ world:position(ids.hero) }, { 41, 54 })
    expect({ hero:fits(), hero:fits(nil, c2d.pose(45, 50)) }, { true, false })
end)

test("a mover turns, and feels the walls beside it", function()
    local world, ids, hero = room()
    hero:set("touched_walls", true)
    hero:move(100, 0)
    expect({ hero:turn(0), hero.beside_wall }, { 0, true })
    expect(hero:turn(0.5), 0.5)
    assert(hero.x < 42 and hero:fits() and world:position(ids.hero) == hero.x)
    raises("radians", function() hero:turn(7) end)
end)

test("movers push crates and platforms carry movers", function()
    local world, ids, hero = room()
    local crate = world:add(box, c2d.pose(10, 84), { pushable = true })
    hero:move(0, 100)
    hero:move(10, 0)
    expect(hero, { pushed = true, pushed_ids = { crate } })
    local lift = world:mover(ids.floor, { up = { x = 0, y = -1 } })
    expect(lift:move_platform(c2d.pose(-5, 0)),
        { { id = ids.hero, dx = -5, on_floor = true }, { id = crate, surface = { dx = -5 } } })
    expect(lift.x, -5)
    hero:move(0, 1)
    expect(hero:surface(hero.floor, c2d.pose(0, 0)), { dx = -5, dy = 0, normal_y = -1 })
end)

test("a filter chooses responses, even once the moves are compiled", function()
    local world, ids, hero = room()
    local scout = world:mover(ids.hero, { dry_run = true })
    for i = 1, 400 do
        world:set_position(ids.hero, 0, 50)
        hero:set("filter", i > 200 and function(other)
            expect({ scout:move(100, 0) }, { 42, 50 })
            return other == ids.wall and "pass" or nil
        end)
        expect({ hero:move(100, 0) }, { i > 200 and 100 or 42, 50 })
    end
    expect(hero.crossings, { { id = ids.wall, response = "pass" } })
    expect(hero.contacts, {})
    world:set_position(ids.hero, 0, 50)
    expect(hero:fits(nil, c2d.pose(45, 50)), true)
end)

test("an error in a filter reaches the caller, and the move is not made", function()
    local world, ids, hero = room()
    hero:set("filter", function() error("no way") end)
    raises("no way", function() hero:move(100, 0) end)
    hero:set("filter", function() world:remove(ids.wall) end)
    raises("c2d_world_remove", function() hero:move(100, 0) end)
    hero:set("filter", function() return "wobble" end)
    local _, message = pcall(hero.move, hero, 100, 0)
    assert(message:find('a response cannot be "wobble"'))
    expect({ world:position(ids.hero) }, { 0, 50 })
    hero:set("filter", nil)
    expect({ hero:move(100, 0) }, { 42, 50 })
end)

test("a ray passes one-way sides and leaves its start", function()
    local world = c2d.world()
    world:add(box, nil, { one_way = { 1, 0 } })
    expect({ world:raycast_any(-4, 4, 20, 0), world:raycast_any(-4, 4, 20, 0, { one_way = true }) },
        { true, false })
    expect({ world:raycast_any(8, 4, 9, 0), world:raycast_any(8, 4, 9, 0, { skip_start = true }) },
        { true, false })
end)

test("a crowd parts by its weights", function()
    local world = c2d.world()
    local ids = { world:add(ball), world:add(ball, c2d.pose(1, 0)) }
    world:separate(ids, { weights = { 3, 1 } })
    expect({ (world:position(ids[1])), (world:position(ids[2])) }, { -0.25, 1.75 })
    world:separate({})
    raises("listed twice", function() world:separate({ ids[1], ids[1] }) end)
end)

test("a world is saved to a string", function()
    local world = c2d.world()
    local a, b = world:add(ball), world:add(box)
    world:update()
    local bytes = world:save()
    expect({ c2d.load_world(bytes):began(), c2d.load_world(bytes):save() }, { { { a = a, b = b } }, bytes })
    raises("truncated", function() c2d.load_world(bytes:sub(1, -2)) end)
end)

test("failures are errors", function()
    local world, ids, hero = room()
    raises("c2d_world_add", function() world:add(nil) end)
    raises('unknown option "statik"', function() world:add(ball, nil, { statik = true }) end)
    raises("mask must be a number", function() c2d.filter({ mask = "all" }) end)
    raises("up must be {x, y}", function() hero:set("up", 1) end)
    raises("c2d_world_move", function() hero:move(0 / 0, 0) end)
    world:remove(ids.hero)
    raises("c2d_world_get_pose", function() world:position(ids.hero) end)
    raises("c2d_world_get_shape", function() world:shape(ids.hero) end)
    raises("c2d_world_move_platform", function() hero:move_platform(c2d.pose()) end)
    local crowd = c2d.world({ max_pairs = 1 })
    for _ = 1, 3 do
        crowd:add(ball)
    end
    raises("c2d_world_update", function() crowd:update() end)
end)

suite.finish()
