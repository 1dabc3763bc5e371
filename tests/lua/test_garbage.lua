-- Measures what a frame's calls allocate in Lua, with the collector stopped.

local c2d = require("collide2d")
local levels = require("collide2d.level")
local suite = require("suite")

local cave = levels.load("../level/fixtures/cave.tmx").levels[1]
local terrain = cave:layers("Terrain")[1]
local map = cave:colliders()[1].shape
local ball, box = c2d.circle(0, 0, 6), c2d.rect(0, 0, 8, 8)
local pose, read_back = c2d.pose(), c2d.pose()
local filter = c2d.filter({ sensors = true })

local world = c2d.world()
cave:add_to(world)
local drone = world:add(ball, nil, { sensor = true, value = "drone" })
local hero = world:mover(world:add(box, c2d.pose(30, 56), { rider = true }), { up = { 0, -1 } })
local lift = world:mover(world:add(box, c2d.pose(300, 8)), { up = { 0, -1 } })
world:add(box, c2d.pose(300, 0), { rider = true })
local saved = world:copy()
local own_list, own_hit = {}, {}

-- Each is given a place that goes round a cycle, so that results come and go and lists change length.
local calls = {
    ["pair queries"] = function(x, y)
        pose:set(x, y, x / 50)
        c2d.overlap(ball, pose, map, nil)
        c2d.penetrates(ball, pose, map, nil)
        c2d.contains(map, nil, ball, pose)
        c2d.collide(box, pose, map, nil)
        c2d.contacts(box, pose, map, nil)
        c2d.distance(ball, pose, map, nil)
        c2d.nearest(ball, pose, map, nil)
        c2d.crossings(ball, pose, map, nil)
        c2d.overlap_circle_rect(x, y, 5, 0, 0, 50, 50)
    end,
    ["rays and sweeps"] = function(x, y)
        c2d.raycast(map, nil, x, y, 30, 10)
        c2d.raycast(map, nil, x, y, 30, 10, own_hit)
        c2d.raycast_any(map, nil, x, y, 30, 10)
        c2d.raycast_all(map, nil, x, y, 100, 10, own_list)
        c2d.sweep(box, pose:set(x, y), 0, 20, map, nil, true)
    end,
    ["shapes and cells"] = function(x, y)
        box:bounds(pose:set(x, y))
        box:centroid(pose)
        map:cell_at(nil, x, y)
        map:cells(nil, ball, pose)
        map:set(0, 0, map:get(0, 0))
        map:size()
    end,
    ["colliders"] = function(x, y)
        world:set_position(drone, x, y)
        world:set_pose(drone, world:pose(drone, read_back))
        world:teleport(drone, read_back)
        world:set(drone, "disabled", false)
        world:position(drone)
        world:has(drone)
        world:update()
        saved:restore(world)
    end,
    ["scene queries"] = function(x, y)
        world:colliders()
        world:query_point(x, y, filter)
        world:query_box(x, y, x + 40, y + 40)
        world:query_shape(ball, pose:set(x, y), filter)
        world:raycast_any(x, y, 50, 0)
        world:raycast_all(x, y, 150, 0, filter)
        world:sweep(ball, pose, 0, 30, true, filter)
        world:nearest(ball, pose)
        world:visibility(x, y, 30, 1)
    end,
    ["moves"] = function(x, y)
        hero:set("drop_through", x > 100)
        world:set_position(hero.id, x, y)
        hero:move(20, 30, 1, 2)
        hero:fits(ball, pose:set(hero.x, hero.y))
        lift:move_platform(pose:set(300 + x / 64, 8))
    end,
    ["levels"] = function(x, y)
        local hit = world:raycast(x, y, 0, 80)
        if hit then
            cave:identify(hit.id, hit.part_b, hit.subpart_b)
        end
        cave:get_cell(terrain, x / 16, y / 16)
    end,
}

local function list_pairs(x, y)
    world:set_position(drone, x, y)
    world:update()
    world:pairs()
    world:began()
    world:ended()
end

local FRAMES = 256

local function bytes_in_a_cycle(frame)
    local before = collectgarbage("count")
    for i = 1, FRAMES do
        frame(i * 37 % 128, i * 11 % 64)
    end
    return (collectgarbage("count") - before) * 1024
end

-- Buffers grow and traces are compiled at first, so this is the least over many cycles.
local function bytes_a_frame(frame)
    local least = math.huge
    collectgarbage()
    collectgarbage("stop")
    for _ = 1, 100 do
        least = math.min(least, least > 0 and bytes_in_a_cycle(frame) or 0)
    end
    collectgarbage("restart")
    return least / FRAMES
end

for _, mode in ipairs({ "compiled", "interpreted" }) do
    if mode == "interpreted" then
        jit.off()
        jit.flush()
    end
    for name, frame in pairs(calls) do
        suite.test(name .. " make no garbage when " .. mode, function()
            suite.expect(bytes_a_frame(frame), 0)
        end)
    end
    suite.test("pairs and events box a pointer each only when interpreted: " .. mode, function()
        local box_size = 24
        assert(bytes_a_frame(list_pairs) <= (mode == "interpreted" and 3 * box_size or 0))
    end)
    suite.test("garbage would be seen when " .. mode, function()
        assert(bytes_a_frame(function(x) own_hit.spare = { x } end) > 0)
    end)
end

suite.finish()
