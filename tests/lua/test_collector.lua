-- Counts the library's blocks, to see that the collector frees each handle, and none too soon.

local c2d = require("collide2d")
local suite = require("suite")
local ffi = require("ffi")

local test, expect = suite.test, suite.expect

ffi.cdef("void *realloc(void *block, size_t size); void free(void *block);")
jit.off() -- the allocator calls back

local blocks = 0
c2d.C.c2d_set_allocator(function(_, block, size)
    blocks = blocks + (block == nil and 1 or 0) - (size == 0 and 1 or 0)
    if size == 0 then
        ffi.C.free(block)
        return nil
    end
    return ffi.C.realloc(block, size)
end, nil)

local function live_blocks()
    for _ = 1, 4 do
        collectgarbage()
    end
    return blocks
end

-- Only what `make` returns may still hold memory, and it must still work.
local function check_lifetime(make, use)
    local kept = { make() }
    assert(live_blocks() > 0)
    use(unpack(kept))
    for i = #kept, 1, -1 do
        kept[i] = nil
    end
    expect(live_blocks(), 0)
end

test("a child outlives its compound", function()
    check_lifetime(function()
        return c2d.compound({ c2d.circle(0, 0, 2), c2d.point(0, 0) }):children()[1]
    end, function(child)
        expect(blocks, 1)
        expect(child:radius(), 2)
    end)
end)

test("a mover keeps its world, and the world its shapes", function()
    check_lifetime(function()
        local world = c2d.world()
        world:add(c2d.polygon({ 5, -9, 9, -9, 7, 0, 9, 9, 5, 9 }))
        world:add_tilemap(c2d.tilemap(4, 4, 1))
        local id = world:add(c2d.circle(0, 0, 1))
        return world:copy():mover(id)
    end, function(mover)
        expect({ mover:move(10, 0) }, { 4, 0 })
    end)
end)

local has_levels, levels = pcall(require, "collide2d.level")
if has_levels then
    test("a level keeps its file, and an object's shape outlives both", function()
        local path = "../level/fixtures/cave.tmx"
        check_lifetime(function()
            return levels.load(path).levels[1], levels.load(path).levels[1]:objects("exit")[1]
        end, function(cave, exit)
            expect(#cave:objects(), 6)
            expect(exit.shape:area(), 256)
        end)
    end)
end

c2d.C.c2d_set_allocator(nil, nil)
suite.finish()
