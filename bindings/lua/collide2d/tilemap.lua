-- Tile maps and bitmaps. They are shapes, so their calls are methods of shapes.

local here = (...):match("^.*%.")
local library = require(here .. "library")
local options = require(here .. "options")
local results = require(here .. "results")
local shape = require(here .. "shape")
local bit = require("bit")
local ffi = require("ffi")

local C, check = library.C, library.check
local Map = shape.methods

-- The bit library's results are signed, and cells are not.
local function unsigned(tile)
    return tile % 2 ^ 32
end

local exports = {
    FLIP_HORIZONTAL = unsigned(C.C2D_FLIP_HORIZONTAL),
    FLIP_VERTICAL = C.C2D_FLIP_VERTICAL,
    FLIP_DIAGONAL = C.C2D_FLIP_DIAGONAL,
}

local conventions = options.enum("C2D_CSV_", { "tiled", "ldtk" })

local tile_options = options.schema("c2d_tile_options", C.c2d_tile_options_init, {
    sensor = options.flag(C.C2D_TILE_SENSOR),
    movable = options.flag(C.C2D_TILE_MOVABLE),
    category = options.bits,
    one_way = options.vector,
    conveyor = options.vector,
})

function exports.tilemap(cols, rows, tile_w, tile_h)
    return shape.own(C.c2d_tilemap_new(cols, rows, tile_w, tile_h or tile_w))
end

function exports.tilemap_from_csv(text, convention, tile_w, tile_h)
    convention = options.choose(conventions, "convention", convention)
    return shape.own(C.c2d_tilemap_from_csv(text, #text, convention, tile_w, tile_h or tile_w))
end

function exports.bitmap(width, height, pixels, channels, threshold)
    channels = channels or 1
    if type(pixels) == "string" and #pixels < width * height * channels then
        library.raise(("%d bytes do not fill %d by %d pixels"):format(#pixels, width, height))
    end
    if pixels == nil then
        library.raise("pixels is nil")
    end
    if type(threshold) == "number" and not (threshold >= 0 and threshold <= 255 and threshold % 1 == 0) then
        library.raise(("threshold is %g, and must be a whole number from 0 to 255"):format(threshold))
    end
    local alpha = ffi.cast("const uint8_t *", pixels) + (channels - 1)
    return shape.own(C.c2d_bitmap_new(width, height, alpha, channels, width * channels, threshold or 128))
end

function exports.tile_id(tile)
    return bit.band(tile, C.C2D_TILE_ID_MASK)
end

local cols, rows = ffi.new("int32_t[1]"), ffi.new("int32_t[1]")
local width, height = ffi.new("float[1]"), ffi.new("float[1]")

function Map:size()
    check(C.c2d_tilemap_size(self, cols, rows, width, height))
    return cols[0], rows[0], width[0], height[0]
end

function Map:get(col, row)
    local tile = C.c2d_tilemap_get(self, col, row)
    check(tile ~= 0)
    return tile
end

function Map:set(col, row, tile)
    check(C.c2d_tilemap_set(self, col, row, unsigned(tile)))
end

function Map:write(col, row, block_cols, block_rows, tiles)
    if #tiles ~= block_cols * block_rows then
        library.raise(("%d tiles do not fill %d by %d cells"):format(#tiles, block_cols, block_rows))
    end
    local block = ffi.new("uint32_t[?]", #tiles)
    for i = 1, #tiles do
        block[i - 1] = unsigned(tiles[i])
    end
    check(C.c2d_tilemap_write(self, col, row, block_cols, block_rows, block))
end

function Map:define(id, tile_shape, settings)
    check(C.c2d_tilemap_define(self, id, tile_shape, tile_options:accept(settings)))
end

function Map:push(col, row, step_col, step_row)
    return check(C.c2d_tilemap_push(self, col, row, step_col, step_row))
end

local changed = ffi.new("c2d_cell_region")

function Map:paint(map_pose, brush, pose, tile)
    check(C.c2d_tilemap_paint(self, map_pose, brush, pose, unsigned(tile), changed))
    return changed.col, changed.row, changed.cols, changed.rows
end

function Map:trace(tolerance)
    return shape.own(C.c2d_tilemap_trace(self, tolerance or 0))
end

local normal = ffi.new("c2d_vec2")

function shape.methods:smooth_normal(pose, x, y, radius)
    if check(C.c2d_smooth_normal(self, pose, x, y, radius, normal)) then
        return normal.x, normal.y
    end
    return nil
end

local cell = ffi.new("c2d_cell")

function Map:cell_at(pose, x, y)
    if check(C.c2d_tilemap_cell_at(self, pose, x, y, cell)) then
        return cell.col, cell.row, cell.tile
    end
    return nil
end

local cells = results.list("c2d_cell", function(from)
    return function(to)
        to.col, to.row, to.tile = from.col, from.row, from.tile
        return to
    end
end)

local ANY_CATEGORY = options.as_bits(-1)

function Map:cells(map_pose, probe, pose, mask, to)
    mask = options.as_bits(mask or ANY_CATEGORY)
    local count = C.c2d_tilemap_cells(self, map_pose, probe, pose, mask, cells.items, cells.capacity)
    if not cells:held(count) then
        return self:cells(map_pose, probe, pose, mask, to)
    end
    return cells:read(count, to)
end

return { exports = exports, conventions = conventions, unsigned = unsigned }
