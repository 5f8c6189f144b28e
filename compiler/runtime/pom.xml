<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.opwright</groupId>
    <artifactId>opwright</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>opwright-runtime</artifactId>
  <description>The C library, the helper routines and the link driver of compiled programs.</description>

  <dependencies>
    <dependency>
      <groupId>dev.opwright</groupId>
      <artifactId>opwright-diagnostics</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.opwright</groupId>
      <artifactId>opwright-il</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.opwright</groupId>
      <artifactId>opwright-c</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.opwright</groupId>
      <artifactId>opwright-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
