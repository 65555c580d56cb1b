/* CUB. Include this before the kernels' headers, since it uses LANE as a name of its own. */
#ifndef SPR_CUDA_CUB_H
#define SPR_CUDA_CUB_H

/* CUB includes <iostream>, whose initialiser would tie the library to the C++ runtime. */
#include <ostream>
#define _GLIBCXX_IOSTREAM 1

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#endif
