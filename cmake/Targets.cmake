# The compiler settings that all of the project's own code shares.
function(sconce_set_options target)
    # No maths function is asked for errno, so that a square root is one instruction.
    set(options -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fno-math-errno)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        # It suspects every function that takes a temporary and returns a reference, such as a look-up by key.
        list(APPEND options -Wno-dangling-reference)
    endif()
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
        # A fused multiply-add rounds once, so a * b - b * a would not be 0, and results would differ from x86-64's.
        # GCC's notes on the ABI are about linking with what GCC 9 built.
        list(APPEND options -ffp-contract=off $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
    endif()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:${options}>")
    if(CMAKE_UNITY_BUILD)
        sconce_join_folders(${target})
    endif()
endfunction()

# Most of a compiler's time goes to headers, so each folder's sources are one unit, and their file-local names differ.
# CMake leaves out a source that has options of its own. A library's source stands alone too, as it leaks macros.
function(sconce_join_folders target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME group)
        if(NOT group STREQUAL libraries)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
    # GCC takes every joined source for a header, where a member of a file-local type would be a fault.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()

# Makes the static library sconce_NAME from the sources below the current folder: all, all EXCEPT some, or ONLY some.
# It links what follows PUBLIC and PRIVATE.
function(sconce_add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ONLY;EXCEPT;PUBLIC;PRIVATE")
    set(sources ${arg_ONLY})
    if(NOT sources)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
        list(REMOVE_ITEM sources ${arg_EXCEPT})
    endif()
    add_library(sconce_${name} STATIC ${sources})
    target_include_directories(sconce_${name}
        PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_features(sconce_${name} PUBLIC cxx_std_20)
    target_link_libraries(sconce_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(sconce_${name} PROPERTIES EXPORT_NAME layer_${name})
    sconce_set_options(sconce_${name})
endfunction()

# Makes a program from SOURCES. With INTERNAL it may include the headers under src/ too.
function(sconce_add_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg INTERNAL "" "SOURCES;LINK")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    if(arg_INTERNAL)
        target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    endif()
    sconce_set_options(${name})
endfunction()
