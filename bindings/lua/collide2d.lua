-- collide2d for LuaJIT. See docs/lua.md. Levels are in the module collide2d.level.

local library = require("collide2d.library")
local ffi = require("ffi")

local C = library.C

local c2d = {
    C = C,
    check = library.raise_failure,
    version = ffi.string(C.c2d_version()),
    simd = ffi.string(C.c2d_simd_name()),
}

for _, topic in ipairs({ "shape", "query", "tilemap", "world" }) do
    for name, value in pairs(require("collide2d." .. topic).exports) do
        c2d[name] = value
    end
end

return c2d
