"""The chaos run and the speed measurements. docs/developers/performance.md holds their figures."""
