-- Worlds: colliders, pairs, events, scene queries and rollback.

local here = (...):match("^.*%.")
local callback = require(here .. "callback")
local library = require(here .. "library")
local mover = require(here .. "mover")
local options = require(here .. "options")
local query = require(here .. "query")
local results = require(here .. "results")
local shape = require(here .. "shape")
local values = require(here .. "values")
local ffi = require("ffi")

local C, check = library.C, library.check

local exports = {}
local World = { mover = mover.new }
ffi.metatype("c2d_world", { __index = World })

local world_options = options.schema("c2d_world_options", C.c2d_world_options_init, {
    max_pairs = options.number,
})

local collider_options = options.schema("c2d_collider_options", C.c2d_collider_options_init, {
    static = options.flag(C.C2D_COLLIDER_STATIC),
    sensor = options.flag(C.C2D_COLLIDER_SENSOR),
    disabled = options.flag(C.C2D_COLLIDER_DISABLED),
    fast = options.flag(C.C2D_COLLIDER_FAST),
    pushable = options.flag(C.C2D_COLLIDER_PUSHABLE),
    rider = options.flag(C.C2D_COLLIDER_RIDER),
    sees_tiles = options.flag(C.C2D_COLLIDER_SEES_TILES),
    true_path = options.flag(C.C2D_COLLIDER_TRUE_PATH),
    value = options.elsewhere,
    margin = options.number,
    category = options.bits,
    mask = options.bits,
    group = options.bits,
    one_way = options.vector,
    conveyor = options.vector,
})

-- The `accept` function of each filter that has one, and the query that is now asking such a one.
local acceptors, asking = setmetatable({}, { __mode = "k" }), {}

local ask_acceptor = callback.new("c2d_query_filter", function(_, id)
    id = tonumber(id)
    return asking.accept(id, values.of(asking.world)[id]) and true or false
end, false)

local function set_acceptor(filter, name, accept)
    options.callable(filter, name, accept)
    acceptors[filter], filter.accept = accept or nil, accept and ask_acceptor or nil
end

local filters = options.schema("c2d_filter", C.c2d_filter_init, {
    sensors = options.flag(C.C2D_FILTER_SENSORS),
    sensor_tiles = options.flag(C.C2D_FILTER_SENSOR_TILES),
    one_way = options.flag(C.C2D_FILTER_ONE_WAY),
    skip_start = options.flag(C.C2D_FILTER_SKIP_START),
    mask = options.bits,
    tile_mask = options.bits,
    group = options.bits,
    ignore = options.number,
    accept = set_acceptor,
})

local function own(world)
    return ffi.gc(library.check_pointer(world), C.c2d_world_free)
end

function exports.world(settings)
    return own(C.c2d_world_new(world_options:accept(settings)))
end

function exports.filter(settings)
    return filters:new(settings)
end

function exports.collider_options(settings)
    if settings and settings.value ~= nil then
        library.raise("converted options cannot hold a value; give it with world:set()")
    end
    return collider_options:new(settings)
end

function World:copy()
    local copy = own(C.c2d_world_copy(self))
    values.copy(copy, self)
    return copy
end

function World:save()
    local size = C.c2d_world_save(self, nil, 0)
    local bytes = ffi.new("char[?]", size)
    check(size > 0 and C.c2d_world_save(self, bytes, size) > 0)
    return ffi.string(bytes, size)
end

function exports.load_world(bytes, settings)
    local world = own(C.c2d_world_load(bytes, #bytes, world_options:accept(settings)))
    values.note_update(world) -- It may hold the pairs of one.
    return world
end

function World:restore(from)
    check(C.c2d_world_restore(self, from))
    values.copy(self, from)
end

-- Colliders

local function add(call, world, collider_shape, pose, settings)
    local id = tonumber(call(world, collider_shape, pose, collider_options:accept(settings)))
    check(id ~= 0)
    if type(settings) == "table" then
        values.set(world, id, settings.value)
    end
    return id
end

function World:add(collider_shape, pose, settings)
    return add(C.c2d_world_add, self, collider_shape, pose, settings)
end

function World:add_tilemap(map, pose, settings)
    return add(C.c2d_world_add_tilemap, self, map, pose, settings)
end

function World:remove(id)
    check(C.c2d_world_remove(self, id))
    values.note_removal(self, id)
end

function World:value(id)
    check(C.c2d_world_has(self, id)) -- A stale id is no error, but a wrong type is.
    return values.of(self)[tonumber(id)]
end

function World:drop_values()
    values.drop(self)
end

function World:has(id)
    return check(C.c2d_world_has(self, id))
end

local placing = shape.exports.pose()

function World:position(id)
    check(C.c2d_world_get_pose(self, id, placing))
    return placing.x, placing.y
end

function World:set_position(id, x, y)
    check(C.c2d_world_get_pose(self, id, placing))
    placing.x, placing.y = x, y
    check(C.c2d_world_set_pose(self, id, placing))
end

function World:pose(id, to)
    to = to or shape.exports.pose()
    check(C.c2d_world_get_pose(self, id, to))
    return to
end

function World:set_pose(id, pose)
    check(C.c2d_world_set_pose(self, id, pose))
end

function World:teleport(id, pose)
    check(C.c2d_world_teleport(self, id, pose))
end

function World:attach(id, parent, pose, mirrored)
    check(C.c2d_world_attach(self, id, parent or 0, pose, mirrored and C.C2D_ATTACH_MIRRORED or 0))
end

function World:shape(id)
    return shape.share(C.c2d_world_get_shape(self, id))
end

function World:set_shape(id, collider_shape)
    check(C.c2d_world_set_shape(self, id, collider_shape))
end

local changing = collider_options:new()

function World:set(id, name, value)
    check(C.c2d_world_get_collider(self, id, changing))
    if name == "value" then
        return values.set(self, id, value)
    end
    collider_options:set(changing, name, value)
    check(C.c2d_world_set_collider(self, id, changing))
end

local colliders = results.list("c2d_id", results.id_view)

function World:colliders(to)
    local count = C.c2d_world_colliders(self, colliders.items, colliders.capacity)
    if not colliders:held(count) then
        return self:colliders(to)
    end
    return colliders:read(count, to)
end

-- Crowds

local separate_options = options.schema("c2d_separate_options", C.c2d_separate_options_init, {
    passes = options.number,
    max_push = options.number,
    weights = options.elsewhere,
})

local crowd_room, crowd_ids, crowd_weights = 0, nil, nil

function World:separate(ids, settings)
    local count, weights = #ids, settings and settings.weights
    if weights and #weights ~= count then
        library.raise(("there are %d weights for %d ids"):format(#weights, count))
    end
    if count > crowd_room then
        crowd_room = 2 * count
        crowd_ids, crowd_weights = ffi.new("c2d_id[?]", crowd_room), ffi.new("float[?]", crowd_room)
    end
    for i = 1, count do
        crowd_ids[i - 1], crowd_weights[i - 1] = ids[i], weights and weights[i] or 1
    end
    local known = settings and separate_options:new(settings)
    if weights then
        known.weights = crowd_weights
    end
    check(C.c2d_world_separate(self, crowd_ids, count, known))
end

-- Pairs and events

function World:update()
    check(C.c2d_world_update(self))
    values.note_update(self)
end

local lent_count = ffi.new("size_t[1]")
local low_word = ffi.cast("uint32_t *", lent_count) + (ffi.abi("be") and ffi.abi("64bit") and 1 or 0)

local function copy_lent(lent, list)
    ffi.copy(list.items, lent, math.min(low_word[0], list.capacity) * list.item_size)
    return low_word[0]
end

local function pair_list(struct, fetch)
    local list = results.list(struct, function(pair)
        local a = results.integer_at(pair, ffi.offsetof(struct, "a"))
        local b = results.integer_at(pair, ffi.offsetof(struct, "b"))
        return function(to)
            to.a, to.b = a(), b()
            return to
        end
    end)
    return function(world, to)
        local count = fetch(world, list)
        if not list:held(count) then
            fetch(world, list)
        end
        return values.label_pairs(world, list:read(count, to))
    end
end

-- The lent pointer is boxed unless its use is compiled. Separate functions with no branch always are.
World.pairs = pair_list("c2d_pair", function(world, list)
    return (copy_lent(C.c2d_world_pairs(world, lent_count), list))
end)
World.began = pair_list("c2d_event", function(world, list)
    return (copy_lent(C.c2d_world_began(world, lent_count), list))
end)
World.ended = pair_list("c2d_event", function(world, list)
    return (copy_lent(C.c2d_world_ended(world, lent_count), list))
end)

local tile_pairs = results.list("c2d_tile_pair", function(pair)
    local function field(name)
        return results.integer_at(pair, ffi.offsetof("c2d_tile_pair", name))
    end
    local id, map = field("collider"), field("map")
    local touching, began, ended = field("touching"), field("began"), field("ended")
    return function(to)
        to.id, to.map, to.touching, to.began, to.ended = id(), map(), touching(), began(), ended()
        return to
    end
end)

function World:tile_pairs(to)
    local count = copy_lent(C.c2d_world_tile_pairs(self, lent_count), tile_pairs)
    if not tile_pairs:held(count) then
        return self:tile_pairs(to)
    end
    return tile_pairs:read(count, to, values.of(self))
end

local asked = ffi.new("c2d_pair")
local pair_contact, read_pair_contact = results.single("c2d_pair_contact", function(found)
    local read = query.contact_view(found.contact)
    return function(to)
        to.fraction = found.fraction
        return read(to)
    end
end)

function World:contact(a, b, to)
    asked.a, asked.b = a, b
    if not check(C.c2d_world_contacts(self, asked, 1, pair_contact) > 0) then
        return nil
    end
    to = read_pair_contact(to)
    to.value_a, to.value_b = values.of(self)[a], values.of(self)[b]
    return to
end

-- Scene queries

local function ask_with_acceptor(accept, call, world, ...)
    asking.accept, asking.world = accept, world
    local fine, answer = pcall(callback.run, asking, call, world, ...)
    asking.accept, asking.world = nil, nil
    if not fine then
        error(answer, 0)
    end
    return answer
end

-- Makes a query. They share their buffers, so one cannot start while another is under way.
local function ask(filter, call, ...)
    if asking.accept then
        library.raise("an accept function cannot make a scene query")
    elseif acceptors[filter] then
        return ask_with_acceptor(acceptors[filter], call, ...)
    end
    return (call(...))
end

local found = results.list("c2d_id", results.id_view)

function World:query_point(x, y, filter, to)
    filter = filters:accept(filter)
    local count = ask(filter, C.c2d_world_query_point, self, x, y, filter, found.items,
        found.capacity)
    if not found:held(count) then
        return self:query_point(x, y, filter, to)
    end
    return found:read(count, to)
end

function World:query_box(x1, y1, x2, y2, filter, to)
    filter = filters:accept(filter)
    local count = ask(filter, C.c2d_world_query_box, self, x1, y1, x2, y2, filter, found.items,
        found.capacity)
    if not found:held(count) then
        return self:query_box(x1, y1, x2, y2, filter, to)
    end
    return found:read(count, to)
end

function World:query_shape(probe, pose, filter, to)
    filter = filters:accept(filter)
    local count = ask(filter, C.c2d_world_query_shape, self, probe, pose, filter, found.items,
        found.capacity)
    if not found:held(count) then
        return self:query_shape(probe, pose, filter, to)
    end
    return found:read(count, to)
end

local function hit_view(world_hit)
    local id = results.integer_at(world_hit, ffi.offsetof("c2d_world_hit", "id"))
    local read = query.hit_view(world_hit.hit)
    return function(to)
        to.id = id()
        return read(to)
    end
end

local hit, read_hit = results.single("c2d_world_hit", hit_view)

function World:raycast(x, y, dx, dy, filter, to)
    filter = filters:accept(filter)
    local struck = ask(filter, C.c2d_world_raycast, self, x, y, dx, dy, filter, hit)
    return check(struck) and values.label(self, read_hit(to)) or nil
end

function World:raycast_any(x, y, dx, dy, filter)
    filter = filters:accept(filter)
    return check(ask(filter, C.c2d_world_raycast, self, x, y, dx, dy, filter, nil))
end

local hits = results.list("c2d_world_hit", hit_view)

function World:raycast_all(x, y, dx, dy, filter, to)
    filter = filters:accept(filter)
    local count = ask(filter, C.c2d_world_raycast_all, self, x, y, dx, dy, filter, hits.items,
        hits.capacity)
    if not hits:held(count) then
        return self:raycast_all(x, y, dx, dy, filter, to)
    end
    return hits:read(count, to, values.of(self))
end

function World:sweep(moving, pose, dx, dy, penetrating, filter, to)
    filter = filters:accept(filter)
    local flags = penetrating and C.C2D_SWEEP_PENETRATING or 0
    local struck = ask(filter, C.c2d_world_sweep, self, moving, pose, dx, dy, flags, filter, hit)
    return check(struck) and values.label(self, read_hit(to)) or nil
end

function World:sweep_turning_all(moving, pose, dx, dy, radians, filter, to)
    filter = filters:accept(filter)
    local count = ask(filter, C.c2d_world_sweep_turning_all, self, moving, pose, dx, dy, radians,
        filter, hits.items, hits.capacity)
    if not hits:held(count) then
        return self:sweep_turning_all(moving, pose, dx, dy, radians, filter, to)
    end
    return hits:read(count, to, values.of(self))
end

local nearest, read_nearest = results.single("c2d_world_nearest", function(from)
    local id = results.integer_at(from, ffi.offsetof("c2d_world_nearest", "id"))
    local read = query.nearest_view(from.nearest)
    return function(to)
        to.id, to.distance = id(), from.distance
        return read(to)
    end
end)

function World:nearest(probe, pose, max_distance, filter, to)
    filter = filters:accept(filter)
    local any = ask(filter, C.c2d_world_query_nearest, self, probe, pose, max_distance or math.huge,
        filter, nearest)
    return check(any) and values.label(self, read_nearest(to)) or nil
end

local outline = results.list("c2d_vec2", results.point_view, 256)

function World:visibility(x, y, radius, tolerance, filter, to)
    filter = filters:accept(filter)
    local count = ask(filter, C.c2d_world_visibility, self, x, y, radius, tolerance, filter,
        outline.items, outline.capacity)
    if not outline:held(count) then
        return self:visibility(x, y, radius, tolerance, filter, to)
    end
    return outline:read(count, to)
end

return { exports = exports, methods = World }
