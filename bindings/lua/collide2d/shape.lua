-- Poses, and making and measuring shapes.

local here = (...):match("^.*%.")
local errors = require(here .. "errors")
local library = require(here .. "library")
local options = require(here .. "options")
local ffi = require("ffi")

local C, check = library.C, library.check

local exports = {}

local function set_pose(self, x, y, angle)
    check(C.c2d_pose_set(self, x, y, angle or 0))
    return self
end

local new_pose = ffi.metatype("c2d_pose", {
    __index = errors.guard({ set = set_pose }),
    __tostring = function(pose)
        return ("pose(x = %.9g, y = %.9g, c = %.9g, s = %.9g)"):format(pose.x, pose.y, pose.c, pose.s)
    end,
})

function exports.pose(x, y, angle)
    return set_pose(new_pose(), x or 0, y or 0, angle)
end

local Shape = {}

ffi.metatype("c2d_shape", {
    __index = Shape,
    __tostring = function(shape)
        return ("%s: %p"):format(shape:kind(), shape)
    end,
})

-- Hands a new reference to the collector.
local function own(shape)
    return ffi.gc(library.check_pointer(shape), C.c2d_shape_release)
end

-- Takes a reference to a shape that the library has lent. NULL becomes nil.
local function share(shape)
    return library.check_pointer(shape) and own(C.c2d_shape_retain(shape))
end

for _, name in ipairs({ "point", "line", "segment", "circle", "capsule", "rect" }) do
    local new = C["c2d_" .. name .. "_new"]
    exports[name] = function(...)
        return own(new(...))
    end
end

function exports.rect_from_corners(x1, y1, x2, y2)
    return own(C.c2d_rect_from_corners(x1, y1, x2, y2))
end

function exports.ellipse(x, y, rx, ry, tolerance)
    return own(C.c2d_ellipse_new(x, y, rx, ry, tolerance))
end

function exports.sector(x, y, radius, direction, spread, tolerance)
    return own(C.c2d_sector_new(x, y, radius, direction, spread, tolerance))
end

-- Lays lists of coordinates end to end. Returns the points and the size of each list.
local function pack(rings)
    local sizes, total = ffi.new("size_t[?]", #rings), 0
    for i, ring in ipairs(rings) do
        if type(ring) ~= "table" or #ring % 2 ~= 0 or type(ring[1]) == "table" then
            library.raise("points must be a flat list: {x1, y1, x2, y2, ...}")
        end
        sizes[i - 1], total = #ring / 2, total + #ring / 2
    end
    local points, count = ffi.new("c2d_vec2[?]", total), 0
    for _, ring in ipairs(rings) do
        for i = 1, #ring, 2 do
            points[count].x, points[count].y = ring[i], ring[i + 1]
            count = count + 1
        end
    end
    return points, sizes
end

function exports.polygon(outline, ...)
    local points, sizes = pack({ outline or false, ... })
    if select("#", ...) == 0 then
        return own(C.c2d_polygon_new(points, sizes[0]))
    end
    return own(C.c2d_polygon_with_holes(points, sizes, 1 + select("#", ...)))
end

local fill_rules = options.enum("C2D_FILL_", { "even_odd", "non_zero" })

function exports.filled_polygon(rule, ring, ...)
    local value = options.choose(fill_rules, "rule", rule)
    local points, sizes = pack({ ring or false, ... })
    return own(C.c2d_polygon_filled(points, sizes, 1 + select("#", ...), value))
end

function exports.rounded_polygon(outline, radius)
    local points, sizes = pack({ outline or false })
    return own(C.c2d_rounded_polygon_new(points, sizes[0], radius))
end

function exports.hull(cloud, radius)
    local points, sizes = pack({ cloud or false })
    return own(C.c2d_hull_new(points, sizes[0], radius or 0))
end

function exports.polyline(chain, radius, closed)
    local points, sizes = pack({ chain or false })
    return own(C.c2d_polyline_new(points, sizes[0], radius or 0, closed or false))
end

function exports.compound(children)
    local array = ffi.new("c2d_shape *[?]", #children)
    for i = 1, #children do
        array[i - 1] = children[i]
    end
    return own(C.c2d_compound_new(array, #children))
end

local kinds = options.names("C2D_KIND_", {
    "point", "line", "segment", "circle", "capsule", "rect", "polygon", "polyline", "compound",
    "tilemap", "bitmap",
})

function Shape:kind()
    return kinds[C.c2d_shape_kind(self)] or library.raise_failure()
end

function Shape:radius()
    return library.check_length(C.c2d_shape_radius(self))
end

function Shape:area()
    return library.check_length(C.c2d_shape_area(self))
end

local box = ffi.new("c2d_box")
local low, high = box.min, box.max

function Shape:bounds(pose)
    check(C.c2d_shape_bounds(self, pose, box))
    return low.x, low.y, high.x, high.y
end

local centroid = ffi.new("c2d_vec2")

function Shape:centroid(pose)
    check(C.c2d_shape_centroid(self, pose, centroid))
    return centroid.x, centroid.y
end

-- Returns a flat list for each ring, as exports.polygon() takes them.
function Shape:points()
    local count, ring_count = C.c2d_shape_points(self, nil, 0), C.c2d_shape_rings(self, nil, 0)
    local points = ffi.new("c2d_vec2[?]", count)
    local sizes = ffi.new("size_t[?]", ring_count + 1, count)
    library.raise_failure()
    C.c2d_shape_points(self, points, count)
    C.c2d_shape_rings(self, sizes, ring_count)
    local rings, first = {}, 0
    for i = 1, math.max(ring_count, 1) do
        local ring, size = {}, tonumber(sizes[i - 1])
        for j = first, first + size - 1 do
            ring[#ring + 1] = points[j].x
            ring[#ring + 1] = points[j].y
        end
        rings[i], first = ring, first + size
    end
    return unpack(rings)
end

function Shape:children()
    local count = C.c2d_shape_children(self, nil, 0)
    local lent, children = ffi.new("const c2d_shape *[?]", count), {}
    library.raise_failure()
    C.c2d_shape_children(self, lent, count)
    for i = 1, count do
        children[i] = share(lent[i - 1])
    end
    return children
end

function Shape:scaled(sx, sy, tolerance)
    return own(C.c2d_shape_scaled(self, sx, sy or sx, tolerance or 0))
end

function Shape:transformed(xx, yx, xy, yy, x, y, tolerance)
    local map = ffi.new("c2d_affine", xx, yx, xy, yy, x, y)
    return own(C.c2d_shape_transformed(self, map, tolerance or 0))
end

return { exports = exports, methods = Shape, own = own, share = share }
