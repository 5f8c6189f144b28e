package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.lower.CallLowering.Passed;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lowers IL's parameters, arguments and results to words. */
final class ArgumentLowering {
  private static final String ENVIRONMENT = ProgramContext.RUNTIME + "environment";

  private final Abi abi;
  private final Function function;
  private final TreeBuilder trees;
  private final ValueWords values;
  private final CallLowering calls;
  private final MemoryLowering accesses;
  private final FrameSlots locals;
  private @Nullable Node resultPlace;
  private long firstVariadic;
  private long home;

  ArgumentLowering(
      Abi abi,
      Function function,
      TreeBuilder trees,
      ValueWords values,
      CallLowering calls,
      FrameSlots locals) {
    this.abi = abi;
    this.function = function;
    this.trees = trees;
    this.values = values;
    this.calls = calls;
    this.accesses = calls.accesses();
    this.locals = locals;
  }

  /** The bytes that variadic arguments take when they are moved from registers to the stack. */
  long home() {
    return home;
  }

  private boolean isByAddress(@Nullable AbiType type) {
    return type instanceof Aggregate aggregate && aggregate.size() > 2L * abi.bytes();
  }

  private int wordCount(AbiType type) {
    return switch (type) {
      case Type plain -> values.count(plain);
      case AbiType.SubWord _ -> 1;
      case AbiType.Env _ -> 0;
      case Aggregate whole ->
          isByAddress(whole) ? 1 : (int) Math.ceilDiv(whole.size(), abi.bytes());
    };
  }

  private boolean isPair(AbiType type) {
    return wordCount(type) == 2
        && !(type instanceof Aggregate whole && whole.alignment() <= abi.bytes());
  }

  /** Takes the parameters, with every register read before anything else happens. */
  void enter() {
    var convention = new Convention(abi);
    if (isByAddress(function.returns())) {
      resultPlace = receive(convention.take(1, false, false).getFirst());
    }
    var received = new ArrayList<List<Convention.Place>>();
    var early = new HashMap<Convention.Place, Node>();
    for (Function.Parameter parameter : function.parameters()) {
      received.add(convention.take(wordCount(parameter.type()), isPair(parameter.type()), false));
      received.getLast().stream()
          .filter(it -> it.register() != Abi.NONE)
          .forEach(it -> early.put(it, receive(it)));
    }
    firstVariadic = convention.stackBytes();
    if (function.variadic() && abi.link() != Abi.NONE && convention.registersLeft() > 0) {
      keepVariadic(convention.take(convention.registersLeft(), false, false));
    }
    for (int index = 0; index < received.size(); index++) {
      Function.Parameter parameter = function.parameters().get(index);
      int used =
          parameter.type() instanceof Type ? values.needed(parameter.temp()) : Integer.MAX_VALUE;
      Node[] words =
          received.get(index).stream()
              .limit(used)
              .map(place -> early.containsKey(place) ? early.get(place) : receive(place))
              .toArray(Node[]::new);
      values.define(parameter.temp(), unpack(parameter.type(), words));
    }
  }

  private void keepVariadic(List<Convention.Place> places) {
    home = (long) places.size() * abi.bytes();
    firstVariadic = -home;
    List<Node> words = places.stream().map(this::receive).toList();
    Node start = incoming(firstVariadic, false);
    for (int index = 0; index < words.size(); index++) {
      accesses.store(trees.plus(start, (long) index * abi.bytes()), abi.bytes(), words.get(index));
    }
  }

  private Node receive(Convention.Place place) {
    return place.register() == Abi.NONE
        ? incoming(place.offset(), true)
        : trees.snapshot(Node.register(place.register()));
  }

  private Node incoming(long offset, boolean loads) {
    int register = trees.newRegister();
    trees.add(new Statement.Ready(new Code.Incoming(register, offset, loads)));
    return Node.register(register);
  }

  /** The value that some words have brought. */
  private Node[] unpack(AbiType type, Node[] words) {
    if (type == AbiType.Env.ENV) {
      return accesses.load(trees.symbol(ENVIRONMENT), abi.bytes(), false, 1);
    }
    if (type instanceof AbiType.SubWord part) {
      Unary extension = part.extension();
      return values.extended(new Node[] {words[0]}, values.count(Type.W), extension.extendsSign());
    }
    if (!(type instanceof Aggregate whole) || isByAddress(whole)) {
      return words;
    }
    Node slot = slotFor(whole);
    for (int index = 0; index < words.length; index++) {
      accesses.store(trees.plus(slot, (long) index * abi.bytes()), abi.bytes(), words[index]);
    }
    return new Node[] {slot};
  }

  /** The words that carry a value. */
  private Node[] pack(AbiType type, Value value) {
    switch (type) {
      case Type plain -> {
        return values.of(value, plain);
      }
      case AbiType.SubWord part -> {
        Unary extension = part.extension();
        Node low = values.low(value, Type.W, 1)[0];
        return new Node[] {trees.extend(low, extension.keptBits(), extension.extendsSign())};
      }
      case AbiType.Env _ -> {
        accesses.store(trees.symbol(ENVIRONMENT), abi.bytes(), values.address(value));
        return new Node[0];
      }
      case Aggregate whole -> {
        Node place = values.address(value);
        if (isByAddress(whole)
            || whole.alignment() < abi.bytes()
            || whole.size() % abi.bytes() != 0) {
          Node copy = slotFor(whole);
          accesses.copy(place, copy, whole.size());
          place = copy;
        }
        var words = new Node[wordCount(whole)];
        for (int index = 0; index < words.length; index++) {
          Node at = trees.plus(place, (long) index * abi.bytes());
          words[index] = isByAddress(whole) ? at : accesses.load(at, abi.bytes(), false, 1)[0];
        }
        return words;
      }
    }
  }

  private Node slotFor(Aggregate whole) {
    return locals.slot(
        Bits.alignUp(whole.size(), abi.bytes()), Math.max(whole.alignment(), abi.bytes()));
  }

  void call(Instruction.Call call) {
    var passed = new ArrayList<Passed>();
    AbiType returns = call.returns();
    Node[] place =
        returns instanceof Aggregate whole && isByAddress(whole)
            ? new Node[] {slotFor(whole)}
            : null;
    if (place != null) {
      passed.add(new Passed(place, false, false));
    }
    for (int index = 0; index < call.arguments().size(); index++) {
      Instruction.Argument argument = call.arguments().get(index);
      boolean variadic =
          call.variadicFrom() != Instruction.Call.FIXED && index >= call.variadicFrom();
      passed.add(
          new Passed(pack(argument.type(), argument.value()), isPair(argument.type()), variadic));
    }
    int count = returns == null || place != null ? 0 : wordCount(returns);
    Node[] words = calls.call(values.address(call.callee()), passed, count);
    if (returns != null && call.result() instanceof Value.Temp result) {
      values.define(result, place != null ? place : unpack(returns, words));
    }
  }

  void leave(@Nullable Value value) {
    AbiType type = function.returns();
    if (value == null || type == null) {
      calls.leave();
    } else if (resultPlace != null && type instanceof Aggregate whole) {
      accesses.copy(values.address(value), resultPlace, whole.size());
      calls.leave();
    } else {
      calls.leave(pack(type, value));
    }
  }

  void startVariadic(Node list) {
    accesses.store(list, abi.bytes(), incoming(firstVariadic, false));
  }

  Node[] nextVariadic(Node list, AbiType type) {
    int count = wordCount(type);
    Node next = accesses.load(list, abi.bytes(), false, 1)[0];
    if (isPair(type) && Convention.alignsPairs(abi)) {
      next =
          trees.define(trees.of(Op.AND, trees.plus(next, 2L * abi.bytes() - 1), -2L * abi.bytes()));
    }
    var words = new Node[count];
    for (int index = 0; index < count; index++) {
      words[index] =
          accesses.load(trees.plus(next, (long) index * abi.bytes()), abi.bytes(), false, 1)[0];
    }
    accesses.store(list, abi.bytes(), trees.plus(next, (long) count * abi.bytes()));
    if (type instanceof Type plain) {
      words[0] = trees.extend(words[0], plain.bits(), true);
    }
    return unpack(type, words);
  }
}
