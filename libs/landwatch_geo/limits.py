"""What is accepted. The upper limits lie well above real surveys and layers."""

FINEST_M = 0.01
COARSEST_M = 1.0
RESOLUTION_SLACK = 0.05
"""The share by which a pixel may miss the range, since projections stretch a nominal 1 m."""
COARSEST_HEIGHTS_M = 2.5
NARROWEST_M = 50.0

SURVEY_PIXELS = 50_000_000_000
"""500 km² at 10 cm, or 45 km² at 3 cm."""
SURVEY_KM2 = 2_500
SURVEY_SPAN_KM = 200
SURVEY_FILES = 20_000
CHUNK_BYTES = 1 << 30
"""The most that one strip or tile may decode to, since it is decoded whole."""

UPLOAD_BYTES = 200 << 30
ARCHIVE_BYTES = 200 << 30
ARCHIVE_RATIO = 200
"""How many times its own size an archive may unpack to, beyond `ARCHIVE_FREE_BYTES`."""
ARCHIVE_FREE_BYTES = 256 << 20
ARCHIVE_MEMBERS = 100_000

LAYER_BYTES = 4 << 30
LAYER_ROWS = 5_000_000
LAYER_VERTICES = 100_000_000
FEATURE_VERTICES = 1_000_000
BUFFER_M = 10_000
LAYER_SECONDS = 300
LAYER_MEMORY_BYTES = 8 << 30
