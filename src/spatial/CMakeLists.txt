c2d_sources(
  dynamic_bvh.c
  dynamic_bvh_build.c
  dynamic_bvh_dispatch.c
  hilbert.c
  radix.c
  static_bvh.c
)
c2d_avx512_kernel_sources(dynamic_bvh_join.c dynamic_bvh_search.c)
