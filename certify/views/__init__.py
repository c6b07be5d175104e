"""Views of an audit: the terminal, JSON, HTML, Markdown and JUnit."""
