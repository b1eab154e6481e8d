"""Settings, bus, object store, database, telemetry and local servers."""
