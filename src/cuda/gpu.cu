#include "cuda/gpu.h"

gpu_call gpu_begin(const gpu *device) {
    gpu_call call = {device, device->index, cudaSuccess, 0};
    if (gpu_check(&call, cudaGetDevice(&call.callers_device)))
        gpu_check(&call, cudaSetDevice(device->index));
    return call;
}

bool gpu_check(gpu_call *call, cudaError_t result) {
    if (call->result == cudaSuccess) call->result = result;
    return call->result == cudaSuccess;
}

void *gpu_allocate(gpu_call *call, size_t bytes) {
    if (call->result != cudaSuccess) return NULL;
    const gpu *device = call->device;
    void *memory = NULL;
    if (gpu_check(call, cudaMallocFromPoolAsync(&memory, bytes ? bytes : 1, device->pool,
                                                device->stream)))
        return memory;
    call->refused_bytes = bytes;
    return NULL;
}

void gpu_free(gpu_call *call, void *memory) {
    if (memory) gpu_check(call, cudaFreeAsync(memory, call->device->stream));
}

void gpu_clear(gpu_call *call, void *memory, size_t bytes) {
    if (call->result == cudaSuccess)
        gpu_check(call, cudaMemsetAsync(memory, 0, bytes, call->device->stream));
}

bool gpu_copy(gpu_call *call, void *to, const void *from, size_t bytes) {
    const cudaStream_t stream = call->device->stream;
    return call->result == cudaSuccess &&
           gpu_check(call, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream)) &&
           gpu_check(call, cudaStreamSynchronize(stream));
}

void gpu_launch(gpu_call *call, const void *kernel, int blocks, int warps, size_t shared_bytes,
                void **arguments) {
    if (call->result != cudaSuccess) return;
    gpu_check(call, cudaLaunchKernel(kernel, dim3(blocks), dim3(32, warps), arguments, shared_bytes,
                                     call->device->stream));
}

int gpu_resident_blocks(gpu_call *call, const void *kernel, int warps, size_t shared_bytes) {
    int blocks = 1;
    gpu_check(call, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 32 * warps,
                                                                  shared_bytes));
    return max_int(blocks, 1) * call->device->multiprocessors;
}

spr_status gpu_end(gpu_call *call, spr_error *error) {
    if (call->callers_device != call->device->index) cudaSetDevice(call->callers_device);
    if (call->result == cudaSuccess) return SPR_OK;
    cudaGetLastError(); /* or a later, sound call would report it again */
    if (call->result == cudaErrorMemoryAllocation)
        return spr_fail(error, SPR_NO_MEMORY, "the GPU has no room for %.1f MB more",
                        (double)call->refused_bytes / 1e6);
    return spr_fail(error, SPR_DEVICE_ERROR, "CUDA: %s", cudaGetErrorString(call->result));
}

spr_status gpu_report(spr_call *call, double done, spr_error *error) {
    const bool wanted = !call->progress.report || call->progress.report(call->progress.user, done);
    return wanted ? SPR_OK : spr_fail(error, SPR_CANCELLED, "cancelled");
}
