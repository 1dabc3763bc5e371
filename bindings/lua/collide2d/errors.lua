-- Makes each error point at the caller's line, and speak of Lua's types rather than C's.

local ffi = require("ffi")

local errors = {}

-- What the names of this module's files start with, as the debug library gives them.
local source_prefix = debug.getinfo(1, "S").source:match("^(.*)errors%.lua$")

local function is_inside(frame)
    return frame.what == "C" or (source_prefix and frame.source:sub(1, #source_prefix) == source_prefix)
end

-- Raises an error at the line of the nearest caller outside this module.
function errors.raise(message)
    local level = 2
    local caller = debug.getinfo(level, "S")
    while caller and is_inside(caller) do
        level = level + 1
        caller = debug.getinfo(level, "S")
    end
    error(message, level)
end

-- "pose" for "const struct c2d_pose *", "number" for "float", and "table" for "table".
local function plain_name(c_type)
    local struct = c_type:match("c2d_([%w_]+)")
    if struct then
        return (struct:gsub("_", " "))
    elseif c_type:find("char %*") or c_type:find("void %*") then
        return "string"
    elseif c_type:find("int") or c_type == "float" or c_type == "double" then
        return "number"
    end
    return c_type == "bool" and "boolean" or c_type
end

local function type_of(value)
    return type(value) == "cdata" and plain_name(tostring(ffi.typeof(value))) or type(value)
end

-- A pose may be nil, so it is never to blame for one.
local function is_pose(name)
    return name and (name:find("pose$") or name:find("^p[ab]$"))
end

-- The name or the number of the argument that has this type, unless several have it.
local function culprit(call, wrong_type, ...)
    local found
    for i = 1, select("#", ...) do
        local value = select(i, ...)
        if type_of(value) == wrong_type and not (type(value) == "nil" and is_pose(debug.getlocal(call, i))) then
            if found then
                return nil
            end
            found = i
        end
    end
    local name = found and debug.getlocal(call, found)
    return name and ("'%s'"):format(name) or (found and "#" .. found)
end

local function explain(name, call, reason, ...)
    local given, wanted = reason:match("cannot convert '(.-)' to '(.-)'")
    local misused = reason:match("^attempt to .*a (%a+) value") or reason:match("expected, got (%a+)")
    if given then
        misused = plain_name(given)
        reason = ("%s expected, got %s"):format(plain_name(wanted), misused)
    elseif misused then
        reason = "unexpected " .. misused
    end
    local argument = misused and culprit(call, misused, ...)
    return ("bad argument %sto '%s' (%s)"):format(argument and argument .. " " or "", name, reason)
end

-- A message gives only the end of a long path, after three dots.
local function is_own_file(file)
    local folder = file:gsub("[%w_]+%.lua$", "")
    local own = source_prefix and source_prefix:sub(2) or ""
    local ending = folder:match("^%.%.%.(.+)")
    return own ~= "" and (folder == own or (ending and own:sub(-#ending) == ending))
end

-- An error that names one of this module's own lines comes from a bad argument. Any other is already
-- the caller's, or comes from one of the caller's functions, and is passed on as it is.
local function rethrow(name, call, problem, ...)
    local file, reason = (type(problem) == "string" and problem or ""):match("^(.-):%d+: (.*)")
    if file and is_own_file(file) then
        errors.raise(explain(name, call, reason, ...))
    end
    error(problem, 0)
end

-- Arguments are looked at only after a call has failed, so a good call pays for no checks. The first
-- eight are carried past the call by name, since a table of them would be garbage.
local function guarded(name, call)
    local function finish(a, b, c, d, e, f, g, h, count, fine, ...)
        if fine then
            return ...
        end
        rethrow(name, call, ..., unpack({ a, b, c, d, e, f, g, h }, 1, math.min(count, 8)))
    end
    return function(...)
        local a, b, c, d, e, f, g, h = ...
        return finish(a, b, c, d, e, f, g, h, select("#", ...), pcall(call, ...))
    end
end

-- Replaces each function in a table with one whose errors are clear.
function errors.guard(calls)
    for name, call in pairs(calls) do
        if type(call) == "function" and name ~= "__index" then
            calls[name] = guarded(name, call)
        end
    end
    return calls
end

return errors
