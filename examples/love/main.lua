-- A platformer for LÖVE. The arrow keys run, space jumps, and down drops through a ledge.
--
-- The build puts this game together with the module, in lib/, and the platformer example's level.
-- luacheck: globals love

local c2d = require "lib.collide2d"
local levels = require "lib.collide2d.level"

local STEP, RUN_SPEED, JUMP_SPEED, GRAVITY = 1 / 60, 90, 280, 900
local ZOOM = 2.5

local world, hero
local score, unspent_time = 0, 0

function love.load()
    local level = levels.load("level.tmx", { read = love.filesystem.read }).levels[1]
    world = c2d.world()
    level:add_to(world)
    for _, collider in ipairs(level:colliders()) do
        if collider.id then
            world:set(collider.id, "value", collider.item)
        end
    end

    local start = level:objects("start")[1]
    local id = world:add(c2d.rect(-5, -14, 10, 14), c2d.pose(start.x, start.y))
    hero = world:mover(id, { up = { 0, -1 } })
end

local function step()
    local held = love.keyboard.isDown
    local vx = (held("right") and RUN_SPEED or 0) - (held("left") and RUN_SPEED or 0)
    local vy = hero.on_floor and held("space") and -JUMP_SPEED or hero.vy + GRAVITY * STEP
    hero:set("drop_through", held("down"))
    hero:move(vx * STEP, vy * STEP, vx, vy)

    for _, crossing in ipairs(hero.crossings) do
        if crossing.value.class == "coin" then
            score = score + crossing.value.properties.worth
            world:remove(crossing.id)
        end
    end
end

function love.update(dt)
    unspent_time = math.min(unspent_time + dt, 0.25)
    while unspent_time >= STEP do
        unspent_time = unspent_time - STEP
        step()
    end
end

function love.draw()
    love.graphics.print("Score: " .. score, 50, 10)
    love.graphics.translate(0, 100)
    love.graphics.scale(ZOOM)
    love.graphics.setLineWidth(1 / ZOOM)
    world:draw()
end
