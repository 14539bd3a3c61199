libdeflate = dependency('libdeflate')
server_needs += [dependency('libmicrohttpd', version: '>= 0.9.75'), libdeflate]
server_sources += files(
  'decode.c', 'exchange.c', 'receive.c', 'roster.c', 'routes.c', 'server.c',
  'guard/access.c', 'guard/connections.c', 'guard/lanes.c', 'guard/login.c',
  'guard/served.c', 'guard/token.c',
  'observe/log.c', 'observe/metrics.c')
