package dev.opwright.assembler.program;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.Region;
import dev.opwright.images.ImageFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a build was asked to do. */
public final class Settings {
  public @Nullable Dialect dialect;
  public OptionalLong origin = OptionalLong.empty();
  public @Nullable ImageFormat format;
  public OptionalLong maxSize = OptionalLong.empty();
  public final List<Path> includeFolders = new ArrayList<>();
  public final Map<String, String> defines = new LinkedHashMap<>();
  public final List<Region> regions = new ArrayList<>();
  public @Nullable String device;
  public boolean ignoreCase;
  public boolean allowOverlap;
  public boolean warnUnused;
  public boolean sweepModules;
  public boolean sweepLibraries;
  public boolean withTests;
  public boolean withLines;
}
