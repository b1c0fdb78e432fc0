"""Has the JVM verify half a million classes of real projects, with every kind of probe in them.

It downloads over 1 GB from Maven Central. A class counts once, however many jars hold it.
"""

import argparse
import zipfile

from tests.safety.sweep import LIBRARIES, class_names, print_results, sweep_classes
from tests.support import all_jdks, maven_classpath

_SPRING = "org.springframework.boot:spring-boot-starter-{}:3.3.5"
# As an entry point, every method gets a hook around its probes.
EVERY_PROBE = {"locks": "trace", "entry_points": ".*"}
# Each with all that it depends on. Those with the hooks for requests and statements come first.
PROJECTS = {
    "Spring": [
        _SPRING.format(part) for part in ("web", "webflux", "data-jpa", "security", "jersey")
    ],
    "servers": [
        "org.eclipse.jetty.ee10:jetty-ee10-webapp:12.0.14",
        "io.undertow:undertow-servlet:2.3.18.Final",
        "io.vertx:vertx-web:4.5.10",
        "io.grpc:grpc-netty-shaded:1.68.1",
    ],
    "JDBC drivers": [
        "org.postgresql:postgresql:42.7.4",
        "com.mysql:mysql-connector-j:9.1.0",
        "org.mariadb.jdbc:mariadb-java-client:3.5.0",
        "com.microsoft.sqlserver:mssql-jdbc:12.8.1.jre11",
        "org.hsqldb:hsqldb:2.7.3",
        "org.apache.derby:derby:10.16.1.1",
        "org.jooq:jooq:3.19.15",
    ],
    "the test suite's": [each for group in LIBRARIES.values() for each in group if ":" in each],
    "Spark": ["org.apache.spark:spark-sql_2.13:3.5.3"],
    "Flink": [
        "org.apache.flink:flink-table-planner_2.12:1.20.0",
        "org.apache.flink:flink-clients:1.20.0",
    ],
    "Kafka": ["org.apache.kafka:kafka_2.13:3.8.1", "org.apache.kafka:kafka-streams:3.8.1"],
    "Elasticsearch": ["org.elasticsearch:elasticsearch:8.15.3"],
    "Neo4j": ["org.neo4j:neo4j:5.25.1"],
    "data grids": ["com.hazelcast:hazelcast:5.5.0", "org.apache.ignite:ignite-core:2.16.0"],
    "JRuby, Jython": ["org.jruby:jruby-complete:9.4.8.0", "org.python:jython-standalone:2.7.4"],
    "Pekko, ZIO": ["org.apache.pekko:pekko-stream_3:1.1.2", "dev.zio:zio-streams_3:2.1.11"],
    "POI": ["org.apache.poi:poi-ooxml:5.3.0", "org.apache.poi:poi-ooxml-full:5.3.0"],
    "Kubernetes": ["io.fabric8:kubernetes-client:6.13.4", "io.kubernetes:client-java:21.0.2"],
    "Google Cloud": [
        "com.google.cloud:google-cloud-compute:1.63.0",
        "com.google.cloud:google-cloud-aiplatform:3.53.0",
    ],
    "Azure": ["com.azure.resourcemanager:azure-resourcemanager:2.44.0"],
    "Hadoop": ["org.apache.hadoop:hadoop-client-runtime:3.4.1"],
    "AWS": ["com.amazonaws:aws-java-sdk-bundle:1.12.262"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these projects")
    wanted = parser.parse_args().names or PROJECTS
    jdk, seen, results = all_jdks()[-1], set(), {}
    for project in wanted:
        jars = [jar for jar in maven_classpath(*PROJECTS[project]) if jar.suffix == ".jar"]
        names = []
        for path in jars:
            with zipfile.ZipFile(path) as jar:
                names += [name for name in class_names(jar.namelist()) if name not in seen]
            seen.update(names)
        results[project] = result = sweep_classes(names, jars, ".*", jdk, **EVERY_PROBE)
        print(f"{project}: {result.verified:,} verified, {len(result.broken)} broken", flush=True)
    print_results(results, jdk)


if __name__ == "__main__":
    main()
