package dev.opwright.il.link;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.IlCode;
import dev.opwright.il.Instruction;
import dev.opwright.il.Linkage;
import dev.opwright.il.Names;
import dev.opwright.il.Program;
import dev.opwright.il.SourceMap;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a program call the functions that its {@code .init_array} sections list, before main. */
public final class Constructors {
  private static final Pattern ARRAY = Pattern.compile("\\.(pre)?init_array(?:\\.(\\d{1,9}))?");
  private static final Pattern UNSUPPORTED =
      Pattern.compile("\\.(fini_array|ctors|dtors|init|fini)(\\..*)?");

  private Constructors() {}

  /** Whether a definition is such a list. */
  public static boolean lists(Definition definition) {
    return definition instanceof Data
        && ARRAY.matcher(definition.linkage().sectionName()).matches();
  }

  /**
   * The program with a new {@code main} in front of its own, if it has constructors.
   *
   * @throws Refusal if it has other sections whose code a C library would run
   */
  public static Program callFirst(Program program) {
    if (!program.hasMain()) {
      return program;
    }
    for (Definition definition : program.definitions()) {
      String section = definition.linkage().sectionName();
      if (!section.isEmpty() && UNSUPPORTED.matcher(section).matches()) {
        throw new Refusal(
            SourceMap.finding(
                    IlCode.BAD_SECTION,
                    program.places().of(definition),
                    "nothing would run the section `" + section + "`")
                .withHelp("list constructors in `.init_array`, and call destructors from `main`"));
      }
    }
    if (program.definitions().stream().noneMatch(Constructors::lists)) {
      return program;
    }
    var names = new Names();
    program.definitions().forEach(it -> names.claim(it.name()));
    String body = names.claim("main");
    Program renamed =
        program.with(
            program.definitions().stream()
                .map(it -> it.rename(name -> name.equals("main") ? body : name))
                .toList());
    var out = new FunctionBuilder("main", Linkage.EXPORTED, Type.W, program.pointerBits());
    List<Instruction.Argument> arguments =
        Stream.of(Type.W, program.pointerType())
            .map(type -> new Instruction.Argument(type, out.parameter(type, "")))
            .toList();
    renamed.data().stream()
        .filter(Constructors::lists)
        .sorted(Comparator.comparingInt(Constructors::priority))
        .forEach(
            list -> list.forEachReference(name -> out.callVoid(Value.global(name), arguments)));
    out.ret(out.call(Type.W, Value.global(body), arguments));
    return renamed.with(
        Stream.concat(renamed.definitions().stream(), Stream.of(out.build())).toList());
  }

  /** As GNU ld orders them: by the number after the name, and those without one last. */
  private static int priority(Data list) {
    MatchResult name =
        ARRAY.matcher(list.linkage().sectionName()).results().findFirst().orElseThrow();
    return name.group(1) != null
        ? -1
        : name.group(2) == null ? Integer.MAX_VALUE : Integer.parseInt(name.group(2));
  }
}
