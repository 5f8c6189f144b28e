package dev.opwright.backend.select;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.select.WordFunction.Block;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides which defined values get a register of their own. One that is used once, close by, is
 * left to its user, whose pattern may take it in. One that is not used is dropped.
 */
final class UseCounts implements TreeMatcher.Facts {
  /** Keeps trees shallow, since covering recurses. */
  private static final int MAX_DEPTH = 12;

  /** A value's uses. Stretches of code without a call, or a write to memory, go by numbers. */
  private static final class Usage {
    int count;
    int callStretch;
    int memoryStretch;
    int ownCallStretch;
    int ownMemoryStretch;
    int register = Abi.NONE;
    int depth;
    boolean loads;
  }

  private final Map<Node, Usage> usages = new IdentityHashMap<>();
  private final int[] registerUses;
  private int callStretch;
  private int memoryStretch;

  UseCounts(WordFunction function) {
    registerUses = new int[function.registers()];
    for (Block block : function.blocks()) {
      for (Statement statement : block.body()) {
        if (statement instanceof Statement.Define(Node value)) {
          usages.put(value, new Usage());
        }
      }
    }
    // Blocks come after those that dominate them, so backwards every use comes before its value.
    for (Block block : function.blocks().reversed()) {
      callStretch++;
      memoryStretch++;
      if (block.condition() instanceof Node condition && condition.arity() > 0) {
        countOperands(condition);
      }
      block.body().reversed().forEach(this::count);
    }
  }

  private void count(Statement statement) {
    switch (statement) {
      case Statement.Define(Node value) -> {
        Usage usage = usageOf(value);
        usage.ownCallStretch = callStretch;
        usage.ownMemoryStretch = memoryStretch;
        if (usage.count > 0) {
          countOperands(value);
        }
      }
      case Statement.Assign(_, Node value) -> count(value);
      case Statement.Read(_, Node load) -> {
        memoryStretch++;
        count(load);
      }
      case Statement.Chain chain -> {
        // A chain stays where it is, so to move a tree past it would only hold more operands.
        callStretch += liveLinks(chain).isEmpty() ? 0 : 1;
        liveLinks(chain).forEach(it -> countOperands(it.tree()));
      }
      case Statement.Product(_, Node left, Node right) -> {
        count(left);
        count(right);
      }
      case Statement.Given given -> {
        callStretch++;
        memoryStretch++;
        Stream.of(given.inputs()).forEach(this::count);
      }
      case Statement.Store(Node store, _) -> {
        memoryStretch++;
        count(store);
      }
      case Statement.Call call -> {
        callStretch++;
        memoryStretch++;
        count(call.callee());
        IntStream.of(call.arguments().registers()).forEach(it -> registerUses[it]++);
      }
      case Statement.Ready(Code.Source _) -> {}
      case Statement.Ready(Code code) -> {
        IntStream.of(code.inputs()).forEach(it -> registerUses[it]++);
        callStretch++;
        memoryStretch++;
      }
    }
  }

  private void count(Node node) {
    Usage usage = node.arity() == 0 ? null : usages.get(node);
    if (usage != null) {
      usage.count++;
      usage.callStretch = callStretch;
      usage.memoryStretch = memoryStretch;
    } else if (node.op() == Op.REGISTER) {
      registerUses[node.number()]++;
    } else {
      countOperands(node);
    }
  }

  private void countOperands(Node node) {
    if (node.arity() > 0) {
      count(node.left());
    }
    if (node.arity() > 1) {
      count(node.right());
    }
  }

  private Usage usageOf(Node value) {
    return Objects.requireNonNull(usages.get(value));
  }

  /** Whether a value must be computed where it is defined. Ask in the order of the code. */
  boolean needsRegister(Node value) {
    Usage usage = usageOf(value);
    if (usage.count == 0) {
      return false;
    }
    measure(value, usage, 1);
    return usage.count > 1
        || usage.callStretch != usage.ownCallStretch
        || usage.loads && usage.memoryStretch != usage.ownMemoryStretch
        || usage.depth > MAX_DEPTH;
  }

  private void measure(Node node, Usage whole, int depth) {
    whole.loads |= node.op().loads();
    whole.depth = Math.max(whole.depth, depth);
    for (int index = 0; index < node.arity(); index++) {
      Node operand = index == 0 ? node.left() : node.right();
      Usage part = operand.arity() == 0 ? null : usages.get(operand);
      if (part == null) {
        measure(operand, whole, depth + 1);
      } else if (part.register == Abi.NONE) {
        whole.loads |= part.loads;
        whole.depth = Math.max(whole.depth, depth + part.depth);
      }
    }
  }

  /** A chain up to the last link that is of use, and without the results that nothing reads. */
  List<Statement.Link> liveLinks(Statement.Chain chain) {
    var live = new ArrayList<Statement.Link>();
    for (Statement.Link link : chain.links().reversed()) {
      boolean isRead = link.result() != Abi.NONE && isRead(link.result());
      if (isRead || chain.isTested() || !live.isEmpty()) {
        live.addFirst(link);
      }
    }
    return live;
  }

  boolean isRead(int register) {
    return register < Abi.LIMIT || registerUses[register] > 0;
  }

  void computed(Node value, int register) {
    usageOf(value).register = register;
  }

  @Override
  public int registerOf(Node node) {
    Usage usage = node.arity() == 0 ? null : usages.get(node);
    return usage == null ? Abi.NONE : usage.register;
  }

  @Override
  public boolean isShared(Node node) {
    return node.op() == Op.REGISTER
        ? registerUses[node.number()] > 1
        : usages.get(node) instanceof Usage usage && usage.count > 1;
  }
}
