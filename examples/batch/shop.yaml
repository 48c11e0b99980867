# Every night: copy a shop's new orders to Parquet, then total them in SQL and let another tool send invoices.
# Set PGHOST, PGPORT, PGDATABASE, PGUSER and PGPASSWORD, then: heddle apply -f examples/batch/shop.yaml
# It needs a table orders (id, amount, updated_at).
apiVersion: heddle/v1
kind: System
name: shop
type: postgres
config:
  host: $env{PGHOST}
  port: $env{PGPORT}
  database: $env{PGDATABASE}
  user: $env{PGUSER}
  password: $env{PGPASSWORD}
---
apiVersion: heddle/v1
kind: System
name: lake
type: files
config: { root: lake } # in files/ of the runner's data folder
---
apiVersion: heddle/v1
kind: Schedule
name: nightly
cron: 0 2 * * *
timeZone: Europe/Berlin
---
apiVersion: heddle/v1
kind: TaskGroup
name: extract
concurrency: 2
---
apiVersion: heddle/v1
kind: TaskGroup
name: report
dependsOn: [{ group: extract }]
---
apiVersion: heddle/v1
kind: Task
name: orders
type: copy
group: extract
schedule: nightly
source: { system: shop, table: orders }
target: { system: lake, path: 'orders/{yyyy}/{MM}', fileName: '{dd}.parquet' }
incremental: { by: watermark, column: updated_at, key: [id], lookBack: 15m }
checks: [{ type: not-null, columns: [id] }]
---
apiVersion: heddle/v1
kind: Task
name: daily-sales
type: sql
group: report
schedule: nightly
target: { system: shop }
sql: |
  DROP TABLE IF EXISTS daily_sales;
  CREATE TABLE daily_sales AS
  SELECT CAST(updated_at AS date) AS day, SUM(amount) AS amount FROM orders GROUP BY 1
---
# Its tool gets the window from `heddle step start invoices`, and reports with `heddle step end`.
apiVersion: heddle/v1
kind: Task
name: invoices
type: external
group: report
schedule: nightly
