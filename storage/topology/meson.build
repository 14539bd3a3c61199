storage_sources += files('checkpoint.c', 'layered.c', 'npy.c', 'output.c', 'pair_list.c',
  'profiles.c', 'roll.c')
