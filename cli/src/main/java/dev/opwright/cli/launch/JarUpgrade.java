package dev.opwright.cli.launch;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Copies the product's jar, uncompressed, and with classes that start sooner. */
public final class JarUpgrade {
  static final ClassFile CLASS_FILES =
      ClassFile.of(
          ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
          ClassFile.ClassHierarchyResolverOption.of(
              ClassHierarchyResolver.ofResourceParsing(JarUpgrade.class.getClassLoader())
                  .cached()));

  private JarUpgrade() {}

  /** Takes the jar to read, which is also the class path, and the jar to write. */
  public static void main(String[] arguments) throws IOException {
    try (var in = new ZipInputStream(Files.newInputStream(Path.of(arguments[0])));
        var out =
            new ZipOutputStream(
                new BufferedOutputStream(Files.newOutputStream(Path.of(arguments[1]))))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        String name = entry.getName();
        byte[] bytes = in.readAllBytes();
        ClassModel model = name.endsWith(".class") ? CLASS_FILES.parse(bytes) : null;
        if (model != null && name.startsWith("picocli/")) {
          put(out, name, raised(model));
        } else if (model != null
            && name.startsWith("dev/opwright/")
            && model.findAttribute(Attributes.bootstrapMethods()).isPresent()) {
          for (Map.Entry<ClassDesc, byte[]> made : Prelinker.apply(CLASS_FILES, model).entrySet()) {
            String descriptor = made.getKey().descriptorString();
            put(out, descriptor.substring(1, descriptor.length() - 1) + ".class", made.getValue());
          }
        } else {
          put(out, name, bytes);
        }
      }
    }
  }

  /** picocli ships as Java 5 bytecode, which has no stack maps. The AOT cache leaves that out. */
  private static byte[] raised(ClassModel model) {
    ClassTransform raise =
        (builder, element) ->
            builder.with(
                element instanceof ClassFileVersion
                    ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                    : element);
    // Passing the code through a transform is what has its stack maps generated.
    return CLASS_FILES.transformClass(
        model, raise.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
  }

  private static void put(ZipOutputStream out, String name, byte[] bytes) throws IOException {
    out.putNextEntry(new ZipEntry(name));
    out.write(bytes);
  }
}
