/* A member that is compiled with WIDE works on wide characters, under their functions' names. */
#pragma once
#include <stddef.h>
#include <wchar.h>

#ifdef WIDE
typedef wchar_t letter;
typedef wchar_t ordered_letter;
#define PICK(narrow, wide) wide
#else
typedef char letter;
typedef unsigned char ordered_letter;
#define PICK(narrow, wide) narrow
#endif
