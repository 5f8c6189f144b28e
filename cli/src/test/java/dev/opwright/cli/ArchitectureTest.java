package dev.opwright.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
          "generator",
          "il",
          "runtime",
          "modula2",
          "backend",
          "driver",
          "testing",
          "cli");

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "diagnostics",
        "images",
        "isa",
        "readers",
        "generator",
        "assembler",
        "emulator",
        "passes",
        "il",
        "runtime",
        "modula2",
        "backend",
        "driver",
        "testing",
        "cli"
      })
  void noPackagesOfAModuleFormACycle(String module) {
    slices()
        .matching("dev.opwright.(**)")
        .should()
        .beFreeOfCycles()
        .check(Product.CLASSES.that(resideInAPackage("dev.opwright." + module + "..")));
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
