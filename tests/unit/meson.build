# Every test_*.c in this folder is one cmocka program.
cmocka = dependency('cmocka', required: false)
if cmocka.found()
  found = run_command('find', meson.current_source_dir(), '-name', 'test_*.c', '-printf', '%P\n',
    check: true)
  foreach source : found.stdout().split()
    name = source.replace('.c', '')
    test(name, executable(name, source, dependencies: [server, cmocka], build_by_default: false),
      timeout: 120)
  endforeach
endif
