# Gives task metrics the names, labels and types that Strimzi's example rules for Kafka Connect give them
# (examples/metrics/kafka-connect-metrics.yaml in strimzi-kafka-operator).
includeObjectNames: ['kafka.connect:*', 'kafka.*:type=app-info,*']
lowercaseOutputName: true
lowercaseOutputLabelNames: true
rules:
  - pattern: 'kafka.(.+)<type=app-info, client-id=(.+)><>start-time-ms'
    name: kafka_$1_start_time_seconds
    type: GAUGE
    valueFactor: 0.001
    labels: { clientId: $2 }
  - pattern: 'kafka.connect<type=(.+)-metrics, connector=(.+), task=(.+)><>(.+-total)'
    name: kafka_connect_$1_$4
    type: COUNTER
    labels: { connector: $2, task: $3 }
  - pattern: 'kafka.connect<type=(.+)-metrics, connector=(.+), task=(.+)><>(.+-(?:avg|count|errors|failures|logged|max|ms|rate|ratio|requests|retries|seq-no|skipped|timestamp))'
    name: kafka_connect_$1_$4
    type: GAUGE
    labels: { connector: $2, task: $3 }
  - pattern: 'kafka.connect<type=connect-worker-metrics><>([a-z-]+)'
    name: kafka_connect_worker_$1
    type: GAUGE
