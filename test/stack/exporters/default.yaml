# No rules, so the exporter's default names. Only the beans that describe tasks, which keeps scrapes cheap.
includeObjectNames: ['kafka.connect:*', 'kafka.*:type=app-info,*']
