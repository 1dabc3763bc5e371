c2d_sources(csv.c)
c2d_sources(outline.c pen.c renderer.c svg.c svg_write.c xml.c)
c2d_sources(draw_world.c)
