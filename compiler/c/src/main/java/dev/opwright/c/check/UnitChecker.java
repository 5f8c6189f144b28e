package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.options.COptions;
import dev.opwright.c.preprocess.Features;
import dev.opwright.c.preprocess.Lexer;
import dev.opwright.c.preprocess.Preprocessor;
import dev.opwright.c.preprocess.Reporter;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Attribute;
import dev.opwright.c.syntax.Declaration;
import dev.opwright.c.syntax.Parser;
import dev.opwright.c.syntax.Statement;
import dev.opwright.c.tree.Action;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Unit;
import dev.opwright.il.DataModel;
import dev.opwright.il.Intrinsic;
import java.util.ArrayList;
import java.util.List;

/** Checks a translation unit. Afterwards, if there were no errors, it can be lowered. */
public final class UnitChecker {
  private UnitChecker() {}

  public static Features features(Intrinsic.Table intrinsics) {
    return new Features() {
      @Override
      public boolean hasBuiltin(String name) {
        String bare =
            name.substring(
                name.startsWith(Intrinsic.PREFIX) ? Intrinsic.PREFIX.length() : name.length());
        return Builtins.has(bare)
            || Atomics.has(name)
            || Library.has(bare)
            || List.of("offsetof", "va_arg", "types_compatible_p").contains(bare)
            || !intrinsics.named(name).isEmpty();
      }

      @Override
      public boolean hasAttribute(String name) {
        return Attributes.has(Attribute.plain(name));
      }
    };
  }

  /** Takes the declarations, and the preprocessor that has given all their tokens. */
  public static Unit check(
      List<Declaration> declarations,
      Preprocessor source,
      DataModel model,
      Intrinsic.Table intrinsics,
      COptions options,
      Reporter reporter) {
    var context = new Context(model, intrinsics, options, source.spellings(), reporter);
    Token builtIn = Lexer.nowhere();
    context.names.declare(
        Parser.BOOL,
        new Binding.Typedef(builtIn, new CType(context.types.bool.shape(), 0, 0, "bool")));
    context.names.declare(Parser.VA_LIST, new Binding.Typedef(builtIn, context.types.voidPointer));
    context.openScope();
    var assembly = new ArrayList<Action.Assembly>();
    for (Declaration declaration : declarations) {
      switch (declaration) {
        case Declaration.Names names -> context.declarations.declare(names, new ArrayList<>());
        case Declaration.FunctionDefinition function -> Definitions.check(function, context);
        case Declaration.StaticAssertion assertion -> context.declarations.assertion(assertion);
        case Declaration.FileAssembly(Statement.Asm code) -> {
          if (code.extended()) {
            reporter.error(
                CCode.BAD_ASSEMBLY, code.at(), "assembly outside a function cannot have operands");
          } else {
            assembly.add(AsmOperands.check(code, context));
          }
        }
      }
    }
    context.linking.finish(source.weakNames());
    return new Unit(context.statics, assembly);
  }
}
