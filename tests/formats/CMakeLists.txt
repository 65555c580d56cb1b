pkg_check_modules(format_tools REQUIRED IMPORTED_TARGET jansson libwebp libzip libzstd zlib)

add_library(format_support STATIC support.c)
target_link_libraries(format_support PUBLIC splatray_io PkgConfig::format_tools PkgConfig::cmocka)

foreach(topic samples)
    splatray_add_test(formats_${topic} SOURCES test_${topic}.c LIBRARIES format_support)
endforeach()
