# The core library, static and shared. It needs only libc, libm and pthreads.

find_package(Threads REQUIRED)
option(SPLATRAY_CUDA "Build the CUDA device where nvcc is found" ON)

# Sort keys must recompute to the same bits, so the kernels write out the FMAs that they want.
add_library(splatray_internal INTERFACE)
target_include_directories(splatray_internal INTERFACE ${PROJECT_SOURCE_DIR}/include .)
target_compile_options(splatray_internal INTERFACE
    "$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>")

set(core_objects "")
function(splatray_core_part name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PRIVATE splatray_internal)
    set(core_objects ${core_objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

splatray_core_part(splatray_core
    base/host.c base/pool.c base/status.c
    accel/binary_tree.c accel/collapse.c accel/crowds.c accel/placement.c accel/splat_block.c
    accel/splat_items.c accel/split.c
    device/device.c
    cpu/backend.c cpu/ray_order.c cpu/seats.c
    scene/camera.c scene/commit.c scene/geometry.c scene/render.c scene/scene.c scene/staging.c
    scene/trace.c scene/transform.c scene/view_finder.c)

# The same kernels for each instruction set. The device chooses one at run time.
set(isas portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND isas avx2 avx512)
    set(avx2_options -DSPR_LANES_AVX2 -mavx2 -mfma -mf16c -mbmi -mpopcnt)
    set(avx512_options -DSPR_LANES_AVX512 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma -mf16c
        -mbmi -mbmi2 -mpopcnt -mprefer-vector-width=512)
endif()
foreach(isa ${isas})
    splatray_core_part(splatray_${isa} cpu/batches.c cpu/frames.c)
    target_compile_options(splatray_${isa} PRIVATE ${${isa}_options})
endforeach()

set(core_libraries Threads::Threads m)

add_library(splatray STATIC ${core_objects})
add_library(splatray_shared SHARED ${core_objects})
set_target_properties(splatray splatray_shared PROPERTIES OUTPUT_NAME splatray LINKER_LANGUAGE C)
set_target_properties(splatray_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(library splatray splatray_shared)
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE ${core_libraries})
endforeach()
