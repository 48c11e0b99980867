# For `promtool test rules`. Every case has two servers, a and b, on one database.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: a failed job fires once, through a change of status and the loss of a server
    interval: 1m
    input_series:
      - series: 'heddle_job_status{job="heddle",instance="a",engine="default",name="orders",status="DEGRADED"}'
        values: 1 1 stale
      - series: 'heddle_job_status{job="heddle",instance="b",engine="default",name="orders",status="DEGRADED"}'
        values: 1 1 stale
      - series: 'heddle_job_status{job="heddle",instance="a",engine="default",name="orders",status="FAILED"}'
        values: _ _ 1 stale
      - series: 'heddle_job_status{job="heddle",instance="b",engine="default",name="orders",status="FAILED"}'
        values: _ _ 1 1 1 stale
      - series: 'heddle_job_status{job="heddle",instance="a",engine="default",name="other",status="UNKNOWN"}'
        values: 1x6
      - series: 'heddle_job_status{job="heddle",instance="b",engine="default",name="other",status="UNKNOWN"}'
        values: 1x6
    alert_rule_test:
      - alertname: HeddleJobFailed
        eval_time: 1m
        exp_alerts: []
      - alertname: HeddleJobFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: { job: heddle, engine: default, name: orders, severity: critical }
            exp_annotations:
              summary: Job orders has failed, has failed tasks, or is gone from its engine.
      - alertname: HeddleJobFailed
        eval_time: 4m
        exp_alerts:
          - exp_labels: { job: heddle, engine: default, name: orders, severity: critical }
            exp_annotations:
              summary: Job orders has failed, has failed tasks, or is gone from its engine.
      - alertname: HeddleJobFailed
        eval_time: 5m
        exp_alerts: []

  - name: the share of bad rows is that of one server, and a small share is let through
    interval: 1m
    input_series:
      - series: 'heddle_job_rows_total{job="heddle",instance="a",engine="default",name="orders"}'
        values: 0+95x20
      - series: 'heddle_job_rows_total{job="heddle",instance="b",engine="default",name="orders"}'
        values: 0+95x20
      - series: 'heddle_job_bad_rows_total{job="heddle",instance="a",engine="default",name="orders"}'
        values: 0+5x20
      - series: 'heddle_job_bad_rows_total{job="heddle",instance="b",engine="default",name="orders"}'
        values: 0+5x20
      - series: 'heddle_job_rows_total{job="heddle",instance="a",engine="default",name="other"}'
        values: 0+993x20
      - series: 'heddle_job_rows_total{job="heddle",instance="b",engine="default",name="other"}'
        values: 0+993x20
      - series: 'heddle_job_bad_rows_total{job="heddle",instance="a",engine="default",name="other"}'
        values: 0+7x20
      - series: 'heddle_job_bad_rows_total{job="heddle",instance="b",engine="default",name="other"}'
        values: 0+7x20
    alert_rule_test:
      - alertname: HeddleJobBadRows
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: heddle, engine: default, name: orders, severity: warning }
            exp_annotations:
              summary: Job orders is rejecting 5% of its rows.

  - name: restarts are not counted once for each server
    interval: 1m
    input_series:
      - series: 'heddle_job_auto_restarts_total{job="heddle",instance="a",engine="default",name="orders"}'
        values: 0x10 1 2 3 4 4x16
      - series: 'heddle_job_auto_restarts_total{job="heddle",instance="b",engine="default",name="orders"}'
        values: 0x10 1 2 3 4 4x16
      - series: 'heddle_job_auto_restarts_total{job="heddle",instance="a",engine="default",name="other"}'
        values: 0x10 1 2 2x18
      - series: 'heddle_job_auto_restarts_total{job="heddle",instance="b",engine="default",name="other"}'
        values: 0x10 1 2 2x18
    alert_rule_test:
      - alertname: HeddleJobRestarting
        eval_time: 30m
        exp_alerts:
          - exp_labels: { job: heddle, engine: default, name: orders, severity: warning }
            exp_annotations:
              summary: Job orders keeps failing and being restarted.

  - name: drift fires once it has lasted
    interval: 1m
    input_series:
      - series: 'heddle_job_drifted{job="heddle",instance="a",engine="default",name="orders"}'
        values: 1x15
      - series: 'heddle_job_drifted{job="heddle",instance="b",engine="default",name="orders"}'
        values: 1x15
      - series: 'heddle_job_drifted{job="heddle",instance="a",engine="default",name="other"}'
        values: 0x15
      - series: 'heddle_job_drifted{job="heddle",instance="b",engine="default",name="other"}'
        values: 0x15
    alert_rule_test:
      - alertname: HeddleJobDrifted
        eval_time: 14m
        exp_alerts: []
      - alertname: HeddleJobDrifted
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: heddle, engine: default, name: orders, severity: info }
            exp_annotations:
              summary: Job orders differs from its spec.

  - name: lag fires for a group with members, and not for an abandoned one
    interval: 1m
    input_series:
      - series: 'heddle_consumergroup_lag_seconds{job="heddle",instance="a",system="default",consumergroup="billing",topic="orders"}'
        values: 1200x5
      - series: 'heddle_consumergroup_lag_seconds{job="heddle",instance="b",system="default",consumergroup="billing",topic="orders"}'
        values: 1200x5
      - series: 'heddle_consumergroup_lag_seconds{job="heddle",instance="a",system="default",consumergroup="billing",topic="refunds"}'
        values: 600x5
      - series: 'heddle_consumergroup_lag_seconds{job="heddle",instance="b",system="default",consumergroup="billing",topic="refunds"}'
        values: 600x5
      - series: 'kafka_consumergroup_members{job="heddle",instance="a",system="default",consumergroup="billing"}'
        values: 2x5
      - series: 'kafka_consumergroup_members{job="heddle",instance="b",system="default",consumergroup="billing"}'
        values: 2x5
      - series: 'heddle_consumergroup_lag_seconds{job="heddle",instance="a",system="default",consumergroup="old",topic="orders"}'
        values: 90000x5
      - series: 'heddle_consumergroup_lag_seconds{job="heddle",instance="b",system="default",consumergroup="old",topic="orders"}'
        values: 90000x5
      - series: 'kafka_consumergroup_members{job="heddle",instance="a",system="default",consumergroup="old"}'
        values: 0x5
      - series: 'kafka_consumergroup_members{job="heddle",instance="b",system="default",consumergroup="old"}'
        values: 0x5
    alert_rule_test:
      - alertname: HeddleConsumerLag
        eval_time: 5m
        exp_alerts:
          - exp_labels:
              { job: heddle, system: default, consumergroup: billing, topic: orders, severity: warning }
            exp_annotations:
              summary: Group billing is 20m 0s behind on orders.

  - name: a stalled group fires until it commits
    interval: 1m
    input_series:
      - series: 'heddle_consumergroup_stalled{job="heddle",instance="a",system="default",consumergroup="billing"}'
        values: 1x3 0
      - series: 'heddle_consumergroup_stalled{job="heddle",instance="b",system="default",consumergroup="billing"}'
        values: 1x3 0
    alert_rule_test:
      - alertname: HeddleConsumerStalled
        eval_time: 3m
        exp_alerts:
          - exp_labels: { job: heddle, system: default, consumergroup: billing, severity: critical }
            exp_annotations:
              summary: Records are waiting for group billing, which has stopped committing.
      - alertname: HeddleConsumerStalled
        eval_time: 4m
        exp_alerts: []

  - name: under-replicated partitions are counted once
    interval: 1m
    input_series:
      - series: 'heddle_topic_under_replicated_partitions{job="heddle",instance="a",system="default",topic="orders"}'
        values: 3x10 0
      - series: 'heddle_topic_under_replicated_partitions{job="heddle",instance="b",system="default",topic="orders"}'
        values: 3x10 0
    alert_rule_test:
      - alertname: HeddleTopicUnderReplicated
        eval_time: 10m
        exp_alerts:
          - exp_labels: { job: heddle, system: default, topic: orders, severity: warning }
            exp_annotations:
              summary: 3 partitions of orders have a replica out of sync.
      - alertname: HeddleTopicUnderReplicated
        eval_time: 11m
        exp_alerts: []

  - name: a busy topic that falls silent fires, and one that is seldom written does not
    interval: 1m
    input_series:
      - series: 'heddle_topic_last_write_timestamp_seconds{job="heddle",instance="a",system="default",topic="orders"}'
        values: 0+60x120 7200x80
      - series: 'heddle_topic_last_write_timestamp_seconds{job="heddle",instance="b",system="default",topic="orders"}'
        values: 0+60x120 7200x80
      - series: 'heddle_topic_last_write_timestamp_seconds{job="heddle",instance="a",system="default",topic="seldom"}'
        values: 0+60x40 2400x160
      - series: 'heddle_topic_last_write_timestamp_seconds{job="heddle",instance="b",system="default",topic="seldom"}'
        values: 0+60x40 2400x160
    alert_rule_test:
      - alertname: HeddleTopicSilent
        eval_time: 176m
        exp_alerts: []
      - alertname: HeddleTopicSilent
        eval_time: 184m
        exp_alerts:
          - exp_labels: { job: heddle, system: default, topic: orders, severity: warning }
            exp_annotations:
              summary: Topic orders was busy, and has had no write for an hour.

  - name: an unreachable engine fires once
    interval: 1m
    input_series:
      - series: 'heddle_source_up{job="heddle",instance="a",source="connect",name="default"}'
        values: 0x2 1
      - series: 'heddle_source_up{job="heddle",instance="b",source="connect",name="default"}'
        values: 0x2 1
    alert_rule_test:
      - alertname: HeddleSourceUnreachable
        eval_time: 2m
        exp_alerts:
          - exp_labels: { job: heddle, source: connect, name: default, severity: critical }
            exp_annotations:
              summary: Heddle cannot read connect default.
      - alertname: HeddleSourceUnreachable
        eval_time: 3m
        exp_alerts: []

  - name: a source that is neither up nor down has not been swept
    interval: 1m
    input_series:
      - series: 'heddle_source_last_success_timestamp_seconds{job="heddle",instance="a",source="kafka",name="default"}'
        values: 1x7
      - series: 'heddle_source_last_success_timestamp_seconds{job="heddle",instance="b",source="kafka",name="default"}'
        values: 1x7
      - series: 'heddle_source_up{job="heddle",instance="a",source="kafka",name="default"}'
        values: 1 1 stale
      - series: 'heddle_source_up{job="heddle",instance="b",source="kafka",name="default"}'
        values: 1 1 stale
    alert_rule_test:
      - alertname: HeddleSourceNotSwept
        eval_time: 6m
        exp_alerts: []
      - alertname: HeddleSourceNotSwept
        eval_time: 7m
        exp_alerts:
          - exp_labels: { job: heddle, source: kafka, name: default, severity: warning }
            exp_annotations:
              summary: No Heddle server has finished a sweep of kafka default lately.

  - name: a failing channel fires only while something waits for it
    interval: 1m
    input_series:
      - series: 'heddle_alert_channel_up{job="heddle",instance="a",channel="ops"}'
        values: 0x11
      - series: 'heddle_alert_channel_up{job="heddle",instance="b",channel="ops"}'
        values: 0x11
      - series: 'heddle_alert_notifications_waiting{job="heddle",instance="a",channel="ops"}'
        values: 2x10 0
      - series: 'heddle_alert_notifications_waiting{job="heddle",instance="b",channel="ops"}'
        values: 2x10 0
    alert_rule_test:
      - alertname: HeddleChannelFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: { job: heddle, channel: ops, severity: warning }
            exp_annotations:
              summary: Notifications are waiting for the alert channel ops, which is failing.
      - alertname: HeddleChannelFailing
        eval_time: 11m
        exp_alerts: []

  - name: a server without MongoDB is named
    interval: 1m
    input_series:
      - series: 'heddle_source_up{job="heddle",instance="a",source="mongodb",name="heddle"}'
        values: 1x2
      - series: 'heddle_source_up{job="heddle",instance="b",source="mongodb",name="heddle"}'
        values: 0x2
    alert_rule_test:
      - alertname: HeddleDatabaseUnreachable
        eval_time: 2m
        exp_alerts:
          - exp_labels: { job: heddle, instance: b, severity: critical }
            exp_annotations:
              summary: The Heddle server b cannot reach MongoDB.
      - alertname: HeddleSourceUnreachable
        eval_time: 2m
        exp_alerts: []

  - name: one server down is a warning, and all of them down is one critical alert
    interval: 1m
    input_series:
      - series: 'heddle_source_up{job="heddle",instance="a",source="mongodb",name="heddle"}'
        values: 1x6 stale
      - series: 'heddle_source_up{job="heddle",instance="b",source="mongodb",name="heddle"}'
        values: 1 stale
      - series: 'up{job="heddle",instance="a"}'
        values: 1x6 0x6
      - series: 'up{job="heddle",instance="b"}'
        values: 1 0x12
      - series: 'up{job="other",instance="c"}'
        values: 0x12
    alert_rule_test:
      - alertname: HeddleServerDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: { job: heddle, instance: b, severity: warning }
            exp_annotations:
              summary: The Heddle server b does not answer. Another one does.
      - alertname: HeddleAbsent
        eval_time: 6m
        exp_alerts: []
      - alertname: HeddleServerDown
        eval_time: 12m
        exp_alerts: []
      - alertname: HeddleAbsent
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No Heddle server is being scraped, so none of its other alerts can fire.

  - name: a failed task fires once, until an instance succeeds
    interval: 1m
    input_series:
      - series: 'heddle_task_failed{job="heddle",instance="a",group="staging",name="orders"}'
        values: 0 1 1 0
      - series: 'heddle_task_failed{job="heddle",instance="b",group="staging",name="orders"}'
        values: 0 1 1 0
      - series: 'heddle_task_failed{job="heddle",instance="a",name="other"}'
        values: 0x3
      - series: 'heddle_task_failed{job="heddle",instance="b",name="other"}'
        values: 0x3
    alert_rule_test:
      - alertname: HeddleTaskFailed
        eval_time: 0m
        exp_alerts: []
      - alertname: HeddleTaskFailed
        eval_time: 1m
        exp_alerts:
          - exp_labels: { job: heddle, group: staging, name: orders, severity: critical }
            exp_annotations:
              summary: The last instance of task orders has failed.
      - alertname: HeddleTaskFailed
        eval_time: 3m
        exp_alerts: []

  - name: a task is late two hours after it was due, until it ends
    interval: 1m
    input_series:
      - series: 'heddle_task_open_seconds{job="heddle",instance="a",group="staging",name="orders"}'
        values: 7200 7260 0
      - series: 'heddle_task_open_seconds{job="heddle",instance="b",group="staging",name="orders"}'
        values: 7200 7260 0
    alert_rule_test:
      - alertname: HeddleTaskLate
        eval_time: 0m
        exp_alerts: []
      - alertname: HeddleTaskLate
        eval_time: 1m
        exp_alerts:
          - exp_labels: { job: heddle, group: staging, name: orders, severity: warning }
            exp_annotations:
              summary: Task orders was due 2h 1m 0s ago, and has not ended.
      - alertname: HeddleTaskLate
        eval_time: 2m
        exp_alerts: []

  - name: a run's share of bad rows fires for an hour, and a small share is let through
    interval: 1m
    input_series:
      - series: 'heddle_task_rows_total{job="heddle",instance="a",group="staging",name="orders"}'
        values: 1000x4 1950x70
      - series: 'heddle_task_rows_total{job="heddle",instance="b",group="staging",name="orders"}'
        values: 1000x4 1950x70
      - series: 'heddle_task_bad_rows_total{job="heddle",instance="a",group="staging",name="orders"}'
        values: 100x4 150x70
      - series: 'heddle_task_bad_rows_total{job="heddle",instance="b",group="staging",name="orders"}'
        values: 100x4 150x70
      - series: 'heddle_task_rows_total{job="heddle",instance="a",name="other"}'
        values: 1000x4 1995x70
      - series: 'heddle_task_rows_total{job="heddle",instance="b",name="other"}'
        values: 1000x4 1995x70
      - series: 'heddle_task_bad_rows_total{job="heddle",instance="a",name="other"}'
        values: 100x4 105x70
      - series: 'heddle_task_bad_rows_total{job="heddle",instance="b",name="other"}'
        values: 100x4 105x70
    alert_rule_test:
      - alertname: HeddleTaskBadRows
        eval_time: 4m
        exp_alerts: []
      - alertname: HeddleTaskBadRows
        eval_time: 6m
        exp_alerts:
          - exp_labels: { job: heddle, group: staging, name: orders, severity: warning }
            exp_annotations:
              summary: Task orders set 5% of its rows aside in the last hour.
      - alertname: HeddleTaskBadRows
        eval_time: 70m
        exp_alerts: []

  - name: a runtime is offline only when no runner is left
    interval: 1m
    input_series:
      - series: 'heddle_runners{job="heddle",instance="a",runtime="edge",state="OFFLINE"}'
        values: 4x7
      - series: 'heddle_runners{job="heddle",instance="b",runtime="edge",state="OFFLINE"}'
        values: 4x7
      - series: 'heddle_runners{job="heddle",instance="a",runtime="edge",state="IDLE"}'
        values: 0x5 4 4
      - series: 'heddle_runners{job="heddle",instance="b",runtime="edge",state="IDLE"}'
        values: 0x5 4 4
      - series: 'heddle_runners{job="heddle",instance="a",runtime="default",state="OFFLINE"}'
        values: 4x7
      - series: 'heddle_runners{job="heddle",instance="b",runtime="default",state="OFFLINE"}'
        values: 4x7
      - series: 'heddle_runners{job="heddle",instance="a",runtime="default",state="BUSY"}'
        values: 1x7
      - series: 'heddle_runners{job="heddle",instance="b",runtime="default",state="BUSY"}'
        values: 1x7
    alert_rule_test:
      - alertname: HeddleRuntimeOffline
        eval_time: 4m
        exp_alerts: []
      - alertname: HeddleRuntimeOffline
        eval_time: 5m
        exp_alerts:
          - exp_labels: { job: heddle, runtime: edge, severity: critical }
            exp_annotations:
              summary: Runtime edge has lost its runners, and none is left to take its tasks.
      - alertname: HeddleRuntimeOffline
        eval_time: 6m
        exp_alerts: []
