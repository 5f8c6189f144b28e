package dev.opwright.assembler.gather;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.WordTable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Cuts lines into statements, and tells labels from instructions and directives. */
final class Statements {
  /** What a first word can be. Words that are neither are not kept. */
  private record Keyword(@Nullable Directive directive, boolean mnemonic) {}

  private static final Keyword NONE = new Keyword(null, false);

  private final Gather gather;
  private final Syntax syntax;
  private final Map<String, Directive> directives;
  private final WordTable<Keyword> keywords = new WordTable<>();

  Statements(Gather gather, Syntax syntax) {
    this.gather = gather;
    this.syntax = syntax;
    this.directives = Directive.table(syntax.dialect());
  }

  /** The first statement of a line, or of the rest of one. */
  Statement first(Text line) {
    int at = line.skipSpace(line.start());
    boolean firstColumn = at == line.start() && line.startsLine();
    if (syntax.is(Dialect.PASMO) && firstColumn) {
      at = afterLineNumber(line, at);
    }
    char first = line.at(at);
    if (first <= '*' && isComment(line, at, firstColumn)) {
      return new Statement(null, line.part(at, at), at, null, -1);
    } else if (firstColumn
        && (first == '+' || first == '-')
        && ofSigns(line) instanceof Statement signs) {
      return signs;
    }
    int end = endOfLabel(line, at);
    int colon = colonAfter(line, at, end, firstColumn);
    Text label = null;
    if (colon >= 0) {
      label = line.part(at, end);
      at = line.skipSpace(colon + (line.at(colon + 1) == ':' ? 2 : 1));
    }
    int wordEnd =
        label == null && end > at + 1 && line.at(at) != '"' ? end : endOfFirstWord(line, at);
    Keyword keyword = keyword(line, at, wordEnd);
    if (label == null && end > at && isLabel(line, at, end, keyword, firstColumn)) {
      label = line.part(at, end);
      at = line.skipSpace(end);
      wordEnd = endOfFirstWord(line, at);
      keyword = keyword(line, at, wordEnd);
    }
    if (label != null && wordEnd > at && colonAfter(line, at, wordEnd, false) >= 0) {
      // A second label starts a statement of its own.
      return new Statement(label, line.part(at, at), at, null, at);
    }
    int stop = syntax.endOfStatement(line, wordEnd);
    int next = stop == line.end() || syntax.startsComment(line, stop) ? -1 : stop + 1;
    Text body = line.trimmed(at, stop);
    boolean isInstruction =
        keyword.directive != null && keyword.mnemonic && gather.instructions.matches(body);
    var statement =
        new Statement(label, body, wordEnd, isInstruction ? null : keyword.directive, next);
    return label != null && setsVariable(statement)
        ? new Statement(label, body, wordEnd, Directive.VARIABLE, next)
        : statement;
  }

  /** Marks that start a comment only where they start a statement. */
  private boolean isComment(Text line, int at, boolean firstColumn) {
    if (line.at(at) == '*') {
      int next = line.skipSpace(at + 1);
      return firstColumn
          && syntax.is(Dialect.OPWRIGHT)
          && line.at(next) != '='
          && !line.hasAt(next, "equ ")
          && !gather.program.processor.matcher().uses('*');
    }
    return line.at(at) == '#' && syntax.is(Dialect.GNU) && !gather.instructions.usesHash();
  }

  /** A label of plus or minus signs, as a statement of its own; null if the line has none. */
  private @Nullable Statement ofSigns(Text line) {
    int end = syntax.endOfSigns(line.chars(), line.start(), line.end());
    int next = line.at(end) == ':' ? end + 1 : end;
    boolean isLabel =
        end > line.start()
            && line.at(next) <= ' '
            && !gather.instructions.matches(
                line.trimmed(line.start(), syntax.endOfStatement(line, end)));
    return isLabel
        ? new Statement(line.part(line.start(), end), line.part(next, next), next, null, next)
        : null;
  }

  /** {@code NAME set VALUE}, which is no reserved word, since many processors have it too. */
  private boolean setsVariable(Statement statement) {
    return statement.wordEnd() - statement.body().start() == 3
        && statement.says("set")
        && syntax.is(Dialect.OPWRIGHT)
        && syntax.split(statement.operands()).size() == 1
        && !gather.instructions.matches(statement.body())
        && gather.macros.find(statement.word()) == null;
  }

  private static int afterLineNumber(Text line, int from) {
    int at = from;
    while (Syntax.isDigit(line.at(at))) {
      at++;
    }
    return line.at(at) <= ' ' ? line.skipSpace(at) : from;
  }

  private int endOfLabel(Text line, int at) {
    if (line.at(at) == '"' && syntax.is(Dialect.GNU)) {
      return Math.max(at, syntax.endOfString(line.chars(), at, line.end()));
    }
    int end = line.at(at) == '*' ? at + 1 : syntax.endOfWord(line, at);
    boolean hasOffset =
        line.at(end) == '+'
            && syntax.is(Dialect.SJASMPLUS)
            && end > at
            && at == line.start()
            && line.startsLine()
            && Syntax.isDigit(line.at(end + 1));
    return hasOffset ? end + 2 : end;
  }

  private int endOfFirstWord(Text line, int at) {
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
      // A colon alone in the first column is a label without a name.
      return firstColumn && !syntax.is(Dialect.SJASMPLUS) ? colon : -1;
    } else if (colon > end) {
      return isKnown(line, at, end, keyword(line, at, end)) ? -1 : colon;
    } else if (firstColumn || !syntax.is(Dialect.OPWRIGHT) && !syntax.is(Dialect.SJASMPLUS)) {
      return colon;
    }
    // Indented, `ret:nop` is two statements, and `ret:` alone a label.
    Text word = line.part(at, end);
    Directive directive = keyword(line, at, end).directive;
    boolean standsAlone =
        directive == Directive.ELSE
            || directive == Directive.END_IF
            || directive == Directive.END_BODY
            || gather.macros.find(word) != null
            || gather.instructions.matches(word);
    boolean isLast = endsAt(line, line.skipSpace(colon + 1));
    return standsAlone && (!isLast || syntax.is(Dialect.SJASMPLUS)) ? -1 : colon;
  }

  private boolean endsAt(Text line, int at) {
    return at >= line.end() || syntax.startsComment(line, at);
  }

  /** Whether the first word is a label, though it has no colon. */
  private boolean isLabel(Text line, int at, int end, Keyword keyword, boolean firstColumn) {
    int next = line.skipSpace(end);
    char after = line.at(next);
    if (after == '=' || after == ':' && line.at(next + 1) == '=') {
      return !gather.instructions.matches(line.trimmed(at, syntax.endOfStatement(line, next + 2)));
    }
    if (syntax.is(Dialect.GNU) || line.at(at) == '*') {
      return false;
    }
    boolean known = isKnown(line, at, end, keyword);
    if (known && !firstColumn && !mayDefine(line, next)) {
      return false;
    }
    int nextEnd = endOfFirstWord(line, next);
    Keyword second = keyword(line, next, nextEnd);
    if (second.directive != null && second.directive.takesLabel()) {
      return !takesName(keyword);
    }
    boolean alone = endsAt(line, next);
    boolean beforeKnown = nextEnd > next && isKnown(line, next, nextEnd, second);
    boolean beforeOperands = nextEnd > next && hasOperands(line, nextEnd);
    if (syntax.is(Dialect.SJASMPLUS) && firstColumn) {
      // There every word is a label. We let a directive through that could not be read as one.
      return keyword.directive == null
          || alone && (line.at(at) == '.' || !closesOrOpens(keyword.directive))
          || beforeKnown
              && (beforeOperands
                  || second.mnemonic && !takesName(keyword) && !keyword.directive.isConditional());
    } else if (Syntax.isDigit(line.at(at))) {
      return firstColumn && beforeKnown;
    } else if (!known) {
      boolean anyColumn = syntax.is(Dialect.PASMO);
      return beforeKnown || (firstColumn || anyColumn) && (alone || beforeOperands);
    }
    if (firstColumn
        && alone
        && !keyword.mnemonic
        && keyword.directive != null
        && Character.isLetter(line.at(at))) {
      // Alone, a directive that needs operands is a label, unless it is too short to be meant as
      // one.
      return !keyword.directive.standsAlone()
          && end - at > 4
          && gather.macros.find(line.part(at, end)) == null;
    }
    // A label may be named like a directive or an instruction, if a whole statement follows it.
    boolean beforeStatement =
        beforeOperands
            && (second.mnemonic || second.directive != null && second.directive.isData());
    return firstColumn
        && beforeStatement
        && !takesName(keyword)
        && gather.macros.find(line.part(at, end)) == null
        && !gather.instructions.matches(line.trimmed(at, syntax.endOfStatement(line, next)));
  }

  /** Whether sjasmplus's sources may have it alone in the first column, and not mean a label. */
  private boolean closesOrOpens(Directive directive) {
    return switch (directive) {
      case END, END_LIBRARY, END_TEST -> gather.blocks.awaits(directive);
      case UNSUPPORTED, ALIGN -> false;
      default -> directive.standsAlone();
    };
  }

  /** Whether the word after it is a new name, whatever else that word may be. */
  private static boolean takesName(Keyword keyword) {
    return keyword.directive == Directive.DEFINE || keyword.directive == Directive.MACRO;
  }

  /** A quick test for the directives that take a label, which spares most lines a look-up. */
  private static boolean mayDefine(Text line, int at) {
    int first = line.at(at) | 0x20;
    return first == '.'
        || first == 'e' && line.hasAt(at, "equ")
        || first == 'd' && line.hasAt(at, "defl");
  }

  private boolean hasOperands(Text line, int wordEnd) {
    int at = line.skipSpace(wordEnd);
    return at > wordEnd
        && !endsAt(line, at)
        && (syntax.isWord(line.at(at)) || "\"'($#%".indexOf(line.at(at)) >= 0);
  }

  private boolean isKnown(Text line, int at, int end, Keyword keyword) {
    if (keyword != NONE) {
      return true;
    }
    Text word = line.part(at, end);
    return gather.macros.find(word) != null
        || gather.structures.find(word) != null
        || Macros.isRepeatPrefix(word);
  }

  private Keyword keyword(Text line, int at, int end) {
    if (end == at) {
      return NONE;
    }
    Keyword keyword = keywords.get(line.chars(), at, end);
    return keyword != null ? keyword : learn(line.chars().substring(at, end));
  }

  private Keyword learn(String word) {
    Directive directive = directives.get(word.toLowerCase(Locale.ROOT));
    if (directive == null && word.startsWith(".cfi_")) {
      directive = Directive.IGNORED;
    }
    boolean mnemonic = gather.instructions.isMnemonic(word);
    if (directive == null && !mnemonic) {
      return NONE;
    }
    var keyword = new Keyword(directive, mnemonic);
    keywords.put(word, keyword);
    return keyword;
  }

  @Nullable Directive directive(Text word) {
    return keyword(word, word.start(), word.end()).directive;
  }

  /** The spellings of directives that a mistyped word may have meant. */
  List<String> spellingsLike(Text word) {
    boolean marked = !Character.isLetter(word.first());
    return directives.keySet().stream()
        .filter(it -> marked ? it.charAt(0) == word.first() : Character.isLetter(it.charAt(0)))
        .toList();
  }
}
