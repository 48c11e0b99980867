apiVersion: heddle/v1
kind: Job
name: orders-to-file
description: Appends each record to a file, and sets aside those that are not JSON
connectorConfig:
  connector.class: org.apache.kafka.connect.file.FileStreamSinkConnector
  topics: orders
  # A path on the worker.
  file: orders.out
  value.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter.schemas.enable: false
jobConfig:
  deadLetters: true
