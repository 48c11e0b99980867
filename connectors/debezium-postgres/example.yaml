apiVersion: heddle/v1
kind: Job
name: shop-postgres-changes
description: Copies two tables to shop.public.<table>, then follows their changes
connectorConfig:
  connector.class: io.debezium.connector.postgresql.PostgresConnector
  # The server needs wal_level=logical, and the user the REPLICATION attribute.
  database.hostname: localhost
  database.port: 5432
  database.user: debezium
  database.password: $env{POSTGRES_PASSWORD}
  database.dbname: shop
  table.include.list: public.customers,public.orders
  topic.prefix: shop
  plugin.name: pgoutput
  # One slot for each job. PostgreSQL keeps its log for the slot until you drop it, even after the job is deleted.
  slot.name: shop
  publication.name: shop
  publication.autocreate.mode: filtered
  # JSON with schemas keeps the column types. Without the last setting, a NULL becomes the column's default.
  key.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter.replace.null.with.default: false
