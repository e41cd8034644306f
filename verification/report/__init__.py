"""The report, as HTML, Markdown, JSON and terminal text."""
