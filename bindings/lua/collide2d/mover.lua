-- Movers: a collider, how it moves, and what its last move did.

local here = (...):match("^.*%.")
local callback = require(here .. "callback")
local errors = require(here .. "errors")
local library = require(here .. "library")
local options = require(here .. "options")
local results = require(here .. "results")
local values = require(here .. "values")
local bit = require("bit")
local ffi = require("ffi")

local C, check = library.C, library.check

-- A move cannot be made again with more room, so its lists have a fixed length.
local LIST_CAPACITY = 1024

local response_list = { "slide", "stop", "bounce", "pass", "ignore" }
local responses = options.enum("C2D_RESPONSE_", response_list)
local response_names = options.names("C2D_RESPONSE_", response_list)

local move_options = options.schema("c2d_move_options", C.c2d_move_options_init, {
    dry_run = options.flag(C.C2D_MOVE_DRY_RUN),
    drop_through = options.flag(C.C2D_MOVE_DROP_THROUGH),
    no_pushing = options.flag(C.C2D_MOVE_NO_PUSHING),
    level_speed = options.flag(C.C2D_MOVE_LEVEL_SPEED),
    slippery = options.flag(C.C2D_MOVE_SLIPPERY),
    stop_at_ceilings = options.flag(C.C2D_MOVE_STOP_AT_CEILINGS),
    touched_walls = options.flag(C.C2D_MOVE_TOUCHED_WALLS),
    every_part = options.flag(C.C2D_MOVE_EVERY_PART),
    response = options.choice(responses),
    enter_gaps = options.choice({ [false] = 0, [true] = 1 }),
    up = options.vector,
    bounciness = options.number,
    max_slope = options.number,
    step_height = options.number,
    snap_distance = options.number,
    corner_correction = options.number,
    max_push_out = options.number,
    time_step = options.number,
})

local function copy_state(state, to)
    local band = bit.band
    to.on_floor = band(state, C.C2D_ON_FLOOR) ~= 0
    to.on_wall = band(state, C.C2D_ON_WALL) ~= 0
    to.on_ceiling = band(state, C.C2D_ON_CEILING) ~= 0
    to.started_overlapping = band(state, C.C2D_STARTED_OVERLAPPING) ~= 0
    to.crushed = band(state, C.C2D_CRUSHED) ~= 0
    to.pushed = band(state, C.C2D_PUSHED) ~= 0
    to.stepped = band(state, C.C2D_STEPPED) ~= 0
    to.corrected = band(state, C.C2D_CORRECTED) ~= 0
    to.beside_wall = band(state, C.C2D_BESIDE_WALL) ~= 0
    return to
end

local function contact_view(contact)
    local id = results.integer_at(contact, ffi.offsetof("c2d_move_contact", "collider"))
    local normal, position = contact.normal, contact.position
    return function(to)
        to.id, to.fraction, to.tile = id(), contact.fraction, contact.tile
        to.x, to.y, to.normal_x, to.normal_y = position.x, position.y, normal.x, normal.y
        to.part, to.subpart = results.part(contact.part), results.part(contact.subpart)
        to.response = response_names[contact.response]
        return copy_state(contact.state, to)
    end
end

local function surface_view(surface)
    local point, normal, motion = surface.point, surface.normal, surface.motion
    return function(to)
        to.x, to.y, to.normal_x, to.normal_y = point.x, point.y, normal.x, normal.y
        to.dx, to.dy = motion.x, motion.y
        return to
    end
end

local function passenger_view(passenger)
    local id = results.integer_at(passenger, ffi.offsetof("c2d_passenger", "collider"))
    local motion = passenger.motion
    return function(to)
        to.id, to.dx, to.dy, to.part = id(), motion.x, motion.y, results.part(passenger.part)
        return copy_state(passenger.state, to)
    end
end

local place = ffi.new("c2d_pose")

-- Reads the collider's pose into `place`, if it still exists.
local function locate(mover)
    return C.c2d_world_has(mover.world, mover.id) and C.c2d_world_get_pose(mover.world, mover.id, place)
end

-- Keeps the position to report, and where the collider was meanwhile.
local function remember(mover, x, y)
    mover._x, mover._y, mover._seen_x, mover._seen_y = x, y, x, y
    if bit.band(mover._options.flags, C.C2D_MOVE_DRY_RUN) ~= 0 and locate(mover) then
        mover._seen_x, mover._seen_y = place.x, place.y
    end
    if rawget(mover, "x") or rawget(mover, "y") then -- The caller has assigned to one.
        mover.x, mover.y = nil, nil
    end
end

-- Returns a result with its buffers, and a function that reads it into a mover.
local function new_workspace()
    local result = ffi.new("c2d_move_result")
    local contacts = results.list("c2d_move_contact", contact_view, LIST_CAPACITY)
    local crossings = results.list("c2d_move_contact", contact_view, LIST_CAPACITY)
    local path = results.list("c2d_vec2", results.point_view, C.C2D_MAX_PATH)
    local pushed = results.list("c2d_id", results.id_view, C.C2D_MAX_PUSHED)
    C.c2d_move_result_init(result, ffi.sizeof(result))
    result.contacts, result.contact_capacity = contacts.items, contacts.capacity
    result.crossings, result.crossing_capacity = crossings.items, crossings.capacity
    result.path, result.path_capacity = path.items, path.capacity
    result.pushed, result.pushed_capacity = pushed.items, pushed.capacity
    local position, motion, velocity = result.position, result.motion, result.velocity
    local read_floor = contact_view(ffi.cast("c2d_move_contact *", result.floor))
    local function read(to)
        remember(to, position.x, position.y)
        to.dx, to.dy, to.vx, to.vy = motion.x, motion.y, velocity.x, velocity.y
        copy_state(result.state, to)
        to.floor = to.on_floor and values.label(to.world, read_floor(to._floor)) or nil
        contacts:read(result.contact_count, to.contacts, values.of(to.world))
        crossings:read(result.crossing_count, to.crossings, values.of(to.world))
        path:read(result.path_count, to.path)
        pushed:read(result.pushed_count, to.pushed_ids)
    end
    return { result = result, read = read }
end

-- A filter may make a dry run, so each depth of filters has its own workspace.
local workspaces, depth = {}, 0

-- An unknown response makes the library fail with no change.
local ask_filter = callback.new("c2d_move_filter", function(mover, _, other, tile)
    other = tonumber(other)
    local response = mover._filter(other, tile, values.of(mover.world)[other])
    return options.choose(responses, "a response", response or "slide")
end, -1)

local function call_with_filter(mover, call, ...)
    depth = depth + 1
    local fine, answer = pcall(callback.run, mover, call, mover.world, mover.id, ...)
    depth = depth - 1
    if not fine then
        error(answer, 0)
    end
    return answer
end

local Mover = {}

-- A mover's x and y are its collider's, however that was moved. They are the last move's if that was
-- a dry run from where the collider still is, or if the collider is gone.
function Mover.__index(mover, key)
    if key ~= "x" and key ~= "y" then
        return Mover[key]
    end
    if locate(mover) and (place.x ~= mover._seen_x or place.y ~= mover._seen_y) then
        remember(mover, place.x, place.y)
    end
    return key == "x" and mover._x or mover._y
end

function Mover:set(name, value)
    if name == "filter" then
        options.callable(nil, name, value)
        self._filter = value or false
        self._options.filter = value and ask_filter or nil
    else
        move_options:set(self._options, name, value)
    end
end

function Mover:move(dx, dy, vx, vy)
    workspaces[depth] = workspaces[depth] or new_workspace()
    local workspace = workspaces[depth]
    self._velocity.x, self._velocity.y = vx or 0, vy or 0
    if self._filter then
        check(call_with_filter(self, C.c2d_world_move, dx, dy, self._options, workspace.result))
    else
        check(C.c2d_world_move(self.world, self.id, dx, dy, self._options, workspace.result))
    end
    workspace.read(self)
    return self._x, self._y
end

function Mover:turn(radians)
    workspaces[depth] = workspaces[depth] or new_workspace()
    local workspace = workspaces[depth]
    local turned = call_with_filter(self, C.c2d_world_turn, radians, self._options, workspace.result)
    check(turned ~= 0)
    workspace.read(self)
    return turned
end

function Mover:fits(shape, pose)
    if self._filter then
        return check(call_with_filter(self, C.c2d_world_fits, shape, pose, self._options))
    end
    return check(C.c2d_world_fits(self.world, self.id, shape, pose, self._options))
end

local touched = ffi.new("c2d_move_contact")
local touched_position, touched_normal = touched.position, touched.normal
local surface, read_surface = results.single("c2d_surface", surface_view)

function Mover:surface(contact, from, to)
    touched.collider, touched.tile = contact.id, contact.tile
    touched_position.x, touched_position.y = contact.x, contact.y
    touched_normal.x, touched_normal.y = contact.normal_x, contact.normal_y
    check(C.c2d_world_surface_motion(self.world, self.id, touched, from, self._options, surface))
    return read_surface(to)
end

local surfaces = ffi.new("c2d_surface[?]", LIST_CAPACITY)
local passengers
passengers = results.list("c2d_passenger", function(passenger)
    local read = passenger_view(passenger)
    local read_own_surface = surface_view(surfaces + (passenger - passengers.items))
    return function(to)
        to.surface = read_own_surface(to.surface or {})
        return read(to)
    end
end, LIST_CAPACITY)

function Mover:move_platform(pose, to)
    local call, count = C.c2d_world_move_platform
    self._options.surfaces = surfaces
    if self._filter then
        count = call_with_filter(self, call, pose, self._options, passengers.items, LIST_CAPACITY)
    else
        count = call(self.world, self.id, pose, self._options, passengers.items, LIST_CAPACITY)
    end
    check(count > 0)
    remember(self, self.world:position(self.id))
    return passengers:read(count, to, values.of(self.world))
end

errors.guard(Mover)

local function new(world, id, settings)
    local mover = { world = world, id = id, dx = 0, dy = 0, vx = 0, vy = 0 }
    mover.contacts, mover.crossings, mover.path, mover.pushed_ids = {}, {}, {}, {}
    mover._floor, mover._filter, mover._options = {}, false, move_options:new()
    mover._velocity = mover._options.velocity
    remember(mover, world:position(id))
    setmetatable(copy_state(0, mover), Mover)
    for name, value in pairs(settings or {}) do
        mover:set(name, value)
    end
    return mover
end

return { new = new }
