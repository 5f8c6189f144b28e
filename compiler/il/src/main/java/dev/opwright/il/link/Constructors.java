package dev.opwright.il.link;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.AbiType;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.IlCode;
import dev.opwright.il.Instruction;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.SourceMap;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the lists of constructors and destructors of a whole program into calls. */
public final class Constructors {
  /** Takes the three arguments of {@code main}, the first as a word, and passes them on. */
  public static final String BEFORE = "__run_constructors";

  public static final String AFTER = "__run_destructors";

  private static final Pattern ARRAY =
      Pattern.compile("\\.(preinit|init|fini)_array(?:\\.(\\d{1,9}))?");
  private static final Pattern UNSUPPORTED = Pattern.compile("\\.(ctors|dtors|init|fini)(\\..*)?");

  private Constructors() {}

  private static boolean lists(Definition definition) {
    return definition instanceof Data
        && !definition.linkage().section().isEmpty()
        && ARRAY.matcher(definition.linkage().sectionName()).matches();
  }

  /**
   * The program with {@link #BEFORE} and {@link #AFTER}, if it needs them, in place of the lists.
   *
   * @throws Refusal if it has other sections whose code a C library would run
   */
  public static Program asFunctions(Program program) {
    for (Definition definition : program.definitions()) {
      String section = definition.linkage().sectionName();
      if (!section.isEmpty() && UNSUPPORTED.matcher(section).matches()) {
        throw new Refusal(
            SourceMap.finding(
                    IlCode.BAD_SECTION,
                    program.places().of(definition),
                    "nothing would run the section `" + section + "`")
                .withHelp("list constructors in `.init_array`, and destructors in `.fini_array`"));
      }
    }
    var first = new ArrayList<String>();
    var last = new ArrayList<String>();
    program.data().stream()
        .filter(Constructors::lists)
        .sorted(Comparator.comparingInt(Constructors::priority))
        .forEach(
            list ->
                list.forEachReference(
                    list.linkage().sectionName().startsWith(".fini")
                        ? last::addFirst
                        : first::add));
    var definitions = new ArrayList<Definition>();
    for (Definition it : program.definitions()) {
      definitions.add(lists(it) ? it.withLinkage(Linkage.LOCAL) : it);
    }
    AbiType pointer = program.pointerBits() == 16 ? AbiType.SubWord.UH : program.pointerType();
    if (!first.isEmpty()) {
      definitions.add(calling(BEFORE, first, Stream.of(Type.W, pointer, pointer), program));
    }
    if (!last.isEmpty()) {
      definitions.add(calling(AFTER, last, Stream.empty(), program));
    }
    return program.with(definitions);
  }

  private static Function calling(
      String name, List<String> callees, Stream<AbiType> parameters, Program program) {
    var out = new FunctionBuilder(name, Linkage.EXPORTED, null, program.pointerBits());
    List<Instruction.Argument> arguments =
        parameters.map(type -> new Instruction.Argument(type, out.parameter(type, ""))).toList();
    callees.forEach(callee -> out.callVoid(Value.global(callee), arguments));
    out.ret(null);
    return out.build();
  }

  /** As GNU ld orders them: by the number after the name, and those without one last. */
  private static int priority(Data list) {
    MatchResult name =
        ARRAY.matcher(list.linkage().sectionName()).results().findFirst().orElseThrow();
    return name.group(1).equals("preinit")
        ? -1
        : name.group(2) == null ? Integer.MAX_VALUE : Integer.parseInt(name.group(2));
  }
}
