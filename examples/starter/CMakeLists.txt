cmake_minimum_required(VERSION 3.25)
project(Starter CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

# The last word lets Emscripten's builds look in CMAKE_PREFIX_PATH too.
find_package(Sconce REQUIRED COMPONENTS platform NO_CMAKE_FIND_ROOT_PATH)

sconce_add_game(starter SOURCES main.cpp ASSETS assets LEVELS level/yard.json BAKE_OPTIONS --quality draft --atlas 256)
