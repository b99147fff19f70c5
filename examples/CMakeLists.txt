# Builds example.c against an installed Precisio.
cmake_minimum_required(VERSION 3.18)
project(example LANGUAGES C)
find_package(precisio REQUIRED)

add_executable(example example.c)
target_link_libraries(example PRIVATE precisio::precisio)

add_executable(example_static example.c)
target_link_libraries(example_static PRIVATE precisio::static)
