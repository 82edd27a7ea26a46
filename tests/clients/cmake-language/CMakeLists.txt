cmake_minimum_required(VERSION 3.21)
project(language LANGUAGES CXX)
enable_language(HIP)
find_package(hip REQUIRED)

add_library(kernels STATIC ../sum.hip)
add_executable(program ../main.cpp)
target_link_libraries(program PRIVATE kernels hip::host)
