package dev.opwright.driver;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Assembles source so that it can be run at once.
 *
 * @param host null to leave it to the description and the source
 * @param hasBoard whether the user has given parts of a bare board
 */
public record AssemblyBuild(@Nullable HostKind host, boolean hasBoard) {
  /** Linux takes an ELF file, and CP/M has its own origin unless the user has given one. */
  public void prepare(Assembler assembler, Processor processor, boolean hasOrigin) {
    boolean hasLinux = processor.description().sections().containsKey(HostKind.LINUX.section());
    if (host == HostKind.LINUX || (host == null && hasLinux && !hasBoard)) {
      assembler.format(ImageFormat.ELF);
    } else if (host == HostKind.CPM && !hasOrigin) {
      assembler.origin(Launch.origin(HostKind.CPM));
    }
  }

  /** Gives a launch the source's host and the other memories, and returns the image to start. */
  public Image load(Assembly assembly, Launch launch) {
    if (host == null) {
      assembly.host().ifPresent(name -> launch.host(hostNamed(name)));
    }
    Image program = assembly.image();
    for (Map.Entry<String, Image> memory : assembly.memories().entrySet()) {
      if (memory.getKey().equals(assembly.processor().description().code().name())) {
        Image all = memory.getValue();
        program =
            new Image(
                all.cells(),
                all.segments(),
                program.entry(),
                program.symbols(),
                List.of(),
                Optional.empty(),
                program.notes());
      } else {
        launch.contents(memory.getKey(), memory.getValue());
      }
    }
    return program;
  }

  static HostKind hostNamed(String name) {
    return Arrays.stream(HostKind.values())
        .filter(kind -> kind.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                EmulatorCode.BAD_HOST.refusal(
                    "the device names an unknown host, `" + name + "`", "use linux, cpm or bare"));
  }
}
