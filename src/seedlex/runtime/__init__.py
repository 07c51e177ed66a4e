"""What every layer runs on: compiled kernels, threads, the cache folder and progress."""
