#include "core/vector/dispatch.h"

#include <glib.h>
#include <stdbool.h>

const char *sw_vector_level_name(sw_vector_level level)
{
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    return names[level];
}

static sw_vector_level detect(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return SW_BASELINE;
    bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    return wide ? SW_AVX512 : SW_AVX2;
#else
    return SW_BASELINE;
#endif
}

sw_vector_level sw_vector_get_level(void)
{
    static _Atomic int decided = -1; /* threads that race here store the same value */
    int level = decided;
    if (level < 0) {
        level = (int)detect();
        for (int lower = 0; lower < level; lower++)
            if (g_strcmp0(g_getenv("SEEDWALK_VECTORS"), sw_vector_level_name(lower)) == 0)
                level = lower;
        decided = level;
    }
    return (sw_vector_level)level;
}
