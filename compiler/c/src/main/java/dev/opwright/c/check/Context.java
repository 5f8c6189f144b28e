package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.options.COptions;
import dev.opwright.c.preprocess.Literals;
import dev.opwright.c.preprocess.Reporter;
import dev.opwright.c.preprocess.Spellings;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Scopes;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.diagnostics.Code;
import dev.opwright.il.DataModel;
import dev.opwright.il.Intrinsic;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the parts of the checker share: the scopes, the machine, and one another. */
final class Context {
  final DataModel model;
  final COptions options;
  final Reporter reporter;
  final Spellings spellings;
  final Literals literals;
  final BasicTypes types;
  final Scopes<Binding> names = new Scopes<>();
  final Scopes<Shape> tags = new Scopes<>();
  final List<Symbol> statics = new ArrayList<>();

  /** The values of the variables that are {@code constexpr}. */
  final Map<Symbol, Term> constants = new IdentityHashMap<>();

  /** Terms that compute the lengths of arrays, and wait for their declaration or cast. */
  private final List<Term> lengths = new ArrayList<>();

  final Usage usage;
  final Compatibility compatibility;
  final Conversions conversions;
  final Operators operators;
  final Expressions expressions;
  final Calls calls;
  final Attributes attributes;
  final TypeBuilder typeBuilder;
  final Linking linking;
  final Declarations declarations;

  /** The function whose body is being checked. */
  @Nullable Statements function;

  /** Above zero within an operand that is not evaluated. */
  int unevaluated;

  Context(
      DataModel model,
      Intrinsic.Table intrinsics,
      COptions options,
      Spellings spellings,
      Reporter reporter) {
    this.model = model;
    this.options = options;
    this.reporter = reporter;
    this.spellings = spellings;
    literals = new Literals(model, reporter);
    types = new BasicTypes(model);
    compatibility = new Compatibility(types);
    usage = new Usage(reporter);
    conversions = new Conversions(this);
    operators = new Operators(this);
    expressions = new Expressions(this);
    calls = new Calls(this, intrinsics);
    attributes = new Attributes(this);
    typeBuilder = new TypeBuilder(this);
    linking = new Linking(this);
    declarations = new Declarations(this);
  }

  /** Reports an error, and gives the term that stands for what is wrong. */
  Term error(Code code, Token at, String message) {
    return error(code, at, message, null);
  }

  Term error(Code code, Token at, String message, @Nullable String help) {
    reporter.error(code, at, message, help);
    return new Term.Mistake(at);
  }

  void openScope() {
    names.open();
    tags.open();
  }

  List<Scopes.Entry<Binding>> closeScope() {
    tags.close();
    return names.close();
  }

  /** Depth 0 has the names that the compiler declares. */
  boolean inFileScope() {
    return names.depth() == 1;
  }

  /** Declares a name that must be new in its scope. */
  void declare(Binding binding) {
    Token name = binding.at();
    if (names.findHere(name.text()) instanceof Binding earlier) {
      reporter.conflict(
          CCode.DUPLICATE, name, name.quoted() + " is already declared", earlier.at());
    }
    names.declare(name.text(), binding);
  }

  Term integer(Token at, long value) {
    return new Term.Whole(types.integer, at, value);
  }

  /** A new variable of the compiler's own. */
  Term.Name temporary(Token at, CType type) {
    return new Term.Name(at, new Symbol("", at, type, Symbol.Storage.AUTOMATIC));
  }

  /** A mark for {@link #takeLengths}. */
  int lengthMark() {
    return lengths.size();
  }

  void addLength(Term computation) {
    lengths.add(computation);
  }

  List<Term> takeLengths(int mark) {
    List<Term> since = lengths.subList(mark, lengths.size());
    List<Term> taken = List.copyOf(since);
    since.clear();
    return taken;
  }

  /** A term, after the lengths of the arrays in the types that were built since a mark. */
  Term afterLengths(int mark, Term term) {
    return after(takeLengths(mark), term);
  }

  static Term after(List<Term> effects, Term term) {
    Term result = term;
    for (Term effect : effects.reversed()) {
      result = new Term.Sequence(term.type(), term.at(), effect, result);
    }
    return result;
  }
}
