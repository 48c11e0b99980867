# Two batch tasks, every minute. `heddle dev` sets DEMO_DIR and writes flights.csv there.
apiVersion: heddle/v1
kind: System
name: demo-files
description: The demo's folder
type: files
config:
  root: $env{DEMO_DIR}
---
apiVersion: heddle/v1
kind: Schedule
name: demo-every-minute
cron: '* * * * *'
---
apiVersion: heddle/v1
kind: TaskGroup
name: demo-import
---
apiVersion: heddle/v1
kind: TaskGroup
name: demo-archive
description: Starts once demo-import has succeeded at the same tick
dependsOn: [{ group: demo-import }]
---
apiVersion: heddle/v1
kind: Task
name: flights-from-csv
description: Turns a CSV file of US flights into Parquet. Its bad rows were broken on purpose; mend one in the file.
labels: { demo: flights }
type: copy
group: demo-import
schedule: demo-every-minute
source:
  system: demo-files
  fileName: flights.csv
  columns:
    - { name: date }
    - { name: delay, type: integer }
    - { name: distance, type: integer }
    - { name: origin }
    - { name: destination }
target: { system: demo-files, path: lake, fileName: flights.parquet, write: replace }
maxBadRows: 20
checks: [{ type: not-null, columns: [origin, destination] }]
---
apiVersion: heddle/v1
kind: Task
name: flights-archive
description: Writes the flights that reached the topic since the last run to a new Parquet file
labels: { demo: flights }
type: copy
group: demo-archive
schedule: demo-every-minute
source: { system: default, topic: demo.flights }
target: { system: demo-files, path: 'lake/archive/{yyyy}-{MM}-{dd}', fileName: '{hh}{mm}.parquet' }
incremental: { by: watermark }
