# What the compiler reads in place of primitives.py, which says what each name does.
from libc.string cimport memchr, memcmp, memcpy

cdef extern from "Python.h":
    bytes PyBytes_FromStringAndSize(const char* data, Py_ssize_t size)

cdef extern from *:
    """
    #ifdef __GNUC__
    #define samescore_prefetch(item) __builtin_prefetch(&(item))
    #else
    #define samescore_prefetch(item)
    #endif
    """
    void prefetch "samescore_prefetch" (...) noexcept nogil

ctypedef Py_ssize_t Index
ctypedef unsigned char Byte
ctypedef unsigned long long UInt64
ctypedef const unsigned char[::1] Bytes
ctypedef unsigned char[::1] MutableBytes
ctypedef unsigned short[::1] UInt16s
ctypedef int[::1] Int32s
ctypedef long long[::1] Int64s
ctypedef unsigned long long[::1] UInt64s
ctypedef float[::1] Float32s
ctypedef double[::1] Float64s
ctypedef void Void

cdef inline double f32(double value) noexcept nogil:
    return <float>value

cdef inline double divide(double numerator, double denominator) noexcept nogil:
    return numerator / denominator

cdef inline bint is_space(Byte byte) noexcept nogil:
    return (byte == c' ') | (<Byte>(byte - c'\t') <= c'\r' - c'\t')

cdef inline bint is_digit(Byte byte) noexcept nogil:
    return <Byte>(byte - c'0') <= 9

# Indexing the last byte lets a build with bounds checks see the whole access.
cdef inline UInt64 eight_bytes(Bytes data, Index at) noexcept nogil:
    cdef UInt64 value
    memcpy(&value, &data[at + 7] - 7, 8)
    return value

cdef inline void put_eight_bytes(MutableBytes data, Index at, UInt64 value) noexcept nogil:
    memcpy(&data[at + 7] - 7, &value, 8)

cdef inline Index find_byte(Bytes data, Byte wanted, Index at) noexcept nogil:
    cdef const Byte* found = <const Byte*>memchr(&data[at], wanted, data.shape[0] - at)
    return data.shape[0] if found == NULL else found - &data[0]

cdef inline bint same_bytes(Bytes data, Index first, Index second, Index length) noexcept nogil:
    cdef Index last = length - 1
    return memcmp(&data[first + last] - last, &data[second + last] - last, length) == 0

cdef inline bytes bytes_between(Bytes data, Index start, Index end):
    return PyBytes_FromStringAndSize(<const char*>&data[end - 1] + 1 - (end - start), end - start) \
        if start < end else b""

cdef inline Index put_text(MutableBytes target, Index at, bytes text) except -1:
    memcpy(&target[at + len(text)] - len(text), <const char*>text, len(text))
    return at + len(text)

cdef inline Index put_bytes(
    MutableBytes target, Index at, Bytes data, Index start, Index end
) noexcept nogil:
    cdef Index offset
    if start + ((end - start + 7) & -8) <= data.shape[0]:
        for offset in range(0, end - start, 8):
            put_eight_bytes(target, at + offset, eight_bytes(data, start + offset))
    else:
        for offset in range(end - start):
            target[at + offset] = data[start + offset]
    return at + end - start
