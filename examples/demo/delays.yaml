# A transform on Flink. The columns come from the registry, and Heddle creates the output topic and its schemas.
apiVersion: heddle/v1
kind: Job
name: delays-by-airport
namespace: demo
description: Keeps each airport's count of flights and their mean delay in a compacted topic
labels: { demo: flights }
connectorConfig:
  sql: |
    SELECT origin, COUNT(*) AS flights, ROUND(AVG(CAST(delay AS DOUBLE)), 1) AS mean_delay
    FROM demo.flights
    GROUP BY origin
  output: { topic: demo.delays, format: avro, key: [origin] }
  checkpointSeconds: 2
jobConfig:
  deadLetters: true
