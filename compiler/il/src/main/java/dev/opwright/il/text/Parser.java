package dev.opwright.il.text;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Aggregate.Field;
import dev.opwright.il.Alias;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.IlCode;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Linkage;
import dev.opwright.il.Printer;
import dev.opwright.il.Program;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.link.Checker;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a module of IL text. */
public final class Parser {
  private static final Set<String> OPENERS =
      Set.of(
          "type",
          "data",
          "function",
          "alias",
          "asm",
          "export",
          "thread",
          "common",
          "section",
          "dbgfile",
          "weak",
          "used",
          "noinline",
          "inline",
          "interrupt",
          "naked",
          "constant",
          "align");

  private final Tokens tokens;
  private final TermParser terms;
  private final Diagnostics findings;
  private final Type pointer;
  private final boolean marksLines;
  private final List<Definition> definitions = new ArrayList<>();
  private final Map<Aggregate, Integer> depths = new HashMap<>();
  private String sourceFile = "";

  private Parser(Tokens tokens, Type pointer, boolean marksLines, Diagnostics findings) {
    this.marksLines = marksLines;
    this.tokens = tokens;
    this.terms = new TermParser(tokens);
    this.pointer = pointer;
    this.findings = findings;
  }

  /** Parses and checks. The program is fit for use only if no error was added. */
  public static Program parse(Source source, Diagnostics findings) {
    return parse(source, false, findings);
  }

  /**
   * {@code withLines} marks each instruction with its line, unless a {@code dbgfile} is in force.
   */
  public static Program parse(Source source, boolean withLines, Diagnostics findings) {
    int pointerBits =
        Integer.parseInt(marked(source, Printer.POINTER_MARK, List.of("64", "32", "16"), findings));
    boolean big =
        marked(source, Printer.ORDER_MARK, List.of("little", "big"), findings).equals("big");
    var tokens = new Tokens(new IlLexer().scan(source, findings), findings);
    var parser = new Parser(tokens, Type.pointer(pointerBits), withLines, findings);
    while (!tokens.atEnd()) {
      tokens.recovering(parser::definition, Parser::opensDefinition);
    }
    var program =
        new Program(
            pointerBits,
            big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
            parser.definitions,
            parser.terms.places());
    Checker.check(program, findings);
    return program;
  }

  static boolean opensDefinition(Token token) {
    return token.startsLine() && token.kind() == Kind.WORD && OPENERS.contains(token.text());
  }

  /** What the comments that open the text say after a mark; by default the first choice. */
  private static String marked(
      Source source, String mark, List<String> choices, Diagnostics findings) {
    String key = mark.substring(2);
    String found = null;
    boolean opening = true;
    for (int number = 1; number <= source.lineCount(); number++) {
      String line = source.line(number).strip();
      opening &= line.isEmpty() || line.startsWith("#");
      if (line.startsWith("#")
          && line.substring(1).strip().toLowerCase(Locale.ROOT).startsWith(key)) {
        String value = line.substring(line.indexOf(':') + 1).strip();
        String settled = found != null || opening ? found : choices.getFirst();
        if (choices.contains(value) && (settled == null || settled.equals(value))) {
          found = value;
        } else {
          int start = source.startOfLine(number);
          findings.add(
              Diagnostic.at(
                  IlCode.BAD_MARK,
                  source.span(start, start + source.line(number).length()),
                  choices.contains(value)
                      ? "`" + mark + "` stands once, before the first definition"
                      : "`" + mark + "` takes one of " + String.join(", ", choices)));
        }
      }
    }
    return found == null ? choices.getFirst() : found;
  }

  private void definition() {
    if (tokens.accept("type")) {
      type();
    } else if (tokens.accept("dbgfile")) {
      sourceFile = terms.string();
    } else {
      Linkage linkage = linkage();
      if (tokens.accept("data")) {
        data(linkage);
      } else if (tokens.accept("alias")) {
        definitions.add(
            new Alias(terms.symbol(), linkage, tokens.accept("=") ? terms.symbolUse() : null));
      } else if (tokens.accept("asm")) {
        assembly(linkage);
      } else if (tokens.accept("function")) {
        Function function =
            new FunctionParser(
                    tokens,
                    terms,
                    pointer,
                    sourceFile,
                    marksLines && sourceFile.isEmpty(),
                    findings)
                .parse(linkage);
        if (function != null) {
          definitions.add(function);
        }
      } else {
        throw tokens.expected("`function`, `data` or `type`");
      }
    }
  }

  private void assembly(Linkage linkage) {
    String name = terms.symbol();
    tokens.expect("=");
    Span place = tokens.peek().span();
    definitions.add(
        new InlineAssembly(name, linkage, terms.string(), strings(), strings(), strings(), place));
  }

  private List<String> strings() {
    var strings = new ArrayList<String>();
    tokens.expect("(");
    while (!tokens.accept(")")) {
      if (!strings.isEmpty()) {
        tokens.expect(",");
      }
      strings.add(terms.string());
    }
    return strings;
  }

  private Linkage.@Nullable Attribute attribute() {
    for (Linkage.Attribute attribute : Linkage.Attribute.values()) {
      if (tokens.accept(Printer.spell(attribute))) {
        return attribute;
      }
    }
    return null;
  }

  private Linkage linkage() {
    var attributes = new HashSet<Linkage.Attribute>();
    int alignment = 1;
    boolean exported = false;
    boolean thread = false;
    boolean common = false;
    var section = new ArrayList<String>();
    while (true) {
      if (tokens.accept("export")) {
        exported = true;
      } else if (tokens.accept("thread")) {
        thread = true;
      } else if (tokens.accept("common")) {
        common = true;
      } else if (section.isEmpty() && tokens.accept("section")) {
        section.add(terms.string());
        if (tokens.at(Kind.STRING)) {
          section.add(terms.string());
        }
      } else if (tokens.accept("align")) {
        alignment = terms.alignment();
      } else if (attribute() instanceof Linkage.Attribute attribute) {
        attributes.add(attribute);
      } else {
        return new Linkage(exported, thread, common, section, attributes, alignment);
      }
    }
  }

  private void type() {
    Token name = terms.name(':', "a type");
    String bare = name.text().substring(1);
    // A stand-in, so that a mistake here is not reported again at every use.
    terms.declare(name, Aggregate.opaque(bare, 1, 0));
    tokens.expect("=");
    int alignment = tokens.accept("align") ? terms.alignment() : 1;
    tokens.expect("{");
    if (tokens.at(Kind.NUMBER)) {
      long size = terms.count();
      var members = new ArrayList<Aggregate.Member>();
      while (tokens.accept(",")) {
        members.add(member(size));
      }
      terms.declare(name, Aggregate.placed(bare, alignment, size, members));
      tokens.expect("}");
      return;
    }
    var variants = new ArrayList<List<Field>>();
    while (tokens.accept("{")) {
      variants.add(fields());
    }
    if (variants.isEmpty()) {
      variants.add(fields());
    } else {
      tokens.expect("}");
    }
    Aggregate type = Aggregate.of(bare, alignment, variants);
    checkLimits(name, type);
    terms.declare(name, type);
  }

  private void checkLimits(Token name, Aggregate type) {
    int depth = 1;
    boolean tooLarge = type.size() > Integer.MAX_VALUE;
    for (List<Field> variant : type.variants()) {
      for (Field field : variant) {
        tooLarge |= field.count() * field.element().size() > Integer.MAX_VALUE;
        if (field.element() instanceof Aggregate.Nested(Aggregate inner)) {
          depth = Math.max(depth, depths.getOrDefault(inner, 1) + 1);
        }
      }
    }
    if (tooLarge) {
      throw TermParser.refuse(FileCode.TOO_LARGE, name, "this type is over 2 GiB");
    }
    if (depth > Tokens.MAX_DEPTH) {
      throw TermParser.refuse(
          FileCode.TOO_DEEP, name, "types nest over " + Tokens.MAX_DEPTH + " levels deep");
    }
    depths.put(type, depth);
  }

  private List<Field> fields() {
    var fields = new ArrayList<Field>();
    while (!tokens.at("}")) {
      Aggregate.Element element =
          TermParser.hasSigil(tokens.peek(), ':')
              ? new Aggregate.Nested(terms.aggregate())
              : scalar();
      fields.add(new Field(element, tokens.at(Kind.NUMBER) ? terms.count() : 1));
      if (!tokens.accept(",")) {
        break;
      }
    }
    tokens.expect("}");
    return fields;
  }

  private Aggregate.Member member(long size) {
    Token first = tokens.peek();
    var member = new Aggregate.Member(scalar(), terms.count());
    if (member.offset() + member.scalar().size() > size) {
      throw TermParser.refuse(
          FileCode.TOO_LARGE, first, "this member lies past the end of its type");
    }
    return member;
  }

  private Scalar scalar() {
    for (Scalar scalar : Scalar.values()) {
      if (tokens.accept(Printer.spell(scalar))) {
        return scalar;
      }
    }
    throw tokens.expected("one of `b`, `h`, `w`, `l`, `s` and `d`");
  }

  private void data(Linkage linkage) {
    Token first = tokens.peek();
    String name = terms.symbol();
    Span place = tokens.since(first);
    tokens.expect("=");
    int alignment = tokens.accept("align") ? terms.alignment() : Data.DEFAULT_ALIGNMENT;
    tokens.expect("{");
    var items = new ArrayList<Data.Item>();
    while (!tokens.at("}")) {
      if (tokens.accept("z")) {
        items.add(new Data.Zeros(terms.count()));
      } else {
        Scalar scalar = scalar();
        do {
          items.add(item(scalar));
        } while (!tokens.at(",") && !tokens.at("}"));
      }
      if (!tokens.accept(",")) {
        break;
      }
    }
    tokens.expect("}");
    definitions.add(terms.placed(new Data(name, linkage, alignment, items), place));
  }

  private Data.Item item(Scalar scalar) {
    if (tokens.at(Kind.STRING)) {
      return Data.Text.of(terms.bytes());
    }
    if (TermParser.hasSigil(tokens.peek(), '$')) {
      return new Data.Address(scalar, terms.symbolUse(), tokens.accept("+") ? terms.number() : 0);
    }
    if (!tokens.at(Kind.NUMBER)) {
      throw tokens.expected("a number, a string or a symbol");
    }
    return new Data.Constant(scalar, terms.number());
  }
}
