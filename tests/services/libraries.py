"""The servers, drivers and frameworks that the tests of requests run on."""

from tests.support import maven_classpath


def jdbc():
    return maven_classpath(
        "com.h2database:h2:2.3.232",
        "org.postgresql:postgresql:42.7.7",
        "com.zaxxer:HikariCP:6.3.3",
        "org.slf4j:slf4j-nop:2.0.17",
    )


def frameworks():
    return maven_classpath(
        "org.apache.tomcat.embed:tomcat-embed-core:10.1.46",
        "org.eclipse.jetty.ee10:jetty-ee10-servlet:12.0.27",
        "org.springframework:spring-webflux:6.2.11",
        "org.springframework:spring-context:6.2.11",
        "io.projectreactor.netty:reactor-netty-http:1.2.10",
        "io.vertx:vertx-web:4.5.21",
        "org.glassfish.jersey.containers:jersey-container-jdk-http:3.1.11",
        "org.glassfish.jersey.inject:jersey-hk2:3.1.11",
        "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.8.1",
        "org.springframework.kafka:spring-kafka:3.3.10",
        "jakarta.jms:jakarta.jms-api:3.1.0",
        "org.slf4j:slf4j-nop:2.0.17",
    )


def old_servlets():
    return maven_classpath(
        "org.apache.tomcat.embed:tomcat-embed-core:9.0.109",
        "org.eclipse.jetty:jetty-servlet:9.4.58.v20250814",
    )


def junit():
    return maven_classpath("org.junit.platform:junit-platform-console-standalone:1.13.4")
