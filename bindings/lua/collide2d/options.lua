-- Fills the library's option structs from tables.

local here = (...):match("^.*%.")
local library = require(here .. "library")
local bit = require("bit")
local ffi = require("ffi")

local options = {}

local Schema = {}
Schema.__index = Schema

-- `fields` maps each option to one of the functions below.
function options.schema(struct, init, fields)
    return setmetatable({ struct = struct, init = init, fields = fields }, Schema)
end

-- The table of a C enum's values by their Lua names: "one_way" for PREFIX .. "ONE_WAY".
function options.enum(prefix, names)
    local values = {}
    for _, name in ipairs(names) do
        values[name] = library.C[prefix .. name:upper()]
    end
    return values
end

-- The same, turned round.
function options.names(prefix, names)
    local by_value = {}
    for name, value in pairs(options.enum(prefix, names)) do
        by_value[value] = name
    end
    return by_value
end

function options.choose(choices, name, value)
    return choices[value] or library.raise(("%s cannot be %q"):format(name, tostring(value)))
end

function options.number(struct, name, value)
    if type(value) ~= "number" and type(value) ~= "cdata" then
        library.raise(("%s must be a number, not a %s"):format(name, type(value)))
    end
    struct[name] = value
end

function options.flag(flag)
    return function(struct, _, on)
        struct.flags = on and bit.bor(struct.flags, flag) or bit.band(struct.flags, bit.bnot(flag))
    end
end

function options.choice(choices)
    return function(struct, name, value)
        struct[name] = options.choose(choices, name, value)
    end
end

function options.vector(struct, name, value)
    if type(value) ~= "table" or not (value.x or value[1]) or not (value.y or value[2]) then
        library.raise(name .. " must be {x, y}")
    end
    struct[name].x, struct[name].y = value.x or value[1], value.y or value[2]
end

-- A function, which the caller keeps for itself.
function options.callable(_, name, value)
    if value and type(value) ~= "function" and not (getmetatable(value) or {}).__call then
        library.raise(("%s must be a function, not a %s"):format(name, type(value)))
    end
end

-- An option that the caller reads for itself.
function options.elsewhere() end

-- The bit library's results are signed, and a negative number has no defined unsigned value.
function options.as_bits(value)
    if type(value) == "number" and value < 0 then
        return ffi.cast("int64_t", value)
    end
    return value
end

function options.bits(struct, name, value)
    options.number(struct, name, options.as_bits(value))
end

function Schema:set(struct, name, value)
    local field = self.fields[name] or library.raise(("unknown option %q"):format(tostring(name)))
    field(struct, name, value)
end

function Schema:update(struct, values)
    for name, value in pairs(values or {}) do
        self:set(struct, name, value)
    end
    return struct
end

function Schema:new(values)
    local struct = ffi.new(self.struct)
    self.init(struct, ffi.sizeof(struct))
    return self:update(struct, values)
end

-- Converts a table, and passes on nil or a struct that was made before.
function Schema:accept(values)
    if type(values) == "table" then
        return self:new(values)
    end
    return values
end

return options
