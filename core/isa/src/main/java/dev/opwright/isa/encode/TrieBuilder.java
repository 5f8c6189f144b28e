package dev.opwright.isa.encode;

import static dev.opwright.isa.encode.SyntaxTrie.EXACT;
import static dev.opwright.isa.encode.SyntaxTrie.fold;
import static dev.opwright.isa.encode.SyntaxTrie.isWord;

import dev.opwright.isa.encode.SyntaxTrie.Call;
import dev.opwright.isa.encode.SyntaxTrie.Expression;
import dev.opwright.isa.encode.SyntaxTrie.Leaf;
import dev.opwright.isa.encode.SyntaxTrie.Node;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.SlotType;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Adds templates to a {@link SyntaxTrie}, and notes what they ask of its readers. */
final class TrieBuilder {
  private static final Pattern NUMERAL =
      Pattern.compile("(?:0[xX](\\p{XDigit}{1,15})|(\\d{1,18}))(?![\\w.])");

  private final Node root = new Node();
  private final StringBuilder letters = new StringBuilder();
  private final Set<@Nullable String> options = new HashSet<>();
  private final Set<String> words = new HashSet<>();
  private final Map<String, Map<Operand, Long>> names = new HashMap<>();
  private final Set<String> literals = new HashSet<>();
  private final Map<SlotType, Node> tries = new HashMap<>();
  private final Map<Node, Map<Object, Node>> shared = new HashMap<>();
  private boolean parenthesesMeanMemory;
  private boolean expressionsMayEndEarly;
  private boolean dotsFollowNumbers;
  private boolean glues;

  SyntaxTrie build(Rule instructions, List<Alias> aliases) {
    addRule(root, instructions);
    int rank = instructions.variants().size();
    for (Alias alias : aliases) {
      rank++;
      var plan = new AliasPlan(alias);
      for (Spelling spelling : alias.spellings()) {
        var holes = new ArrayList<Integer>();
        Node end = addTemplate(root, spelling, alias.slots(), holes);
        options.add(spelling.option());
        end.leaves.add(
            new Leaf.Template(rank, plan, alias.slots(), holes, spelling.option(), Modes.ALWAYS));
      }
    }
    return new SyntaxTrie(
        instructions,
        aliases,
        root,
        letters.toString(),
        options,
        words,
        names,
        literals,
        parenthesesMeanMemory,
        expressionsMayEndEarly,
        dotsFollowNumbers,
        glues);
  }

  private void addRule(Node start, Rule rule) {
    int count = rule.variants().size();
    for (int index = 0; index < count; index++) {
      List<Slot> slots = rule.variants().get(index).slots();
      for (Spelling spelling : rule.variants().get(index).spellings()) {
        var holes = new ArrayList<Integer>();
        Node end = addTemplate(start, spelling, slots, holes);
        options.add(spelling.option());
        end.leaves.add(
            new Leaf.Template(
                index,
                null,
                slots,
                holes,
                spelling.option(),
                rule.variants().get(index).origin().modes()));
      }
    }
  }

  private Node addTemplate(Node start, Spelling spelling, List<Slot> slots, List<Integer> holes) {
    Node node = start;
    List<Spelling.Piece> pieces = spelling.pieces();
    for (int at = 0; at < pieces.size(); at++) {
      switch (pieces.get(at)) {
        case Spelling.Text(String text) -> {
          noteLiterals(text);
          node = addText(node, text, holes);
        }
        case Spelling.Hole(int slot) -> {
          SlotType type = slots.get(slot).type();
          if (takesNumbers(type)) {
            noteNeighbours(textAt(pieces, at - 1), textAt(pieces, at + 1));
          }
          glues |= isGlued(pieces, at, type, start == root);
          holes.add(slot);
          Node callee = trieOf(type);
          Node from = node;
          node = edge(from, callee, next -> from.calls.add(new Call(type, callee, next)));
        }
      }
    }
    return node;
  }

  private void noteLiterals(String text) {
    for (int from = 0, at = 0; at <= text.length(); at++) {
      if (at == text.length() || !isWord(text.charAt(at))) {
        literals.add(text.substring(from, at).toLowerCase(Locale.ROOT));
        from = at + 1;
      }
    }
  }

  private void noteName(String name, Operand operand, long bits) {
    boolean isOneWord = !name.isEmpty();
    for (int at = 0; at < name.length(); at++) {
      isOneWord &= isWord(name.charAt(at));
    }
    Long other =
        isOneWord ? names.computeIfAbsent(name, _ -> new HashMap<>()).put(operand, bits) : null;
    if (!isOneWord || other != null && other != bits) {
      noteLiterals(name);
    }
  }

  private static boolean endsWithWord(String text) {
    return !text.isEmpty() && isWord(text.charAt(text.length() - 1));
  }

  /** Whether a hole may be a part of a word, other than of a statement's first. */
  private static boolean isGlued(
      List<Spelling.Piece> pieces, int at, SlotType type, boolean isStatement) {
    boolean inFirstWord =
        isStatement
            && pieces.subList(0, at).stream()
                .allMatch(
                    it ->
                        it instanceof Spelling.Text(String text)
                            && text.chars().allMatch(c -> isWord((char) c)));
    boolean isOffset =
        type instanceof Operand operand
            && operand.number() instanceof Written.Number number
            && number.style().signAlways();
    boolean before =
        at > 0
            && !isOffset
            && (!(pieces.get(at - 1) instanceof Spelling.Text(String text)) || endsWithWord(text));
    boolean after =
        at + 1 < pieces.size()
            && pieces.get(at + 1) instanceof Spelling.Text(String text)
            && !text.isEmpty()
            && isWord(text.charAt(0));
    return (before || after)
        && !(inFirstWord && at > 0 && !takesNumbers(type) && isMnemonicPart(type));
  }

  /** Whether all that a slot reads stays within one word. */
  private static boolean isMnemonicPart(SlotType type) {
    return !(type instanceof Rule rule)
        || rule.variants().stream()
            .allMatch(
                it ->
                    it.slots().isEmpty()
                        && it.spellings().stream()
                            .allMatch(way -> way.render(_ -> "").matches("[\\w.]*")));
  }

  private static boolean takesNumbers(SlotType type) {
    return switch (type) {
      case Operand operand -> operand.number() != null;
      case Rule rule ->
          rule.variants().stream()
              .anyMatch(it -> it.slots().stream().anyMatch(slot -> takesNumbers(slot.type())));
    };
  }

  /** The text at a position; empty past either end, and a word's worth for a hole. */
  private static String textAt(List<Spelling.Piece> pieces, int at) {
    if (at < 0 || at >= pieces.size()) {
      return "";
    }
    return pieces.get(at) instanceof Spelling.Text(String text) && !text.isBlank()
        ? text.strip()
        : "_";
  }

  private void noteNeighbours(String before, String after) {
    // Those of `%name(x)` hold a function's argument.
    parenthesesMeanMemory |=
        before.endsWith("(") && after.startsWith(")") && !before.matches(".*%\\w+\\(");
    dotsFollowNumbers |= after.startsWith(".");
    expressionsMayEndEarly |= !after.isEmpty() && ",()]}".indexOf(after.charAt(0)) < 0;
  }

  private Node addText(Node start, String text, @Nullable List<Integer> holes) {
    Node node = start;
    Node beforeLetter = start;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      boolean startsWord = at == 0 || !isWord(text.charAt(at - 1));
      if (startsWord && isWord(c)) {
        int end = at;
        while (end < text.length() && isWord(text.charAt(end))) {
          end++;
        }
        words.add(text.substring(at, end).toLowerCase(Locale.ROOT));
      }
      var numeral = c >= '0' && c <= '9' && startsWord ? NUMERAL.matcher(text) : null;
      if (holes != null && numeral != null && numeral.region(at, text.length()).lookingAt()) {
        boolean hex = numeral.group(1) != null;
        String digits = numeral.group(hex ? 1 : 2);
        Leaf marked = marked(text.substring(0, at).stripTrailing(), digits, hex);
        var exact = new Leaf.Exact(Long.parseLong(digits, hex ? 16 : 10), marked != null);
        Node from = node;
        Node mark = beforeLetter;
        node =
            edge(
                from,
                exact,
                next -> {
                  from.expressions.add(new Expression(exact, next));
                  if (marked != null) {
                    mark.expressions.add(new Expression(marked, next));
                  }
                });
        holes.add(EXACT);
        at = numeral.end() - 1;
      } else if (!Character.isWhitespace(c)) {
        if (letters.indexOf(String.valueOf(fold(c))) < 0) {
          letters.append(fold(c));
        }
        beforeLetter = node;
        node = node.add(fold(c));
      } else if (separatesWords(text, at)) {
        node.afterSpace = node.afterSpace == null ? new Node() : node.afterSpace;
        node = node.afterSpace;
      }
    }
    return node;
  }

  /** A number together with the mark that ends the text before it; null if that has none. */
  private static @Nullable Leaf marked(String before, String digits, boolean hex) {
    if (before.endsWith("$") && !hex && digits.length() < 16) {
      return new Leaf.Marked(Long.parseLong(digits, 16), false);
    } else if (!before.endsWith("-") && !before.endsWith("+")) {
      return null;
    }
    long value = Long.parseLong(digits, hex ? 16 : 10);
    String rest = before.substring(0, before.length() - 1);
    return new Leaf.Marked(
        before.endsWith("-") ? -value : value,
        rest.isBlank() || endsWithWord(rest) || rest.endsWith(")") || rest.endsWith("]"));
  }

  /** Space only matters between words, and a hole may hold one. */
  private static boolean separatesWords(String text, int at) {
    String after = text.substring(at).stripLeading();
    return (at == 0 || isWord(text.charAt(at - 1))) && (after.isEmpty() || isWord(after.charAt(0)));
  }

  private Node edge(Node from, Object key, Consumer<Node> attach) {
    return shared
        .computeIfAbsent(from, _ -> new LinkedHashMap<>())
        .computeIfAbsent(
            key,
            _ -> {
              var next = new Node();
              attach.accept(next);
              return next;
            });
  }

  private Node trieOf(SlotType type) {
    Node start = tries.get(type);
    if (start == null) {
      start = new Node();
      tries.put(type, start);
      switch (type) {
        case Rule rule -> addRule(start, rule);
        case Operand operand -> {
          for (Written way : operand.written()) {
            addWritten(start, operand, way);
          }
        }
      }
    }
    return start;
  }

  private void addWritten(Node start, Operand operand, Written way) {
    switch (way) {
      case Written.Names names ->
          names
              .byBits()
              .forEach(
                  (bits, name) -> {
                    Node end = addText(start, name, null);
                    noteName(name.toLowerCase(Locale.ROOT), operand, bits);
                    if (!end.leaves.contains(new Leaf.Name(operand, bits))) {
                      end.leaves.add(new Leaf.Name(operand, bits));
                    }
                  });
      case Written.Members members -> {
        // As literals, its names are never taken for others of their kind.
        for (String name : members.read().keySet()) {
          noteLiterals(name);
          addText(new Node(), name + members.separator(), null);
        }
        start.list = operand;
      }
      case Written.Number number -> {
        noteLiterals(number.before() + " " + number.after());
        glues |= endsWithWord(number.before());
        noteNeighbours(number.before().strip(), number.after().strip());
        var next = new Node();
        addText(start, number.before(), null)
            .expressions
            .add(new Expression(new Leaf.Number(number), next));
        // The expression's own leaf stands for the operand, so its end adds none.
        addText(next, number.after(), null).leaves.add(new Leaf.Number(number));
      }
    }
  }
}
