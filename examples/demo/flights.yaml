# Reads an Avro topic. `heddle dev` creates the topic with flights.avsc, writes to it through the API,
# and sets DEMO_MONGO_URL and DEMO_APICURIO_URL.
apiVersion: heddle/v1
kind: Job
name: flights-to-mongodb
namespace: demo
description: Decodes US flights of 2001 with the registered Avro schema and stores them in MongoDB
labels: { demo: flights }
connectorConfig:
  connector.class: com.mongodb.kafka.connect.MongoSinkConnector
  topics: demo.flights
  connection.uri: $env{DEMO_MONGO_URL}
  database: heddle_demo
  collection: flights
  value.converter: io.apicurio.registry.utils.converter.AvroConverter
  value.converter.apicurio.registry.url: $env{DEMO_APICURIO_URL}/apis/registry/v2
  # These three make Apicurio's converter read Confluent's wire format.
  value.converter.apicurio.registry.as-confluent: true
  value.converter.apicurio.registry.use-id: contentId
  value.converter.apicurio.registry.headers.enabled: false
jobConfig:
  # No dead letters: while the registry is away, good rows would go there. The job fails and is restarted instead.
  autoRestart: true
