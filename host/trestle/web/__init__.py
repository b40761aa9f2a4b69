"""Pages, the JSON API and the event stream."""
