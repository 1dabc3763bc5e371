c2d_sources(batch.c chart.c target.c)
c2d_kernel_sources(sift.c)
