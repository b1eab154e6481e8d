"""Where things lie in the bucket. Only `uploads/` is written by outsiders."""

UPLOADS = "uploads/"
MANIFESTS = "manifests/"
PIECES = "pieces/"
AUDITS = "audits/"
TRANSFERS = "transfers/"
"""Parts of files that browsers are sending."""


def manifest(site: str, upload: str) -> str:
    return f"{MANIFESTS}{site}/{upload}.json"


def source(site: str, sha256: str) -> str:
    return f"sources/{site}/{sha256}"


def transfer(site: str, transfer_id: str) -> str:
    return f"{TRANSFERS}{site}/{transfer_id}/"


def photo(site: str, name: str) -> str:
    return f"photos/{site}/{name}"


def layer(site: str, layer_id: str) -> str:
    return f"layers/{site}/{layer_id}.parquet"


def model(model_id: str) -> str:
    return f"models/{model_id}.zip"


def images(preparation: str) -> str:
    return f"preparations/{preparation}/image/"


def heights(preparation: str) -> str:
    return f"preparations/{preparation}/heights/"


def cog(preparation: str) -> str:
    return f"preparations/{preparation}/cog.tif"


def covers(mapping: str) -> str:
    return f"mappings/{mapping}/cover/"


def pieces(mapping: str, block: str) -> str:
    return f"{PIECES}{mapping}/{block}.parquet"


def footprints(mapping: str) -> str:
    return f"mappings/{mapping}/footprints.parquet"


def changes(comparison: str) -> str:
    return f"comparisons/{comparison}.parquet"


def register_entries(audit: str) -> str:
    return f"{AUDITS}{audit}/entries.parquet"


def corrected_register(audit: str) -> str:
    return f"{AUDITS}{audit}/corrected.parquet"
