"""The pager. Only `app` and `widgets` know Textual; the rest is plain state, which keys change."""
