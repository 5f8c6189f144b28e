<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.opwright</groupId>
    <artifactId>opwright</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>opwright-emulator</artifactId>
  <description>Runs programs: interpreter, translator to JVM bytecode, hosts, debugging.</description>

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
      <artifactId>opwright-images</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.opwright</groupId>
      <artifactId>opwright-isa</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.opwright</groupId>
      <artifactId>opwright-readers</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.opwright</groupId>
      <artifactId>opwright-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- As the launcher runs it. The tests of other modules cover a JVM without the export. -->
          <argLine>-XX:+UseSerialGC --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
