"""Bytes to read-only records that know their byte ranges, and the writers."""
