include(GoogleTest)
if(CMAKE_CROSSCOMPILING)
    set(SCONCE_GOOGLETEST /usr/src/googletest CACHE PATH "GoogleTest's source")
    set(INSTALL_GTEST OFF)
    add_subdirectory(${SCONCE_GOOGLETEST} googletest EXCLUDE_FROM_ALL SYSTEM)
endif()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC sconce_scene GTest::gmock)
sconce_set_options(test_support)

add_custom_target(test_programs)

# Makes the program test_NAME from every source below the current folder. Further arguments are what it links.
# Each test runs in a process of its own, unless ONE_PROCESS lets them share something that is slow to make.
function(sconce_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg ONE_PROCESS "" "")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    sconce_add_program(test_${name} SOURCES ${sources} LINK test_support GTest::gtest_main ${arg_UNPARSED_ARGUMENTS})
    target_compile_options(test_${name} PRIVATE -O0) # The tests' own code builds twice as fast, and does little.
    add_dependencies(test_programs test_${name})
    if(arg_ONE_PROCESS)
        add_test(NAME ${name}.All COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    else()
        gtest_discover_tests(test_${name} TEST_PREFIX ${name}. WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
            DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
    endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(SCONCE_RUNTIME_ONLY) # These need no baker and no OpenGL.
    list(FILTER suites INCLUDE REGEX "/(core|cross|scene|world)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
