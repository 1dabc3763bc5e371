c2d_add_example(stealth SOURCES main.c)
c2d_check_example(stealth stealth.svg)
