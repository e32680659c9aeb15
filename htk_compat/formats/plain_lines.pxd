# Lets the label parser call plain_lines.py without leaving C.
from scoring_core.runtime.primitives cimport Bytes, Index, Int64s, MutableBytes

cdef (Index, Index) take_plain_lines(
    Bytes data, Index at, Index end, MutableBytes text, Int64s spans, Index labels
) noexcept nogil
