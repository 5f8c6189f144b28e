package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.RuleForms;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Grammars;
import dev.opwright.isa.tree.Pipeline;
import dev.opwright.passes.Observer;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.DescriptionFile;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns parsed files into one checked processor. */
public final class Elaborator {
  private record Item(Declaration declaration, Scope scope) {}

  private final Mistakes mistakes;
  private final Globals globals;
  private final Terms terms;
  private final StateBuilder state;
  private final FactsBuilder facts;
  private final Rules rules;
  private final MappingBuilder mappings;
  private final List<Item> items = new ArrayList<>();
  private int unitBits;

  private Elaborator(Diagnostics findings) {
    mistakes = new Mistakes(findings);
    globals = new Globals(mistakes, this::define);
    terms = new Terms(globals, mistakes);
    state = new StateBuilder(terms);
    terms.cycleCount = state::cycleCount;
    facts = new FactsBuilder(terms);
    mappings = new MappingBuilder(terms);
    var operands =
        new OperandBuilder(
            terms,
            () -> facts.sections().getOrDefault("assembly", Section.EMPTY).text("hex", "0x"));
    rules = new Rules(terms, operands, () -> unitBits);
  }

  /**
   * Elaborates files, each after those that it extends. The result is only sound if there are no
   * errors, and null if too little is left to go on with.
   */
  public static @Nullable Processor run(
      List<DescriptionFile> files, Diagnostics findings, Observer observer) {
    var elaborator = new Elaborator(findings);
    try {
      return elaborator.mistakes.attempt(() -> elaborator.processor(files, observer));
    } catch (Mistakes.Exhausted _) {
      return null;
    }
  }

  private Value define(Declaration.Named declared) {
    return switch (declared) {
      case Declaration.Constant constant -> constant(constant.value());
      case Declaration.Memory memory -> state.memory(memory);
      case Declaration.State register -> state.register(register);
      case Declaration.Counter counter -> state.counter(counter);
      case Declaration.Mode mode -> state.mode(mode);
      case Declaration.View view -> state.view(view);
      case Declaration.Accessors view when view.index() == null ->
          terms.statements.accessors(view, null, view.name().span());
      case Declaration.Operand operand -> new Value.OfSlot(rules.operands.declared(operand));
      case Declaration.Format format ->
          new Value.OfFormat(Format.of(format, terms, type -> rules.slotType(type, Scope.EMPTY)));
      case Declaration.Accessors _,
          Declaration.Function _,
          Declaration.Rule _,
          Declaration.Option _ ->
          new Value.Declared(declared);
    };
  }

  private Value constant(Term term) {
    var code = new Code();
    Value value = Conversions.asPlace(terms.callee(term, Scope.EMPTY, code));
    if (value instanceof Value.Place
        || value instanceof Value.Unsized
        || (value instanceof Value.Bits bits
            && WideLowering.constant(bits.expr(), false) == null)) {
      throw IsaCode.MISUSE.refusal(
          term.span(), "a constant cannot depend on the state", "declare it as a `view`");
    }
    return value;
  }

  private Processor processor(List<DescriptionFile> files, Observer observer) {
    collect(files);
    Term.Name name = files.getLast().name();
    for (Declaration.Named declared : globals.declarations()) {
      if (declared instanceof Declaration.Memory || declared instanceof Declaration.State) {
        globals.find(declared.name());
      }
    }
    Layout layout = layout();
    var instructions = new InstructionSet(rules);
    var assembly = new AssemblyBuilder(rules);
    // Sections come first: they say how numbers are printed.
    for (boolean sections : new boolean[] {true, false}) {
      for (Item item : items) {
        if (sections == item.declaration instanceof Declaration.Section) {
          mistakes.succeeds(() -> add(item, instructions, assembly));
        }
      }
    }
    Rule root = instructions.build(name.span(), layout);
    List<Rule> subrules = subrules();
    globals.declarations().forEach(declared -> mistakes.succeeds(() -> checkUnused(declared)));
    var set =
        new Description.Instructions(
            root, rules.operands.all(), unitBits, unknownLength(), skipCycles());
    List<Source> sources =
        files.stream().map(file -> file.name().span().source()).distinct().toList();
    facts.checkTraps(files);
    var description =
        new Description(
            name.text(),
            state.build(mappings.build()),
            set,
            assembly.build(),
            facts.events(),
            facts.sections(),
            sources,
            globals.places());
    // An instruction that is lost or removed may have been the only user of a rule.
    boolean allowUnused = mistakes.findings.hasErrors() || instructions.wasEdited();
    DecisionTree tree =
        Pipeline.run(
            Grammars.of(root, subrules, layout),
            new Pipeline.Settings(allowUnused, true),
            mistakes.findings,
            observer);
    return new Processor(description, tree, new RuleForms(root, layout));
  }

  /**
   * Declares every name, and lists the other declarations with loops and conditions written out.
   */
  private void collect(List<DescriptionFile> files) {
    for (int file = 0; file < files.size(); file++) {
      for (Declaration declaration : files.get(file).declarations()) {
        if (isNamed(declaration)) {
          collect(declaration, Scope.EMPTY, file);
        }
      }
    }
    for (int file = 0; file < files.size(); file++) {
      int position = file;
      List<Declaration> rest =
          files.get(file).declarations().stream().filter(it -> !isNamed(it)).toList();
      new Expansion(terms)
          .expand(rest, Scope.EMPTY, (declaration, scope) -> collect(declaration, scope, position));
    }
    globals.checkRedefinitions();
  }

  private static boolean isNamed(Declaration declaration) {
    return (declaration instanceof Declaration.Replace(var with) ? with : declaration)
        instanceof Declaration.Named;
  }

  private void collect(Declaration marked, Scope scope, int file) {
    boolean replaces = marked instanceof Declaration.Replace;
    Declaration declaration = marked instanceof Declaration.Replace(var with) ? with : marked;
    if (declaration instanceof Declaration.Modifier(var name, _, _, _)) {
      globals.note("modifier " + name.text(), false, name.span(), file, replaces);
    } else if (declaration instanceof Declaration.Interrupt(var name, _, _)) {
      globals.note("interrupt " + name.text(), false, name.span(), file, replaces);
      globals.events.put("interrupt " + name.text(), name.span());
    } else if (declaration instanceof Declaration.Timer(var name, _, _, _)) {
      globals.note("timer " + name.text(), false, name.span(), file, replaces);
      globals.events.put("timer " + name.text(), name.span());
    } else if (declaration instanceof Declaration.Mapping(var cell, _)) {
      state.mapped.add(Terms.origin(cell.of(), scope).term().span().text());
    } else if (declaration instanceof Declaration.SkipCycles(var cells, _)) {
      globals.claim("`skipped`", cells.span());
    } else if (declaration instanceof Declaration.Hook(var event, _)) {
      globals.claim("`on " + event.text() + "`", event.span());
      globals.events.put("on " + event.text(), event.span());
    } else if (declaration instanceof Declaration.Unit(Term type)) {
      globals.claim("`unit`", type.span());
    } else if (declaration instanceof Declaration.UnknownLength(var word, _)) {
      globals.claim("`unknown`", word.span());
    }
    if (!(declaration instanceof Declaration.Named named)) {
      items.add(new Item(declaration, scope));
    } else if (scope == Scope.EMPTY) {
      globals.declare(named, file, replaces);
    } else {
      throw IsaCode.MISUSE.refusal(
          named.name().span(),
          "a name cannot be defined inside a loop",
          "define it outside, with parameters if it needs them");
    }
  }

  private Layout layout() {
    int cellBits = state.counter().code().cellBits();
    unitBits = cellBits;
    for (Item item : items) {
      if (item.declaration instanceof Declaration.Unit(Term type)) {
        unitBits = terms.type(type, item.scope).width();
        if (unitBits % cellBits != 0) {
          throw IsaCode.WIDTH.refusal(
              type.span(),
              "the unit is not a whole number of " + cellBits + "-bit cells",
              "use a multiple of " + cellBits);
        }
      }
    }
    return new Layout(state.counter().code(), unitBits);
  }

  private void add(Item item, InstructionSet instructions, AssemblyBuilder assembly) {
    switch (item.declaration) {
      case Declaration.Variant variant -> instructions.add(variant, item.scope);
      case Declaration.Remove(var spelling) -> instructions.remove(spelling);
      case Declaration.Alias alias -> assembly.add(alias, item.scope, state.counter().width());
      case Declaration.Modifier modifier -> assembly.add(modifier, item.scope);
      case Declaration.Literal literal -> assembly.add(literal, item.scope, state.counter().code());
      case Declaration.Directive directive -> assembly.add(directive);
      case Declaration.Mapping mapping -> mappings.add(mapping, item.scope);
      case Declaration.Timer timer -> facts.add(timer, item.scope);
      case Declaration.Hook hook -> facts.add(hook, item.scope);
      case Declaration.Interrupt interrupt -> facts.add(interrupt, item.scope);
      case Declaration.Section section -> facts.add(section, item.scope);
      case Declaration.Named _,
          Declaration.Replace _,
          Declaration.For _,
          Declaration.If _,
          Declaration.Unit _,
          Declaration.SkipCycles _,
          Declaration.UnknownLength _ -> {}
    }
  }

  /** The rules for the pipeline. One that nothing names is listed bare, for it to report. */
  private List<Rule> subrules() {
    var subrules = new ArrayList<>(rules.subrules());
    for (Declaration.Named declared : globals.declarations()) {
      if (declared instanceof Declaration.Rule rule && !rules.wasUsed(rule)) {
        subrules.add(new Rule(rule.name().text(), rule.name().span(), List.of(), List.of(), null));
      }
    }
    return subrules;
  }

  /** Finds the mistakes in what no instruction uses, as far as its types are known. */
  private void checkUnused(Declaration.Named declared) {
    globals.find(declared.name());
    if (declared instanceof Declaration.Function function
        && !terms.statements.wasCalled(function)
        && function.parameters().stream().allMatch(it -> it.type() != null)) {
      var code = new Code();
      var arguments = new ArrayList<Operators.Side>();
      for (Declaration.Parameter parameter : function.parameters()) {
        Type type = terms.valueType(Objects.requireNonNull(parameter.type()), Scope.EMPTY);
        arguments.add(
            new Operators.Side(
                Places.variable(code.local(type.width()), type), parameter.name().span()));
      }
      terms.statements.invoke(function, arguments, function.name().span(), code);
    }
  }

  private @Nullable Expr unknownLength() {
    Expr formula = null;
    for (Item item : items) {
      if (item.declaration instanceof Declaration.UnknownLength(Term.Name word, Term cells)) {
        formula = count(word, unitBits, cells, item.scope);
      }
    }
    return formula;
  }

  private @Nullable Expr skipCycles() {
    Expr formula = null;
    for (Item item : items) {
      if (item.declaration instanceof Declaration.SkipCycles(Term.Name cells, Term cycles)) {
        formula = count(cells, Short.SIZE, cycles, item.scope);
      }
    }
    return formula;
  }

  /** A count, as a formula of one unsigned input. */
  private @Nullable Expr count(Term.Name input, int width, Term count, Scope outer) {
    Scope scope =
        outer.with(input.text(), new Value.Bits(new Expr.Field(0, width), Type.unsigned(width)));
    Span span = count.span();
    return mistakes.attempt(
        () ->
            terms.formula(
                span,
                false,
                code ->
                    Conversions.fitUnsigned(terms.evaluate(count, scope, code), 64, span, code)));
  }
}
