apiVersion: heddle/v1
kind: Job
name: shop-orders-poll
description: Polls a table for new and changed rows and sends them to shop.orders. Deletes are not seen.
connectorConfig:
  connector.class: io.confluent.connect.jdbc.JdbcSourceConnector
  connection.url: jdbc:postgresql://localhost:5432/shop
  connection.user: reader
  connection.password: $env{SHOP_PASSWORD}
  table.whitelist: public.orders
  mode: timestamp+incrementing
  timestamp.column.name: updated_at
  incrementing.column.name: id
  topic.prefix: shop.
  # JSON with schemas keeps the column types. Without the last setting, a NULL becomes the column's default.
  key.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter.replace.null.with.default: false
