"""NATS, MinIO, PostGIS and the services on one machine, with no Docker."""
