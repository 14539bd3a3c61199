project('seedwalk', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'optimization=3', 'debug=true', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DSW_VERSION="@0@"'.format(meson.project_version()),
  '-Wconversion', '-Wshadow', '-Wformat=2', '-Wvla', '-Wmissing-prototypes',
  # Neither errno nor floating-point traps are read, and both keep loops from being vectorised.
  '-fno-math-errno', '-fno-trapping-math',
  language: 'c')

root = include_directories('.')
glib = dependency('glib-2.0', version: '>= 2.72')
jansson = dependency('jansson')
xxhash = dependency('libxxhash')

subdir('core')
subdir('storage')
subdir('web')
subdir('server')
subdir('cli')

subdir('tests/sanitizers')

# A distribution's build links every library, so that its tools can see what the binary needs.
sonames = []
if get_option('buildtype') != 'plain'
  cli_sources += files('cli/late.c')
  foreach library : ['archive', 'cholmod', 'lapacke', 'microhttpd', 'openblas']
    file = run_command(cc.cmd_array(), '-print-file-name=lib@0@.so'.format(library), check: true)
    header = run_command('objdump', '-p', file.stdout().strip(), check: true)
    sonames += '-DSW_SONAME_@0@="@1@"'.format(library, header.stdout().split('SONAME')[1].split()[0])
  endforeach
endif
seedwalk = executable('seedwalk', cli_sources, c_args: sonames,
  dependencies: [server, sanitizer_support], install: true)

subdir('deploy')
subdir('tests')
