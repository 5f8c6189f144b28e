package dev.opwright.c.preprocess;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.options.COptions;
import dev.opwright.c.options.Headers;
import dev.opwright.c.options.Standard;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.il.DataModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gives the tokens of a source, with its directives obeyed and its macros expanded. */
public final class Preprocessor {
  private static final int MAX_INCLUDE_DEPTH = 200;

  /** What the tokens are for. */
  public enum Mode {
    COMPILE,
    /** For {@code -E}: pragmas stay among the tokens. */
    TEXT,
    /** For assembly, in which a {@code #} may start a comment or mark an operand. */
    ASSEMBLY
  }

  /** An #if that has not ended. */
  private static final class Group {
    final Token directive;
    boolean taken;
    boolean hadElse;

    Group(Token directive) {
      this.directive = directive;
    }
  }

  /** A file that is being read. */
  private static final class Frame {
    final IncludeSearch.Found file;
    final Lexer lexer;
    final List<Group> groups = new ArrayList<>();

    /** The name in an #ifndef that may hold all of the file. */
    @Nullable String guard;

    /** How many tokens and directives stand outside every group. */
    int outside;

    Frame(IncludeSearch.Found file, Lexer lexer) {
      this.file = file;
      this.lexer = lexer;
    }
  }

  private final COptions options;
  private final Mode mode;
  private final Features features;
  private final Reporter reporter;
  private final Spellings spellings;
  private final Literals literals;
  private final Budget budget;
  private final IncludeSearch search;
  private final Expander expander;
  private final Pragmas pragmas;
  private final List<Frame> frames = new ArrayList<>();
  private final Set<String> once = new HashSet<>();
  private final Map<String, String> guards = new HashMap<>();

  /** Tokens that a directive gave. */
  private Iterator<Token> pending = Collections.emptyIterator();

  public Preprocessor(
      Source source,
      DataModel model,
      COptions options,
      Headers bundled,
      Features features,
      Mode mode,
      Reporter reporter) {
    this.options = options;
    this.mode = mode;
    this.features = features;
    this.reporter = reporter;
    this.spellings = new Spellings(options.standard());
    this.literals = new Literals(model, reporter);
    this.budget = new Budget(reporter);
    this.search = new IncludeSearch(options, bundled, budget);
    this.expander =
        new Expander(this::nextInText, spellings, budget, reporter, mode == Mode.ASSEMBLY);
    this.pragmas = new Pragmas(expander, literals, reporter);
    IncludeSearch.Found main = IncludeSearch.mainFile(source);
    open(main, search.keep(main.identity(), source), null);
    openText("<command line>", Predefined.commandLine(options), false);
    openText("<built-in>", Predefined.of(model, options, mode == Mode.ASSEMBLY), true);
  }

  private void openText(String name, String text, boolean system) {
    open(
        new IncludeSearch.Found(Path.of("-"), name, system, 0),
        new SplicedText(Source.of(name, text), false),
        null);
  }

  private void open(IncludeSearch.Found file, SplicedText text, @Nullable Token at) {
    var inclusion = new Inclusion(text, at, file.system());
    Standard standard = options.standard();
    boolean separators = mode != Mode.ASSEMBLY && (standard.gnu() || standard.isC23());
    frames.add(new Frame(file, new Lexer(inclusion, spellings, reporter, separators)));
  }

  @Nullable Token lineStart() {
    return expander.lineStart;
  }

  public Spellings spellings() {
    return spellings;
  }

  /** The user's files that have been included or embedded. */
  public List<Path> included() {
    return search.included();
  }

  /** The names that {@code #pragma weak} has listed. */
  public List<Token> weakNames() {
    return List.copyOf(pragmas.weak);
  }

  /** A #define for each macro, in the order of their names. */
  public String definitions() {
    var text = new StringBuilder();
    for (Macro macro : new TreeMap<>(expander.macros).values()) {
      text.append("#define ").append(macro.spelling()).append('\n');
    }
    return text.toString();
  }

  public Token next() {
    Token token = expander.next();
    while (token.is(Kind.NAME) && token.is("_Pragma")) {
      pragmaOperator(token);
      token = expander.next();
    }
    token.state = reporter.state;
    return token;
  }

  private void pragmaOperator(Token operator) {
    Token string = expander.next().is(Kind.LEFT_PAREN) ? expander.next() : operator;
    if (!string.is(Kind.STRING) || !expander.next().is(Kind.RIGHT_PAREN)) {
      throw reporter.fatal(
          CCode.BAD_DIRECTIVE, operator, "_Pragma takes one string in parentheses", null);
    }
    String text =
        string.text().substring(string.text().indexOf('"') + 1, string.text().length() - 1);
    Token kept =
        pragma(
            operator,
            Lexer.tokensAt(operator, text.replaceAll("\\\\([\\\\\"])", "$1"), spellings, reporter));
    if (kept != null) {
      expander.pushBack(kept);
    }
  }

  /** Gives the token that stands for the pragma in preprocessed text, if there is one. */
  private @Nullable Token pragma(Token directive, List<Token> line) {
    if (line.isEmpty()) {
      return null;
    }
    if (line.getFirst().is("once")) {
      once.add(frames.getLast().file.identity());
      return null;
    }
    pragmas.obey(line);
    return mode == Mode.TEXT && !line.getFirst().text().endsWith("_macro")
        ? directive.as(Kind.PRAGMA, "#pragma " + LineCursor.spell(line))
        : null;
  }

  /** The next token of the text that is no part of a directive, and is not skipped. */
  private Token nextInText() {
    while (!pending.hasNext()) {
      Frame frame = frames.getLast();
      Token token = frame.lexer.next();
      if (token.is(Kind.END)) {
        if (!close(frame)) {
          return token;
        }
        continue;
      }
      frame.outside += frame.groups.isEmpty() ? 1 : 0;
      if (!isDirective(token)) {
        if (!pragmas.poisoned.isEmpty() && pragmas.poisoned.contains(token.text())) {
          reporter.error(CCode.REQUESTED, token, token.quoted() + " is poisoned by a pragma");
        }
        return token;
      }
      List<Token> line = frame.lexer.restOfLine();
      if (!line.isEmpty()) {
        directive(frame, line.getFirst(), line.subList(1, line.size()));
      }
    }
    return pending.next();
  }

  private static boolean isDirective(Token token) {
    return token.is(Kind.HASH) && token.has(Token.STARTS_LINE);
  }

  /** Tells whether another file goes on. */
  private boolean close(Frame frame) {
    if (!frame.groups.isEmpty()) {
      throw neverEnds(frame);
    }
    if (frame.guard != null && frame.outside == 1) {
      guards.put(frame.file.identity(), frame.guard);
    }
    if (frames.size() == 1) {
      return false;
    }
    frames.removeLast();
    return true;
  }

  private Refusal neverEnds(Frame frame) {
    Token open = frame.groups.getLast().directive;
    return reporter.fatal(
        CCode.BAD_DIRECTIVE, open, "this #" + open.text() + " has no #endif", null);
  }

  private void directive(Frame frame, Token name, List<Token> line) {
    switch (name.text()) {
      case "define" -> define(name, line);
      case "undef" -> expander.macros.remove(macroName(name, line, true));
      case "include", "include_next" -> include(frame, name, line);
      case "embed" -> embed(frame, name, line);
      case "if", "ifdef", "ifndef" -> {
        if (frame.groups.isEmpty() && name.is("ifndef") && !line.isEmpty()) {
          frame.guard = line.getFirst().text();
        }
        frame.groups.add(new Group(name));
        if (!takes(frame, name, line)) {
          skip(frame);
        }
      }
      case "elif", "elifdef", "elifndef", "else", "endif" -> {
        if (frame.groups.isEmpty()) {
          reporter.error(CCode.BAD_DIRECTIVE, name, "this #" + name.text() + " has no #if");
        } else if (!takes(frame, name, line)) {
          skip(frame);
        }
      }
      case "error" -> reporter.error(CCode.REQUESTED, name, "#error " + LineCursor.spell(line));
      case "warning" -> reporter.warn(Warning.CPP, name, "#warning " + LineCursor.spell(line));
      case "pragma" -> {
        if (pragma(name, line) instanceof Token kept) {
          pending = List.of(kept).iterator();
        }
      }
      case "line" -> renumber(frame, name, new LineCursor(expander.expandAll(line, name), 0, name));
      case "ident", "sccs" -> {}
      default -> {
        if (mode == Mode.ASSEMBLY) {
          return;
        }
        if (name.is(Kind.NUMBER)) {
          var marker = new ArrayList<>(line);
          marker.addFirst(name);
          renumber(frame, name, new LineCursor(marker, 0, name));
        } else {
          reporter.error(
              CCode.BAD_DIRECTIVE,
              name,
              "there is no directive " + name.quoted(),
              Suggestions.didYouMean(
                  name.text(),
                  List.of(
                      "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else",
                      "endif", "error", "pragma")));
        }
      }
    }
  }

  /** Obeys a directive of the innermost group, and tells whether the text after it is read. */
  private boolean takes(Frame frame, Token name, List<Token> line) {
    Group group = frame.groups.getLast();
    if (name.is("endif") || name.is("else")) {
      expectEnd(line);
    }
    if (name.is("endif")) {
      frame.groups.removeLast();
      return true;
    }
    if (group.hadElse) {
      reporter.error(CCode.BAD_DIRECTIVE, name, "this #" + name.text() + " follows #else");
    }
    if (name != group.directive && frame.groups.size() == 1) {
      frame.guard = null;
    }
    group.hadElse |= name.is("else");
    if (group.taken) {
      return false;
    }
    group.taken =
        switch (name.text()) {
          case "if", "elif" -> evaluate(name, line) != 0;
          case "ifdef", "elifdef" -> expander.isDefined(macroName(name, line, true));
          case "ifndef", "elifndef" -> !expander.isDefined(macroName(name, line, true));
          default -> true;
        };
    return group.taken;
  }

  /** Passes text up to the part of the innermost group that is taken, or to its end. */
  private void skip(Frame frame) {
    int depth = 0;
    for (Token token = frame.lexer.next(); !token.is(Kind.END); token = frame.lexer.next()) {
      List<Token> line = isDirective(token) ? frame.lexer.restOfLine() : List.of();
      String name = line.isEmpty() ? "" : line.getFirst().text();
      switch (name) {
        case "if", "ifdef", "ifndef" -> depth++;
        case "elif", "elifdef", "elifndef", "else", "endif" -> {
          if (depth == 0 && takes(frame, line.getFirst(), line.subList(1, line.size()))) {
            return;
          }
          depth -= name.equals("endif") ? 1 : 0;
        }
        default -> {}
      }
    }
    throw neverEnds(frame);
  }

  private void expectEnd(List<Token> rest) {
    if (!rest.isEmpty()) {
      reporter.warn(
          Warning.EXTRA_TOKENS,
          rest.getFirst(),
          "the directive ends before " + rest.getFirst().quoted());
    }
  }

  /** Empty after an error. */
  private String macroName(Token directive, List<Token> line, boolean alone) {
    if (line.isEmpty() || !line.getFirst().kind().isWord() || line.getFirst().is("defined")) {
      reporter.error(
          CCode.BAD_DIRECTIVE,
          line.isEmpty() ? directive : line.getFirst(),
          "#" + directive.text() + " needs the name of a macro");
      return "";
    }
    expectEnd(alone ? line.subList(1, line.size()) : List.of());
    return line.getFirst().text();
  }

  private void define(Token directive, List<Token> line) {
    String name = macroName(directive, line, false);
    Macro macro = name.isEmpty() ? null : Macro.parse(line, reporter);
    if (macro == null) {
      return;
    }
    if (mode != Mode.ASSEMBLY && macro.loneHash() instanceof Token hash) {
      reporter.error(CCode.BAD_MACRO, hash, "`#` must be followed by a parameter");
    }
    Macro earlier = expander.macros.put(name, macro);
    if (earlier != null && !earlier.spelling().equals(macro.spelling())) {
      reporter.warn(
          Warning.MACRO_REDEFINED,
          macro.name,
          "`" + name + "` has another definition, from " + earlier.name.span(),
          "#undef it first");
    }
  }

  private long evaluate(Token directive, List<Token> line) {
    int errors = reporter.errorCount();
    List<Token> tokens = expander.within(line, directive, this::nextInCondition);
    return reporter.errorCount() > errors
        ? 0
        : Condition.evaluate(tokens, directive, literals, reporter);
  }

  /** Expands macros, and turns {@code defined} and its like into numbers. */
  private Token nextInCondition() {
    Token token = expander.next();
    if (token.is("defined")) {
      Token name = expander.nextUnexpanded();
      boolean parenthesized = name.is(Kind.LEFT_PAREN);
      name = parenthesized ? expander.nextUnexpanded() : name;
      if (!name.kind().isWord()
          || parenthesized && !expander.nextUnexpanded().is(Kind.RIGHT_PAREN)) {
        reporter.error(CCode.BAD_DIRECTIVE, token, "`defined` takes the name of one macro");
      }
      return token.as(Kind.NUMBER, expander.isDefined(name.text()) ? "1" : "0");
    }
    if (!Condition.OPERATORS.contains(token.text())) {
      return token;
    }
    var call = new ArrayList<Token>();
    int depth = 0;
    do {
      call.add(expander.nextUnexpanded());
      depth +=
          call.getLast().is(Kind.LEFT_PAREN) ? 1 : call.getLast().is(Kind.RIGHT_PAREN) ? -1 : 0;
    } while (depth > 0 && !call.getLast().is(Kind.END));
    if (depth != 0 || call.size() < 3) {
      reporter.error(
          CCode.BAD_DIRECTIVE, token, token.quoted() + " takes an operand in parentheses");
      return token;
    }
    return token.as(Kind.NUMBER, Integer.toString(query(token, call.subList(1, call.size() - 1))));
  }

  private int query(Token operator, List<Token> operand) {
    String last = operand.getLast().text();
    if (operator.is("__has_builtin")) {
      return features.hasBuiltin(last) ? 1 : 0;
    }
    if (operator.text().endsWith("attribute")) {
      return features.hasAttribute(last) ? 1 : 0;
    }
    LineCursor line = headerLine(operator, operand);
    IncludeSearch.Found file =
        search.find(
            headerName(operator, line), frames.getLast().file, operator.is("__has_include_next"));
    if (file == null || !operator.is("__has_embed")) {
      return file == null ? 0 : 1;
    }
    Embedding embedding = Embedding.parse(line);
    return embedding == null
        ? 0
        : search.bytes(file, Math.min(1, limit(embedding, operator))).length == 0 ? 2 : 1;
  }

  private LineCursor headerLine(Token directive, List<Token> line) {
    boolean direct = !line.isEmpty() && line.getFirst().is(Kind.LESS);
    return new LineCursor(direct ? line : expander.expandAll(line, directive), 0, directive);
  }

  private IncludeSearch.Name headerName(Token directive, LineCursor line) {
    IncludeSearch.Name name = IncludeSearch.Name.parse(line);
    if (name == null) {
      throw reporter.fatal(
          CCode.BAD_DIRECTIVE, directive, directive.quoted() + " takes \"FILE\" or <FILE>", null);
    }
    return name;
  }

  /** A missing file stops the work, since all that it declares would be missing too. */
  private IncludeSearch.Found find(Frame frame, Token directive, IncludeSearch.Name name) {
    IncludeSearch.Found file = search.find(name, frame.file, directive.is("include_next"));
    if (file != null) {
      return file;
    }
    if (name.text().equals("complex.h") || name.text().equals("threads.h")) {
      throw reporter.fatal(
          CCode.UNSUPPORTED,
          name.at(),
          (name.text().startsWith("c") ? "complex numbers" : "threads") + " are not supported",
          null);
    }
    throw reporter.fatal(
        CCode.MISSING_HEADER,
        name.at(),
        "cannot find `" + name.text() + "`",
        "name its folder with -I");
  }

  private void include(Frame frame, Token directive, List<Token> tokens) {
    LineCursor line = headerLine(directive, tokens);
    IncludeSearch.Found file = find(frame, directive, headerName(directive, line));
    expectEnd(line.rest());
    budget.spend(100, directive);
    if (once.contains(file.identity())
        || guards.get(file.identity()) instanceof String guard && expander.isDefined(guard)) {
      return;
    }
    if (frames.size() > MAX_INCLUDE_DEPTH) {
      throw reporter.fatal(
          FileCode.TOO_DEEP,
          directive,
          "includes are nested over " + MAX_INCLUDE_DEPTH + " deep",
          "give the header a guard, or #pragma once");
    }
    SplicedText text = search.read(file);
    budget.spend(text.text.length() / 4, directive);
    open(file, text, directive);
  }

  private void embed(Frame frame, Token directive, List<Token> tokens) {
    LineCursor line = headerLine(directive, tokens);
    IncludeSearch.Found file = find(frame, directive, headerName(directive, line));
    Embedding embedding = Embedding.parse(line);
    if (embedding == null) {
      throw reporter.fatal(
          CCode.BAD_DIRECTIVE,
          line.peek(),
          "#embed takes limit(), prefix(), suffix() and if_empty(), each once",
          null);
    }
    byte[] bytes = search.bytes(file, limit(embedding, directive));
    if (bytes.length > Embedding.MAX_BYTES) {
      throw reporter.fatal(
          FileCode.TOO_LARGE,
          directive,
          "#embed takes at most " + (Embedding.MAX_BYTES >> 20) + " MiB",
          "use .incbin in assembly");
    }
    budget.spend(bytes.length / 4, directive);
    pending = embedding.tokens(bytes, directive).iterator();
  }

  private int limit(Embedding embedding, Token directive) {
    long limit =
        embedding.limit() instanceof List<Token> tokens
            ? evaluate(directive, tokens)
            : Long.MAX_VALUE;
    if (limit < 0) {
      reporter.error(CCode.BAD_DIRECTIVE, directive, "the limit is negative");
    }
    return Math.clamp(limit, 0, Embedding.MAX_BYTES + 1);
  }

  private void renumber(Frame frame, Token directive, LineCursor line) {
    Token number = line.next();
    if (!number.text().matches("[0-9]{1,10}")
        || Long.parseLong(number.text()) > Integer.MAX_VALUE
        || !line.atEnd() && !line.peek().is(Kind.STRING)) {
      reporter.error(
          CCode.BAD_DIRECTIVE,
          number,
          "#line takes a line number, and perhaps a file's name in quotes");
      return;
    }
    String name = line.atEnd() ? directive.fileName() : literals.text(List.of(line.next()));
    directive.file.renumber(frame.lexer.offset(), name, Integer.parseInt(number.text()));
  }
}
