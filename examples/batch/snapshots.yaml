# A task type of one's own, and two tasks made from one template. They save lists of Heddle's own API as JSON Lines.
#   heddle apply -f examples/batch/snapshots.yaml
#   heddle run snapshot-systems
apiVersion: heddle/v1
kind: System
name: heddle-api
type: rest
config: { url: 'http://127.0.0.1:8080/api/v1' }
---
apiVersion: heddle/v1
kind: System
name: snapshots
type: files
config: { root: snapshots } # in files/ of the runner's data folder
---
apiVersion: heddle/v1
kind: TaskType
name: list-snapshot
description: Saves a list of an API that pages by offset, in a folder for each day.
mappings:
  - sourceType: rest
    sourceFormat: json
    targetType: files
    targetFormat: jsonl
    schema:
      $schema: https://json-schema.org/draft/2020-12/schema
      type: object
      additionalProperties: false
      required: [list]
      properties:
        list:
          type: string
          pattern: ^[a-z-]+$
          description: The list to read, such as systems.
        pageSize:
          type: integer
          minimum: 1
          maximum: 1000
          description: Items to ask for at once; 100 unless given.
    template:
      defaultValue: { pageSize: 100 }
      body:
        type: copy
        source:
          url: '/##list##?limit=##pageSize##'
          recordsPath: items
          paging: { by: offset }
        target:
          path: '{yyyy}/{MM}/{dd}'
          fileName: '##list##.jsonl'
          write: replace
---
apiVersion: heddle/v1
kind: Template
name: snapshot
body:
  type: list-snapshot
  description: 'The ##list## of this Heddle'
  source: { system: heddle-api }
  target: { system: snapshots }
  document: { list: '##list##' }
---
apiVersion: heddle/v1
kind: Task
name: snapshot-systems
template: { name: snapshot, parameters: { list: systems } }
---
apiVersion: heddle/v1
kind: Task
name: snapshot-task-types
template: { name: snapshot, parameters: { list: task-types } }
