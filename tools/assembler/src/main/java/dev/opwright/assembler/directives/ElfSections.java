package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Permissions;
import java.util.List;
import java.util.regex.Pattern;

/** Sections as ELF assemblers declare them: by flags, and otherwise by their usual names. */
public final class ElfSections {
  /** {@code .section NAME[, "FLAGS"[, TYPE, ...]]}, or with a region in the place of the flags. */
  public static final Directive SECTION = SectionChoice.SECTION.doing(ElfSections::section);

  public static final Directive PUSH =
      SECTION.doing(
          (statement, context) -> {
            SectionChoice.push(context);
            section(statement, context);
          });

  private static final Pattern ARRAY =
      Pattern.compile("(\\.(?:preinit|init|fini)_array)(?:\\.(\\d{1,9}))?");
  private static final Pattern NOTES =
      Pattern.compile("\\.(z?debug|note|comment|stab|stabstr|gnu\\.lto|llvm)([._].*)?");

  private ElfSections() {}

  private static void section(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 8);
    Text place = operands.getFirst();
    String name = context.strings.plain(place);
    if (operands.size() == 1 || operands.get(1).first() != '"') {
      SectionChoice.SECTION.run(statement, context);
      return;
    }
    String flags = context.strings.plain(operands.get(1));
    if (flags.contains("T") || name.matches("\\.t(data|bss)(\\..*)?")) {
      throw place.mistake(
          AsmCode.UNSUPPORTED, "thread-local storage is not supported", "use `.data` or `.bss`");
    }
    boolean zeros = operands.size() > 2 && operands.get(2).toString().contains("nobits");
    SectionChoice.enter(place, name, attributes(name, flags, zeros), null, context);
  }

  /** What a section is that is given no flags. One of an unknown name may hold anything. */
  public static Section.Attributes byName(String name) {
    return attributes(
        name, usualFlags(name).isEmpty() && !NOTES.matcher(name).matches() ? "awx" : "", false);
  }

  /** The flags that a usual name always has. */
  private static String usualFlags(String name) {
    return switch (name.replaceFirst("^(\\.[^.]*).*", "$1")) {
      case ".text", ".init", ".fini" -> "ax";
      case ".rodata", ".srodata" -> "a";
      case ".data", ".sdata", ".bss", ".sbss", ".preinit_array", ".init_array", ".fini_array" ->
          "aw";
      default -> "";
    };
  }

  private static Section.Attributes attributes(String name, String given, boolean zeros) {
    String flags = given + usualFlags(name);
    var permissions = new Permissions(true, flags.contains("w"), flags.contains("x"));
    Section.Kind kind =
        !flags.contains("a")
            ? Section.Kind.DROPPED
            : zeros || name.matches("\\.s?bss(\\..*)?")
                ? Section.Kind.ZEROS
                : permissions.execute()
                    ? Section.Kind.CODE
                    : permissions.write() ? Section.Kind.VARIABLES : Section.Kind.CONSTANTS;
    // Constructors with a priority run in its order, before those without one.
    java.util.regex.Matcher array = ARRAY.matcher(name);
    return array.matches()
        ? new Section.Attributes(
            kind,
            permissions,
            array.group(1),
            array.group(2) == null ? Long.MAX_VALUE : Long.parseLong(array.group(2)),
            false)
        : new Section.Attributes(kind, permissions, name, 0, kind == Section.Kind.CODE);
  }
}
