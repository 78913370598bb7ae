sconce_add_tests(golden Sconce::runtime Sconce::bake Sconce::platform nightfall_square)
target_compile_definitions(test_golden PRIVATE
    SHOWCASE_PROGRAM="$<TARGET_FILE:showcase>" WINDOWLESS_PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(test_golden showcase)

# The examples that open a window are linked again, with a stand-in for it.
add_library(stand_in_window STATIC ../stand_in/window.cpp)
target_link_libraries(stand_in_window PUBLIC Sconce::runtime PRIVATE PkgConfig::egl)
sconce_set_options(stand_in_window)
foreach(example flyover shapes tiles)
    add_executable(windowless_${example} $<TARGET_OBJECTS:${example}>)
    target_link_libraries(windowless_${example} PRIVATE stand_in_window)
    add_dependencies(test_golden windowless_${example})
endforeach()
