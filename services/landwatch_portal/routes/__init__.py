"""One module for each kind of resource. Every route takes an access rule."""
