#include "arrays.h"

/* DLPack's DLTensor, with which the content of a "dltensor" capsule begins. */
typedef struct {
    char *data;
    int32_t device_type, device_index;
    int32_t dimensions;
    uint8_t type_code, type_bits;
    uint16_t type_lanes;
    const int64_t *shape;
    const int64_t *strides; /* in elements; NULL: packed */
    uint64_t byte_offset;
} dlpack_tensor;

/* The capsule is only borrowed, so it still frees the tensor when it goes. */
static bool locate_tensor(PyObject *capsule, spr_array *rows) {
    const dlpack_tensor *tensor = PyCapsule_GetPointer(capsule, "dltensor");
    if (!tensor) return false;
    const bool strided = tensor->strides && tensor->dimensions > 0 && tensor->shape[0] > 1;
    rows->data = (const float *)(tensor->data + tensor->byte_offset);
    rows->stride = strided ? (size_t)tensor->strides[0] * tensor->type_bits / 8 : 0;
    return true;
}

int rows_from(PyObject *array, void *result) {
    spr_array *rows = result;
    if (PyCapsule_CheckExact(array)) return locate_tensor(array, rows);
    Py_buffer view;
    if (PyObject_GetBuffer(array, &view, PyBUF_STRIDES) < 0) return false;
    rows->data = view.buf;
    rows->stride = view.ndim > 0 && view.shape[0] > 1 ? (size_t)view.strides[0] : 0;
    PyBuffer_Release(&view);
    return true;
}
