package dev.opwright.readers.vadl.parse;

import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.readers.vadl.parse.Ex.Binding;
import dev.opwright.readers.vadl.parse.Ex.Name;
import dev.opwright.readers.vadl.parse.Ex.TypeName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the definitions that may stand in a file or an instruction set. */
record DefParser(Tokens in, ExParser terms) {
  /** Null if no such definition is next. */
  @Nullable Def definition() {
    if (in.accept("constant")) {
      Name name = terms.identifier();
      TypeName type = optionalType();
      return new Def.Constant(name, type, value());
    }
    if (in.accept("float", "-", "type")) {
      return new Def.FloatType(terms.identifier());
    }
    if (in.accept("using")) {
      Name name = terms.identifier();
      in.expect("=");
      return new Def.Using(name, terms.type());
    }
    if (in.at("function") || in.at("relocation")) {
      boolean relocation = in.next().is("relocation");
      Name name = terms.identifier();
      List<Def.Parameter> parameters = parameters();
      if (!in.accept(":")) {
        in.expect("->");
      }
      return new Def.Formula(name, parameters, terms.type(), value(), relocation);
    }
    if (in.accept("enumeration")) {
      return enumeration();
    }
    return in.accept("format") ? format() : state();
  }

  private @Nullable Def state() {
    if (in.accept("program", "counter") || in.accept("group", "counter")) {
      return new Def.Counter(terms.identifier(), type(), null);
    }
    if (in.accept("alias", "program", "counter")) {
      return new Def.Counter(terms.identifier(), optionalType(), value());
    }
    boolean alias = in.accept("alias", "register");
    if (alias || in.accept("register")) {
      if (in.peek(1).kind() == Token.Kind.WORD) {
        in.accept("file");
      }
      Name name = terms.identifier();
      if (alias && !in.at(":")) {
        return new Def.Alias(name, List.of(), null, value());
      }
      var indices = new ArrayList<>(List.of(type()));
      while (in.accept("->") || in.accept("*")) {
        indices.add(terms.type());
      }
      TypeName type = indices.removeLast();
      return alias
          ? new Def.Alias(name, indices, type, value())
          : new Def.Register(name, indices, type);
    }
    if (in.accept("memory")) {
      Name name = terms.identifier();
      TypeName address = type();
      in.expect("->");
      return new Def.Memory(name, address, terms.type());
    }
    return instruction();
  }

  private @Nullable Def instruction() {
    if (in.accept("instruction")) {
      return new Def.Instruction(terms.identifier(), type(), body(false));
    }
    if (in.accept("pseudo", "instruction")) {
      return new Def.Pseudo(terms.identifier(), parameters(), body(true));
    }
    if (in.accept("exception")) {
      return new Def.Handler(terms.identifier(), parameters(), body(false));
    }
    if (in.accept("encoding")) {
      Name name = terms.name();
      in.expect("=");
      return new Def.Encoding(name, terms.bindings());
    }
    return in.accept("assembly") ? new Def.Assembly(in.separated(",", terms::name), value()) : null;
  }

  Stat body(boolean pseudo) {
    in.expect("=");
    return new StatParser(in, terms, pseudo).statement();
  }

  private Ex value() {
    in.expect("=");
    return terms.expression();
  }

  private TypeName type() {
    in.expect(":");
    return terms.type();
  }

  private @Nullable TypeName optionalType() {
    return in.at(":") ? type() : null;
  }

  List<Def.Parameter> parameters() {
    if (!in.accept("(") || in.accept(")")) {
      return List.of();
    }
    List<Def.Parameter> parameters =
        in.separated(",", () -> new Def.Parameter(terms.identifier(), type()));
    in.expect(")");
    return parameters;
  }

  private Def enumeration() {
    Name name = terms.identifier();
    TypeName type = optionalType();
    in.expect("=");
    in.expect("{");
    List<Def.Entry> entries =
        in.separated(",", () -> new Def.Entry(terms.identifier(), in.at("=") ? value() : null));
    in.expect("}");
    return new Def.Enumeration(name, type, entries);
  }

  private Def format() {
    var format =
        new Def.Format(
            terms.identifier(),
            type(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>());
    in.expect("=");
    in.expect("{");
    do {
      member(format);
      while (in.accept(":")) {
        List<Binding> into = in.accept("encode") ? format.encoders() : format.predicates();
        in.accept("predicate");
        in.expect("{");
        into.addAll(in.separated(",", this::arrow));
        in.expect("}");
      }
    } while (in.accept(","));
    in.expect("}");
    return format;
  }

  private Binding arrow() {
    Name name = terms.identifier();
    in.expect("=>");
    return new Binding(name, terms.expression());
  }

  private void member(Def.Format format) {
    Name name = terms.identifier();
    if (in.accept("=")) {
      format.accesses().add(new Binding(name, terms.expression()));
    } else if (in.accept(":=")) {
      format.encoders().add(new Binding(name, terms.expression()));
    } else if (in.accept(":-")) {
      format.predicates().add(new Binding(name, terms.expression()));
    } else if (in.accept("[")) {
      List<Ex> positions = in.separated(",", terms::rangeOrExpression);
      in.expect("]");
      boolean clause = in.peek(2).is("{");
      format.fields().add(new Def.Field(name, clause ? null : optionalType(), positions));
    } else {
      format.fields().add(new Def.Field(name, type(), List.of()));
    }
  }
}
