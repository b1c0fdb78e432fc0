package wrench.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayersTest {
  /** From the top. A package may use those of later lines, and none of its own line. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("launch", "tools"),
          List.of("session"),
          List.of("features"),
          List.of("rewrite", "jfr", "output", "routes"),
          List.of("core", "config"),
          List.of("hotspot"),
          List.of("boot"),
          List.of("jdk"));

  /** The JVM's own class loader has these classes. They reach the rest by reflection alone. */
  private static final String ENTRY = "wrench.agent";

  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ENTRY);

  @Test
  void everyPackageHasALayer() {
    classes().should().resideInAnyPackage(packagesDownTo(LAYERS.size() - 1, "")).check(AGENT);
  }

  @Test
  void importsPointDown() {
    for (int layer = 0; layer < LAYERS.size(); layer++) {
      for (String name : LAYERS.get(layer)) {
        noClasses()
            .that()
            .resideInAPackage(tree(name))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(packagesDownTo(layer, name))
            .check(AGENT);
      }
    }
  }

  @Test
  void theEntryClassesLinkNothingOfTheAgentProper() {
    noClasses()
        .that()
        .resideInAPackage(ENTRY)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("wrench.agent.*..")
        .check(AGENT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("wrench.(**)").should().beFreeOfCycles().check(AGENT);
  }

  @Test
  void noFeatureUsesAnother() {
    slices().matching("wrench.agent.features.(*)..").should().notDependOnEachOther().check(AGENT);
  }

  private static String[] packagesDownTo(int lastLayer, String except) {
    List<String> packages = new ArrayList<>(List.of(ENTRY));
    for (List<String> layer : LAYERS.subList(0, lastLayer + 1)) {
      layer.stream().filter(name -> !name.equals(except)).forEach(name -> packages.add(tree(name)));
    }
    return packages.toArray(new String[0]);
  }

  private static String tree(String name) {
    return ENTRY + "." + name + "..";
  }
}
