package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on numbers of one or more words, lowest first: by carry chains where the processor has
 * them, and else by comparisons and shifts. Operands must be defined.
 */
final class WideArithmetic {
  private static final Node ONE = Node.constant(1);

  /** Stands for a result while a chain is only being priced. */
  private static final int WANTED = Abi.LIMIT;

  private final Selector selector;
  private final TreeBuilder trees;
  private final CallLowering calls;
  private final int bits;

  WideArithmetic(Selector selector, TreeBuilder trees, CallLowering calls) {
    this.selector = selector;
    this.calls = calls;
    this.trees = trees;
    this.bits = trees.bits;
  }

  /** The words of a pointer, given as the address of an access. */
  Node[] words(Node address) {
    if (bits > 8) {
      return new Node[] {address};
    }
    return address.op() == Op.ADD_WIDE
        ? add(words(address.left()), words(address.right()))
        : new Node[] {DoubleWords.word(address, 0), DoubleWords.word(address, 1)};
  }

  private static Statement.Link link(boolean gives, Op op, Node left, Node right) {
    return new Statement.Link(gives ? WANTED : Abi.NONE, Node.of(op, left, right));
  }

  private static List<Statement.Link> links(boolean give, Op op, Node[] a, Node[] b) {
    return IntStream.range(0, a.length).mapToObj(it -> link(give, op, a[it], b[it])).toList();
  }

  private @Nullable List<Statement.Link> cheapest(List<List<Statement.Link>> chains) {
    return chains.stream()
        .filter(it -> selector.cost(it, null) >= 0)
        .min(Comparator.comparingInt(it -> selector.cost(it, null)))
        .orElse(null);
  }

  /** Adds a chain, and gives its results in its order. */
  private Node[] emit(List<Statement.Link> chain, boolean isTested) {
    var links = new ArrayList<Statement.Link>();
    var results = new ArrayList<Node>();
    for (Statement.Link link : chain) {
      links.add(
          new Statement.Link(
              link.result() == Abi.NONE ? Abi.NONE : trees.newRegister(), link.tree()));
      results.addAll(
          link.result() == Abi.NONE ? List.of() : List.of(Node.register(links.getLast().result())));
    }
    trees.add(new Statement.Chain(links, isTested));
    return results.toArray(new Node[0]);
  }

  Node[] bitwise(Op op, Node[] a, Node[] b) {
    var result = new Node[a.length];
    Arrays.setAll(result, index -> defined(op, a[index], b[index]));
    return result;
  }

  private static boolean isConstant(Node[] words) {
    return Stream.of(words).allMatch(Node::isConstant);
  }

  Node[] add(Node[] a, Node[] b) {
    return a[0].isLiteral() && !b[0].isLiteral() ? sum(Op.ADD, b, a) : sum(Op.ADD, a, b);
  }

  Node[] subtract(Node[] a, Node[] b) {
    return sum(Op.SUB, a, b);
  }

  private Node[] sum(Op op, Node[] a, Node[] b) {
    if (a.length > 1 && (b[0].is(0) || op == Op.ADD && a[0].is(0))) {
      Node[] upper =
          sum(op, Arrays.copyOfRange(a, 1, a.length), Arrays.copyOfRange(b, 1, b.length));
      return Stream.concat(Stream.of(b[0].is(0) ? a[0] : b[0]), Stream.of(upper))
          .toArray(Node[]::new);
    }
    if (a.length > 1 && !(isConstant(a) && isConstant(b))) {
      var chains = new ArrayList<>(List.of(links(true, op, a, b)));
      if (isConstant(b)) {
        chains.add(
            links(
                true,
                op == Op.ADD ? Op.SUB : Op.ADD,
                a,
                byComparing(Op.SUB, filled(b.length, TreeBuilder.ZERO), b)));
      }
      if (cheapest(chains) instanceof List<Statement.Link> chain) {
        return emit(chain, false);
      }
    }
    return byComparing(op, a, b);
  }

  private Node[] byComparing(Op op, Node[] a, Node[] b) {
    var result = new Node[a.length];
    Node carry = TreeBuilder.ZERO;
    for (int index = 0; index < a.length; index++) {
      Node partial = defined(op, a[index], b[index]);
      result[index] = defined(op, partial, carry);
      if (index + 1 < a.length) {
        carry =
            op == Op.ADD
                ? either(
                    below(partial, b[index].isConstant() ? b[index] : a[index]),
                    below(result[index], carry))
                : either(below(a[index], b[index]), below(partial, carry));
      }
    }
    return result;
  }

  /**
   * Ends the block's code with a subtraction, and gives the test for "less"; null if there is none.
   */
  @Nullable Node borrows(Node[] a, Node[] b, boolean signed) {
    Node test = Node.leaf(Op.CARRY, signed ? 1 : 0);
    if (selector.cost(links(false, Op.SUB, a, b), test) >= 0) {
      emit(links(false, Op.SUB, a, b), true);
      return test;
    } else if (!signed || selector.cost(links(false, Op.SUB, a, b), Node.leaf(Op.CARRY, 0)) < 0) {
      return null;
    }
    return borrows(withOtherSign(a), withOtherSign(b), false);
  }

  private Node[] withOtherSign(Node[] words) {
    Node[] flipped = words.clone();
    flipped[words.length - 1] =
        defined(Op.XOR, words[words.length - 1], trees.constant(1L << bits - 1));
    return flipped;
  }

  private Node below(Node a, Node b) {
    return trees.of(Op.ULT, a, b);
  }

  private Node either(Node a, Node b) {
    return defined(Op.OR, a, b);
  }

  /** The links that leave a word's sign in the carry. */
  private List<Statement.Link> signTests(Node word) {
    return List.of(
        link(false, Op.SHL, word, ONE),
        link(false, Op.SUB, trees.constant(Bits.mask(bits - 1)), word));
  }

  /** The word above one that is extended by its sign. */
  Node sign(Node word) {
    var chains = new ArrayList<List<Statement.Link>>();
    for (Statement.Link first :
        word.isConstant() || selector.routes() == null
            ? List.<Statement.Link>of()
            : signTests(word)) {
      Stream.of(word, first.tree().left(), TreeBuilder.ZERO)
          .forEach(it -> chains.add(List.of(first, link(true, Op.SUB, it, it))));
    }
    int plain = selector.shiftCost(Op.SAR, bits - 1);
    return cheapest(chains) instanceof List<Statement.Link> chain
            && (plain < 0 || selector.cost(chain, null) < 2 * plain)
        ? emit(chain, false)[0]
        : trees.define(trees.of(Op.SAR, word, bits - 1));
  }

  /** Whether {@link #multiply} works for so many words. */
  boolean multiplies(int words) {
    return selector.supports(Op.MUL, 0)
        && (words == 1 || selector.multipliesWide() || selector.supports(Op.MUL_HIGH_UNSIGNED, 0));
  }

  /** How many of the processor's multiplications a product takes. */
  static long partialProducts(Node[] a, Node[] b) {
    return IntStream.range(0, a.length)
        .filter(i -> !a[i].is(0))
        .mapToLong(i -> IntStream.range(0, a.length - i).filter(j -> !b[j].is(0)).count())
        .sum();
  }

  /** The product, from the processor's own multiplications of words. */
  Node[] multiply(Node[] a, Node[] b) {
    int count = a.length;
    Node[] sum = filled(count, TreeBuilder.ZERO);
    for (int i = 0; i < count; i++) {
      for (int j = 0; i + j < count && !a[i].is(0); j++) {
        Node[] term = filled(count, TreeBuilder.ZERO);
        if (i + j + 1 < count && selector.multipliesWide() && !b[j].is(0) && !b[j].is(1)) {
          int[] results = {trees.newRegister(), trees.newRegister()};
          trees.add(new Statement.Product(results, a[i], b[j]));
          term[i + j] = Node.register(results[0]);
          term[i + j + 1] = Node.register(results[1]);
        } else {
          term[i + j] = defined(Op.MUL, a[i], b[j]);
          if (i + j + 1 < count) {
            term[i + j + 1] = defined(Op.MUL_HIGH_UNSIGNED, a[i], b[j]);
          }
        }
        sum = add(sum, term);
      }
    }
    return sum;
  }

  /** The digits of a factor, lowest first, with as few ones and minus ones as there can be. */
  static int[] digits(long factor, int width) {
    int[] digits = new int[width];
    long rest = factor;
    for (int bit = 0; bit < width; bit++, rest >>= 1) {
      digits[bit] =
          (rest & 1) == 0
              ? 0
              : (rest & 7) == 7 && bit + 1 < width || (rest & 15) == 11 && bit + 3 < width ? -1 : 1;
      rest -= digits[bit];
    }
    return digits;
  }

  /** The product with a constant, as shifts and sums from its highest digit down. */
  Node[] scale(Node[] a, int[] digits) {
    Node[] sum = filled(a.length, TreeBuilder.ZERO);
    int pending = 0;
    for (int bit = digits.length - 1; bit >= 0; bit--) {
      pending++;
      if (digits[bit] != 0) {
        sum = shiftLeft(sum, pending % digits.length);
        sum = digits[bit] > 0 ? add(sum, a) : subtract(sum, a);
        pending = 0;
      }
    }
    return shiftLeft(sum, pending % digits.length);
  }

  Node[] shiftLeft(Node[] a, int count) {
    int moved = Math.min(count / bits, a.length);
    Node[] result = filled(a.length, TreeBuilder.ZERO);
    while (moved < a.length && count / bits <= moved && a[moved - count / bits].is(0)) {
      moved++;
    }
    int first = moved - count / bits;
    Node[] part =
        moved == a.length
            ? new Node[0]
            : withinWords(
                Arrays.copyOfRange(a, first, first + a.length - moved), count % bits, Op.SHL);
    System.arraycopy(part, 0, result, moved, part.length);
    return result;
  }

  /** Gives the words that are left; those above them are zero or the sign. */
  Node[] shiftRight(Node[] a, int count, boolean signed) {
    int moved = count / bits;
    return moved >= a.length
        ? new Node[] {signed ? sign(a[a.length - 1]) : TreeBuilder.ZERO}
        : withinWords(
            Arrays.copyOfRange(a, moved, a.length), count % bits, signed ? Op.SAR : Op.SHR);
  }

  /** A shift by less than a word: bit by bit, bit by bit the other way, or word by word. */
  private Node[] withinWords(Node[] a, int count, Op op) {
    if (count == 0) {
      return a;
    }
    boolean left = op == Op.SHL;
    int own = selector.shiftCost(op, count);
    int other = a.length == 1 ? 0 : selector.shiftCost(left ? Op.SHR : Op.SHL, bits - count);
    long byWords =
        own < 0 || other < 0
            ? Integer.MAX_VALUE
            : (long) own * a.length + (other + selector.target().unitCost()) * (a.length - 1L);
    Node[] longer = filled(a.length + 1, a[0]);
    System.arraycopy(a, 0, longer, left ? 1 : 0, a.length);
    long forwards = a.length == 1 ? Long.MAX_VALUE : stepsCost(a, op, count);
    long backwards =
        selector.routes() == null
            ? Long.MAX_VALUE
            : stepsCost(longer, left ? Op.SHR : Op.SHL, bits - count);
    if (isConstant(a) || byWords <= Math.min(forwards, backwards)) {
      return wordByWord(a, count, op);
    } else if (forwards <= backwards) {
      return steps(a, op, count);
    }
    longer[left ? 0 : a.length] = op == Op.SAR ? sign(a[a.length - 1]) : TreeBuilder.ZERO;
    return Arrays.copyOfRange(
        steps(longer, left ? Op.SHR : Op.SHL, bits - count),
        left ? 0 : 1,
        a.length + (left ? 0 : 1));
  }

  /** The ways to shift by one bit. */
  private List<List<Statement.Link>> stepChains(Node[] a, Op op) {
    Node[] ones = filled(a.length, ONE);
    if (op == Op.SHL) {
      return List.of(links(true, op, a, ones), links(true, Op.ADD, a, a));
    }
    List<Statement.Link> down = links(true, Op.SHR, a, ones).reversed();
    if (op == Op.SHR) {
      return List.of(down);
    }
    var chains = new ArrayList<List<Statement.Link>>();
    chains.add(
        Stream.concat(Stream.of(link(true, op, a[a.length - 1], ONE)), down.stream().skip(1))
            .toList());
    signTests(a[a.length - 1])
        .forEach(first -> chains.add(Stream.concat(Stream.of(first), down.stream()).toList()));
    return chains;
  }

  private long stepsCost(Node[] a, Op op, int count) {
    Node[] any = IntStream.range(0, a.length).mapToObj(Node::register).toArray(Node[]::new);
    // Most of a step's price is that of fetching its operands, which later steps have at hand.
    return cheapest(stepChains(any, op)) instanceof List<Statement.Link> chain
        ? selector.cost(chain, null) * (selector.routes() == null ? 2L * count : count + 1L) / 2
        : Long.MAX_VALUE;
  }

  private Node[] steps(Node[] a, Op op, int count) {
    Node[] words = a;
    for (int step = 0; step < count; step++) {
      Node[] before = words;
      words =
          cheapest(stepChains(before, op)) instanceof List<Statement.Link> chain
              ? emit(chain, false)
              : null;
      if (words == null) {
        words = wordByWord(before, 1, op);
      } else if (op != Op.SHL) {
        Collections.reverse(Arrays.asList(words));
      }
    }
    return words;
  }

  private Node[] wordByWord(Node[] a, int count, Op op) {
    var result = new Node[a.length];
    int last = a.length - 1;
    for (int index = 0; index <= last; index++) {
      result[index] =
          op == Op.SHL
              ? defined(
                  Op.OR,
                  trees.of(op, a[index], count),
                  index == 0
                      ? TreeBuilder.ZERO
                      : calls.shiftRight(Op.SHR, a[index - 1], bits - count))
              : defined(
                  Op.OR,
                  calls.shiftRight(index == last ? op : Op.SHR, a[index], count),
                  index == last ? TreeBuilder.ZERO : trees.of(Op.SHL, a[index + 1], bits - count));
    }
    return result;
  }

  /** A comparison, as a word that is 0 or 1. */
  Node compare(Op op, Node[] a, Node[] b) {
    if (a.length == 1) {
      return trees.of(op, a[0], b[0]);
    }
    if (op == Op.EQ || op == Op.NE) {
      Node differences = TreeBuilder.ZERO;
      for (int index = 0; index < a.length; index++) {
        differences = trees.of(Op.OR, differences, trees.of(Op.XOR, a[index], b[index]));
      }
      return trees.of(op, differences, 0);
    }
    Node holds = TreeBuilder.ZERO;
    for (int index = 0; index < a.length; index++) {
      Node here = trees.of(orderOfWord(op, index, a.length), a[index], b[index]);
      Node below = trees.of(Op.AND, trees.of(Op.EQ, a[index], b[index]), holds);
      holds = trees.define(trees.of(Op.OR, here, below));
    }
    return holds;
  }

  /** What one word of an order asks: only the top has a sign, and only the lowest settles a tie. */
  static Op orderOfWord(Op order, int index, int count) {
    boolean signed = (order == Op.LT || order == Op.LE) && index == count - 1;
    boolean strict = order == Op.LT || order == Op.ULT || index > 0;
    return signed ? (strict ? Op.LT : Op.LE) : (strict ? Op.ULT : Op.ULE);
  }

  static Node[] filled(int count, Node word) {
    var words = new Node[count];
    Arrays.fill(words, word);
    return words;
  }

  private Node defined(Op op, Node left, Node right) {
    return trees.define(trees.of(op, left, right));
  }
}
