package dev.opwright.il.text;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.il.AbiType;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.IlCode;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Call;
import dev.opwright.il.Jump;
import dev.opwright.il.Linkage;
import dev.opwright.il.Phi;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.text.Mnemonics.Form;
import dev.opwright.il.text.Mnemonics.Single;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one function, a line at a time. */
final class FunctionParser {
  private static final Pattern VOLATILE = Pattern.compile("\\h*#\\h*volatile\\b");

  private final Tokens tokens;
  private final TermParser terms;
  private final Type pointer;
  private final String sourceFile;
  private final boolean marksLines;
  private final Diagnostics findings;
  private final Map<String, Temp> temps = new HashMap<>();
  private final Map<String, Integer> labels = new HashMap<>();
  private final List<Block> blocks = new ArrayList<>();
  private final List<Phi> phis = new ArrayList<>();
  private final List<Instruction> body = new ArrayList<>();
  private @Nullable Token openLabel;

  /** The function's name, until its line is marked. */
  private @Nullable Token heading;

  private int tempCount;

  FunctionParser(
      Tokens tokens,
      TermParser terms,
      Type pointer,
      String sourceFile,
      boolean marksLines,
      Diagnostics findings) {
    this.marksLines = marksLines;
    this.tokens = tokens;
    this.terms = terms;
    this.pointer = pointer;
    this.sourceFile = sourceFile;
    this.findings = findings;
  }

  /** Reads what follows the word {@code function}; null if it has mistakes. */
  @Nullable Function parse(Linkage linkage) {
    int errorsBefore = findings.errorCount();
    AbiType returns = TermParser.hasSigil(tokens.peek(), '$') ? null : terms.abiType();
    Token first = tokens.peek();
    String name = terms.symbol();
    Span place = tokens.since(first);
    heading = first;
    tokens.expect("(");
    declareAhead();
    var parameters = new ArrayList<Function.Parameter>();
    while (!tokens.at(")") && !tokens.at("...")) {
      AbiType type = terms.abiType();
      Token temp = terms.name('%', "a parameter");
      Temp received = assigned(temp, type.carrier(pointer));
      parameters.add(new Function.Parameter(type, received));
      narrow(temp, received);
      if (!tokens.at(")")) {
        tokens.expect(",");
      }
    }
    boolean variadic = tokens.accept("...");
    tokens.expect(")");
    tokens.expect("{");
    boolean sound = true;
    while (!endsBody(tokens.peek())) {
      sound &= tokens.recovering(this::line, token -> token.startsLine() || token.is("}"));
    }
    Token close = tokens.expect("}");
    if (!sound || findings.errorCount() > errorsBefore) {
      return null;
    }
    if (openLabel != null || blocks.isEmpty()) {
      throw TermParser.refuse(
          IlCode.BAD_FLOW, close, "the function must end with `ret`, `jmp`, `jnz` or `hlt`");
    }
    return terms.placed(
        new Function(name, linkage, returns, parameters, variadic, blocks, tempCount), place);
  }

  private static boolean endsBody(Token token) {
    return token.is("}") || token.kind() == Kind.END || Parser.opensDefinition(token);
  }

  /** Finds every label and every temporary's type, since a use may come first in the text. */
  private void declareAhead() {
    boolean inHeader = true;
    for (int ahead = 0; !endsBody(tokens.peek(ahead)); ahead++) {
      Token token = tokens.peek(ahead);
      inHeader &= !token.is("{");
      if (TermParser.hasSigil(token, '%')) {
        if (inHeader) {
          declare(token, tokens.peek(ahead - 1));
        } else if (tokens.peek(ahead + 1).is("=")) {
          declare(token, tokens.peek(ahead + 2));
        }
      } else if (TermParser.hasSigil(token, '@')
          && (token.startsLine() || tokens.peek(ahead - 1).is("{"))
          && labels.putIfAbsent(token.text(), labels.size()) != null) {
        findings.add(
            Diagnostic.at(IlCode.DUPLICATE, token.span(), token.describe() + " is defined twice"));
      }
    }
  }

  /** As in QBE, a temporary that is assigned both words and longs is a word. */
  private void declare(Token name, Token typeName) {
    AbiType written = TermParser.builtIn(typeName);
    Type type = written == null ? pointer : written.carrier(pointer);
    Temp known = temps.get(name.text());
    if (known == null) {
      temps.put(name.text(), new Temp(tempCount++, type, name.text().substring(1)));
    } else if (!known.type().accepts(type)) {
      if (type.accepts(known.type())) {
        temps.put(name.text(), new Temp(known.id(), type, known.name()));
      } else {
        findings.add(
            Diagnostic.at(
                IlCode.WRONG_TYPE,
                name.span(),
                name.describe() + " is assigned another type earlier"));
      }
    }
  }

  private Temp temp(Token name) {
    Temp temp = temps.get(name.text());
    if (temp == null) {
      throw TermParser.unknown("temporary", name, temps);
    }
    return temp;
  }

  /** The temporary to assign: a fresh one if a long must then be narrowed to a word. */
  private Temp assigned(Token name, Type type) {
    Temp temp = temp(name);
    return temp.type() == type ? temp : new Temp(tempCount++, type, temp.name() + ".wide");
  }

  private void narrow(Token name, Temp assigned) {
    if (!assigned.equals(temp(name))) {
      body.add(new Instruction.UnaryOp(temp(name), Unary.COPY, assigned));
    }
  }

  private void line() {
    Token first = tokens.peek();
    if (TermParser.hasSigil(first, '@')) {
      if (openLabel != null) {
        end(new Jump.Goto(blocks.size() + 1), first);
      }
      openLabel = terms.name('@', "a label");
    } else if (openLabel == null) {
      openLabel = first;
      throw tokens.expected("a label to start the block");
    } else if (TermParser.hasSigil(first, '%')) {
      assignment();
    } else if (tokens.accept("jmp")) {
      end(new Jump.Goto(target()), first);
    } else if (tokens.accept("jnz")) {
      Value condition = value();
      tokens.expect(",");
      int ifTrue = target();
      tokens.expect(",");
      end(new Jump.Branch(condition, ifTrue, target()), first);
    } else if (tokens.accept("jtab")) {
      Value index = value();
      var entries = new ArrayList<Integer>();
      do {
        tokens.expect(",");
        entries.add(target());
      } while (!atEndOfLine());
      end(new Jump.Table(index, entries), first);
    } else if (tokens.accept("ret")) {
      end(new Jump.Return(atEndOfLine() ? null : value()), first);
    } else if (tokens.accept("hlt")) {
      end(new Jump.Halt(), first);
    } else {
      mark(first);
      body.add(terms.placed(effect(), first));
    }
    if (!atEndOfLine()) {
      throw tokens.expected("the end of the line");
    }
  }

  private boolean atEndOfLine() {
    return tokens.peek().startsLine() || tokens.at("}");
  }

  private void mark(Token start) {
    if (heading instanceof Token name) {
      heading = null;
      mark(name);
    }
    if (marksLines) {
      body.add(new Instruction.SourceLine(start.span().source().name(), start.span().line(), 0));
    }
  }

  private void end(Jump jump, Token first) {
    if (!TermParser.hasSigil(first, '@')) {
      mark(first);
    }
    String label = openLabel == null ? "" : openLabel.text();
    blocks.add(new Block(label.replace("@", ""), phis, body, terms.placed(jump, first)));
    phis.clear();
    body.clear();
    openLabel = null;
  }

  private int target() {
    requireOperand();
    Token label = terms.name('@', "a label");
    Integer index = labels.get(label.text());
    if (index == null) {
      throw TermParser.unknown("label", label, labels);
    }
    return index;
  }

  private void assignment() {
    Token name = terms.name('%', "a temporary");
    tokens.expect("=");
    Token typeName = tokens.peek();
    AbiType type = terms.abiType();
    if (!(type instanceof Type) && !tokens.at("call") && !tokens.at("vaarg")) {
      throw TermParser.refuse(IlCode.WRONG_TYPE, typeName, "only a call has a result of this type");
    }
    if (tokens.accept("phi")) {
      phi(name);
      return;
    }
    Temp result = assigned(name, type.carrier(pointer));
    mark(name);
    body.add(terms.placed(operation(result, type), name));
    narrow(name, result);
  }

  private void phi(Token name) {
    if (!body.isEmpty()) {
      throw TermParser.refuse(
          IlCode.BAD_FLOW, name, "a phi must come before the block's instructions");
    }
    var inputs = new ArrayList<Phi.Input>();
    do {
      inputs.add(new Phi.Input(target(), value()));
    } while (tokens.accept(","));
    phis.add(terms.placed(new Phi(temp(name), inputs), name));
  }

  private Form form() {
    Token name = tokens.expect(Kind.WORD, "an instruction");
    Form form = Mnemonics.ALL.get(name.text());
    if (form == null) {
      throw TermParser.unknown("instruction", name, Mnemonics.ALL);
    }
    return form;
  }

  private Instruction operation(Temp result, AbiType written) {
    Token name = tokens.peek();
    return switch (form()) {
      case Mnemonics.OfUnary(var op) -> new Instruction.UnaryOp(result, op, value());
      case Mnemonics.OfBinary(var op) -> new Instruction.BinaryOp(result, op, value(), second());
      case Mnemonics.OfCompare(var relation, var type) ->
          new Instruction.Compare(result, relation, type, value(), second());
      case Mnemonics.OfLoad(var scalar, var signed) ->
          new Instruction.Load(result, scalar, signed, value(), isVolatile());
      case Mnemonics.OfAlloc(int alignment) -> new Instruction.Alloc(result, alignment, value());
      case Single.LOAD ->
          new Instruction.Load(result, Scalar.of(result.type()), true, value(), isVolatile());
      case Single.VAARG -> new Instruction.VaArg(result, written, value());
      case Single.CALL -> call(result, written);
      default -> throw TermParser.refuse(FileCode.SYNTAX, name, name.describe() + " has no result");
    };
  }

  private Instruction effect() {
    Token name = tokens.peek();
    return switch (form()) {
      case Mnemonics.OfStore(var scalar) ->
          new Instruction.Store(scalar, value(), second(), isVolatile());
      case Single.BLIT -> {
        Value source = value();
        Value target = second();
        tokens.expect(",");
        yield new Instruction.Blit(source, target, terms.count());
      }
      case Single.VASTART -> new Instruction.VaStart(value());
      case Single.CALL -> call(null, null);
      case Single.DBGLOC ->
          new Instruction.SourceLine(
              sourceFile, terms.count(), tokens.accept(",") ? terms.count() : 0);
      default ->
          throw TermParser.refuse(
              FileCode.SYNTAX, name, name.describe() + " needs a result, as in `%x =w ...`");
    };
  }

  private Call call(@Nullable Temp result, @Nullable AbiType returns) {
    Value callee = value();
    tokens.expect("(");
    var arguments = new ArrayList<Instruction.Argument>();
    int variadicFrom = Call.FIXED;
    while (!tokens.at(")")) {
      if (variadicFrom == Call.FIXED && tokens.accept("...")) {
        variadicFrom = arguments.size();
      } else {
        arguments.add(new Instruction.Argument(terms.abiType(), value()));
      }
      if (!tokens.accept(",")) {
        break;
      }
    }
    tokens.expect(")");
    return new Call(result, returns, callee, arguments, variadicFrom);
  }

  /** Whether the mark follows the last token. */
  private boolean isVolatile() {
    Span last = tokens.previous().span();
    String text = last.source().text();
    int end = tokens.atEnd() ? text.length() : tokens.peek().span().start();
    return end > last.end() + 2 && VOLATILE.matcher(text).region(last.end(), end).lookingAt();
  }

  private Value second() {
    if (tokens.peek().startsLine()) {
      requireOperand();
    }
    tokens.expect(",");
    return value();
  }

  /** Keeps a line that stops short from swallowing the next one. */
  private void requireOperand() {
    if (tokens.peek().startsLine()) {
      throw TermParser.refuse(
          FileCode.SYNTAX, tokens.previous(), "an operand is missing after this");
    }
  }

  private Value value() {
    requireOperand();
    if (TermParser.hasSigil(tokens.peek(), '%')) {
      return temp(tokens.next());
    }
    if (tokens.at(Kind.NUMBER)) {
      return Value.of(terms.number());
    }
    boolean extern = tokens.accept("extern");
    boolean thread = tokens.accept("thread");
    if (!TermParser.hasSigil(tokens.peek(), '$')) {
      throw tokens.expected("a temporary, a number or a symbol");
    }
    return new Value.Global(terms.symbolUse(), thread, extern);
  }
}
