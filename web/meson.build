web_assets = custom_target('web',
  input: 'bundle.mjs',
  output: 'assets.c',
  depfile: 'assets.d',
  depend_files: ['install.sh', 'package-lock.json', 'tsconfig.json'],
  command: [find_program('node', 'nodejs'), '@INPUT@', '@OUTPUT@', '@DEPFILE@'])
