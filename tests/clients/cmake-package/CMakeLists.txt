cmake_minimum_required(VERSION 3.16)
project(package LANGUAGES C CXX)
find_package(hip 6.0 REQUIRED)
find_package(hiprtc REQUIRED)

add_executable(program ../main.cpp ../sum.hip)
set_source_files_properties(../sum.hip PROPERTIES LANGUAGE CXX)
target_link_libraries(program PRIVATE hip::device)

# This one is built by the system's C compiler.
add_executable(host_program ../c/client.c)
target_link_libraries(host_program PRIVATE hip::host hiprtc::hiprtc)
