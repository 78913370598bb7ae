# A stranger's project: C++ alone, an older standard, and Sconce either installed or fetched from SCONCE_URL.
cmake_minimum_required(VERSION 3.25)
project(User CXX)
set(CMAKE_CXX_STANDARD 17)

if(SCONCE_URL)
    include(FetchContent)
    FetchContent_Declare(Sconce GIT_REPOSITORY ${SCONCE_URL} GIT_TAG ${SCONCE_COMMIT})
    FetchContent_MakeAvailable(Sconce)
else()
    find_package(Sconce 0.1 REQUIRED COMPONENTS bake export platform)

    # Each header stands alone, and is quiet under a strict compiler.
    get_target_property(folder Sconce::runtime INTERFACE_INCLUDE_DIRECTORIES)
    file(GLOB headers RELATIVE ${folder} ${folder}/sconce/*)
    foreach(header IN LISTS headers)
        file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
        list(APPEND sources ${PROJECT_BINARY_DIR}/${header}.cpp)
    endforeach()
    add_library(headers OBJECT ${sources})
    set_target_properties(headers PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)
    target_compile_options(headers PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Werror)
    target_link_libraries(headers PRIVATE Sconce::runtime)
endif()

add_executable(bake_and_draw bake_and_draw.cpp)
target_link_libraries(bake_and_draw PRIVATE Sconce::bake Sconce::export Sconce::runtime Sconce::platform)
