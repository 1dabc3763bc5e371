c2d_level_sources(blocks.c cells.c crossed.c csv.c decode.c disk.c document.c figure.c json.c
  ldtk.c lists.c load.c loader.c marks.c model.c node.c objects.c options.c placement.c
  properties.c roles.c sources.c store.c text.c tiled_map.c tiled_object.c tiled_tileset.c
  variants.c world.c xml.c)
