# All of these are written against the public headers alone.

# The shapes, furniture and textures that the examples' art is made from.
file(GLOB sources CONFIGURE_DEPENDS workshop/*.cpp)
add_library(workshop STATIC ${sources})
target_include_directories(workshop PUBLIC .)
target_link_libraries(workshop PUBLIC Sconce::runtime)
sconce_set_options(workshop)

# Each folder with a main.cpp is a program of the same name, unless it says for itself what it builds.
file(GLOB mains CONFIGURE_DEPENDS */main.cpp)
foreach(main IN LISTS mains)
    cmake_path(GET main PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    if(name STREQUAL starter) # A project of its own, which the tests build from the installed package.
        continue()
    elseif(EXISTS ${folder}/CMakeLists.txt)
        add_subdirectory(${name})
    else()
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        sconce_add_program(${name} SOURCES ${sources} LINK workshop Sconce::platform)
    endif()
endforeach()
