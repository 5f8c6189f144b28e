package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.state.Register;
import dev.opwright.isa.wide.Wide;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.Val.Bank;
import dev.opwright.readers.vadl.typing.Val.Located;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds registers, memories and the counter out of stores. */
public final class StateModel {
  private static final int MAX_FILE = 1 << 16;
  private static final int MAX_WIRED = 64;

  private final Typer typer;
  private final Namespace isa;
  private final Map<Store, Span> stores = new LinkedHashMap<>();

  StateModel(Typer typer, Namespace isa) {
    this.typer = typer;
    this.isa = isa;
  }

  /** The registers and the counter that have been built, with their places. */
  public Map<Store, Span> stores() {
    return stores;
  }

  Val register(Symbol symbol, Def.Register declared) {
    Frame frame = Frame.of(symbol.home);
    Shape shape = shape(declared.indices(), declared.type(), frame);
    Map<Integer, BigInteger> wired = wired(symbol, shape.count, shape.type);
    int width = shape.type.width();
    var limbs = new ArrayList<Store>();
    for (int low = 0; low < width; low += 64) {
      var values = new HashMap<Integer, Long>();
      int bits = Math.min(64, width - low);
      for (var fixed : wired.entrySet()) {
        values.put(fixed.getKey(), fixed.getValue().shiftRight(low).longValue() & Type.mask(bits));
      }
      var limb = new Register.Limb(symbol.name(), width, low / 64);
      boolean wide = width > 64;
      limbs.addFirst(
          new Store(
              wide ? limb.name() : symbol.name(),
              Store.Kind.REGISTER,
              bits,
              shape.count,
              values,
              wide && width <= Type.MAX_WIDTH ? limb : null));
    }
    typer.graph.spend(limbs.size() * 10L);
    Ex alias = counterAlias(symbol);
    if (alias instanceof Ex.Name) {
      return counterPlace();
    }
    limbs.reversed().forEach(store -> stores.put(store, symbol.span()));
    if (shape.count == 0) {
      return new Located(element(limbs, null), shape.type, null);
    }
    if (alias instanceof Ex.Apply(_, _, _, List<Ex> index) && index.size() == 1) {
      Located counter = counterPlace();
      int which =
          typer.casts.within(
              typer.evaluator.value(index.getFirst(), frame),
              0,
              shape.count - 1,
              "index",
              alias.span());
      typer.casts.fit(counter, shape.type, alias.span());
      return new Bank(
          symbol.name(),
          shape.count,
          shape.type,
          at ->
              Location.either(
                  at.equal(at.like(which)), counter.location(), element(limbs, at.expr())),
          null,
          shape.anyIndex);
    }
    return new Bank(
        symbol.name(),
        shape.count,
        shape.type,
        at -> element(limbs, at.expr()),
        limbs.size() == 1 ? limbs.getFirst() : null,
        shape.anyIndex);
  }

  private static Location element(List<Store> limbs, @Nullable Expr index) {
    return Location.join(
        limbs.stream().map(it -> Location.of(Store.Part.all(it, index, it.width()))).toList());
  }

  /** A file's elements and their type; a count of 0 stands for a single register. */
  record Shape(int count, DataType type, boolean anyIndex) {}

  Shape shape(List<Ex.TypeName> indices, Ex.TypeName written, Frame frame) {
    DataType type = typer.sizedType(written, frame);
    int count = 0;
    for (Ex.TypeName index : indices.reversed()) {
      type = count == 0 ? type : type.times(count, written.span());
      int bits = typer.sizedType(index, frame).width();
      if (bits > 16) {
        throw IsaCode.TOO_COMPLEX.refusal(
            index.span(),
            "a register file has at most " + MAX_FILE + " elements",
            "describe it as a memory");
      }
      count = 1 << bits;
    }
    DataType element = type.element();
    return count == 0 && element != null
        ? new Shape(type.width() / element.width(), element, true)
        : new Shape(count, type, false);
  }

  /** The values that {@code zero} and {@code const} annotations fix. */
  Map<Integer, BigInteger> wired(Symbol symbol, int count, DataType type) {
    var wired = new TreeMap<Integer, BigInteger>();
    Frame frame = Frame.of(symbol.home);
    for (Def.Annotation note : symbol.annotations) {
      if (!note.name().equals("zero") && !note.name().equals("const")) {
        continue;
      }
      Ex place = note.value();
      BigInteger value = BigInteger.ZERO;
      if (place instanceof Ex.Binary(_, String operator, Ex left, Ex right)
          && operator.equals("=")) {
        place = left;
        value =
            typer.casts.integer(
                typer.casts.fit(typer.evaluator.value(right, frame), type, right.span()),
                right.span());
      }
      Ex own = place instanceof Ex.Apply it && it.arguments().size() == 1 ? it.callee() : place;
      if (!(own instanceof Ex.Name name && name.text().equals(symbol.name()))
          || (count > 0) != place instanceof Ex.Apply
          || wired.size() == MAX_WIRED) {
        throw IsaCode.MISUSE.refusal(
            note.span(),
            "this must fix one register of `"
                + symbol.name()
                + "`, and at most "
                + MAX_WIRED
                + " may",
            "write [zero : " + symbol.name() + (count > 0 ? "(0)]" : "]"));
      }
      wired.put(
          place instanceof Ex.Apply it
              ? typer.casts.within(
                  typer.evaluator.value(it.arguments().getFirst(), frame),
                  0,
                  count - 1,
                  "index",
                  it.span())
              : 0,
          value);
    }
    return wired;
  }

  static int indexBits(Bank bank) {
    return Math.max(1, 32 - Integer.numberOfLeadingZeros(bank.count() - 1));
  }

  /** A file as one tensor. */
  Located whole(Bank bank, Span span) {
    DataType type = bank.type().times(bank.count(), span);
    var parts = new ArrayList<Location>();
    for (int at = bank.count() - 1; at >= 0; at--) {
      parts.add(
          bank.at().apply(Wide.constant(typer.graph, indexBits(bank), BigInteger.valueOf(at))));
    }
    return new Located(Location.join(parts), type, null);
  }

  private @Nullable Symbol counterSymbol() {
    return isa.lineage().stream()
        .flatMap(it -> it.symbols().stream())
        .filter(it -> it.def instanceof Def.Counter)
        .findFirst()
        .orElse(null);
  }

  /** What the counter is an alias of, if that is in this register. */
  private @Nullable Ex counterAlias(Symbol register) {
    Symbol counter = counterSymbol();
    Ex alias = counter == null ? null : ((Def.Counter) counter.def).alias();
    Ex base = alias instanceof Ex.Apply it ? it.callee() : alias;
    return counter != null
            && base instanceof Ex.Name name
            && counter.home.find(name.path()) == register
        ? alias
        : null;
  }

  private Located counterPlace() {
    Symbol counter = Objects.requireNonNull(counterSymbol());
    return (Located) typer.valueOf(counter, counter.span());
  }

  Val counter(Symbol symbol, Def.Counter declared) {
    Ex.TypeName written = declared.type();
    Ex alias = declared.alias();
    if (alias != null) {
      Ex base = alias instanceof Ex.Apply it ? it.callee() : alias;
      if (!(base instanceof Ex.Name name
          && symbol.home.find(name.path()) instanceof Symbol target
          && target.def instanceof Def.Register register)) {
        throw Findings.unsupported(
            alias.span(),
            "a counter that is an alias of anything but a register",
            "name a register, or one of a file");
      }
      written = written != null ? written : register.type();
    }
    DataType type = typer.sizedType(Objects.requireNonNull(written), Frame.of(symbol.home));
    int width = narrow(type, written.span(), "a counter");
    var store = new Store(symbol.name(), Store.Kind.COUNTER, width, 0, Map.of());
    stores.put(store, symbol.span());
    Wide value =
        address(
            symbol.has("next next") ? "nextnext" : symbol.has("next") ? "next" : "current", width);
    Location plain = Location.of(Store.Part.all(store, null, width));
    return new Located(
        new Location(width, (_, low, bits) -> value.slice(low, bits), plain.writer(), plain.part()),
        type,
        null);
  }

  /** The address that {@code current}, {@code next} or {@code nextnext} names. */
  Wide address(String which, int width) {
    Wide here = Wide.of(typer.graph, new Expr.Address(width, false));
    Wide next = Wide.of(typer.graph, new Expr.Address(width, true));
    return which.equals("current")
        ? here
        : which.equals("next") ? next : next.add(next).subtract(here);
  }

  private static int narrow(DataType type, Span span, String what) {
    if (type.width() > 64) {
      throw Findings.unsupported(span, what + " of over 64 bits", "use a narrower type");
    }
    return type.width();
  }

  Val memory(Symbol symbol, Def.Memory declared) {
    Frame frame = Frame.of(symbol.home);
    Store.Kind kind =
        symbol.has("bigEndian", "big endian") ? Store.Kind.BIG_MEMORY : Store.Kind.LITTLE_MEMORY;
    int cell =
        narrow(typer.sizedType(declared.cell(), frame), declared.cell().span(), "a memory cell");
    return new Val.Space(
        new Store(symbol.name(), kind, cell, 0, Map.of()),
        narrow(
            typer.sizedType(declared.address(), frame), declared.address().span(), "an address"));
  }

  /** Cells of a memory, in pieces of at most 64 bits. */
  Location cells(Val.Space space, Wide address, int count) {
    int cell = space.store().width();
    var parts = new ArrayList<Location>();
    for (int done = 0; done < count; done += 64 / cell) {
      int bits = Math.min(64 / cell, count - done) * cell;
      parts.add(
          Location.of(Store.Part.all(space.store(), address.add(address.like(done)).expr(), bits)));
    }
    return Location.join(space.store().kind() == Store.Kind.BIG_MEMORY ? parts : parts.reversed());
  }
}
