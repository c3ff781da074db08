"""The slow checks of the page, which `make test` leaves to `make test-browsers`."""
