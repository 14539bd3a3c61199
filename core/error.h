/* The one error domain. A message names the cause and, where there is one, the remedy. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SW_ERROR (sw_error_quark())

typedef enum {
    SW_ERROR_USAGE,     /* a wrong call: an unknown field, a wrong type, a value out of range */
    SW_ERROR_INPUT,     /* a well-formed call on data that cannot be used */
    SW_ERROR_NOT_FOUND, /* no such network or route */
    SW_ERROR_LIMIT,     /* past a stated limit of size or work */
    SW_ERROR_BUSY,      /* no capacity now; the same call may succeed later */
    SW_ERROR_CANCELLED, /* nobody is waiting for the result any more */
    SW_ERROR_MEMORY,    /* an allocation failed */
    SW_ERROR_IO,        /* the system refused a read or a write */
    SW_ERROR_CORRUPT,   /* a damaged or foreign index */
    SW_ERROR_NUMERIC,   /* a computation missed its accuracy */
} sw_error_code;

GQuark sw_error_quark(void);

/* Sets `error` and returns false, so that a check can end in `return sw_fail(...)`. */
bool sw_fail(GError **error, sw_error_code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
