-- Plays the LÖVE example with no window: keys come from a script, and drawing is recorded.
-- luacheck: globals love

function love.conf(settings)
    settings.identity = "collide2d-test"
    for _, name in ipairs({ "window", "graphics", "audio", "sound", "joystick", "keyboard", "mouse" }) do
        settings.modules[name] = false
    end
end

function love.errorhandler(message)
    print(message)
    os.exit(1)
end

function love.run()
    local frame, text, lines, color = 0, nil, 0, { 1, 1, 1, 1 }
    local function ignore() end
    love.keyboard = {
        isDown = function(key) return key == "right" or (key == "space" and frame == 56) end,
    }
    love.graphics = {
        translate = ignore, scale = ignore, setLineWidth = ignore, circle = ignore,
        print = function(words) text = words end,
        line = function() lines = lines + 1 end,
        setColor = function(...) color = { ... } end,
        getColor = function() return unpack(color) end,
    }
    love.load()
    while frame < 200 do
        frame = frame + 1
        love.update(1 / 60)
    end
    love.draw()
    local c2d = package.loaded["lib.collide2d"] or package.loaded.collide2d
    local _, complaint = pcall(function() c2d.pose("left", 0) end)
    assert(complaint:find("^conf%.lua:%d+: bad argument 'x' to 'pose'"), complaint)
    assert(lines > 20 and table.concat(color) == "1111")
    print(text)
    os.exit(0)
end
