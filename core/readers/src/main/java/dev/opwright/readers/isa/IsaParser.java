package dev.opwright.readers.isa;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.isa.model.Description.Directive.Effect;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Declaration.Parameter;
import dev.opwright.readers.syntax.DescriptionFile;
import dev.opwright.readers.syntax.Statement;
import dev.opwright.readers.syntax.Statement.Block;
import dev.opwright.readers.syntax.Term;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;

/** Parses a description's declarations, and goes on at the next one after a mistake. */
public final class IsaParser {
  /** The words that start a declaration. */
  public static final List<String> KEYWORDS =
      List.of(
          ("const type memory ports register hidden input counter view fn operand format rule"
               + " modifier option mode on interrupt timer alias literal directive map skipped for"
               + " if host device abi elf assembly section unit unknown remove replace fallback")
              .split(" "));

  /** Those that may follow {@code replace}. */
  private static final List<String> REPLACEABLE = KEYWORDS.subList(0, KEYWORDS.indexOf("alias"));

  private final Tokens tokens;
  private final TermParser terms;
  private final StatementParser statements;
  private final VariantParser variants;

  private IsaParser(Source source, Diagnostics findings) {
    tokens = new Tokens(IsaLexer.INSTANCE.scan(source, findings), findings);
    terms = new TermParser(tokens);
    statements = new StatementParser(tokens, terms);
    variants = new VariantParser(tokens, terms, statements, new TemplateParser(findings));
  }

  public static DescriptionFile parse(Source source, Diagnostics findings) {
    return new IsaParser(source, findings).file();
  }

  private DescriptionFile file() {
    var names = new ArrayList<>(List.of(new Term.Name(tokens.peek().span(), "unnamed")));
    var parents = new ArrayList<Term.Text>();
    tokens.recovering(
        () -> {
          if (!tokens.accept("isa")) {
            throw tokens.expected("`isa` and the description's name");
          }
          Term.Text name = fileName();
          names.add(new Term.Name(name.span(), name.text()));
          if (tokens.accept("extends")) {
            parents.addAll(tokens.separated(",", this::fileName));
          }
        },
        Token::startsLine);
    var declarations = new ArrayList<Declaration>();
    while (!tokens.atEnd()) {
      recoveringDeclaration(declarations);
    }
    return new DescriptionFile(names.getLast(), parents, declarations, statements.traps);
  }

  /** A string, or a name that may start with a digit and hold dashes and dots. */
  private Term.Text fileName() {
    if (tokens.at(Kind.STRING)) {
      return terms.text("a path");
    }
    Token first = tokens.at(Kind.NUMBER) ? tokens.next() : tokens.expect(Kind.WORD, "a name");
    while (!tokens.peek().spaced() && !tokens.at(",")) {
      tokens.next();
    }
    return new Term.Text(tokens.since(first), tokens.since(first).text());
  }

  private void recoveringDeclaration(List<Declaration> out) {
    int column = tokens.peek().span().column();
    tokens.recovering(
        () -> declaration(out),
        token ->
            token.startsLine()
                && (token.span().column() < column
                    || (token.span().column() == column && token.kind() != Kind.SYMBOL)));
  }

  private List<Declaration> declarations() {
    tokens.expect("{");
    tokens.enter();
    var body = new ArrayList<Declaration>();
    while (!tokens.accept("}")) {
      if (tokens.atEnd()) {
        throw tokens.expected("`}`");
      }
      if (!tokens.accept("|") && !tokens.accept(";")) {
        recoveringDeclaration(body);
      }
    }
    tokens.leave();
    return body;
  }

  private void declaration(List<Declaration> out) {
    if (tokens.at("replace")
        && REPLACEABLE.contains(tokens.peek(1).text())
        && tokens.peek(1).kind() == Kind.WORD) {
      tokens.next();
      var marked = new ArrayList<Declaration>();
      declaration(marked);
      marked.forEach(it -> out.add(new Declaration.Replace(it)));
      return;
    }
    if (tokens.at(Kind.STRING) || tokens.at("@") || tokens.at("replace") || tokens.at("fallback")) {
      out.add(variants.variant());
      return;
    }
    Token keyword = tokens.expect(Kind.WORD, "a declaration");
    switch (keyword.text()) {
      case "register" -> registers(Register.Kind.VISIBLE, out);
      case "input" -> registers(Register.Kind.INPUT, out);
      case "device" -> {
        if (tokens.at("register") && !tokens.peek(1).is("{")) {
          tokens.next();
          registers(Register.Kind.DEVICE, out);
        } else {
          out.add(single(keyword));
        }
      }
      case "hidden" -> {
        tokens.expect("register");
        registers(Register.Kind.HIDDEN, out);
      }
      default -> out.add(single(keyword));
    }
  }

  private Declaration single(Token keyword) {
    return switch (keyword.text()) {
      case "const", "type" -> new Declaration.Constant(terms.name("a name"), after("="));
      case "memory", "ports" -> memory(keyword.is("ports"));
      case "counter" ->
          new Declaration.Counter(
              terms.name("the counter's name"),
              type(),
              tokens.accept("in") ? terms.name("a memory") : null);
      case "view" -> view();
      case "fn" -> function(terms.name("the function's name"));
      case "operand" -> operand();
      case "format" -> format();
      case "rule" -> rule();
      case "alias" -> variants.alias();
      case "literal" -> new Declaration.Literal(variants.alias());
      case "directive" -> directive();
      case "map" -> mapping();
      case "mode" ->
          new Declaration.Mode(
              terms.name("a name"),
              tokens.accept("=") ? terms.term() : null,
              textAfter("on"),
              textAfter("off"));
      case "timer" ->
          new Declaration.Timer(
              terms.name("a name"), after("when"), after("at"), statements.block());
      case "skipped" ->
          new Declaration.SkipCycles(soleParameter("a name for the cells"), after("cycles"));
      case "modifier" -> modifier();
      case "option" ->
          new Declaration.Option(terms.name("a name"), textAfter("on"), textAfter("off"));
      case "for" -> new Declaration.For(terms.loopNames(), terms.termOrRange(), declarations());
      case "if" -> conditional();
      case "on" -> new Declaration.Hook(terms.name("an event"), statements.block());
      case "interrupt" ->
          new Declaration.Interrupt(terms.name("a name"), after("when"), statements.block());
      case "host", "device" -> {
        String name = terms.name("the " + keyword.text() + "'s name").text();
        yield section(
            new Term.Name(
                tokens.since(keyword), keyword.text() + " " + name.toLowerCase(Locale.ROOT)));
      }
      case "section" -> section(terms.name("the section's name"));
      case "abi", "elf", "assembly" -> section(new Term.Name(keyword.span(), keyword.text()));
      case "unit" -> new Declaration.Unit(terms.postfix());
      case "unknown" ->
          new Declaration.UnknownLength(soleParameter("a name for the first word"), after("="));
      case "remove" -> new Declaration.Remove(terms.text("the instruction's spelling"));
      default ->
          throw FileCode.SYNTAX.refusal(
              keyword.span(),
              keyword.describe() + " starts no declaration",
              Suggestions.didYouMean(
                  keyword.text(), KEYWORDS, "an instruction starts with its template, in quotes"));
    };
  }

  private Term after(String mark) {
    tokens.expect(mark);
    return terms.termOrRange();
  }

  private String textAfter(String word) {
    tokens.expect(word);
    return terms.text("the line that turns it " + word).text();
  }

  private Term type() {
    tokens.expect(":");
    return terms.postfix();
  }

  private Declaration memory(boolean ports) {
    Term.Name name = terms.name("the memory's name");
    if (!(type() instanceof Term.Index shape)) {
      throw tokens.expected("the address type in brackets, as in u8[u16]");
    }
    boolean big = !tokens.accept("little") && tokens.accept("big");
    ByteOrder order = big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    return new Declaration.Memory(name, shape.of(), shape.index(), order, ports);
  }

  private void registers(Register.Kind kind, List<Declaration> out) {
    List<Term.Name> names = tokens.separated(",", () -> terms.name("a register's name"));
    Term type = type();
    List<Statement> hardwired = tokens.at("{") ? statements.block().statements() : List.of();
    for (Term.Name name : names) {
      out.add(
          type instanceof Term.Index file
              ? new Declaration.State(name, file.of(), file.index(), kind, hardwired)
              : new Declaration.State(name, type, null, kind, hardwired));
    }
  }

  private Declaration view() {
    Term.Name name = terms.name("the view's name");
    Parameter index = null;
    if (tokens.accept("[")) {
      index = parameter();
      tokens.expect("]");
    }
    Term type = tokens.at(":") || index != null ? type() : null;
    if (type == null || (index == null && !tokens.at("{"))) {
      return new Declaration.View(name, type, after("="));
    }
    tokens.expect("{");
    tokens.expect("get");
    List<Parameter> parameters = index == null ? List.of() : List.of(index);
    var get = new Declaration.Function(name, parameters, type, body());
    Declaration.Function set = null;
    tokens.accept(";");
    if (tokens.accept("set")) {
      tokens.expect("(");
      var withValue = new ArrayList<>(parameters);
      withValue.add(new Parameter(terms.name("a name for the value"), type, false));
      tokens.expect(")");
      set = new Declaration.Function(name, withValue, null, statements.block());
    }
    tokens.expect("}");
    return new Declaration.Accessors(name, index, type, get, set);
  }

  private Parameter parameter() {
    boolean byReference = tokens.peek(1).kind() == Kind.WORD && tokens.accept("ref");
    return new Parameter(terms.name("a name"), tokens.at(":") ? type() : null, byReference);
  }

  private List<Parameter> parameters() {
    tokens.expect("(");
    List<Parameter> parameters = terms.listUntil(")", this::parameter);
    var seen = new HashSet<String>();
    for (Parameter parameter : parameters) {
      if (!seen.add(parameter.name().text()) && !parameter.name().text().equals("_")) {
        throw twice(parameter.name().span(), parameter.name().text());
      }
    }
    return parameters;
  }

  static Refusal twice(Span span, String word) {
    return IsaCode.DUPLICATE.refusal(span, "`" + word + "` is given twice", "keep one of them");
  }

  private Declaration.Function function(Term.Name name) {
    return new Declaration.Function(name, parameters(), tokens.at(":") ? type() : null, body());
  }

  private Block body() {
    if (!tokens.accept("=")) {
      return statements.block();
    }
    Term value = terms.term();
    return new Block(value.span(), List.of(new Statement.Return(value.span(), value)));
  }

  private Declaration operand() {
    Term.Name name = terms.name("the operand's name");
    List<Parameter> fields = parameters();
    Term value = tokens.accept("=") ? terms.term() : null;
    var conditions = new ArrayList<Term>();
    var written = new ArrayList<Declaration.Way>();
    Term preference = null;
    Declaration.Function encoder = null;
    while (true) {
      if (tokens.accept("where")) {
        conditions.add(terms.term());
      } else if (tokens.accept("written")) {
        do {
          written.add(way());
        } while (tokens.accept("|"));
      } else if ((preference != null && tokens.at("prefer"))
          || (encoder != null && tokens.at("encode"))) {
        throw twice(tokens.peek().span(), tokens.peek().text());
      } else if (tokens.accept("prefer")) {
        preference = terms.term();
      } else if (tokens.at("encode")) {
        encoder = function(terms.name("encode"));
      } else {
        return new Declaration.Operand(
            name, fields, value, conditions, written, preference, encoder);
      }
    }
  }

  private Declaration.Way way() {
    Token first = tokens.peek();
    if (tokens.accept("list")) {
      String separator = tokens.at(Kind.STRING) ? terms.text("a separator").text() : null;
      tokens.expect("(");
      return new Declaration.Way.Members(
          first.span(), terms.listUntil(")", this::nameEntry), separator);
    } else if (!tokens.accept("names")) {
      return new Declaration.Way.Spelled(variants.template());
    }
    tokens.expect("(");
    return new Declaration.Way.Names(terms.listUntil(")", this::nameEntry));
  }

  private Declaration.NameEntry nameEntry() {
    Token first = tokens.peek();
    String text =
        tokens.at(Kind.STRING) ? terms.text("a name").text() : terms.name("a name").text();
    Term value = tokens.accept(":") ? terms.term() : null;
    return new Declaration.NameEntry(first.span(), first.is("_") ? null : text, value);
  }

  private Declaration format() {
    Term.Name name = terms.name("the format's name");
    Term type = type();
    tokens.expect("{");
    var fields = new ArrayList<Declaration.FormatField>();
    while (!tokens.accept("}")) {
      Term.Name field = terms.name("a field's name");
      Term fieldType = tokens.at(":") ? type() : null;
      var positions = new ArrayList<Term>();
      do {
        positions.add(terms.termOrRange());
      } while (tokens.accept(",") && !startsField());
      tokens.accept(";");
      fields.add(new Declaration.FormatField(field, fieldType, positions));
    }
    return new Declaration.Format(name, type, fields);
  }

  private boolean startsField() {
    Token second = tokens.peek(1);
    return tokens.at("}")
        || (tokens.at(Kind.WORD) && (second.is(":") || second.kind() == Kind.NUMBER));
  }

  private Declaration rule() {
    Term.Name name = terms.name("the rule's name");
    List<Term.Name> parameters =
        tokens.accept("(") ? terms.listUntil(")", () -> terms.name("a parameter")) : List.of();
    Term type = tokens.at(":") ? type() : null;
    if (tokens.at("{")) {
      return new Declaration.Rule(name, parameters, type, declarations());
    }
    tokens.expect("=");
    tokens.accept("|");
    var listed = new ArrayList<Declaration>();
    do {
      listed.add(variants.variant());
    } while (tokens.accept("|"));
    return new Declaration.Rule(name, parameters, type, listed);
  }

  private Declaration modifier() {
    Term.Text name = terms.text("the modifier's spelling, in quotes");
    tokens.expect("(");
    Parameter parameter = parameter();
    tokens.expect(")");
    Term value = after("=");
    return new Declaration.Modifier(
        name, parameter, tokens.accept("where") ? terms.term() : null, value);
  }

  private Declaration conditional() {
    tokens.enter();
    Term condition = terms.term();
    List<Declaration> then = declarations();
    List<Declaration> otherwise = List.of();
    if (tokens.accept("else")) {
      otherwise = tokens.accept("if") ? List.of(conditional()) : declarations();
    }
    tokens.leave();
    return new Declaration.If(condition, then, otherwise);
  }

  private Declaration section(Term.Name title) {
    tokens.expect("{");
    var entries = new ArrayList<Declaration.Entry>();
    while (!tokens.accept("}")) {
      Term.Name key = terms.name("a key");
      boolean adds = tokens.accept("+=");
      if (!adds) {
        tokens.expect(":");
      }
      entries.add(
          !adds && tokens.at("{")
              ? new Declaration.Entry(key, List.of(), statements.block())
              : new Declaration.Entry(key, sectionValues(), null, adds));
      tokens.accept(";");
    }
    return new Declaration.Section(title, entries);
  }

  private List<Term> sectionValues() {
    var values = new ArrayList<Term>();
    do {
      values.add(terms.term());
    } while (tokens.accept(",") && !tokens.at("}") && !tokens.peek(1).is(":"));
    return values;
  }

  private Term.Name soleParameter(String what) {
    tokens.expect("(");
    Term.Name name = terms.name(what);
    tokens.expect(")");
    return name;
  }

  private Declaration mapping() {
    if (!(terms.postfix() instanceof Term.Index cell)) {
      throw tokens.expected("an address in brackets, as in data[0x5F]");
    }
    return new Declaration.Mapping(cell, after("="));
  }

  private Declaration directive() {
    List<Term.Text> spellings = tokens.separated("|", () -> terms.text("the directive, in quotes"));
    if (!tokens.accept("=")) {
      return new Declaration.Directive(spellings, Effect.NONE, "");
    }
    for (Effect effect : List.of(Effect.FUNCTION, Effect.POOL, Effect.NICKNAME, Effect.FORGET)) {
      if (tokens.accept(effect.name().toLowerCase(Locale.ROOT))) {
        return new Declaration.Directive(spellings, effect, "");
      }
    }
    if (tokens.accept("error")) {
      return new Declaration.Directive(
          spellings, Effect.ERROR, terms.text("what to do instead, in quotes").text());
    }
    return new Declaration.Directive(
        spellings,
        Effect.STATEMENT,
        terms
            .text("`function`, `pool`, `nickname`, `forget`, `error` or a statement in quotes")
            .text());
  }
}
