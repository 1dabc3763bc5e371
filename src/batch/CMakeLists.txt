c2d_sources(batch.c target.c)
c2d_kernel_sources(sift.c)
