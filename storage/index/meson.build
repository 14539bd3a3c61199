storage_needs += dependency('lmdb')
storage_sources += files('build.c', 'index.c', 'kernel_writer.c', 'pair_writer.c', 'plan.c',
  'set_writer.c', 'store/seal.c', 'store/store.c', 'store/store_writer.c')
