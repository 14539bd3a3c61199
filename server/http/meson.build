libdeflate = dependency('libdeflate')
server_needs += [dependency('libmicrohttpd', version: '>= 0.9.75'), libdeflate]
server_sources += files(
  'exchange.c', 'listener.c', 'receive.c', 'server.c',
  'guard/access.c', 'guard/connections.c', 'guard/lanes.c', 'guard/login.c', 'guard/token.c',
  'networks/roster.c', 'networks/served.c', 'networks/snapshot.c',
  'observe/log.c', 'observe/metrics.c',
  'routes/answers.c', 'routes/decode.c', 'routes/routes.c')
