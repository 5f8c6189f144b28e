package dev.opwright.readers.vadl.macros;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.macros.Fragment.Bindings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Takes the imports and macros out of one file. Afterwards its tokens hold no {@code $}, no model
 * and no syntax type.
 */
public final class Expander {
  /**
   * A file without macros.
   *
   * @param tokens end with one of kind END
   * @param models what it offers to those that import it
   * @param defined the names of its models, in whichever section
   */
  public record Expanded(List<Token> tokens, Models models, Set<String> defined) {}

  private static final int MAX_TYPE_SIZE = 1000;

  final Budget budget;
  private final Diagnostics findings;
  private final Map<String, Token> overrides;
  private final Function<Import, Models> importer;
  private final MacroCalls calls = new MacroCalls(this);
  private final Models file = new Models(List.of());
  private final Set<String> defined = new HashSet<>();
  private Models current = file;

  /** {@code importer} loads another file; {@code overrides} replace the bodies of models. */
  public Expander(
      Map<String, Token> overrides,
      Function<Import, Models> importer,
      Budget budget,
      Diagnostics findings) {
    this.overrides = overrides;
    this.importer = importer;
    this.budget = budget;
    this.findings = findings;
  }

  public Expanded expand(Source source) {
    List<Token> raw = new VadlLexer().scan(source, findings);
    var out = new ArrayList<Token>();
    expand(raw.subList(0, raw.size() - 1), new Bindings(Map.of(), file), out);
    out.add(raw.getLast());
    return new Expanded(out, file, defined);
  }

  Models current() {
    return current;
  }

  void expand(List<Token> tokens, Bindings bindings, List<Token> out) {
    var in = TokenLists.cursor(tokens);
    while (!in.atEnd()) {
      try {
        step(in, bindings, out);
      } catch (Refusal refusal) {
        if (!budget.atTop()) {
          throw refusal;
        }
        findings.addAll(refusal.findings());
      }
    }
  }

  /** Takes at least one token, even if it fails. */
  private void step(Tokens in, Bindings bindings, List<Token> out) {
    Token token = in.peek();
    if (MacroCalls.startsAt(in)) {
      calls.write(calls.take(in, bindings), token, out);
    } else if (token.kind() != Token.Kind.WORD) {
      out.add(in.next());
    } else if (in.accept("model", "-", "type")) {
      Token name = name(in, bindings);
      in.expect("=");
      current.types.put(name.text(), type(in, bindings));
    } else if (token.is("model") && (in.peek(1).is("$") || isWordBefore(in, "(", ":"))) {
      in.next();
      model(in, bindings);
    } else if (token.is("record") && isWordBefore(in, "(", "(")) {
      in.next();
      Token name = in.next();
      current.types.put(name.text(), parameters(in, bindings));
    } else if (token.is("import") && current == file && in.peek(1).kind() != Token.Kind.SYMBOL) {
      in.next();
      adopt(Import.parse(in));
    } else if (current == file
        && (in.at("instruction", "set", "architecture")
            || in.at("application", "binary", "interface")
            || (token.is("processor") && isWordBefore(in, "implements", "for")))) {
      section(in, bindings, out);
    } else {
      out.add(in.next());
    }
  }

  private static boolean isWordBefore(Tokens in, String one, String other) {
    return in.peek(1).kind() == Token.Kind.WORD && (in.peek(2).is(one) || in.peek(2).is(other));
  }

  private void adopt(Import wanted) {
    Models other = importer.apply(wanted);
    if (wanted.paths().isEmpty()) {
      file.adopt(other, null);
    }
    for (List<Token> path : wanted.paths()) {
      Models from = path.size() == 2 ? other.sets.get(path.getFirst().text()) : other;
      if (from != null) {
        file.adopt(from, path.getLast().text());
      }
    }
  }

  /** A section has its own models, and sees those of the instruction sets that it names. */
  private void section(Tokens in, Bindings bindings, List<Token> out) {
    var header = new ArrayList<>(List.of(in.next()));
    var wanted = new TreeMap<String, Token>();
    while (!in.atEnd() && !in.at("{")) {
      if (in.at("with", "(")) {
        wanted.putAll(Import.overrides(in));
      } else if (MacroCalls.startsAt(in)) {
        header.add(name(in, bindings));
      } else {
        header.add(in.next());
      }
    }
    var around = new ArrayList<Models>();
    for (Token token : header) {
      if (file.sets.get(token.text()) instanceof Models parent) {
        budget.spend(token.span(), 10L * parent.reach());
        around.add(parent);
      }
    }
    around.add(file);
    var own = new Models(around);
    wanted.forEach((model, value) -> checkInForce(own, model, value));
    if (header.getFirst().is("instruction") && header.size() > 3) {
      file.sets.put(header.get(3).text(), own);
    }
    out.addAll(header);
    Token open = in.peek();
    List<Token> body = in.enclosed("{", "}");
    out.add(open);
    current = own;
    try {
      expand(body, new Bindings(bindings.arguments(), own), out);
    } finally {
      current = file;
    }
    out.add(in.previous());
  }

  private void checkInForce(Models scope, String name, Token value) {
    Fragment.Model model = scope.find(it -> it.models, name);
    if (model == null || model.body().size() != 1 || !model.body().getFirst().is(value.text())) {
      findings.add(
          IsaCode.UNSUPPORTED.at(
              value.span(),
              "`extending` cannot set the model `" + name + "`",
              "set it where the instruction set is imported"));
    }
  }

  private void model(Tokens in, Bindings bindings) {
    Token name = name(in, bindings);
    SyntaxType.Tuple parameters =
        in.at("(") ? parameters(in, bindings) : new SyntaxType.Tuple(List.of(), List.of());
    in.expect(":");
    SyntaxType result = type(in, bindings);
    in.expect("=");
    List<Token> body = in.enclosed("{", "}");
    defined.add(name.text());
    Token override = overrides.get(name.text());
    var model =
        new Fragment.Model(
            name, parameters, result, override == null ? body : List.of(override), bindings);
    Fragment.Model earlier = current.models.put(name.text(), model);
    if (earlier != null && budget.atTop()) {
      throw new Refusal(
          Diagnostic.at(IsaCode.DUPLICATE, name.span(), "`" + name.text() + "` is defined twice")
              .with(earlier.name().span(), "first defined here")
              .withHelp("rename one of them"));
    }
  }

  private Token name(Tokens in, Bindings bindings) {
    if (!MacroCalls.startsAt(in)) {
      return in.expect(Token.Kind.WORD, "a name");
    }
    Token first = in.peek();
    var name = new ArrayList<Token>();
    calls.write(calls.take(in, bindings), first, name);
    MacroCalls.check(SyntaxType.Core.ID, name, first.span());
    return name.getFirst();
  }

  private SyntaxType.Tuple parameters(Tokens in, Bindings bindings) {
    var names = new ArrayList<String>();
    var types = new ArrayList<SyntaxType>();
    Token open = in.expect("(");
    while (!in.accept(")")) {
      if (!names.isEmpty()) {
        in.expect(",");
      }
      names.add(in.expect(Token.Kind.WORD, "a parameter's name").text());
      in.expect(":");
      types.add(type(in, bindings));
    }
    return small(new SyntaxType.Tuple(names, types), open);
  }

  SyntaxType type(Tokens in, Bindings bindings) {
    Token first = in.peek();
    if (in.accept("(")) {
      return budget.nested(first.span(), () -> small(signature(in, bindings), first));
    }
    String name = in.expect(Token.Kind.WORD, "a syntax type").text();
    SyntaxType type = current.find(it -> it.types, name);
    type = type != null ? type : bindings.home().find(it -> it.types, name);
    var known = new ArrayList<String>();
    for (SyntaxType.Core core : SyntaxType.Core.values()) {
      type = type == null && core.spelling.equals(name) ? core : type;
      known.add(core.spelling);
    }
    if (type == null) {
      // The rest of the definition can still be read, and so can its calls.
      findings.add(
          IsaCode.MACRO.at(
              first.span(),
              "`" + name + "` is no syntax type",
              Suggestions.didYouMean(name, known, "use " + String.join(", ", known))));
      return SyntaxType.Core.ISA_DEFS;
    }
    return type;
  }

  private SyntaxType signature(Tokens in, Bindings bindings) {
    var parameters = new ArrayList<SyntaxType>();
    while (!in.accept(")")) {
      if (!parameters.isEmpty()) {
        in.expect(",");
      }
      parameters.add(type(in, bindings));
    }
    in.expect("->");
    return new SyntaxType.Signature(parameters, type(in, bindings));
  }

  private <T extends SyntaxType> T small(T type, Token place) {
    int size = type.size();
    budget.spend(place.span(), size);
    if (size > MAX_TYPE_SIZE) {
      throw IsaCode.TOO_COMPLEX.refusal(
          place.span(),
          "this syntax type has over " + MAX_TYPE_SIZE + " parts",
          "use smaller records");
    }
    return type;
  }
}
