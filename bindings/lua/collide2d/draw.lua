-- Outlines of shapes and worlds, drawn by LÖVE or by the caller's functions.

local here = (...):match("^.*%.")
local callback = require(here .. "callback")
local library = require(here .. "library")
local options = require(here .. "options")
local Shape = require(here .. "shape").methods
local World = require(here .. "world").methods
local bit = require("bit")

local C, check = library.C, library.check

local function channels(color)
    local band, shift = bit.band, bit.rshift
    return shift(color, 24) / 255, band(shift(color, 16), 255) / 255, band(shift(color, 8), 255) / 255,
        band(color, 255) / 255
end

local draw_segment = callback.new("c2d_segment_drawer", function(pen, x1, y1, x2, y2, color)
    pen.segment(x1, y1, x2, y2, channels(color))
end)

local draw_circle = callback.new("c2d_circle_drawer", function(pen, x, y, radius, color)
    pen.circle(x, y, radius, channels(color))
end)

local function set_view(renderer, _, view)
    if type(view) ~= "table" or #view ~= 4 then
        library.raise("view must be {x1, y1, x2, y2}")
    end
    local low, high = renderer.view.min, renderer.view.max
    low.x, low.y, high.x, high.y = unpack(view)
end

local renderers = options.schema("c2d_renderer", C.c2d_renderer_init, {
    view = set_view,
    tolerance = options.number,
    color = options.elsewhere,
    segment = options.callable,
    circle = options.callable,
})

local function draw_with(pen, call, renderer, ...)
    renderer.segment, renderer.circle = draw_segment, pen.circle and draw_circle or nil
    check(callback.run(pen, call, renderer, ...))
end

local function draw_with_love(...)
    local graphics = package.loaded.love and package.loaded.love.graphics
    if not graphics then
        library.raise("drawing needs a segment function, or love.graphics")
    end
    local pen = {}
    function pen.segment(x1, y1, x2, y2, ...)
        graphics.setColor(...)
        graphics.line(x1, y1, x2, y2)
    end
    function pen.circle(x, y, radius, ...)
        graphics.setColor(...)
        graphics.circle("line", x, y, radius > 0 and radius or graphics.getLineWidth())
    end
    local r, g, b, a = graphics.getColor()
    draw_with(pen, ...)
    graphics.setColor(r, g, b, a)
end

local function draw(call, settings, ...)
    local renderer = renderers:new(settings)
    if settings and settings.segment then
        draw_with(settings, call, renderer, ...)
    else
        draw_with_love(call, renderer, ...)
    end
end

function World:draw(settings)
    draw(C.c2d_draw_world, settings, self)
end

function Shape:draw(pose, settings)
    draw(C.c2d_draw_shape, settings, self, pose, settings and settings.color or 0xFFFFFFFF)
end
