cli_sources = files(
  'analysis.c', 'build.c', 'command.c', 'inspect.c', 'main.c', 'progress.c', 'serve.c', 'table.c')
cli_sources += files('topology/measure.c', 'topology/steps.c', 'topology/tables.c',
  'topology/topology.c')
