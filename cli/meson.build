cli_sources = files(
  'analysis.c', 'build.c', 'command.c', 'inspect.c', 'main.c', 'progress.c', 'serve.c', 'table.c')
