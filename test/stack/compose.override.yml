# What the tests add to docker-compose.yml. docker-stack.ts sets the variables.
services:
  network:
    ports:
      - 127.0.0.1:9404:9404 # the JMX exporter, with its default names
      - 127.0.0.1:9405:9405 # the same with Strimzi's
      - 127.0.0.1:15432:15432 # PostgreSQL
      - 127.0.0.1:13306:13306 # MySQL

  connect:
    # The tests and the file connectors write to the same folders.
    user: ${TEST_USER:?}
    environment:
      CLASSPATH: ${TEST_DIR:?}/exporters
      LOG_DIR: /tmp
    volumes: ['${TEST_DIR:?}:${TEST_DIR:?}']
    working_dir: ${TEST_DIR:?}
    command:
      - /opt/kafka/bin/kafka-run-class.sh
      - WithExporters
      - exporters/jmx_prometheus_javaagent.jar
      - 0.0.0.0:9404:exporters/default.yaml
      - 0.0.0.0:9405:exporters/strimzi.yaml
      - org.apache.kafka.connect.cli.ConnectDistributed
      - /etc/worker.properties

  postgres:
    image: postgres:17
    network_mode: service:network
    command: [--wal_level=logical, --max_replication_slots=50, --max_wal_senders=50, --fsync=off]
    environment: { POSTGRES_PASSWORD: local-only, PGPORT: 15432 }
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 3s
      start_period: 2m

  mysql:
    image: mysql:8.4
    network_mode: service:network
    command: [--port=13306, --mysqlx=OFF, --local-infile=ON, --max-connections=300, --sync-binlog=0]
    environment: { MYSQL_ROOT_PASSWORD: local-only }
    healthcheck:
      test: [CMD, bash, -c, ': </dev/tcp/127.0.0.1/13306']
      interval: 3s
      start_period: 2m
