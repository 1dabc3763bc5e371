c2d_kernel_sources(kernels.c)
c2d_sources(collide.c dispatch.c distance.c overlap.c plain.c sweep.c)
c2d_sources(escape.c frontier.c obstacle.c push.c wedge.c)
c2d_sources(junction.c lane.c star.c)
