package dev.opwright.diagnostics;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A finding: either at a place or about the build as a whole. There is no third kind. */
public sealed interface Diagnostic {
  Code code();

  String message();

  /** The remedy, if there is one to name. */
  @Nullable String help();

  /** The same finding with another remedy. */
  Diagnostic withHelp(@Nullable String help);

  default Severity severity() {
    return code().severity();
  }

  static AtPlace at(Code code, Span span, String message) {
    var calls = new ArrayList<Related>();
    for (Span call = span.source().call(); call != null; call = call.source().call()) {
      // Of a long chain, the innermost calls and the outermost say enough.
      if (calls.size() < 4 || call.source().call() == null) {
        calls.add(new Related(call, "in the macro that is called here"));
      }
    }
    return new AtPlace(code, span, message, null, calls);
  }

  static OfBuild ofBuild(Code code, String message) {
    return new OfBuild(code, message, null);
  }

  /** Another place that explains a finding: the other definition, the macro call, the include. */
  record Related(Span span, String message) {}

  /** A finding at a place in a source. */
  record AtPlace(Code code, Span span, String message, @Nullable String help, List<Related> related)
      implements Diagnostic {
    public AtPlace {
      related = List.copyOf(related);
    }

    @Override
    public AtPlace withHelp(@Nullable String help) {
      return new AtPlace(code, span, message, help, related);
    }

    /** The same finding with one more related place. */
    public AtPlace with(Span place, String explanation) {
      var all = new ArrayList<>(related);
      all.add(new Related(place, explanation));
      return new AtPlace(code, span, message, help, all);
    }
  }

  /** A finding that belongs to no line: an option, a missing file, a binary input. */
  record OfBuild(Code code, String message, @Nullable String help) implements Diagnostic {
    @Override
    public OfBuild withHelp(@Nullable String help) {
      return new OfBuild(code, message, help);
    }
  }
}
