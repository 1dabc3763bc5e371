-- Holds what LuaJIT has been told to the headers themselves, with the C compiler as the judge.

local c2d = require("collide2d")
local levels = require("collide2d.level")
local suite = require("suite")
local ffi = require("ffi")

local include, compiler, scratch = ...

-- The headers as the compiler sees them, with the system's left out.
local function preprocess()
    local pipe = assert(io.popen(("'%s' -E -I'%s' '%s/collide2d/level.h'"):format(
        compiler, include, include)))
    local lines, ours = {}, false
    for line in pipe:lines() do
        local file = line:match('^# %d+ "(.*)"')
        if file then
            ours = file:find("/collide2d/[%w_]+%.h$") ~= nil
        elseif ours then
            lines[#lines + 1] = line
        end
    end
    pipe:close()
    return table.concat(lines, "\n")
end

local headers = preprocess()

local function compiles(claims)
    local path = scratch .. "/claims.c"
    local file = assert(io.open(path, "w"))
    file:write("#include <collide2d/level.h>\n")
    for _, claim in ipairs(claims) do
        file:write(('_Static_assert(%s, "%s");\n'):format(claim, claim))
    end
    file:close()
    local status = os.execute(("'%s' -std=c11 -fsyntax-only -I'%s' '%s'"):format(compiler, include, path))
    return status == 0 or status == true
end

local function symbol(name)
    local found, value = pcall(function() return c2d.C[name] end)
    return found and value or levels.C[name]
end

suite.test("every function in the headers is declared and is in a library", function()
    local count = 0
    for name in headers:gmatch("(c2d_[%w_]+)%(") do
        assert(type(symbol(name)) == "cdata", name)
        count = count + 1
    end
    assert(count > 100)
end)

suite.test("every struct is laid out, and every constant valued, as in C", function()
    local claims = {}
    for name, body in headers:gmatch("typedef struct (c2d_[%w_]+) (%b{})") do
        claims[#claims + 1] = ("sizeof(%s) == %d"):format(name, ffi.sizeof(name))
        for field in body:gsub("%b[]", ""):gmatch("([%w_]+);") do
            local offset = ffi.offsetof(name, field)
            claims[#claims + 1] = ("offsetof(%s, %s) == %d"):format(name, field, offset)
        end
    end
    for name in headers:gmatch("(C2D_[%w_]+) =") do
        claims[#claims + 1] = ("(int32_t)%s == %d"):format(name, symbol(name))
    end
    assert(#claims > 200 and compiles(claims))
end)

suite.test("a false claim would be caught", function()
    assert(not compiles({ "sizeof(c2d_vec2) == 12" }))
end)

suite.finish()
