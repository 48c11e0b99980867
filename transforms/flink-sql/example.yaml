# A filter over a JSON topic. With a schema in the registry, `inputs` can be left out.
apiVersion: heddle/v1
kind: Job
name: big-orders
connectorType: TRANSFORM_FLINK_SQL
connectorConfig:
  sql: SELECT id, amount FROM orders WHERE amount > 100
  inputs:
    orders:
      format: json
      columns: { id: BIGINT, amount: DOUBLE }
  output: { topic: big-orders, format: json }
  checkpointSeconds: 1
jobConfig:
  deadLetters: true
