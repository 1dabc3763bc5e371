-- collide2d for LuaJIT. See docs/lua.md. Levels are in the module collide2d.level.

-- The module's files find each other by the name that it was required under, such as lib.collide2d.
local here = (...):gsub("/", ".") .. "."
local errors = require(here .. "errors")
local library = require(here .. "library")
local ffi = require("ffi")

local C = library.C

local c2d = {
    C = C,
    check = library.raise_failure,
    version = ffi.string(C.c2d_version()),
    simd = ffi.string(C.c2d_simd_name()),
}

for _, topic in ipairs({ "shape", "query", "tilemap", "world" }) do
    for name, value in pairs(errors.guard(require(here .. topic).exports)) do
        c2d[name] = value
    end
end
require(here .. "draw")
errors.guard(require(here .. "shape").methods)
errors.guard(require(here .. "world").methods)

return c2d
