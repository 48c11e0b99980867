apiVersion: heddle/v1
kind: Job
name: orders-to-warehouse
description: Upserts records that have a schema into a table
connectorConfig:
  connector.class: io.confluent.connect.jdbc.JdbcSinkConnector
  topics: shop.orders
  connection.url: jdbc:postgresql://localhost:5432/warehouse
  connection.user: loader
  connection.password: $env{WAREHOUSE_PASSWORD}
  table.name.format: public.orders
  insert.mode: upsert
  pk.mode: record_value
  pk.fields: id
  auto.create: true
  # JSON with schemas keeps the column types. Without the last setting, a NULL becomes the column's default.
  key.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter.replace.null.with.default: false
jobConfig:
  deadLetters: true
