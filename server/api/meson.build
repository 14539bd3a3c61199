server_sources += files('api.c', 'each.c', 'population.c', 'ranking.c', 'settings.c')
server_sources += files('request/fields.c', 'request/groups.c', 'request/lists.c',
  'request/request.c')
server_sources += files('reply/envelope.c', 'reply/number.c', 'reply/rows.c', 'reply/sheet.c')
server_sources += files('analyses/query.c')
server_sources += files('analyses/batch.c', 'analyses/common.c', 'analyses/compare.c',
  'analyses/enrich.c', 'analyses/explain.c', 'analyses/parse.c', 'analyses/subnetwork.c',
  'analyses/validate.c')
subdir('openapi')
server_sources += files('analyses/topology.c')
