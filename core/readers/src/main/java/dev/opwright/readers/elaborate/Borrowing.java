package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Forms;
import dev.opwright.isa.decode.RuleForms;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.encode.Matcher;
import dev.opwright.isa.encode.Statement;
import dev.opwright.isa.encode.SyntaxTrie;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.inverse.Site;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Written;
import dev.opwright.readers.syntax.Template;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Gives an instruction the behaviour of another, with its own operands' values put in. */
final class Borrowing {
  private final Rules rules;
  private final Matcher matcher;

  Borrowing(Rules rules, Rule lenders, Layout layout) {
    this.rules = rules;
    this.matcher =
        new Matcher(
            SyntaxTrie.of(lenders, List.of()),
            new Forms(new RuleForms(lenders, layout), null),
            layout.unitBytes(),
            Modes.NONE);
  }

  Meaning meaning(VariantDraft borrower, Template template) {
    var slotAt = new HashMap<Integer, Integer>();
    Statement statement = statement(borrower, template, slotAt);
    Match match = statement.match(matcher, Set.of());
    List<Expr> values =
        match == null ? List.of() : match.arguments().stream().map(statement::value).toList();
    Refusal unsuited = null;
    for (Candidate candidate : match == null ? List.<Candidate>of() : match.candidates()) {
      Meaning lent = Objects.requireNonNull(candidate.form()).meaning();
      try {
        if (match != null && lent != null && spelledOutNumbersAgree(candidate, values)) {
          return new Loan(borrower, template.span(), values, match, candidate).rebind(lent, slotAt);
        }
      } catch (Refusal refusal) {
        unsuited = unsuited == null ? refusal : unsuited;
      }
    }
    if (unsuited != null) {
      throw unsuited;
    }
    if (rules.terms.mistakes.findings.hasErrors()) {
      throw new Mistakes.AlreadyReported();
    }
    throw IsaCode.NO_SUCH_INSTRUCTION.refusal(
        template.span(),
        "no instruction with a behaviour of its own is written like this",
        "name a real instruction, not an alias");
  }

  private static boolean spelledOutNumbersAgree(Candidate candidate, List<Expr> values) {
    for (int at = 0; at < values.size(); at++) {
      if (candidate.target(at) instanceof Candidate.Target.Exactly(long value)
          && !Exprs.is(values.get(at), value)) {
        return false;
      }
    }
    return true;
  }

  /** {@code slotAt} gets the borrower's slot for the position of each hole. */
  private Statement statement(
      VariantDraft borrower, Template template, Map<Integer, Integer> slotAt) {
    var statement = new Statement();
    for (Template.Part part : template.parts()) {
      if (!(part instanceof Template.Hole hole)) {
        statement.text(((Template.Literal) part).text());
        continue;
      }
      Holes.refuseType(hole);
      int slot = hole.value() instanceof Term.Name name ? borrower.holes.indexOf(name.text()) : -1;
      if (slot < 0) {
        statement.text(Holes.constantText(hole, borrower.scope, rules));
      } else if (borrower.holes.slots.get(slot).type() instanceof Operand operand) {
        slotAt.put(statement.operand(new Expr.Field(slot, 64), operand), slot);
      } else {
        throw IsaCode.MISUSE.refusal(
            hole.value().span(),
            "only operands can be passed to a borrowed behaviour",
            "put the behaviour in a function that both call");
      }
    }
    return statement;
  }

  private record Loan(
      VariantDraft borrower, Span span, List<Expr> values, Match match, Candidate candidate) {
    Meaning rebind(Meaning lent, Map<Integer, Integer> slotAt) {
      Form form = Objects.requireNonNull(candidate.form());
      int[] own = new int[form.operandCount()];
      long[] fixed = new long[own.length];
      var unplaced = new HashMap<>(slotAt);
      Meaning code = lent;
      for (int slot = 0; slot < own.length; slot++) {
        Operand operand = form.operand(slot);
        int argument = argumentFor(slot);
        int start =
            argument < 0 ? candidate.nameStart(slot) : match.arguments().get(argument).start();
        Integer passed = unplaced.remove(start);
        own[slot] = passed == null ? -1 : passed;
        if (passed == null) {
          fixed[slot] = argument < 0 ? candidate.namedBits(slot) : encoded(operand, argument);
          Expr bits = Exprs.constant(operand.width(), fixed[slot]);
          code = code.bind(slot, operand.meaning().withSlots(same -> same, _ -> bits));
        } else {
          checkPassed(borrower.holes.slots.get(passed).operand(), operand, slot, lent);
        }
      }
      if (!unplaced.isEmpty()) {
        throw IsaCode.MISUSE.refusal(
            span,
            "each hole must stand for a whole operand of the other instruction",
            "put the behaviour in a function that both call");
      }
      Expr guard =
          Formulas.substitute(
              form.guard(),
              leaf ->
                  leaf instanceof Expr.Field(int slot, int width) && own[slot] < 0
                      ? Exprs.constant(width, fixed[slot])
                      : leaf);
      if (Exprs.is(guard, 0)) {
        throw IsaCode.MISUSE.refusal(
            span, "the other instruction excludes these operands", "use legal ones");
      }
      return withOwnCycles(
          code.withSlots(slot -> own[slot], leaf -> field((Expr.Field) leaf, own, fixed)));
    }

    private int argumentFor(int slot) {
      for (int at = 0; at < candidate.argumentCount(); at++) {
        if (candidate.target(at) instanceof Candidate.Target.Slot it && it.slot() == slot) {
          return at;
        }
      }
      return -1;
    }

    private long encoded(Operand operand, int argument) {
      Written.Number number = ((Candidate.Target.Slot) candidate.target(argument)).number();
      Inverse inverse = Inverse.ofText(operand, number);
      if (!(values.get(argument) instanceof Expr.Const(_, long value)) || inverse.isRelative()) {
        throw IsaCode.MISUSE.refusal(
            span,
            "a number here must be a whole hole, or a constant that does not depend on the address",
            "put the behaviour in a function that both call");
      }
      return inverse
          .encode(value, Site.NOWHERE)
          .orElseThrow(
              () ->
                  IsaCode.MISUSE.refusal(
                      span,
                      inverse.whyNot(value, Site.NOWHERE, number.style()),
                      "use a legal value"));
    }

    private void checkPassed(Operand passed, Operand taken, int slot, Meaning lent) {
      if (passed.valueType().width() != taken.valueType().width()) {
        throw IsaCode.WIDTH.refusal(
            span,
            "%s is %s, but it stands for %s, which is %s"
                .formatted(passed, passed.valueType(), taken, taken.valueType()),
            "cast its value in its declaration");
      }
      boolean assigned =
          Stmt.all(lent.prepare()).stream()
              .anyMatch(
                  it ->
                      it instanceof Stmt.Use use
                          && use.slot() == slot
                          && use.phase() == Stmt.Use.Phase.WRITE);
      if (assigned && passed.meaning().write() == null) {
        throw IsaCode.MISUSE.refusal(
            span,
            "the other instruction assigns to " + passed + ", which is only a value",
            "pass a register");
      }
    }

    private Expr field(Expr.Field field, int[] own, long[] fixed) {
      int slot = own[field.slot()];
      if (slot >= 0
          && !sameBits(
              borrower.holes.slots.get(slot).operand(),
              Objects.requireNonNull(candidate.form()).operand(field.slot()))) {
        throw IsaCode.MISUSE.refusal(
            span,
            "the other instruction uses an operand's raw bits, which differ here",
            "write this behaviour out");
      }
      return slot < 0
          ? Exprs.constant(field.width(), fixed[field.slot()])
          : new Expr.Field(slot, field.width());
    }

    private static boolean sameBits(Operand a, Operand b) {
      return a.width() == b.width()
          && a.meaning().reading().body().equals(b.meaning().reading().body());
    }

    /** A constant count of its own replaces the one that the lender declares. */
    private Meaning withOwnCycles(Meaning code) {
      List<Stmt> cycles = borrower.ownCode().prepare();
      if (cycles.size() > 1) {
        throw IsaCode.MISUSE.refusal(
            span,
            "an instruction that borrows can only have a constant count of cycles",
            "write this behaviour out");
      }
      var body = new ArrayList<>(code.prepare());
      if (!cycles.isEmpty() && !body.isEmpty() && body.getFirst() instanceof Stmt.Cycles) {
        body.removeFirst();
      }
      body.addAll(0, cycles);
      return Meaning.of(body, code.locals());
    }
  }
}
