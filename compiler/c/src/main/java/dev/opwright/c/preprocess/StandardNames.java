package dev.opwright.c.preprocess;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the standard's best-known names are declared, for the remedy when one is missing. */
final class StandardNames {
  private static final List<String> HEADERS =
      List.of(
          "stdint.h"
              + " u?int(_least|_fast)?(8|16|32|64|ptr|max)_t|U?INT(8|16|32|64)_(MAX|MIN|C)|SIZE_MAX",
          "stddef.h size_t|ptrdiff_t|wchar_t|NULL|offsetof",
          "stdio.h"
              + " FILE|EOF|std(in|out|err)|v?(f|s|sn)?(printf|scanf)|f?puts|(put|get)char|f(open|close|read|write|gets|getc|putc|flush)",
          "stdlib.h"
              + " (m|c|re)alloc|free|exit|abort|ato[ifl]|strto(l|ul|d)|qsort|s?rand|abs|EXIT_(SUCCESS|FAILURE)",
          "string.h mem(cpy|move|set|cmp|chr)|str(len|n?cpy|n?cmp|n?cat|r?chr|str|dup|tok)",
          "math.h (sqrt|pow|sin|cos|tan|exp|log|fabs|floor|ceil)f?|M_PI",
          "ctype.h is(digit|alpha|alnum|space|upper|lower)|to(upper|lower)",
          "limits.h U?(INT|LONG|CHAR|SHRT)_(MAX|MIN)|CHAR_BIT",
          "stdarg.h va_(list|start|arg|end)",
          "assert.h assert",
          "errno.h errno");

  private StandardNames() {}

  /** Which header to include, if that is known. */
  static @Nullable String remedy(String name) {
    for (String header : HEADERS) {
      int space = header.indexOf(' ');
      if (name.matches(header.substring(space + 1))) {
        return "add #include <" + header.substring(0, space) + ">";
      }
    }
    return null;
  }
}
