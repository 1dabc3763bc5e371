-- Lets the library call Lua functions safely.
--
-- An error must not unwind through the library, and C cannot call back into a compiled trace. So a
-- call that may call back goes through callback.run(), which raises any error once it has returned.

local here = (...):match("^.*%.")
local library = require(here .. "library")
local ffi = require("ffi")

local callback = {}

local context, failed, problem

-- Makes a C function that calls `body` with the running call's context and its own arguments, less
-- C's context. After an error it gives `refusal`.
function callback.new(c_type, body, refusal)
    return ffi.cast(c_type, function(_, ...)
        if failed or not context then
            return refusal
        end
        local fine, answer = pcall(body, context, ...)
        if not fine then
            failed, problem = true, answer
            return refusal
        end
        return answer
    end)
end

-- Gives the FFI's complaints a line in this module, by which errors.guard() knows them.
local function invoke(call, ...)
    return (call(...))
end
jit.off(invoke)

function callback.run(new_context, call, ...)
    local outer = context
    context = new_context
    local fine, answer = pcall(invoke, call, ...)
    context = outer
    if failed then
        fine, answer, failed, problem = false, problem, false, nil
        library.C.c2d_clear_error()
    end
    if not fine then
        error(answer, 0)
    end
    return answer
end
jit.off(callback.run)

return callback
