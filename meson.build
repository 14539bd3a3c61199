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
seedwalk = executable('seedwalk', cli_sources, dependencies: [server, sanitizer_support],
  install: true)

subdir('deploy')
subdir('tests')
