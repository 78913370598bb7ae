# Each folder here is one program of the same name, written against the public headers alone.
file(GLOB mains CONFIGURE_DEPENDS */main.cpp)
foreach(main IN LISTS mains)
    cmake_path(GET main PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    sconce_add_program(${name} SOURCES ${sources} LINK Sconce::runtime Sconce::platform)
endforeach()
