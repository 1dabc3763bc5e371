c2d_add_test(handles SOURCES test_handles.c)
c2d_add_test(parts SOURCES test_parts.c)
c2d_add_test(tilemap SOURCES test_tilemap.c)
c2d_add_test(tilemap_csv SOURCES test_tilemap_csv.c)
