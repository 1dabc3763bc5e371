/* A CSV file as a level of one layer. The core reads the text. */
#include "level/formats/readers.h"
#include "level/parse/text.h"

#include <string.h>

/* What a glance at the text shows. */
typedef struct clues {
    uint64_t cells;
    bool negative, zero;
    bool comma_ends_row;
    bool comma_ends_text;
} clues;

static clues look_over(const char *text, size_t size) {
    clues found = {0};
    char last = '\n'; /* the latest character that is not a space */
    for (size_t i = 0; i < size; i++) {
        char c = text[i];
        bool starts =
            c2d_is_digit(c) && (i == 0 || !(c2d_is_digit(text[i - 1]) || text[i - 1] == '.'));
        found.cells += starts;
        found.negative |= starts && last == '-';
        found.zero |= starts && c == '0' && (i + 1 == size || !c2d_is_digit(text[i + 1]));
        found.comma_ends_row |= (c == '\n' || c == '\r') && last == ',';
        last = c2d_is_space(c) ? last : c;
    }
    found.comma_ends_text = last == ',';
    return found;
}

/* Only Tiled writes negative numbers, and only LDtk ends each row but the last with a comma. */
static int32_t choose_convention(c2d_loader *loader, clues found) {
    if (loader->options.csv_convention) {
        return loader->options.csv_convention;
    }
    if (found.negative) {
        return C2D_CSV_TILED;
    }
    if (found.zero && !(found.comma_ends_row && !found.comma_ends_text)) {
        c2d_loader_warn(loader, (c2d_file_position){loader->path, 0},
                        "0 is taken as empty, as LDtk writes it; if it is a tile, as Tiled writes "
                        "it, say so (option csv_convention, or --csv tiled)");
    }
    return C2D_CSV_LDTK;
}

static bool copy_cells(c2d_loaded_layer *layer, const c2d_shape *map) {
    c2d_loader *loader = &layer->level->file->loader;
    c2d_cell_block block = {0};
    (void)c2d_tilemap_size(map, &block.cols, &block.rows, NULL, NULL);
    block.cells =
        c2d_loader_zeroed(loader, (size_t)block.cols * (size_t)block.rows, sizeof *block.cells);
    c2d_xy size = {block.cols * layer->tile_grid.cell.x, block.rows * layer->tile_grid.cell.y};
    layer->level->item.info.extent = c2d_xy_rounded(size);
    return block.cells && c2d_tilemap_read(map, 0, 0, block.cols, block.rows, block.cells) &&
           c2d_layer_add_block(layer, block);
}

bool c2d_read_csv(c2d_level_file *file, const char *text, size_t size) {
    c2d_loader *loader = &file->loader;
    clues found = look_over(text, size);
    c2d_level *level = c2d_level_new(file, NULL, 0);
    c2d_loaded_layer *layer =
        level ? c2d_layer_new(level, C2D_ITEM_TILE_LAYER, &level->item, 0) : NULL;
    if (!layer || !c2d_loader_spend_cells(loader, found.cells, 0)) {
        return false;
    }
    int32_t convention = choose_convention(loader, found);
    c2d_vec2 cell = loader->options.csv_cell;
    layer->tile_grid.cell = (c2d_xy){cell.x, cell.y};
    layer->holds_values = true;
    layer->is_csv = true;
    c2d_shape *map = c2d_tilemap_from_csv(text, size, convention, cell.x, cell.y);
    if (!map && c2d_last_error() == C2D_ERROR_PARSE) {
        const char *cause = strchr(c2d_last_error_message(), ' ');
        return c2d_loader_fail(loader, C2D_ERROR_PARSE, 0, "neither XML, JSON nor valid CSV:%s",
                               cause ? cause : "");
    }
    bool read =
        map ? c2d_layer_bind(layer, NULL, convention == C2D_CSV_TILED) && copy_cells(layer, map)
            : c2d_loader_core_failed(loader, 0);
    c2d_shape_release(map);
    return read;
}
