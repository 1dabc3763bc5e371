c2d_sources(access.c boxes.c casts.c colliders.c events.c near.c overlaps.c pairs.c poses.c
  profiles.c rollback.c scene.c skyline.c storage.c update.c visibility.c)
