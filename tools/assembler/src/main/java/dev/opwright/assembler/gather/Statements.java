package dev.opwright.assembler.gather;

import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.WordTable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Cuts lines into statements, and finds their labels by the dialect's rule. */
public final class Statements {
  /** What a first word can be. */
  record Keyword(@Nullable Directive directive, boolean mnemonic) {
    boolean exists() {
      return directive != null || mnemonic;
    }

    boolean has(Trait trait) {
      return directive != null && directive.has(trait);
    }
  }

  private static final Keyword NONE = new Keyword(null, false);

  private final Context context;
  private final Syntax syntax;
  private final LabelRule rule;
  private final DirectiveTable directives;
  private final WordTable<Keyword> keywords = new WordTable<>();

  private @Nullable Text latestLabel;

  Statements(Context context) {
    this.context = context;
    this.syntax = context.syntax;
    this.rule = context.dialect.labels;
    this.directives = context.dialect.directives;
  }

  /** The first statement of a line, or of the rest of one. */
  public Statement first(Text line) {
    int at = line.skipSpace(line.start());
    boolean firstColumn = at == line.start() && line.startsLine();
    at = firstColumn ? rule.afterLineNumber(line) : at;
    if (line.at(at) == '>' && line.startsLine() && rule.hasIndentationMark()) {
      firstColumn = true;
      at++;
    }
    char first = line.at(at);
    if (first <= '*' && syntax.startsCommentLine(line, at, firstColumn)) {
      return onlyLabel(null, line, at, -1);
    } else if (firstColumn
        && (first == '+' || first == '-')
        && ofSigns(line) instanceof Statement signs) {
      return signs;
    }
    int end = first == '*' ? at + 1 : rule.endOfLabel(line, at, syntax);
    int colon = colonAfter(line, at, end, firstColumn);
    Text label = null;
    if (colon >= 0) {
      label = line.part(at, end);
      at = line.skipSpace(colon + (line.at(colon + 1) == ':' ? 2 : 1));
    }
    int wordEnd = label == null && end > at + 1 && first != '"' ? end : endOfFirstWord(line, at);
    Keyword keyword = keyword(line, at, wordEnd);
    if (label == null && end > at && isLabel(line, at, end, keyword, firstColumn)) {
      label = line.part(at, end);
      at = line.skipSpace(end);
      wordEnd = endOfFirstWord(line, at);
      keyword = keyword(line, at, wordEnd);
    }
    if (label != null && wordEnd > at && colonAfter(line, at, wordEnd, false) >= 0) {
      // A second label starts a statement of its own.
      return new Statement(label, colon >= 0, line.part(at, at), at, null, at);
    }
    int stop = syntax.endOfStatement(line, wordEnd);
    int next = stop == line.end() || syntax.startsComment(line, stop) ? -1 : stop + 1;
    Text body = line.trimmed(at, stop);
    boolean isInstruction =
        keyword.directive != null && keyword.mnemonic && context.instructions.matches(body);
    var statement =
        new Statement(
            label, colon >= 0, body, wordEnd, isInstruction ? null : keyword.directive, next);
    return label == null ? statement : rule.afterLabel(statement, context);
  }

  private static Statement onlyLabel(@Nullable Text label, Text line, int at, int next) {
    return new Statement(label, true, line.part(at, at), at, null, next);
  }

  /** A label of plus or minus signs, as a statement of its own; null if the line has none. */
  private @Nullable Statement ofSigns(Text line) {
    int end = syntax.endOfSigns(line.chars(), line.start(), line.end());
    int next = line.at(end) == ':' ? end + 1 : end;
    boolean isLabel =
        end > line.start()
            && line.at(next) <= ' '
            && !context.instructions.matches(
                line.trimmed(line.start(), syntax.endOfStatement(line, end)));
    return isLabel ? onlyLabel(line.part(line.start(), end), line, next, next) : null;
  }

  int endOfFirstWord(Text line, int at) {
    char first = line.at(at);
    if (first == '=' || first == ':' && line.at(at + 1) == '=') {
      return at + (first == '=' ? 1 : 2);
    }
    boolean marked = (first == '!' || first == '#') && !syntax.startsComment(line, at);
    int from = marked ? at + 1 : at;
    return marked && !Character.isLetter(line.at(from)) ? at : syntax.endOfWord(line, from);
  }

  /** The position of the colon that makes a word a label, or -1. */
  private int colonAfter(Text line, int at, int end, boolean firstColumn) {
    int colon = line.skipSpace(end);
    if (line.at(colon) != ':' || line.at(colon + 1) == '=') {
      return -1;
    } else if (end == at) {
      return rule.hasUnnamedLabels(firstColumn) ? colon : -1;
    } else if (colon > end) {
      return isKnown(line, at, end, keyword(line, at, end)) ? -1 : colon;
    }
    return firstColumn
            || rule.isLabelBeforeColon(new FirstWord(line, line.part(at, end), false, context))
        ? colon
        : -1;
  }

  /** Whether the first word is a label, though it has no colon. */
  private boolean isLabel(Text line, int at, int end, Keyword keyword, boolean firstColumn) {
    int next = line.skipSpace(end);
    char after = line.at(next);
    if (after == '=' || after == ':' && line.at(next + 1) == '=') {
      return !context.instructions.matches(line.trimmed(at, syntax.endOfStatement(line, next + 2)));
    } else if (!rule.namesPrecedeDirectives()
        || line.at(at) == '*'
        || !firstColumn && isKnown(line, at, end, keyword) && !mayDefine(line, next)) {
      return false;
    }
    var word = new FirstWord(line, line.part(at, end), firstColumn, context);
    return word.nextHas(Trait.TAKES_LABEL)
        ? !keyword.has(Trait.TAKES_NAME)
            && (!keyword.exists() || word.nextHasOperands() || !word.startsInstruction())
        : rule.isLabel(word);
  }

  /** A quick test for the directives that take a label, which spares most lines a look-up. */
  private static boolean mayDefine(Text line, int at) {
    int first = line.at(at) | 0x20;
    return first == '.'
        || first == 'e' && line.hasAt(at, "equ")
        || first == 'd' && line.hasAt(at, "defl");
  }

  private boolean isKnown(Text line, int at, int end, Keyword keyword) {
    return keyword != NONE || context.userDefined(line.part(at, end)) != null;
  }

  Keyword keyword(Text line, int at, int end) {
    if (end == at) {
      return NONE;
    }
    Keyword keyword = keywords.get(line.chars(), at, end);
    if (keyword != null) {
      return keyword;
    }
    // A label is asked about several times, but would only fill the table.
    if (!(latestLabel instanceof Text label
        && label.origin() == line.origin()
        && label.start() == at
        && label.end() == end)) {
      Text word = line.part(at, end);
      keyword = learn(word);
      latestLabel = keyword == NONE ? word : null;
      return keyword;
    }
    return NONE;
  }

  private Keyword learn(Text written) {
    String word = written.toString();
    String lower = word.toLowerCase(Locale.ROOT);
    Directive directive = context.declared.find(lower, directives.find(lower));
    boolean mnemonic = context.instructions.isMnemonic(word);
    if (directive == null && !mnemonic) {
      Keyword other =
          directives.ofFamily(written) instanceof Directive member
              ? new Keyword(member, false)
              : NONE;
      // A macro's name comes again and again, where a label's would only fill the table.
      if (other == NONE && context.macros.find(word) != null) {
        keywords.put(word, NONE);
      }
      return other;
    }
    var keyword = new Keyword(directive, mnemonic);
    keywords.put(word, keyword);
    return keyword;
  }

  public @Nullable Directive directive(Text word) {
    return keyword(word, word.start(), word.end()).directive;
  }
}
