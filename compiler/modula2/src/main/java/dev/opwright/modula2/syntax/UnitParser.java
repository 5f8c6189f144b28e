package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.modula2.codes.Modula2Code;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses one file: its heading, imports and declarations. */
public final class UnitParser {
  private static final Set<String> SECTIONS =
      Set.of(
          "CONST",
          "TYPE",
          "VAR",
          "PROCEDURE",
          "MODULE",
          "BEGIN",
          "END",
          "FROM",
          "IMPORT",
          "EXPORT");

  private final Tokens tokens;
  private final Diagnostics findings;
  private final ExpressionParser expressions;
  private final TypeParser types;
  private final StatementParser statements;
  private final List<Name> withPriority = new ArrayList<>();
  private boolean definition;

  private UnitParser(Tokens tokens, boolean iso, Diagnostics findings) {
    this.tokens = tokens;
    this.findings = findings;
    expressions = new ExpressionParser(tokens, findings, iso);
    types = new TypeParser(tokens, expressions);
    statements = new StatementParser(tokens, expressions, findings);
  }

  /** The unit, or null if it has mistakes. Whatever follows its final period is ignored. */
  public static @Nullable Unit parse(Source source, boolean iso, Diagnostics findings) {
    var scanning = new Diagnostics();
    List<Token> scanned =
        new Modula2Lexer().scan(source, scanning).stream().map(UnitParser::asBytes).toList();
    var parsing = new Diagnostics();
    var tokens = new Tokens(scanned, parsing);
    Unit unit = null;
    try {
      unit = new UnitParser(tokens, iso, parsing).unit();
    } catch (Refusal refusal) {
      // After an earlier mistake the nesting is in doubt, and this one is likely its echo.
      if (!parsing.hasErrors()) {
        parsing.addAll(refusal.findings());
      }
    }
    int end = unit == null ? source.text().length() : tokens.previous().span().end();
    List<Diagnostic> mistakes =
        scanning.sorted().stream()
            .filter(
                finding ->
                    !(finding instanceof Diagnostic.AtPlace placed) || placed.span().start() < end)
            .toList();
    findings.addAll(mistakes.isEmpty() ? parsing.sorted() : mistakes);
    return mistakes.isEmpty() && !parsing.hasErrors() ? unit : null;
  }

  /** A string stands for its bytes in the file, one character for each. */
  private static Token asBytes(Token token) {
    if (token.kind() != Token.Kind.STRING) {
      return token;
    }
    String bytes = new String(Source.bytes(token.text()), StandardCharsets.ISO_8859_1);
    return new Token(token.kind(), bytes, token.span(), token.startsLine(), token.spaced());
  }

  private Unit unit() {
    definition = tokens.accept("DEFINITION");
    Unit.Kind kind =
        definition
            ? Unit.Kind.DEFINITION
            : tokens.accept("IMPLEMENTATION") ? Unit.Kind.IMPLEMENTATION : Unit.Kind.PROGRAM;
    tokens.expect("MODULE");
    boolean foreign = definition && tokens.accept("FOR");
    if (foreign) {
      if (tokens.at(Token.Kind.STRING) && !tokens.peek().text().equals("C")) {
        throw tokens.expected("\"C\"");
      }
      tokens.expect(Token.Kind.STRING, "\"C\"");
    }
    Name name = moduleName();
    List<Declaration.Import> imports = imports();
    if (definition && tokens.accept("EXPORT")) {
      // Older reports list the exports; since PIM3 a definition module exports everything.
      qualification();
      expressions.names();
      tokens.expect(";");
    }
    Declaration.Block block = block(name, true);
    tokens.expect(".");
    return new Unit(kind, name, foreign, imports, block, List.copyOf(withPriority));
  }

  /** The rest of a module's heading. */
  private Name moduleName() {
    Name name = expressions.name();
    if (tokens.accept("[")) {
      withPriority.add(name);
      expressions.expression();
      tokens.expect("]");
    }
    semicolon();
    return name;
  }

  private boolean qualification() {
    return !tokens.accept("UNQUALIFIED") && tokens.accept("QUALIFIED");
  }

  private List<Declaration.Import> imports() {
    var imports = new ArrayList<Declaration.Import>();
    while (tokens.at("FROM") || tokens.at("IMPORT")) {
      item(
          () -> {
            Name from = tokens.accept("FROM") ? expressions.name() : null;
            tokens.expect("IMPORT");
            imports.add(new Declaration.Import(from, expressions.names()));
          });
    }
    return imports;
  }

  private Declaration.Block block(Name name, boolean ofModule) {
    tokens.enter();
    var declarations = new ArrayList<Declaration>();
    while (declaration(declarations)) {
      tokens.accept(";");
    }
    boolean begun = !definition && tokens.accept("BEGIN");
    Declaration.Body body = begun ? statements.body() : Declaration.Body.EMPTY;
    Declaration.Body finalization =
        ofModule && !definition && tokens.accept("FINALLY")
            ? statements.body()
            : Declaration.Body.EMPTY;
    if (!begun && !tokens.at("END")) {
      throw tokens.expected(
          definition ? "a declaration or `END`" : "a declaration, `BEGIN` or `END`");
    }
    Span end = tokens.expect("END").span();
    if (!expressions.atName()) {
      throw tokens.expected("`" + name.text() + "`");
    }
    Name closing = expressions.name();
    if (!closing.text().equals(name.text())) {
      findings.add(
          Diagnostic.at(
              Modula2Code.END_NAME,
              closing.span(),
              "this END closes `" + name.text() + "`, not `" + closing.text() + "`"));
    }
    tokens.leave();
    return new Declaration.Block(declarations, body, finalization, end);
  }

  private boolean declaration(List<Declaration> all) {
    if (tokens.accept("CONST")) {
      section(
          () -> {
            Name name = expressions.name();
            tokens.expect("=");
            all.add(new Declaration.Constant(name, expressions.expression()));
          });
    } else if (tokens.accept("TYPE")) {
      section(
          () -> {
            Name name = expressions.name();
            boolean opaque = definition && tokens.at(";");
            if (!opaque) {
              tokens.expect("=");
            }
            all.add(new Declaration.TypeDefinition(name, opaque ? null : types.type()));
          });
    } else if (tokens.accept("VAR")) {
      section(() -> variables(all));
    } else if (tokens.accept("PROCEDURE")) {
      all.add(procedure());
    } else if (!definition && tokens.accept("MODULE")) {
      all.add(localModule());
    } else {
      return false;
    }
    return true;
  }

  private void section(Runnable entry) {
    while (expressions.atName()
        && !(tokens.at("FINALLY") && tokens.peek(1).kind() == Token.Kind.WORD)) {
      item(entry);
    }
  }

  /** Parses up to a semicolon; after a mistake, skips to the one that ends the item. */
  private void item(Runnable entry) {
    int start = tokens.position();
    if (tokens.recovering(
        () -> {
          entry.run();
          semicolon();
        },
        _ -> true)) {
      return;
    }
    tokens.rewind(start + 1);
    int depth = 0;
    while (!tokens.atEnd()
        && !tokens.at("BEGIN")
        && (depth > 0 || !(tokens.accept(";") || atSection()))) {
      Token token = tokens.next();
      if (token.is("RECORD") || token.is("CASE")) {
        depth++;
      } else if (token.is("END")) {
        depth--;
      }
    }
  }

  private boolean atSection() {
    return tokens.at(Token.Kind.WORD)
        && tokens.peek().startsLine()
        && SECTIONS.contains(tokens.peek().text());
  }

  /** A semicolon that is missing at the end of a line is reported, and the parse goes on. */
  private void semicolon() {
    if (!tokens.at(";") && tokens.peek().startsLine()) {
      findings.addAll(tokens.expected("`;`").findings());
    } else {
      tokens.expect(";");
    }
  }

  private void variables(List<Declaration> all) {
    var names = new ArrayList<Name>();
    var addresses = new HashMap<Name, Expression>();
    do {
      names.add(expressions.name());
      if (tokens.accept("[")) {
        addresses.put(names.getLast(), expressions.expression());
        tokens.expect("]");
      }
    } while (tokens.accept(","));
    tokens.expect(":");
    TypeExpression type = types.type();
    for (Name name : names) {
      all.add(
          new Declaration.Storage(name, addresses.isEmpty() ? null : addresses.get(name), type));
    }
  }

  private Declaration procedure() {
    Name name = expressions.name();
    TypeExpression.Heading heading = types.heading(true, name.span());
    semicolon();
    if (definition) {
      return new Declaration.Subroutine(name, heading, null);
    }
    Declaration.Block block = tokens.accept("FORWARD") ? null : block(name, false);
    semicolon();
    return new Declaration.Subroutine(name, heading, block);
  }

  private Declaration localModule() {
    Name name = moduleName();
    List<Declaration.Import> imports = imports();
    List<Name> exports = List.of();
    boolean qualified = false;
    if (tokens.accept("EXPORT")) {
      qualified = qualification();
      exports = expressions.names();
      semicolon();
    }
    Declaration.Block block = block(name, true);
    semicolon();
    return new Declaration.LocalModule(name, imports, exports, qualified, block);
  }
}
