# Syncs two tables into one, picks the large orders out of their changes, and lands those in a file every hour.
# It needs Connect, Flink, the PostgreSQL systems `shop` and `dw`, and a folder `lake`. `shop` has the tables
# orders_eu and orders_us, each with (id bigint PRIMARY KEY, amount int).
apiVersion: heddle/v1
kind: Pipeline
name: orders
source: { system: shop }
target: { system: dw }
tables:
  - { pattern: 'public.orders_*', target: orders }
topicPrefix: changes
---
apiVersion: heddle/v1
kind: Job
name: large-orders
connectorConfig:
  # A change is Debezium's, inside the `payload` of Connect's JSON. A delete has no `after`.
  sql: |
    SELECT 'eu' AS region, payload.after.id, payload.after.amount
    FROM changes.public.orders_eu WHERE payload.after.amount > 100
    UNION ALL
    SELECT 'us' AS region, payload.after.id, payload.after.amount
    FROM changes.public.orders_us WHERE payload.after.amount > 100
  inputs:
    changes.public.orders_eu: { columns: { payload: 'ROW<after ROW<id BIGINT, amount INT>>' } }
    changes.public.orders_us: { columns: { payload: 'ROW<after ROW<id BIGINT, amount INT>>' } }
  output: { topic: large-orders }
  checkpointSeconds: 2
---
apiVersion: heddle/v1
kind: Schedule
name: hourly
cron: '0 * * * *'
---
apiVersion: heddle/v1
kind: Task
name: large-orders-to-lake
type: copy
schedule: hourly
source: { system: default, topic: large-orders }
target: { system: lake, path: 'orders/{yyyy}-{MM}-{dd}', fileName: '{hh}.csv' }
incremental: { by: watermark }
