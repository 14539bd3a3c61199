storage_sources += files(
  'catalog.c', 'gmt.c', 'list.c', 'names.c', 'pack.c', 'search.c', 'sets.c', 'spelling.c',
  'lists/parse.c')
