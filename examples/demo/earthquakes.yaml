# A file, a topic and a sink with dead letters. `heddle dev` sets DEMO_DIR and appends to the file.
apiVersion: heddle/v1
kind: Job
name: earthquakes-from-file
namespace: demo
description: Follows a file of USGS earthquakes from one week of 2018, in which every 50th line is broken on purpose
labels: { demo: earthquakes }
connectorConfig:
  connector.class: org.apache.kafka.connect.file.FileStreamSourceConnector
  file: $env{DEMO_DIR}/earthquakes.jsonl
  topic: demo.earthquakes
  # Lines pass as they are, so the broken ones reach the sink.
  value.converter: org.apache.kafka.connect.storage.StringConverter
---
apiVersion: heddle/v1
kind: Job
name: earthquakes-archive
namespace: demo
description: Parses each earthquake and appends it to a file. Its bad rows were broken on purpose; mend and replay one.
labels: { demo: earthquakes }
connectorConfig:
  connector.class: org.apache.kafka.connect.file.FileStreamSinkConnector
  topics: demo.earthquakes
  file: $env{DEMO_DIR}/earthquakes-archive.txt
  value.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter.schemas.enable: false
jobConfig:
  deadLetters: true
  autoRestart: true
