# Each example checks its own result, so CTest runs them all.
function(splatray_example source)
    cmake_path(GET source STEM name)
    add_executable(example_${name} ${source})
    target_link_libraries(example_${name} PRIVATE splatray m ${ARGN})
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    add_test(NAME example_${name} COMMAND example_${name})
    set_tests_properties(example_${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

if(SPLATRAY_IO)
    splatray_example(first_picture.c splatray_io)
endif()
splatray_example(custom_primitive.c)
splatray_example(material_kinds.c)
splatray_example(inline_query.c)

if(TARGET splatray_cuda)
    set(CMAKE_CUDA_RUNTIME_LIBRARY None) # splatray brings it
    set(CMAKE_CUDA_STANDARD 17)
    enable_language(CUDA)
    splatray_example(cuda_custom_primitive.cu)
    splatray_example(cuda_dispatch.cu)
endif()
