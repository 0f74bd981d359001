"""Builds an archive that checks, tunes and times looplift's output where there is only a driver."""
