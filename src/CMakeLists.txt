find_package(Threads REQUIRED)
add_library(splatray STATIC base/pool.c base/status.c)
target_include_directories(splatray PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_link_libraries(splatray PUBLIC Threads::Threads m)
