"""Synthetic tables for the scan: some with a planted fault, and some clean ones that look alike."""
