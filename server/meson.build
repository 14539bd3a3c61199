server_sources = [web_assets]
server_needs = [storage]
subdir('api')
subdir('http')

server = declare_dependency(
  link_with: static_library('server', server_sources, dependencies: server_needs),
  dependencies: server_needs)
