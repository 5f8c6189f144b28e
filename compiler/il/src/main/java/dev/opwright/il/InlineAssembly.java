package dev.opwright.il;

import dev.opwright.diagnostics.Span;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * GNU inline assembly, which takes the place of each call of this symbol; see {@link
 * FunctionBuilder#assembly}. If it is {@code USED}, it stands by itself, outside any function.
 *
 * @param template its text; {@code %0} is the first output, and the inputs follow the outputs
 * @param outputs their constraints, such as {@code =r} or {@code =&r}, or {@code ={NAME}} for one
 *     register. One that is read too also stands among the inputs, with its number as constraint.
 * @param inputs such as {@code r}, {@code i} or {@code {NAME}}. With {@code m}, the argument is the
 *     address; an output in memory is such an input.
 * @param place where it is written, for messages
 */
public record InlineAssembly(
    String name,
    Linkage linkage,
    String template,
    List<String> outputs,
    List<String> inputs,
    List<String> clobbers,
    @Nullable Span place)
    implements Definition {
  public InlineAssembly {
    outputs = List.copyOf(outputs);
    inputs = List.copyOf(inputs);
    clobbers = List.copyOf(clobbers);
  }

  @Override
  public void forEachReference(Consumer<String> visitor) {}

  @Override
  public InlineAssembly rename(UnaryOperator<String> symbols) {
    return new InlineAssembly(
        symbols.apply(name), linkage, template, outputs, inputs, clobbers, place);
  }

  @Override
  public InlineAssembly withLinkage(Linkage other) {
    return new InlineAssembly(name, other, template, outputs, inputs, clobbers, place);
  }
}
