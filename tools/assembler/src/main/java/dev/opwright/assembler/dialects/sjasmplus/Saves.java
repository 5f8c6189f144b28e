package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The lines that write files. They act in the order of the source, once the program is linked. */
final class Saves implements Context.State {
  private record Step(
      Statement statement, int fragment, Devices.Mapping mapping, Consumer<Session> action) {}

  private final List<Step> steps = new ArrayList<>();

  /** Has an action run when the bytes above this line have been written. */
  static void add(Statement statement, Context context, Consumer<Session> action) {
    context
        .state(Saves.class, Saves::new)
        .steps
        .add(new Step(statement, context.sections.split(), Devices.of(context).current(), action));
  }

  @Override
  public void endOfObject(Context context) {
    Devices devices = Devices.of(context);
    context.out.request(
        new Request.Files(
            steps.getFirst().statement.body(),
            false,
            linked -> {
              var session = new Session(linked, devices, steps.getFirst().statement);
              for (Step step : steps) {
                session.advanceTo(step.fragment, step.statement, step.mapping);
                step.action.accept(session);
              }
              return session.finish();
            }));
  }
}
