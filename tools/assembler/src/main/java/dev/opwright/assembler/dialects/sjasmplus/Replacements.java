package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.dialects.sjasmplus.Switches.Switch;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.DefinedArrays;
import dev.opwright.assembler.gather.Substitution;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import java.util.List;

/**
 * Replaces the arguments, defines and arrays in one statement, again and again until none is left.
 * Underscores cut a word into parts, and any run of parts may be replaced, the shortest first.
 */
final class Replacements {
  private static final int MAX_ROUNDS = 32;
  private static final int MAX_NAME = 256;

  /** Stands for a lone underscore beside a replacement, until all are done. */
  private static final String GLUE = "\u001f";

  /** After these words, only arguments are replaced. */
  private static final List<String> NAMING =
      List.of("define", "undefine", "defarray", "ifdef", "ifndef", "macro");

  private final Text line;
  private final Context context;
  private final int depth;
  private final Rewriting rewriting;
  private final boolean wholeWords;
  private boolean onlyArguments;
  private int replacedTo;

  private Replacements(Text line, Context context, int depth) {
    this.line = line;
    this.context = context;
    this.depth = depth;
    rewriting = new Rewriting(line);
    wholeWords = Switches.of(context).has(Switch.WHOLE_WORDS);
    replacedTo = line.start();
  }

  static Text apply(Text line, Context context) {
    return apply(line, context, 0);
  }

  private static Text apply(Text line, Context context, int depth) {
    Text text = line;
    for (int round = depth; round < MAX_ROUNDS; round++) {
      Text before = text;
      text = new Replacements(before, context, round).once();
      // Words are glued only when nothing else is left, and may then be replaced in turn.
      text = text == before && text != line ? glued(text) : text;
      if (text == before) {
        return text;
      }
    }
    throw line.after(line.start())
        .mistake(AsmCode.ENDLESS, "a define or an argument in this line stands for itself");
  }

  private static Text glued(Text line) {
    var rewriting = new Rewriting(line);
    for (int at = line.start(); at < line.end(); at++) {
      if (line.at(at) == GLUE.charAt(0)) {
        rewriting.replace(at, at + 1, "");
      }
    }
    return rewriting.result();
  }

  private Text once() {
    int next = 0;
    for (int at = line.start(); at < line.end() && !context.syntax.startsComment(line, at); ) {
      char c = line.at(at);
      if (c == ':') {
        // The statements that follow may see other defines.
        next = next == 0 ? context.statements.first(line).next() : next;
        if (next >= 0 && at + 1 >= next) {
          break;
        }
      }
      at = c == '_' || Character.isLetter(c) ? word(at) : context.syntax.step(line, at);
    }
    return rewriting.result();
  }

  /** Works on a word up to its first replacement, and says where to go on. */
  private int word(int start) {
    int end = context.syntax.endOfWord(line.chars(), start, line.end());
    for (int at = 0; at < NAMING.size() && end - start >= "ifdef".length(); at++) {
      onlyArguments |= end - start == NAMING.get(at).length() && line.hasAt(start, NAMING.get(at));
    }
    for (int from = start; from < end; from = endOfPart(from, end)) {
      // A name that starts with an underscore counts only at the start of a word.
      for (int to = from;
          to < end && to - from < MAX_NAME && (from == start || line.at(from) != '_'); ) {
        to = endOfPart(to, end);
        if (replace(from, to)) {
          return replacedTo;
        }
      }
    }
    return end;
  }

  private int endOfPart(int from, int end) {
    int at = from + 1;
    while (!wholeWords && at < end && (line.at(at) == '_') == (line.at(from) == '_')) {
      at++;
    }
    return wholeWords ? end : at;
  }

  private boolean replace(int from, int to) {
    Substitution known = context.substitution;
    String name = line.chars().substring(from, to);
    String text = known.arguments().get(known.key(name));
    int end = to;
    if (text == null && !onlyArguments) {
      text = known.text(name);
      if (text != null && name.charAt(0) == '_') {
        text = Predefined.now(text, line.part(from, to), context);
      } else if (known.isArray(name) && line.at(line.skipSpace(to)) == '[') {
        int open = line.skipSpace(to);
        end = endOfIndex(open);
        Text index = apply(line.trimmed(open + 1, end - 1), context, depth + 1);
        text = DefinedArrays.item(line.part(from, to), index.after(index.start()), context);
      }
    }
    if (text == null || text.equals(name)) {
      return false;
    }
    int glueFrom = glueBefore(from);
    int after = line.skipSpace(end);
    boolean glueFollows =
        after > end && line.at(after) == '_' && after + 1 < line.end() && line.at(after + 1) <= ' ';
    replacedTo = glueFollows ? line.skipSpace(after + 1) : end;
    rewriting.replace(
        glueFrom, replacedTo, (glueFrom < from ? GLUE : "") + text + (glueFollows ? GLUE : ""));
    return true;
  }

  /** Where a lone underscore before a position starts, with its space; else that position. */
  private int glueBefore(int position) {
    int mark = spaceBefore(position) - 1;
    return mark + 1 < position
            && mark > replacedTo
            && line.at(mark) == '_'
            && line.at(mark - 1) <= ' '
        ? spaceBefore(mark)
        : position;
  }

  private int spaceBefore(int position) {
    int at = position;
    while (at > replacedTo && line.at(at - 1) <= ' ') {
      at--;
    }
    return at;
  }

  private int endOfIndex(int open) {
    int nesting = 0;
    for (int at = open; at < line.end(); at = context.syntax.step(line, at)) {
      nesting += line.at(at) == '[' ? 1 : line.at(at) == ']' ? -1 : 0;
      if (nesting == 0) {
        return at + 1;
      }
    }
    throw line.part(open, open + 1).mistake(AsmCode.SYNTAX, "expected `]` after the index");
  }
}
