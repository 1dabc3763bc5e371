local c2d = require("collide2d")
local suite = require("suite")
local bit = require("bit")

local test, expect, raises = suite.test, suite.expect, suite.raises

local square = { 0, 0, 4, 0, 4, 4, 0, 4 }
local box, ball = c2d.rect(0, 0, 4, 2), c2d.circle(0, 0, 1)

test("each constructor makes its kind, where it was told to", function()
    local made = {
        { c2d.point(1, 2), "point", { 1, 2, 1, 2 } },
        { c2d.line(0, 3, 1, 3), "line", { -math.huge, 3, math.huge, 3 } },
        { c2d.segment(1, 2, 3, 5), "segment", { 1, 2, 3, 5 } },
        { c2d.circle(1, 2, 3), "circle", { -2, -1, 4, 5 } },
        { c2d.capsule(0, 0, 2, 0, 1), "capsule", { -1, -1, 3, 1 } },
        { c2d.rect(1, 2, 3, 4), "rect", { 1, 2, 4, 6 } },
        { c2d.rect_from_corners(3, 4, 1, 2), "rect", { 1, 2, 3, 4 } },
        { c2d.polygon(square), "polygon", { 0, 0, 4, 4 } },
        { c2d.filled_polygon("non_zero", { 0, 0, 4, 4, 4, 0, 0, 4 }), "polygon", { 0, 0, 4, 4 } },
        { c2d.rounded_polygon(square, 1), "polygon", { -1, -1, 5, 5 } },
        { c2d.hull({ 0, 0, 1, 1, 4, 0, 0, 3 }), "polygon", { 0, 0, 4, 3 } },
        { c2d.polyline(square, 0.5, true), "polyline", { -0.5, -0.5, 4.5, 4.5 } },
        { c2d.compound({ box, ball }), "compound", { -1, -1, 4, 2 } },
        { box:scaled(-2, 1), "rect", { -8, 0, 0, 2 } },
        { box:transformed(0, 1, -1, 0, 10, 20), "rect", { 8, 20, 10, 24 } },
    }
    for _, case in ipairs(made) do
        expect({ case[1], case[1]:kind(), { case[1]:bounds() } }, case)
    end
    assert(math.abs(c2d.ellipse(0, 0, 2, 1, 1e-3):area() - 2 * math.pi) < 0.02)
    assert(math.abs(c2d.sector(0, 0, 2, 0, 1, 1e-3):area() - 2) < 0.02)
end)

test("shapes can be read back and measured", function()
    local hole = { 1, 1, 2, 1, 2, 2 }
    local frame = c2d.polygon(square, hole)
    expect({ frame:points() }, { square, hole })
    expect(frame:area(), 15.5)
    expect({ ball:points() }, { { 0, 0 } })
    expect(ball:radius(), 1)
    expect({ box:centroid(c2d.pose(10, 0, math.pi / 2)) }, { 9, 2 })
    expect(c2d.compound({ box, ball }):children(), { box, ball })
    expect(tostring(ball):match("^%a+"), "circle")
end)

test("a pose is the identity until it is set", function()
    local pose = c2d.pose()
    expect({ pose.x, pose.y, pose.c, pose.s }, { 0, 0, 1, 0 })
    expect(tostring(pose:set(1, 2, math.pi / 2)), "pose(x = 1, y = 2, c = 0, s = 1)")
end)

test("yes or no queries tell touching from more", function()
    local resting = c2d.pose(2, 3)
    expect(c2d.overlap(ball, resting, box, nil), true)
    expect(c2d.penetrates(ball, resting, box, nil), false)
    expect(c2d.overlap(ball, c2d.pose(2, 3.001), box, nil), false)
    expect(c2d.contains(box, nil, ball, c2d.pose(2, 1)), true)
    expect(c2d.contains(box, nil, ball, resting), false)
    expect(c2d.overlap_circle_rect(0, 0, 10, 8, 8, 10, 10), false)
    expect(c2d.overlap_point_segment(1, 1, 0, 0, 2, 2), true)
end)

test("contacts, distances and hits come as tables, and a miss is nil", function()
    local contact = c2d.collide(box, c2d.pose(1, 1.5), box, nil)
    expect(contact, { depth = 0.5, normal_x = 0, normal_y = -1, y = 1.75, y2 = 1.75 })
    expect(contact.x + contact.x2, 5)
    contact = c2d.collide(ball, c2d.pose(2, 2.5), box, nil)
    assert(contact.x2 == nil and contact.part_a == nil and contact.subpart_b == nil)
    expect(c2d.collide(ball, c2d.pose(9, 9), box, nil), nil)
    expect(c2d.distance(ball, c2d.pose(7, 6), box, nil), 4)
    expect(c2d.nearest(ball, c2d.pose(7, 6), box, nil),
        { distance = 4, ax = 6.4, ay = 5.2, bx = 4, by = 2 })
    expect(c2d.nearest(ball, nil, c2d.compound({}), nil), nil)
    expect(c2d.raycast(box, nil, -2, 1, 8, 0),
        { fraction = 0.25, x = 0, y = 1, normal_x = -1, normal_y = 0, started_overlapping = false })
    expect(c2d.raycast(box, nil, -2, 5, 8, 0), nil)
    expect(c2d.raycast_any(box, nil, -2, 1, 8, 0), true)
    expect(c2d.sweep(ball, c2d.pose(-5, 3), 10, 0, box, nil), { fraction = 0.5 })
    expect(c2d.sweep(ball, c2d.pose(-5, 3), 10, 0, box, nil, true), nil)
    expect(c2d.sweep_turning(ball, c2d.pose(-5, 3), 10, 0, 0, box, nil), { fraction = 0.5 })
    assert(c2d.sweep_turning(c2d.segment(0, 0, 9, 0), c2d.pose(0, -5), 0, 0, 2, box, nil))
    expect(c2d.crossings(ball, nil, box, nil), { { x = 0, y = 1 }, { x = 1, y = 0 } })
end)

test("lists are whole however long, and shrink again", function()
    local posts = {}
    for i = 1, 100 do
        posts[i] = c2d.rect(2 * i, 0, 1, 1)
    end
    local fence = c2d.compound(posts)
    local hits = c2d.raycast_all(fence, nil, 0, 0.5, 400, 0)
    expect(#hits, 100)
    expect(hits[100], { x = 200, part_b = 99 })
    expect(c2d.raycast_all(fence, nil, 0, 0.5, 4, 0), { { part_b = 0 }, { part_b = 1 } })
    expect(c2d.raycast_all(fence, nil, 0, 5, 4, 0), {})
    expect(#c2d.contacts(c2d.rect(0, 0.75, 400, 1), nil, fence, nil), 100)
end)

test("a result that is given its own table is not overwritten", function()
    local kept, list = {}, {}
    assert(c2d.raycast(box, nil, -2, 1, 8, 0, kept) == kept)
    assert(c2d.raycast_all(box, nil, -2, 1, 8, 0, list) == list)
    c2d.raycast(box, nil, -4, 1, 8, 0)
    c2d.raycast_all(box, nil, -4, 1, 8, 0)
    expect({ kept.fraction, list[1].fraction }, { 0.25, 0.25 })
end)

test("tile maps are edited and queried by cell", function()
    local map = c2d.tilemap_from_csv("0,0,0\n1,2,3\n", "ldtk", 16)
    map:define(2, c2d.polygon({ 0, 16, 16, 16, 16, 0 }))
    map:define(3, nil, { sensor = true, category = 4 })
    expect({ map:size() }, { 3, 2, 16, 16 })
    expect({ map:cell_at(nil, 20, 20) }, { 1, 1, 2 })
    expect(map:cell_at(nil, -1, 0), nil)
    expect(c2d.raycast(map, nil, 20, 0, 0, 32), { y = 28, part_b = 4 })
    map:set(1, 1, bit.bor(2, c2d.FLIP_HORIZONTAL))
    expect(map:get(1, 1), 2 + 2 ^ 31)
    expect(c2d.tile_id(map:get(1, 1)), 2)
    expect(c2d.raycast(map, nil, 20, 0, 0, 32), { y = 20 })
    local strip = c2d.rect(0, 30, 48, 1)
    expect(#map:cells(nil, strip, nil), 3)
    expect(map:cells(nil, strip, nil, 4), { { col = 2, row = 1, tile = 3 } })

    local crates = c2d.tilemap(3, 1, 8)
    crates:define(1, nil, { movable = true })
    crates:write(0, 0, 3, 1, { 1, 0, 7 })
    expect({ crates:push(0, 0, 1, 0), crates:push(1, 0, 1, 0), crates:get(0, 0) }, { true, false, 0 })
end)

test("failures are errors at the caller's line, and leave nothing behind", function()
    raises("c2d_circle_new: radius is negative", function() c2d.circle(0, 0, -1) end)
    raises("c2d_polygon_new", function() c2d.polygon({ 0, 0, 2, 2, 2, 0, 0, 2 }) end)
    raises("rule cannot be", function() c2d.filled_polygon("odd", { 0, 0, 2, 2, 2, 0 }) end)
    raises("flat list", function() c2d.polygon({ 0, 0, 2 }) end)
    raises("flat list", function() c2d.polygon({ { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }) end)
    raises("flat list", function() c2d.polyline() end)
    raises("c2d_overlap: b is NULL", function() c2d.overlap(ball, nil, nil, nil) end)
    raises("c2d_distance: a is NULL", function() c2d.distance(nil, nil, ball, nil) end)
    raises("dx is NaN", function() c2d.raycast_all(ball, nil, 0, 0, 0 / 0, 0) end)
    raises("c2d_pose_set", function() c2d.pose(math.huge, 0) end)
    raises("c2d_overlap_point_circle", function() c2d.overlap_point_circle(0, 0, 0, 0, -1) end)
    raises("c2d_tilemap_get", function() ball:get(0, 0) end)
    raises("c2d_tilemap_set", function() c2d.tilemap(2, 2, 1):set(2, 0, 1) end)
    raises("do not fill", function() c2d.tilemap(2, 2, 1):write(0, 0, 2, 2, { 1 }) end)
    raises("line 2", function() c2d.tilemap_from_csv("1,1\n1\n", "ldtk", 8) end)
    raises('convention cannot be "excel"', function() c2d.tilemap_from_csv("1", "excel", 8) end)
    raises('unknown option "solid"', function() c2d.tilemap(1, 1, 1):define(1, nil, { solid = 1 }) end)
    raises("c2d_shape_kind", function() c2d.check(c2d.C.c2d_shape_kind(nil)) end)
    assert(not pcall(c2d.overlap, c2d.world(), nil, ball, nil))
    expect(c2d.overlap(ball, c2d.pose(9, 9), box, nil), false)
end)

test("a bitmap is carved, smoothed and traced", function()
    local ground = c2d.bitmap(8, 4, ("\0\255"):rep(32), 2)
    expect(ground:kind(), "bitmap")
    expect({ ground:paint(nil, box, c2d.pose(2, 0), 0) }, { 2, 0, 4, 2 })
    expect(ground:area(), 24)
    expect({ ground:smooth_normal(nil, 4, 2, 1) }, { 0, -1 })
    expect(ground:trace():area(), 24)
    raises("do not fill", function() c2d.bitmap(8, 4, "short") end)
    raises("threshold is 256", function() c2d.bitmap(1, 1, "a", 1, 256) end)
    raises("bad argument to 'smooth_normal'", function() ground:smooth_normal(nil, 4, 2) end)
end)

suite.finish()
