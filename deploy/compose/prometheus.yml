global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [rules.yml]
scrape_configs:
  - job_name: landwatch
    dns_sd_configs: # One address for each copy of a service.
      - type: A
        port: 9464
        names: [ingest, preprocess, segment, classify, change-detect, ledger-audit, notifier, portal, segment-gpu, classify-gpu]
    relabel_configs:
      - {source_labels: [__meta_dns_name], target_label: component}
