#!/bin/sh
# Prints fresh secrets, as docker-compose.yml and the chart's trial values take them.
set -eu
for name in POSTGRES_PASSWORD NATS_PASSWORD S3_SECRET_KEY ADMIN_TOKEN GRAFANA_PASSWORD; do
    echo "$name=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')"
done
echo "S3_ACCESS_KEY=landwatch"
