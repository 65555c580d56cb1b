/* Where an array's rows lie. The Python side has already settled its type and shape. */
#ifndef SPLATRAY_PYTHON_ARRAYS_H
#define SPLATRAY_PYTHON_ARRAYS_H

#include "call.h"

/* For "O&": gives the spr_array of a buffer or a DLPack capsule, valid as long as that is. */
int rows_from(PyObject *array, void *result);

#endif
