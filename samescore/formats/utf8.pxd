# What the compiler reads in place of utf8.py, which says what the function does.
from libc.string cimport memcpy
from scoring_core.runtime.primitives cimport Index, MutableBytes

cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(object text, Index* size) noexcept
    void PyErr_Clear()

cdef inline Index put_utf8(MutableBytes target, Index at, object text) noexcept:
    cdef Index size = 0
    cdef const char* data = PyUnicode_AsUTF8AndSize(text, &size) if isinstance(text, str) else NULL
    if data == NULL or at + size >= target.shape[0]:
        PyErr_Clear()
        return -1
    memcpy(&target[at], data, size)
    return at + size
