# The stack of `heddle dev`, for trying Heddle on one machine. See docs/local-stack.md.
name: heddle

# All services share one network, like the containers of a pod, and each port is published under its own number.
# So 127.0.0.1:9092 means the same broker to a connector, to Heddle and to a program on the host.
x-service: &service
  network_mode: service:network
  init: true

x-flink: &flink
  <<: *service
  image: flink:2.2.1-java17
  environment:
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: 127.0.0.1
      rest.port: 8090
      taskmanager.host: 127.0.0.1
      taskmanager.numberOfTaskSlots: 8
      taskmanager.network.sort-shuffle.min-buffers: 64
      heartbeat.interval: 1s
      web.refresh-interval: 300ms
      metrics.fetcher.update-interval: 500ms
      execution.checkpointing.dir: file:///opt/flink/log/checkpoints
  # A new volume takes the owner of the folder that it covers, and this is one that Flink's user owns.
  volumes: [flink:/opt/flink/log]

services:
  network:
    image: registry.k8s.io/pause:3.10
    ports:
      - 127.0.0.1:8080:8080 # Heddle
      - 127.0.0.1:8081:8081 # the schema registry
      - 127.0.0.1:8083:8083 # Kafka Connect
      - 127.0.0.1:8090:8090 # Flink
      - 127.0.0.1:8778:8778 # Jolokia
      - 127.0.0.1:9092:9092 # Kafka
      - 127.0.0.1:27017:27017 # MongoDB

  heddle:
    <<: *service
    build: { context: ., target: heddle }
    depends_on:
      mongodb: { condition: service_healthy }
    environment:
      HEDDLE_ADMIN_TOKEN: ${HEDDLE_ADMIN_TOKEN:?set it to the token that you will sign in with}
      HEDDLE_SECRET_KEY: ${HEDDLE_SECRET_KEY:?set it to the output of openssl rand -hex 32, and keep it}
      HEDDLE_MONGO_URL: mongodb://127.0.0.1:27017/heddle
      HEDDLE_KAFKA_BROKERS: 127.0.0.1:9092
      HEDDLE_REGISTRY_URL: http://127.0.0.1:8081/apis/ccompat/v7
      HEDDLE_CONNECT_URL: http://127.0.0.1:8083
      HEDDLE_CONNECT_METRICS_URLS: http://127.0.0.1:8778/jolokia
      HEDDLE_FLINK_URL: http://127.0.0.1:8090

  mongodb:
    <<: *service
    image: mongo:8
    command: [--quiet, --wiredTigerCacheSizeGB=0.25]
    volumes: [mongodb:/data/db]
    healthcheck:
      test: [CMD, bash, -c, ': </dev/tcp/127.0.0.1/27017']
      interval: 3s
      start_period: 2m

  kafka:
    <<: *service
    image: apache/kafka:4.3.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://127.0.0.1:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      test: [CMD, bash, -c, ': </dev/tcp/127.0.0.1/9092']
      interval: 3s
      start_period: 2m

  connect:
    <<: *service
    build: { context: ., target: connect }
    depends_on:
      kafka: { condition: service_healthy }
    environment:
      KAFKA_HEAP_OPTS: -Xmx1g
      KAFKA_OPTS: -javaagent:/opt/worker/jolokia/jolokia-agent-jvm-javaagent.jar=port=8778,host=0.0.0.0,discoveryEnabled=false
    configs:
      - { source: worker, target: /etc/worker.properties }
    volumes: [connect-files:/home/appuser]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8083/health']
      interval: 3s
      start_period: 2m

  registry:
    <<: *service
    image: apicurio/apicurio-registry-mem:2.6.13.Final
    environment:
      QUARKUS_HTTP_PORT: 8081
      REGISTRY_DATASOURCE_URL: jdbc:h2:file:/deployments/data/registry;WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE
      REGISTRY_CCOMPAT_MAX_SUBJECTS: 100000
      REGISTRY_ENABLE_SENTRY: 'false'
    volumes: [registry:/deployments/data]
    healthcheck:
      test: [CMD, bash, -c, ': </dev/tcp/127.0.0.1/8081']
      interval: 3s
      start_period: 2m

  flink:
    <<: *flink
    command: [jobmanager]
    healthcheck:
      test: [CMD, bash, -c, ': </dev/tcp/127.0.0.1/8090']
      interval: 3s
      start_period: 2m

  flink-tasks:
    <<: *flink
    command: [taskmanager]

configs:
  worker:
    content: |
      bootstrap.servers=127.0.0.1:9092
      group.id=connect
      listeners=http://0.0.0.0:8083
      rest.advertised.host.name=127.0.0.1
      key.converter=org.apache.kafka.connect.storage.StringConverter
      value.converter=org.apache.kafka.connect.storage.StringConverter
      config.storage.topic=connect-configs
      config.storage.replication.factor=1
      offset.storage.topic=connect-offsets
      offset.storage.replication.factor=1
      status.storage.topic=connect-status
      status.storage.replication.factor=1
      offset.flush.interval.ms=1000
      scheduled.rebalance.max.delay.ms=0
      plugin.path=/opt/worker/plugins
      plugin.discovery=service_load

volumes:
  mongodb:
  kafka:
  connect-files:
  registry:
  flink:
