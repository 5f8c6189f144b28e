package dev.opwright.isa.encode;

import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Forms;
import dev.opwright.isa.encode.SyntaxTrie.Leaf;
import dev.opwright.isa.encode.SyntaxTrie.Node;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.model.NumberStyle;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Matches a statement against every template. Letter case does not matter, nor does space except
 * between words. Literal text beats expressions: the readings that leave the least to them win.
 */
public final class Matcher {
  /** Bounds the search through templates that can read the same text in very many ways. */
  private static final int MAX_STEPS = 200_000;

  private static final int MAX_CANDIDATES = 256;

  private static final Comparator<Candidate> SHORTEST_FIRST =
      (a, b) ->
          a.shortest() != b.shortest()
              ? a.shortest() - b.shortest()
              : a.common.rank() - b.common.rank();

  final SyntaxTrie trie;
  final LineMatcher lines = new LineMatcher(this);
  private final Forms forms;
  private final int unitBytes;

  final Modes modes;

  /** With {@link Modes#NONE}, it reads the instructions of every mode. */
  public Matcher(SyntaxTrie trie, Forms forms, int unitBytes, Modes modes) {
    this.modes = modes;
    this.trie = trie;
    this.forms = forms;
    this.unitBytes = unitBytes;
  }

  /** Matches {@code text} from {@code start} to {@code end}; null if no template fits. */
  public @Nullable Match match(
      String text, int start, int end, ExpressionScanner scanner, Set<String> optionsOff) {
    return run(new Search(text, start, end, scanner, optionsOff));
  }

  /** Reads a statement as one form, even if another reading is better. */
  public @Nullable Match match(
      String text, int start, int end, ExpressionScanner scanner, Form only) {
    var search = new Search(text, start, end, scanner, Set.of());
    search.only = only;
    return run(search);
  }

  /** As {@code match}, but a slot that stands twice may have two names. */
  @Nullable Match matchAnyNames(
      String text, int start, int end, ExpressionScanner scanner, Set<String> optionsOff) {
    var search = new Search(text, start, end, scanner, optionsOff);
    search.comparesNames = false;
    return run(search);
  }

  private @Nullable Match run(Search search) {
    Match match = walk(search);
    if (match == null || !search.onlyBareNumbers) {
      return match;
    }
    // The sign of `#-1` is literal text, but must not keep `#-4` from being read as `#{n}`.
    search.startAgainWithMarks();
    return walk(search) instanceof Match whole ? whole : match;
  }

  private @Nullable Match walk(Search search) {
    search.walk(trie.root(), search.skip(search.start), null, null, 0);
    if (search.candidates.isEmpty()) {
      return null;
    }
    if (search.candidates.size() > 1) {
      search.candidates.sort(SHORTEST_FIRST);
    }
    return new Match(search.candidates, List.copyOf(search.arguments), search.optionsOff);
  }

  /** Whether the text of some template or name has this character. */
  public boolean uses(char mark) {
    return trie.letters().indexOf(SyntaxTrie.fold(mark)) >= 0;
  }

  /** Whether a statement may start with this character. */
  public boolean startsWith(char mark) {
    return trie.root().after(mark) != null
        || uses(mark) && (!trie.root().calls.isEmpty() || trie.root().afterSpace != null);
  }

  /** Whether some spelling needs this option to be on. */
  public boolean dependsOn(String option) {
    return trie.options().contains(option);
  }

  /** Whether some template or name has this word. */
  public boolean spells(String word) {
    return trie.words().contains(word.toLowerCase(Locale.ROOT));
  }

  /** Whether a statement can begin with this word, spelled out by its template. */
  public boolean startsStatement(String word) {
    return SyntaxTrie.leadsThrough(trie.root(), word, 0, null);
  }

  /** Each instruction's and alias's templates, with the types of their holes, for messages. */
  public List<String> templates() {
    return trie.templates();
  }

  /** Matches a whole text whose numbers are plain literals. */
  public @Nullable Match match(String text, Set<String> optionsOff) {
    return match(text, 0, text.length(), Literals.SCANNER, optionsOff);
  }

  /** Where to go on once a slot has been read, and where that slot started. */
  private record Resume(Node next, int start, @Nullable Resume outer) {}

  /** What has been read, the latest first. A template's leaf follows those of its holes. */
  record Reading(Leaf leaf, int start, int end, @Nullable Reading earlier) {}

  private final class Search {
    final String text;
    final int start;
    final int end;
    final ExpressionScanner scanner;
    final Set<String> optionsOff;
    final List<Candidate> candidates = new ArrayList<>(2);
    List<Match.Argument> arguments = List.of();

    /** The characters in expressions, in the best reading so far. */
    int best = Integer.MAX_VALUE;

    @Nullable Form only;
    boolean comparesNames = true;

    /** Whether every best reading has a spelled-out number whose mark was read as a letter. */
    boolean onlyBareNumbers;

    boolean keepsMarks;
    int steps;
    int scannedFrom = -1;
    int scannedTo;

    Search(String text, int start, int end, ExpressionScanner scanner, Set<String> optionsOff) {
      this.text = text;
      this.start = start;
      this.end = end;
      this.scanner = scanner;
      this.optionsOff = optionsOff;
    }

    void startAgainWithMarks() {
      keepsMarks = true;
      candidates.clear();
      best = Integer.MAX_VALUE;
    }

    int skip(int from) {
      int at = from;
      while (at < end && text.charAt(at) <= ' ') {
        at++;
      }
      return at;
    }

    /** Whether word characters stand both before {@code position} and at {@code next}. */
    boolean wordsMeet(int position, int next) {
      return position > start
          && next < end
          && SyntaxTrie.isWord(text.charAt(position - 1))
          && SyntaxTrie.isWord(text.charAt(next));
    }

    void walk(Node node, int position, @Nullable Resume resume, @Nullable Reading read, int cost) {
      if (cost > best || ++steps > MAX_STEPS) {
        return;
      }
      int next = skip(position);
      boolean wordsMeet = wordsMeet(position, next);
      boolean spaceNeeded = wordsMeet && next > position;
      if (next < end && !spaceNeeded) {
        Node after = node.after(SyntaxTrie.fold(text.charAt(next)));
        if (after != null) {
          walk(after, next + 1, resume, read, cost);
        }
      }
      if (node.afterSpace != null && (spaceNeeded || !wordsMeet)) {
        walk(node.afterSpace, next, resume, read, cost);
      }
      for (int at = 0; at < node.leaves.size(); at++) {
        finish(node.leaves.get(at), position, resume, read, cost);
      }
      if (node.list instanceof Operand operand) {
        MemberScanner.scan(
            Objects.requireNonNull(operand.members()),
            text,
            next,
            end,
            (to, bits) -> finish(new Leaf.Name(operand, bits), to, resume, read, cost));
      }
      for (int at = 0; at < node.calls.size(); at++) {
        SyntaxTrie.Call call = node.calls.get(at);
        if (scanner instanceof Statement statement
            && call.type() instanceof Operand operand
            && statement.fill(next, operand) instanceof Leaf whole) {
          walk(call.next(), next + 1, resume, new Reading(whole, next, next + 1, read), cost);
          continue;
        }
        walk(call.callee(), position, new Resume(call.next(), next, resume), read, cost);
      }
      for (int at = 0; at < node.expressions.size(); at++) {
        SyntaxTrie.Expression edge = node.expressions.get(at);
        if (edge.leaf() instanceof Leaf.Marked marked) {
          boolean signed = next < end && "+-".indexOf(text.charAt(next)) >= 0;
          if (signed || !marked.needsSign() && (spaceNeeded || !wordsMeet)) {
            readExpression(edge, next, resume, read, cost);
          }
        } else if (spaceNeeded || keepsMarks && edge.leaf() instanceof Leaf.Exact it && it.bare()) {
          continue;
        } else if (wordsMeet) {
          readDigits(edge, next, resume, read, cost);
        } else {
          readExpression(edge, next, resume, read, cost);
        }
      }
    }

    void finish(
        Leaf leaf, int position, @Nullable Resume resume, @Nullable Reading read, int cost) {
      if (leaf instanceof Leaf.Template template
          && (!Spelling.isRead(template.option(), optionsOff)
              || !modes.isEmpty()
                  && !Modes.includes(template.modes(), modes.setting(optionsOff)))) {
        return;
      }
      if (resume != null) {
        Reading with =
            leaf instanceof Leaf.Number ? read : new Reading(leaf, resume.start, position, read);
        walk(resume.next, position, resume.outer, with, cost);
      } else if (skip(position) == end) {
        accept(new Reading(leaf, start, end, read), cost);
      }
    }

    /** A number that continues a word, as in a register's name, is plain digits. */
    void readDigits(
        SyntaxTrie.Expression edge,
        int from,
        @Nullable Resume resume,
        @Nullable Reading read,
        int cost) {
      int to = from;
      while (to < end && text.charAt(to) >= '0' && text.charAt(to) <= '9') {
        to++;
      }
      boolean differs =
          edge.leaf() instanceof Leaf.Exact(long value, _)
              && !text.substring(from, to).equals(Long.toString(value));
      if (to > from && !differs) {
        walk(edge.next(), to, resume, new Reading(edge.leaf(), from, to, read), cost);
      }
    }

    void readExpression(
        SyntaxTrie.Expression edge,
        int from,
        @Nullable Resume resume,
        @Nullable Reading read,
        int cost) {
      char first = from < end ? text.charAt(from) : ' ';
      if (edge.leaf() instanceof Leaf.Number(var number) && number.style().signAlways()) {
        if (first != '+' && first != '-') {
          walk(edge.next(), from, resume, new Reading(edge.leaf(), from, from, read), cost);
          return;
        }
      }
      if (from == end || cost >= best) {
        return;
      }
      if (scannedFrom != from) {
        scannedTo = scanner.endOfExpression(text, from, end);
        scannedFrom = from;
      }
      int to = scannedTo;
      while (to > from && ++steps <= MAX_STEPS) {
        boolean mayEnd = !wordsMeet(to, to) || trie.dotsFollowNumbers() && text.charAt(to) == '.';
        if (mayEnd && !looksLikeMemory(from, to)) {
          walk(edge.next(), to, resume, new Reading(edge.leaf(), from, to, read), cost + to - from);
        }
        steps += trie.expressionsMayEndEarly() ? (to - from) / 16 : 0;
        to = trie.expressionsMayEndEarly() ? scanner.endOfExpression(text, from, to - 1) : -1;
      }
    }

    /** A last operand that is all in parentheses must not silently become an immediate. */
    boolean looksLikeMemory(int from, int to) {
      if (!trie.parenthesesMeanMemory() || text.charAt(from) != '(' || skip(to) < end) {
        return false;
      }
      int before = from - 1;
      while (before >= start && text.charAt(before) <= ' ') {
        before--;
      }
      if (before >= start
          && text.charAt(before) != ','
          && !SyntaxTrie.isWord(text.charAt(before))) {
        return false;
      }
      int depth = 0;
      for (int at = from; at < to - 1; at++) {
        // A character in quotes is no parenthesis.
        at +=
            at + 2 < to
                    && "'\"".indexOf(text.charAt(at)) >= 0
                    && text.charAt(at + 2) == text.charAt(at)
                ? 2
                : 0;
        depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
        if (depth == 0) {
          return false;
        }
      }
      return true;
    }

    void accept(Reading reading, int cost) {
      var builder = new CandidateBuilder(reading, comparesNames);
      Candidate candidate = builder.build(forms, unitBytes);
      if (candidate == null || only != null && candidate.form() != only) {
        return;
      }
      if (cost < best) {
        best = cost;
        candidates.clear();
        arguments = builder.arguments();
        onlyBareNumbers = true;
      }
      if (candidates.size() < MAX_CANDIDATES && (candidates.isEmpty() || builder.fits(arguments))) {
        candidates.add(candidate);
        onlyBareNumbers &= builder.hasBareNumber();
      }
    }
  }

  static boolean isFloat(Leaf leaf) {
    return leaf instanceof Leaf.Number(var number)
        && number.style().notation() == NumberStyle.Notation.FLOAT;
  }
}
