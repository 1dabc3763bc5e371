-- The Lua values that colliders carry.
--
-- A removed collider still appears in the events of the next update, so its value is kept until the
-- update after that. A world that is never updated has no events, and lets go at once.

local here = (...):match("^.*%.")
local C = require(here .. "library").C

local values = {}

local function by_world()
    return setmetatable({}, { __mode = "k" })
end

local stores, has_events, removals_to_sweep = by_world(), by_world(), by_world()
local NONE = {}

local function store_of(world)
    stores[world] = stores[world] or { by_id = {}, removed = {}, reported = {} }
    return stores[world]
end

-- A world's values by id, for reading only.
function values.of(world)
    local store = stores[world]
    return store and store.by_id or NONE
end

function values.set(world, id, value)
    if value ~= nil or stores[world] then
        store_of(world).by_id[tonumber(id)] = value
    end
end

local function retire(world, store, id)
    if not has_events[world] then
        store.by_id[id] = nil
    elseif not store.reported[id] then
        store.removed[id] = true
    end
end

-- Looks for values whose colliders have gone.
function values.sweep(world)
    local store, live = stores[world], 0
    for id in pairs(values.of(world)) do
        if C.c2d_world_has(world, id) then
            live = live + 1
        else
            retire(world, store, id)
        end
    end
    removals_to_sweep[world] = live
end

-- What was attached to the collider has gone too. A sweep finds that, once there have been enough
-- removals to pay for one.
function values.note_removal(world, id)
    local store = stores[world]
    if store then
        retire(world, store, tonumber(id))
        removals_to_sweep[world] = (removals_to_sweep[world] or 0) - 1
        if removals_to_sweep[world] <= 0 then
            values.sweep(world)
        end
    end
end

function values.note_update(world)
    has_events[world] = true
    local store = stores[world]
    if store then
        for id in pairs(store.reported) do
            store.by_id[id], store.reported[id] = nil, nil
        end
        store.removed, store.reported = store.reported, store.removed
    end
end

function values.drop(world)
    stores[world] = nil
end

function values.copy(to, from)
    has_events[to] = has_events[from]
    if not stores[from] then
        values.drop(to)
    elseif stores[to] ~= stores[from] then
        for name, target in pairs(store_of(to)) do
            for id in pairs(target) do
                target[id] = nil
            end
            for id, value in pairs(stores[from][name]) do
                target[id] = value
            end
        end
    end
end

-- Gives a record that has an `id` the `value` that goes with it.
function values.label(world, record)
    record.value = values.of(world)[record.id]
    return record
end

function values.label_pairs(world, list)
    local by_id = values.of(world)
    for i = 1, #list do
        local pair = list[i]
        pair.value_a, pair.value_b = by_id[pair.a], by_id[pair.b]
    end
    return list
end

return values
