"""Builds, checks and times the benchmarks, and measures what translation costs."""
