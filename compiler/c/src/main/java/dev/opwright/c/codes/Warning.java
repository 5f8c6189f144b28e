package dev.opwright.c.codes;

import dev.opwright.diagnostics.Code;
import java.util.Locale;

/** Warnings about C programs. Each has gcc's name: {@code UNUSED_LABEL} is -Wunused-label. */
public enum Warning implements Code {
  CPP("W5201", Level.DEFAULT, "The program gives a #warning."),
  MACRO_REDEFINED("W5202", Level.DEFAULT, "A macro is defined again, differently."),
  EXTRA_TOKENS("W5203", Level.DEFAULT, "Text follows the end of a directive."),
  UNKNOWN_ESCAPE_SEQUENCE("W5204", Level.DEFAULT, "A backslash escapes an ordinary character."),
  MULTICHAR("W5205", Level.DEFAULT, "A character constant has several characters."),
  IMPLICIT_FUNCTION_DECLARATION("W5206", Level.DEFAULT, "A function is called undeclared."),
  IMPLICIT_INT("W5207", Level.DEFAULT, "A declaration names no type."),
  INT_CONVERSION("W5208", Level.DEFAULT, "An integer and a pointer are mixed without a cast."),
  INCOMPATIBLE_POINTER_TYPES("W5209", Level.DEFAULT, "Pointers to different types are mixed."),
  DISCARDED_QUALIFIERS("W5210", Level.DEFAULT, "A pointer loses `const` or `volatile`."),
  OVERFLOW("W5211", Level.DEFAULT, "A constant does not fit its type."),
  DIV_BY_ZERO("W5212", Level.DEFAULT, "An integer is divided by a constant zero."),
  SHIFT_COUNT_OVERFLOW("W5213", Level.DEFAULT, "A shift count is negative or too large."),
  EXCESS_INITIALIZERS("W5214", Level.DEFAULT, "An initialiser has more than its object holds."),
  RETURN_LOCAL_ADDR("W5215", Level.DEFAULT, "A function returns the address of its variable."),
  RETURN_MISMATCH("W5216", Level.DEFAULT, "A `return` has a value too many or too few."),
  DEPRECATED_DECLARATIONS("W5217", Level.DEFAULT, "Something marked `deprecated` is used."),
  UNUSED_RESULT("W5218", Level.DEFAULT, "A result marked `warn_unused_result` is dropped."),
  SIZEOF_ARRAY_ARGUMENT("W5219", Level.DEFAULT, "`sizeof` measures an array parameter."),
  MISSING_DECLARATIONS("W5220", Level.DEFAULT, "A declaration declares nothing."),
  POINTER_TO_INT_CAST("W5221", Level.DEFAULT, "A pointer is cast to a narrower integer."),
  ATTRIBUTES("W5222", Level.DEFAULT, "An attribute stands where gcc too ignores it."),
  VARARGS("W5223", Level.DEFAULT, "va_arg asks for a type that arguments are promoted from."),
  UNDEFINED_INTERNAL("W5224", Level.DEFAULT, "A static function is used and never defined."),
  VISIBILITY("W5225", Level.DEFAULT, "A tag is first declared in a list of parameters."),
  UNUSED_VARIABLE("W5230", Level.ALL, "A variable is never used."),
  UNUSED_BUT_SET_VARIABLE("W5231", Level.ALL, "A variable is set and never read."),
  UNUSED_FUNCTION("W5232", Level.ALL, "A static function is never used."),
  UNUSED_LABEL("W5233", Level.ALL, "A label is never used."),
  UNUSED_VALUE("W5234", Level.ALL, "A statement has no effect."),
  FORMAT("W5235", Level.ALL, "The arguments of printf or scanf do not suit the format."),
  PARENTHESES("W5236", Level.ALL, "Operators, or an `else`, may not group as they seem to."),
  RETURN_TYPE("W5237", Level.ALL, "A function can end without its result."),
  UNINITIALIZED("W5238", Level.ALL, "A variable is read before it is set."),
  SWITCH("W5239", Level.ALL, "The cases of a switch differ from its enumeration."),
  POINTER_SIGN("W5240", Level.ALL, "Pointers to a signed and an unsigned type are mixed."),
  ARRAY_BOUNDS("W5241", Level.ALL, "A constant index lies outside its array."),
  ADDRESS("W5242", Level.ALL, "An address that is never null is tested, or a string's compared."),
  CHAR_SUBSCRIPTS("W5243", Level.ALL, "An index has type `char`."),
  UNKNOWN_PRAGMAS("W5244", Level.ALL, "A pragma belongs to no compiler that is known."),
  SIGN_COMPARE("W5260", Level.EXTRA, "A signed number is compared with an unsigned one."),
  UNUSED_PARAMETER("W5261", Level.EXTRA, "A parameter is never used."),
  EMPTY_BODY("W5262", Level.EXTRA, "The body of an `if` or an `else` is a lone semicolon."),
  TYPE_LIMITS("W5263", Level.EXTRA, "An unsigned number is tested for being negative."),
  SHADOW("W5280", Level.NAMED, "A variable hides another."),
  UNDEF("W5281", Level.NAMED, "An #if uses a name that is no macro."),
  VLA("W5282", Level.NAMED, "An array has a variable length.");

  /** What turns a warning on: nothing, -Wall, -Wextra, or only its own name. */
  public enum Level {
    DEFAULT,
    ALL,
    EXTRA,
    NAMED
  }

  private final String id;
  private final Level level;
  private final String meaning;

  Warning(String id, Level level, String meaning) {
    this.id = id;
    this.level = level;
    this.meaning = meaning;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String summary() {
    return meaning + " (-W" + option() + ")";
  }

  public Level level() {
    return level;
  }

  /** Its name after -W. */
  public String option() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
