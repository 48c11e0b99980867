apiVersion: heddle/v1
kind: Job
name: shop-carts-changes
description: Copies a collection to mongo.shop.carts, then follows its changes
connectorConfig:
  connector.class: com.mongodb.kafka.connect.MongoSourceConnector
  # A replica set or a sharded cluster: a standalone server has no change streams.
  connection.uri: $env{MONGODB_URI}
  database: shop
  collection: carts
  topic.prefix: mongo
  startup.mode: copy_existing
  publish.full.document.only: true
  key.converter: org.apache.kafka.connect.storage.StringConverter
  value.converter: org.apache.kafka.connect.storage.StringConverter
