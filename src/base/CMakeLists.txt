c2d_sources(
  angle.c
  cpu.c
  error.c
  memory.c
  options.c
  version.c
)
