# Turns a store of JSON documents, with the columns ID, NAMESPACE and ENTITY_VALUE, into a table that says which source
# table goes to which target table in which pipeline. It needs a MySQL system named `store`.
apiVersion: heddle/v1
kind: Task
name: table-mappings
type: dataflow
operators:
  store:
    type: input
    source: { system: store, table: pipeline_store }

  source_rows:
    type: filter
    from: store
    where: NAMESPACE IN ('PipelineSourceTableV1', 'PipelineSourceTable')
  source_json:
    type: parse-json
    from: source_rows
    column: ENTITY_VALUE
    fields: { Source_Table_ID: id, Source_Table_Name: table, Target_Table_ID: targetTableId }
  source_pipeline:
    type: split
    from: source_json
    column: Target_Table_ID
    separator: _
    into: [Pipeline_Task_ID]
  sources:
    type: fields
    from: source_pipeline
    drop: [ID, NAMESPACE, ENTITY_VALUE]

  target_rows:
    type: filter
    from: store
    where: NAMESPACE IN ('PipelineTargetTableV1', 'PipelineTargetTable')
  target_json:
    type: parse-json
    from: target_rows
    column: ENTITY_VALUE
    fields: { table_id: id, database: database, schema: schema, table: table }
  targets:
    type: fields
    from: target_json
    keep: [table_id, table]
    rename: { table_id: Target_Table_ID, table: Target_Table_Name }

  tables:
    type: join
    from: [sources, targets]
    on: { Target_Table_ID: Target_Table_ID }

  pipeline_rows:
    type: filter
    from: store
    where: NAMESPACE = 'DPPipelineFileEntityStore'
  pipeline_json:
    type: parse-json
    from: pipeline_rows
    column: ENTITY_VALUE
    fields: { Pipeline_Task_ID: id, Pipeline_Task_Name: name, type: type }
  entities:
    type: filter
    from: pipeline_json
    where: type = 'ENTITY' # a PACKAGE is a folder
  pipelines:
    type: sql
    from: [entities]
    sql: SELECT Pipeline_Task_ID, Pipeline_Task_Name FROM entities GROUP BY ALL

  mappings:
    type: join
    from: [tables, pipelines]
    on: { Pipeline_Task_ID: Pipeline_Task_ID }
  in_order:
    type: fields
    from: mappings
    keep:
      [
        Source_Table_ID,
        Source_Table_Name,
        Target_Table_ID,
        Target_Table_Name,
        Pipeline_Task_ID,
        Pipeline_Task_Name,
      ]
  result:
    type: output
    from: in_order
    target: { system: store, table: table_mappings, write: replace }
