"""Seeds, the learning methods, and fitting from marked spans."""
