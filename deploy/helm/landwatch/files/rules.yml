groups:
  - name: landwatch
    rules:
      - alert: LandwatchPortalDown
        expr: absent(up{job="landwatch", component="portal"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No portal answers, so nobody can upload and the queues go unwatched.
      - alert: LandwatchCannotWork
        expr: min by (component, check) (landwatch_check_passing) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.component }} fails its {{ $labels.check }} check. Its /readyz says why."
      - alert: LandwatchDeadLetters
        expr: max by (consumer) (landwatch_dead_letters) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.consumer }} gave up on a message. Run `landwatch dead-letters`."
      - alert: LandwatchQueueLags
        expr: max by (consumer) (landwatch_queue_lag_seconds) > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A message has waited half an hour for {{ $labels.consumer }}. Add workers."
      - alert: LandwatchOutboxStuck
        expr: min(landwatch_outbox_messages) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Messages do not leave the database. Check NATS.
      - alert: LandwatchTriesFail
        expr: sum by (consumer) (increase(landwatch_messages_total{outcome="failed"}[15m])) > 10
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.consumer }} keeps failing. Its log has the tracebacks."
      - alert: LandwatchAlertsUndelivered
        expr: max(landwatch_delivery_lag_seconds) > 3600
        labels: {severity: warning}
        annotations:
          summary: A subscriber has not taken an alert for an hour. See its delivery log.
      - alert: LandwatchScratchLow
        expr: min by (component) (landwatch_scratch_free_bytes) < 1e9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.component }} has less than 1 GB of scratch space."
