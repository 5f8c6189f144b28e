<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.opwright</groupId>
    <artifactId>opwright</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>opwright-il</artifactId>
  <description>QBE IL: model, parser, printer, checker, optimiser and interpreter.</description>

  <dependencies>
    <dependency>
      <groupId>dev.opwright</groupId>
      <artifactId>opwright-passes</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.opwright</groupId>
      <artifactId>opwright-diagnostics</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.opwright</groupId>
      <artifactId>opwright-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The back end's tests use the random programs too. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
