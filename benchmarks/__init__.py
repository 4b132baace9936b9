"""Speed measurements. docs/speed.md holds their figures."""
