"""The ledger-audit service."""
