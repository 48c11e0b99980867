apiVersion: heddle/v1
kind: Job
name: file-to-orders
description: Sends each line of a file to a topic, and follows the file as it grows
connectorConfig:
  connector.class: org.apache.kafka.connect.file.FileStreamSourceConnector
  # A path on the worker.
  file: orders.jsonl
  topic: orders
  value.converter: org.apache.kafka.connect.storage.StringConverter
