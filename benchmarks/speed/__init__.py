"""One module a measure. Each has `measure(folder, scale)`, which returns its figures."""
