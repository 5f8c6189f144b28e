package dev.opwright.testing.vectors;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.ImageFiles;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Description;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;

/** Writes vectors from a description: directed ones and random ones, run by the evaluator. */
public final class VectorMaker {
  private static final int TRIES = 20;

  /** In statements. */
  private static final int SMALL_FORM = 16;

  private final Processor processor;
  private final Description description;
  private final SplittableRandom random;
  private final Recorder recorder;
  private final VectorReport report = new VectorReport();
  private final Set<String> probedHooks = new HashSet<>();
  private final Set<String> illegal = new HashSet<>();
  private final Map<Expr, Boolean> impossible = new HashMap<>();
  private long count;

  public VectorMaker(Processor processor, long seed) {
    this.processor = processor;
    this.description = processor.description();
    this.random = new SplittableRandom(seed);
    this.recorder = new Recorder(processor, random);
  }

  /** What the directed vectors cover. */
  public VectorReport report() {
    return report;
  }

  /**
   * Gives the contents of a file of vectors: directed ones if asked, and up to so many random ones
   * for each form.
   */
  public byte[] make(Path file, int perForm, boolean directed) {
    var bytes = new ByteArrayOutputStream();
    try (OutputStream out = VectorFile.isGzipped(file) ? new QuickGzip(bytes) : bytes) {
      Consumer<Vector> sink =
          vector -> {
            try {
              out.write((VectorJson.write(vector) + "\n").getBytes(StandardCharsets.UTF_8));
            } catch (IOException e) {
              throw Refusal.cannot("write", file, e);
            }
            count++;
            if (bytes.size() > ImageFiles.MAX_BYTES) {
              throw FileCode.TOO_LARGE.refusal(
                  file + " would be over " + (ImageFiles.MAX_BYTES >> 20) + " MiB",
                  "lower --count, or end the name in .gz");
            }
          };
      for (Form form : inOrder(processor)) {
        var model = new StepModel(processor, form, recorder.core());
        if (directed) {
          direct(model, sink);
          illegalNeighbours(model, sink);
        }
        randomVectors(model, perForm, sink);
      }
      if (directed) {
        StepModel.ofInterrupts(processor, recorder.core()).forEach(model -> direct(model, sink));
      }
    } catch (IOException e) {
      throw Refusal.cannot("write", file, e);
    }
    if (count == 0) {
      throw new Refusal(
          Diagnostic.ofBuild(
              VectorCode.NO_VECTORS, description.name() + " has no instruction that can run"));
    }
    return bytes.toByteArray();
  }

  /** A hook is probed with the first form that runs it, which is cheaper if that is a small one. */
  static List<Form> inOrder(Processor processor) {
    return processor.forms().stream()
        .filter(form -> form.behaviour() != null)
        .sorted(Comparator.comparing(VectorMaker::isLarge))
        .toList();
  }

  private void direct(StepModel model, Consumer<Vector> sink) {
    var director = new Director(model, random, effects -> confirm(model, effects, sink), report);
    director.add(model.ownProbes(probedHooks));
    director.add(model.hookProbes(probedHooks::add));
    director.direct(impossible, VectorReport.Result.MET);
  }

  private static boolean isLarge(Form form) {
    return form.behaviour() instanceof Behaviour code && Stmt.all(code.body()).size() > SMALL_FORM;
  }

  /** The number of vectors made. */
  public long count() {
    return count;
  }

  /** The default level takes as long as finding the vectors. */
  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out);
      def.setLevel(1);
    }
  }

  private boolean confirm(StepModel model, Effects effects, Consumer<Vector> sink) {
    Vector vector = recorder.record(model, effects);
    if (vector == null || !recorder.agreesWith(effects)) {
      return false;
    }
    sink.accept(vector);
    return true;
  }

  private void randomVectors(StepModel model, int wanted, Consumer<Vector> sink) {
    for (int made = 0, misses = 0; made < wanted && misses < TRIES * (made + 1); ) {
      Sample sample = model.random(random);
      Vector vector =
          model.form.allows(sample.inputs())
              ? recorder.record(model.form, model.form.toBytes(sample.inputs()), sample)
              : null;
      if (vector == null) {
        misses++;
      } else {
        sink.accept(vector);
        made++;
      }
    }
  }

  /** Encodings that a careless decoder takes for the form: one bit off, or against its guard. */
  private void illegalNeighbours(StepModel model, Consumer<Vector> sink) {
    Form form = model.form;
    byte[] mask = form.mask();
    for (int bit = 0; bit < 8 * mask.length; bit++) {
      int flip = mask[bit / 8] & 1 << bit % 8;
      byte[] pattern = form.pattern();
      pattern[bit / 8] ^= (byte) flip;
      Sample sample = model.random(random);
      if (flip != 0 ? illegal.add(Arrays.toString(pattern)) : !form.allows(sample.inputs())) {
        byte[] bytes = form.toBytes(sample.inputs());
        bytes[bit / 8] ^= (byte) flip;
        int setting = description.modes().setting(model.start(sample)::value);
        if (processor.decoder(setting).form(bytes, 0, bytes.length) == null
            && recorder.record(null, bytes, sample) instanceof Vector vector) {
          sink.accept(vector);
          report.illegalEncodings++;
        }
      }
    }
  }
}
