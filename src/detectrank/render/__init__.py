"""Results to terminal, JSON, CSV, Markdown, LaTeX, HTML and charts. No arithmetic."""
