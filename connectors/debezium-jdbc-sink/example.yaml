apiVersion: heddle/v1
kind: Job
name: customers-to-warehouse
description: Keeps a table equal to a Debezium change stream, deletes included
connectorConfig:
  connector.class: io.debezium.connector.jdbc.JdbcSinkConnector
  topics: shop.public.customers
  connection.url: jdbc:postgresql://localhost:5432/warehouse
  connection.username: loader
  connection.password: $env{WAREHOUSE_PASSWORD}
  collection.name.format: public.customers
  insert.mode: upsert
  primary.key.mode: record_key
  delete.enabled: true
  # Creates the table, and adds columns as the source gains them.
  schema.evolution: basic
  # JSON with schemas keeps the column types. Without the last setting, a NULL becomes the column's default.
  key.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter.replace.null.with.default: false
jobConfig:
  deadLetters: true
