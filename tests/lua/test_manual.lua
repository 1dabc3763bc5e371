-- Runs each block of Lua in a page of the manual. Paths in it start at the project's root.

local levels = require("collide2d.level")
local suite = require("suite")

local path = ...
local file = assert(io.open(path))
local page = file:read("*a")
file:close()

local root, load_level = path:match("^(.*/)docs/"), levels.load
function levels.load(level_path, settings)
    return load_level(root .. level_path, settings)
end

local count = 0
for code in page:gmatch("```lua\r?\n(.-)```") do
    count = count + 1
    suite.test("sample " .. count, assert(loadstring(code, "sample " .. count)))
end
assert(count > 0)

suite.finish()
