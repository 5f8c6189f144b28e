package dev.opwright.runtime;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.il.Alias;
import dev.opwright.il.DataModel;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Linkage;
import dev.opwright.il.Names;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.link.Constructors;
import dev.opwright.il.link.Linker;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A user's sources as one module, and the ways to complete it with the C library. Each result is
 * empty after an error.
 */
public final class UserCode {
  /** The library's function that runs {@code main}, with all that comes before and after it. */
  public static final String START = "__start_program";

  /** The names that the linker provides, such as the bounds of a section. */
  private static final String OF_LINKER = "__(start|stop|load)_.+|_end|_edata|__bss_(start|end)";

  private static final String OUTER_EXIT = "__outer_exit";

  private static final Set<Need> AT_EXIT =
      Set.of(Need.FILES, Need.EXIT_HANDLERS, Need.DESTRUCTORS, Need.OUTER_EXIT);

  private final Program module;
  private final DataModel model;
  private final boolean hasForeignCode;
  private final Diagnostics findings;
  private final OutsideSymbols symbols;

  UserCode(Program module, DataModel model, boolean hasForeignCode, Diagnostics findings) {
    this.module = module;
    this.model = model;
    this.hasForeignCode = hasForeignCode;
    this.findings = findings;
    this.symbols = OutsideSymbols.of(module);
  }

  public OutsideSymbols symbols() {
    return symbols;
  }

  /** The same, where the processor itself calls the exported functions that have some names. */
  public UserCode withHandlers(Set<String> names) {
    Program marked =
        module.with(
            module.definitions().stream()
                .map(
                    it ->
                        it instanceof Function
                                && it.linkage().exported()
                                && names.contains(it.name())
                            ? it.withLinkage(it.linkage().with(Linkage.Attribute.INTERRUPT))
                            : it)
                .toList());
    return names.isEmpty() ? this : new UserCode(marked, model, hasForeignCode, findings);
  }

  /** See {@link Priorities#clash}. */
  public Optional<Priorities.Clash> priorityClash(
      Collection<String> others, Collection<String> vectors) {
    return Priorities.clash(module, others, vectors);
  }

  /** With nothing of the library, but a note of what it will need from there. */
  public Program alone() {
    return with(
        Priorities.withHandlersNoted(hasForeignCode ? ForeignCalls.extend(module) : module),
        List.of(FormatUse.note(FormatUse.of(module, model))));
  }

  /**
   * A program that needs nothing but the host's primitives, and exports little but {@code main}.
   */
  public Optional<Program> whole() {
    Set<String> inAssembly = wordsOfAssembly();
    return complete(
            name ->
                Primitive.named(name) != null
                    || inAssembly.contains(name)
                    || name.matches(OF_LINKER),
            Set.of())
        .map(it -> hide(it, name -> !name.equals("main") && !inAssembly.contains(name)));
  }

  /**
   * With what it uses of the library as local definitions, so that another link does not put them
   * in the place of its system's own. What is still undefined is left to that link.
   *
   * @param isObject whether that link may be ours, whose library then has its say at the exit
   */
  public Optional<Program> part(boolean isObject) {
    return complete(_ -> true, isObject ? Set.of(Need.OUTER_EXIT) : Set.of())
        .map(it -> hide(it, name -> !symbols.defined().contains(name)))
        .map(
            it ->
                isObject
                    ? with(
                        Priorities.withHandlersNoted(it),
                        List.of(FormatUse.note(FormatUse.of(module, model))))
                    : it);
  }

  private Optional<Program> complete(Predicate<String> supplied, Set<Need> given) {
    Program own = apartFromPrimitives(module, Set.of());
    Set<Need> needs = needs(symbols.needed());
    needs.addAll(given);
    boolean starts = own.hasMain();
    if (starts) {
      own = Constructors.asFunctions(own);
      if (OutsideSymbols.of(own).defined().contains(Constructors.BEFORE)) {
        needs.add(Need.CONSTRUCTORS);
      }
      if (OutsideSymbols.of(own).defined().contains(Constructors.AFTER)) {
        needs.add(Need.DESTRUCTORS);
      }
    }
    boolean endsPlainly = Collections.disjoint(needs, AT_EXIT);
    if (endsPlainly && symbols.needed().contains("exit")) {
      // Most programs then take nothing at all from the library.
      own = rename(own, Map.of("exit", Primitive.EXIT.symbol()));
    }
    boolean isWrapped =
        starts
            && (!endsPlainly
                || needs.contains(Need.CONSTRUCTORS)
                || needs.contains(Need.ENVIRONMENT)
                || takesEnvironment(own));
    Optional<Program> linked =
        link(own, needs, isWrapped ? List.of(START) : List.of(), _ -> false, supplied);
    return !isWrapped
        ? linked
        : linked.map(
            it -> {
              String body = namesOf(it).claim("main");
              return hide(rename(it, Map.of("main", body, START, "main")), body::equals);
            });
  }

  private static boolean takesEnvironment(Program program) {
    return program.functions().stream()
        .anyMatch(it -> it.name().equals("main") && it.parameters().size() > 2);
  }

  /** The names that the library would define for a link, and those that it would use. */
  public Set<String> libraryNames(OtherObjects others, boolean starts) {
    var selection =
        new CLibrary(model, needs(others, starts))
            .select(
                wanted(others, starts),
                it -> symbols.defined().contains(it) || others.defined().contains(it));
    var names = new HashSet<>(selection.taken());
    names.addAll(selection.missing());
    return names;
  }

  /**
   * With all that it and other objects use of the library, and exporting only what they mention.
   *
   * @param starts whether it is to have {@link #START}
   * @param hasLibrary if not, it takes only the routines that compilers call unasked
   */
  public Optional<Program> beside(OtherObjects others, boolean starts, boolean hasLibrary) {
    Set<String> inAssembly = wordsOfAssembly();
    Predicate<String> isKept =
        name ->
            others.mentioned().contains(name)
                || inAssembly.contains(name)
                || name.equals(START)
                || name.equals(others.entry());
    return link(
            apartFromPrimitives(module, others.mentioned()),
            needs(others, starts),
            wanted(others, starts),
            name -> !hasLibrary && !name.startsWith("__") || others.defined().contains(name),
            // The linker provides some names of its own, and reports those that it does not.
            name ->
                name.startsWith("_")
                    || isKept.test(name)
                    || hasLibrary && Primitive.named(name) != null)
        .map(it -> hide(it, isKept.negate()));
  }

  private List<String> wanted(OtherObjects others, boolean starts) {
    return Stream.of(
            symbols.needed().stream(),
            others.needed().stream().sorted(),
            Stream.of(START).filter(_ -> starts),
            Stream.of(OUTER_EXIT).filter(others.mentioned()::contains))
        .flatMap(it -> it)
        .toList();
  }

  private Set<Need> needs(Set<String> used) {
    Set<Need> needs = Need.ofNames(used);
    if (used.stream().anyMatch(FormatUse::takesFormat)) {
      needs.addAll(FormatUse.of(module, model));
    }
    return needs;
  }

  private Set<Need> needs(OtherObjects others, boolean starts) {
    Set<Need> needs = needs(Set.copyOf(wanted(others, starts)));
    others.addFormatNeeds(needs);
    Map.of(
            ".preinit_array", EnumSet.of(Need.CONSTRUCTORS, Need.PRECONSTRUCTORS),
            ".init_array", EnumSet.of(Need.CONSTRUCTORS),
            ".fini_array", EnumSet.of(Need.DESTRUCTORS))
        .forEach(
            (section, own) -> {
              if (others.hasSection(section)
                  || module.definitions().stream()
                      .anyMatch(it -> it.linkage().sectionName().startsWith(section))) {
                needs.addAll(own);
              }
            });
    return needs;
  }

  private Optional<Program> link(
      Program own,
      Set<Need> needs,
      List<String> roots,
      Predicate<String> isElsewhere,
      Predicate<String> supplied) {
    OutsideSymbols names = OutsideSymbols.of(own);
    var wanted = new ArrayList<>(roots);
    names.needed().stream().filter(it -> Primitive.named(it) == null).forEach(wanted::add);
    var selection =
        new CLibrary(model, needs)
            .select(wanted, name -> names.defined().contains(name) || isElsewhere.test(name));
    List<Program> members =
        selection.members().stream()
            .map(
                member ->
                    member.with(
                        member.definitions().stream()
                            .filter(
                                it ->
                                    !it.linkage().exported()
                                        || selection.taken().contains(it.name()))
                            .map(it -> it.withLinkage(it.linkage().without(Linkage.Attribute.WEAK)))
                            .toList()))
            .toList();
    Program linked = Linker.link(List.of(own), members, roots, supplied, findings);
    return findings.hasErrors()
        ? Optional.empty()
        : Optional.of(hasForeignCode ? ForeignCalls.extend(linked) : linked);
  }

  /**
   * C lets a program use a name such as {@code read} for something of its own. Unless that is
   * exported and has the parameters of the primitive, it gets another name, so that the library
   * does not call it.
   */
  private static Program apartFromPrimitives(Program program, Set<String> fixed) {
    var renamed = new HashMap<String, String>();
    for (Definition definition : program.definitions()) {
      if (Primitive.named(definition.name()) instanceof Primitive primitive
          && !fixed.contains(definition.name())
          && program.hasMain()
          && !(definition instanceof Function function
              && function.linkage().exported()
              && primitive.suits(function))
          && !(definition instanceof Alias)) {
        renamed.put(definition.name(), namesOf(program).claim(definition.name()));
      }
    }
    return renamed.isEmpty() ? program : rename(program, renamed);
  }

  private static Names namesOf(Program program) {
    var names = new Names();
    program.definitions().forEach(it -> names.claim(it.name()));
    return names;
  }

  private static Program rename(Program program, Map<String, String> names) {
    return program.with(
        program.definitions().stream()
            .map(it -> it.rename(name -> names.getOrDefault(name, name)))
            .toList());
  }

  private static Program with(Program program, List<Definition> more) {
    return program.with(Stream.concat(program.definitions().stream(), more.stream()).toList());
  }

  /**
   * Makes definitions local, so that they can be expanded and dropped. The start-up code may call a
   * replacement of a primitive, and the processor an interrupt handler.
   */
  private static Program hide(Program program, Predicate<String> isHidden) {
    return program.with(
        program.definitions().stream()
            .map(
                it ->
                    (it.linkage().exported() || it.linkage().common())
                            && isHidden.test(it.name())
                            && Primitive.named(it.name()) == null
                            && !it.linkage().is(Linkage.Attribute.INTERRUPT)
                        ? it.withLinkage(it.linkage().local())
                        : it)
            .toList());
  }

  /** Inline assembly may define or use any symbol that it spells. */
  private Set<String> wordsOfAssembly() {
    return module.definitions().stream()
        .flatMap(
            it ->
                it instanceof InlineAssembly code
                    ? Pattern.compile("[\\w.]+").matcher(code.template()).results()
                    : Stream.empty())
        .map(MatchResult::group)
        .collect(Collectors.toSet());
  }
}
