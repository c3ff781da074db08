"""The chaos run and the speed measurements. docs/performance.md holds their methods and figures."""
