"""Assay tells whether a model's score is real. This package carries the `assay` command."""
