package dev.opwright.isa.encode;

import dev.opwright.diagnostics.cache.RecordCodec;
import dev.opwright.diagnostics.cache.RecordCodec.Adapter;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.SlotType;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every template of a processor, merged by common beginnings. Each slot type has its own trie.
 *
 * @param letters the characters that templates spell out, in lower case
 * @param words the words that they spell out
 * @param names the names that are one word, with their bits in each operand
 * @param literals the words that stand anywhere else
 * @param parenthesesMeanMemory whether a template puts a number alone in parentheses
 * @param expressionsMayEndEarly whether a template goes on after a number with something that an
 *     expression could swallow
 * @param dotsFollowNumbers whether a template has a dot straight after a number, so that a number
 *     may end within a word
 * @param glues whether a word of an operand can be put together from several pieces
 */
public record SyntaxTrie(
    Rule instructions,
    List<Alias> aliases,
    Node root,
    String letters,
    Set<@Nullable String> options,
    Set<String> words,
    Map<String, Map<Operand, Long>> names,
    Set<String> literals,
    boolean parenthesesMeanMemory,
    boolean expressionsMayEndEarly,
    boolean dotsFollowNumbers,
    boolean glues) {
  /** For its parts that are no records. */
  public static final List<Adapter<?>> ADAPTERS =
      List.of(
          new Adapter<>(Node.class, Node::parts, Node::new),
          new Adapter<>(AliasPlan.class, it -> List.of(it.alias), it -> new AliasPlan(it.get(0))));

  /** Marks a template's spelled-out number among the slots of its holes. */
  static final int EXACT = -1;

  /** The characters of words, as bits: the dot and the digits, then letters and the underscore. */
  private static final long WORD_LOW = 0x03FF_4000_0000_0000L;

  private static final long WORD_HIGH = 0x07FF_FFFE_87FF_FFFEL;

  /** What has been read when a template ends. */
  sealed interface Leaf {
    /** A variant of a rule, or an alias. {@code holes} has a slot or EXACT for each thing read. */
    record Template(
        int index,
        @Nullable AliasPlan alias,
        List<Slot> slots,
        List<Integer> holes,
        @Nullable String option,
        long modes)
        implements Leaf {}

    record Name(Operand operand, long bits) implements Leaf {}

    record Number(Written.Number number) implements Leaf {}

    /** A spelled-out number. It is {@code bare} if its sign or hex mark was read as a letter. */
    record Exact(long value, boolean bare) implements Leaf {}

    /** The same with its mark. It {@code needsSign} if it follows a word, a hole or a bracket. */
    record Marked(long value, boolean needsSign) implements Leaf {}
  }

  /** An edge that reads a slot, by the trie of its type. */
  record Call(SlotType type, Node callee, Node next) {}

  /** An edge that reads an expression. */
  record Expression(Leaf leaf, Node next) {}

  /** A point within templates. Only the builder changes it. */
  static final class Node {
    String letters = "";
    @Nullable Node afterSpace;

    /** The operand that is read from here as a list. */
    @Nullable Operand list;

    final List<Node> afterLetter;
    final List<Call> calls;
    final List<Expression> expressions;
    final List<Leaf> leaves;

    Node() {
      afterLetter = new ArrayList<>(0);
      calls = new ArrayList<>(0);
      expressions = new ArrayList<>(0);
      leaves = new ArrayList<>(0);
    }

    private Node(RecordCodec.Parts parts) {
      letters = parts.get(0);
      afterSpace = parts.get(1);
      list = parts.get(2);
      afterLetter = parts.get(3);
      calls = parts.get(4);
      expressions = parts.get(5);
      leaves = parts.get(6);
    }

    private List<@Nullable Object> parts() {
      return Arrays.<@Nullable Object>asList(
          letters, afterSpace, list, afterLetter, calls, expressions, leaves);
    }

    @Nullable Node after(char letter) {
      int at = letters.indexOf(letter);
      return at < 0 ? null : afterLetter.get(at);
    }

    Node add(char letter) {
      Node next = after(letter);
      if (next == null) {
        next = new Node();
        letters += letter;
        afterLetter.add(next);
      }
      return next;
    }
  }

  public static SyntaxTrie of(Rule instructions, List<Alias> aliases) {
    return new TrieBuilder().build(instructions, aliases);
  }

  List<String> templates() {
    var all = new LinkedHashSet<String>();
    instructions.variants().forEach(it -> describe(it.spellings(), it.slots(), all));
    aliases.forEach(it -> describe(it.spellings(), it.slots(), all));
    return List.copyOf(all);
  }

  private static void describe(List<Spelling> spellings, List<Slot> slots, Set<String> out) {
    for (Spelling spelling : spellings) {
      if (spelling.option() == null) {
        out.add(spelling.render(slot -> "{" + slots.get(slot).type().name() + "}").strip());
      }
    }
  }

  /** Where to go on once a slot has been read. */
  record Return(Node next, @Nullable Return outer) {}

  /** Whether the rest of a word can be read from a node, with the template's word ending too. */
  static boolean leadsThrough(Node node, String word, int at, @Nullable Return back) {
    if (at == word.length()) {
      boolean ends = node.afterSpace != null || back == null && !node.leaves.isEmpty();
      for (char letter : node.letters.toCharArray()) {
        ends |= !isWord(letter);
      }
      if (ends) {
        return true;
      }
    } else if (node.after(fold(word.charAt(at))) instanceof Node next
        && leadsThrough(next, word, at + 1, back)) {
      return true;
    } else if (at > 0 && !node.expressions.isEmpty() && word.substring(at).matches("\\d+")) {
      return true;
    }
    for (Call call : node.calls) {
      if (leadsThrough(call.callee, word, at, new Return(call.next, back))) {
        return true;
      }
    }
    return back != null && !node.leaves.isEmpty() && leadsThrough(back.next, word, at, back.outer);
  }

  static boolean isWord(char c) {
    return c < 128 && ((c < 64 ? WORD_LOW : WORD_HIGH) >>> c & 1) != 0;
  }

  static char fold(char c) {
    return c >= 'A' && c <= 'Z' ? (char) (c + 'a' - 'A') : c;
  }
}
