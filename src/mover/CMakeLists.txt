c2d_sources(advance.c assist.c body.c cast.c crossings.c leg.c leg_general.c move.c mover.c
  platform.c pushing.c recover.c slide.c vicinity.c walk.c)
