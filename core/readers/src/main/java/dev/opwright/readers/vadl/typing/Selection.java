package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.Val.Located;
import dev.opwright.readers.vadl.typing.Val.Vec;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Evaluates what selects a part: an index, a slice, cells of a memory, a field. */
final class Selection {
  private final Typer typer;
  private final Casts casts;

  Selection(Typer typer) {
    this.typer = typer;
    this.casts = typer.casts;
  }

  Val apply(Val of, Ex.Apply term, Frame frame) {
    Span span = term.span();
    if (of instanceof Val.Space space) {
      BuiltinFunctions.checkCount(1, term.arguments().size(), span);
      return memory(space, term, frame);
    }
    if (term.cells() != null) {
      throw Casts.notA("a memory", of, term.callee().span());
    }
    if (term.arguments().isEmpty()) {
      throw Casts.notA("a function", of, term.callee().span());
    }
    Ex first = term.arguments().getFirst();
    boolean single = term.arguments().size() == 1 && !(first instanceof Ex.Range);
    if (of instanceof Val.Bank bank && single) {
      return element(bank, typer.evaluator.value(first, frame), first.span());
    }
    Located whole = located(of, term.callee().span());
    Located part = single ? piece(whole, first, frame) : slices(whole, term, frame);
    return of instanceof Located || of instanceof Val.Bank ? part : casts.read(part, span);
  }

  /** A place, or a value in the guise of one. */
  private Located located(Val of, Span span) {
    if (of instanceof Val.Bank bank) {
      return typer.state.whole(bank, span);
    }
    if (of instanceof Located place) {
      return place;
    }
    Vec vec = casts.vector(of, span);
    return new Located(Location.fixed(vec.bits()), vec.type(), null);
  }

  private Val memory(Val.Space space, Ex.Apply term, Frame frame) {
    Ex address = term.arguments().getFirst();
    Ex size = term.cells();
    int cell = space.store().width();
    int count =
        size == null
            ? 1
            : casts.within(
                typer.evaluator.value(size, frame),
                1,
                DataType.MAX_WIDTH / cell,
                "count of cells",
                size.span());
    Wide at =
        casts.bits(
            typer.evaluator.value(address, frame),
            DataType.bits(space.addressBits()),
            address.span());
    return new Located(typer.state.cells(space, at, count), DataType.bits(count * cell), null);
  }

  private Located element(Val.Bank bank, Val index, Span span) {
    Wide at = index(index, bank.count(), "index of " + bank.name(), span);
    int bits = StateModel.indexBits(bank);
    if (at.width() > bits
        && !Casts.isUntyped(index)
        && at.value(false) == null
        && !bank.anyIndex()) {
      throw IsaCode.WIDTH.refusal(
          span,
          "this index has %s bits, but `%s` takes %s".formatted(at.width(), bank.name(), bits),
          "cast it with `as Bits<" + bits + ">`");
    }
    typer.trace().indexed().putIfAbsent(at.expr(), bank);
    return new Located(
        bank.at().apply(at.resize(bits, false)),
        bank.type(),
        at.value(false) instanceof BigInteger known
            ? new Val.Element(bank, known.intValue())
            : null);
  }

  private Wide index(Val index, int count, String what, Span span) {
    Wide bits = casts.vector(index, span).bits();
    if (bits.value(false) instanceof BigInteger known) {
      casts.within(
          index instanceof Val.Whole ? index : Val.Whole.of(known), 0, count - 1, what, span);
    }
    return bits;
  }

  private Located piece(Located whole, Ex index, Frame frame) {
    DataType element = whole.type().element();
    DataType type = element != null ? element : DataType.bits(1);
    int count = whole.type().width() / type.width();
    Wide at = index(typer.evaluator.value(index, frame), count, "index", index.span());
    return new Located(whole.location().piece(at, type.width()), type, null);
  }

  private Located slices(Located whole, Ex.Apply term, Frame frame) {
    int width = whole.type().width();
    List<Fields.Run> runs =
        term.arguments().stream().map(it -> typer.evaluator.run(it, width, frame)).toList();
    int bits = DataType.checkedWidth(runs.stream().mapToLong(Fields.Run::width).sum(), term.span());
    return new Located(runs(whole, runs), DataType.bits(bits), null);
  }

  private static Location runs(Located whole, List<Fields.Run> runs) {
    return Location.join(
        runs.stream().map(run -> whole.location().slice(run.low(), run.width())).toList());
  }

  Val member(Val of, Ex.Member term) {
    Ex.Name member = term.member();
    String name = member.text();
    if (of instanceof Val.Members(var members)) {
      return among(members, member);
    }
    Located whole = located(of, term.of().span());
    Fields format = whole.type().format();
    Store.Part part = whole.location().part();
    if (part != null
        && part.store().kind() == Store.Kind.COUNTER
        && Set.of("current", "next", "nextnext").contains(name)) {
      return new Vec(typer.state.address(name, part.whole()), DataType.bits(part.whole()));
    }
    if (part != null
        && part.store().isMemory()
        && Set.of("loadExclusive", "isExclusive").contains(name)) {
      return typer.actions.exclusive(whole, part, member);
    }
    if (format == null) {
      throw IsaCode.UNKNOWN_NAME.refusal(
          member.span(),
          whole.type() + " has no field `" + name + "`",
          "only a format has fields; take bits with (high..low)");
    }
    if (format.indexOf(name) >= 0) {
      Fields.Field field = format.fields().get(format.indexOf(name));
      var place = new Located(runs(whole, field.runs()), field.type(), null);
      return of instanceof Located ? place : casts.read(place, term.span());
    }
    if (format.access(name) == null) {
      throw format.lacks(member);
    }
    Frame inside =
        typer.withFields(
            Frame.of(format.home()),
            format,
            at -> runs(whole, format.fields().get(at).runs()).read(typer.trace()));
    return typer.evaluator.value(member, inside);
  }

  static Val among(Map<String, Val> members, Ex.Name name) {
    Val found = members.get(name.path().getLast());
    if (found == null) {
      throw IsaCode.UNKNOWN_NAME.refusal(
          name.span(),
          "there is no member `" + name.text() + "`",
          Suggestions.didYouMean(
              name.path().getLast(),
              members.keySet(),
              "there are " + String.join(", ", members.keySet())));
    }
    return found;
  }
}
