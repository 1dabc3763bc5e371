c2d_sources(
  bigfloat.c
  exact_vec.c
  line_parameter.c
  predicates.c
)
