server_sources += files('api.c', 'population.c', 'ranking.c', 'settings.c')
server_sources += files('request/fields.c', 'request/lists.c', 'request/request.c')
server_sources += files('reply/envelope.c', 'reply/number.c', 'reply/rows.c', 'reply/sheet.c')
server_sources += files('analyses/query.c')
