-- Questions about two shapes, or a shape and a ray.

local here = (...):match("^.*%.")
local library = require(here .. "library")
local results = require(here .. "results")

local C, check = library.C, library.check

local exports = {}

local function contact_view(contact)
    local normal, first, second = contact.normal, contact.points[0], contact.points[1]
    return function(to)
        local two = contact.point_count == 2
        to.depth, to.normal_x, to.normal_y = contact.depth, normal.x, normal.y
        to.x, to.y = first.x, first.y
        to.x2, to.y2 = two and second.x or nil, two and second.y or nil
        return results.copy_parts(contact, to)
    end
end

local function nearest_view(nearest)
    local a, b = nearest.point_a, nearest.point_b
    return function(to)
        to.ax, to.ay, to.bx, to.by = a.x, a.y, b.x, b.y
        return results.copy_parts(nearest, to)
    end
end

local function hit_view(hit)
    local point, normal = hit.point, hit.normal
    return function(to)
        to.fraction, to.started_overlapping = hit.fraction, hit.started_overlapping ~= 0
        to.x, to.y, to.normal_x, to.normal_y = point.x, point.y, normal.x, normal.y
        return results.copy_parts(hit, to)
    end
end

function exports.overlap(a, pa, b, pb)
    return check(C.c2d_overlap(a, pa, b, pb))
end

function exports.penetrates(a, pa, b, pb)
    return check(C.c2d_penetrates(a, pa, b, pb))
end

function exports.contains(a, pa, b, pb)
    return check(C.c2d_contains(a, pa, b, pb))
end

local contact, read_contact = results.single("c2d_contact", contact_view)

function exports.collide(a, pa, b, pb, to)
    return check(C.c2d_collide(a, pa, b, pb, contact)) and read_contact(to) or nil
end

local contacts = results.list("c2d_contact", contact_view)

function exports.contacts(a, pa, b, pb, to)
    local count = C.c2d_contacts(a, pa, b, pb, contacts.items, contacts.capacity)
    if not contacts:held(count) then
        return exports.contacts(a, pa, b, pb, to)
    end
    return contacts:read(count, to)
end

function exports.distance(a, pa, b, pb)
    return library.check_length(C.c2d_distance(a, pa, b, pb, nil))
end

local nearest, read_nearest = results.single("c2d_nearest", nearest_view)

function exports.nearest(a, pa, b, pb, to)
    local distance = library.check_length(C.c2d_distance(a, pa, b, pb, nearest))
    if distance == math.huge then
        return nil
    end
    to = read_nearest(to)
    to.distance = distance
    return to
end

local hit, read_hit = results.single("c2d_hit", hit_view)

function exports.raycast(target, pose, x, y, dx, dy, to)
    return check(C.c2d_raycast(target, pose, x, y, dx, dy, hit)) and read_hit(to) or nil
end

function exports.raycast_any(target, pose, x, y, dx, dy)
    return check(C.c2d_raycast(target, pose, x, y, dx, dy, nil))
end

local hits = results.list("c2d_hit", hit_view)

function exports.raycast_all(target, pose, x, y, dx, dy, to)
    local count = C.c2d_raycast_all(target, pose, x, y, dx, dy, hits.items, hits.capacity)
    if not hits:held(count) then
        return exports.raycast_all(target, pose, x, y, dx, dy, to)
    end
    return hits:read(count, to)
end

function exports.sweep(a, pa, dx, dy, b, pb, penetrating, to)
    local flags = penetrating and C.C2D_SWEEP_PENETRATING or 0
    return check(C.c2d_sweep(a, pa, dx, dy, b, pb, flags, hit)) and read_hit(to) or nil
end

function exports.sweep_turning(a, pa, dx, dy, radians, b, pb, to)
    return check(C.c2d_sweep_turning(a, pa, dx, dy, radians, b, pb, hit)) and read_hit(to) or nil
end

local crossings = results.list("c2d_vec2", results.point_view)

function exports.crossings(a, pa, b, pb, to)
    local count = C.c2d_crossings(a, pa, b, pb, crossings.items, crossings.capacity)
    if not crossings:held(count) then
        return exports.crossings(a, pa, b, pb, to)
    end
    return crossings:read(count, to)
end

local plain_kinds = { "point", "segment", "circle", "rect" }
for i, first in ipairs(plain_kinds) do
    for j = i, #plain_kinds do
        local name = ("overlap_%s_%s"):format(first, plain_kinds[j])
        local test = C["c2d_" .. name]
        exports[name] = function(...)
            return check(test(...))
        end
    end
end

return { exports = exports, contact_view = contact_view, hit_view = hit_view, nearest_view = nearest_view }
