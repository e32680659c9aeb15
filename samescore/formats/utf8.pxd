# What the compiler reads in place of utf8.py, which says what the function does.
from cpython.ref cimport PyObject
from libc.string cimport memcpy
from scoring_core.runtime.primitives cimport Index, MutableBytes, UInt64, put_eight_bytes

cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(PyObject* text, Index* size) noexcept
    bint PyUnicode_IS_COMPACT_ASCII(PyObject* text)
    void* PyUnicode_DATA(PyObject* text)
    Index PyUnicode_GET_LENGTH(PyObject* text)
    void PyErr_Clear()
    bint PyUnicode_Check(PyObject* text)
    PyObject* PyList_GET_ITEM(object items, Index at)

cdef inline Index put_utf8(MutableBytes target, Index at, list texts, Index item) noexcept:
    cdef UInt64 word
    cdef PyObject* text = PyList_GET_ITEM(texts, item)
    if not PyUnicode_Check(text):
        return -1
    cdef Index size = PyUnicode_GET_LENGTH(text)
    # memcpy branches on the size, which costs 14% of tokens-words. Here the letters follow the
    # object's header, so the eight bytes that end with their terminator can be read at once.
    if PyUnicode_IS_COMPACT_ASCII(text) and size < 8 and at + 8 < target.shape[0]:
        memcpy(&word, <const char*>PyUnicode_DATA(text) + size - 7, 8)
        put_eight_bytes(target, at, word >> 8 * (7 - size))
        return at + size
    cdef const char* data = PyUnicode_AsUTF8AndSize(text, &size)
    if data == NULL or at + size >= target.shape[0]:
        PyErr_Clear()
        return -1
    memcpy(&target[at], data, size)
    return at + size
