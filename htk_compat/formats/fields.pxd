# Lets the label parser extend FieldReader without leaving C. fields.py explains the names.
from scoring_core.runtime.primitives cimport Bytes, Index, MutableBytes

cdef class FieldReader:
    cdef Bytes data
    cdef MutableBytes text
    cdef Index at, end, free, field_start, text_start, text_end, fields
    cdef bint has_field, is_number, is_quoted

    cdef bint next_field(self) except -1 nogil
    cdef double number(self) except? -1 nogil
