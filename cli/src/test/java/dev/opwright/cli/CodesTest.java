package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import dev.opwright.diagnostics.Code;
import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.Tools;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class CodesTest {
  @Test
  void numbersAreUniqueAndTheManualListsThem() {
    var byNumber = new TreeMap<String, Code>();
    for (JavaClass type : Product.CLASSES) {
      if (type.isEnum() && !type.isAnonymousClass() && type.isAssignableTo(Code.class)) {
        for (Code code : type.reflect().asSubclass(Code.class).getEnumConstants()) {
          assertTrue(code.id().matches("[EWN][0-9]{4}"), code.id());
          assertNull(byNumber.put(code.id().substring(1), code), code.id() + " reuses a number");
        }
      }
    }
    var page =
        new StringBuilder(
            """
            # Diagnostics

            <!-- Generated: mvn test -pl cli -am -Dtest=CodesTest -Dsurefire.failIfNoSpecifiedTests=false -Dbless=true -->

            Every finding has a stable code: E for an error, W for a warning, N for a note.

            | Code | Meaning |
            |---|---|
            """);
    for (Code code : byNumber.values()) {
      page.append("| %s | %s |\n".formatted(code.id(), code.summary().replace("|", "\\|")));
    }
    Cases.assertMatches(Tools.checkout().resolve("docs/diagnostics.md"), page.toString());
  }
}
