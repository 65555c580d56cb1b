pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# Builds the cmocka program test_<name>, which CTest runs as <name>. Tests may look inside src/.
function(splatray_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    add_executable(test_${name} ${test_SOURCES})
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(test_${name} PRIVATE ${test_LIBRARIES} PkgConfig::cmocka m)
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(folder core formats images cli)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
