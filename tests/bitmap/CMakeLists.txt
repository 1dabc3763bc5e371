foreach(name pixels paint smooth_normal terrain trace)
  c2d_add_test(bitmap_${name} SOURCES test_${name}.c LIBRARIES c2d_oracle)
endforeach()
c2d_add_test(bitmap_sprites SOURCES test_sprites.c EACH_SIMD)
