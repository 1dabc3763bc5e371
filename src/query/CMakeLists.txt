c2d_kernel_sources(kernels.c)
