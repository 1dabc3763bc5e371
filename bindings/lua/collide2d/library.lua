-- Loads the shared libraries, and turns their failures into Lua errors.

local here = (...):match("^.*%.")
local declarations = require(here .. "declarations")
local errors = require(here .. "errors")
local ffi = require("ffi")

local library = {}

local folder = debug.getinfo(1, "S").source:match("^@(.*)library%.lua$")

-- The system cannot load from an archive, so this copies a file to LÖVE's save folder. The copy's
-- place depends on its bytes: a new release never writes over one that a running game has loaded.
local function unpack_from_archive(love, file)
    local files = love.filesystem
    local bytes = assert(files.read(folder .. file))
    local data = require("love.data")
    local digest = data.encode("string", "hex", data.hash("sha1", bytes))
    local copy = ("collide2d-%s/%s"):format(digest, file)
    if files.read(copy) ~= bytes then
        files.createDirectory("collide2d-" .. digest)
        local written, complaint = files.write(copy, bytes)
        if not written then
            error(("cannot copy %s to the save folder: %s"):format(file, complaint), 0)
        end
    end
    return files.getRealDirectory(copy) .. "/" .. copy
end

-- LÖVE names a file by its path within the game, which is a folder or an archive.
local function places_in_game(love, file)
    local home = love.filesystem.getRealDirectory(folder .. file)
    if not home then
        return { love.filesystem.getSourceBaseDirectory() .. "/" .. file, file }
    end
    local path = home .. "/" .. folder .. file
    local on_disk = io.open(path)
    if on_disk then
        on_disk:close()
    end
    return { on_disk and path or unpack_from_archive(love, file) }
end

local function places_to_look(file)
    local chosen, love = os.getenv("COLLIDE2D_LIBDIR"), package.loaded.love
    if chosen and chosen ~= "" then
        return { chosen .. "/" .. file }
    elseif not folder then
        return { file }
    elseif love and love.filesystem and love.filesystem.getRealDirectory(folder .. "library.lua") then
        return places_in_game(love, file)
    end
    return { folder .. file, folder .. declarations.installed_libraries .. "/" .. file, file }
end

local loaded = {}

-- Declares and loads "core" or "level", once, even if it is required with both dots and slashes.
function library.load(name)
    if loaded[name] then
        return loaded[name]
    end
    local wanted = declarations[name]
    if wanted.file == "" then
        error("collide2d was built without its " .. name .. " library", 0)
    end
    local complaints = {}
    for _, path in ipairs(places_to_look(wanted.file)) do
        local found, result = pcall(ffi.load, path)
        if found then
            ffi.cdef(wanted.text)
            loaded[name] = result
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

library.raise = errors.raise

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
