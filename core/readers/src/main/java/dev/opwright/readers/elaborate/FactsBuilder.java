package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.model.Section.Fact;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.DescriptionFile;
import dev.opwright.readers.syntax.Statement;
import dev.opwright.readers.syntax.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Builds hooks, interrupts, timers and sections. A later one of the same name or key replaces an
 * earlier.
 */
final class FactsBuilder {
  private final Terms terms;
  private final Map<String, Behaviour> hooks = new LinkedHashMap<>();
  private final Map<String, Description.Interrupt> interrupts = new LinkedHashMap<>();
  private final Map<String, Section> sections = new LinkedHashMap<>();

  private final Map<String, Description.Timer> timers = new LinkedHashMap<>();
  private final List<Term.Name> events = new ArrayList<>();

  FactsBuilder(Terms terms) {
    this.terms = terms;
  }

  Description.Events events() {
    return new Description.Events(
        hooks, List.copyOf(interrupts.values()), List.copyOf(timers.values()));
  }

  Map<String, Section> sections() {
    var expanded = new LinkedHashMap<>(sections);
    expanded.computeIfPresent("host bare", (_, board) -> NamedDevices.expand(board));
    return expanded;
  }

  /** Refuses a hook or a host that waits for an event which nothing raises. */
  void checkTraps(List<DescriptionFile> files) {
    var known = new TreeSet<>(List.of("reset", "step", "idle", "illegal"));
    if (sections.getOrDefault("emulator", Section.EMPTY).entries().containsKey("fault_address")) {
      known.addAll(List.of("bad_fetch", "bad_load", "bad_store"));
    }
    files.forEach(file -> known.addAll(file.traps()));
    if (sections
        .getOrDefault("emulator", Section.EMPTY)
        .entries()
        .containsKey("misaligned_target")) {
      known.add("misaligned");
    }
    if (sections.getOrDefault("emulator", Section.EMPTY).entries().containsKey("data_alignment")) {
      known.add("unaligned");
    }
    for (String title : List.of("host linux", "semihosting")) {
      Section host = sections.getOrDefault(title, Section.EMPTY);
      if (host.entries().get("trap") instanceof Section.Entry entry) {
        events.add(new Term.Name(entry.span(), host.text("trap", "")));
      }
    }
    // After a syntax error, the statement may be the one that was lost.
    for (Term.Name event : terms.globals.incomplete ? List.<Term.Name>of() : events) {
      if (!known.contains(event.text())) {
        terms.mistakes.report(
            event.span(),
            IsaCode.UNKNOWN_NAME,
            "nothing raises the event `" + event.text() + "`",
            Suggestions.didYouMean(
                event.text(),
                known,
                "raise it with `trap`, or use one of " + String.join(", ", known)));
      }
    }
  }

  void add(Declaration.Hook hook, Scope scope) {
    events.add(hook.event());
    hooks.put(hook.event().text(), behaviour(hook.body(), scope));
  }

  void add(Declaration.Interrupt declared, Scope scope) {
    Expr condition = ofRegisters(declared.condition(), Type.BIT, scope);
    String name = declared.name().text();
    interrupts.put(
        name, new Description.Interrupt(name, condition, behaviour(declared.body(), scope)));
  }

  void add(Declaration.Timer declared, Scope scope) {
    String name = declared.name().text();
    timers.put(
        name,
        new Description.Timer(
            name,
            ofRegisters(declared.condition(), Type.BIT, scope),
            ofRegisters(declared.due(), Type.unsigned(64), scope),
            behaviour(declared.body(), scope)));
  }

  /** A formula that is worked out again only when a register is assigned. */
  private Expr ofRegisters(Term term, Type type, Scope scope) {
    Expr formula = terms.formula(term.span(), true, code -> terms.fit(term, type, scope, code));
    if (Formulas.contains(
        formula,
        it -> it instanceof Expr.Read read && read.register().kind() == Register.Kind.CYCLES)) {
      throw IsaCode.MISUSE.refusal(
          term.span(),
          "what an interrupt or a timer waits for cannot read `cycle_count`",
          "keep the time in a register, and give that to a `timer` after `at`");
    }
    return formula;
  }

  void add(Declaration.Section declared, Scope scope) {
    SectionSchema.checkTitle(declared.title());
    String title = declared.title().text();
    var entries = new LinkedHashMap<>(sections.getOrDefault(title, Section.EMPTY).entries());
    for (Declaration.Entry entry : declared.entries()) {
      terms.mistakes.succeeds(() -> entries.put(entry.key().text(), checked(title, entry, scope)));
      sections.put(title, new Section(new LinkedHashMap<>(entries)));
    }
    sections.put(title, new Section(entries));
  }

  private Section.Entry checked(String title, Declaration.Entry entry, Scope scope) {
    Term.Name key = entry.key();
    SectionSchema.checkKey(title, key);
    var facts = new ArrayList<Fact>();
    if (entry.adds()) {
      facts.addAll(sections.getOrDefault(title, Section.EMPTY).facts(key.text()));
    } else {
      terms.globals.claim("`" + key.text() + "` of `" + title + "`", key.span());
    }
    facts.addAll(facts(entry, scope));
    SectionSchema.checkValues(
        title,
        key,
        facts,
        name -> terms.globals.find(new Term.Name(key.span(), name)) instanceof Value.Space);
    return new Section.Entry(key.span(), facts);
  }

  private Behaviour behaviour(Statement.Block block, Scope scope) {
    var code = new Code();
    terms.statements.run(block, scope, code);
    return Meaning.of(code.statements(), code.locals()).reading();
  }

  private List<Fact> facts(Declaration.Entry entry, Scope scope) {
    if (entry.code() != null) {
      return List.of(new Fact.Code(behaviour(entry.code(), scope)));
    }
    var facts = new ArrayList<Fact>();
    for (Term term : entry.values()) {
      if (term instanceof Term.Index(Span span, Term of, Term.Range range, _)
          && terms.constant(of, scope) instanceof Value.File
          && terms.constant(range, scope) instanceof Value.Items(var indices)) {
        indices.forEach(
            index -> facts.add(fact(new Term.Index(span, of, index.term(), null), scope)));
      } else {
        facts.add(fact(term, scope));
      }
    }
    return facts;
  }

  /** Code that takes a function's arguments from fields, and leaves its result in local 0. */
  private Fact function(Declaration.Function function, Span span, Code code) {
    var arguments = new ArrayList<Operators.Side>();
    for (Declaration.Parameter parameter : function.parameters()) {
      if (parameter.type() == null) {
        throw IsaCode.MISSING.refusal(
            parameter.name().span(),
            "a section names this function, so its parameters need types",
            "give this one a type");
      }
      Type type = terms.type(parameter.type(), Scope.EMPTY);
      arguments.add(
          new Operators.Side(
              new Value.Bits(new Expr.Field(arguments.size(), type.width()), type), span));
    }
    Value result = terms.statements.invoke(function, arguments, span, code);
    code.emit(new Stmt.Set(new Expr.Local(0, 1), Conversions.fit(result, Type.BIT, span, code)));
    return new Fact.Test(new Behaviour(code.statements(), code.locals()), arguments.size());
  }

  private Fact fact(Term term, Scope scope) {
    var code = new Code();
    Span span = term.span();
    Value value = Conversions.asPlace(terms.evaluate(term, scope, code));
    if (value instanceof Value.Place || value instanceof Value.Bits) {
      Operators.checkedWidth(
          Conversions.bits(value, span, new Code()).type().width(), Limbs.BITS, span);
    }
    return switch (value) {
      case Value.Text(String text) -> new Fact.Text(text);
      case Value.Space space -> new Fact.Text(space.memory().name());
      case Value.Declared(Declaration.Function function) -> function(function, span, code);
      case Value.Place place -> new Fact.State(StateBuilder.named(span.text(), place, span, code));
      case Value.Bits bits when !(bits.expr() instanceof Expr.Const) ->
          new Fact.State(
              StateBuilder.named(
                  span.text(), new Value.Place(bits.type(), _ -> bits.expr(), null), span, code));
      case Value other -> {
        BigInteger number = Conversions.integer(other, span);
        if (number.bitLength() > Long.SIZE) {
          throw IsaCode.WIDTH.refusal(
              span, number + " does not fit in 64 bits", "use a smaller number");
        }
        yield new Fact.Number(number.longValue());
      }
    };
  }
}
