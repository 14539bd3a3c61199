# Empty but for builds with ThreadSanitizer.
sanitizer_support = declare_dependency()
if get_option('b_sanitize') == 'thread'
  wrapped = []
  foreach name : ['g_mutex_lock', 'g_mutex_unlock', 'g_cond_wait', 'g_atomic_rc_box_release_full',
      'g_bytes_unref', 'g_ptr_array_unref']
    wrapped += '-Wl,--wrap=' + name
  endforeach
  sanitizer_support = declare_dependency(sources: 'thread.c', link_args: wrapped)
endif
