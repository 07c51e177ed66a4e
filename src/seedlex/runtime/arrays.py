"""Names for numpy arrays, by what they hold."""

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
CodePoints = NDArray[np.uint32]
Positions = NDArray[np.uint32]  # unsigned, so that a kernel need not test whether an index counts from the end
Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
Integers = NDArray[np.integer]  # of any width, for arguments that only index
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Records = NDArray[np.void]  # of a structured type, such as a match
