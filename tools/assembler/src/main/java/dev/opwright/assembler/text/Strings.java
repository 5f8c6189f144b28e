package dev.opwright.assembler.text;

import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Section.Fact;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;

/** Reads string literals: as codes for the program, or as text for people and file names. */
public final class Strings {

  private static final class Codes implements IntConsumer {
    int[] all;
    int count;

    Codes(int room) {
      all = new int[room];
    }

    @Override
    public void accept(int code) {
      if (count == all.length) {
        all = Arrays.copyOf(all, 2 * count + 1);
      }
      all[count++] = code;
    }
  }

  private final Syntax syntax;

  /** The machine's codes for characters outside ASCII. Without any, those are UTF-8. */
  private final Map<Integer, Integer> characters = new HashMap<>();

  /** The codes that the source has given to characters. */
  private final Map<Integer, Integer> mapped = new HashMap<>();

  private final Deque<Map<Integer, Integer>> pushed = new ArrayDeque<>();

  public Strings(Processor processor, Syntax syntax) {
    this.syntax = syntax;
    List<Fact> facts = processor.description().section("assembly").facts("characters");
    for (int at = 0; at + 1 < facts.size() && syntax.has(Feature.DESCRIBED_SPELLINGS); at += 2) {
      if (facts.get(at) instanceof Fact.Text(String written)
          && !written.isEmpty()
          && facts.get(at + 1) instanceof Fact.Number(long code)) {
        characters.put(written.codePointAt(0), (int) code);
      }
    }
  }

  public void map(int character, int code) {
    mapped.put(character, code);
  }

  public void clearMap() {
    mapped.clear();
  }

  /** Remembers the source's codes, for {@link #popMap}. */
  public void pushMap() {
    pushed.push(Map.copyOf(mapped));
  }

  /** False if nothing was remembered. */
  public boolean popMap() {
    if (pushed.isEmpty()) {
      return false;
    }
    mapped.clear();
    mapped.putAll(pushed.pop());
    return true;
  }

  /** Whether the text is one string and nothing more. */
  public boolean isString(Text text) {
    return syntax.endOfString(text.chars(), text.start(), text.end()) == text.end();
  }

  /** What is between the quotes, as it was written; text without quotes as it is. */
  public String plain(Text text) {
    boolean quoted = isString(text) || text.first() == '<' && text.at(text.end() - 1) == '>';
    return (quoted ? text.part(text.start() + 1, text.end() - 1) : text).toString();
  }

  public int[] codes(Text literal) {
    char quote = literal.first();
    boolean closed =
        literal.end() - literal.start() > (literal.at(literal.start() + 1) == '\\' ? 3 : 2)
            || !syntax.has(Feature.OPEN_CHARACTERS)
            || quote == '"';
    int end = literal.end() - (closed && literal.at(literal.end() - 1) == quote ? 1 : 0);
    var codes = new Codes(literal.end() - literal.start());
    for (int at = literal.start() + 1; at < end; ) {
      int c = literal.chars().codePointAt(at);
      int next = at + Character.charCount(c);
      if (c == '\\' && syntax.hasEscapes(quote) && next < end) {
        next =
            Objects.requireNonNull(syntax.lexicon().escapes())
                .read(literal.part(literal.start(), end), next, codes);
      } else if (c < 128 || mapped.containsKey(c)) {
        codes.accept(mapped.isEmpty() ? c : mapped.getOrDefault(c, c));
        next += c == quote ? 1 : 0;
      } else {
        addForeign(c, literal.part(at, next), codes);
      }
      at = next;
    }
    return Arrays.copyOf(codes.all, codes.count);
  }

  private void addForeign(int c, Text place, Codes codes) {
    Integer code = characters.get(c);
    if (code != null) {
      codes.accept(code);
    } else if (characters.isEmpty() || Source.isRawByte(c)) {
      for (byte part : Source.bytes(Character.toString(c))) {
        codes.accept(part & 0xFF);
      }
    } else {
      throw place.mistake(
          AsmCode.OUT_OF_RANGE,
          place.quoted() + " is not among this machine's characters",
          "write its code as a number");
    }
  }
}
