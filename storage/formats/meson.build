storage_needs += [dependency('libarchive'), dependency('zlib')]
storage_sources += files(
  'libraries.c', 'network.c', 'options.c', 'reading.c', 'report.c',
  'documents/cx.c', 'documents/document.c', 'documents/graphml.c',
  'identifiers/identifiers.c', 'identifiers/join.c', 'identifiers/tables.c',
  'layouts/biogrid.c', 'layouts/edge_list.c', 'layouts/known.c', 'layouts/layout.c',
  'layouts/mitab.c',
  'text/cell.c', 'text/sample.c', 'text/source.c', 'text/table.c', 'text/unpack.c')
