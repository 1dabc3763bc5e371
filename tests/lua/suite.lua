-- Runs a file's tests, and holds the few assertions that they need.

local suite = {}
local failures = 0

function suite.test(name, body)
    local passed, complaint = xpcall(body, debug.traceback)
    print((passed and "ok      " or "FAILED  ") .. name .. (passed and "" or "\n" .. complaint))
    failures = failures + (passed and 0 or 1)
end

-- Closes the state, so that the finalizers are tested too.
function suite.finish()
    os.exit(failures == 0 and 0 or 1, true)
end

local function difference(actual, expected)
    if type(expected) == "table" and type(actual) == "table" then
        if #actual ~= #expected then
            return (" has %d items, not %d"):format(#actual, #expected)
        end
        for key, value in pairs(expected) do
            local inner = difference(actual[key], value)
            if inner then
                return "." .. key .. inner
            end
        end
        return nil
    end
    local numbers = type(expected) == "number" and type(actual) == "number"
    if actual == expected or (numbers and math.abs(actual - expected) < 1e-4) then
        return nil
    end
    return (" is %s, not %s"):format(tostring(actual), tostring(expected))
end

-- Numbers may differ a little, and a table may have more named fields than are expected.
function suite.expect(actual, expected)
    local complaint = difference(actual, expected)
    if complaint then
        error("value" .. complaint, 2)
    end
end

-- The error must hold these words, and name the line of the test that caused it.
function suite.raises(words, body)
    local passed, message = pcall(body)
    if passed or not message:find(words, 1, true) or not message:find("^test_%w+%.lua:%d+:") then
        error(("wanted an error with %q, got %s"):format(words, tostring(message)), 2)
    end
end

return suite
