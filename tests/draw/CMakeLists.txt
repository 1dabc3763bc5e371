c2d_add_test(outline SOURCES test_outline.c)
c2d_add_test(svg SOURCES test_svg.c)
c2d_lend_comma_locale(svg)
