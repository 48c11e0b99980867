# Build NumberLines.java against Flink 2.2 and its Kafka connector, then:
# JAR=$(heddle upload program.jar) BROKERS=127.0.0.1:9092 heddle apply -f example.yaml
apiVersion: heddle/v1
kind: Job
name: numbered-orders
connectorType: TRANSFORM_FLINK_JAR
udfUpload: $env{JAR}
connectorConfig:
  entryClass: example.NumberLines
  arguments: [--brokers, '$env{BROKERS}', --from, orders, --to, numbered-orders]
  reads: [orders]
  writes: [numbered-orders]
  checkpointSeconds: 1
