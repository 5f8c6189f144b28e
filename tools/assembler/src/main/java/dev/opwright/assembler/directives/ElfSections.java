package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Permissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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

  /**
   * What the operands of {@code .section} say.
   *
   * @param name with its group and its number, where those tell it from others of its name
   * @param attributes null without flags
   * @param onlyOnce the group, of which a program keeps only one copy
   */
  public record Declaration(
      String name,
      Section.@Nullable Attributes attributes,
      @Nullable Area area,
      @Nullable String onlyOnce) {}

  private static final Pattern ARRAY =
      Pattern.compile("\\.((?:preinit|init|fini)_array|[cd]tors)(?:\\.(\\d{1,9}))?");
  private static final Pattern NOTES =
      Pattern.compile("\\.(z?debug|note|comment|stab|stabstr|gnu\\.lto|llvm)([._].*)?");
  private static final String FLAGS = "awxeMSGoRT";
  private static final List<String> TYPES =
      List.of("progbits", "nobits", "note", "preinit_array", "init_array", "fini_array");
  private static final int LAST_PRIORITY = 65535;

  private ElfSections() {}

  private static void section(Statement statement, Context context) {
    List<Text> operands = context.list(statement);
    Declaration declared = read(operands, context);
    if (declared.onlyOnce != null) {
      throw statement
          .operands()
          .mistake(
              AsmCode.UNSUPPORTED,
              "`comdat` needs sources that are objects of their own",
              "use --dialect gnu");
    }
    SectionChoice.enter(
        operands.getFirst(), declared.name, declared.attributes, declared.area, context);
  }

  public static Declaration read(List<Text> operands, Context context) {
    var rest = new ArrayDeque<>(operands);
    Text place = rest.remove();
    String name = context.strings.plain(place);
    if (name.isEmpty() || place.first() != '"' && name.chars().anyMatch(c -> c <= ' ')) {
      throw place.mistake(
          AsmCode.SYNTAX, "expected the name of a section", "a comma comes before its flags");
    }
    Declaration declared =
        rest.isEmpty()
            ? new Declaration(name, null, null, null)
            : rest.element().first() == '"'
                ? withFlags(name, rest, context)
                : new Declaration(
                    name, null, SectionChoice.region(rest.remove(), name, context), null);
    if (!rest.isEmpty()) {
      throw rest.element().mistake(AsmCode.SYNTAX, "the section's flags call for no more operands");
    }
    return declared;
  }

  private static Declaration withFlags(String name, Deque<Text> rest, Context context) {
    Text written = rest.remove();
    String flags = context.strings.plain(written);
    if (!flags.chars().allMatch(c -> FLAGS.indexOf(c) >= 0)) {
      throw written.mistake(
          AsmCode.UNSUPPORTED, "these flags are not supported", "use letters of `" + FLAGS + "`");
    }
    String type = "";
    if (rest.peek() instanceof Text next && "@%\"".indexOf(next.first()) >= 0) {
      type =
          next.first() == '"'
              ? context.strings.plain(next)
              : next.after(next.start() + 1).toString();
      if (!TYPES.contains(type)) {
        throw next.mistake(
            AsmCode.UNSUPPORTED,
            "this type of section is not supported",
            "the types are " + String.join(", ", TYPES));
      }
      rest.remove();
    }
    long entryBytes = flags.contains("M") ? context.decide(next(rest, written, "M"), written) : 0;
    // A linked name keeps a section from being swept.
    if (flags.contains("o")) {
      next(rest, written, "o");
    }
    String group = flags.contains("G") ? context.strings.plain(next(rest, written, "G")) : null;
    boolean once = group != null && take(rest, "comdat");
    String distinct =
        name
            + (group == null || name.endsWith(group) ? "" : "." + group)
            + (take(rest, "unique")
                ? ".unique." + context.decide(next(rest, written, "unique"), written)
                : "");
    Section.Attributes attributes = attributes(name, flags, type.equals("nobits"));
    if (context.sections.declared(distinct) instanceof Section earlier
            && !flags.isEmpty()
            && earlier.kind() != Section.Kind.DROPPED
            && (attributes.permissions().write() && !earlier.attributes().permissions().write()
                || attributes.permissions().execute()
                    && !earlier.attributes().permissions().execute())
        || isDropped(context.sections.declared(distinct))
            && flags.contains("a")
            && !flags.contains("e")
            && !once
            && !name.startsWith(".gnu.linkonce.")) {
      throw written.mistake(
          AsmCode.BAD_REGION,
          "section `" + name + "` has other flags above",
          "give them all where it is first named");
    }
    if (entryBytes > 0 && context.sections.declared(distinct) == null) {
      context.out.request(new Request.Merge(written, distinct, entryBytes, flags.contains("S")));
    }
    return new Declaration(distinct, attributes, null, once ? group : null);
  }

  private static boolean isDropped(@Nullable Section section) {
    return section != null && section.kind() == Section.Kind.DROPPED;
  }

  private static Text next(Deque<Text> rest, Text flags, String asker) {
    if (rest.isEmpty()) {
      throw flags.mistake(AsmCode.SYNTAX, "`" + asker + "` needs a further operand");
    }
    return rest.remove();
  }

  private static boolean take(Deque<Text> rest, String word) {
    return !rest.isEmpty() && rest.element().is(word) && rest.poll() != null;
  }

  /** What a section is that is given no flags. One of an unknown name may hold anything. */
  public static Section.Attributes byName(String name) {
    return attributes(name, isUnknown(name) ? "awx" : "", false);
  }

  public static boolean isUnknown(String name) {
    return usualFlags(name).isEmpty() && !NOTES.matcher(name).matches();
  }

  /** Whether its addresses are called from the last to the first, unlike those of its group. */
  public static boolean runsBackwards(String name) {
    return (family(name).equals(".ctors") || family(name).equals(".dtors"))
        && ARRAY.matcher(name).matches();
  }

  /** {@code .text} for {@code .text.main}. */
  public static String family(String name) {
    int dot = name.indexOf('.', 1);
    return dot < 0 ? name : name.substring(0, dot);
  }

  /** The flags that a usual name always has. */
  private static String usualFlags(String name) {
    return switch (family(name)) {
      case ".text", ".init", ".fini" -> "ax";
      case ".tdata", ".tbss" -> "awT";
      case ".rodata", ".rodata1", ".srodata" -> "a";
      case ".data",
          ".data1",
          ".sdata",
          ".bss",
          ".sbss",
          ".noinit",
          ".persistent",
          ".preinit_array",
          ".init_array",
          ".fini_array",
          ".ctors",
          ".dtors" ->
          "aw";
      default -> "";
    };
  }

  /** What a section is that is given these flags. */
  public static Section.Attributes attributes(String name, String given, boolean zeros) {
    String flags = given + usualFlags(name);
    var permissions = new Permissions(true, flags.contains("w"), flags.contains("x"));
    Section.Kind kind =
        !flags.contains("a") || flags.contains("e")
            ? Section.Kind.DROPPED
            : flags.contains("T")
                ? (zeros || family(name).equals(".tbss")
                    ? Section.Kind.THREAD_ZEROS
                    : Section.Kind.THREAD_VARIABLES)
                : zeros || List.of(".bss", ".sbss", ".noinit").contains(family(name))
                    ? Section.Kind.ZEROS
                    : permissions.execute()
                        ? Section.Kind.CODE
                        : permissions.write() ? Section.Kind.VARIABLES : Section.Kind.CONSTANTS;
    Matcher array = name.contains("_array") || name.contains("tors") ? ARRAY.matcher(name) : null;
    if (array == null || !array.matches()) {
      return new Section.Attributes(kind, permissions, name, 0, kind == Section.Kind.CODE)
          .kept(null, flags.contains("R"));
    }
    // Constructors with a priority run in its order, before those without one.
    boolean backwards = runsBackwards(name);
    String group =
        !backwards ? "." + array.group(1) : name.startsWith(".c") ? ".init_array" : ".fini_array";
    long priority =
        array.group(2) == null
            ? Long.MAX_VALUE
            : backwards
                ? LAST_PRIORITY - Long.parseLong(array.group(2))
                : Long.parseLong(array.group(2));
    return new Section.Attributes(kind, permissions, group, priority, false);
  }
}
