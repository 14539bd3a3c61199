# Only clang has libFuzzer. The scripts in this folder build and run these.
if cc.get_id() == 'clang'
  executable('fuzz_request', 'request.c', dependencies: server, link_args: '-fsanitize=fuzzer',
    build_by_default: false)
endif
