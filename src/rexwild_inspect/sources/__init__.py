"""Tables, downloads and benchmarks: where questions come from."""
