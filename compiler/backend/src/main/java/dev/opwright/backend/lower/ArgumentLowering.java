package dev.opwright.backend.lower;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.FrameNeeds;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Linkage;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lowers IL's parameters, arguments and results to words. */
final class ArgumentLowering {
  private static final String ENVIRONMENT = ProgramContext.RUNTIME + "environment";

  private final Abi abi;
  private final Function function;
  private final ProgramContext linking;
  private final TreeBuilder trees;
  private final ValueWords values;
  private final CallLowering calls;
  private final WideArithmetic wide;
  private final MemoryLowering accesses;
  private final FrameSlots locals;
  final AggregateFields fields;

  /** Whether a value of several words lies in memory with its highest first. */
  private final boolean turns;

  private @Nullable Node resultPlace;
  private @Nullable Node block;
  private Node[] wayBack = {};
  private long firstVariadic;
  private long home;

  ArgumentLowering(
      Target target,
      Function function,
      ProgramContext linking,
      ValueWords values,
      CallLowering calls) {
    this.abi = target.abi();
    this.function = function;
    this.linking = linking;
    this.trees = values.trees();
    this.values = values;
    this.calls = calls;
    this.wide = calls.wide();
    this.accesses = calls.accesses();
    this.locals = calls.locals();
    this.fields = new AggregateFields(function, target, trees);
    this.turns = target.data().bigEndian() && abi.pointerWords() > 1;
  }

  /** The bytes that variadic arguments take when they are moved from registers to the stack. */
  long home() {
    return home;
  }

  private boolean isByAddress(@Nullable AbiType type, boolean isResult) {
    return type instanceof Aggregate whole
        && whole.size() > (isResult ? abi.passing().returned() : abi.passing().byValue())
        && !(isResult && !FloatPassing.ofResult(abi, type).isEmpty());
  }

  private int wordCount(AbiType type, boolean isResult) {
    return Convention.wordCount(
        abi, type, isResult ? abi.passing().returned() : abi.passing().byValue());
  }

  private boolean isPair(AbiType type) {
    return type instanceof Aggregate whole
        ? !isByAddress(whole, false) && whole.alignment() > abi.bytes()
        : wordCount(type, false) == 2;
  }

  /** Takes the parameters, with every register read before anything else happens. */
  void enter() {
    boolean isSoft =
        linking.isSoft(function.name()) && !function.linkage().is(Linkage.Attribute.INTERRUPT);
    var convention = new Convention(abi, function.variadic(), isSoft);
    List<Convention.Place> hidden =
        isByAddress(function.returns(), true)
            ? convention.take(abi.pointerWords(), false, false)
            : List.of();
    var received = new ArrayList<List<Convention.Place>>();
    var split = new ArrayList<List<FloatPassing.Piece>>();
    for (Function.Parameter parameter : function.parameters()) {
      split.add(convention.pieces(parameter.type()));
      received.add(
          !split.getLast().isEmpty()
              ? split.getLast().stream().map(convention::take).toList()
              : convention.take(
                  wordCount(parameter.type(), false), isPair(parameter.type()), false));
    }
    firstVariadic = convention.stackBytes();
    List<Convention.Place> rest = List.of();
    if (function.variadic() && abi.passing().rest() == Abi.Passing.Rest.REGISTERS) {
      rest = convention.take(convention.registersLeft(), false, false);
    } else if (function.variadic()) {
      convention.leaveRegisters();
    }
    List<Integer> link = isSoft ? abi.softLink() : List.of();
    List<Integer> locations =
        Stream.of(
                Stream.of(hidden, received.stream().flatMap(List::stream).toList(), rest)
                    .flatMap(List::stream)
                    .map(Convention.Place::register),
                convention.block.stream(),
                link.stream())
            .flatMap(it -> it)
            .filter(it -> it != Abi.NONE)
            .toList();
    Node[] early = calls.receive(locations);
    java.util.function.Function<List<Integer>, Node[]> wordsIn =
        some -> some.stream().map(it -> early[locations.indexOf(it)]).toArray(Node[]::new);
    wayBack = wordsIn.apply(link);
    block = convention.block.isEmpty() ? null : trees.address(wordsIn.apply(convention.block));
    BiFunction<List<Convention.Place>, Integer, Node[]> take =
        (places, used) ->
            IntStream.range(0, Math.min(used, places.size()))
                .mapToObj(
                    it ->
                        places.get(it).register() != Abi.NONE
                            ? early[locations.indexOf(places.get(it).register())]
                            : incoming(places.get(turns ? places.size() - 1 - it : it).offset()))
                .toArray(Node[]::new);
    resultPlace = hidden.isEmpty() ? null : trees.address(take.apply(hidden, hidden.size()));
    if (!rest.isEmpty()) {
      home = (long) rest.size() * abi.bytes();
      firstVariadic = -home;
      Node start = incomingAddress(firstVariadic);
      Node[] words = take.apply(rest, rest.size());
      for (int index = 0; index < words.length; index++) {
        accesses.store(trees.plus(start, (long) index * abi.bytes()), abi.bytes(), words[index]);
      }
    }
    for (int index = 0; index < received.size(); index++) {
      Function.Parameter parameter = function.parameters().get(index);
      if (!split.get(index).isEmpty()) {
        join(
            parameter.temp(),
            parameter.type(),
            split.get(index),
            take.apply(received.get(index), 2));
        continue;
      }
      int used =
          parameter.type() instanceof Type ? values.needed(parameter.temp()) : Integer.MAX_VALUE;
      define(parameter.temp(), parameter.type(), take.apply(received.get(index), used), false);
    }
  }

  private Node incoming(long offset) {
    return abi.reloads()
        ? accesses.load(incomingAddress(offset), abi.bytes(), false, 1)[0]
        : late(offset, true);
  }

  private Node incomingAddress(long offset) {
    return block != null
        ? trees.plus(block, offset)
        : abi.reloads() ? locals.part(FrameNeeds.INCOMING, offset) : late(offset, false);
  }

  private Node late(long offset, boolean loads) {
    int register = trees.newRegister();
    trees.add(new Statement.Ready(new Code.Incoming(register, offset, loads)));
    return Node.register(register);
  }

  /** Gives a temporary the value that some words have brought. */
  private void define(Value.Temp temp, AbiType type, Node[] words, boolean isResult) {
    if (type == AbiType.Env.ENV) {
      values.define(
          temp,
          accesses.load(
              trees.symbol(ENVIRONMENT), abi.pointerBits() / 8, false, abi.pointerWords()));
    } else if (type instanceof AbiType.SubWord part) {
      values.define(
          temp, values.extended(words, values.needed(temp), part.extension().extendsSign()));
    } else if (type instanceof Aggregate whole && !isByAddress(whole, isResult)) {
      if (fields.keeps(temp, words)) {
        return;
      }
      Node slot = slotFor(whole);
      for (int index = 0; index < words.length; index++) {
        accesses.store(trees.plus(slot, (long) index * abi.bytes()), abi.bytes(), words[index]);
      }
      values.defineAddress(temp, slot);
    } else {
      values.define(temp, words);
    }
  }

  /** Gives a temporary the value that has come in pieces. */
  private void join(
      Value.Temp temp, AbiType type, List<FloatPassing.Piece> pieces, Node[] registers) {
    if (!(type instanceof Aggregate whole)) {
      values.defineFloat(temp, (Type) type, registers[0]);
      return;
    }
    Node slot = slotFor(whole);
    for (int index = 0; index < pieces.size(); index++) {
      FloatPassing.Piece piece = pieces.get(index);
      int size = (int) piece.scalar().size();
      Node goal = trees.plus(slot, piece.offset());
      Node place = isAligned(whole, piece) ? goal : locals.slot(size, size);
      if (piece.isFloat()) {
        values.floats.store(place, piece.scalar().carrier(), registers[index], false);
      } else {
        accesses.store(place, size, registers[index]);
      }
      if (place != goal) {
        accesses.copy(place, goal, size, 1);
      }
    }
    values.defineAddress(temp, slot);
  }

  private static boolean isAligned(Aggregate whole, FloatPassing.Piece piece) {
    return (whole.alignment() | piece.offset()) % piece.scalar().alignment() == 0;
  }

  private Node piece(AbiType type, Value value, FloatPassing.Piece piece) {
    if (type instanceof Type plain) {
      return values.floating(value, plain);
    }
    Node place = trees.plus(values.address(value), piece.offset());
    if (!isAligned((Aggregate) type, piece)) {
      Node copy = locals.slot(piece.scalar().size(), piece.scalar().alignment());
      accesses.copy(place, copy, piece.scalar().size(), 1);
      place = copy;
    }
    return piece.isFloat()
        ? trees.define(values.floats.load(place, piece.scalar().carrier()))
        : accesses.load(place, (int) piece.scalar().size(), true, 1)[0];
  }

  /** A float and an integer of one size lie in different registers, so the callee's type counts. */
  private static @Nullable AbiType agreed(@Nullable AbiType given, @Nullable AbiType declared) {
    return given instanceof Type one && declared instanceof Type other && one.bits() == other.bits()
        ? declared
        : given;
  }

  /** The words that carry a value. */
  private Node[] pack(AbiType type, Value value, boolean isResult) {
    switch (type) {
      case Type plain -> {
        return values.of(value, plain);
      }
      case AbiType.SubWord part -> {
        Unary extension = part.extension();
        Node[] words = values.low(value, Type.W, wordCount(part, isResult));
        boolean isDone = values.fits(value, Type.W, extension.keptBits(), extension.extendsSign());
        words[0] =
            isDone
                ? words[0]
                : trees.extend(words[0], extension.keptBits(), extension.extendsSign());
        return words;
      }
      case AbiType.Env _ -> {
        accesses.store(trees.symbol(ENVIRONMENT), abi.pointerBits() / 8, values.pointer(value));
        return new Node[0];
      }
      case Aggregate whole -> {
        Node place = values.address(value);
        if (isByAddress(whole, isResult)
            || whole.alignment() < abi.bytes()
            || whole.size() % abi.bytes() != 0) {
          Node copy = slotFor(whole);
          accesses.copy(place, copy, whole.size(), whole.alignment());
          place = copy;
        }
        if (isByAddress(whole, isResult)) {
          return wide.words(place);
        }
        var words = new Node[wordCount(whole, isResult)];
        for (int index = 0; index < words.length; index++) {
          words[index] =
              accesses
                  .load(trees.plus(place, (long) index * abi.bytes()), abi.bytes(), false, 1)[0];
        }
        return words;
      }
    }
  }

  private Node slotFor(Aggregate whole) {
    return locals.slot(
        Bits.alignUp(whole.size(), abi.bytes()),
        abi.bits() == 8 ? 1 : Math.max(whole.alignment(), abi.bytes()));
  }

  void call(Instruction.Call call) {
    var passed = new ArrayList<CallLowering.Passed>();
    Function callee =
        call.callee() instanceof Value.Global name ? linking.function(name.name()) : null;
    // Where a result lies may depend on its size, so the callee's own type counts.
    AbiType returns =
        callee != null
                && isInteger(callee.returns())
                && isInteger(call.returns())
                && abi.pointerWords() > 1
            ? callee.returns()
            : agreed(call.returns(), callee == null ? null : callee.returns());
    // It hands out the same places as the call will, and so tells what still fits.
    var convention =
        new Convention(
            abi,
            call.variadicFrom() != Instruction.Call.FIXED,
            linking.isSoft(call.callee() instanceof Value.Global name ? name.name() : ""));
    Node place =
        returns instanceof Aggregate whole && isByAddress(whole, true) ? slotFor(whole) : null;
    if (place != null) {
      passed.add(new CallLowering.Passed(wide.words(place), false, false));
      convention.take(abi.pointerWords(), false, false);
    }
    for (int index = 0; index < call.arguments().size(); index++) {
      Instruction.Argument argument = call.arguments().get(index);
      boolean variadic =
          call.variadicFrom() != Instruction.Call.FIXED && index >= call.variadicFrom();
      AbiType type =
          Objects.requireNonNull(
              agreed(
                  argument.type(),
                  callee != null && index < callee.parameters().size()
                      ? callee.parameters().get(index).type()
                      : null));
      List<FloatPassing.Piece> pieces = variadic ? List.of() : convention.pieces(type);
      for (FloatPassing.Piece piece : pieces) {
        int register = convention.take(piece).register();
        passed.add(
            new CallLowering.Passed(
                new Node[] {piece(type, argument.value(), piece)},
                false,
                false,
                piece.isFloat() ? register : Abi.NONE));
      }
      if (!pieces.isEmpty()) {
        continue;
      }
      Node[] words = pack(argument.type(), argument.value(), false);
      if (callee != null
          && index < callee.parameters().size()
          && argument.type() instanceof AbiType.SubWord part
          && callee.parameters().get(index).type() instanceof AbiType.SubWord own) {
        words = values.extended(words, wordCount(own, false), part.extension().extendsSign());
      }
      passed.add(new CallLowering.Passed(words, isPair(argument.type()), variadic));
      convention.take(words.length, isPair(argument.type()), variadic);
    }
    List<FloatPassing.Piece> pieces = FloatPassing.ofResult(abi, returns);
    int count =
        returns == null || place != null
            ? 0
            : pieces.isEmpty() ? wordCount(returns, true) : pieces.size();
    Node[] words =
        calls.call(
            values.address(call.callee()),
            passed,
            call.variadicFrom() != Instruction.Call.FIXED,
            count,
            pieces.isEmpty() ? Convention.results(abi, count) : FloatPassing.results(abi, pieces));
    if (returns != null && call.result() instanceof Value.Temp result) {
      if (place != null) {
        values.defineAddress(result, place);
      } else if (!pieces.isEmpty()) {
        join(result, returns, pieces, words);
      } else {
        define(result, returns, words, true);
      }
    }
  }

  private static boolean isInteger(@Nullable AbiType type) {
    return type instanceof AbiType.SubWord || type instanceof Type plain && !plain.isFloat();
  }

  void leave(@Nullable Value value) {
    AbiType type = function.returns();
    List<FloatPassing.Piece> pieces = FloatPassing.ofResult(abi, type);
    if (value == null || type == null) {
      calls.leave(wayBack);
    } else if (!pieces.isEmpty()) {
      calls.leave(
          wayBack,
          FloatPassing.results(abi, pieces),
          pieces.stream().map(it -> piece(type, value, it)).toArray(Node[]::new));
    } else if (resultPlace != null && type instanceof Aggregate whole) {
      accesses.copy(values.address(value), resultPlace, whole.size(), whole.alignment());
      calls.leave(wayBack);
    } else {
      calls.leave(wayBack, pack(type, value, true));
    }
  }

  void startVariadic(Node list) {
    accesses.store(list, abi.pointerBits() / 8, wide.words(incomingAddress(firstVariadic)));
  }

  void nextVariadic(Value.Temp result, AbiType type, Node list) {
    int count = wordCount(type, false);
    Node next =
        trees.address(accesses.load(list, abi.pointerBits() / 8, false, abi.pointerWords()));
    if (isPair(type) && Convention.alignsPairs(abi)) {
      next =
          trees.define(trees.of(Op.AND, trees.plus(next, 2L * abi.bytes() - 1), -2L * abi.bytes()));
    }
    var words = new Node[count];
    for (int index = 0; index < count; index++) {
      words[turns ? count - 1 - index : index] =
          accesses.load(trees.plus(next, (long) index * abi.bytes()), abi.bytes(), false, 1)[0];
    }
    accesses.store(
        list, abi.pointerBits() / 8, wide.words(trees.plus(next, (long) count * abi.bytes())));
    if (type instanceof Type plain) {
      words[0] = trees.extend(words[0], plain.bits(), true);
    }
    define(result, type, words, false);
  }
}
