"""A synthetic site that looks like Nile Delta farmland from the air, and knows its own truth."""

from landwatch.synthetic.events import DEFAULT_EVENTS, Event
from landwatch.synthetic.site import SyntheticSite, draw_site

__all__ = ["DEFAULT_EVENTS", "Event", "SyntheticSite", "draw_site"]
