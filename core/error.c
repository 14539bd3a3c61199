#include "core/error.h"

GQuark sw_error_quark(void)
{
    return g_quark_from_static_string("seedwalk-error");
}

bool sw_fail(GError **error, sw_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SW_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}
