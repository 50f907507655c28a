"""What users store: links and saved experiments. docs/formats.md describes each."""
