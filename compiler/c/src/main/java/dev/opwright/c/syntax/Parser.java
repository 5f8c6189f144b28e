package dev.opwright.c.syntax;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Reporter;
import dev.opwright.c.preprocess.Token;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Parses a translation unit, and the declarations in it. */
public final class Parser {
  /** The types that are declared before any source, which may hide them. */
  public static final String BOOL = "bool";

  public static final String VA_LIST = "__builtin_va_list";

  final Cursor in;
  final TypeParser types;
  final ExpressionParser expressions;
  final StatementParser statements;

  public Parser(Supplier<Token> tokens, Reporter reporter) {
    in = new Cursor(tokens, reporter);
    types = new TypeParser(this, in);
    expressions = new ExpressionParser(this, in);
    statements = new StatementParser(this, in);
    in.names.declare(BOOL, true);
    in.names.declare(VA_LIST, true);
    in.names.open();
  }

  /** Parses text of the compiler's own, in which {@code typeNames} are types. */
  public static TypeOrExpression fragment(
      List<Token> tokens, Set<String> typeNames, Reporter reporter) {
    Iterator<Token> rest = tokens.iterator();
    Token end = tokens.getLast().as(Kind.END, "the end");
    var parser = new Parser(() -> rest.hasNext() ? rest.next() : end, reporter);
    typeNames.forEach(name -> parser.in.names.declare(name, true));
    return parser.types.typeOrExpression();
  }

  public List<Declaration> unit() {
    var declarations = new ArrayList<Declaration>();
    while (!in.at(Kind.END)) {
      Cursor.Checkpoint start = in.checkpoint();
      try {
        if (in.at(Kind.ASM)) {
          declarations.add(new Declaration.FileAssembly(statements.assembly()));
        } else if (in.at(Kind.RIGHT_BRACE) && in.reporter.errorCount() > 0) {
          in.next();
        } else if (!in.accept(Kind.SEMICOLON) && !in.accept(Kind.EXTENSION)) {
          declarations.add(declaration(true, List.of()));
        }
      } catch (Cursor.Abandon _) {
        in.recover(start);
      }
    }
    return declarations;
  }

  /** Takes the attributes that have been read before it. */
  Declaration declaration(boolean inFile, List<Attribute> attributes) {
    if (in.at(Kind.STATIC_ASSERT)) {
      return staticAssertion();
    }
    if (!types.startsDeclaration()
        && !in.at(Kind.NAME)
        && !in.at(Kind.STAR)
        && !in.at(Kind.LEFT_PAREN)
        && !types.atAttribute()) {
      throw in.expected("a declaration");
    }
    Specifiers specifiers = types.specifiers(attributes);
    var items = new ArrayList<Declaration.Item>(1);
    if (!in.at(Kind.SEMICOLON) && !lacksSemicolon(specifiers)) {
      do {
        Declarator declarator = types.declarator(TypeParser.Naming.REQUIRED);
        in.names.declare(declarator.at().text(), specifiers.has(Kind.TYPEDEF));
        if (items.isEmpty()
            && declarator.function() instanceof Declarator.FunctionStep function
            && (in.at(Kind.LEFT_BRACE)
                || !function.names().isEmpty() && types.startsDeclaration())) {
          if (!inFile) {
            in.reporter.error(
                CCode.UNSUPPORTED,
                declarator.at(),
                "a function inside another is not supported",
                "move it out, or close the one before it with `}`");
          }
          return definition(specifiers, declarator, function);
        }
        items.add(
            new Declaration.Item(
                declarator, in.accept(Kind.ASSIGN) ? expressions.initial() : null, null));
      } while (in.accept(Kind.COMMA));
    }
    in.expect(Kind.SEMICOLON);
    return new Declaration.Names(specifiers, items);
  }

  /** Whether another declaration follows straight after the braces of a type. */
  private boolean lacksSemicolon(Specifiers specifiers) {
    return specifiers.named() != null && !in.at(Kind.NAME) && types.startsDeclaration();
  }

  Declaration staticAssertion() {
    Token at = in.next();
    in.expect(Kind.LEFT_PAREN);
    Expression test = expressions.conditional();
    List<Token> message = in.accept(Kind.COMMA) ? in.strings() : List.of();
    in.expect(Kind.RIGHT_PAREN);
    in.expect(Kind.SEMICOLON);
    return new Declaration.StaticAssertion(at, test, message);
  }

  private Declaration definition(
      Specifiers specifiers, Declarator declarator, Declarator.FunctionStep function) {
    in.enter();
    in.names.open();
    for (Token name : function.names()) {
      in.names.declare(name.text(), false);
    }
    for (TypeName parameter : function.parameters()) {
      if (parameter.declarator().isNamed()) {
        in.names.declare(parameter.declarator().at().text(), false);
      }
    }
    var parameters = new ArrayList<Declaration.Names>();
    while (!in.at(Kind.LEFT_BRACE)) {
      if (!types.startsDeclaration()
          || !(declaration(false, List.of()) instanceof Declaration.Names names)) {
        throw in.expected("`{`");
      }
      parameters.add(names);
    }
    Statement.Compound body = statements.compound();
    in.names.close();
    in.leave();
    return new Declaration.FunctionDefinition(specifiers, declarator, parameters, body);
  }
}
