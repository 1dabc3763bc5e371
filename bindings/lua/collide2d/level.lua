-- Levels from Tiled, LDtk and CSV files. This module loads the second shared library.

local here = (...):gsub("/", "."):match("^.*%.")
local errors = require(here .. "errors")
local library = require(here .. "library")
local options = require(here .. "options")
local results = require(here .. "results")
local shape = require(here .. "shape")
local tilemap = require(here .. "tilemap")
local values = require(here .. "values")
local ffi = require("ffi")

local L, check = library.load("level"), library.check

local role_list = { "none", "solid", "one_way", "ladder", "water", "sensor" }
local roles = options.enum("C2D_ROLE_", role_list)
local role_names = options.names("C2D_ROLE_", role_list)
local item_kinds = options.names("C2D_ITEM_", {
    "level", "world", "group", "tile_layer", "object_layer", "object", "tileset", "tile",
})

local exports = {
    C = L,
    category = options.enum("C2D_CATEGORY_", { unpack(role_list, 2) }),
}

-- Calls one of the library's functions that lend a list, and converts each element.
local function borrow(element, convert, call)
    local count = call(nil, 0)
    local lent, list = ffi.new(element .. "[?]", count), {}
    check(call(lent, count) > 0)
    for i = 1, count do
        list[i] = convert(lent[i - 1])
    end
    return list
end

-- Items

local function value_of(property)
    if property.type == L.C2D_PROPERTY_NUMBER then
        return property.number
    elseif property.type == L.C2D_PROPERTY_BOOL then
        return property.number ~= 0
    elseif property.type ~= L.C2D_PROPERTY_CLASS and property.type ~= L.C2D_PROPERTY_LIST then
        return ffi.string(property.text)
    end
    local members = {}
    for i = 1, property.member_count do
        local member = property.members[i - 1]
        members[property.type == L.C2D_PROPERTY_LIST and i or ffi.string(member.name)] =
            value_of(member)
    end
    return members
end

-- As in C, an item's own properties hide its template's, and the first of a name hides the rest.
local function add_properties(to, item)
    if item.base ~= nil then
        add_properties(to, item.base)
    end
    for i = item.property_count - 1, 0, -1 do
        to[ffi.string(item.properties[i].name)] = value_of(item.properties[i])
    end
end

-- Returns a function that gives a number for the pointer now stored at `offset` past `place`.
local function address_at(place, offset)
    if ffi.abi("64bit") then
        return results.integer_at(place, offset)
    end
    local word = ffi.cast("const uint32_t *", ffi.cast("const char *", place) + offset)
    return function()
        return word[0]
    end
end

local slot = ffi.new("const void *[1]")
local slot_address = address_at(slot, 0)

-- A file makes one table for each item, so items can be compared and used as keys.
local function item_of(file, item)
    if item == nil then
        return nil
    end
    slot[0] = item
    local address = slot_address()
    if file._items[address] then
        return file._items[address]
    end
    local copy = {
        kind = item_kinds[item.kind], id = item.id, role = role_names[item.role],
        name = ffi.string(item.name), class = ffi.string(item.class_name),
        x = item.position.x, y = item.position.y, width = item.extent.x, height = item.extent.y,
        visible = item.visible ~= 0, count = tonumber(item.count), shape = shape.share(item.shape),
        properties = {},
    }
    file._items[address], file._pointers[copy] = copy, item
    copy.parent, copy.tile = item_of(file, item.parent), item_of(file, item.tile)
    for name, value in pairs(copy.tile and copy.tile.properties or {}) do
        copy.properties[name] = value
    end
    add_properties(copy.properties, item)
    return copy
end

local source = ffi.new("c2d_level_source")
local shared_source = {}
local source_items = {}
for _, field in ipairs({ "layer", "object", "tile", "shape" }) do
    source_items[field] = address_at(source, ffi.offsetof(source, field))
end

-- The pointer itself is read, and so boxed, only for an item that has not been seen before.
local function source_item(file, field)
    local address = source_items[field]()
    return address ~= 0 and (file._items[address] or item_of(file, source[field])) or nil
end

local function read_source(file, to)
    to = to or shared_source
    to.role, to.col, to.row, to.cell = role_names[source.role], source.col, source.row, source.cell
    to.layer, to.object = source_item(file, "layer"), source_item(file, "object")
    to.tile, to.shape = source_item(file, "tile"), source_item(file, "shape")
    return to
end

-- Levels

local Level = {}
Level.__index = Level

local function list_items(level, list, name)
    local function convert(item)
        return item_of(level.file, item)
    end
    return borrow("const c2d_level_item *", convert, function(lent, capacity)
        return list(level._handle, name, lent, capacity)
    end)
end

function Level:layers(name)
    return list_items(self, L.c2d_level_layers, name)
end

function Level:objects(name)
    return list_items(self, L.c2d_level_objects, name)
end

function Level:colliders()
    local function convert(collider)
        return {
            id = collider.id ~= 0 and tonumber(collider.id) or nil,
            role = role_names[collider.role], col = collider.col, row = collider.row,
            shape = shape.share(collider.shape), pose = ffi.new("c2d_pose", collider.pose),
            item = item_of(self.file, collider.item),
        }
    end
    return borrow("const c2d_level_collider *", convert, function(lent, capacity)
        return L.c2d_level_colliders(self._handle, lent, capacity)
    end)
end

function Level:add_to(world)
    check(L.c2d_level_add_to_world(self._handle, world))
end

function Level:adopt(world, ids)
    check(L.c2d_level_adopt(self._handle, world, ffi.new("c2d_id[?]", #ids, ids), #ids))
end

function Level:remove_from(world)
    check(L.c2d_level_remove_from_world(self._handle, world))
    values.sweep(world)
end

function Level:identify(id, part, subpart, to)
    part, subpart = results.unpart(part), results.unpart(subpart)
    local known = check(L.c2d_level_identify(self._handle, id, part, subpart, source))
    return known and read_source(self.file, to) or nil
end

local function layer_pointer(level, layer)
    return level.file._pointers[layer] or library.raise("layer is not one of this file's items")
end

function Level:get_cell(layer, col, row, to)
    local filled = check(L.c2d_level_get_cell(layer_pointer(self, layer), col, row, source))
    return filled and read_source(self.file, to) or nil
end

function Level:set_cell(layer, col, row, cell)
    layer = layer_pointer(self, layer)
    check(L.c2d_level_set_cell(self._handle, layer, col, row, tilemap.unsigned(cell)))
end

-- Files

local File = {}
File.__index = File

function File:find(name)
    local handle = library.check_pointer(L.c2d_level_find(self._handle, name))
    for _, level in ipairs(self.levels) do
        if level._handle == handle then
            return level
        end
    end
    return nil
end

local function wrap_file(handle)
    local file = setmetatable({ _handle = handle, _items = {}, _pointers = {}, levels = {} }, File)
    for i = 1, L.c2d_level_count(handle) do
        local level = L.c2d_level_at(handle, i - 1)
        local info = item_of(file, L.c2d_level_info(level))
        file.levels[i] = setmetatable({ _handle = level, file = file, info = info }, Level)
    end
    file.warnings = borrow("const char *", ffi.string, function(lent, capacity)
        return L.c2d_level_file_warnings(handle, lent, capacity)
    end)
    return file
end

local function set_categories(struct, _, categories)
    for role, category in pairs(categories) do
        struct.categories[options.choose(roles, "a role", role)] = options.as_bits(category)
    end
end

local level_options = options.schema("c2d_level_options", L.c2d_level_options_init, {
    no_conventions = options.flag(L.C2D_LEVEL_NO_CONVENTIONS),
    csv_convention = options.choice(tilemap.conventions),
    csv_cell = options.vector,
    categories = set_categories,
    tolerance = options.number,
    max_bytes = options.number,
    max_cells = options.number,
    max_shapes = options.number,
    root = options.elsewhere,
    rules = options.elsewhere,
    read = options.elsewhere,
})

-- The keys of a rule that is a table. All but `role` and `value` are those of the library's syntax.
local rule_keys = {
    "layer", "class", "name", "property", "has", "tileset", "group", "tile", "gid", "intgrid", "marked",
}
local takes_ids = { tile = true, gid = true, intgrid = true }
local is_rule_key = { role = true, value = true }
for _, key in ipairs(rule_keys) do
    is_rule_key[key] = true
end

local function spell_condition(key, value)
    if takes_ids[key] and type(value) == "table" then
        return table.concat(value, ",")
    elseif key == "marked" and type(value) == "boolean" then
        return value and "yes" or "no"
    elseif type(value) == "string" or type(value) == "number" or (key == "value" and type(value) == "boolean") then
        return (tostring(value):gsub("[,=\\]", "\\%0"))
    end
    library.raise(("a rule's %s cannot be a %s"):format(key, type(value)))
end

local function spell_rule(rule)
    if type(rule) == "string" then
        return rule
    elseif type(rule) ~= "table" then
        library.raise("a rule is a string or a table, not a " .. type(rule))
    end
    for key in pairs(rule) do
        if not is_rule_key[key] then
            library.raise(("unknown key %q in a rule, which takes role, value, %s"):format(
                tostring(key), table.concat(rule_keys, ", ")))
        end
    end
    options.choose(roles, "a rule's role", rule.role)
    if rule.value ~= nil and rule.property == nil then
        library.raise("a rule has a value but no property")
    end
    local conditions = {}
    for _, key in ipairs(rule_keys) do
        if rule[key] ~= nil then
            local value = key == "property" and rule.value ~= nil and "=" .. spell_condition("value", rule.value)
            conditions[#conditions + 1] = key .. ":" .. spell_condition(key, rule[key]) .. (value or "")
        end
    end
    return rule.role .. (conditions[1] and " " or "") .. table.concat(conditions, ",")
end

local function spell_rules(rules)
    local texts = {}
    for key in pairs(type(rules) == "table" and rules or { rules = rules }) do
        if type(key) ~= "number" or key < 1 or key > #rules or key % 1 ~= 0 then
            library.raise("rules must be a list, even of one rule: { { role = ... } }")
        end
    end
    for i = 1, #rules do
        texts[i] = spell_rule(rules[i])
    end
    return texts
end

-- `loading` keeps the latest text alive for the library, and any error for later.
local function reader_for(read, loading)
    return ffi.cast("c2d_level_reader", function(_, path, data, size)
        local fine, text = pcall(read, ffi.string(path))
        if not fine then
            loading.errors[#loading.errors + 1] = text
        end
        if not fine or type(text) ~= "string" then
            return false
        end
        loading.text, data[0], size[0] = text, text, #text
        return true
    end)
end

local function load_with(settings, call)
    settings = settings or {}
    local struct = level_options:new(settings)
    local loading = { rules = spell_rules(settings.rules or {}), errors = {} }
    loading.rule_list = ffi.new("const char *[?]", #loading.rules, loading.rules)
    struct.root = settings.root
    struct.text_rules, struct.text_rule_count = loading.rule_list, #loading.rules
    local reader = settings.read and reader_for(settings.read, loading)
    struct.read = reader or nil
    local fine, handle = pcall(call, struct)
    if reader then
        reader:free()
    end
    if fine and handle ~= nil then
        ffi.gc(handle, L.c2d_level_file_free)
    end
    if not fine or loading.errors[1] ~= nil then
        library.C.c2d_clear_error()
        error(fine and loading.errors[1] or handle, 0)
    end
    library.check_pointer(handle)
    library.C.c2d_clear_error() -- what the load made a warning of
    return wrap_file(handle)
end

function exports.load(path, settings)
    return load_with(settings, function(struct)
        return (L.c2d_level_file_load(path, struct))
    end)
end

function exports.parse(text, path, settings)
    return load_with(settings, function(struct)
        return (L.c2d_level_file_parse(text, #text, path, struct))
    end)
end

-- C cannot call back into a compiled trace.
jit.off(exports.load, true)
jit.off(exports.parse, true)

errors.guard(Level)
errors.guard(File)
return errors.guard(exports)
