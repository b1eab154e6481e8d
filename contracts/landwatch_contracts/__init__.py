"""What the services agree on: messages, subjects and shared vocabularies."""
