# Every Heddle server on one database reports the same stored state. Each rule therefore takes the maximum over
# servers, never the sum, and fires once however many are scraped. `job` is Prometheus's own label: it keeps separate
# installations apart. A Heddle job or task is `name`.
groups:
  - name: heddle-jobs
    rules:
      - alert: HeddleJobFailed
        expr: max by (job, engine, name) (heddle_job_status{status=~"FAILED|DEGRADED|LOST"}) == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Job {{ $labels.name }} has failed, has failed tasks, or is gone from its engine.

      - alert: HeddleJobBadRows
        expr: |
          max by (job, engine, name) (
            rate(heddle_job_bad_rows_total[10m])
            / (rate(heddle_job_rows_total[10m]) + rate(heddle_job_bad_rows_total[10m]))
            > 0.01
          )
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.name }} is rejecting {{ $value | humanizePercentage }} of its rows.

      - alert: HeddleJobRestarting
        expr: max by (job, engine, name) (increase(heddle_job_auto_restarts_total[30m])) > 3
        labels:
          severity: warning
        annotations:
          summary: Job {{ $labels.name }} keeps failing and being restarted.

      - alert: HeddleJobDrifted
        expr: max by (job, engine, name) (heddle_job_drifted) == 1
        for: 15m
        labels:
          severity: info
        annotations:
          summary: Job {{ $labels.name }} differs from its spec.

  - name: heddle-tasks
    rules:
      - alert: HeddleTaskFailed
        expr: max by (job, group, name) (heddle_task_failed) == 1
        labels:
          severity: critical
        annotations:
          summary: The last instance of task {{ $labels.name }} has failed.

      - alert: HeddleTaskLate
        expr: max by (job, group, name) (heddle_task_open_seconds) > 7200
        labels:
          severity: warning
        annotations:
          summary: Task {{ $labels.name }} was due {{ $value | humanizeDuration }} ago, and has not ended.

      - alert: HeddleTaskBadRows
        expr: |
          max by (job, group, name) (
            increase(heddle_task_bad_rows_total[1h])
            / (increase(heddle_task_rows_total[1h]) + increase(heddle_task_bad_rows_total[1h]))
            > 0.01
          )
        labels:
          severity: warning
        annotations:
          summary: Task {{ $labels.name }} set {{ $value | humanizePercentage }} of its rows aside in the last hour.

      - alert: HeddleRuntimeOffline
        expr: |
          max by (job, runtime) (heddle_runners{state="OFFLINE"}) > 0
          unless max by (job, runtime) (heddle_runners{state=~"IDLE|BUSY"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Runtime {{ $labels.runtime }} has lost its runners, and none is left to take its tasks.

  - name: heddle-kafka
    rules:
      - alert: HeddleConsumerLag
        expr: max by (job, system, consumergroup, topic) (heddle_consumergroup_lag_seconds) > 900
          and on (job, system, consumergroup) kafka_consumergroup_members > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Group {{ $labels.consumergroup }} is {{ $value | humanizeDuration }} behind on {{ $labels.topic }}.

      - alert: HeddleConsumerStalled
        expr: max by (job, system, consumergroup) (heddle_consumergroup_stalled) == 1
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: Records are waiting for group {{ $labels.consumergroup }}, which has stopped committing.

      - alert: HeddleTopicUnderReplicated
        expr: max by (job, system, topic) (heddle_topic_under_replicated_partitions) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: '{{ $value }} partitions of {{ $labels.topic }} have a replica out of sync.'

  # This rule reads six hours of every topic, so it runs less often.
  - name: heddle-silent-topics
    interval: 4m
    rules:
      - alert: HeddleTopicSilent
        expr: |
          time() - max by (job, system, topic) (heddle_topic_last_write_timestamp_seconds) > 3600
          and max by (job, system, topic) (changes(heddle_topic_last_write_timestamp_seconds[6h])) > 60
        labels:
          severity: warning
        annotations:
          summary: Topic {{ $labels.topic }} was busy, and has had no write for an hour.

  - name: heddle-itself
    rules:
      - alert: HeddleSourceUnreachable
        expr: max by (job, source, name) (heddle_source_up{source!="mongodb"}) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Heddle cannot read {{ $labels.source }} {{ $labels.name }}.

      - alert: HeddleSourceNotSwept
        expr: max by (job, source, name) (heddle_source_last_success_timestamp_seconds{source!="mongodb"})
          unless on (job, source, name) heddle_source_up
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: No Heddle server has finished a sweep of {{ $labels.source }} {{ $labels.name }} lately.

      - alert: HeddleChannelFailing
        expr: max by (job, channel) (heddle_alert_notifications_waiting) > 0
          and max by (job, channel) (heddle_alert_channel_up) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Notifications are waiting for the alert channel {{ $labels.channel }}, which is failing.

      # The next two are about one server, so they keep its `instance`.
      - alert: HeddleDatabaseUnreachable
        expr: max by (job, instance) (heddle_source_up{source="mongodb"}) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: The Heddle server {{ $labels.instance }} cannot reach MongoDB.

      - alert: HeddleServerDown
        expr: up == 0 and on (job) heddle_source_up
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The Heddle server {{ $labels.instance }} does not answer. Another one does.

      - alert: HeddleAbsent
        expr: absent(heddle_source_up)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No Heddle server is being scraped, so none of its other alerts can fire.
