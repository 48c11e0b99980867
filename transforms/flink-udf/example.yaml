# Build MaskEmail.java against Flink 2.2, then: JAR=$(heddle upload functions.jar) heddle apply -f example.yaml
apiVersion: heddle/v1
kind: Job
name: masked-orders
connectorType: TRANSFORM_FLINK_UDF
udfUpload: $env{JAR}
connectorConfig:
  sql: SELECT id, mask_email(email) AS email FROM orders
  functions: { mask_email: example.MaskEmail }
  inputs:
    orders:
      columns: { id: BIGINT, email: STRING }
  output: { topic: masked-orders }
  checkpointSeconds: 1
