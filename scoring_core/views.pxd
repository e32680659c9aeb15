# The C types behind the names in views.py.
ctypedef Py_ssize_t Index
ctypedef unsigned char Byte
ctypedef unsigned long long UInt64
ctypedef const unsigned char[::1] Bytes
ctypedef unsigned char[::1] MutableBytes
ctypedef int[::1] Int32s
ctypedef long long[::1] Int64s
ctypedef unsigned long long[::1] UInt64s
ctypedef float[::1] Float32s
ctypedef double[::1] Float64s
ctypedef void Void

from libc.string cimport memcpy

# Indexing the last byte lets a build with bounds checks see the whole access.
cdef inline UInt64 eight_bytes(Bytes data, Index at) noexcept nogil:
    cdef UInt64 value
    memcpy(&value, &data[at + 7] - 7, 8)
    return value

cdef inline void put_eight_bytes(MutableBytes data, Index at, UInt64 value) noexcept nogil:
    memcpy(&data[at + 7] - 7, &value, 8)
