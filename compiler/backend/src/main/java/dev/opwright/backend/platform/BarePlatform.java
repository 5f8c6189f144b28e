package dev.opwright.backend.platform;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.lower.Linking;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A board with a console and a way to stop, by the facts of {@code host bare}. */
public final class BarePlatform implements Platform {
  /** How much of a large address space is taken to be memory, in cells. */
  private static final long USUAL_MEMORY = 1L << 27;

  private record Device(Memory memory, long address) {}

  private final Selector selector;
  private final Target target;
  private final Section section;
  private final Section abi;

  BarePlatform(Selector selector) {
    this.selector = selector;
    this.target = selector.target();
    this.section = target.description().section("host bare");
    this.abi = target.description().section("abi");
  }

  private @Nullable Device device(String key) {
    if (section.number(key).isPresent()) {
      return new Device(target.data(), section.number(key).getAsLong());
    }
    return !section.places(key).isEmpty()
            && section.places(key).getFirst().meaning().reading().body().getFirst()
                instanceof Stmt.Load(_, Memory memory, Expr.Const at)
        ? new Device(memory, at.value())
        : null;
  }

  @Override
  public List<String> lacks() {
    var lacks = new ArrayList<String>();
    for (String key : List.of("console", "stop")) {
      if (device(key) == null) {
        lacks.add(
            "`host bare` has no `"
                + key
                + "`, as in `host bare { console: 0xFF00; stop: 0xFF02 }`");
      } else if (accessBits(key, Op.STORE) == 0) {
        lacks.add("no way to write to the `" + key + "` of `host bare`");
      }
    }
    return lacks;
  }

  /** The narrowest access that reaches a device, or 0. */
  private int accessBits(String key, Op op) {
    for (int bits = 8; bits <= target.bits(); bits *= 2) {
      if (selector.covers(access(key, op, bits, Node.register(Abi.LIMIT)))) {
        return bits;
      }
    }
    return 0;
  }

  private Node access(String key, Op op, int bits, Node stored) {
    Device device = Objects.requireNonNull(device(key));
    Node address = Node.constant(Bits.extend(device.address, target.bits()));
    int size = device.memory == target.data() ? bits : Node.inSpace(bits, device.memory.index());
    return op == Op.STORE ? Node.store(size, address, stored) : Node.sized(op, size, address);
  }

  /** The address of {@code abi}, or else the one that a reset jumps to. */
  @Override
  public long origin() {
    long start = 0;
    if (target.description().events().hooks().get("reset") instanceof Behaviour reset) {
      for (Stmt stmt : reset.body()) {
        start = stmt instanceof Stmt.Jump(Expr.Const to, _) ? to.value() : start;
      }
    }
    return abi.number("origin").orElse(start);
  }

  @Override
  public long limit() {
    long start = target.sharesMemory() ? origin() : 0;
    int addressBits =
        Math.min(62, Math.min(target.data().addressBits(), target.bits() - target.cellShift()));
    long limit = Math.min(start + USUAL_MEMORY, 1L << addressBits);
    for (String key : List.of("console", "stop", "clock", "alarm")) {
      if (device(key) instanceof Device device
          && device.memory == target.data()
          && device.address > start) {
        limit = Math.min(limit, device.address);
      }
    }
    return abi.number("stack_top").orElse(limit);
  }

  @Override
  public OptionalLong stackTop() {
    long bytes = (limit() << target.cellShift()) - Math.max(1, target.stackBias());
    return OptionalLong.of((bytes & -target.abi().alignment()) >> target.cellShift());
  }

  @Override
  public String library() {
    return "bare";
  }

  @Override
  public Map<String, String> facts() {
    int inputBits = accessBits("console", Op.LOAD);
    return Map.of(
        "success", Long.toString(section.number("success").orElse(0)),
        "has_input", inputBits == 0 ? "0" : "1",
        "input_end", Long.toString(Bits.mask(Math.min(inputBits, 16))));
  }

  @Override
  public Linking.@Nullable Intrinsic intrinsic(String name) {
    if (name.equals(Linking.RUNTIME + "input")) {
      int bits = accessBits("console", Op.LOAD);
      return new Linking.Intrinsic.Input(
          bits == 0 ? Node.constant(0) : access("console", Op.LOAD, bits, Node.constant(0)));
    }
    for (String key : List.of("console", "stop")) {
      if (name.equals(Linking.RUNTIME + key)) {
        return new Linking.Intrinsic.Output(
            value -> access(key, Op.STORE, accessBits(key, Op.STORE), value));
      }
    }
    return null;
  }
}
