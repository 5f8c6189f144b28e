package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.images.Image;

/** An object once it is placed and complete, as the files that it asks for see it. */
public interface Linked {
  /** The final value; zero after a finding. */
  long value(Text place, Expression expression);

  /** A fragment's bytes as an output holds them. */
  byte[] bytes(int fragment);

  /** The same without the room that it only skips. */
  Written written(int fragment);

  Location location(int fragment);

  ObjectFile object();

  /** The main output. */
  Image image();

  void report(Diagnostic finding);
}
