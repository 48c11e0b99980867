apiVersion: heddle/v1
kind: Job
name: shop-mysql-changes
description: Copies two tables to mysql.shop.<table>, then follows their changes
connectorConfig:
  connector.class: io.debezium.connector.mysql.MySqlConnector
  # The server needs binlog_format=ROW and binlog_row_image=FULL.
  database.hostname: localhost
  database.port: 3306
  database.user: debezium
  database.password: $env{MYSQL_PASSWORD}
  # No other replica of this server may have the same id.
  database.server.id: 5401
  table.include.list: shop.customers,shop.orders
  topic.prefix: mysql
  schema.history.internal.kafka.bootstrap.servers: localhost:9092
  schema.history.internal.kafka.topic: mysql.schema-history
  # JSON with schemas keeps the column types. Without the last setting, a NULL becomes the column's default.
  key.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter.replace.null.with.default: false
