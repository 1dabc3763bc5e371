-- Copies the library's results into tables, with no garbage.
--
-- Reading a struct within a struct, an array's element or a 64-bit field makes a boxed value, which
-- only a compiled trace may do without. So a *view* takes those references once for one place in
-- memory, and returns a function that copies from there into a table.

local here = (...):match("^.*%.")
local library = require(here .. "library")
local ffi = require("ffi")

local results = {}

local NO_PART = library.C.C2D_NO_PART % 2 ^ 32
local LOW = ffi.abi("le") and 0 or 1

function results.part(part)
    if part == NO_PART then
        return nil
    end
    return part
end

function results.unpart(part)
    return part or NO_PART
end

-- Returns a function that reads the low 53 bits of the 64 at `offset` bytes past `place`.
function results.integer_at(place, offset)
    local words = ffi.cast("const uint32_t *", ffi.cast("const char *", place) + offset)
    return function()
        return words[LOW] + words[1 - LOW] % 2 ^ 21 * 2 ^ 32
    end
end

function results.copy_parts(from, to)
    to.part_a, to.subpart_a = results.part(from.part_a), results.part(from.subpart_a)
    to.part_b, to.subpart_b = results.part(from.part_b), results.part(from.subpart_b)
    return to
end

function results.point_view(point)
    return function(to)
        to.x, to.y = point.x, point.y
        return to
    end
end

function results.id_view(id)
    return results.integer_at(id, 0)
end

-- Returns a struct for the library to write, and a function that reads it into a table: the one
-- given, or else the same one each time.
function results.single(struct, view)
    local place = ffi.new(struct .. "[1]")
    local read, shared = view(ffi.cast(struct .. " *", place)), {}
    return place, function(to)
        return read(to or shared)
    end
end

local List = {}
List.__index = List

-- A buffer, `items`, for the library to write. Each item is read as a table, or as a number if the
-- struct is an id.
function results.list(struct, view, capacity)
    local list = { struct = struct, view = view, shared = {}, spare = {}, capacity = 0 }
    list.item_size = ffi.sizeof(struct)
    setmetatable(list, List):reserve(capacity or 16)
    return list
end

function List:reserve(count)
    if count > self.capacity then
        self.capacity = math.max(count, 2 * self.capacity)
        self.items = ffi.new(self.struct .. "[?]", self.capacity)
        self.readers = {}
    end
end

-- Whether a call that gave `count` had room. If not, it will have when it is made again. Callers do
-- that by a tail call, since a loop that runs once stops their own callers from being compiled.
function List:held(count)
    if count == 0 then
        library.raise_failure()
    end
    local held = count <= self.capacity
    self:reserve(count)
    return held
end

-- Fills a sequence. The tables that it no longer needs are kept for one that does. With `values`, each
-- record also gets the `value` of its `id`.
function List:read(count, to, values)
    to = to or self.shared
    count = math.min(count, self.capacity)
    local readers, spare = self.readers, self.spare
    local has_records = self.struct ~= "c2d_id"
    for i = #to, count + 1, -1 do
        if has_records then
            spare[#spare + 1] = to[i]
        end
        to[i] = nil
    end
    for i = 1, count do
        readers[i] = readers[i] or self.view(self.items + (i - 1))
        to[i] = readers[i](has_records and (to[i] or table.remove(spare) or {}))
        if values then
            to[i].value = values[to[i].id]
        end
    end
    return to
end

return results
