package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.StateModel.Shape;
import dev.opwright.readers.vadl.typing.Val.Bank;
import dev.opwright.readers.vadl.typing.Val.Located;
import java.math.BigInteger;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds the views that {@code alias register} gives of registers and their files. */
record RegisterAliases(Typer typer) {
  Val define(Symbol symbol, Def.Alias declared) {
    Frame frame = Frame.of(symbol.home);
    Span span = declared.target().span();
    Val target = target(symbol, declared.target(), frame);
    Shape shape =
        declared.type() == null
            ? null
            : typer.state.shape(declared.indices(), declared.type(), frame);
    if (target instanceof Bank bank
        && (shape == null
            || (shape.count() == bank.count() && shape.type().width() == bank.type().width()))) {
      return file(
          symbol,
          shape != null ? shape : new Shape(bank.count(), bank.type(), bank.anyIndex()),
          bank.at(),
          bank.plain());
    }
    Located place = located(target, span);
    shape = shape != null ? shape : new Shape(0, place.type(), false);
    int width = shape.type().width();
    if ((long) Math.max(1, shape.count()) * width != place.type().width()) {
      throw IsaCode.WIDTH.refusal(
          span,
          "this has " + place.type().width() + " bits, and its alias has not",
          "make them agree");
    }
    if (shape.count() > 0) {
      return file(symbol, shape, index -> place.location().piece(index, width), null);
    }
    BigInteger fixed = typer.state.wired(symbol, 0, shape.type()).get(0);
    Location location =
        fixed == null ? place.location() : Location.fixed(Wide.constant(typer.graph, width, fixed));
    return new Located(location, shape.type(), place.element());
  }

  /** With {@code X(*)} in it, the target is the same part of each register of a file. */
  private Val target(Symbol symbol, Ex term, Frame frame) {
    Ex file = wildcardFile(term);
    if (file == null) {
      return part(symbol, term, frame);
    }
    Val indexed = typer.evaluator.evaluate(file, frame);
    if (!(indexed instanceof Bank bank)) {
      throw Casts.notA("a register file", indexed, file.span());
    }
    Function<Wide, Located> element =
        index -> {
          Val number = new Val.Vec(index, DataType.bits(index.width()));
          return located(part(symbol, term, frame.with(Ex.WILDCARD, number)), term.span());
        };
    Wide first = Wide.constant(typer.graph, StateModel.indexBits(bank), BigInteger.ZERO);
    return new Bank(
        symbol.name(),
        bank.count(),
        element.apply(first).type(),
        element.andThen(Located::location),
        null,
        bank.anyIndex());
  }

  private static @Nullable Ex wildcardFile(Ex term) {
    return switch (term) {
      case Ex.Apply(_, Ex callee, _, var arguments) ->
          arguments.size() == 1
                  && arguments.getFirst() instanceof Ex.Name name
                  && name.text().equals(Ex.WILDCARD)
              ? callee
              : wildcardFile(callee);
      case Ex.Member it -> wildcardFile(it.of());
      default -> null;
    };
  }

  /** Under {@code overwrite source}, a write to a slice is extended to all of its register. */
  private Val part(Symbol symbol, Ex term, Frame frame) {
    Val value = typer.evaluator.evaluate(term, frame);
    for (Def.Annotation note : symbol.annotations) {
      if (note.name().equals("overwrite source")) {
        String extension = note.value() instanceof Ex.Name name ? name.text() : "";
        if (!(term instanceof Ex.Apply slice) || !Set.of("zero", "sign").contains(extension)) {
          throw IsaCode.MISUSE.refusal(
              note.span(),
              "this says how a write to a slice of a register is extended",
              "write `zero` or `sign` after the colon, and a slice after the `=`");
        }
        Located source = located(typer.evaluator.evaluate(slice.callee(), frame), slice.span());
        Located own = located(value, term.span());
        return new Located(
            own.location().overwriting(source.location(), extension.equals("sign")),
            own.type(),
            null);
      }
    }
    return value;
  }

  private Located located(Val target, Span span) {
    if ((target instanceof Bank bank ? typer.state.whole(bank, span) : target)
        instanceof Located place) {
      return place;
    }
    throw Casts.notA("a register", target, span);
  }

  private Bank file(
      Symbol symbol, Shape shape, Function<Wide, Location> at, @Nullable Store plain) {
    Map<Integer, BigInteger> wired = typer.state.wired(symbol, shape.count(), shape.type());
    return new Bank(
        symbol.name(),
        shape.count(),
        shape.type(),
        index -> {
          Location location = typer.budget.nested(symbol.span(), () -> at.apply(index));
          for (var fixed : wired.entrySet()) {
            Wide value = Wide.constant(typer.graph, shape.type().width(), fixed.getValue());
            location =
                Location.either(
                    index.equal(index.like(fixed.getKey())), Location.fixed(value), location);
          }
          return location;
        },
        wired.isEmpty() ? plain : null,
        shape.anyIndex());
  }
}
