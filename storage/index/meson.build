storage_needs += dependency('lmdb')
storage_sources += files('build.c', 'index.c', 'kernel_writer.c', 'pair_writer.c', 'plan.c',
  'seal.c', 'set_writer.c', 'store.c', 'store_writer.c')
