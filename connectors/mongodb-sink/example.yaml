apiVersion: heddle/v1
kind: Job
name: orders-to-mongodb
description: Writes each JSON record as a document, and sets aside those that MongoDB rejects
connectorConfig:
  connector.class: com.mongodb.kafka.connect.MongoSinkConnector
  topics: orders
  connection.uri: $env{MONGODB_URI}
  database: shop
  collection: orders
  value.converter: org.apache.kafka.connect.json.JsonConverter
  value.converter.schemas.enable: false
jobConfig:
  deadLetters: true
