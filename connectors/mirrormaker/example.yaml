apiVersion: heddle/v1
kind: Job
name: mirror-east-orders
description: Copies the topic orders from the cluster east to east.orders on the worker's own cluster
connectorConfig:
  connector.class: org.apache.kafka.connect.mirror.MirrorSourceConnector
  source.cluster.alias: east
  source.cluster.bootstrap.servers: localhost:19092
  target.cluster.alias: west
  target.cluster.bootstrap.servers: localhost:9092
  topics: orders
  # Raise both on clusters of more than one broker.
  replication.factor: 1
  offset-syncs.topic.replication.factor: 1
  sync.topic.acls.enabled: false
  key.converter: org.apache.kafka.connect.converters.ByteArrayConverter
  value.converter: org.apache.kafka.connect.converters.ByteArrayConverter
