storage_sources = []
storage_needs = [core, jansson, xxhash]
subdir('text')
subdir('formats')
subdir('names')
subdir('index')
subdir('topology')
subdir('learning')
subdir('exports')

storage = declare_dependency(
  link_with: static_library('storage', storage_sources, dependencies: storage_needs),
  dependencies: storage_needs)
