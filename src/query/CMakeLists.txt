c2d_kernel_sources(kernels.c)
c2d_sources(collide.c dispatch.c distance.c overlap.c plain.c sweep.c)
