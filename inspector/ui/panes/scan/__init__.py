"""What a scan found inside a disc image or an archive."""
