package dev.opwright.readers.vadl.parse;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.parse.Def.PartKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses a file's sections, and passes over what Opwright has no use for. */
public final class VadlParser {
  /** After a mistake, parsing goes on at a line that starts with one of these. */
  private static final Set<String> STARTS =
      Set.of(
          "constant",
          "using",
          "function",
          "relocation",
          "enumeration",
          "format",
          "program",
          "alias",
          "register",
          "memory",
          "instruction",
          "pseudo",
          "exception",
          "encoding",
          "assembly",
          "application",
          "processor",
          "micro");

  private final Tokens in;
  private final ExParser terms;
  private final DefParser definitions;
  private final Diagnostics findings;

  private VadlParser(List<Token> tokens, Diagnostics findings) {
    this.in = new Tokens(tokens, findings);
    this.terms = new ExParser(in, tokens);
    this.definitions = new DefParser(in, terms);
    this.findings = findings;
  }

  /** Takes tokens that hold no macros. */
  public static List<Def.Item> parse(List<Token> tokens, Diagnostics findings) {
    return new VadlParser(new ArrayList<>(tokens), findings).items(null, tokens.size() - 1);
  }

  /** The items of a section, or of the file, up to the token at {@code end}. */
  private List<Def.Item> items(@Nullable PartKind kind, int end) {
    var items = new ArrayList<Def.Item>();
    while (in.position() < end) {
      in.recovering(
          () -> {
            var annotations = new ArrayList<Def.Annotation>();
            while (in.at("[")) {
              annotations.add(annotation());
            }
            for (Def def : definitions(kind)) {
              items.add(new Def.Item(annotations, def));
            }
          },
          token -> in.position() >= end || (token.startsLine() && startsDefinition(token)));
    }
    return items;
  }

  private boolean startsDefinition(Token token) {
    return token.kind() == Kind.WORD
        && STARTS.contains(token.text())
        && in.peek(1).kind() == Kind.WORD;
  }

  private Def.Annotation annotation() {
    Token first = in.peek();
    int end = closing("[", "]");
    in.next();
    boolean equation = in.peek(1).is("(");
    String name = equation ? "const" : terms.words();
    Ex value =
        Annotations.hasExpression(name) && (equation || in.accept(":")) ? terms.expression() : null;
    if (value == null) {
      in.rewind(end);
    }
    in.expect("]");
    return new Def.Annotation(in.since(first), name, value);
  }

  private List<Def> definitions(@Nullable PartKind kind) {
    List<Def> own =
        switch (kind) {
          case null -> section();
          case INSTRUCTION_SET -> unusedInInstructionSet();
          case ABI -> inAbi();
          case ASSEMBLY -> inAssembly();
          case PROCESSOR -> inProcessor();
        };
    if (own != null) {
      return own;
    }
    Def common = definitions.definition();
    if (common == null) {
      throw in.expected("a definition");
    }
    return List.of(common);
  }

  private @Nullable List<Def> section() {
    Token first = in.peek();
    if (in.accept("instruction", "set", "architecture")) {
      return part(PartKind.INSTRUCTION_SET);
    }
    if (in.accept("application", "binary", "interface")) {
      return part(PartKind.ABI);
    }
    if (in.peek(2).kind() == Kind.WORD && in.accept("assembly", "description")) {
      return part(PartKind.ASSEMBLY);
    }
    if (in.accept("processor") || in.accept("micro", "processor")) {
      return part(PartKind.PROCESSOR);
    }
    if (in.accept("micro", "architecture")) {
      return skipped(in.since(first), "the microarchitecture");
    }
    return in.accept("process") ? skipped(first.span(), "processes") : userMode();
  }

  private @Nullable List<Def> userMode() {
    Token first = in.peek();
    return in.accept("user", "mode", "emulation")
        ? skipped(in.since(first), "user mode emulation")
        : null;
  }

  private List<Def> part(PartKind kind) {
    Ex.Name name = terms.identifier();
    var bases = new ArrayList<Ex.Name>();
    while (in.accept("extending")
        || in.accept("implements")
        || in.accept("for")
        || in.accept("with")) {
      bases.addAll(in.separated(",", terms::name));
    }
    in.expect("=");
    int end = closing("{", "}");
    in.next();
    List<Def.Item> items = items(kind, end);
    in.rewind(end + 1);
    return List.of(new Def.Part(name, kind, bases, items));
  }

  private @Nullable List<Def> unusedInInstructionSet() {
    Token first = in.peek();
    if (in.accept("operation")) {
      return skipped(first.span(), "operation sets");
    }
    if (in.accept("process")) {
      return skipped(first.span(), "processes");
    }

    if (in.at("group") && !in.peek(1).is("counter")) {
      throw IsaCode.UNSUPPORTED.refusal(
          first.span(),
          "VLIW groups are not supported",
          "without the group, its instructions run one after the other");
    }
    return null;
  }

  private @Nullable List<Def> inAbi() {
    Token first = in.peek();
    if (in.accept("constant", "sequence") || in.accept("register", "adjustment", "sequence")) {
      return skipped(in.since(first), AbiParser.HINTS);
    }
    boolean own =
        in.at("function", "argument") || (in.at("pseudo") && !in.peek(1).is("instruction"));
    if (!in.at(Kind.WORD) || (STARTS.contains(first.text()) && !own)) {
      return null;
    }
    return List.of(new AbiParser(in, terms, findings).line());
  }

  private @Nullable List<Def> inAssembly() {
    Token first = in.peek();
    if (in.accept("grammar")) {
      return skipped(first.span(), "the assembly grammar");
    }
    if (!in.accept("modifiers") && !in.accept("directives")) {
      return null;
    }
    in.expect("=");
    in.expect("{");
    var mappings = new ArrayList<Def>();
    while (!in.accept("}")) {
      Ex.Quoted text = terms.quoted();
      in.expect("->");
      mappings.add(new Def.Mapping(first.is("modifiers"), text, terms.name()));
      in.accept(",");
    }
    return mappings;
  }

  private @Nullable List<Def> inProcessor() {
    Token first = in.peek();
    if (in.accept("reset")) {
      return List.of(new Def.Reset(definitions.body(false)));
    }
    if (in.accept("memory", "region")) {
      Span span = in.since(first);
      if (in.at("[")) {
        annotation();
      }
      terms.identifier();
      in.expect("in");
      terms.name();
      if (in.at("=")) {
        definitions.body(false);
      }
      return List.of(new Def.Skipped(span, "memory regions"));
    }
    if (in.accept("start") || in.accept("stop")) {
      if (in.accept("with", "@")) {
        terms.name();
      }
      in.expect("=");
      terms.expression();
      return List.of(new Def.Skipped(first.span(), "the start and stop of a simulation"));
    }
    return in.accept("firmware") || in.accept("startup")
        ? skipped(first.span(), "firmware")
        : userMode();
  }

  /** Passes over a header and the braces after it. */
  private List<Def> skipped(Span span, String what) {
    String name = in.at(Kind.WORD) ? in.peek().text() : "";
    while (!in.atEnd() && !in.at("{")) {
      in.next();
    }
    in.enclosed("{", "}");
    return List.of(new Def.Skipped(span, what, name));
  }

  /** The position of the bracket that closes the next one. If there is none, parsing ends. */
  private int closing(String open, String close) {
    int start = in.position();
    int end = start + in.enclosed(open, close).size() + 1;
    in.rewind(start);
    return end;
  }
}
