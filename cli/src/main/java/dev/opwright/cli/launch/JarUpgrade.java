package dev.opwright.cli.launch;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Copies the product's jar, uncompressed, with picocli's classes raised to Java 8's format. They
 * ship as Java 5 bytecode, which has no stack maps and which the AOT cache therefore leaves out.
 */
public final class JarUpgrade {
  private JarUpgrade() {}

  /** Takes the jar to read, which is also the class path, and the jar to write. */
  public static void main(String[] arguments) throws IOException {
    ClassFile classFiles =
        ClassFile.of(
            ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())
                    .cached()));
    ClassTransform raise =
        (builder, element) ->
            builder.with(
                element instanceof ClassFileVersion
                    ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                    : element);
    // Passing the code through a transform is what has its stack maps generated.
    ClassTransform upgrade =
        raise.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL));
    try (var in = new ZipInputStream(Files.newInputStream(Path.of(arguments[0])));
        var out =
            new ZipOutputStream(
                new BufferedOutputStream(Files.newOutputStream(Path.of(arguments[1]))))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        byte[] bytes = in.readAllBytes();
        boolean old = entry.getName().startsWith("picocli/") && entry.getName().endsWith(".class");
        out.putNextEntry(new ZipEntry(entry.getName()));
        out.write(old ? classFiles.transformClass(classFiles.parse(bytes), upgrade) : bytes);
      }
    }
  }
}
