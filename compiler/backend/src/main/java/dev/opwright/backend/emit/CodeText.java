package dev.opwright.backend.emit;

import dev.opwright.backend.derive.Destination;
import dev.opwright.backend.derive.RegisterSlot;
import dev.opwright.backend.derive.Step;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.select.Code;
import java.util.Objects;

/** Writes lines as assembly. */
public final class CodeText {
  private final Labels labels;
  private final StringBuilder out;
  private int places;

  public CodeText(Labels labels, StringBuilder out) {
    this.labels = labels;
    this.out = out;
  }

  public void write(Line line) {
    switch (line) {
      case Line.Label(String name) ->
          out.append(name.startsWith(".L") ? "" : "\n").append(labels.of(name)).append(":\n");
      case Line.Plain(Code.Apply code) -> write(code, "");
      case Line.Transfer transfer ->
          write(Objects.requireNonNull(transfer.code()), labels.of(transfer.label()));
    }
  }

  private void write(Code.Apply code, String label) {
    for (Step step : code.pattern().steps()) {
      String here =
          step.destination() instanceof Destination to && to.needsHere() ? ".Lhere" + places++ : "";
      String text =
          step.spelling().render(slot -> operand(step.slots().get(slot), code, label, here));
      out.append(here).append(here.isEmpty() ? "\t" : ":\t").append(text.strip()).append('\n');
    }
  }

  private String operand(Step.Filler filler, Code.Apply code, String label, String here) {
    return switch (filler) {
      case Step.Text(String text) -> text;
      case Step.Input(int index, RegisterSlot slot) -> slot.nameOf(code.inputs()[index]);
      case Step.Result(RegisterSlot slot) -> slot.nameOf(code.result());
      case Step.Constant(int index) ->
          code.pattern().immediates().get(index).text(code.immediates()[index], labels::expression);
      case Step.Label(Destination destination) -> destination.text(label, here);
    };
  }
}
