-- Loads the shared libraries, and turns their failures into Lua errors.

local declarations = require("collide2d.declarations")
local ffi = require("ffi")

local library = {}

-- What the names of this module's files start with, as the debug library gives them.
local source_prefix = debug.getinfo(1, "S").source:match("^(.*)library%.lua$")
local folder = source_prefix and source_prefix:match("^@(.*)")

local function places_to_look(file)
    local chosen = os.getenv("COLLIDE2D_LIBDIR")
    if chosen and chosen ~= "" then
        return { chosen .. "/" .. file }
    end
    if folder then
        return { folder .. file, folder .. declarations.installed_libraries .. "/" .. file, file }
    end
    return { file }
end

-- Declares and loads "core" or "level".
function library.load(name)
    local wanted = declarations[name]
    if wanted.file == "" then
        error("collide2d was built without its " .. name .. " library", 0)
    end
    local complaints = {}
    for _, path in ipairs(places_to_look(wanted.file)) do
        local found, result = pcall(ffi.load, path)
        if found then
            ffi.cdef(wanted.text)
            return result
        end
        complaints[#complaints + 1] = result
    end
    error(("cannot load %s; set COLLIDE2D_LIBDIR to its folder\n\t%s"):format(
        wanted.file, table.concat(complaints, "\n\t")), 0)
end

local C = library.load("core")
library.C = C

local version = ffi.string(C.c2d_version())
if tonumber(version:match("^%d+%.(%d+)")) < C.C2D_VERSION_MINOR then
    error(("the module is for collide2d %s, but found %s"):format(declarations.version, version), 0)
end

-- Raises an error at the line of the nearest caller outside this module.
function library.raise(message)
    local level = 2
    local caller = debug.getinfo(level, "S")
    while caller and source_prefix and caller.source:sub(1, #source_prefix) == source_prefix do
        level = level + 1
        caller = debug.getinfo(level, "S")
    end
    error(message, level)
end

-- Raises the library's pending failure, if there is one.
function library.raise_failure()
    if C.c2d_last_error() ~= 0 then
        local message = ffi.string(C.c2d_last_error_message())
        C.c2d_clear_error()
        library.raise(message)
    end
end

-- Passes on a call's yes or no, unless the no was a failure.
function library.check(answer)
    if not answer then
        library.raise_failure()
    end
    return answer
end

-- The same for a pointer. NULL becomes nil.
function library.check_pointer(pointer)
    if pointer == nil then
        library.raise_failure()
        return nil
    end
    return pointer
end

-- The same for a length.
function library.check_length(length)
    if length < 0 then
        library.raise_failure()
    end
    return length
end

return library
