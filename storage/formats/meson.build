storage_needs += [dependency('libarchive'), dependency('zlib')]
storage_sources += files(
  'libraries.c', 'network.c', 'options.c', 'reading.c', 'report.c',
  'layouts/edge_list.c', 'layouts/known.c', 'layouts/layout.c',
  'text/cell.c', 'text/sample.c', 'text/source.c', 'text/table.c', 'text/unpack.c')
