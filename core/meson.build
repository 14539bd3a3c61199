cholmod = dependency('CHOLMOD', method: 'pkg-config', required: false)
if not cholmod.found()
  cholmod = cc.find_library('cholmod', has_headers: 'suitesparse/cholmod.h')
endif
core_needs = [glib, cholmod, dependency('openblas'), dependency('lapacke'), dependency('openmp'),
  cc.find_library('m')]

core_sources = files('alloc.c', 'control.c', 'error.c', 'graph.c')

core = declare_dependency(
  link_with: static_library('core', core_sources, include_directories: root,
    dependencies: core_needs),
  include_directories: root,
  dependencies: core_needs)
