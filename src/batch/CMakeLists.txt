c2d_sources(
  batch.c
  distance_grid.c
  prepared_shape.c
)
c2d_avx512_kernel_sources(kernels.c)
