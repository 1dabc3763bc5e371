c2d_cli_sources(arguments.c info.c main.c print.c query.c svg.c)
