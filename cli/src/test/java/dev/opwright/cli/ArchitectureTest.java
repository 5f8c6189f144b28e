package dev.opwright.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> MODULES =
      List.of(
          "passes",
          "diagnostics",
          "images",
          "isa",
          "readers",
          "assembler",
          "emulator",
          "il",
          "c",
          "runtime",
          "modula2",
          "backend",
          "driver",
          "generator",
          "testing",
          "cli");

  /** A top-level type of ours, with its package as the group. */
  private static final Pattern TYPE = Pattern.compile("(dev\\.opwright[a-z0-9.]*)\\.[A-Z]\\w*");

  private static String[] packages(List<String> modules) {
    return modules.stream().map(module -> "dev.opwright." + module + "..").toArray(String[]::new);
  }

  @Test
  void aModuleUsesOnlyThoseBeforeIt() {
    classes().should().resideInAnyPackage(packages(MODULES)).check(Product.CLASSES);
    for (int split = 1; split < MODULES.size(); split++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(MODULES.subList(split - 1, split)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(MODULES.subList(split, MODULES.size())))
          .allowEmptyShould(true)
          .check(Product.CLASSES);
    }
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.opwright.(**)").should().beFreeOfCycles().check(Product.CLASSES);
  }

  /** The public packages and types are those that docs/api.md names in full. */
  @Test
  void noPublicSignatureShowsAnInternalType() throws IOException {
    Set<String> listed =
        Pattern.compile("`(dev\\.opwright[\\w.]+)`")
            .matcher(Files.readString(Tools.checkout().resolve("docs/api.md")))
            .results()
            .map(it -> it.group(1))
            .collect(Collectors.toSet());
    var leaks = new TreeSet<String>();
    int checked = 0;
    for (JavaClass type : Product.CLASSES) {
      if (listed.contains(type.getPackageName()) && isVisible(type.reflect())) {
        checked++;
        for (String signature : signatures(type.reflect())) {
          TYPE.matcher(signature)
              .results()
              .filter(it -> !listed.contains(it.group()) && !listed.contains(it.group(1)))
              .forEach(it -> leaks.add(it.group() + " in " + signature));
        }
      }
    }
    assertNotEquals(0, checked);
    assertEquals("", String.join("\n", leaks));
  }

  private static boolean isVisible(Class<?> type) {
    return type == null
        || Modifier.isPublic(type.getModifiers()) && isVisible(type.getEnclosingClass());
  }

  private static List<String> signatures(Class<?> type) {
    return Stream.of(
            Stream.of(type.getConstructors()).map(Constructor::toGenericString),
            Stream.of(type.getMethods()).map(Method::toGenericString),
            Stream.of(type.getFields()).map(Field::toGenericString),
            Stream.concat(
                    Stream.ofNullable(type.getGenericSuperclass()),
                    Stream.of(type.getGenericInterfaces()))
                .map(parent -> type.getName() + " extends " + parent.getTypeName()))
        .flatMap(it -> it)
        .toList();
  }

  @Test
  void onlyTheCommandLinePrintsOrExits() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.opwright.cli..")
        .should()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "exit", int.class)
        .orShould()
        .callMethod(Runtime.class, "halt", int.class)
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(IO.class)
        .check(Product.CLASSES);
  }
}
