#define ON 1
#define HAS defined(ON)
#if -1 < 0u || 1 ? 0 : 1 / 0
no
#elif 0 && 1 / 0 || 'a' != 97 || (1 << 63) > 0 || 0xffffffffffffffff < 0 || UNKNOWN
no
#elif HAS && !defined OFF && __has_include("guarded.h") && !__has_include(<absent.h>)
one
#if 0
it's skipped, with its #nonsense
#if 1 / 0
#else
#endif
#else
two
#endif
#elif 1 / 0
#else
no
#endif
#define NAME "guarded.h"
#include NAME
#include "guarded.h"
#undef GUARDED
#include "guarded.h"
#if __has_builtin(__builtin_expect) && __has_attribute(__packed__) && !__has_attribute(nonsense)
three
#endif
_Pragma("pack(1)") four
