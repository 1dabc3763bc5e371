c2d_sources(bvh.c)
c2d_sources(radix.c tree.c tree_build.c tree_dispatch.c)
c2d_kernel_sources(tree_search.c)
